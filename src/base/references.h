/* Reference counts. */
#ifndef CW_BASE_REFERENCES_H
#define CW_BASE_REFERENCES_H

#include <stdatomic.h>
#include <stdbool.h>

typedef atomic_size_t cw_references;

static inline void cw_retain(cw_references *count)
{
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
}

/* Returns true if that was the last reference. */
static inline bool cw_drop(cw_references *count)
{
    return atomic_fetch_sub_explicit(count, 1, memory_order_acq_rel) == 1;
}

#endif
