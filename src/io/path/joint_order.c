#include "io/path/joint_order.h"

#include <stdlib.h>
#include <string.h>

typedef struct traversal {
    const cw_link_def *links; /* sorted by their joints' names */
    size_t link_count;
    const cw_layout *given;
    cw_layout root_first; /* only its names and dof */
    bool differs;         /* some joint is listed before one that carries it */
} traversal;

static int by_joint(const void *a, const void *b)
{
    return strcmp(((const cw_link_def *)a)->joint, ((const cw_link_def *)b)->joint);
}

/* Returns the place in the state of a link's joint, or -1 if it has none. */
static int add_joint(traversal *t, const cw_link_def *link)
{
    for (size_t i = 0; i < t->given->dof && link->kind != CW_JOINT_FIXED; i++)
        if (strcmp(t->given->names[i], link->joint) == 0) {
            t->root_first.names[t->root_first.dof++] = t->given->names[i];
            return (int)i;
        }
    return -1;
}

/* `parent` is NULL for the world. `above` is the place of the nearest joint that carries it. */
static void visit_children(traversal *t, const char *parent, int above)
{
    for (const cw_link_def *link = t->links; link < t->links + t->link_count; link++)
        if (parent && link->parent ? strcmp(link->parent, parent) == 0 : link->parent == parent) {
            const int place = add_joint(t, link);
            t->differs |= place >= 0 && place < above;
            visit_children(t, link->name, place >= 0 ? place : above);
        }
}

static cw_status refuse(const traversal *t, cw_error *error)
{
    return CW_FAIL(error, CW_ERROR_FORMAT,
                   "the columns have no names, and the URDF's joints are not listed root first. "
                   "Put '# %s' (the URDF's order) or '# %s' (root first, as in MoveIt) above the "
                   "numbers%s; in an option, write NAME=VALUE",
                   CW_LAYOUT_NAMES(t->given), CW_LAYOUT_NAMES(&t->root_first),
                   t->given->per_row > 1 ? ", with the names twice over" : "");
}

cw_status cw_require_root_first(const cw_robot *arm, const cw_layout *layout, cw_error *error)
{
    const size_t count = cw_robot_link_count(arm);
    cw_link_def *links = calloc(count, sizeof *links);
    if (!links)
        return CW_OUT_OF_MEMORY(error, "ordering joints");
    for (size_t i = 0; i < count; i++) {
        links[i] = (cw_link_def)CW_LINK_DEF_INIT;
        (void)cw_robot_get_link(arm, i, &links[i], NULL);
    }
    qsort(links, count, sizeof *links, by_joint);
    traversal t = {.links = links, .link_count = count, .given = layout};
    visit_children(&t, NULL, -1);
    free(links);
    return t.differs ? refuse(&t, error) : CW_OK;
}
