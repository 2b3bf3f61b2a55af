#define CW_DOUBLE
#include "model/world/refit.h"

#include "math/vector.h"

#include <stdlib.h>
#include <string.h>

/* With M bounding the length of any point in a box, and u float's roundoff: a corner, the centre
 * and a half size are each rounded once, by u M. The rest is to spare. */
#define PADDING (8 * CW_FLOAT_ROUNDOFF)
#define LEAST_PADDING 1e-30 /* covers underflow */

enum {
    /* A loose tree waits for one move to this many objects, so a move's share of a build is
     * O(log n) too. */
    OBJECTS_A_MOVE = 16
};

/* What is known of one box. */
typedef struct node {
    float low[3], high[3]; /* round the corners of all the objects below it */
    uint32_t parent;       /* CW_NO_INDEX for the root */
    uint32_t leaf;         /* the box of the object that has this node's number */
} node;

struct cw_refit {
    size_t bytes, moves;
    double looseness; /* the sum of the squared diagonals of the inner nodes */
    double built_looseness, built_diagonal, built_radius;
    node nodes[];
};

void cw_object_corners(const cw_object *object, float (*corners)[3])
{
    const transform at =
        transform_of(quat_from_doubles(object->pose.turn), vec_from_doubles(object->pose.position));
    const cw_box *root = object->tree.boxes;
    for (int i = 0; i < CW_BOX_CORNERS; i++) {
        vec p = vec_from_floats(root->centre);
        for (int k = 0; k < 3; k++)
            p = vec_step(p, i >> k & 1 ? root->side[k].half : -root->side[k].half,
                         vec_from_floats(root->side[k].axis));
        vec_narrow(corners[i], place_point(&at, p));
    }
}

static double squared_diagonal(const node *n)
{
    const vec diagonal = vec_sub(vec_from_floats(n->high), vec_from_floats(n->low));
    return vec_dot(diagonal, diagonal);
}

static void take_in(node *n, const float low[3], const float high[3])
{
    for (int k = 0; k < 3; k++) {
        n->low[k] = low[k] < n->low[k] ? low[k] : n->low[k];
        n->high[k] = high[k] > n->high[k] ? high[k] : n->high[k];
    }
}

/* Measures a node from its object, or from its children. */
static void measure(cw_refit *refit, const cw_layout *scene, uint32_t index)
{
    const cw_box *box = &scene->boxes[index];
    node *n = &refit->nodes[index];
    const double before = squared_diagonal(n);
    for (int k = 0; k < 3; k++) {
        n->low[k] = INFINITY;
        n->high[k] = -INFINITY;
    }
    if (box_count(box) == 0) {
        float corners[CW_BOX_CORNERS][3];
        cw_object_corners(&scene->objects[box_first(box)], corners);
        for (int i = 0; i < CW_BOX_CORNERS; i++)
            take_in(n, corners[i], corners[i]);
        return;
    }
    for (uint32_t i = box_first(box); i < box_first(box) + box_count(box); i++)
        take_in(n, refit->nodes[i].low, refit->nodes[i].high);
    refit->looseness += squared_diagonal(n) - before;
}

static void survey(cw_refit *refit, const cw_layout *scene, uint32_t index, uint32_t parent)
{
    const cw_box *box = &scene->boxes[index];
    refit->nodes[index].parent = parent;
    if (box_count(box) == 0)
        refit->nodes[box_first(box)].leaf = index;
    for (uint32_t i = 0; i < box_count(box); i++)
        survey(refit, scene, box_first(box) + i, index);
    measure(refit, scene, index);
}

cw_refit *cw_refit_create(const cw_layout *scene, size_t box_count)
{
    const size_t bytes = sizeof(cw_refit) + box_count * sizeof(node);
    cw_refit *refit = calloc(1, bytes);
    if (!refit)
        return NULL;
    refit->bytes = bytes;
    survey(refit, scene, 0, CW_NO_INDEX);
    refit->built_looseness = refit->looseness;
    refit->built_diagonal = sqrt(squared_diagonal(refit->nodes));
    refit->built_radius = scene->radius;
    return refit;
}

cw_refit *cw_refit_copy(const cw_refit *refit)
{
    cw_refit *copy = malloc(refit->bytes);
    return copy ? memcpy(copy, refit, refit->bytes) : NULL;
}

/* Writes the box, longest side first, and returns a bound on the length of any point in it. */
static double enclose(cw_box *box, const node *n)
{
    double squared = 0;
    int longest = 0;
    for (int k = 0; k < 3; k++) {
        const double farthest = fmax(-(double)n->low[k], n->high[k]);
        squared += farthest * farthest;
        longest = n->high[k] - n->low[k] > n->high[longest] - n->low[longest] ? k : longest;
    }
    const double padding = PADDING * sqrt(squared) + LEAST_PADDING;
    for (int i = 0; i < 3; i++) {
        const int k = (longest + i) % 3;
        box->centre[k] = (float)(((double)n->low[k] + n->high[k]) / 2);
        box->side[i].half = (float)(((double)n->high[k] - n->low[k]) / 2 + padding);
        for (int j = 0; j < 3; j++)
            box->side[i].axis[j] = j == k ? 1 : 0;
    }
    return sqrt(squared) + 4 * padding;
}

void cw_refit_object(cw_refit *refit, cw_layout *scene, uint32_t object)
{
    for (uint32_t i = refit->nodes[object].leaf; i != CW_NO_INDEX; i = refit->nodes[i].parent) {
        measure(refit, scene, i);
        scene->radius = fmax(scene->radius, enclose((cw_box *)&scene->boxes[i], &refit->nodes[i]));
    }
    refit->moves++;
}

bool cw_refit_is_worn(const cw_refit *refit, const cw_layout *scene)
{
    return scene->radius > 4 * refit->built_radius ||
           2 * sqrt(squared_diagonal(refit->nodes)) < refit->built_diagonal ||
           (refit->looseness > 2 * refit->built_looseness &&
            refit->moves * OBJECTS_A_MOVE > scene->object_count);
}
