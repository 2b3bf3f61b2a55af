#include "gate.h"

#include "oracle/oracle.h"

static const double lower[] = {-2, -2, -1};
static const double upper[] = {2, 2, 1};

static test_mesh bar;
static test_mesh wall;

cw_checker *gate_checker(cw_motion motion, double margin, uint32_t threads)
{
    bar.count = wall.count = 0;
    mesh_add_triangle(&bar, XYZ(0, -0.6, 0), XYZ(0.1, 0.6, 0), XYZ(0, 0.6, 0.1));
    for (int side = -1; side <= 1; side += 2)
        mesh_add_triangle(&wall, XYZ(0, 0.25 * side, -9), XYZ(0, 0.25 * side, 9),
                          XYZ(0, 20 * side, 0));
    cw_robot *robot = robot_of(mesh_def(&bar), motion, NULL);
    cw_world *world = world_of(mesh_def(&wall));
    const cw_checker_def def = {sizeof def, .margin = margin, .threads = threads,
                                .self_margin = CW_SAME_MARGIN};
    cw_checker *checker = NULL;
    ASSERT_OK(cw_checker_create(robot, world, &def, &checker, &error));
    cw_robot_release(robot);
    cw_world_release(world);
    return checker;
}

cw_plan_request gate_request(const char *planner)
{
    /* A planar robot reads the first three numbers. */
    static const double ends[2][7] = {{-1.5, 1.5, 0, 0, 0, 0, 1}, {1.5, 1.5, 0, 0, 0, 0, 1}};
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.planner = planner;
    request.start = ends[0];
    request.goal = ends[1];
    request.volume_lower = lower;
    request.volume_upper = upper;
    request.time_limit = INFINITY;
    request.simplify = false;
    return request;
}

cw_roadmap *gate_roadmap(cw_checker *checker, size_t nodes)
{
    const cw_roadmap_def def = {sizeof def, lower, upper, 7};
    cw_roadmap_growth growth = CW_ROADMAP_GROWTH_INIT;
    growth.nodes = nodes;
    growth.narrow = 0.5;
    cw_roadmap *roadmap = NULL;
    ASSERT_OK(cw_roadmap_create(checker, &def, &roadmap, &error));
    ASSERT_OK(cw_roadmap_grow(roadmap, &growth, &error));
    ck_assert_uint_eq(roadmap_info(roadmap).nodes, nodes);
    return roadmap;
}

cw_roadmap_info roadmap_info(const cw_roadmap *roadmap)
{
    cw_roadmap_info info = CW_ROADMAP_INFO_INIT;
    cw_roadmap_get_info(roadmap, &info);
    return info;
}

cw_plan_info assert_passes(cw_plan *plan, cw_motion motion, double shift)
{
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    ck_assert_int_eq(info.outcome, CW_PLAN_SOLVED);
    ck_assert_uint_gt(info.state_count, 2);
    const cw_mesh_def bar_def = mesh_def(&bar);
    const cw_mesh_def wall_def = mesh_def(&wall);
    oracle_body *bodies[] = {oracle_body_create(&bar_def, NULL),
                             oracle_body_create(&wall_def, NULL)};
    const oracle_frame placed = oracle_frame_of_pose(AT(0, shift, 0));
    const size_t dof = motion == CW_MOTION_PLANAR ? 3 : 7;
    const double *from = cw_plan_states(plan);
    for (size_t row = 1; row < info.state_count; row++, from += dof) {
        const oracle_rigid_track step = oracle_rigid_motion(motion, from, from + dof);
        ck_assert_double_gt(
            oracle_clearance(bodies[0], &step.track, bodies[1], &placed, GATE_MARGIN + 2e-8, 1e-8)
                .lower,
            GATE_MARGIN);
    }
    oracle_body_destroy(bodies[0]);
    oracle_body_destroy(bodies[1]);
    cw_plan_destroy(plan);
    return info;
}

cw_plan_info assert_roadmap_passes(cw_roadmap *roadmap, cw_motion motion, double shift)
{
    const cw_plan_request request = gate_request(NULL);
    cw_plan *plan = NULL;
    ASSERT_OK(cw_roadmap_plan(roadmap, &request, &plan, &error));
    return assert_passes(plan, motion, shift);
}
