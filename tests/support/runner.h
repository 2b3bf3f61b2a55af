/* The main() of every test program: `test_NAME [scalar|cpu|cuda [large]]`. */
#ifndef TESTS_SUPPORT_RUNNER_H
#define TESTS_SUPPORT_RUNNER_H

#include <check.h>
#include <clearway/clearway.h>

CW_BEGIN_DECLS

/* Each program defines this, to add its tests. */
void add_tests(TCase *tests);

/* The back end named on the command line; CW_BACKEND_CPU if none is. */
cw_backend test_backend(void);

/* Whether `large` is on the command line. */
bool test_in_large_batches(void);

/* The end of a loop test from `first`: `end`, unless $CLEARWAY_MOST_ROUNDS allows fewer rounds.
 * That is for an emulator, which is some hundred times slower. */
int loop_end(int first, int end);

#undef tcase_add_loop_test
#define tcase_add_loop_test(tests, test, first, end)                                               \
    _tcase_add_test(tests, test, 0, 0, first, loop_end(first, end))

/* How many seeds a random test takes. Sanitizers judge the code that runs and not the answers, so
 * under them it takes a `few`, which must reach each kind of case. */
#ifdef CW_SANITIZED
#define SEED_COUNT(all, few) (few)
#else
#define SEED_COUNT(all, few) (all)
#endif

/* Ends the program as skipped, saying why. Call it from add_tests. */
void skip_program(const char *why) __attribute__((noreturn));

/* The path of `relative` in the folder of outside data: $CLEARWAY_SHARED, or ../shared beside the
 * checkout. Skips the program if it is not there, so call it from add_tests first. The string
 * lasts until the fourth next call. */
const char *shared_path(const char *relative);

/* A folder for the tests' files, which the program removes at its end, whatever has failed. */
const char *scratch_folder(void);

/* Fails with the message unless `call`, which is given &error, returns CW_OK. */
#define ASSERT_OK(call)                                                                            \
    do {                                                                                           \
        cw_error error = {CW_OK, ""};                                                              \
        const cw_status asserted = (call);                                                         \
        ck_assert_msg(asserted == CW_OK, "%s: %s", #call, error.message);                          \
    } while (0)

/* Fails unless `call`, which is given &error, returns `expected` and a message with `word`. */
#define ASSERT_FAILS(call, expected, word)                                                         \
    do {                                                                                           \
        cw_error error = {CW_OK, ""};                                                              \
        ck_assert_int_eq(call, expected);                                                          \
        ck_assert_msg(strstr(error.message, word), "'%s' lacks '%s'", error.message, word);        \
    } while (0)

CW_END_DECLS

#endif
