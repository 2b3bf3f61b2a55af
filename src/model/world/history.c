#include "model/world/history.h"

#include "base/fail.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_OBJECTS = 16 /* that are worth mending */
};

void cw_history_note_move(cw_history *history, const cw_entry *entry)
{
    if (!history->moves)
        return;
    cw_move *move = &history->moves[history->move_count++ % history->capacity];
    move->object = cw_snapshot_find(history->kept[0], entry->name);
    memcpy(move->pose, entry->pose, sizeof move->pose);
}

void cw_history_restart(cw_history *history, cw_history *stale)
{
    *stale = *history;
    *history = (cw_history){.build_count = stale->build_count};
}

void cw_history_clear(cw_history *history)
{
    for (size_t i = 0; i < history->kept_count; i++)
        cw_snapshot_release(history->kept[i]);
    free(history->moves);
}

static bool can_catch_up(const cw_history *history, const cw_snapshot *snapshot)
{
    return history->move_count - snapshot->move_count <= history->capacity;
}

/* Only the world hands out references, under its lock, so one that is idle stays so. */
static bool is_idle(cw_snapshot *snapshot)
{
    return atomic_load_explicit(&snapshot->references, memory_order_acquire) == 1;
}

/* Puts an idle snapshot first, or else a copy of the latest. Returns false if out of memory. */
static bool put_idle_first(cw_history *history)
{
    cw_snapshot **kept = history->kept;
    while (history->kept_count > 1 && !can_catch_up(history, kept[history->kept_count - 1]))
        cw_snapshot_release(kept[--history->kept_count]);
    size_t place = 0;
    while (place < history->kept_count && !is_idle(kept[place]))
        place++;
    cw_snapshot *idle = place < history->kept_count ? kept[place] : cw_snapshot_copy(kept[0]);
    if (!idle)
        return false;
    if (place == CW_KEPT_SNAPSHOTS)
        cw_snapshot_release(kept[--place]);
    else if (place == history->kept_count)
        history->kept_count++;
    for (; place > 0; place--)
        kept[place] = kept[place - 1];
    kept[0] = idle;
    return true;
}

/* Returns whether the latest snapshot is now up to date, and fit for use. */
static bool mend(cw_history *history)
{
    if (!history->moves || !can_catch_up(history, history->kept[0]) || !put_idle_first(history))
        return false;
    cw_snapshot *snapshot = history->kept[0];
    for (; snapshot->move_count < history->move_count; snapshot->move_count++) {
        const cw_move *move = &history->moves[snapshot->move_count % history->capacity];
        if (move->object != CW_NO_INDEX)
            cw_snapshot_move(snapshot, move->object, move->pose);
    }
    return !cw_refit_is_worn(snapshot->refit, &snapshot->scene);
}

static cw_status build(cw_history *history, const cw_index *index, cw_error *error)
{
    cw_history stale;
    cw_history_restart(history, &stale);
    cw_history_clear(&stale);
    const size_t count = cw_index_count(index);
    cw_entry *entries = malloc((count + 1) * sizeof *entries);
    if (!entries)
        return CW_OUT_OF_MEMORY(error, "arranging the world");
    cw_index_list(index, entries);
    const cw_status status = cw_snapshot_create(entries, count, history->kept, error);
    free(entries);
    CW_TRY(status);
    history->kept_count = 1;
    history->kept[0]->build = ++history->build_count;
    return CW_OK;
}

/* Prepares for moves. Without the memory for that, each of them leads to a build. */
static void begin_moves(cw_history *history)
{
    cw_snapshot *built = history->kept[0];
    if (built->scene.object_count < FEWEST_OBJECTS)
        return;
    built->refit = cw_refit_create(&built->scene, built->box_count);
    history->capacity = built->scene.object_count;
    history->moves = built->refit ? malloc(history->capacity * sizeof(cw_move)) : NULL;
}

cw_status cw_history_snapshot(cw_history *history, const cw_index *entries, cw_snapshot **out,
                              cw_error *error)
{
    if (!mend(history)) {
        CW_TRY(build(history, entries, error));
        begin_moves(history);
    }
    *out = history->kept[0];
    return CW_OK;
}
