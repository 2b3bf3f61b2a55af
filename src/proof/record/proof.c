#include "base/clock.h"
#include "base/sized.h"
#include "model/robot/trajectory.h"
#include "proof/record/segment.h"

#include <stdlib.h>

enum {
    FORMAT_VERSION = 2,
    NODES_A_LOOK = 256 /* at the clock */
};

static const double call_interval = 0.02; /* seconds */

cw_status cw_recording_note_node(const cw_recording *recording, const cw_proof *proof,
                                 cw_error *error)
{
    cw_progress *progress = recording->progress;
    const cw_proof_def *def = progress->def;
    if (!def->callback || progress->nodes++ % NODES_A_LOOK != 0 || cw_clock() < progress->next_call)
        return CW_OK;
    if (!def->callback(def->context, recording->number, proof->size))
        return CW_FAIL(error, CW_ERROR_CANCELLED, "recording the proof was stopped");
    progress->next_call = cw_clock() + call_interval;
    return CW_OK;
}

static size_t segment_count(const cw_proof_def *def)
{
    return def->trajectory ? cw_trajectory_segment_count(def->trajectory)
                           : def->count - (def->count > 1);
}

static void take_segment(cw_recording *recording, const cw_robot *robot, const cw_proof_def *def)
{
    if (def->trajectory) {
        recording->def =
            spline_segment(&def->trajectory->spline, robot->dof, (uint32_t)recording->number);
        return;
    }
    const double *from = def->states + recording->number * robot->dof;
    recording->def = segment_between(from, def->count > 1 ? from + robot->dof : from);
    recording->long_step =
        !def->short_way && cw_robot_long_step(robot, from, recording->def.to) != CW_NO_INDEX;
}

static cw_status write_path(cw_checker *checker, const cw_proof_def *def, cw_bodies *bodies,
                            cw_proof *proof, cw_error *error)
{
    for (const char *letter = "CWPROOF\n"; *letter; letter++)
        cw_proof_put(proof, (uint8_t)*letter, 1);
    cw_proof_put(proof, FORMAT_VERSION, 4);
    CW_TRY(cw_bodies_write(bodies, checker, proof, error));

    const size_t segments = segment_count(def);
    const cw_query query = cw_checker_whole_query(checker);
    cw_progress progress = {.def = def};
    cw_recording recording = {
        .query = &query, .bodies = bodies, .dof = checker->robot->dof, .progress = &progress};
    cw_proof_put(proof, segments, 4);
    for (; recording.number < segments; recording.number++) {
        take_segment(&recording, checker->robot, def);
        CW_TRY(is_articulated(&query.robot.frames)
                   ? cw_record_segment_arm(&recording, proof, error)
                   : cw_record_segment_rigid(&recording, proof, error));
    }
    return proof->out_of_memory ? CW_OUT_OF_MEMORY(error, "recording a proof") : CW_OK;
}

cw_status cw_proof_create(cw_checker *checker, const cw_proof_def *def, cw_proof **out,
                          cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the proof is NULL");
    *out = NULL;
    CW_REQUIRE_STRUCT(cw_proof_def, def, error);
    cw_result result = CW_RESULT_INIT;
    CW_TRY(def->trajectory ? cw_check_trajectory(checker, def->trajectory, NULL, &result, error)
                           : cw_checker_check_path(checker, def->states, def->count,
                                                   !def->short_way, NULL, &result, error));
    if (result.verdict != CW_VERDICT_FREE)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the %s has no proof: segment %zu is %s",
                       def->trajectory ? "trajectory" : "path", result.segment,
                       cw_verdict_name(result.verdict));

    cw_proof *proof = calloc(1, sizeof *proof);
    if (!proof)
        return CW_OUT_OF_MEMORY(error, "recording a proof");
    cw_bodies bodies = {0};
    const cw_status status = write_path(checker, def, &bodies, proof, error);
    cw_bodies_clear(&bodies);
    if (status == CW_OK)
        *out = proof;
    else
        cw_proof_destroy(proof);
    return status;
}

cw_status cw_proof_record(cw_checker *checker, const double *states, size_t count, cw_proof **out,
                          cw_error *error)
{
    cw_proof_def def = CW_PROOF_DEF_INIT;
    def.states = states;
    def.count = count;
    return cw_proof_create(checker, &def, out, error);
}
