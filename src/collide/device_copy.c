#include "collide/device_copy.h"

#include "base/fail.h"
#include "collide/gpu.h"

#include <stdlib.h>

/* A shape, retained, and its tree with the device's pointers. */
typedef struct resident {
    cw_shape *shape;
    cw_tree tree;
} resident;

struct cw_device_copy {
    cw_gpu *gpu;
    resident *shapes; /* sorted by address */
    size_t shape_count;
    cw_snapshot *snapshot; /* retained; NULL unless `scene` is complete */
    cw_layout scene;
    cw_tree robot; /* a rigid one */
    cw_arm arm;
    const cw_joint *joints;
    const cw_joint_limits *limits;
    const cw_touch *touches;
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
    cw_gpu_free(tree->spheres);
    cw_gpu_free(tree->solids);
    cw_gpu_free(tree->cells);
    *tree = (cw_tree){0};
}

static cw_status upload_tree(cw_gpu *gpu, resident *r, cw_error *error)
{
    const cw_tree *host = &r->shape->tree;
    const void *boxes = NULL;
    const void *pieces = NULL;
    const void *spheres = NULL;
    const void *solids = NULL;
    const void *cells = NULL;
    cw_status status =
        cw_gpu_upload(gpu, host->boxes, r->shape->box_count * sizeof(cw_box), &boxes, error);
    if (status == CW_OK && host->spheres)
        status = cw_gpu_upload(gpu, host->spheres, host->spheres->bytes, &spheres, error);
    if (status == CW_OK && host->pieces)
        status = cw_gpu_upload(gpu, host->pieces, r->shape->piece_count * sizeof(cw_piece), &pieces,
                               error);
    if (status == CW_OK && host->cells)
        status = cw_gpu_upload(gpu, host->cells, cw_cells_bytes(host->cells), &cells, error);
    if (status == CW_OK && host->solids)
        status = cw_gpu_upload(gpu, host->solids, host->solids->bytes, &solids, error);
    r->tree = *host;
    r->tree.boxes = boxes;
    r->tree.pieces = pieces;
    r->tree.spheres = spheres;
    r->tree.solids = solids;
    r->tree.cells = cells;
    if (status != CW_OK)
        evict(&r->tree);
    return status;
}

static void forget_scene(cw_device_copy *device_copy)
{
    cw_gpu_free(device_copy->scene.objects);
    cw_gpu_free(device_copy->scene.boxes);
    cw_gpu_free(device_copy->joints);
    cw_gpu_free(device_copy->limits);
    cw_gpu_free(device_copy->arm.parts);
    cw_gpu_free(device_copy->arm.pairs);
    cw_gpu_free(device_copy->arm.tables);
    cw_gpu_free(device_copy->touches);
    device_copy->scene = (cw_layout){0};
    device_copy->arm = (cw_arm){0};
    device_copy->joints = NULL;
    device_copy->limits = NULL;
    device_copy->touches = NULL;
    cw_snapshot_release(device_copy->snapshot);
    device_copy->snapshot = NULL;
}

static void forget_shapes(cw_device_copy *device_copy)
{
    for (size_t i = 0; i < device_copy->shape_count; i++) {
        evict(&device_copy->shapes[i].tree);
        cw_shape_release(device_copy->shapes[i].shape);
    }
    free(device_copy->shapes);
}

/* Lists the shapes in use, each once, taking over the trees that are already on the device. */
static cw_status list_shapes(cw_device_copy *device_copy, const cw_robot *robot,
                             const cw_snapshot *snapshot, cw_error *error)
{
    const size_t objects = snapshot->scene.object_count;
    const size_t total = objects + robot->definition.part_count;
    resident *shapes = calloc(total, sizeof *shapes);
    if (!shapes)
        return CW_OUT_OF_MEMORY(error, "sending the world to the device");
    for (size_t i = 0; i < total; i++)
        shapes[i].shape =
            i < objects ? snapshot->entries[i].shape : robot->definition.parts[i - objects].shape;
    qsort(shapes, total, sizeof *shapes, by_address);

    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        cw_shape *shape = shapes[i].shape;
        if (count > 0 && shapes[count - 1].shape == shape)
            continue;
        cw_retain(&shape->references);
        resident *old = find(device_copy->shapes, device_copy->shape_count, shape);
        shapes[count++] = old ? *old : (resident){.shape = shape};
        if (old)
            old->tree = (cw_tree){0};
    }
    forget_shapes(device_copy);
    device_copy->shapes = shapes;
    device_copy->shape_count = count;
    return CW_OK;
}

static cw_status upload_scene(cw_device_copy *device_copy, const cw_snapshot *snapshot,
                              cw_error *error)
{
    const cw_layout *host = &snapshot->scene;
    if (host->object_count == 0)
        return CW_OK;
    cw_object *objects = malloc(host->object_count * sizeof *objects);
    if (!objects)
        return CW_OUT_OF_MEMORY(error, "sending the world to the device");
    for (uint32_t i = 0; i < host->object_count; i++) {
        objects[i] = host->objects[i];
        objects[i].tree =
            find(device_copy->shapes, device_copy->shape_count, snapshot->entries[i].shape)->tree;
    }
    const void *sent = NULL;
    const void *boxes = NULL;
    cw_status status = cw_gpu_upload(device_copy->gpu, objects,
                                     host->object_count * sizeof *objects, &sent, error);
    free(objects);
    if (status == CW_OK)
        status = cw_gpu_upload(device_copy->gpu, host->boxes, snapshot->box_count * sizeof(cw_box),
                               &boxes, error);
    device_copy->scene = *host;
    device_copy->scene.objects = sent;
    device_copy->scene.boxes = boxes;
    return status;
}

