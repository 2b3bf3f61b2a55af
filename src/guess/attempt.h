/* The state of one attempt at a path, and how it judges a motion. */
#ifndef CW_GUESS_ATTEMPT_H
#define CW_GUESS_ATTEMPT_H

#include "base/random.h"
#include "guess/job.h"
#include "guess/probe.h"

/* An end may be nearer to something than the clearance. The room that is asked for then widens by
 * this share of the distance from it. */
#define WIDENING 0.02F

typedef struct attempt {
    probe probe;
    const cw_guess_job *job;
    const cw_guess_coordinate *coordinates;
    uint32_t dof;
    float spacing;
    const float *ends;
    bool narrows[2]; /* some pair has less room at the start; at a goal */
    cw_random random;
    float *floats;       /* not yet handed out */
    float *path, *trial; /* CW_PATH_ROOM states each */
    uint32_t count;      /* of the path */
} attempt;

CW_INLINE float *attempt_take(attempt *a, size_t count)
{
    a->floats += count;
    return a->floats - count;
}

CW_INLINE float attempt_random(attempt *a)
{
    return (float)(cw_random_next(&a->random) >> 40) * 0x1p-24F;
}

CW_INLINE float *state_at(const attempt *a, const float *states, uint32_t index)
{
    return (float *)states + (size_t)index * a->dof;
}

CW_INLINE void copy_states(const attempt *a, float *to, const float *from, uint32_t count)
{
    TEAM_FOR(k, count * a->dof)
    to[k] = from[k];
}

CW_INLINE void blend_states(const attempt *a, float *out, const float *from, const float *to,
                            float share)
{
    TEAM_FOR(k, a->dof)
    out[k] = from[k] + share * (to[k] - from[k]);
}

/* In the planners' metric, from `point` to each lane's state of a motion. */
CW_INLINE lanes distance_along(const attempt *a, const float *point, const float *from,
                               const float *to, lanes time)
{
    lanes squared = lanes_of(0);
    for (uint32_t k = 0; k < a->dof; k++) {
        const lanes change =
            (from[k] - point[k] + time * (to[k] - from[k])) * a->coordinates[k].lever;
        squared += change * change;
    }
    return lanes_sqrt(squared);
}

CW_INLINE float distance_between(const attempt *a, const float *from, const float *to)
{
    float squared = 0;
    for (uint32_t k = 0; k < a->dof; k++) {
        const float change = (to[k] - from[k]) * a->coordinates[k].lever;
        squared += change * change;
    }
    return real_sqrt(squared);
}

CW_INLINE uint32_t states_are_near(attempt *a, const float *from, const float *to, lanes time)
{
    lanes *widening = a->probe.widening;
    widening[0] = widening[1] = lanes_of(INFINITY);
    for (uint32_t end = 0; end <= a->job->goal_count; end++)
        if (a->narrows[end > 0])
            widening[end > 0] =
                lanes_min(widening[end > 0],
                          WIDENING * distance_along(a, state_at(a, a->ends, end), from, to, time));
    return probe_states(&a->probe, from, to, time);
}

/* A time in (0, 1] at which a motion is too near something, or -1. The states that are tried first
 * are spread over all of it. */
CW_OUTLINE float time_too_near(attempt *a, const float *from, const float *to)
{
    const float passes =
        ceilf(real_min(distance_between(a, from, to) / a->spacing, 4096) / TEAM_LANES);
    const uint32_t count = passes > 1 ? (uint32_t)passes : 1;
    const float step = 1 / (float)(count * TEAM_LANES);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t skipped = i % 2 ? count / 2 + i / 2 + count % 2 : i / 2;
        const lanes time = 1.0F - (team_counting() * (float)count + (float)skipped) * step;
        const uint32_t near = states_are_near(a, from, to, time);
        if (near)
            return team_at(time, highest_bit(near));
    }
    return -1;
}

CW_INLINE bool looks_clear(attempt *a, const float *from, const float *to)
{
    return time_too_near(a, from, to) < 0;
}

/* Finds how much room each pair has at the ends, up to `most`, and for two links that much more
 * than their overshoot. */
CW_INLINE void measure_ends(attempt *a, float most)
{
    probe *p = &a->probe;
    const cw_guess_model *model = p->model;
    p->most_spare = most + model->most_overshoot;
    TEAM_FOR(i, model->pair_count)
    {
        cw_spare *spare = &p->spares[i];
        spare->most = most + (i < model->world_pair_count ? 0 : model->pairs[i].overshoot);
        spare->at_ends[0] = spare->at_ends[1] = spare->most;
    }
    for (uint32_t end = 0; end <= a->job->goal_count; end++) {
        const float *state = state_at(a, a->ends, end);
        p->measured_end = end > 0;
        p->widening[end > 0] = lanes_of(0);
        p->widening[end == 0] = lanes_of(INFINITY);
        probe_states(p, state, state, lanes_of(0));
    }
    p->measured_end = -1;
    p->most_spare = most;
}

/* The share of a pair's overshoot that it may still be excused, after its misses. */
CW_INLINE float excused_share(const cw_guess_job *job, const cw_guess_pair *pair)
{
    float share = 1;
    for (uint32_t i = 0; i < job->miss_count; i++)
        if (job->misses[i][0] == pair->link && job->misses[i][1] == pair->other_link)
            share /= 4;
    return share;
}

/* Gives each pair the clearance, but for what the ends lack of it. The gap of spheres that slide
 * past something varies by their overshoot where the true one does not. So they get some leeway
 * beside a tight end, and all of it for two links that are near at both ends, as at a wrist. */
CW_INLINE void set_spares(attempt *a)
{
    const cw_guess_model *model = a->probe.model;
    const float clearance = a->job->clearance, rounding = 1e-4F * model->reach;
    measure_ends(a, clearance + 2 * rounding);
    for (uint32_t i = 0; i < model->pair_count; i++) {
        cw_spare spare = a->probe.spares[i];
        const float overshoot = model->pairs[i].overshoot * excused_share(a->job, &model->pairs[i]);
        const float widest = real_max(spare.at_ends[0], spare.at_ends[1]);
        spare.most =
            i < model->world_pair_count || overshoot == 0
                ? clearance
                : real_min(real_max(widest - overshoot, -model->pairs[i].overshoot), clearance);
        for (int end = 0; end < 2; end++) {
            const float gap = spare.at_ends[end] - rounding;
            if (gap >= spare.most)
                continue;
            spare.at_ends[end] =
                real_min(gap, real_max(gap - a->job->leeway * overshoot, -overshoot));
            a->narrows[end] = true;
        }
        TEAM_FOR(once, 1)
        a->probe.spares[i] = spare;
    }
}

#endif
