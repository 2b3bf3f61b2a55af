#include "planners/prm/queue.h"

#include "base/array.h"

bool cw_queue_resize(cw_search *search, cw_queue *queue, size_t count, size_t states)
{
    queue->count = 0;
    queue->width = states * search->space.dof;
    double *values = cw_room_for(queue->values, &queue->value_capacity, count * queue->width + 1,
                                 sizeof *values);
    if (!cw_search_allocated(search, values != NULL))
        return false;
    queue->values = values;
    uint8_t *verdicts = cw_room_for(queue->verdicts, &queue->verdict_capacity, count + 1, 1);
    if (!cw_search_allocated(search, verdicts != NULL))
        return false;
    queue->verdicts = verdicts;
    queue->count = count;
    return search->status == CW_OK;
}

bool cw_queue_check(cw_search *search, cw_queue *queue)
{
    if (search->status != CW_OK)
        return false;
    cw_batch batch = CW_BATCH_INIT;
    batch.count = queue->count;
    batch.from = queue->values;
    batch.to = queue->width > search->space.dof ? queue->values + search->space.dof : NULL;
    batch.stride = queue->width;
    batch.verdicts = queue->verdicts;
    search->info.checks += queue->count;
    search->status = cw_check_batch(search->checker, &batch, search->error);
    return search->status == CW_OK;
}

void cw_queue_free(cw_queue *queue)
{
    free(queue->values);
    free(queue->verdicts);
    *queue = (cw_queue){0};
}
