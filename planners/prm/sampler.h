/* Drawing free states in batches, everywhere or in narrow passages.
 *
 * Each function makes a number of tries and appends those that succeed to `out`. It uses `queue`
 * for its checks. */
#ifndef CW_PLANNERS_PRM_SAMPLER_H
#define CW_PLANNERS_PRM_SAMPLER_H

#include "planners/prm/queue.h"

void cw_sample_uniform(cw_search *search, cw_queue *queue, size_t tries, cw_states *out);

/* The bridge test of Hsu, Jiang, Reif and Sun (2003): a free state halfway between two blocked
 * ones that lie close together. Few tries succeed, and those that do are in tight places. */
void cw_sample_bridges(cw_search *search, cw_queue *queue, size_t tries, cw_states *out);

/* Moves each of the states in `queue` a short way at random. It follows a passage from states that
 * are already in it. */
void cw_sample_around(cw_search *search, cw_queue *queue, cw_states *out);

#endif
