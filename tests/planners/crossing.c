#include "crossing.h"

#include "oracle/oracle.h"
#include "support/meshes.h"

#include <math.h>

static const double lower[] = {-2, -2, -1};
static const double upper[] = {2, 2, 1};

/* The quaternions are neither of unit length nor of one sign, and the yaws are past a turn. */
static const double rigid_ends[2][7] = {{-1.5, 1, 0, 0, 0, 0, 1.004}, {1.5, 1, 0, 0, 0, 0, -0.997}};
static const double planar_ends[2][3] = {{-1.5, 1, 4 * M_PI}, {1.5, 1, -3 * M_PI}};

static test_mesh rod;
static test_mesh wall;

static void add_half_wall(double from_y, double to_y)
{
    mesh_add_triangle(&wall, XYZ(0, from_y, -4), XYZ(0, to_y, -4), XYZ(0, to_y, 4));
    mesh_add_triangle(&wall, XYZ(0, from_y, -4), XYZ(0, to_y, 4), XYZ(0, from_y, 4));
}

static cw_shape *shape_of(const test_mesh *mesh)
{
    const cw_mesh_def def = mesh_def(mesh);
    cw_shape *shape = NULL;
    ASSERT_OK(cw_shape_create_mesh(&def, &shape, &error));
    return shape;
}

cw_checker *rod_and_wall(cw_motion motion, double gap, double margin, uint32_t threads)
{
    rod.count = wall.count = 0;
    for (int i = -2; i <= 2; i++)
        mesh_add_cube(&rod, XYZ(0, 0.25 * i, 0.05 * (i % 2)), 0.1);
    add_half_wall(-4, -gap / 2);
    add_half_wall(gap / 2, 4);

    cw_rigid_def body = CW_RIGID_DEF_INIT;
    body.shape = shape_of(&rod);
    body.motion = motion;
    cw_shape *obstacle = shape_of(&wall);
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = margin;
    def.threads = threads;
    cw_robot *robot = NULL;
    cw_world *world = NULL;
    cw_checker *checker = NULL;
    ASSERT_OK(cw_robot_create_rigid(&body, &robot, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_world_add(world, "wall", obstacle, NULL, &error));
    ASSERT_OK(cw_checker_create(robot, world, &def, &checker, &error));
    cw_shape_release(body.shape);
    cw_shape_release(obstacle);
    cw_robot_release(robot);
    cw_world_release(world);
    return checker;
}

cw_plan_request crossing(cw_motion motion)
{
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = motion == CW_MOTION_PLANAR ? planar_ends[0] : rigid_ends[0];
    request.goal = motion == CW_MOTION_PLANAR ? planar_ends[1] : rigid_ends[1];
    request.volume_lower = lower;
    request.volume_upper = upper;
    request.time_limit = INFINITY;
    return request;
}

answer expect(cw_plan_outcome outcome, cw_checker *checker, const cw_plan_request *request)
{
    answer got = {.info = CW_PLAN_INFO_INIT};
    ASSERT_OK(cw_plan_create(checker, request, &got.plan, &error));
    cw_plan_get_info(got.plan, &got.info);
    got.states = cw_plan_states(got.plan);
    ck_assert_int_eq(got.info.outcome, outcome);
    ck_assert(outcome == CW_PLAN_SOLVED ? got.states && got.info.state_count >= 2
                                        : !got.states && got.info.state_count == 0);
    return got;
}

void assert_clear(const answer *got, cw_motion motion, size_t dof, double margin)
{
    const cw_mesh_def meshes[] = {mesh_def(&rod), mesh_def(&wall)};
    oracle_body *moving = oracle_body_create(&meshes[0], NULL);
    oracle_body *fixed = oracle_body_create(&meshes[1], NULL);
    const oracle_frame still = oracle_frame_of_pose(NULL);
    for (size_t row = 1; row < got->info.state_count; row++) {
        const double *to = got->states + row * dof;
        const oracle_rigid_track path = oracle_rigid_motion(motion, to - dof, to);
        ck_assert_double_gt(
            oracle_clearance(moving, &path.track, fixed, &still, margin + 2e-8, 1e-8).lower,
            margin);
        for (int axis = 0; axis < (motion == CW_MOTION_PLANAR ? 2 : 3); axis++)
            ck_assert(to[axis] >= lower[axis] && to[axis] <= upper[axis]);
    }
    oracle_body_destroy(moving);
    oracle_body_destroy(fixed);
}
