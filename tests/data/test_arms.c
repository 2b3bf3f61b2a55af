/* The Panda and the UR5 of the outside data, on their meshes. */
#include "support/queries.h"

#include <clearway/moveit_file.h>
#include <clearway/path_file.h>
#include <clearway/urdf_file.h>
#include <stdio.h>

/* Paths that a checker of sampled spheres returned, and a contact that each is known to have. */
static const struct {
    const char *robot, *family, *problem, *link, *object;
} missed[] = {{"panda", "bookshelf_small", "0002", "panda_hand", "shelf_top"},
              {"panda", "bookshelf_tall", "0002", "panda_link6", "shelf_middle_top"},
              {"panda", "bookshelf_thin", "0008", "panda_hand", "shelf_middle"},
              {"panda", "table_under_pick", "0006", "panda_hand", "Object4"},
              {"ur5", "bookshelf_small", "0001", "robotiq_85_left_finger_tip_link", "Can3"},
              {"ur5", "bookshelf_tall", "0006", "robotiq_85_left_finger_tip_link", "shelf_top"},
              {"ur5", "bookshelf_thin", "0005", "robotiq_85_left_finger_tip_link", "Can6"},
              {"ur5", "bookshelf_thin", "0019", "robotiq_85_left_finger_tip_link", "Can8"},
              {"ur5", "table_under_pick", "0008", "forearm_link", "table_top"}};

static char relative[128];

#define ARM_FILE(...)                                                                              \
    ((void)snprintf(relative, sizeof relative, "data/arms/" __VA_ARGS__), shared_path(relative))

static cw_robot *load_arm(const char *name)
{
    cw_urdf_def def = CW_URDF_DEF_INIT;
    def.urdf_file = ARM_FILE("%s/%s.urdf", name, name);
    def.srdf_file = ARM_FILE("%s/%s.srdf", name, name);
    cw_robot *arm;
    ASSERT_OK(cw_urdf_load(&def, &arm, &error));
    return arm;
}

/* Replaces `arm` by one of which only `kept` is checked against the world. */
static void keep_only(cw_robot **arm, const char *kept)
{
    for (size_t i = 0; i < cw_robot_link_count(*arm); i++) {
        cw_link_def link = CW_LINK_DEF_INIT;
        ASSERT_OK(cw_robot_get_link(*arm, i, &link, &error));
        cw_robot *before = *arm;
        ASSERT_OK(cw_robot_allow(before, &(cw_allowed_pair){link.name, "*"},
                                 strcmp(link.name, kept) != 0, arm, &error));
        cw_robot_release(before);
    }
}

/* Removes each object that blocks the path, until it is the one expected. */
static void assert_blocked_by(cw_robot *arm, cw_world *world, const cw_rows *path,
                              const char *object)
{
    cw_checker *checker = checker_for(arm, world, 0, 0);
    for (;;) {
        cw_result result = CW_RESULT_INIT;
        ASSERT_OK(cw_check_path(checker, cw_rows_values(path), cw_rows_count(path), NULL, &result,
                                &error));
        ck_assert_int_eq(result.verdict, CW_VERDICT_BLOCKED);
        const char *found = cw_checker_object_name(checker, result.object);
        ck_assert_ptr_nonnull(found);
        if (!object || strcmp(found, object) == 0)
            break;
        ASSERT_OK(cw_world_remove(world, found, &error));
    }
    cw_checker_destroy(checker);
}

START_TEST(a_path_that_sampled_spheres_passed_is_blocked)
{
    const char *name = missed[_i].robot, *family = missed[_i].family, *number = missed[_i].problem;
    cw_robot *bare = load_arm(name), *arm;
    cw_world *world;
    cw_rows *path;
    cw_moveit_scene_def scene = CW_MOVEIT_SCENE_DEF_INIT;
    scene.file = ARM_FILE("%s/problems/%s/scene%s.yaml", name, family, number);
    scene.robot = bare;
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_moveit_load_scene(&scene, world, &arm, &error));
    ASSERT_OK(cw_rows_read(ARM_FILE("missed/%s-%s-%s.path", name, family, number), &path, &error));
    ASSERT_OK(cw_rows_to_states(path, arm, 1, &error));

    assert_blocked_by(arm, world, path, NULL);
    keep_only(&arm, missed[_i].link);
    assert_blocked_by(arm, world, path, missed[_i].object);
    cw_rows_destroy(path);
    cw_world_release(world);
    cw_robot_release(arm);
    cw_robot_release(bare);
}
END_TEST

START_TEST(a_half_turn_of_the_panda_through_a_thin_post_is_blocked)
{
    const cw_primitive post = {CW_PRIMITIVE_CYLINDER, {1e-4, 2, 0}, {0.3, 0, 1, 0, 0, 0, 1}};
    const double from[7] = {-M_PI / 2, -0.785, 0, -2.356, 0, 1.571, 0.785};
    const double to[7] = {M_PI / 2, -0.785, 0, -2.356, 0, 1.571, 0.785};
    cw_robot *arm = load_arm("panda");
    cw_shape *shape;
    cw_world *world;
    ASSERT_OK(cw_shape_create_primitives(&post, 1, &shape, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    cw_checker *checker = checker_for(arm, world, 0, 0);
    ASSERT_FREE(checker, from, to);
    ASSERT_OK(cw_world_add(world, "post", shape, NULL, &error));
    ASSERT_FREE(checker, from, NULL);
    ASSERT_FREE(checker, to, NULL);
    ASSERT_BLOCKED(checker, from, to);
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_shape_release(shape);
    cw_robot_release(arm);
}
END_TEST

void add_tests(TCase *tests)
{
    shared_path("data/arms");
    tcase_add_loop_test(tests, a_path_that_sampled_spheres_passed_is_blocked, 0, COUNT(missed));
    tcase_add_test(tests, a_half_turn_of_the_panda_through_a_thin_post_is_blocked);
}
