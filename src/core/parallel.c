#include "core/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    MAX_HALVINGS = 8,
    MAX_THREADS = 1 << MAX_HALVINGS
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

static void take_ranges(shared_loop *loop)
{
    for (;;) {
        const size_t begin = atomic_fetch_add(&loop->next, loop->grain);
        if (begin >= loop->count)
            return;
        const size_t left = loop->count - begin;
        loop->run(loop->context, begin, begin + (left < loop->grain ? left : loop->grain));
    }
}

/* A thread and those that it is to start. */
typedef struct crew {
    shared_loop *loop;
    uint32_t size;
    pthread_t leader;
} crew;

/* Starting a thread is slow, so each hands half of its crew to a new one until it is alone. */
static void *lead(void *argument)
{
    const crew *own = argument;
    crew halves[MAX_HALVINGS];
    size_t started = 0;
    for (uint32_t size = own->size; size > 1 && own->loop->next < own->loop->count;
         size -= size / 2) {
        crew *half = &halves[started];
        *half = (crew){.loop = own->loop, .size = size / 2};
        started += pthread_create(&half->leader, NULL, lead, half) == 0;
    }
    take_ranges(own->loop);
    while (started > 0)
        pthread_join(halves[--started].leader, NULL);
    return NULL;
}

void cw_parallel_for(size_t count, size_t grain, uint32_t threads, cw_range_fn *run, void *context)
{
    shared_loop loop = {.count = count, .grain = grain, .run = run, .context = context};
    lead(&(crew){.loop = &loop, .size = cw_threads_for(count, grain, threads)});
}
