/* Seen from the frame between a pair's two joints, each part turns about a fixed axis by an angle
 * of its own. How far it reaches towards a face that is fixed there depends on that angle alone.
 * So one face gives a lower bound for every cell: the room on its one side, for the cell's row,
 * plus that on its other side, for the cell's column. Each cell keeps the best of many faces. */
#define CW_SIMD
#include "collide/cpu/table_fill.h"

#include "base/fail.h"
#include "collide/cpu/hull.h"
#include "model/robot/robot.h"
#include "motion/joint.h"

#include <stdlib.h>
#include <string.h>

enum {
    SEARCHES_A_TABLE = 1024, /* for faces, at most */
    SEARCHES_A_ROBOT = 6144,
    SEARCHES_A_POINT = 8, /* of the hulls, so that simple shapes cost little */
    MOST_TABLES = 96,     /* of one robot */
    MOST_KEPT = 64,       /* by one shape */
    EDGE_ROWS = CW_TABLE_CELLS / CW_LANES
};

/* The most that a table shows, as a share of the arm's size. */
#define MOST_DISTANCE 0.025

/* A share of the lengths between the two parts. On each side, a rotation is off by 56u for the
 * joint, 50u for its angle and 14u for the attachment, and counts twice. Inverting it adds 22u, and
 * the test 32u. */
#define ROUNDING (1024 * CW_ROUNDOFF)

#define CELL_ANGLE ((real)(2 * M_PI / CW_TABLE_CELLS))

/* All that a table depends on, beside the shape that keeps it. It has no padding. */
typedef struct table_key {
    uint64_t other_shape;
    uint32_t carried[2];        /* as in `side`, plus 2 if there is a joint */
    double origins[2][2][4][3]; /* of each side's joint and attachment */
} table_key;

typedef struct kept_table {
    cw_memo memo;
    table_key key;
    cw_pair_table table; /* without its numbers of a pair and of joints */
} kept_table;

/* One part of a pair, and the joint between it and the middle frame. */
typedef struct side {
    uint32_t part, joint; /* CW_NO_INDEX if the part is fixed in that frame */
    bool carried;         /* by the joint; otherwise the joint carries the middle frame */
} side;

typedef struct tabled_pair {
    uint32_t pair;
    side sides[2]; /* of the rows and of the columns */
} tabled_pair;

/* A side in the middle frame, at the first edge of each cell. */
typedef struct turning_body {
    lane_transform at[EDGE_ROWS];
    convex_body body;
    vec axis;
    real sag;    /* how far a point strays from its chord within a cell, across the axis */
    real length; /* bounds every vector that places it */
} turning_body;

/* Returns false unless there are one or two joints between the parts, and those turn. */
static bool find_sides(side sides[2], const cw_frame_tree *frames, const cw_arm *arm, cw_pair who)
{
    sides[0] = (side){who.part, CW_NO_INDEX, false};
    sides[1] = (side){who.other_part, CW_NO_INDEX, false};
    int count = 0;
    for (int k = 0; k < 2; k++)
        for (uint32_t j = arm->parts[sides[k].part].attachment.joint; j != who.common;
             j = frames->joints[j].parent) {
            if (++count > 2 || frames->joints[j].slides)
                return false;
            const bool first = !sides[k].carried;
            sides[first ? k : 1 - k].joint = j;
            sides[k].carried = true;
        }
    return count > 0;
}

static void turning_body_make(turning_body *t, const cw_frame_tree *frames, const cw_arm *arm,
                              const side *s)
{
    const cw_arm_part *part = &arm->parts[s->part];
    const lane_transform attached = lane_transform_fixed(&part->attachment.origin);
    (void)part_body(&t->body, arm, s->part);
    t->axis = vec_of(0, 0, 1);
    t->sag = 0;
    t->length = part->attachment.reach + (real)part->tree.radius;
    for (int row = 0; row < EDGE_ROWS; row++)
        t->at[row] = attached;
    if (s->joint == CW_NO_INDEX)
        return;

    const cw_joint *joint = &frames->joints[s->joint];
    for (int row = 0; row < EDGE_ROWS; row++) {
        const lane_transform turned =
            joint_transform(joint, (lanes_counting() + (real)(row * CW_LANES)) * CELL_ANGLE);
        t->at[row] =
            s->carried ? lane_compose(&turned, &attached) : lane_relative(&turned, &attached);
    }
    const vec centre = vec_in_lane(&t->at->origin, 0);
    const real lever =
        s->carried ? part->attachment.across : hypotf(centre.x, centre.y) + part->radius;
    t->axis = s->carried ? vec_from_floats(joint->origin.narrow[2]) : t->axis;
    t->sag = CHAIN_UPPER / 8 * CELL_ANGLE * CELL_ANGLE * lever;
    t->length += joint->length;
}

