/* Why a result is not free, in words and in JSON. Call these before the checker's next query. */
#ifndef CW_CLI_WITNESS_H
#define CW_CLI_WITNESS_H

#include "cli/report.h"

#include <clearway/trajectory.h>

#include <stdio.h>

/* Prints the rest of a sentence, and a newline. `moving` is false for a single state. */
void cli_witness_print(FILE *stream, const cw_checker *checker, const cw_result *result,
                       bool moving);

/* The same, without the time, for a contact with a link, an object, or a link of an object. */
void cli_witness_print_contact(FILE *stream, const cw_checker *checker, const cw_result *result,
                               const char *other_link, const char *object);

/* The same for a result of this trajectory, whose time is in seconds. */
void cli_witness_print_timed(FILE *stream, const cw_checker *checker, const cw_result *result,
                             const cw_trajectory *trajectory);

/* Whether a result is that of a joint past one of its limits. */
bool cli_is_breach(const cw_result *result);

/* For a path's segment that is not free and ends on `line`: if a continuous joint steps by over
 * half a turn in it, says how to choose a way round. */
void cli_explain_long_step(const cw_robot *robot, const double *from, const double *to,
                           size_t line);

json_t *cli_witness_json(const cw_checker *checker, const cw_result *result);

/* A trajectory's breach of position limits names a joint of the state. If it is a mimic of that
 * joint that is outside its limits, this names the mimic instead. */
void cli_witness_blame(const cw_robot *arm, const cw_trajectory *trajectory, cw_result *result);

#endif
