#define CW_DOUBLE
#include "proof/record/bodies.h"

#include "base/fail.h"
#include "model/robot/robot.h"
#include "shape/tree.h"

#include <stdlib.h>

static void write_piece(const cw_shape *shape, uint32_t index, cw_proof *proof)
{
    if (shape->contents.kind != CW_SHAPE_MAP) {
        cw_proof_put(proof, piece_source(&shape->tree, index), 4);
        return;
    }
    const cw_piece *piece = &shape->tree.pieces[index];
    for (int side = -1; side <= 1; side += 2)
        for (int k = 0; k < 3; k++) {
            const double face = piece->centre[k] + side * piece->vertex[k][k];
            cw_proof_put(proof, (uint64_t)llround(face / shape->contents.cell_size), 4);
        }
}

static uint32_t write_leaves(const cw_shape *shape, uint32_t index, uint32_t *held, cw_proof *proof)
{
    const cw_box *box = &shape->tree.boxes[index];
    held[index] = box_count(box) == 0;
    if (box_count(box) == 0)
        write_piece(shape, box_first(box), proof);
    for (uint32_t i = 0; i < box_count(box); i++)
        held[index] += write_leaves(shape, box_first(box) + i, held, proof);
    return held[index];
}

static cw_status write_order(cw_ordered *body, size_t number, const cw_shape *shape,
                             cw_proof *proof, cw_error *error)
{
    body->number = (uint32_t)number;
    body->held = malloc(shape->box_count * sizeof *body->held);
    if (!body->held)
        return CW_OUT_OF_MEMORY(error, "recording a proof");
    cw_proof_put(proof, shape->piece_count, 4);
    write_leaves(shape, 0, body->held, proof);
    return CW_OK;
}

/* A snapshot has the maps that wall in their free space first, and lacks objects with no pieces. */
static cw_status write_locked(cw_bodies *bodies, cw_checker *checker, cw_proof *proof,
                              cw_error *error)
{
    const cw_definition *robot = &checker->robot->definition;
    const cw_world *world = checker->world;
    if (!cw_world_is_as(checker->world, checker->snapshot))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the world changed while the path was checked");
    cw_proof_put(proof, robot->part_count + cw_index_count(&world->index), 4);
    for (size_t i = 0; i < robot->part_count; i++)
        CW_TRY(write_order(&bodies->parts[i], i, robot->parts[i].shape, proof, error));
    cw_ordered *next_map = bodies->objects;
    cw_ordered *next_other = bodies->objects + checker->query.scene.map_count;
    for (size_t i = 0; i < cw_index_count(&world->index); i++) {
        const cw_shape *shape = cw_index_at(&world->index, i)->shape;
        if (shape->piece_count == 0)
            cw_proof_put(proof, 0, 4);
        else
            CW_TRY(write_order(shape->tree.cells ? next_map++ : next_other++, robot->part_count + i,
                               shape, proof, error));
    }
    return CW_OK;
}

cw_status cw_bodies_write(cw_bodies *bodies, cw_checker *checker, cw_proof *proof, cw_error *error)
{
    const size_t parts = checker->robot->definition.part_count;
    const size_t count = parts + checker->query.scene.object_count;
    cw_ordered *all = calloc(count, sizeof *all);
    if (!all)
        return CW_OUT_OF_MEMORY(error, "recording a proof");
    *bodies = (cw_bodies){all, all + parts, count};
    cw_lock(&checker->world->lock);
    const cw_status status = write_locked(bodies, checker, proof, error);
    cw_unlock(&checker->world->lock);
    return status;
}

void cw_bodies_clear(cw_bodies *bodies)
{
    for (size_t i = 0; i < bodies->count; i++)
        free(bodies->parts[i].held);
    free(bodies->parts);
}
