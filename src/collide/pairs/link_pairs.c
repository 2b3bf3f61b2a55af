/* All pairs of an arm's links, and how the work is shared among them. */
#include "base/parallel.h"
#include "base/sized.h"
#include "collide/pairs/classify.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_WORK_LIMIT (1U << 24)

typedef struct entry {
    cw_link_pair pair;
    uint32_t ends[2];
    uint64_t work; /* of the latest round */
    bool open;     /* more work may prove it */
} entry;

struct cw_link_pairs {
    cw_robot *robot; /* with its held joints free, and no allowed pair. It owns the names */
    entry *entries;
    size_t count;
    double margin;
};

typedef struct job {
    cw_link_pairs *pairs;
    cw_pair_setting setting;
    double rest[CW_MAX_JOINTS];
    bool *checked;  /* see cw_pair_classify */
    uint64_t share; /* of work for each open pair in this round; 0 in the first, which classifies */
    uint32_t threads;
    atomic_bool failed;
    cw_error error; /* of the first thread to fail */
} job;

static void free_joint(cw_link_def *link)
{
    if (link->kind == CW_JOINT_CONTINUOUS) { /* any mimic may follow a revolute one */
        link->kind = CW_JOINT_REVOLUTE;
        link->lower = -CW_MAX_COORDINATE;
        link->upper = CW_MAX_COORDINATE;
    }
    if (link->lower < link->upper) {
        link->held = link->value_assumed = link->value_from_scene = false;
        link->mimics = NULL;
        link->offset = 0;
    }
}

/* The arm with no link that rests, no joint held that has a range, and perhaps no allowed pair. */
static cw_status copy_arm(const cw_robot *robot, bool keep_allowed, cw_robot **out, cw_error *error)
{
    cw_arm_def def = CW_ARM_DEF_INIT;
    def.link_count = robot->definition.link_count;
    def.allowed = robot->definition.allowed;
    def.allowed_count = keep_allowed ? robot->definition.allowed_count : 0;
    cw_link_def *links = calloc(def.link_count, sizeof *links);
    if (!links)
        return CW_OUT_OF_MEMORY(error, "examining pairs of links");
    def.links = memcpy(links, robot->definition.links, def.link_count * sizeof *links);
    for (cw_link_def *link = links; link < links + def.link_count; link++) {
        link->rest_count = 0;
        if (link->held)
            free_joint(link);
    }
    const cw_status status = cw_robot_create_arm(&def, out, error);
    free(links);
    return status;
}

static cw_status mark_checked(job *j, const cw_robot *given, cw_error *error)
{
    const size_t row = given->definition.part_count;
    j->checked = calloc(row * row, sizeof *j->checked);
    if (!j->checked)
        return CW_OUT_OF_MEMORY(error, "examining pairs of links");
    cw_robot *robot;
    CW_TRY(copy_arm(given, true, &robot, error));
    for (const cw_pair *p = robot->arm.pairs; p < robot->arm.pairs + robot->arm.own_pair_count; p++)
        j->checked[p->part * row + p->other_part] = j->checked[p->other_part * row + p->part] =
            true;
    cw_robot_release(robot);
    return CW_OK;
}

static void set_rest(job *j, const cw_robot *given, const double *state)
{
    const cw_robot *robot = j->pairs->robot;
    for (size_t k = 0; k < robot->dof; k++) {
        const cw_joint_limits *limits = &robot->body.frames.limits[k];
        const cw_link_node *node = &given->nodes[limits->link];
        if (node->coordinate == CW_NO_INDEX)
            j->rest[k] = node->offset;
        else
            j->rest[k] =
                state ? state[node->coordinate] : fmin(fmax(0, limits->lower), limits->upper);
    }
}

/* An arm lists the parts of two links in one run. With no entries yet, this only counts them. */
static void list_entries(cw_link_pairs *pairs)
{
    const cw_robot *robot = pairs->robot;
    const cw_pair *first = robot->arm.pairs;
    pairs->count = 0;
    for (const cw_pair *p = first; p < first + robot->arm.own_pair_count; p++) {
        if (p > first && p->link == p[-1].link && p->other_link == p[-1].other_link)
            continue;
        entry e = {.pair = CW_LINK_PAIR_INIT, .ends = {p->other_link, p->link}};
        e.pair.link = cw_robot_link_name(robot, e.ends[0]);
        e.pair.other_link = cw_robot_link_name(robot, e.ends[1]);
        if (pairs->entries)
            pairs->entries[pairs->count] = e;
        pairs->count++;
    }
}

static cw_status examine(const job *j, entry *e, cw_error *error)
{
    cw_subchain *chain;
    cw_status status = cw_subchain_create(&j->setting, e->ends, &chain, error);
    if (status == CW_OK && chain->joint_count == 0)
        e->pair.link = NULL; /* an attached object, and what is fixed to its holder */
    else if (status == CW_OK)
        status = j->share ? cw_pair_prove_never(chain, j->share, &e->pair)
                          : cw_pair_classify(chain, j->checked, &e->pair);
    e->work = chain ? chain->work : 0;
    e->open = e->pair.link && e->pair.kind == CW_PAIR_UNDECIDED && !e->pair.touches &&
              e->work >= j->share;
    cw_subchain_destroy(chain);
    return status;
}

