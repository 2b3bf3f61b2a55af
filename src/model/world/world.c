#include "model/world/world.h"

#include "base/checksum.h"
#include "base/sized.h"
#include "math/validate.h"
#include "model/world/parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double IDENTITY[7] = CW_POSE_IDENTITY;

cw_status cw_world_create(cw_world **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the world is NULL");
    cw_world *world = *out = calloc(1, sizeof *world);
    if (!world)
        return CW_OUT_OF_MEMORY(error, "making a world");
    atomic_init(&world->references, 1);
    atomic_init(&world->current, NULL);
    pthread_mutex_init(&world->lock, NULL);
    return CW_OK;
}

void cw_world_release(cw_world *world)
{
    if (!world || !cw_drop(&world->references))
        return;
    cw_index_clear(&world->index);
    cw_grasps_clear(&world->grasps);
    cw_history_clear(&world->history);
    pthread_mutex_destroy(&world->lock);
    free(world);
}

static cw_status insert(cw_world *world, const cw_entry *entry, cw_error *error)
{
    if (cw_index_find(&world->index, entry->name))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the world already has an object named '%s'",
                       entry->name);
    if (cw_index_count(&world->index) == CW_MAX_OBJECTS)
        return CW_FAIL(error, CW_ERROR_LIMIT, "a world holds at most %d objects", CW_MAX_OBJECTS);
    if (!cw_index_add(&world->index, entry))
        return CW_OUT_OF_MEMORY(error, "adding an object");
    world->left_behind += entry->placing == CW_PLACING_LEFT_BEHIND;
    cw_grasps_drop(&world->grasps, entry->name);
    return CW_OK;
}

static void take_out(cw_world *world, cw_entry *entry)
{
    world->left_behind -= entry->placing == CW_PLACING_LEFT_BEHIND;
    cw_index_remove(&world->index, entry);
}

/* Ends a change to what the world holds, which was made under the lock. */
static cw_status finish_change(cw_world *world, cw_status status)
{
    cw_history stale = {0};
    if (status == CW_OK) {
        atomic_store(&world->current, NULL);
        cw_history_restart(&world->history, &stale);
    }
    cw_unlock(&world->lock);
    cw_history_clear(&stale);
    return status;
}

cw_status cw_world_copy(const cw_world *world, cw_world **out, cw_error *error)
{
    CW_TRY(cw_world_create(out, error));
    cw_status status = CW_OK;
    if (world) {
        cw_lock(&world->lock);
        for (size_t i = 0; i < cw_index_count(&world->index) && status == CW_OK; i++)
            status = insert(*out, cw_index_at(&world->index, i), error);
        if (status == CW_OK)
            status = cw_grasps_copy(world->grasps, &(*out)->grasps, error);
        cw_unlock(&world->lock);
    } else {
        status = CW_FAIL(error, CW_ERROR_ARGUMENT, "the world is NULL");
    }
    if (status != CW_OK) {
        cw_world_release(*out);
        *out = NULL;
    }
    return status;
}

cw_status cw_world_add(cw_world *world, const char *name, cw_shape *shape, const double pose[7],
                       cw_error *error)
{
    if (!world || !shape)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the world or the shape is NULL");
    if (!name || !name[0])
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "an object needs a name");
    cw_entry entry = {.name = (char *)name, .shape = shape};
    memcpy(entry.pose, pose ? pose : IDENTITY, sizeof entry.pose);
    CW_TRY(cw_validate_pose(entry.pose, "the object's pose", error));
    cw_lock(&world->lock);
    return finish_change(world, insert(world, &entry, error));
}

static cw_status not_found(const char *name, cw_error *error)
{
    return CW_FAIL(error, CW_ERROR_NOT_FOUND, "the world has no object named '%s'", name);
}

/* On success, these two leave the world locked. */
static cw_status begin_change(cw_world *world, const char *name, cw_error *error)
{
    if (!world || !name)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the world or the name is NULL");
    cw_lock(&world->lock);
    return CW_OK;
}

static cw_status lock_entry(cw_world *world, const char *name, cw_entry **entry, cw_error *error)
{
    CW_TRY(begin_change(world, name, error));
    *entry = cw_index_find(&world->index, name);
    return *entry ? CW_OK : finish_change(world, not_found(name, error));
}

