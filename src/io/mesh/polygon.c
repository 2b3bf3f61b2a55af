/* Triangulates polygons by clipping ears.
 *
 * Whichever corners are clipped, n corners give n - 2 triangles whose summed boundary is the
 * outline. So every edge is kept and every point that the outline winds round is covered, even if
 * it is degenerate or crosses itself. Choosing true ears only keeps anything from being added. */
#include "io/mesh/soup.h"

#include <math.h>
#include <stdlib.h>

/* Corners that turn by less than this, in radians, are clipped last. Two faces that meet along a
 * run of corners in line could otherwise both make the same sliver of it, and a shell whose
 * repeated triangle is dropped is no longer closed. */
#define NEARLY_STRAIGHT 1e-4

/* A polygon is flat if no corner is further than this part of its size from its plane. */
#define FLATNESS 1e-6

/* The ear tests that a file may take, some seconds' worth, and what each corner adds to that. */
#define STEPS_PER_FILE 1000000000
#define STEPS_PER_CORNER 100

typedef enum strictness {
    CLEAR_EARS,
    ANY_EARS,
    ANY_CORNERS
} strictness;

typedef struct corner {
    double x, y; /* projected so that the outline runs anticlockwise */
    uint32_t vertex;
    uint32_t link[2]; /* the corners before and after */
    bool clipped;
    bool listed;
} corner;

typedef struct polygon {
    const double *vertices;
    corner *corners;
    uint32_t count;
    uint32_t *blockers; /* the corners that are not convex: only they can spoil an ear */
    uint32_t blocker_count;
    double slack;
    int64_t steps_left;
} polygon;

static const double *point_of(const polygon *face, uint32_t i)
{
    return face->vertices + 3 * (size_t)face->corners[i].vertex;
}

static void offset_of(const polygon *face, uint32_t i, double offset[3])
{
    for (int k = 0; k < 3; k++)
        offset[k] = point_of(face, i)[k] - point_of(face, 0)[k];
}

/* Projects the corners along the axis nearest the normal, and tells whether they are flat. */
static bool project(polygon *face)
{
    double normal[3] = {0, 0, 0};
    double a[3];
    double b[3];
    for (uint32_t i = 1; i + 1 < face->count; i++) {
        offset_of(face, i, a);
        offset_of(face, i + 1, b);
        for (int k = 0; k < 3; k++)
            normal[k] += a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
    }
    int axis = fabs(normal[1]) > fabs(normal[0]) ? 1 : 0;
    axis = fabs(normal[2]) > fabs(normal[axis]) ? 2 : axis;

    double size = 0;
    double height = 0;
    for (uint32_t i = 0; i < face->count; i++) {
        offset_of(face, i, a);
        face->corners[i].x = a[(axis + 1) % 3];
        face->corners[i].y = normal[axis] < 0 ? -a[(axis + 2) % 3] : a[(axis + 2) % 3];
        size = fmax(size, fabs(a[0]) + fabs(a[1]) + fabs(a[2]));
        height = fmax(height, fabs(a[0] * normal[0] + a[1] * normal[1] + a[2] * normal[2]));
    }
    return height <= FLATNESS * size * fabs(normal[axis]);
}

