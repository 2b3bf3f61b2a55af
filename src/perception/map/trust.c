#define CW_DOUBLE
#include "perception/map/trust.h"

#include "base/fail.h"
#include "math/validate.h"
#include "perception/track/pose_tag.h"

#include <limits.h>
#include <stdlib.h>

/* How far a pose's own errors may move a point at the range, as a share of the range. They are
 * estimated to first order, and past this a frame could as well have been matched wrongly. */
#define MAX_STRAY 0.15

/* The share of the surface in view that may contradict the map. Stray readings at edges and small
 * things that move stay under it. */
#define MAX_CONFLICT 0.2

/* The same for an estimated pose, among the cells that were never free. Its errors should leave
 * none, and most of a view is floor and walls, along which a wrong pose slides unnoticed. */
#define MAX_FIXED_CONFLICT 0.05

const char *cw_trust_name(cw_trust trust)
{
    switch (trust) {
    case CW_TRUST_FULL:
        return "trusted";
    case CW_TRUST_UNCERTAIN:
        return "pose too uncertain";
    case CW_TRUST_CONFLICT:
        return "contradicts the map";
    default:
        return "failed";
    }
}

cw_status cw_trust_of_pose(const cw_map_frame *frame, const cw_map_def *def, cw_frame_trust *trust,
                           cw_error *error)
{
    if (!(frame->position_error >= 0 && frame->rotation_error >= 0))
        return CW_FAIL(
            error, CW_ERROR_ARGUMENT,
            "a frame's position_error and rotation_error must be 0 or more, not %g and %g",
            frame->position_error, frame->rotation_error);
    CW_TRY(cw_validate_range(frame->error_depth, 0, 1e9, "a frame's error_depth", error));
    cw_pose_error own = {frame->position_error, frame->rotation_error, frame->error_depth};
    if (own.position == 0 && own.rotation == 0)
        (void)cw_pose_read_tag(frame->pose, &own);
    const bool sure = own.position / def->range + own.rotation <= MAX_STRAY;
    *trust = (cw_frame_trust){sure ? CW_TRUST_FULL : CW_TRUST_UNCERTAIN, own};
    return CW_OK;
}

/* Numbers of cells. */
typedef struct comparison {
    size_t confirmed;      /* occupied, and hit again */
    size_t vanished;       /* occupied, and seen through */
    size_t appeared;       /* free but for untrusted frames, and hit */
    size_t fixed_vanished; /* of the vanished, those that were never free */
} comparison;

/* Inclusive ranges of the window's cells. */
typedef struct cell_box {
    int low[3], high[3];
} cell_box;

/* A cell that one more frame would clear is no witness: an untrusted frame may have put it there.
 */
static uint64_t firm_cells(const cw_stored_brick *brick, int z, uint32_t clear_after)
{
    return clear_after > 1 ? brick->count[1][z] | brick->count[2][z]
                           : cw_stored_brick_occupied(brick, z);
}

static comparison compare(const cw_store *store, const cw_brick_update *updates, size_t count,
                          uint32_t clear_after)
{
    comparison cells = {0, 0, 0, 0};
    for (const cw_brick_update *update = updates; update < updates + count; update++) {
        const cw_stored_brick *brick = cw_store_find(store, update->at);
        for (int z = 0; brick && z < CW_BRICK; z++) {
            const uint64_t firm = firm_cells(brick, z, clear_after);
            const uint64_t hit = update->evidence.hit[z];
            const uint64_t vanished = update->evidence.through[z] & firm;
            if (!(hit | vanished))
                continue;
            cells.confirmed += __builtin_popcountll(hit & firm);
            cells.vanished += __builtin_popcountll(vanished);
            cells.fixed_vanished += __builtin_popcountll(vanished & ~brick->once_free[z]);
            const uint64_t doubted =
                brick->once_free[z] & cw_stored_brick_occupied(brick, z) & ~firm;
            cells.appeared += __builtin_popcountll(hit & (brick->free[z] | doubted));
        }
    }
    return cells;
}

/* A misplaced frame moves surfaces: they vanish here and appear there. Things that leave or arrive
 * do only one of the two, and a measured pose is believed then. An estimated pose is not, as it may
 * have put the surfaces behind the mapped ones, where nothing is known. */
static bool contradicts(comparison cells, bool estimated)
{
    if (estimated && (double)cells.fixed_vanished >
                         MAX_FIXED_CONFLICT * (double)(cells.vanished + cells.confirmed))
        return true;
    const double conflicts =
        (double)(estimated || cells.vanished < cells.appeared ? cells.vanished : cells.appeared);
    return conflicts > MAX_CONFLICT * (conflicts + (double)cells.confirmed);
}

/* An estimated pose clears only what it saw arrive. Otherwise a slow drift would wear the surfaces
 * away, a few cells a frame, and never contradict the map. */
static void spare_fixed_cells(const cw_store *store, cw_brick_update *updates, size_t count,
                              uint32_t clear_after)
{
    for (cw_brick_update *update = updates; update < updates + count; update++) {
        const cw_stored_brick *brick = cw_store_find(store, update->at);
        for (int z = 0; brick && z < CW_BRICK; z++)
            update->evidence.through[z] &= ~firm_cells(brick, z, clear_after) | brick->once_free[z];
    }
}

