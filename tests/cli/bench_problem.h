/* Problem files for the tests of clearway bench. */
#ifndef TESTS_CLI_BENCH_PROBLEM_H
#define TESTS_CLI_BENCH_PROBLEM_H

#include "program.h"

/* Writes b.cfg: the example problem, and then `more`. */
static inline void put_problem(const char *more)
{
    char *text;
    ck_assert_int_gt(asprintf(&text, "%s%s", text_in("demo.cfg"), more), 0);
    put_text("b.cfg", text);
    free(text);
}

#endif
