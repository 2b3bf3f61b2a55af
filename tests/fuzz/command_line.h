/* Readers for the parsers of the clearway program. None runs a command or writes a file. */
#ifndef TESTS_FUZZ_COMMAND_LINE_H
#define TESTS_FUZZ_COMMAND_LINE_H

#include <clearway/base.h>

/* Each line is an argument. The first is the command: map, or else plan. */
cw_status read_arguments(const char *file, cw_error *error);

/* The value of --attach. */
cw_status read_attachment(const char *file, cw_error *error);

/* A problem file, as clearway bench reads it. */
cw_status read_bench_settings(const char *file, cw_error *error);

#endif
