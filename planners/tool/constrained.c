/* After Berenson, Srinivasa, Ferguson and Kuffner's CBiRRT (2009), but with each step proved to
 * keep to the constraints throughout. */
#include "planners/tool/constrained.h"

#include "planners/rrt/rrt_connect.h"
#include "planners/tool/projection.h"

#include <string.h>

enum {
    HALVINGS = 6,        /* of a step that leaves the constraints */
    EXPLORING_STEPS = 3, /* towards a random state */
    MOST_STEPS = 1024,   /* towards any other */
    DIRECT_GOALS = 4,    /* that are headed for before the trees grow */
    CUTS = 100
};

static const double usual_reserve = 0.2;
static const double usual_slack = 0.7;    /* of a step's end */
static const double longest_step = 0.5;   /* radians */
static const double least_progress = 0.1; /* of a step */
static const double least_saving = 0.02;  /* of a stretch */

void cw_constrained_set_reserve(cw_search *search)
{
    cw_constraints *constraints = &search->projection->constraints;
    double least = cw_constraints_slack(constraints, search->request->start);
    for (size_t i = 0; i < search->goals.rows.count; i++)
        least = fmin(least, cw_constraints_slack(constraints, cw_search_goal_at(search, i)));
    constraints->reserve = fmin(usual_reserve, least / 2);
}

bool cw_constrained_project(cw_search *search, double *state)
{
    return !search->projection || (cw_project(search->projection, usual_slack, state) &&
                                   !cw_space_breach(&search->space, state));
}

/* In radians, since a wrist turns a link as much as a shoulder does. */
static double joint_distance(const cw_search *search, const double *from, const double *to)
{
    double squared = 0;
    for (size_t k = 0; k < search->space.dof; k++) {
        const cw_coordinate *joint = &search->space.coordinates[k];
        double change = to[k] - from[k];
        if (joint->kind == CW_COORDINATE_CIRCULAR)
            change = remainder(change, 2 * M_PI);
        change /= search->projection->joints.items[k].unit;
        squared += change * change;
    }
    return sqrt(squared);
}

typedef enum step_end {
    STEP_STUCK,
    STEP_NEARER,
    STEP_ARRIVED
} step_end;

/* Finds a motion towards `target` that keeps to the constraints. It takes no notice of collisions.
 */
static step_end step_towards(const cw_search *search, const double *from, const double *target,
                             double slack, double *next)
{
    cw_projection *projection = search->projection;
    const double distance = joint_distance(search, from, target);
    if (distance <= longest_step &&
        cw_constraints_allow_motion(&projection->constraints, from, target)) {
        memcpy(next, target, search->space.dof * sizeof *next);
        return STEP_ARRIVED;
    }
    for (int halvings = 0; halvings <= HALVINGS; halvings++) {
        const double step = ldexp(fmin(longest_step, distance / 2), -halvings);
        cw_space_interpolate(&search->space, from, target, step / distance, next);
        if (cw_project(projection, slack, next) && !cw_space_breach(&search->space, next) &&
            joint_distance(search, next, target) < distance - least_progress * step &&
            cw_constraints_allow_motion(&projection->constraints, from, next))
            return STEP_NEARER;
    }
    return STEP_STUCK;
}

/* Returns the last node that it adds, or CW_NO_NODE. Any slack above the reserve gets its turn, as
 * a passage may need the link to tilt. */
static uint32_t extend(cw_tree *tree, uint32_t from, const double *target, int steps, bool *arrived)
{
    cw_search *search = tree->search;
    const double reserve = search->projection->constraints.reserve;
    const double slack = reserve + (1 - reserve) * cw_random_real(&search->random, 0.1, 0.9);
    uint32_t last = CW_NO_NODE;
    *arrived = false;
    for (; steps > 0 && !*arrived && from != CW_NO_NODE && cw_search_goes_on(search); steps--) {
        const double *parent = cw_tree_state(tree, from);
        const step_end end = step_towards(search, parent, target, slack, tree->step);
        if (end == STEP_STUCK ||
            !cw_search_motion_is_free(search, tree->towards_root ? tree->step : parent,
                                      tree->towards_root ? parent : tree->step))
            break;
        from = last = cw_tree_add(tree, tree->step, from);
        *arrived = end == STEP_ARRIVED && last != CW_NO_NODE;
    }
    return last;
}

