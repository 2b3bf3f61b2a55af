#include "check/mirror.h"

#include "core/fail.h"
#include "gpu/batch.h"

#include <stdlib.h>

/* A shape, retained, and its tree with the device's pointers. */
typedef struct resident {
    cw_shape *shape;
    cw_tree tree;
} resident;

struct cw_mirror {
    cw_gpu *gpu;
    resident *shapes; /* sorted by address */
    size_t shape_count;
    cw_snapshot *snapshot; /* retained; NULL unless `scene` is complete */
    cw_scene scene;
    cw_tree robot;
};

static int by_address(const void *a, const void *b)
{
    const uintptr_t first = (uintptr_t)((const resident *)a)->shape;
    const uintptr_t second = (uintptr_t)((const resident *)b)->shape;
    return (first > second) - (first < second);
}

static resident *find(resident *shapes, size_t count, cw_shape *shape)
{
    const resident key = {.shape = shape};
    return count > 0 ? bsearch(&key, shapes, count, sizeof key, by_address) : NULL;
}

static void evict(cw_tree *tree)
{
    cw_gpu_free(tree->boxes);
    cw_gpu_free(tree->pieces);
    cw_gpu_free(tree->solids);
    cw_gpu_free(tree->cells);
    *tree = (cw_tree){0};
}

static cw_status upload_tree(cw_gpu *gpu, resident *r, cw_error *error)
{
    const cw_tree *host = &r->shape->tree;
    const void *boxes = NULL;
    const void *pieces = NULL;
    const void *solids = NULL;
    const void *cells = NULL;
    cw_status status =
        cw_gpu_upload(gpu, host->boxes, r->shape->box_count * sizeof(cw_box), &boxes, error);
    if (status == CW_OK)
        status = cw_gpu_upload(gpu, host->pieces, r->shape->piece_count * sizeof(cw_piece), &pieces,
                               error);
    if (status == CW_OK && host->cells)
        status = cw_gpu_upload(gpu, host->cells, cw_cells_bytes(host->cells), &cells, error);
    if (status == CW_OK && host->solids)
        status = cw_gpu_upload(gpu, host->solids, host->solids->bytes, &solids, error);
    r->tree = *host;
    r->tree.boxes = boxes;
    r->tree.pieces = pieces;
    r->tree.solids = solids;
    r->tree.cells = cells;
    if (status != CW_OK)
        evict(&r->tree);
    return status;
}

static void forget_scene(cw_mirror *mirror)
{
    cw_gpu_free(mirror->scene.objects);
    cw_gpu_free(mirror->scene.boxes);
    mirror->scene = (cw_scene){0};
    cw_snapshot_release(mirror->snapshot);
    mirror->snapshot = NULL;
}

static void forget_shapes(cw_mirror *mirror)
{
    for (size_t i = 0; i < mirror->shape_count; i++) {
        evict(&mirror->shapes[i].tree);
        cw_shape_release(mirror->shapes[i].shape);
    }
    free(mirror->shapes);
}

/* Lists the shapes in use, each once, taking over the trees that are already on the device. */
static cw_status list_shapes(cw_mirror *mirror, const cw_robot *robot, const cw_snapshot *snapshot,
                             cw_error *error)
{
    const size_t objects = snapshot->scene.object_count;
    resident *shapes = calloc(objects + 1, sizeof *shapes);
    if (!shapes)
        return CW_OUT_OF_MEMORY(error, "sending the world to the device");
    for (size_t i = 0; i < objects; i++)
        shapes[i].shape = snapshot->entries[i].shape;
    shapes[objects].shape = robot->shape;
    qsort(shapes, objects + 1, sizeof *shapes, by_address);

    size_t count = 0;
    for (size_t i = 0; i <= objects; i++) {
        cw_shape *shape = shapes[i].shape;
        if (count > 0 && shapes[count - 1].shape == shape)
            continue;
        cw_retain(&shape->references);
        resident *old = find(mirror->shapes, mirror->shape_count, shape);
        shapes[count++] = old ? *old : (resident){.shape = shape};
        if (old)
            old->tree = (cw_tree){0};
    }
    forget_shapes(mirror);
    mirror->shapes = shapes;
    mirror->shape_count = count;
    return CW_OK;
}

static cw_status upload_scene(cw_mirror *mirror, const cw_snapshot *snapshot, cw_error *error)
{
    const cw_scene *host = &snapshot->scene;
    if (host->object_count == 0)
        return CW_OK;
    cw_object *objects = malloc(host->object_count * sizeof *objects);
    if (!objects)
        return CW_OUT_OF_MEMORY(error, "sending the world to the device");
    for (uint32_t i = 0; i < host->object_count; i++) {
        objects[i] = host->objects[i];
        objects[i].tree =
            find(mirror->shapes, mirror->shape_count, snapshot->entries[i].shape)->tree;
    }
    const void *sent = NULL;
    const void *boxes = NULL;
    cw_status status =
        cw_gpu_upload(mirror->gpu, objects, host->object_count * sizeof *objects, &sent, error);
    free(objects);
    if (status == CW_OK)
        status = cw_gpu_upload(mirror->gpu, host->boxes, snapshot->box_count * sizeof(cw_box),
                               &boxes, error);
    mirror->scene = *host;
    mirror->scene.objects = sent;
    mirror->scene.boxes = boxes;
    return status;
}

static cw_status refresh(cw_mirror *mirror, const cw_robot *robot, cw_snapshot *snapshot,
                         cw_error *error)
{
    CW_TRY(cw_gpu_wait(mirror->gpu, error));
    forget_scene(mirror);
    CW_TRY(list_shapes(mirror, robot, snapshot, error));
    for (size_t i = 0; i < mirror->shape_count; i++)
        if (!mirror->shapes[i].tree.boxes)
            CW_TRY(upload_tree(mirror->gpu, &mirror->shapes[i], error));
    CW_TRY(upload_scene(mirror, snapshot, error));
    mirror->robot = find(mirror->shapes, mirror->shape_count, robot->shape)->tree;
    cw_retain(&snapshot->references);
    mirror->snapshot = snapshot;
    return CW_OK;
}

cw_status cw_mirror_run(cw_mirror **mirror, const cw_robot *robot, cw_snapshot *snapshot,
                        const cw_query *query, const cw_batch *batch, cw_error *error)
{
    if (!*mirror)
        *mirror = calloc(1, sizeof **mirror);
    cw_mirror *m = *mirror;
    if (!m)
        return CW_OUT_OF_MEMORY(error, "starting the device");
    if (!m->gpu)
        CW_TRY(cw_gpu_create(&m->gpu, error));
    if (m->snapshot != snapshot)
        CW_TRY(refresh(m, robot, snapshot, error));
    cw_query on_device = *query;
    on_device.robot.tree = m->robot;
    on_device.scene = m->scene;
    return cw_gpu_run(m->gpu, &on_device, batch, cw_robot_dof(robot), error);
}

void cw_mirror_destroy(cw_mirror *mirror)
{
    if (mirror && mirror->gpu) {
        (void)cw_gpu_wait(mirror->gpu, NULL);
        forget_scene(mirror);
        forget_shapes(mirror);
        cw_gpu_destroy(mirror->gpu);
    }
    free(mirror);
}
