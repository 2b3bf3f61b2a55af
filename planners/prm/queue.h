/* States or motions that are gathered and then checked together. */
#ifndef CW_PLANNERS_PRM_QUEUE_H
#define CW_PLANNERS_PRM_QUEUE_H

#include "planners/core/search.h"

/* Starts as zeros, and can be used again and again. */
typedef struct cw_queue {
    size_t count;
    size_t width;   /* doubles in an item: one state, or two */
    double *values; /* for the caller to fill */
    uint8_t *verdicts;
    size_t value_capacity;
    size_t verdict_capacity;
} cw_queue;

/* Forgets the items and makes room for `count` of `states` states each. False if the search has
 * failed. */
bool cw_queue_resize(cw_search *search, cw_queue *queue, size_t count, size_t states);

static inline double *cw_queue_at(const cw_queue *queue, size_t index)
{
    return queue->values + index * queue->width;
}

/* Writes the verdicts. False if the search has failed. */
bool cw_queue_check(cw_search *search, cw_queue *queue);

static inline bool cw_queue_is_free(const cw_queue *queue, size_t index)
{
    return queue->verdicts[index] == CW_VERDICT_FREE;
}

void cw_queue_free(cw_queue *queue);

#endif