/* For each cell, no point of the part reaches farther along a unit normal than this. */
static void turning_body_extents(const turning_body *t, vec normal, real extents[CW_TABLE_CELLS])
{
    real edges[CW_TABLE_CELLS + 1];
    const real sag = t->sag * vec_length(vec_cross(normal, t->axis));
    for (size_t row = 0; row < EDGE_ROWS; row++) {
        const lane_plane plane = cert_plane(&t->at[row], lane_vec_of(normal), lanes_of(sag));
        lanes_store(edges + row * CW_LANES, body_coefficient(&t->body, &plane));
    }
    edges[CW_TABLE_CELLS] = edges[0];
    for (int i = 0; i < CW_TABLE_CELLS; i++)
        extents[i] = real_max(edges[i], edges[i + 1]);
}

/* The normal is from the columns' part towards the rows'. */
static void raise_by_face(real distances[CW_TABLE_CELLS][CW_TABLE_CELLS], const turning_body t[2],
                          vec normal)
{
    real rows[CW_TABLE_CELLS], columns[CW_TABLE_CELLS];
    turning_body_extents(&t[0], vec_scale(normal, -1), rows);
    turning_body_extents(&t[1], normal, columns);
    const real error = ROUNDING * (t[0].length + t[1].length);
    for (int i = 0; i < CW_TABLE_CELLS; i++)
        for (int k = 0; k < CW_TABLE_CELLS; k += CW_LANES)
            lanes_store(distances[i] + k,
                        lanes_raise(lanes_load(distances[i] + k),
                                    -(rows[i] + error) - lanes_load(columns + k)));
}

/* Takes every second bit of `n`, backwards, so that the cells come from coarse to fine. */
static int spread_cell(uint32_t n)
{
    int cell = 0;
    for (int step = CW_TABLE_CELLS / 2; n; step /= 2, n >>= 2)
        cell += n & 1 ? step : 0;
    return cell;
}

static void fill(cw_pair_table *table, const cw_robot *robot, const cw_arm *arm,
                 const side sides[2], uint32_t searches)
{
    turning_body t[2];
    uint32_t points = 0;
    for (int k = 0; k < 2; k++) {
        turning_body_make(&t[k], &robot->body.frames, arm, &sides[k]);
        points += t[k].body.hull ? t[k].body.hull->count : 0;
    }
    searches = searches < SEARCHES_A_POINT * points ? searches : SEARCHES_A_POINT * points;
    table->unit = (float)(MOST_DISTANCE * robot->size / UINT8_MAX);
    const real radii = body_radius(&t[0].body) + body_radius(&t[1].body);
    real distances[CW_TABLE_CELLS][CW_TABLE_CELLS] = {{0}};
    for (uint32_t n = 0; n < searches; n++) {
        const int i = spread_cell(n);
        const int k = spread_cell(n >> 1);
        if (distances[i][k] >= UINT8_MAX * table->unit)
            continue;
        const transform viewer = transform_in_lane(&t[1].at[k / CW_LANES], k % CW_LANES);
        const transform ours = transform_in_lane(&t[0].at[i / CW_LANES], i % CW_LANES);
        const transform at = {
            unplace_direction(&viewer, ours.x), unplace_direction(&viewer, ours.y),
            unplace_direction(&viewer, ours.z), unplace_point(&viewer, ours.origin)};
        const real enough = radii + distances[i][k] + 4 * table->unit;
        const core_gap found =
            find_core_gap(&t[0].body, &at, &t[1].body, direction_or_any(at.origin), enough, 0.8F);
        if (found.gap > enough)
            raise_by_face(distances, t, direction_or_any(place_direction(&viewer, found.normal)));
    }
    for (int i = 0; i < CW_TABLE_CELLS; i++)
        for (int k = 0; k < CW_TABLE_CELLS; k++)
            table->cells[i][k] = (uint8_t)real_min(UINT8_MAX, distances[i][k] / table->unit);
}

