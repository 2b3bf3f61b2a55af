/* What clearway check has read and found. */
#ifndef CW_CLI_CHECK_JOB_H
#define CW_CLI_CHECK_JOB_H

#include "cli/check/movers.h"
#include "cli/motion_file.h"

typedef struct check_job {
    cli_setup setup;
    const char *file;
    const char *proof_file; /* NULL without --proof */
    bool separate;          /* the rows are motions, not the states of a path */
    cli_motion motion;      /* unless they are separate */
    cw_rows *rows;          /* NULL for a trajectory */
    check_movers movers;

    size_t count; /* of verdicts */
    uint8_t *verdicts;
    size_t tally[CW_VERDICT_BLOCKED + 1];
    cw_result path_result;     /* or a trajectory's */
    cw_result breach;          /* of a trajectory's limits, if it is blocked */
    cw_result *motion_results; /* only if they are to be printed */
    double seconds;
} check_job;

static inline cw_verdict overall_verdict(const check_job *job)
{
    if (job->tally[CW_VERDICT_BLOCKED] > 0)
        return CW_VERDICT_BLOCKED;
    return job->tally[CW_VERDICT_FREE] == job->count ? CW_VERDICT_FREE : CW_VERDICT_UNDECIDED;
}

/* Gives the result in `json`, or as text if that is NULL, and then any advice. */
void check_report(const check_job *job, json_t *json);

#endif
