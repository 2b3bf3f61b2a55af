#ifndef CW_COLLIDE_CHECKER_H
#define CW_COLLIDE_CHECKER_H

#include "collide/cpu/answer.h"
#include "collide/device_copy.h"
#include "collide/distance/search.h"
#include "model/world/world.h"

enum {
    CW_MOTIONS_A_THREAD = 16 /* that make it worth waking one */
};

struct cw_checker {
    cw_robot *robot;
    cw_world *world;
    cw_checker_def def;
    cw_snapshot *snapshot; /* what `query` was made from */
    uint64_t world_version;
    cw_query query;
    bool held_pairs_free; /* so `query` leaves them out */
    cw_arm arm;           /* the robot's, with hulls and tables */
    const struct cw_hull *hulls[CW_BROAD_PHASE_PARTS];
    const cw_cpu_queries *cpu;
    cw_float_pass *float_pass;
    struct cw_guess_model *guess_model; /* one allocation, made by the first guess */
    cw_distance_guess distance_guesses[CW_AGAINST_KINDS];
    cw_device_copy *device_copy;
    bool device_copy_current; /* the device copy has this snapshot */
    bool no_device;           /* CW_BACKEND_AUTO has looked for one in vain */
    double forgone;           /* microseconds that it has lost for want of a ready one */
    cw_backend latest_backend;
    uint64_t motions, cpu_motions;
    cw_work work; /* on the CPU */
};

static inline double cw_checker_self_margin(const cw_checker *checker)
{
    return checker->def.self_margin < 0 ? checker->def.margin : checker->def.self_margin;
}

/* Begins every query: takes up the world as it now is. */
cw_status cw_checker_refresh(cw_checker *checker, cw_error *error);

/* The same, once it has set the caller's result to `undecided`, which any failure then leaves. */
cw_status cw_checker_begin(cw_checker *checker, cw_result *result, cw_error *error);

/* The query with all of an arm's pairs, those that are proved for good too. */
cw_query cw_checker_whole_query(const cw_checker *checker);

/* Notes that `count` motions are being checked on the CPU. */
void cw_checker_count_on_cpu(cw_checker *checker, size_t count);

bool cw_checker_wants_device(cw_checker *checker, const cw_batch *batch);

/* Runs a batch, with `to` and `stride` filled in, on a refreshed checker, whose query it is but for
 * any trajectories. A bad state makes its motion undecided. */
cw_status cw_checker_run(cw_checker *checker, const cw_query *query, const cw_batch *batch,
                         cw_error *error);

/* Checks where a batch is, and where its verdicts go. */
cw_status cw_batch_validate_outputs(const cw_batch *batch, cw_error *error);

/* Checks where a batch's states are, but not their numbers. */
cw_status cw_batch_validate_layout(const cw_checker *checker, const double *states, size_t count,
                                   size_t stride, cw_error *error);

/* Checks how far a query is asked to look. */
cw_status cw_validate_limit(double limit, cw_error *error);

/* cw_check_clearance at a valid state, on a refreshed checker. */
double cw_checker_clearance_at(cw_checker *checker, const double *state, double limit);

/* Makes every output undecided, so that no stale `free` outlives a failure. */
void cw_batch_clear(const cw_batch *batch);

/* cw_check_path, but a failure leaves `verdicts` as they are. Unless `both_ways`, a continuous
 * joint goes only the short way. */
cw_status cw_checker_check_path(cw_checker *checker, const double *states, size_t count,
                                bool both_ways, uint8_t *verdicts, cw_result *result,
                                cw_error *error);

/* An undecided result with no witness. */
extern const cw_result CW_NO_RESULT;

#endif