/* Positive if a, b, c turn left. */
static double turn(const corner *a, const corner *b, const corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double apart(const corner *a, const corner *b)
{
    return fabs(a->x - b->x) + fabs(a->y - b->y);
}

static bool is_convex(const polygon *face, const corner *b)
{
    const corner *a = &face->corners[b->link[0]];
    const corner *c = &face->corners[b->link[1]];
    return turn(a, b, c) > face->slack * apart(a, b) * apart(b, c);
}

static void list_if_blocker(polygon *face, uint32_t i)
{
    corner *it = &face->corners[i];
    if (!it->clipped && !it->listed && !is_convex(face, it)) {
        it->listed = true;
        face->blockers[face->blocker_count++] = i;
    }
}

static void list_blockers(polygon *face, strictness level)
{
    face->slack = level == CLEAR_EARS ? NEARLY_STRAIGHT : 0;
    face->blocker_count = 0;
    for (uint32_t i = 0; i < face->count; i++) {
        face->corners[i].listed = false;
        list_if_blocker(face, i);
    }
}

static bool is_ear(polygon *face, const corner *b)
{
    const corner *a = &face->corners[b->link[0]];
    const corner *c = &face->corners[b->link[1]];

    /* A repeated corner or the tip of a spike encloses nothing. */
    if (turn(a, b, c) == 0 && (a->x - b->x) * (c->x - b->x) + (a->y - b->y) * (c->y - b->y) >= 0)
        return true;
    if (!is_convex(face, b))
        return false;

    /* An outline that is bridged to a hole passes twice through some points; they do not block. */
    const double beyond = -face->slack * apart(a, c) * apart(a, c);
    for (uint32_t i = 0; i < face->blocker_count; i++, face->steps_left--) {
        const corner *p = &face->corners[face->blockers[i]];
        if (!p->clipped && turn(c, a, p) >= beyond && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
            apart(p, a) > 0 && apart(p, b) > 0 && apart(p, c) > 0)
            return false;
    }
    return true;
}

static void clip(polygon *face, corner *ear, uint32_t triangle[3])
{
    ear->clipped = true;
    triangle[0] = face->corners[ear->link[0]].vertex;
    triangle[1] = ear->vertex;
    triangle[2] = face->corners[ear->link[1]].vertex;
    face->corners[ear->link[0]].link[1] = ear->link[1];
    face->corners[ear->link[1]].link[0] = ear->link[0];
    list_if_blocker(face, ear->link[0]);
    list_if_blocker(face, ear->link[1]);
}

static bool sorts_before(const polygon *face, uint32_t i, uint32_t j)
{
    const double *a = point_of(face, i);
    const double *b = point_of(face, j);
    if (a[0] != b[0])
        return a[0] < b[0];
    return a[1] != b[1] ? a[1] < b[1] : a[2] < b[2];
}

/* Rewrites a fan in place; false if the steps run out. */
static bool triangulate(polygon *face, uint32_t (*triangles)[3])
{
    const uint32_t count = face->count;
    for (uint32_t i = 0; i < count; i++)
        face->corners[i] = (corner){.vertex = i < 2 ? triangles[0][i] : triangles[i - 2][2],
                                    .link = {(i + count - 1) % count, (i + 1) % count}};

    /* A flat polygon is cut in an order set by its points alone, so that the front and back of a
     * double-sided face repeat each other. A bent quad is cut from its first corner to its third,
     * as viewers draw it. */
    uint32_t at = 1;
    int way = 1;
    if (project(face)) {
        for (uint32_t i = 0; i < count; i++)
            at = sorts_before(face, i, at) ? i : at;
        way = sorts_before(face, face->corners[at].link[1], face->corners[at].link[0]);
    }

    strictness level = CLEAR_EARS;
    list_blockers(face, level);
    for (uint32_t left = count, misses = 0; left > 2;) {
        corner *tip = &face->corners[at];
        at = tip->link[way];
        if (left == 3 || level == ANY_CORNERS || is_ear(face, tip)) {
            clip(face, tip, *triangles++);
            at = face->corners[at].link[way]; /* skipping a corner keeps the triangles small */
            left--;
            misses = 0;
        } else if (++misses == left) {
            level = level == CLEAR_EARS ? ANY_EARS : ANY_CORNERS;
            list_blockers(face, level);
            misses = 0;
        }
        if (--face->steps_left < 0)
            return false;
    }
    return true;
}

cw_status cw_soup_triangulate(cw_soup *soup)
{
    const cw_fan *fans = soup->fans.items;
    uint32_t(*triangles)[3] = soup->triangles.items;
    size_t most = 3;
    for (size_t i = 0; i < soup->fans.count; i++)
        most = fans[i].corner_count > most ? fans[i].corner_count : most;

    polygon face = {.vertices = soup->vertices.items,
                    .corners = calloc(most, sizeof(corner)),
                    .blockers = calloc(most, sizeof(uint32_t)),
                    .steps_left = STEPS_PER_FILE};
    cw_status status = face.corners && face.blockers ? CW_OK : CW_SOUP_OUT_OF_MEMORY(soup);
    for (size_t i = 0; i < soup->fans.count && status == CW_OK; i++) {
        face.count = fans[i].corner_count;
        face.steps_left += (int64_t)face.count * STEPS_PER_CORNER;
        if (!triangulate(&face, triangles + fans[i].first_triangle))
            status = CW_SOUP_FAIL(soup, CW_ERROR_LIMIT,
                                  "a concave face of %u corners takes too long to triangulate: "
                                  "export the mesh as triangles",
                                  face.count);
    }
    free(face.corners);
    free(face.blockers);
    return status;
}
