#define CW_DOUBLE
#include "model/world/snapshot.h"

#include "base/fail.h"
#include "math/pose.h"
#include "shape/tree_build.h"

#include <stdlib.h>
#include <string.h>

bool cw_entry_copy(cw_entry *copy, const cw_entry *entry)
{
    const size_t size = strlen(entry->name) + 1;
    char *name = malloc(size);
    if (!name)
        return false;
    *copy = *entry;
    copy->name = memcpy(name, entry->name, size);
    cw_retain(&copy->shape->references);
    return true;
}

void cw_entry_clear(cw_entry *entry)
{
    free(entry->name);
    cw_shape_release(entry->shape);
}

static transform transform_of_entry(const cw_entry *entry)
{
    return transform_of(quat_from_doubles(entry->pose + 3), vec_from_doubles(entry->pose));
}

void cw_entries_bounds(const cw_entry *entries, size_t count, double lower[3], double upper[3])
{
    vec_store(lower, vec_of(INFINITY, INFINITY, INFINITY));
    vec_store(upper, vec_of(-INFINITY, -INFINITY, -INFINITY));
    for (const cw_entry *entry = entries; entry < entries + count; entry++) {
        const transform at = transform_of_entry(entry);
        const double *end[2] = {entry->shape->lower, entry->shape->upper};
        for (int i = 0; i < CW_BOX_CORNERS; i++) {
            double p[3];
            vec_store(p,
                      place_point(&at, vec_of(end[i & 1][0], end[i >> 1 & 1][1], end[i >> 2][2])));
            for (int k = 0; k < 3; k++) {
                lower[k] = fmin(lower[k], p[k]);
                upper[k] = fmax(upper[k], p[k]);
            }
        }
    }
}

static void place_entry(cw_layout *scene, cw_object *object, const cw_entry *entry)
{
    const transform at = transform_of_entry(entry);
    const vec centre = vec_from_doubles(entry->shape->tree.centre);
    const vec moved = vec_sub(at.origin, vec_from_doubles(scene->origin));
    const vec position = vec_add(moved, place_direction(&at, centre));
    const quat turn = pose_from_doubles(entry->pose).turn;
    object->tree = entry->shape->tree;
    object->pose.turned = turn.v.x != 0 || turn.v.y != 0 || turn.v.z != 0;
    quat_store(object->pose.turn, turn);
    vec_store(object->pose.position, position);

    scene->has_solids |= object->tree.solid_count > 0 || object->tree.cells;
    scene->radius = fmax(scene->radius, vec_length(position) + object->tree.radius);
    scene->magnitude = fmax(scene->magnitude, vec_length(centre) + vec_length(moved));
    scene->uncertainty = fmax(scene->uncertainty, object->tree.uncertainty);
}

static cw_status build_tree(cw_snapshot *snapshot, cw_error *error)
{
    cw_layout *scene = &snapshot->scene;
    float(*corners)[3] = malloc((size_t)scene->object_count * CW_BOX_CORNERS * sizeof *corners);
    if (!corners)
        return CW_OUT_OF_MEMORY(error, "arranging the world");
    for (size_t i = 0; i < scene->object_count; i++)
        cw_object_corners(&scene->objects[i], corners + i * CW_BOX_CORNERS);
    const cw_tree_items items = {(const float(*)[3])corners, NULL, CW_BOX_CORNERS,
                                 scene->object_count};
    cw_boxes built;
    const cw_status status = cw_boxes_build(&items, &built, error);
    free(corners);
    CW_TRY(status);
    scene->boxes = built.boxes;
    scene->radius = fmax(scene->radius, built.radius);
    snapshot->box_count = built.count;
    return CW_OK;
}

static cw_status fill(cw_snapshot *snapshot, const cw_entry *entries, size_t count, cw_error *error)
{
    cw_layout *scene = &snapshot->scene;
    cw_object *objects = calloc(count, sizeof *objects);
    *scene = (cw_layout){.objects = objects};
    snapshot->entries = malloc(count * sizeof *entries);
    if (!objects || !snapshot->entries)
        return CW_OUT_OF_MEMORY(error, "arranging the world");

    double lower[3];
    double upper[3];
    cw_entries_bounds(entries, count, lower, upper);
    for (int k = 0; k < 3; k++)
        scene->origin[k] = (lower[k] + upper[k]) / 2;
    for (int maps = 1; maps >= 0; maps--)
        for (const cw_entry *entry = entries; entry < entries + count; entry++) {
            if ((entry->shape->tree.cells != NULL) != maps || entry->shape->piece_count == 0)
                continue;
            if (!cw_entry_copy(&snapshot->entries[scene->object_count], entry))
                return CW_OUT_OF_MEMORY(error, "arranging the world");
            scene->map_count += (uint32_t)maps;
            place_entry(scene, &objects[scene->object_count++], entry);
        }
    return scene->object_count > 0 ? build_tree(snapshot, error) : CW_OK;
}

