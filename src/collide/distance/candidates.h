/* The pairs of bodies that a search has yet to rule out, as a heap with the nearest on top. */
#ifndef CW_COLLIDE_DISTANCE_CANDIDATES_H
#define CW_COLLIDE_DISTANCE_CANDIDATES_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MOST_CANDIDATES = 512
};

/* What a candidate's bound comes from. Each costs more than the one before, and is tighter. */
typedef enum bound_kind {
    BOUND_SCENE_BOX, /* round several objects */
    BOUND_BALLS,
    BOUND_BOXES,
    BOUND_HULLS
} bound_kind;

typedef struct candidate {
    double gap;  /* no more than the distance */
    double kept; /* what the clearance is less than the distance by; of a scene's box, at most */
    uint32_t pair;
    uint32_t other; /* an object, OWN_PART, or a box of the scene */
    bound_kind kind;
    bool rests; /* so it counts only if it is blocked */
} candidate;

typedef struct candidates {
    uint32_t count;
    candidate heap[MOST_CANDIDATES];
} candidates;

static inline bool is_nearer(const candidate *a, const candidate *b)
{
    return a->gap - a->kept < b->gap - b->kept;
}

/* There must be room. */
static inline void candidates_push(candidates *all, const candidate *c)
{
    uint32_t place = all->count++;
    for (; place > 0 && is_nearer(c, &all->heap[(place - 1) / 2]); place = (place - 1) / 2)
        all->heap[place] = all->heap[(place - 1) / 2];
    all->heap[place] = *c;
}

static inline candidate candidates_pop(candidates *all)
{
    const candidate top = all->heap[0], last = all->heap[--all->count];
    uint32_t place = 0;
    for (uint32_t child; (child = 2 * place + 1) < all->count; place = child) {
        child += child + 1 < all->count && is_nearer(&all->heap[child + 1], &all->heap[child]);
        if (!is_nearer(&all->heap[child], &last))
            break;
        all->heap[place] = all->heap[child];
    }
    all->heap[place] = last;
    return top;
}

#endif
