#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    MAX_THREADS = 256,
    /* Ample for any range, and small enough that the C library keeps the stacks for the next loop.
     */
    STACK_BYTES = 1 << 21
};

typedef struct shared_loop {
    atomic_size_t next;
    size_t count, grain;
    cw_range_fn *run;
    void *context;
} shared_loop;

uint32_t cw_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

uint32_t cw_threads_for(size_t count, size_t grain, uint32_t threads)
{
    const size_t ranges = (count + grain - 1) / grain;
    if (ranges <= 1)
        return 1;
    threads = threads ? threads : cw_core_count();
    threads = threads < MAX_THREADS ? threads : MAX_THREADS;
    return ranges < threads ? (uint32_t)ranges : threads;
}

static void *take_ranges(void *argument)
{
    shared_loop *loop = argument;
    for (;;) {
        const size_t begin = atomic_fetch_add(&loop->next, loop->grain);
        if (begin >= loop->count)
            return NULL;
        const size_t left = loop->count - begin;
        loop->run(loop->context, begin, begin + (left < loop->grain ? left : loop->grain));
    }
}

void cw_parallel_for(size_t count, size_t grain, uint32_t threads, cw_range_fn *run, void *context)
{
    shared_loop loop = {.count = count, .grain = grain, .run = run, .context = context};
    threads = cw_threads_for(count, grain, threads);
    pthread_attr_t attributes;
    if (threads == 1 || pthread_attr_init(&attributes) != 0) {
        take_ranges(&loop);
        return;
    }
    (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);

    pthread_t others[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < threads &&
           pthread_create(&others[started], &attributes, take_ranges, &loop) == 0)
        started++;
    take_ranges(&loop);
    while (started > 0)
        pthread_join(others[--started], NULL);
    pthread_attr_destroy(&attributes);
}