cw_status cw_snapshot_create(const cw_entry *entries, size_t count, cw_snapshot **out,
                             cw_error *error)
{
    cw_snapshot *snapshot = calloc(1, sizeof *snapshot);
    if (!snapshot)
        return CW_OUT_OF_MEMORY(error, "arranging the world");
    atomic_init(&snapshot->references, 1);
    const cw_status status = count > 0 ? fill(snapshot, entries, count, error) : CW_OK;
    if (status == CW_OK)
        *out = snapshot;
    else
        cw_snapshot_release(snapshot);
    return status;
}

static bool copy_arrays(cw_snapshot *copy, const cw_snapshot *snapshot)
{
    const cw_layout *from = &snapshot->scene;
    cw_object *objects = malloc(from->object_count * sizeof *objects);
    cw_box *boxes = aligned_alloc(sizeof *boxes, snapshot->box_count * sizeof *boxes);
    copy->scene.objects = objects;
    copy->scene.boxes = boxes;
    copy->entries = malloc(from->object_count * sizeof *copy->entries);
    copy->refit = cw_refit_copy(snapshot->refit);
    if (!objects || !boxes || !copy->entries || !copy->refit)
        return false;
    memcpy(objects, from->objects, from->object_count * sizeof *objects);
    memcpy(boxes, from->boxes, snapshot->box_count * sizeof *boxes);
    for (uint32_t i = 0; i < from->object_count; copy->scene.object_count = ++i)
        if (!cw_entry_copy(&copy->entries[i], &snapshot->entries[i]))
            return false;
    return true;
}

cw_snapshot *cw_snapshot_copy(const cw_snapshot *snapshot)
{
    cw_snapshot *copy = calloc(1, sizeof *copy);
    if (!copy)
        return NULL;
    atomic_init(&copy->references, 1);
    copy->scene = snapshot->scene;
    copy->scene.object_count = 0;
    copy->box_count = snapshot->box_count;
    copy->build = snapshot->build;
    copy->move_count = snapshot->move_count;
    if (copy_arrays(copy, snapshot))
        return copy;
    cw_snapshot_release(copy);
    return NULL;
}

void cw_snapshot_move(cw_snapshot *snapshot, uint32_t object, const double to[7])
{
    cw_entry *entry = &snapshot->entries[object];
    memcpy(entry->pose, to, sizeof entry->pose);
    place_entry(&snapshot->scene, (cw_object *)&snapshot->scene.objects[object], entry);
    cw_refit_object(snapshot->refit, &snapshot->scene, object);
}

static int by_name(const void *name, const void *entry)
{
    return strcmp(name, ((const cw_entry *)entry)->name);
}

uint32_t cw_snapshot_find(const cw_snapshot *snapshot, const char *name)
{
    const uint32_t count = snapshot->scene.object_count, maps = snapshot->scene.map_count;
    if (count == 0)
        return CW_NO_INDEX;
    const cw_entry *entries = snapshot->entries;
    const cw_entry *found = bsearch(name, entries, maps, sizeof *entries, by_name);
    found = found ? found : bsearch(name, entries + maps, count - maps, sizeof *entries, by_name);
    return found ? (uint32_t)(found - entries) : CW_NO_INDEX;
}

void cw_snapshot_release(cw_snapshot *snapshot)
{
    if (!snapshot || !cw_drop(&snapshot->references))
        return;
    for (uint32_t i = 0; i < snapshot->scene.object_count; i++)
        cw_entry_clear(&snapshot->entries[i]);
    free(snapshot->entries);
    free(snapshot->refit);
    free((void *)snapshot->scene.objects);
    free((void *)snapshot->scene.boxes);
    free(snapshot);
}
