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
