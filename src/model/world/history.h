/* A world's recent snapshots and moves. A snapshot that no query holds any longer is brought up to
 * date by repeating the moves that it has missed, so a move costs O(log n). One that anybody holds
 * is never touched. The world's lock guards all of it. */
#ifndef CW_MODEL_WORLD_HISTORY_H
#define CW_MODEL_WORLD_HISTORY_H

#include "model/world/index.h"

enum {
    CW_KEPT_SNAPSHOTS = 8
};

typedef struct cw_move {
    uint32_t object;
    double pose[7];
} cw_move;

/* It starts as zeros. */
typedef struct cw_history {
    cw_snapshot *kept[CW_KEPT_SNAPSHOTS]; /* retained, and of one build; the latest comes first */
    size_t kept_count;
    cw_move *moves; /* a ring; NULL if the world is so small that it is built anew each time */
    size_t capacity;
    uint64_t move_count, build_count;
} cw_history;

/* Notes that an entry has a new pose. */
void cw_history_note_move(cw_history *history, const cw_entry *entry);

/* After any other change: moves all that it holds to `stale`, which the caller clears. */
void cw_history_restart(cw_history *history, cw_history *stale);

void cw_history_clear(cw_history *history);

/* A snapshot of the entries as they now are, which it keeps. Fails only with CW_ERROR_MEMORY. */
cw_status cw_history_snapshot(cw_history *history, const cw_index *entries, cw_snapshot **out,
                              cw_error *error);

#endif
