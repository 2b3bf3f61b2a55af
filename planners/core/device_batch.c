/* Queries on a GPU, in rounds. Each round guesses a path for every query that is still open, and
 * proves all their motions in one batch. */
#include "planners/core/batch.h"

#include "planners/core/guessed.h"

#include "base/clock.h"
#include "base/fail.h"

#include <clearway/arm.h>

#include <stdlib.h>
#include <string.h>

enum {
    CHUNK = 16384 /* queries that are taken together */
};

typedef struct chunk {
    const cw_queries *queries;
    cw_space space;
    size_t count;    /* of the open queries, which each array then has */
    size_t *indices; /* among all */
    double *starts, *goals;
    cw_guessed_path *paths;
    cw_states motions; /* two states each */
    uint8_t *verdicts;
    cw_result misses[CW_GUESS_MOST_MISSES]; /* each of other links */
    size_t miss_count;
    double began;
    cw_error *error;
} chunk;

static void move_query(chunk *c, size_t to, size_t index)
{
    const size_t dof = c->queries->dof;
    c->indices[to] = index;
    memcpy(c->starts + to * dof, c->queries->request.start + index * dof, dof * sizeof(double));
    memcpy(c->goals + to * dof, c->queries->request.goal + index * dof, dof * sizeof(double));
}

static cw_status add_motion(chunk *c, const double *from, const double *to)
{
    return cw_states_append(&c->motions, from) && cw_states_append(&c->motions, to)
               ? CW_OK
               : CW_OUT_OF_MEMORY(c->error, "planning");
}

/* Gives the verdicts of the motions that were added, and forgets those. */
static cw_status check_motions(chunk *c)
{
    cw_batch batch = CW_BATCH_INIT;
    batch.count = c->motions.count / 2;
    c->motions.count = 0;
    free(c->verdicts);
    batch.verdicts = c->verdicts = calloc(batch.count + 1, 1);
    if (!batch.verdicts)
        return CW_OUT_OF_MEMORY(c->error, "planning");
    if (batch.count == 0)
        return CW_OK;
    batch.from = c->motions.values;
    batch.to = batch.from + c->queries->dof;
    batch.stride = 2 * c->queries->dof;
    return cw_check_batch(c->queries->checker, &batch, c->error);
}

/* The CPU soon finds out what is wrong with the others, and gives the witness. */
static cw_status keep_free_ends(chunk *c)
{
    const size_t dof = c->queries->dof, count = c->count;
    for (size_t i = 0; i < count; i++) {
        CW_TRY(add_motion(c, c->starts + i * dof, c->starts + i * dof));
        CW_TRY(add_motion(c, c->goals + i * dof, c->goals + i * dof));
    }
    CW_TRY(check_motions(c));
    c->count = 0;
    for (size_t i = 0; i < count; i++)
        if (c->verdicts[2 * i] == CW_VERDICT_FREE && c->verdicts[2 * i + 1] == CW_VERDICT_FREE)
            move_query(c, c->count++, c->indices[i]);
    return CW_OK;
}

/* What cw_check_path would ask, given the verdicts of a path's motions. */
static bool is_proved(const cw_robot *robot, const cw_states *path, const uint8_t *verdicts)
{
    for (size_t i = 1; i < path->count; i++)
        if (verdicts[i - 1] != CW_VERDICT_FREE ||
            !cw_check_limits(robot, cw_states_at(path, i), NULL) ||
            cw_robot_long_step(robot, cw_states_at(path, i - 1), cw_states_at(path, i)) !=
                CW_NO_INDEX)
            return false;
    return path->count > 0;
}

static cw_status answer(chunk *c, size_t index, const cw_states *path,
                        const cw_guessed_path *guessed)
{
    cw_plan *plan = c->queries->plans[index] = malloc(sizeof *plan);
    if (!plan)
        return CW_OUT_OF_MEMORY(c->error, "planning");
    *plan = (cw_plan){CW_PLAN_INFO_INIT, CW_RESULT_INIT, .path = {.dof = path->dof}};
    plan->info.outcome = CW_PLAN_SOLVED;
    plan->info.state_count = path->count;
    plan->info.length = cw_space_path_length(&c->space, path);
    plan->info.plan_seconds = cw_clock() - c->began;
    plan->info.goal_states = 1;
    plan->info.nodes = guessed->nodes;
    plan->info.checks = path->count + 1;
    return cw_states_splice(&plan->path, 0, 0, path->values, path->count)
               ? CW_OK
               : CW_OUT_OF_MEMORY(c->error, "planning");
}

