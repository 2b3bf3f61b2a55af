/* Sharing a loop among threads. */
#ifndef CW_BASE_PARALLEL_H
#define CW_BASE_PARALLEL_H

#include <clearway/base.h>

typedef void cw_range_fn(void *context, size_t begin, size_t end);

/* The cores that this process may run on. */
uint32_t cw_core_count(void);

/* Calls `run` on ranges of at most `grain` that together cover [0, count), from up to `threads`
 * threads (0: one per core), the caller among them. It cannot fail: work that a thread could not
 * be started for is done by the others. A range should take a few microseconds at least. Any thread
 * may call it at any time, from `run` or a forked child too, but `run` must not fork. */
void cw_parallel_for(size_t count, size_t grain, uint32_t threads, cw_range_fn *run, void *context);

/* How many threads that would use. */
uint32_t cw_threads_for(size_t count, size_t grain, uint32_t threads);

#endif
