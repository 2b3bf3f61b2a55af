/* Arms, without files. A ball of radius 0.1 swings about z at a radius of 1, past one on the base.
 */
#include "client.h"

static cw_robot *make_arm(cw_shape *ball)
{
    const cw_part parts[] = {{ball, {-1, 0, 0, 0, 0, 0, 1}}, {ball, {1, 0, 0, 0, 0, 0, 1}}};
    cw_link_def base = CW_LINK_DEF_INIT, boom = CW_LINK_DEF_INIT;
    base.name = "base";
    base.parts = &parts[0];
    base.part_count = 1;
    boom.name = "boom";
    boom.parent = "base";
    boom.parts = &parts[1];
    boom.part_count = 1;
    boom.joint = "swing";
    boom.kind = CW_JOINT_REVOLUTE;
    boom.lower = -4;
    boom.upper = 4;
    const cw_link_def links[] = {base, boom};

    cw_arm_def def = CW_ARM_DEF_INIT;
    def.links = links;
    def.link_count = 2;
    cw_robot *arm;
    OK(cw_robot_create_arm(&def, &arm, &error));
    return arm;
}

static void read_back(const cw_robot *arm)
{
    EXPECT(cw_robot_motion(arm) == CW_MOTION_JOINTS && cw_robot_dof(arm) == 1);
    EXPECT(cw_robot_link_count(arm) == 2 && !cw_robot_link_name(arm, CW_NO_INDEX));
    NAMED(cw_robot_link_name(arm, 1), "boom");
    cw_link_def link = CW_LINK_DEF_INIT;
    OK(cw_robot_get_link(arm, 1, &link, &error));
    EXPECT(is_named(link.parent, "base") && link.axis[2] == 1 && link.parts[0].pose[0] == 1);
    cw_coordinate swing = CW_COORDINATE_INIT;
    OK(cw_robot_get_coordinate(arm, 0, &swing, &error));
    EXPECT(is_named(swing.name, "swing") && swing.kind == CW_COORDINATE_LIMITED);
    EXPECT(swing.lower == -4 && swing.upper == 4 && swing.lever >= 1.1);
    double poses[14];
    cw_robot_link_poses(arm, LIST(1), poses);
    NEAR(poses[12] / poses[13], tan(0.5), 1e-12);
}

static cw_result swing(cw_robot *arm, cw_world *world, double from, double to)
{
    cw_checker *checker = checker_of(arm, world);
    const cw_result result = check(checker, &from, &to);
    cw_checker_destroy(checker);
    return result;
}

static void derive(cw_robot *arm, cw_world *world, cw_shape *ball)
{
    cw_robot *other;
    OK(cw_robot_allow(arm, &(cw_allowed_pair){"base", "boom"}, 1, &other, &error));
    size_t count;
    const cw_allowed_pair *pairs = cw_robot_allowed_pairs(other, &count);
    EXPECT(count == 1 && is_named(pairs[0].second, "boom"));
    EXPECT(swing(other, world, 2, 4).verdict == CW_VERDICT_FREE);
    cw_robot_release(other);

    EXPECT(cw_robot_with_margin(arm, "none", 1, &other, NULL) == CW_ERROR_NOT_FOUND);
    OK(cw_robot_with_margin(arm, "boom", 0.35, &other, &error));
    EXPECT(swing(other, world, -1, 1).verdict == CW_VERDICT_BLOCKED);
    cw_robot_release(other);

    cw_link_def load = CW_LINK_DEF_INIT;
    load.name = "load";
    load.parent = "boom";
    load.parts = &(cw_part){ball, {1.4, 0, 0, 0, 0, 0, 1}};
    load.part_count = 1;
    cw_robot *loaded;
    OK(cw_robot_attach(arm, &load, (const char *[]){"boom"}, 1, &loaded, &error));
    const cw_result result = swing(loaded, world, -1, 1);
    EXPECT(result.verdict == CW_VERDICT_BLOCKED && result.link == 2);
    OK(cw_robot_detach(loaded, "load", &other, &error));
    EXPECT(swing(other, world, -1, 1).verdict == CW_VERDICT_FREE);
    cw_robot_release(loaded);
    cw_robot_release(other);
}

void use_arms(void)
{
    const cw_primitive sphere = {CW_PRIMITIVE_SPHERE, {0.1, 0, 0}, CW_POSE_IDENTITY};
    cw_shape *ball;
    cw_world *world;
    OK(cw_shape_create_primitives(&sphere, 1, &ball, &error));
    OK(cw_world_create(&world, &error));
    OK(cw_world_add(world, "ball", ball, AT(1.5, 0, 0), &error));
    cw_robot *arm = make_arm(ball);
    read_back(arm);

    EXPECT(swing(arm, world, -1, 1).verdict == CW_VERDICT_FREE);
    const cw_result result = swing(arm, world, 2, 4);
    EXPECT(result.verdict == CW_VERDICT_BLOCKED && result.object == CW_NO_INDEX);
    EXPECT(result.link <= 1 && result.other_link == 1 - result.link);
    NEAR(2 + 2 * result.time, acos(-1), 0.22);

    derive(arm, world, ball);
    cw_robot_release(arm);
    cw_world_release(world);
    cw_shape_release(ball);
}
