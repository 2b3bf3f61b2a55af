/* Draws the boxes of a robot's trees into a mask. */
#define CW_DOUBLE
#include <clearway/mask.h>

#include "base/sized.h"
#include "math/pose.h"
#include "math/validate.h"
#include "model/robot/robot.h"
#include "perception/depth/arguments.h"

#include <stdlib.h>
#include <string.h>

/* Points project only from in front of the camera, so boxes are cut off at this depth. */
static const double LEAST_DEPTH = 1e-9;

typedef struct canvas {
    cw_mask_def def;
    uint8_t *mask;
    size_t pitch;
    double spread; /* per unit of depth, from a pixel's middle ray to any other ray of it */
} canvas;

/* A box in the camera's frame. */
typedef struct block {
    vec centre;
    vec axis[3];
    double half[3];
} block;

/* Columns, then rows. */
typedef struct window {
    double lower[2], upper[2];
} window;

static double farthest_depth(const block *b)
{
    double depth = b->centre.z;
    for (int k = 0; k < 3; k++)
        depth += b->half[k] * fabs(b->axis[k].z);
    return depth;
}

/* Widened so that if any ray of a pixel meets the padded box, its middle ray meets this one. */
static block block_of(const canvas *c, const transform *at, const cw_box *box, double padding)
{
    block b = {.centre = place_point(at, vec_from_floats(box->centre))};
    for (int k = 0; k < 3; k++) {
        b.axis[k] = place_direction(at, vec_from_floats(box->side[k].axis));
        b.half[k] = box->side[k].half + padding;
    }
    const double blur = c->spread * fmax(farthest_depth(&b), 0);
    for (int k = 0; k < 3; k++)
        b.half[k] += blur;
    return b;
}

static void window_add(window *w, const cw_intrinsics *camera, vec point, double depth)
{
    const double at[2] = {camera->fx * point.x / depth + camera->cx,
                          camera->fy * point.y / depth + camera->cy};
    for (int k = 0; k < 2; k++) {
        w->lower[k] = real_min(w->lower[k], at[k]);
        w->upper[k] = real_max(w->upper[k], at[k]);
    }
}

/* The pixels round what is left of the box past the least depth. The corners of that are the box's
 * own, and the points where its edges cross that depth. Returns false if there are none. */
