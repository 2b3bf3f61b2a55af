#include "crane.h"

#include "oracle/arm.h"
#include "support/queries.h"

const double crane_start[3] = {2.4, 0.3, 0};
const double crane_goal[3] = {-2.4, 0.3, 0};

static test_mesh bar;
static test_mesh sheets;
static cw_part part = {NULL, {0, 0, 0, 0, 0, 0, 1}};
static cw_link_def links[3] = {CW_LINK_DEF_INIT, CW_LINK_DEF_INIT, CW_LINK_DEF_INIT};
static const cw_allowed_pair neighbours[] = {{"turn", "slide"}, {"slide", "bend"}};
static const cw_arm_def crane = {sizeof crane, links, 3, neighbours, 2};

static void describe(void)
{
    static const char *const names[] = {"turn", "slide", "bend"};
    static const cw_joint_kind kinds[] = {CW_JOINT_CONTINUOUS, CW_JOINT_PRISMATIC,
                                          CW_JOINT_REVOLUTE};
    for (int i = 0; i < 3; i++) {
        mesh_add_cube(&bar, XYZ(0.15 * (i + 1), 0, 0), 0.05);
        links[i].name = names[i];
        links[i].parent = i ? names[i - 1] : NULL;
        links[i].kind = kinds[i];
        links[i].parts = &part;
        links[i].part_count = 1;
    }
    memcpy(links[1].axis, XYZ(1, 0, 0), sizeof links[1].axis);
    links[1].upper = 0.3;
    links[2].origin[0] = 0.55;
    links[2].lower = -2.5;
    links[2].upper = 2.5;
    for (int side = -1; side <= 1; side += 2)
        mesh_add_triangle(&sheets, XYZ(0.8 * side, 0, -1), XYZ(0.8 * side, 0, 1),
                          XYZ(3 * side, 0, 0));
}

cw_checker *crane_checker(void)
{
    if (!links[0].name)
        describe();
    cw_robot *robot;
    part.shape = shape_of(mesh_def(&bar));
    ASSERT_OK(cw_robot_create_arm(&crane, &robot, &error));
    cw_world *world = world_of(mesh_def(&sheets));
    cw_checker *checker = checker_for(robot, world, 0, 0);
    cw_shape_release(part.shape);
    cw_robot_release(robot);
    cw_world_release(world);
    return checker;
}

static cw_mesh_def mesh_of_part(void *context, size_t link, size_t index)
{
    (void)context, (void)link, (void)index;
    return mesh_def(&bar);
}

void assert_crane_path(const double *states, size_t count)
{
    ck_assert_uint_gt(count, 2);
    const cw_mesh_def mesh = mesh_def(&sheets);
    oracle_body *body = oracle_body_create(&mesh, NULL);
    oracle_arm *arm = oracle_arm_create(&crane, mesh_of_part, NULL);
    const oracle_object object = {"obstacle", body, oracle_frame_of_pose(NULL)};
    for (const double *to = states + 3; to < states + 3 * count; to += 3) {
        const oracle_arm_motion motion = {to - 3, to, 1};
        ck_assert_double_le(fabs(to[0] - to[-3]), M_PI);
        ck_assert(to[1] >= 0 && to[1] <= 0.3 && fabs(to[2]) <= 2.5);
        ck_assert_double_gt(
            oracle_arm_clearance(arm, &motion, &object, 1, 2e-9, 1e-9).clearance.lower, 0);
    }
    const double *last = states + 3 * (count - 1);
    ck_assert_double_eq_tol(remainder(last[0] - crane_goal[0], 2 * M_PI), 0, 1e-14);
    for (size_t k = 0; k < 3; k++)
        ck_assert(states[k] == crane_start[k] && (k == 0 || last[k] == crane_goal[k]));
    oracle_arm_destroy(arm);
    oracle_body_destroy(body);
}
