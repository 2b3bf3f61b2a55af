#include "support/runner.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    EXIT_SKIPPED = 77,
    HANG_SECONDS = 300
};

static cw_backend backend = CW_BACKEND_CPU;
static bool large;

cw_backend test_backend(void)
{
    return backend;
}

bool test_in_large_batches(void)
{
    return large;
}

int loop_end(int first, int end)
{
    const char *text = getenv("CLEARWAY_MOST_ROUNDS");
    const long most = text ? strtol(text, NULL, 10) : 0;
    return most > 0 && most < end - first ? first + (int)most : end;
}

void skip_program(const char *why)
{
    printf("skipped: %s\n", why);
    (void)fflush(stdout);
    _exit(EXIT_SKIPPED);
}

const char *shared_path(const char *relative)
{
    static char paths[4][PATH_MAX];
    static unsigned turn;
    char *path = paths[turn++ % 4];
    const char *folder = getenv("CLEARWAY_SHARED");
    folder = folder ? folder : DEFAULT_SHARED_FOLDER;
    if (access(folder, R_OK) != 0)
        skip_program("the folder of outside data is not here");
    (void)snprintf(path, PATH_MAX, "%s/%s", folder, relative);
    return path;
}

static char scratch[] = "/tmp/clearway-test-XXXXXX";

const char *scratch_folder(void)
{
    return scratch;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(int argc, char **argv)
{
    for (int i = CW_BACKEND_CPU; argc > 1 && i <= CW_BACKEND_SCALAR; i++)
        if (strcmp(argv[1], cw_backend_name((cw_backend)i)) == 0)
            backend = (cw_backend)i;
    large = argc > 2 && strcmp(argv[2], "large") == 0;
    cw_error error;
    if (cw_backend_probe(backend, &error) != CW_OK)
        skip_program(error.message);

    TCase *tests = tcase_create(cw_backend_name(backend));
    tcase_set_timeout(tests, HANG_SECONDS);
    add_tests(tests);
    Suite *suite = suite_create(basename(argv[0]));
    suite_add_tcase(suite, tests);

    if (!mkdtemp(scratch)) {
        perror(scratch);
        return EXIT_FAILURE;
    }
    SRunner *runner = srunner_create(suite);
    if (backend == CW_BACKEND_CUDA)
        srunner_set_fork_status(runner, CK_NOFORK); /* CUDA does not survive a fork */
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    if (nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0) {
        perror(scratch);
        return EXIT_FAILURE;
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
