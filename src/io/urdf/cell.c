/* One arm from the URDFs of one or more robots. */
#include "io/urdf/urdf.h"

#include <clearway/guess.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NAMES_A_LINK = 5
};

typedef struct cell {
    cw_error *error;
    cw_urdf **robots;
    size_t robot_count;
    cw_link_def *links;
    cw_allowed_pair *pairs;
    char **names; /* those made here */
    size_t link_count, pair_count, name_count;
} cell;

static cw_status add_prefix(cell *c, const cw_urdf *robot, const char **name)
{
    if (!robot->def.prefix || !*name)
        return CW_OK;
    if (asprintf(&c->names[c->name_count], "%s%s", robot->def.prefix, *name) < 0)
        return CW_OUT_OF_MEMORY(c->error, "naming a robot's links");
    *name = c->names[c->name_count++];
    return CW_OK;
}

static cw_status add_link(cell *c, const cw_urdf *robot, size_t index)
{
    cw_link_def *link = &c->links[c->link_count++];
    *link = robot->links[index];
    link->own_robot = c->robot_count > 1 && !link->parent;
    const char **const names[NAMES_A_LINK] = {&link->name, &link->parent, &link->joint,
                                              &link->mimics, &link->multi_dof_joint};
    for (int i = 0; i < NAMES_A_LINK; i++)
        CW_TRY(add_prefix(c, robot, names[i]));
    return CW_OK;
}

/* A virtual joint's variables were added last, and come first in a state. */
static cw_status add_links(cell *c, const cw_urdf *robot)
{
    CW_TRY(add_link(c, robot, 0));
    for (size_t i = robot->own_link_count; i < robot->link_count; i++)
        CW_TRY(add_link(c, robot, i));
    for (size_t i = 1; i < robot->own_link_count; i++)
        CW_TRY(add_link(c, robot, i));
    return CW_OK;
}

static cw_status add_pairs(cell *c, const cw_urdf *robot)
{
    for (size_t i = 0; i < robot->pair_count; i++) {
        cw_allowed_pair *pair = &c->pairs[c->pair_count++];
        *pair = robot->pairs[i];
        CW_TRY(add_prefix(c, robot, &pair->first));
        if (strcmp(pair->second, "*") != 0)
            CW_TRY(add_prefix(c, robot, &pair->second));
    }
    return CW_OK;
}

static bool are_same(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

/* A name that two links, or their joints, share; or NULL. */
static const char *shared_name(const cw_link_def *a, const cw_link_def *b)
{
    if (are_same(a->name, b->name))
        return a->name;
    if (are_same(a->multi_dof_joint, b->multi_dof_joint))
        return a->multi_dof_joint;
    const bool move = a->kind != CW_JOINT_FIXED || b->kind != CW_JOINT_FIXED;
    return move && are_same(a->joint, b->joint) ? a->joint : NULL;
}

/* The robot's links begin at `first`. */
static cw_status refuse_shared_names(const cell *c, const cw_urdf *robot, size_t first)
{
    for (size_t a = first; a < c->link_count; a++)
        for (size_t b = 0; b < first; b++) {
            const char *name = shared_name(&c->links[a], &c->links[b]);
            if (name)
                return CW_FAIL(c->error, CW_ERROR_ARGUMENT,
                               "%s: an earlier robot has the name '%s' too: give each robot its "
                               "own prefix, as in --robot left=FILE --robot right=FILE",
                               robot->def.urdf_file, name);
        }
    return CW_OK;
}

static cw_status read_robots(cell *c, const cw_urdf_def *defs)
{
    size_t links = 0, pairs = 1;
    for (size_t i = 0; i < c->robot_count; i++) {
        CW_TRY(cw_urdf_open(&defs[i], &c->robots[i], c->error));
        links += c->robots[i]->link_count;
        pairs += c->robots[i]->pair_count;
        if (links > CW_MAX_LINKS)
            return CW_FAIL(c->error, CW_ERROR_LIMIT, "%s: the robots have more than %d links",
                           defs[i].urdf_file, CW_MAX_LINKS);
    }
    c->links = calloc(links + 1, sizeof *c->links);
    c->pairs = calloc(pairs, sizeof *c->pairs);
    c->names = (char **)calloc(NAMES_A_LINK * links + 2 * pairs, sizeof *c->names);
    return c->links && c->pairs && c->names ? CW_OK : CW_OUT_OF_MEMORY(c->error, "reading a URDF");
}

static cw_status load(cell *c, const cw_urdf_def *defs, cw_robot **out)
{
    CW_TRY(read_robots(c, defs));
    for (size_t i = 0; i < c->robot_count; i++) {
        const size_t first = c->link_count;
        CW_TRY(add_links(c, c->robots[i]));
        CW_TRY(refuse_shared_names(c, c->robots[i], first));
        CW_TRY(add_pairs(c, c->robots[i]));
    }
    const cw_arm_def def = {sizeof def, c->links, c->link_count, c->pairs, c->pair_count};
    CW_TRY(cw_urdf_create_from(c->robot_count > 1 ? "the robots together" : defs->urdf_file, &def,
                               out, c->error));
    (void)cw_guess_prepare(*out, NULL); /* or else the first guess does */
    for (size_t i = 0; i < c->robot_count; i++)
        cw_urdf_warn(c->robots[i]);
    return CW_OK;
}

cw_status cw_urdf_load_cell(const cw_urdf_def *defs, size_t count, cw_robot **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the robot is NULL");
    *out = NULL;
    if (!defs)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the cw_urdf_def is NULL");
    if (count == 0 || count > CW_MAX_ROBOTS)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a cell has from 1 to %d robots, not %zu",
                       CW_MAX_ROBOTS, count);
    cw_urdf *robots[CW_MAX_ROBOTS] = {NULL};
    cell c = {.error = error, .robots = robots, .robot_count = count};
    const cw_status status = load(&c, defs, out);
    for (size_t i = 0; i < c.name_count; i++)
        free(c.names[i]);
    free((void *)c.names);
    free(c.pairs);
    free(c.links);
    for (size_t i = 0; i < count; i++)
        cw_urdf_close(robots[i]);
    return status;
}

cw_status cw_urdf_load(const cw_urdf_def *def, cw_robot **out, cw_error *error)
{
    return cw_urdf_load_cell(def, 1, out, error);
}