cw_status cw_world_move(cw_world *world, const char *name, const double pose[7], cw_error *error)
{
    cw_entry *entry;
    pose = pose ? pose : IDENTITY;
    CW_TRY(cw_validate_pose(pose, "the object's pose", error));
    CW_TRY(lock_entry(world, name, &entry, error));
    memcpy(entry->pose, pose, sizeof entry->pose);
    cw_parts_note_move(&world->index, entry, &world->left_behind);
    atomic_store(&world->current, NULL);
    cw_history_note_move(&world->history, entry);
    cw_unlock(&world->lock);
    return CW_OK;
}

cw_status cw_world_replace(cw_world *world, const char *name, cw_shape *shape, cw_error *error)
{
    if (!shape)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the shape is NULL");
    cw_entry *entry;
    CW_TRY(lock_entry(world, name, &entry, error));
    cw_shape *former = entry->shape;
    cw_retain(&shape->references);
    entry->shape = shape;
    finish_change(world, CW_OK);
    cw_shape_release(former);
    return CW_OK;
}

cw_status cw_world_remove(cw_world *world, const char *name, cw_error *error)
{
    CW_TRY(begin_change(world, name, error));
    cw_entry *entry = cw_index_find(&world->index, name);
    const bool found = entry || cw_grasps_drop(&world->grasps, name);
    if (entry)
        take_out(world, entry);
    return finish_change(world, found ? CW_OK : not_found(name, error));
}

cw_status cw_world_pick(cw_world *world, const cw_link_def *held, cw_error *error)
{
    cw_entry *entry;
    CW_TRY(lock_entry(world, held->name, &entry, error));
    const cw_status status = cw_grasps_add(&world->grasps, held, error);
    if (status == CW_OK)
        take_out(world, entry);
    return finish_change(world, status);
}

bool cw_world_get_bounds(const cw_world *world, double lower[3], double upper[3])
{
    cw_lock(&world->lock);
    const size_t count = cw_index_count(&world->index);
    for (size_t i = 0; i < count; i++) {
        double low[3];
        double high[3];
        cw_entries_bounds(cw_index_at(&world->index, i), 1, low, high);
        for (int k = 0; k < 3; k++) {
            lower[k] = i > 0 ? fmin(lower[k], low[k]) : low[k];
            upper[k] = i > 0 ? fmax(upper[k], high[k]) : high[k];
        }
    }
    cw_unlock(&world->lock);
    return count > 0;
}

bool cw_world_get_enclosure(const cw_world *world, double lower[3], double upper[3])
{
    bool any = false;
    cw_lock(&world->lock);
    for (size_t i = 0; i < cw_index_count(&world->index); i++) {
        const cw_entry *entry = cw_index_at(&world->index, i);
        if (!entry->shape->tree.cells)
            continue;
        double low[3];
        double high[3];
        cw_entries_bounds(entry, 1, low, high);
        for (int k = 0; k < 3; k++) {
            lower[k] = any ? fmax(lower[k], low[k]) : low[k];
            upper[k] = fmax(lower[k], any ? fmin(upper[k], high[k]) : high[k]);
        }
        any = true;
    }
    cw_unlock(&world->lock);
    return any;
}

bool cw_world_get_object(const cw_world *world, size_t index, cw_object_info *object)
{
    cw_lock(&world->lock);
    const cw_entry *entry = cw_index_at(&world->index, index);
    if (entry) {
        cw_object_info ours = {sizeof ours, entry->name, entry->shape, {0}};
        memcpy(ours.pose, entry->pose, sizeof ours.pose);
        CW_FILL_STRUCT(object, ours);
    }
    cw_unlock(&world->lock);
    return entry != NULL;
}

uint64_t cw_world_fingerprint(const cw_world *world)
{
    uint64_t sum = 0;
    cw_lock(&world->lock);
    for (size_t i = 0; i < cw_index_count(&world->index); i++) {
        const cw_entry *entry = cw_index_at(&world->index, i);
        sum += cw_checksum(cw_shape_fingerprint(entry->shape), entry->pose, sizeof entry->pose);
    }
    cw_unlock(&world->lock);
    return sum;
}

cw_status cw_world_snapshot(cw_world *world, const cw_robot *robot, cw_snapshot **out,
                            cw_error *error)
{
    cw_lock(&world->lock);
    cw_snapshot *snapshot = world->current;
    cw_status status = cw_grasps_require(world->grasps, robot, error);
    if (status == CW_OK && world->left_behind > 0)
        status = cw_parts_require_moved(&world->index, error);
    if (status == CW_OK && !snapshot)
        status = cw_history_snapshot(&world->history, &world->index, &snapshot, error);
    if (status == CW_OK) {
        cw_retain(&snapshot->references);
        atomic_store(&world->current, snapshot);
        *out = snapshot;
    }
    cw_unlock(&world->lock);
    return status;
}