/* Its readings block their cells only until a trusted frame sees through them. */
static cw_status merge_untrusted(cw_store *store, cw_brick_update *updates, size_t count,
                                 cw_error *error)
{
    for (cw_brick_update *update = updates; update < updates + count; update++) {
        const cw_stored_brick *brick = cw_store_find(store, update->at);
        for (int z = 0; z < CW_BRICK; z++) {
            update->evidence.through[z] = 0;
            update->evidence.hit[z] &= ~(brick ? cw_stored_brick_occupied(brick, z) : 0);
        }
    }
    return cw_store_merge(store, updates, count, 1, error);
}

/* Widens `box` to where a reading in this cell of the window may truly be. */
static void enclose_reading(const cw_view *view, const int cell[3], cell_box *box)
{
    float centre[3];
    to_camera(view, (float)cell[0] + 0.5F, (float)cell[1] + 0.5F, (float)cell[2] + 0.5F, centre);
    const double distance = vec_length(vec_from_floats(centre)) + view->cell_size;
    const double stray = own_error(view, centre) + view->slack +
                         distance * (view->rotation_error + view->ray_spread) +
                         reading_error(view, centre[2] + view->cell_size) * distance /
                             fmaxf(centre[2], view->cell_size);
    const double reach = ceil(stray / view->cell_size);
    for (int k = 0; k < 3; k++) {
        box->low[k] = (int)fmin(box->low[k], fmax(cell[k] - reach, 0));
        box->high[k] =
            (int)fmax(box->high[k], fmin(cell[k] + reach, view->bricks[k] * CW_BRICK - 1));
    }
}

/* Writes a box for each brick that has readings in free cells, and returns how many. */
static size_t enclose_arrivals(const cw_view *view, const cw_store *store,
                               const cw_brick_update *updates, size_t count, cell_box *boxes)
{
    size_t found = 0;
    for (const cw_brick_update *update = updates; update < updates + count; update++) {
        const cw_stored_brick *brick = cw_store_find(store, update->at);
        cell_box box = {{INT_MAX, INT_MAX, INT_MAX}, {-1, -1, -1}};
        for (int z = 0; brick && z < CW_BRICK; z++)
            for (uint64_t bits = update->evidence.hit[z] & brick->free[z]; bits; bits &= bits - 1) {
                int cell[3] = {__builtin_ctzll(bits) % CW_BRICK, __builtin_ctzll(bits) / CW_BRICK,
                               z};
                for (int k = 0; k < 3; k++)
                    cell[k] += (update->at[k] - view->first[k]) * CW_BRICK;
                enclose_reading(view, cell, &box);
            }
        if (box.high[0] >= 0)
            boxes[found++] = box;
    }
    return found;
}

static void forget_free_cells(const cw_view *view, cw_store *store, const cell_box *box)
{
    for (int y = box->low[1] / CW_BRICK; y <= box->high[1] / CW_BRICK; y++)
        for (int x = box->low[0] / CW_BRICK; x <= box->high[0] / CW_BRICK; x++)
            for (int z = box->low[2]; z <= box->high[2]; z++) {
                const int32_t at[3] = {view->first[0] + x, view->first[1] + y,
                                       view->first[2] + z / CW_BRICK};
                cw_stored_brick *brick = cw_store_find(store, at);
                if (brick)
                    brick->free[z % CW_BRICK] &= ~layer_bits(box->low, box->high, x, y);
            }
}

/* A reading casts doubt only within the map's margins, or each uncertain frame would undo what
 * surer ones saw. But one in free space is of something new, which may be anywhere within the
 * frame's own errors too. */
static cw_status merge_arrivals(const cw_view *view, cw_store *store,
                                const cw_brick_update *updates, size_t count, uint32_t clear_after,
                                cw_error *error)
{
    cell_box *boxes = malloc((count + 1) * sizeof *boxes);
    if (!boxes)
        return CW_OUT_OF_MEMORY(error, "fusing a frame");
    const size_t found = enclose_arrivals(view, store, updates, count, boxes);
    const cw_status status = cw_store_merge(store, updates, count, clear_after, error);
    for (size_t i = 0; status == CW_OK && i < found; i++)
        forget_free_cells(view, store, &boxes[i]);
    free(boxes);
    return status;
}

cw_status cw_trust_merge(cw_frame_trust *trust, const cw_view *view, cw_store *store,
                         cw_brick_update *updates, size_t count, uint32_t clear_after,
                         cw_error *error)
{
    const comparison cells = compare(store, updates, count, clear_after);
    const bool estimated = trust->error.position > 0 || trust->error.rotation > 0;
    if (trust->verdict == CW_TRUST_FULL && contradicts(cells, estimated))
        trust->verdict = CW_TRUST_CONFLICT;
    if (trust->verdict != CW_TRUST_FULL)
        return merge_untrusted(store, updates, count, error);
    if (estimated && cells.fixed_vanished > 0)
        spare_fixed_cells(store, updates, count, clear_after);
    if (estimated && cells.appeared > 0)
        return merge_arrivals(view, store, updates, count, clear_after, error);
    return cw_store_merge(store, updates, count, clear_after, error);
}