static bool find_window(const canvas *c, const block *b, window *w)
{
    const double least = c->def.least_depth;
    *w = (window){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (unsigned i = 0; i < 8; i++) {
        vec edges[3];
        vec corner = b->centre;
        for (unsigned k = 0; k < 3; k++) {
            edges[k] = vec_scale(b->axis[k], (i >> k & 1 ? -2 : 2) * b->half[k]);
            corner = vec_step(corner, -0.5, edges[k]);
        }
        if (corner.z < least)
            continue;
        window_add(w, &c->def.intrinsics, corner, corner.z);
        for (int k = 0; k < 3; k++)
            if (edges[k].z < 0) {
                const double share = (least - corner.z) / edges[k].z;
                if (share <= 1 + 1e-9) /* the far corner is rounded in its own way */
                    window_add(w, &c->def.intrinsics, vec_step(corner, share, edges[k]), least);
            }
    }
    for (int k = 0; k < 2; k++) {
        w->lower[k] = fmax(floor(w->lower[k]), 0);
        w->upper[k] = fmin(ceil(w->upper[k]), (k ? c->def.height : c->def.width) - 1);
    }
    return w->lower[0] <= w->upper[0] && w->lower[1] <= w->upper[1];
}

/* The ray's z is 1, so its parameter is a depth. */
static bool ray_meets(const block *b, vec ray, double from)
{
    double to = INFINITY;
    for (int k = 0; k < 3; k++) {
        const double rate = vec_dot(ray, b->axis[k]);
        const double middle = vec_dot(b->centre, b->axis[k]);
        const double half = copysign(b->half[k], rate);
        from = fmax(from, (middle - half) / rate);
        to = fmin(to, (middle + half) / rate);
    }
    return from <= to;
}

static void paint(const canvas *c, const block *b, const window *w)
{
    const cw_intrinsics *camera = &c->def.intrinsics;
    for (int v = (int)w->lower[1]; v <= (int)w->upper[1]; v++) {
        uint8_t *row = c->mask + (size_t)v * c->pitch;
        const double y = (v - camera->cy) / camera->fy;
        for (int u = (int)w->lower[0]; u <= (int)w->upper[0]; u++)
            if (!row[u] &&
                ray_meets(b, vec_of((u - camera->cx) / camera->fx, y, 1), c->def.least_depth))
                row[u] = UINT8_MAX;
    }
}

/* `at` takes the tree's boxes to the camera's frame. A box that is small beside its padding gains
 * little from being opened. */
static void draw_tree(const canvas *c, const cw_tree *tree, const transform *at)
{
    uint32_t stack[CW_TREE_DEPTH * CW_TREE_WIDTH] = {0};
    for (size_t count = 1; count > 0;) {
        const cw_box *box = &tree->boxes[stack[--count]];
        const block b = block_of(c, at, box, c->def.padding + tree->uncertainty);
        window w;
        if (!find_window(c, &b, &w))
            continue;
        const uint32_t children = box->below & ((1U << CW_COUNT_BITS) - 1);
        const double size = fmaxf(box->side[0].half, fmaxf(box->side[1].half, box->side[2].half));
        if (children == 0 || size <= b.half[0] - box->side[0].half)
            paint(c, &b, &w);
        else
            for (uint32_t i = 0; i < children; i++)
                stack[count++] = (box->below >> CW_COUNT_BITS) + i;
    }
}

static void draw_robot(const canvas *c, const cw_robot *robot, const double *link_poses)
{
    const pose camera = pose_from_doubles(c->def.pose);
    for (size_t i = 0; i < robot->definition.link_count; i++) {
        const cw_link_def *link = &robot->definition.links[i];
        pose seen = pose_from_doubles(link_poses + 7 * i);
        seen.position = vec_sub(seen.position, camera.position);
        seen = pose_compose((pose){{0, 0, 0}, quat_conjugate(camera.turn)}, seen);
        for (const cw_part *part = link->parts; part < link->parts + link->part_count; part++) {
            const cw_tree *tree = &part->shape->tree;
            const pose placed = pose_compose(seen, pose_from_doubles(part->pose));
            transform at = transform_of(placed.turn, placed.position);
            at.origin = place_point(&at, vec_from_doubles(tree->centre));
            draw_tree(c, tree, &at);
        }
    }
}

static cw_status canvas_read(canvas *c, const cw_mask_def *def, cw_error *error)
{
    cw_mask_def *ours = &c->def;
    CW_REQUIRE_STRUCT(cw_mask_def, def, error);
    *ours = *def;
    CW_TRY(cw_validate_intrinsics(&ours->intrinsics, error));
    CW_TRY(cw_validate_pose(ours->pose, "the camera's pose", error));
    if (!(ours->padding >= 0 && ours->padding <= CW_MAX_COORDINATE && ours->least_depth >= 0 &&
          ours->least_depth <= CW_MAX_COORDINATE))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the padding, %g, and the least depth, %g, must be lengths", ours->padding,
                       ours->least_depth);
    if (ours->width == 0 || ours->height == 0 || ours->width > CW_MAX_IMAGE_SIDE ||
        ours->height > CW_MAX_IMAGE_SIDE)
        return CW_FAIL(error, ours->width && ours->height ? CW_ERROR_LIMIT : CW_ERROR_ARGUMENT,
                       "a mask cannot be %u by %u pixels", ours->width, ours->height);
    CW_TRY(cw_validate_rows(c->mask, &c->pitch, ours->width, 1, "the mask", error));
    ours->least_depth = fmax(ours->least_depth, LEAST_DEPTH);
    /* Half a pixel's diagonal; the hundredth more is far above any rounding. */
    c->spread = 0.51 * hypot(1 / ours->intrinsics.fx, 1 / ours->intrinsics.fy);
    return CW_OK;
}

cw_status cw_robot_mask(const cw_robot *robot, const double *state, const cw_mask_def *def,
                        uint8_t *mask, size_t pitch, cw_error *error)
{
    canvas c = {CW_MASK_DEF_INIT, mask, pitch, 0};
    CW_TRY(cw_robot_validate_state(robot, state, error));
    CW_TRY(canvas_read(&c, def, error));
    double *poses = malloc(7 * robot->definition.link_count * sizeof *poses);
    if (!poses)
        return CW_OUT_OF_MEMORY(error, "masking a robot");
    cw_robot_link_poses(robot, state, poses);
    for (size_t v = 0; v < c.def.height; v++)
        memset(mask + v * c.pitch, 0, c.def.width);
    draw_robot(&c, robot, poses);
    free(poses);
    return CW_OK;
}
