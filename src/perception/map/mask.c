/* Draws the boxes of a robot's trees into a mask. */
#define CW_DOUBLE
#include <clearway/mask.h>

#include "base/sized.h"
#include "math/pose.h"
#include "math/validate.h"
#include "perception/depth/arguments.h"
#include "perception/depth/image.h"
#include "perception/map/placed_robot.h"

#include <stdlib.h>
#include <string.h>

/* Points project only from in front of the camera, so boxes are cut off at this depth. */
static const double LEAST_DEPTH = 1e-9;

enum {
    BLUR_PIXELS = 2 /* how far from an edge a reading may mix the surfaces on its two sides */
};

/* What a pixel holds while the mask is drawn. */
enum {
    BEHIND = 1, /* it looks at the padded robot, but its reading lies behind that */
    BLURRED,    /* and a pixel near it is MASKED */
    MASKED = UINT8_MAX
};

typedef struct canvas {
    cw_mask_def def;
    cw_depth_image image; /* if the def has one */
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

/* The depths between which a pixel's surface lies. */
typedef struct depths {
    double least, most;
} depths;

/* Without an image it may be anywhere. Without a reading it is before every box. */
static depths depths_at(const canvas *c, int u, int v)
{
    if (!c->def.image)
        return (depths){-INFINITY, INFINITY};
    const double z = cw_depth_image_at(&c->image, (size_t)u, (size_t)v) / c->image.scale;
    const double error = c->def.depth_error + c->def.depth_growth * z * z;
    return z > 0 && isfinite(z) ? (depths){z - error, z + error} : (depths){0, 0};
}

/* The ray's z is 1, so its parameter is a depth. */
static uint8_t judge_pixel(const canvas *c, const block *b, vec ray, depths seen)
{
    double from = c->def.least_depth;
    double to = INFINITY;
    for (int k = 0; k < 3; k++) {
        const double rate = vec_dot(ray, b->axis[k]);
        const double middle = vec_dot(b->centre, b->axis[k]);
        const double half = copysign(b->half[k], rate);
        from = fmax(from, (middle - half) / rate);
        to = fmin(to, (middle + half) / rate);
    }
    if (!(from <= to) || seen.most < from)
        return 0;
    return seen.least > to ? BEHIND : MASKED;
}

static void paint(const canvas *c, const block *b, const window *w)
{
    const cw_intrinsics *camera = &c->def.intrinsics;
    const double farthest = farthest_depth(b);
    for (int v = (int)w->lower[1]; v <= (int)w->upper[1]; v++) {
        uint8_t *row = c->mask + (size_t)v * c->pitch;
        const double y = (v - camera->cy) / camera->fy;
        for (int u = (int)w->lower[0]; u <= (int)w->upper[0]; u++) {
            if (row[u] == MASKED)
                continue;
            const depths seen = depths_at(c, u, v);
            if (row[u] != BEHIND || seen.least <= farthest)
                row[u] |= judge_pixel(c, b, vec_of((u - camera->cx) / camera->fx, y, 1), seen);
        }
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

static void draw_robot(const canvas *c, const cw_placed_robot *robot)
{
    const pose camera = pose_from_doubles(c->def.pose);
    const transform to_camera = transform_of(quat_conjugate(camera.turn), vec_of(0, 0, 0));
    for (const cw_placed_part *part = robot->parts; part < robot->parts + robot->count; part++) {
        transform at;
        at.x = place_direction(&to_camera, part->at.x);
        at.y = place_direction(&to_camera, part->at.y);
        at.z = place_direction(&to_camera, part->at.z);
        at.origin = place_direction(&to_camera, vec_sub(part->at.origin, camera.position));
        draw_tree(c, part->tree, &at);
    }
}

static bool is_beside_masked(const canvas *c, int u, int v)
{
    for (int y = v > BLUR_PIXELS ? v - BLUR_PIXELS : 0;
         y <= v + BLUR_PIXELS && y < (int)c->def.height; y++)
        for (int x = u > BLUR_PIXELS ? u - BLUR_PIXELS : 0;
             x <= u + BLUR_PIXELS && x < (int)c->def.width; x++)
            if (c->mask[(size_t)y * c->pitch + x] == MASKED)
                return true;
    return false;
}

/* Leaves every pixel 0 or MASKED. */
static void mask_blurred_edges(const canvas *c)
{
    for (int v = 0; v < (int)c->def.height; v++) {
        uint8_t *row = c->mask + (size_t)v * c->pitch;
        for (int u = 0; u < (int)c->def.width; u++)
            if (row[u] == BEHIND && is_beside_masked(c, u, v))
                row[u] = BLURRED;
    }
    for (size_t v = 0; v < c->def.height; v++) {
        uint8_t *row = c->mask + v * c->pitch;
        for (size_t u = 0; u < c->def.width; u++)
            row[u] = row[u] > BEHIND ? MASKED : 0;
    }
}

static cw_status image_read(canvas *c, cw_error *error)
{
    CW_TRY(cw_depth_image_read(c->def.image, &c->image, error));
    if (c->image.memory != CW_MEMORY_HOST || c->image.width != c->def.width ||
        c->image.height != c->def.height)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the mask's image must be in host memory, and %u by %u pixels", c->def.width,
                       c->def.height);
    CW_TRY(cw_validate_range(c->def.depth_error, 0, 1e6, "the mask's depth_error", error));
    return cw_validate_range(c->def.depth_growth, 0, 1e6, "the mask's depth_growth", error);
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
    return ours->image ? image_read(c, error) : CW_OK;
}

cw_status cw_robot_mask(const cw_robot *robot, const double *state, const cw_mask_def *def,
                        uint8_t *mask, size_t pitch, cw_error *error)
{
    canvas c = {CW_MASK_DEF_INIT, CW_DEPTH_IMAGE_INIT, mask, pitch, 0};
    CW_TRY(canvas_read(&c, def, error));
    cw_placed_robot placed;
    CW_TRY(cw_place_robot(robot, state, CW_ALL_LINKS, &placed, error));
    for (size_t v = 0; v < c.def.height; v++)
        memset(mask + v * c.pitch, 0, c.def.width);
    draw_robot(&c, &placed);
    free(placed.parts);
    if (c.def.image)
        mask_blurred_edges(&c);
    return CW_OK;
}
