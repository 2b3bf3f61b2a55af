/* Which file a problem's mesh is, when it is sought in two folders. */
#include "io/path/folder.h"

#include <clearway/scene_file.h>

#include <sys/stat.h>

#define TRIANGLE "v 4 0 0\nv 0 5 0\nv 0 0 6\nf 1 2 3\n"

static void set_up(void)
{
    enter_folder();
    ck_assert_int_eq(mkdir("in", 0700), 0);
    put_text("in/robot.obj", TRIANGLE);
    put_text("in/world.obj", TRIANGLE);
    put_text("in/a.cfg", "[problem]\nrobot = robot.obj\nworld = world.obj\nstart.x = 0\n"
                         "start.y = 0\nstart.theta = 0\ngoal.x = 1\ngoal.y = 0\ngoal.theta = 0\n");
}

static cw_status load(cw_error *error)
{
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.problem_file = "in/a.cfg";
    cw_scene *scene;
    const cw_status status = cw_scene_load(&def, &scene, error);
    cw_scene_destroy(scene);
    return status;
}

START_TEST(a_mesh_hidden_by_a_namesake_is_an_error)
{
    put_text(_i ? "world.obj" : "robot.obj", TRIANGLE);
    ASSERT_FAILS(load(&error), CW_ERROR_FILE,
                 _i ? "in/a.cfg: line 3: the world file 'world.obj'" : "hides 'in/robot.obj'");
}
END_TEST

START_TEST(one_file_may_be_in_either_folder_or_both)
{
    ASSERT_OK(load(&error));
    ck_assert_int_eq(symlink("in/world.obj", "world.obj"), 0);
    ASSERT_OK(load(&error));
    ck_assert_int_eq(rename("in/robot.obj", "robot.obj"), 0);
    ASSERT_OK(load(&error));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, leave_folder);
    tcase_add_loop_test(tests, a_mesh_hidden_by_a_namesake_is_an_error, 0, 2);
    tcase_add_test(tests, one_file_may_be_in_either_folder_or_both);
}
