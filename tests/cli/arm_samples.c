/* Paths that a checker of sampled spheres passed, but on which the real meshes collide. */
#include "cli/program.h"

#include <glob.h>

static glob_t missed;

START_TEST(a_path_that_sampling_passed_is_blocked)
{
    const char *path = missed.gl_pathv[_i];
    char robot[32], family[32], number[8], arguments[900];
    ck_assert_int_eq(sscanf(basename(path), "%31[^-]-%31[^-]-%7[^.]", robot, family, number), 3);
    ck_assert(symlink(shared_path("data/arms"), "arms") == 0);
    (void)snprintf(arguments, sizeof arguments,
                   "check --robot arms/%s/%s.urdf --srdf arms/%s/%s.srdf --world "
                   "arms/%s/problems/%s/scene%s.yaml arms/missed/%s",
                   robot, robot, robot, robot, robot, family, number, basename(path));
    expect(arguments, 1, "out", "blocked in segment");
    ck_assert(!strstr(text_in("out"), "at t = 0, "));
}
END_TEST

void add_tests(TCase *tests)
{
    char pattern[4096];
    (void)snprintf(pattern, sizeof pattern, "%s/*.path", shared_path("data/arms/missed"));
    if (glob(pattern, 0, NULL, &missed) != 0)
        skip_program("data/arms/missed holds no paths");
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_add_loop_test(tests, a_path_that_sampling_passed_is_blocked, 0, (int)missed.gl_pathc);
}
