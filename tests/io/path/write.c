#include "base/output.h"
#include "folder.h"
#include "robot.h"
#include "support/random.h"

#include <clearway/path_file.h>

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static const double one_state[] = {0.1, 2, -3};
static const char one_row[] = "0.1 2 -3\n";

static cw_status write_states(const char *file, const double *states, size_t count, cw_error *error)
{
    cw_robot *robot = any_robot(CW_MOTION_PLANAR);
    const cw_status status = cw_path_write(file, robot, states, count, error);
    cw_robot_release(robot);
    return status;
}

static mode_t permissions_of(const char *file)
{
    struct stat status;
    ck_assert_int_eq(stat(file, &status), 0);
    return status.st_mode & 0777;
}

static void assert_no_temporary(void)
{
    glob_t found;
    ck_assert_int_eq(glob(".[!.]*", 0, NULL, &found), GLOB_NOMATCH);
}

START_TEST(a_path_reads_back_bit_for_bit)
{
    double states[3000] = {-0.0, 0x1p-1074, 0.1 + 0.2};
    uint64_t seed = 1;
    for (int i = 3; i < 3000; i++)
        states[i] = ldexp(random_between(&seed, -1, 1), (int)random_between(&seed, -80, 40));
    ASSERT_OK(write_states("a.path", states, 1000, &error));
    cw_rows *rows;
    ASSERT_OK(cw_rows_read("a.path", &rows, &error));
    ck_assert_uint_eq(cw_rows_count(rows), 1000);
    ck_assert_mem_eq(cw_rows_values(rows), states, sizeof states);
    cw_rows_destroy(rows);
}
END_TEST

START_TEST(links_and_permissions_survive)
{
    umask(027);
    ck_assert(mkdir("in", 0700) == 0 && symlink("../a.path", "in/link") == 0);
    ASSERT_OK(write_states("in/link", one_state, 1, &error));
    ck_assert_uint_eq(permissions_of("a.path"), 0640);

    put_text("a.path", "a longer text, from before");
    ck_assert_int_eq(chmod("a.path", 0604), 0);
    ASSERT_OK(write_states("in/link", one_state, 1, &error));
    ck_assert_str_eq(text_in("a.path"), one_row);
    ck_assert_uint_eq(permissions_of("a.path"), 0604);
    assert_no_temporary();
}
END_TEST

START_TEST(a_failed_write_keeps_the_old_file)
{
    put_text("a.path", "old");
    ASSERT_FAILS(write_states("a.path", (double[]){0, NAN, 0}, 1, &error), CW_ERROR_ARGUMENT,
                 "state 0");

    static const double many[3 * 100000];
    struct rlimit before;
    ck_assert(getrlimit(RLIMIT_FSIZE, &before) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){300000, before.rlim_max}), 0);
    ASSERT_FAILS(write_states("a.path", many, 100000, &error), CW_ERROR_FILE, "too large");
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &before), 0);
    ck_assert_str_eq(text_in("a.path"), "old");
    assert_no_temporary();
}
END_TEST

START_TEST(an_open_descriptor_is_written_at_its_offset)
{
    const int descriptor = open("log", O_WRONLY | O_CREAT, 0600);
    char name[32];
    (void)snprintf(name, sizeof name, "/dev/fd/%d", descriptor);
    ck_assert_int_eq(write(descriptor, "<", 1), 1);
    ASSERT_OK(write_states(name, one_state, 1, &error));
    ck_assert(write(descriptor, ">", 1) == 1 && close(descriptor) == 0);
    ck_assert_str_eq(text_in("log"), "<0.1 2 -3\n>");
}
END_TEST

START_TEST(a_pipe_is_written_to_and_not_replaced)
{
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    ASSERT_OK(write_states("pipe", one_state, 1, &error));
    char text[32] = "";
    ck_assert(read(reader, text, sizeof text - 1) > 0 && close(reader) == 0);
    ck_assert_str_eq(text, one_row);
}
END_TEST

START_TEST(probing_names_the_cause_and_changes_nothing)
{
    ck_assert_int_eq(symlink("loop", "loop"), 0);
    ASSERT_FAILS(cw_output_try("loop", &error), CW_ERROR_FILE, "symbolic links");
    ASSERT_FAILS(cw_output_try("absent/a.path", &error), CW_ERROR_FILE, "absent/a.path");
    ASSERT_FAILS(cw_output_try(".", &error), CW_ERROR_FILE, "directory");
    ASSERT_FAILS(cw_output_try("", &error), CW_ERROR_ARGUMENT, "no name");
    ASSERT_OK(cw_output_try("a.path", &error));
    ck_assert_int_ne(access("a.path", F_OK), 0);
    assert_no_temporary();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_add_test(tests, a_path_reads_back_bit_for_bit);
    tcase_add_test(tests, links_and_permissions_survive);
    tcase_add_test(tests, a_failed_write_keeps_the_old_file);
    tcase_add_test(tests, an_open_descriptor_is_written_at_its_offset);
    tcase_add_test(tests, a_pipe_is_written_to_and_not_replaced);
    tcase_add_test(tests, probing_names_the_cause_and_changes_nothing);
}
