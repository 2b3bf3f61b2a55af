#include "planners/prm/sampler.h"

#include <math.h>

/* No one length suits every passage, so steps spread evenly over the octaves below the longest,
 * which is a share of the way to a uniform state. */
static const double longest_step = 0.5;
static const double step_octaves = 4;

/* `to` may be `from`. */
static void step_at_random(cw_search *search, const double *from, double *to)
{
    double *aim = search->scratch;
    cw_space_sample(&search->space, &search->random, aim);
    cw_space_hold_some(&search->space, &search->random, from, aim);
    const double share = longest_step * exp2(-cw_random_real(&search->random, 0, step_octaves));
    cw_space_interpolate(&search->space, from, aim, share, to);
}

static bool draw(cw_search *search, cw_queue *queue, size_t count)
{
    if (!cw_queue_resize(search, queue, count, 1))
        return false;
    for (size_t i = 0; i < count; i++)
        cw_space_sample(&search->space, &search->random, cw_queue_at(queue, i));
    return true;
}

static void keep(cw_search *search, cw_queue *queue, bool free_ones, cw_states *out)
{
    if (!cw_queue_check(search, queue))
        return;
    for (size_t i = 0; i < queue->count; i++)
        if (cw_queue_is_free(queue, i) == free_ones &&
            !cw_search_allocated(search, cw_states_append(out, cw_queue_at(queue, i))))
            return;
}

void cw_sample_uniform(cw_search *search, cw_queue *queue, size_t tries, cw_states *out)
{
    if (draw(search, queue, tries))
        keep(search, queue, true, out);
}

/* Leaves in `queue` the middles of bridges from the blocked states `blocked_ends`. */
static bool span(cw_search *search, cw_queue *queue, const cw_states *blocked_ends)
{
    if (!cw_queue_resize(search, queue, blocked_ends->count, 1))
        return false;
    for (size_t i = 0; i < blocked_ends->count; i++)
        step_at_random(search, cw_states_at(blocked_ends, i), cw_queue_at(queue, i));
    if (!cw_queue_check(search, queue))
        return false;
    queue->count = 0;
    for (size_t i = 0; i < blocked_ends->count; i++)
        if (!cw_queue_is_free(queue, i))
            cw_space_interpolate(&search->space, cw_states_at(blocked_ends, i),
                                 cw_queue_at(queue, i), 0.5, cw_queue_at(queue, queue->count++));
    return true;
}

void cw_sample_bridges(cw_search *search, cw_queue *queue, size_t tries, cw_states *out)
{
    cw_states blocked_ends = {.dof = search->space.dof};
    if (draw(search, queue, tries))
        keep(search, queue, false, &blocked_ends);
    if (span(search, queue, &blocked_ends))
        keep(search, queue, true, out);
    cw_states_free(&blocked_ends);
}

void cw_sample_around(cw_search *search, cw_queue *queue, cw_states *out)
{
    for (size_t i = 0; i < queue->count; i++)
        step_at_random(search, cw_queue_at(queue, i), cw_queue_at(queue, i));
    keep(search, queue, true, out);
}