/* Finds what blocks a path, for later rounds to heed. */
static cw_status note_miss(chunk *c, const cw_states *path)
{
    cw_result miss = CW_RESULT_INIT;
    CW_TRY(cw_check_path(c->queries->checker, path->values, path->count, NULL, &miss, c->error));
    bool known = c->miss_count == CW_GUESS_MOST_MISSES;
    for (size_t i = 0; i < c->miss_count; i++)
        known |= c->misses[i].link == miss.link && c->misses[i].other_link == miss.other_link;
    if (!known)
        c->misses[c->miss_count++] = miss;
    return CW_OK;
}

static cw_status prove_paths(chunk *c)
{
    const size_t dof = c->queries->dof, count = c->count;
    for (const cw_guessed_path *path = c->paths; path < c->paths + count; path++)
        for (size_t i = 1; i < path->count; i++)
            CW_TRY(add_motion(c, path->states + (i - 1) * dof, path->states + i * dof));
    CW_TRY(check_motions(c));
    const cw_plan_request *request = &c->queries->request;
    const uint8_t *verdicts = c->verdicts;
    c->count = 0;
    for (size_t i = 0, noted = 0; i < count; i++) {
        const cw_states path = {dof, c->paths[i].count, c->paths[i].count, c->paths[i].states};
        const bool wants_room = request->simplify && request->clearance != 0 && !c->paths[i].roomy;
        const bool proved = is_proved(c->space.robot, &path, verdicts);
        if (!proved && path.count > 0 && noted++ < CW_GUESS_MOST_MISSES)
            CW_TRY(note_miss(c, &path));
        if (proved && !wants_room)
            CW_TRY(answer(c, c->indices[i], &path, &c->paths[i]));
        else
            move_query(c, c->count++, c->indices[i]);
        verdicts += path.count - (path.count > 0);
    }
    return CW_OK;
}

static cw_status plan_chunk(chunk *c, bool *cancelled)
{
    const cw_plan_request *request = &c->queries->request;
    cw_guess_request guess = cw_guesses_for(c->space.robot, request);
    guess.starts = c->starts;
    guess.goals = c->goals;
    guess.on_device = true;
    CW_TRY(keep_free_ends(c));
    for (size_t least = 1; guess.round < CW_FULL_CLEARANCE_ROUNDS && c->count >= least;
         guess.round++, least = CW_LEAST_FOR_DEVICE) {
        cw_plan_info progress = CW_PLAN_INFO_INIT;
        progress.plan_seconds = cw_clock() - c->began;
        *cancelled = request->callback && !request->callback(request->context, &progress);
        if (*cancelled)
            break;
        guess.count = c->count;
        guess.misses = c->misses;
        guess.miss_count = c->miss_count;
        CW_TRY(cw_guess_paths(c->queries->checker, &guess, c->paths, c->error));
        const cw_status status = prove_paths(c);
        for (size_t i = 0; i < guess.count; i++)
            cw_guess_free(&c->paths[i]);
        CW_TRY(status);
    }
    return CW_OK;
}

cw_status cw_plan_on_device(const cw_queries *queries, bool *cancelled, cw_error *error)
{
    const size_t most = queries->count < CHUNK ? queries->count : CHUNK, dof = queries->dof;
    chunk c = {.queries = queries,
               .indices = malloc(most * sizeof *c.indices),
               .starts = malloc(most * dof * sizeof(double)),
               .goals = malloc(most * dof * sizeof(double)),
               .paths = malloc(most * sizeof *c.paths),
               .motions = {.dof = dof},
               .began = cw_clock(),
               .error = error};
    cw_status status = c.indices && c.starts && c.goals && c.paths
                           ? cw_space_init(&c.space, cw_checker_robot(queries->checker), error)
                           : CW_OUT_OF_MEMORY(error, "planning");
    for (size_t next = 0; status == CW_OK && next < queries->count && !*cancelled;) {
        for (c.count = 0; c.count < most && next < queries->count;)
            move_query(&c, c.count++, next++);
        status = plan_chunk(&c, cancelled);
    }
    free(c.indices);
    free(c.starts);
    free(c.goals);
    free(c.paths);
    free(c.verdicts);
    cw_states_free(&c.motions);
    cw_space_free(&c.space);
    return status;
}