/* Heads for a node of one tree from the other, and answers if it gets there. */
static bool join(cw_tree trees[2], int side, uint32_t node)
{
    const double *target = cw_tree_state(&trees[side], node);
    uint32_t met[2];
    bool arrived;
    met[side] = node;
    met[!side] =
        extend(&trees[!side], cw_tree_nearest(&trees[!side], target), target, MOST_STEPS, &arrived);
    if (arrived)
        cw_trees_answer(trees, met);
    return arrived;
}

static void grow_until_joined(cw_search *search, cw_tree trees[2])
{
    const size_t goals = trees[1].states.count;
    for (uint32_t goal = 0; goal < goals && goal < DIRECT_GOALS; goal++)
        if (join(trees, 1, goal))
            return;
    while (trees[0].samples + trees[1].samples < trees[0].most_samples &&
           cw_search_goes_on(search)) {
        const int side = trees[1].states.count + 1 < trees[0].states.count + goals;
        cw_tree *tree = &trees[side];
        bool arrived;
        (void)cw_tree_aim(tree);
        if (!cw_constrained_project(search, tree->aim))
            continue;
        const uint32_t node =
            extend(tree, cw_tree_nearest(tree, tree->aim), tree->aim, EXPLORING_STEPS, &arrived);
        if (node != CW_NO_NODE && join(trees, side, node))
            return;
    }
}

static void solve(cw_search *search)
{
    cw_tree trees[2] = {{0}};
    cw_constrained_set_reserve(search);
    if (cw_trees_plant(trees, search))
        grow_until_joined(search, trees);
    cw_search_set_figure(search, "samples", (double)(trees[0].samples + trees[1].samples));
    cw_tree_free(&trees[0]);
    cw_tree_free(&trees[1]);
}

static const cw_parameter_def parameters[] = {CW_TREE_PARAMETERS};

const cw_planner_def cw_constrained_connect = {.version = CW_PLUGIN_VERSION,
                                               .name = "rrt-connect",
                                               .help = "a tree from each end, within constraints",
                                               .parameters = parameters,
                                               .parameter_count =
                                                   sizeof parameters / sizeof *parameters,
                                               .solve = solve};

/* Fills `cut` with the states of a way between two others, and returns whether it is shorter than
 * `length`. */
static bool find_cut(cw_search *search, const double *from, const double *to, double length,
                     cw_states *cut)
{
    cut->count = 0;
    step_end end = cw_search_allocated(search, cw_states_append(cut, from)) ? STEP_NEARER //
                                                                            : STEP_STUCK;
    while (end == STEP_NEARER && cut->count < MOST_STEPS) {
        const double *last = cw_states_at(cut, cut->count - 1);
        if (joint_distance(search, last, to) >= length)
            return false;
        end = step_towards(search, last, to, usual_slack, search->scratch);
        length -= joint_distance(search, last, search->scratch);
        if (!cw_search_allocated(search, cw_states_append(cut, search->scratch)))
            return false;
    }
    return end == STEP_ARRIVED;
}

static void try_cut(cw_search *search, cw_checker *checker, size_t first, size_t last,
                    cw_states *cut)
{
    cw_states *path = &search->path;
    double length = 0;
    for (size_t i = first; i < last; i++)
        length += joint_distance(search, cw_states_at(path, i), cw_states_at(path, i + 1));
    if (!find_cut(search, cw_states_at(path, first), cw_states_at(path, last),
                  (1 - least_saving) * length, cut))
        return;
    for (size_t i = 1; i < cut->count; i++)
        if (!cw_search_proves(search, checker, cw_states_at(cut, i - 1), cw_states_at(cut, i),
                              NULL))
            return;
    cw_search_allocated(search,
                        cw_states_splice(path, first, last - first + 1, cut->values, cut->count));
    cw_search_note_path(search);
}

void cw_constrained_shortcut(cw_search *search, cw_checker *checker)
{
    const cw_states *path = &search->path;
    cw_states cut = {.dof = path->dof};
    for (int i = 0; i < CUTS && path->count > 2 && cw_search_goes_on(search); i++) {
        const double share = i == 0 ? 1 : cw_search_random(search);
        const size_t span = 2 + (size_t)round(share * share * (double)(path->count - 3));
        const size_t first = (size_t)(cw_search_random(search) * (double)(path->count - span));
        try_cut(search, checker, first, first + span, &cut);
    }
    cw_states_free(&cut);
}