static table_key key_of(const cw_robot *robot, const side sides[2])
{
    table_key key = {.other_shape = robot->definition.parts[sides[1].part].shape->serial};
    for (int k = 0; k < 2; k++) {
        const side *s = &sides[k];
        key.carried[k] = s->carried + (s->joint == CW_NO_INDEX ? 0 : 2);
        if (s->joint != CW_NO_INDEX)
            memcpy(key.origins[k][0], robot->body.frames.joints[s->joint].origin.exact,
                   sizeof **key.origins);
        memcpy(key.origins[k][1], robot->arm.parts[s->part].attachment.origin.exact,
               sizeof **key.origins);
    }
    return key;
}

/* Gives NULL if the shape has no such table, and no room for one. */
static cw_status kept_table_of(const cw_robot *robot, const cw_arm *arm, const side sides[2],
                               uint32_t searches, const kept_table **out, cw_error *error)
{
    cw_shape *keeper = robot->definition.parts[sides[0].part].shape;
    const table_key key = key_of(robot, sides);
    int count = 0;
    for (const cw_memo *memo = atomic_load(&keeper->memos[CW_MEMO_PAIR_TABLE]); memo;
         memo = memo->next, count++) {
        *out = (const kept_table *)memo;
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c) */
        if (memcmp(&(*out)->key, &key, sizeof key) == 0)
            return CW_OK;
    }
    *out = NULL;
    if (count >= MOST_KEPT)
        return CW_OK;
    kept_table *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return CW_OUT_OF_MEMORY(error, "making a checker");
    fresh->key = key;
    fill(&fresh->table, robot, arm, sides, searches);
    cw_shape_keep(keeper, CW_MEMO_PAIR_TABLE, &fresh->memo);
    *out = fresh;
    return CW_OK;
}

/* Two single pieces are proved in a step or so, and need no table. */
static uint32_t list_pairs(tabled_pair pairs[MOST_TABLES], const cw_robot *robot, const cw_arm *arm)
{
    uint32_t count = 0;
    for (uint32_t i = arm->held_pair_count; i < arm->own_pair_count && count < MOST_TABLES; i++) {
        const cw_pair who = arm->pairs[i];
        convex_body unused;
        pairs[count].pair = i - arm->held_pair_count;
        count += (arm->hulls[who.part] || arm->hulls[who.other_part]) &&
                 find_sides(pairs[count].sides, &robot->body.frames, arm, who) &&
                 part_body(&unused, arm, who.part) && part_body(&unused, arm, who.other_part);
    }
    return count;
}

cw_status cw_pair_tables_make(const cw_robot *robot, cw_arm *arm, cw_error *error)
{
    tabled_pair pairs[MOST_TABLES];
    const double reach = robot->body.frames.reach;
    /* The squares of smaller or larger lengths do not suit float. */
    const uint32_t count = reach > 0x1p-30 && reach < 0x1p30 ? list_pairs(pairs, robot, arm) : 0;
    if (count == 0)
        return CW_OK;
    cw_pair_table *tables = malloc(count * sizeof *tables);
    if (!tables)
        return CW_OUT_OF_MEMORY(error, "making a checker");
    arm->tables = tables;
    const uint32_t share = SEARCHES_A_ROBOT / count;
    for (const tabled_pair *p = pairs; p < pairs + count; p++) {
        const kept_table *kept;
        CW_TRY(kept_table_of(robot, arm, p->sides,
                             share < SEARCHES_A_TABLE ? share : SEARCHES_A_TABLE, &kept, error));
        if (!kept)
            continue;
        cw_pair_table *table = &tables[arm->table_count++];
        *table = kept->table;
        table->pair = p->pair;
        table->row_joint = p->sides[0].joint;
        table->column_joint = p->sides[1].joint;
    }
    return CW_OK;
}