static cw_status upload_arm(cw_device_copy *device_copy, const cw_robot *robot,
                            const cw_query *query, cw_error *error)
{
    const cw_arm *host = &query->arm;
    cw_arm_part *parts = malloc(host->part_count * sizeof *parts);
    if (!parts)
        return CW_OUT_OF_MEMORY(error, "sending the robot to the device");
    for (uint32_t i = 0; i < host->part_count; i++) {
        parts[i] = host->parts[i];
        parts[i].tree =
            find(device_copy->shapes, device_copy->shape_count, robot->definition.parts[i].shape)
                ->tree;
    }
    const void *arrays[] = {parts, query->robot.frames.joints, host->pairs,
                            query->robot.frames.limits, host->tables};
    const size_t bytes[] = {
        host->part_count * sizeof *parts, query->robot.frames.joint_count * sizeof(cw_joint),
        host->pair_count * sizeof(cw_pair), robot->dof * sizeof(cw_joint_limits),
        host->table_count * sizeof(cw_pair_table)};
    const void *sent[5] = {NULL};
    cw_status status = CW_OK;
    for (int i = 0; i < 5 && status == CW_OK; i++)
        status = bytes[i] ? cw_gpu_upload(device_copy->gpu, arrays[i], bytes[i], &sent[i], error)
                          : CW_OK;
    free(parts);
    device_copy->robot = robot->body.tree;
    device_copy->arm = *host;
    device_copy->arm.parts = sent[0];
    device_copy->joints = sent[1];
    device_copy->arm.pairs = sent[2];
    device_copy->limits = sent[3];
    device_copy->arm.tables = sent[4];
    return status;
}

static cw_status upload_touches(cw_device_copy *device_copy, const cw_query *query, cw_error *error)
{
    const void *sent = NULL;
    const size_t bytes = query->touch_count * sizeof(cw_touch);
    const cw_status status =
        bytes ? cw_gpu_upload(device_copy->gpu, query->touches, bytes, &sent, error) : CW_OK;
    device_copy->touches = sent;
    return status;
}

static cw_status refresh(cw_device_copy *device_copy, const cw_robot *robot, cw_snapshot *snapshot,
                         const cw_query *query, cw_error *error)
{
    CW_TRY(cw_gpu_wait(device_copy->gpu, error));
    forget_scene(device_copy);
    CW_TRY(list_shapes(device_copy, robot, snapshot, error));
    for (size_t i = 0; i < device_copy->shape_count; i++)
        if (!device_copy->shapes[i].tree.boxes)
            CW_TRY(upload_tree(device_copy->gpu, &device_copy->shapes[i], error));
    CW_TRY(upload_scene(device_copy, snapshot, error));
    CW_TRY(upload_touches(device_copy, query, error));
    if (robot->arm.part_count > 0)
        CW_TRY(upload_arm(device_copy, robot, query, error));
    else
        device_copy->robot =
            find(device_copy->shapes, device_copy->shape_count, robot->definition.parts->shape)
                ->tree;
    cw_retain(&snapshot->references);
    device_copy->snapshot = snapshot;
    return CW_OK;
}

cw_status cw_device_copy_prepare(cw_device_copy **device_copy, const cw_robot *robot,
                                 cw_snapshot *snapshot, cw_query *query, cw_gpu **gpu,
                                 cw_error *error)
{
    if (!*device_copy)
        *device_copy = calloc(1, sizeof **device_copy);
    cw_device_copy *m = *device_copy;
    if (!m)
        return CW_OUT_OF_MEMORY(error, "starting the device");
    if (!m->gpu)
        CW_TRY(cw_gpu_create(&m->gpu, error));
    if (m->snapshot != snapshot)
        CW_TRY(refresh(m, robot, snapshot, query, error));
    query->robot.tree = m->robot;
    query->robot.frames.joints = m->joints;
    query->robot.frames.limits = m->limits;
    query->arm = m->arm;
    query->touches = m->touches;
    query->scene = m->scene;
    *gpu = m->gpu;
    return CW_OK;
}

cw_status cw_device_copy_run(cw_device_copy **device_copy, const cw_robot *robot,
                             cw_snapshot *snapshot, const cw_query *query, const cw_batch *batch,
                             cw_error *error)
{
    cw_gpu *gpu;
    cw_query on_device = *query;
    CW_TRY(cw_device_copy_prepare(device_copy, robot, snapshot, &on_device, &gpu, error));
    return cw_gpu_run(gpu, &on_device, batch, cw_robot_dof(robot), error);
}

cw_gpu *cw_device_copy_gpu(const cw_device_copy *device_copy)
{
    return device_copy ? device_copy->gpu : NULL;
}

void cw_device_copy_destroy(cw_device_copy *device_copy)
{
    if (device_copy && device_copy->gpu) {
        (void)cw_gpu_wait(device_copy->gpu, NULL);
        forget_scene(device_copy);
        forget_shapes(device_copy);
        cw_gpu_destroy(device_copy->gpu);
    }
    free(device_copy);
}