static void examine_range(void *context, size_t begin, size_t end)
{
    job *j = context;
    for (entry *e = j->pairs->entries + begin; e < j->pairs->entries + end; e++) {
        cw_error error;
        e->work = 0;
        if ((j->share == 0 || e->open) && !atomic_load(&j->failed) &&
            examine(j, e, &error) != CW_OK && !atomic_exchange(&j->failed, true))
            j->error = error;
    }
}

static cw_status run_round(job *j, cw_error *error)
{
    cw_parallel_for(j->pairs->count, 1, j->threads, examine_range, j);
    return atomic_load(&j->failed) ? CW_FAIL(error, j->error.status, "%s", j->error.message)
                                   : CW_OK;
}

/* Each round shares the work that is left among the open pairs, which start afresh. */
static cw_status prove_never(job *j, uint64_t left, cw_error *error)
{
    const cw_link_pairs *pairs = j->pairs;
    j->setting.margin = pairs->margin;
    for (;;) {
        size_t open = 0;
        for (size_t i = 0; i < pairs->count; i++)
            open += pairs->entries[i].open;
        if (open == 0 || left / open / 2 <= j->share)
            return CW_OK;
        j->share = left / open;
        CW_TRY(run_round(j, error));
        for (size_t i = 0; i < pairs->count; i++)
            left -= pairs->entries[i].work < left ? pairs->entries[i].work : left;
    }
}

/* A checker of the whole arm vets the margin, and picks the tolerance that later checks will. */
static cw_status set_lengths(job *j, const cw_robot *given, const cw_link_pairs_def *def,
                             cw_error *error)
{
    cw_checker_def checker_def = CW_CHECKER_DEF_INIT;
    checker_def.margin = def->margin;
    checker_def.backend = CW_BACKEND_SCALAR;
    cw_checker *checker;
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    CW_TRY(cw_checker_create((cw_robot *)given, j->setting.empty, &checker_def, &checker, error));
    cw_checker_get_info(checker, &info);
    cw_checker_destroy(checker);
    j->pairs->margin = info.margin;
    j->setting.tolerance = info.tolerance;
    return CW_OK;
}

static cw_status run(job *j, const cw_robot *given, const cw_link_pairs_def *def, cw_error *error)
{
    cw_link_pairs *pairs = j->pairs;
    CW_TRY(cw_world_create(&j->setting.empty, error));
    CW_TRY(set_lengths(j, given, def, error));
    CW_TRY(copy_arm(given, false, &pairs->robot, error));
    j->setting.robot = pairs->robot;
    j->setting.rest = j->rest;
    set_rest(j, given, def->state);

    CW_TRY(mark_checked(j, given, error));
    list_entries(pairs);
    pairs->entries = calloc(pairs->count + 1, sizeof *pairs->entries);
    if (!pairs->entries)
        return CW_OUT_OF_MEMORY(error, "examining pairs of links");
    list_entries(pairs);
    CW_TRY(run_round(j, error));

    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++)
        if (pairs->entries[i].pair.link)
            pairs->entries[kept++] = pairs->entries[i];
    pairs->count = kept;
    return def->prove_never
               ? prove_never(j, def->work_limit ? def->work_limit : DEFAULT_WORK_LIMIT, error)
               : CW_OK;
}

cw_status cw_link_pairs_create(const cw_robot *robot, const cw_link_pairs_def *def,
                               cw_link_pairs **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the pairs is NULL");
    *out = NULL;
    if (!robot || cw_robot_motion(robot) != CW_MOTION_JOINTS)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the robot is not an arm");
    const cw_link_pairs_def defaults = CW_LINK_PAIRS_DEF_INIT;
    def = def ? def : &defaults;
    CW_REQUIRE_STRUCT(cw_link_pairs_def, def, error);
    if (def->state)
        CW_TRY(cw_robot_validate_state(robot, def->state, error));

    job j = {.pairs = calloc(1, sizeof *j.pairs), .threads = def->threads};
    const cw_status status =
        j.pairs ? run(&j, robot, def, error) : CW_OUT_OF_MEMORY(error, "examining pairs of links");
    free(j.checked);
    cw_world_release(j.setting.empty);
    if (status == CW_OK)
        *out = j.pairs;
    else
        cw_link_pairs_destroy(j.pairs);
    return status;
}

void cw_link_pairs_destroy(cw_link_pairs *pairs)
{
    if (!pairs)
        return;
    for (size_t i = 0; pairs->entries && i < pairs->count; i++) {
        free((void *)pairs->entries[i].pair.shapes);
        free((void *)pairs->entries[i].pair.collision);
    }
    free(pairs->entries);
    cw_robot_release(pairs->robot);
    free(pairs);
}

bool cw_link_pairs_get(const cw_link_pairs *pairs, size_t index, cw_link_pair *pair)
{
    if (index >= pairs->count)
        return false;
    CW_FILL_STRUCT(pair, pairs->entries[index].pair);
    return true;
}

double cw_link_pairs_margin(const cw_link_pairs *pairs)
{
    return pairs->margin;
}
