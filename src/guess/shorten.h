/* Shortening a path on guesses. A cut straightens some or all of the joints between two points of
 * the path. Most joints are not what an obstacle hinders, so those of only some succeed far more
 * often. Lengths here count every joint alike, as the time that a motion takes does. */
#ifndef CW_GUESS_SHORTEN_H
#define CW_GUESS_SHORTEN_H

#include "guess/attempt.h"

#define CUTS 128         /* that are drawn; those that would save too little are not tried */
#define WHOLE_SHARE 0.3F /* of the cuts, which straighten every joint */
#define HALF_SHARE 0.3F  /* which go only half of the way */

/* Shares of the path's length. */
#define FIRST_SAVING 0.06F
#define LAST_SAVING 0.006F
#define STATE_PRICE 0.005F

CW_INLINE float travel_between(const attempt *a, const float *from, const float *to)
{
    float squared = 0;
    for (uint32_t k = 0; k < a->dof; k++) {
        const float change = (to[k] - from[k]) / a->coordinates[k].turn;
        squared += change * change;
    }
    return real_sqrt(squared);
}

/* Writes the length of the path up to each state, and returns the whole. */
CW_INLINE float measure_path(const attempt *a, float *along)
{
    float length = 0;
    for (uint32_t i = 0; i < a->count; i++) {
        if (i > 0)
            length += travel_between(a, state_at(a, a->path, i - 1), state_at(a, a->path, i));
        TEAM_FOR(once, 1)
        along[i] = length;
    }
    return length;
}

/* Puts the first `count` states of the trial between states `before` and `after` of the path. */
CW_INLINE void splice_trial(attempt *a, uint32_t before, uint32_t after, uint32_t count)
{
    const uint32_t rest = a->count - after;
    copy_states(a, state_at(a, a->trial, count), state_at(a, a->path, after), rest);
    copy_states(a, state_at(a, a->path, before + 1), a->trial, count + rest);
    a->count = before + 1 + count + rest;
}

/* Joins each state to a far later one. Each try spans two thirds of the last. */
CW_INLINE void skip_states(attempt *a)
{
    for (uint32_t from = 0; from + 2 < a->count; from++)
        for (uint32_t span = a->count - 1 - from; span > 1; span = 2 * span / 3)
            if (looks_clear(a, state_at(a, a->path, from), state_at(a, a->path, from + span))) {
                splice_trial(a, from, from + span, 0);
                break;
            }
}

/* A point of the path, on the segment from state `index`. */
typedef struct place {
    uint32_t index;
    float share, along;
} place;

/* One that is near a state is moved to it, since each further state costs a proof. */
CW_INLINE place draw_place(attempt *a, const float *along)
{
    const float length = along[a->count - 1];
    place at = {0, 0, attempt_random(a) * length};
    while (at.index + 2 < a->count && along[at.index + 1] < at.along)
        at.index++;
    const float span = along[at.index + 1] - along[at.index];
    at.share = (at.along - along[at.index]) / span;
    if (!(real_abs(at.share - 0.5F) < 0.25F)) {
        at.index += at.share > 0.5F;
        at.share = 0;
        at.along = along[at.index];
    }
    return at;
}

CW_INLINE void write_place(const attempt *a, place at, float *out)
{
    blend_states(a, out, state_at(a, a->path, at.index),
                 state_at(a, a->path, at.index + (at.share > 0)), at.share);
}

/* Makes a trial from one place to another: both, and the states between, in which the joints of
 * `straight` have gone `pull` of the way to the line. Returns its number of states. */
CW_INLINE uint32_t make_trial(attempt *a, const float *along, place enter, place leave,
                              uint64_t straight, float pull)
{
    const uint32_t inner =
        ~straight || pull < 1 ? leave.index + (leave.share > 0) - enter.index - 1 : 0;
    float *first = a->trial, *last = state_at(a, a->trial, inner + 1);
    write_place(a, enter, first);
    write_place(a, leave, last);
    for (uint32_t i = 1; i <= inner; i++) {
        const float share = (along[enter.index + i] - enter.along) / (leave.along - enter.along);
        const float *old = state_at(a, a->path, enter.index + i);
        float *state = state_at(a, a->trial, i);
        TEAM_FOR(k, a->dof)
        {
            const float line = first[k] + share * (last[k] - first[k]);
            state[k] = straight >> k % 64 & 1 ? old[k] + pull * (line - old[k]) : old[k];
        }
    }
    return inner + 2;
}

CW_INLINE bool trial_looks_clear(attempt *a, uint32_t count)
{
    for (uint32_t i = count - 1; i > 0; i--)
        if (!looks_clear(a, state_at(a, a->trial, i - 1), state_at(a, a->trial, i)))
            return false;
    return true;
}

/* Tries a random cut if it would save `least`, less a price for each state that it adds. Returns
 * whether it has taken it. */
CW_INLINE bool cut_corner(attempt *a, const float *along, float least)
{
    const place one = draw_place(a, along), other = draw_place(a, along);
    const place enter = one.along < other.along ? one : other;
    const place leave = one.along < other.along ? other : one;
    const uint32_t after = leave.index + (leave.share > 0);
    if (after < enter.index + 2)
        return false;
    const float kind = attempt_random(a);
    const uint64_t straight = kind < WHOLE_SHARE ? UINT64_MAX : cw_random_next(&a->random);
    const float pull = attempt_random(a) < HALF_SHARE ? 0.5F : 1;
    const uint32_t count = make_trial(a, along, enter, leave, straight, pull);
    const uint32_t dropped = enter.share > 0 ? 0 : 1;
    const uint32_t kept = count - dropped - (leave.share > 0 ? 0 : 1);
    const float added = (float)kept - (float)(after - enter.index - 1);
    float saving = leave.along - enter.along - STATE_PRICE * along[a->count - 1] * added;
    for (uint32_t i = 1; i < count; i++)
        saving -= travel_between(a, state_at(a, a->trial, i - 1), state_at(a, a->trial, i));
    if (!(saving > least) || (float)a->count + added > CW_PATH_ROOM - 2 ||
        !trial_looks_clear(a, count))
        return false;
    a->trial = state_at(a, a->trial, dropped);
    splice_trial(a, enter.index, after, kept);
    a->trial -= (size_t)dropped * a->dof;
    return true;
}

/* The least saving falls from cut to cut, so that the large ones are made first. */
CW_INLINE void shorten_path(attempt *a)
{
    float *along = attempt_take(a, CW_PATH_ROOM);
    skip_states(a);
    float length = measure_path(a, along), share = FIRST_SAVING;
    const float fall = powf(LAST_SAVING / share, 1.0F / CUTS);
    for (int cut = 0; cut < CUTS && a->count > 2; cut++) {
        if (cut_corner(a, along, share * length))
            length = measure_path(a, along);
        share *= fall;
    }
    skip_states(a);
}

#endif
