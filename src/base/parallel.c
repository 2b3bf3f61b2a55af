/* Workers last from one loop to the next. A caller hires idle ones, or starts more, and never waits
 * for one that has not begun its loop. So callers share no lock, and none can block another. */
#include "base/parallel.h"

#include "base/clock.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>

enum {
    MAX_THREADS = 256,
    STACK_BYTES = 1 << 21, /* ample for any range */
    CACHE_LINE = 64
};

static const double spin_seconds = 200e-6; /* before a thread that waits goes to sleep */

typedef struct shared_loop {
    alignas(CACHE_LINE) atomic_size_t next;
    alignas(CACHE_LINE) size_t count;
    size_t grain;
    cw_range_fn *run;
    void *context;
    fenv_t environment; /* the caller's, so that all threads round alike */
} shared_loop;

typedef struct worker {
    alignas(CACHE_LINE) _Atomic(shared_loop *) offer; /* until it is taken up or withdrawn */
    sem_t offered;
    /* The rest is for the caller that has set `hired`. */
    alignas(CACHE_LINE) sem_t finished;
    atomic_bool hired;
    bool started;
    pthread_t thread;
    cpu_set_t cores;
} worker;

static worker workers[MAX_THREADS - 1];
static shared_loop dismissal; /* an offer that ends a worker */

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

/* Waking from sleep takes a good part of a short loop's time, so this spins first. */
static void wait_for(sem_t *event)
{
    for (const double end = cw_clock() + spin_seconds; cw_clock() < end; sched_yield())
        if (sem_trywait(event) == 0)
            return;
    while (sem_wait(event) != 0)
        continue; /* a signal came */
}

static void *work(void *argument)
{
    worker *self = argument;
    (void)pthread_setname_np(pthread_self(), "clearway-worker");
    for (;;) {
        wait_for(&self->offered);
        shared_loop *loop = atomic_exchange(&self->offer, NULL);
        if (loop == &dismissal)
            return NULL;
        if (loop) {
            (void)fesetenv(&loop->environment);
            take_ranges(loop);
            sem_post(&self->finished);
        }
    }
}

/* A worker takes no signal that is meant for the program, only those of its own faults. */
static bool start(worker *w)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sem_init(&w->offered, 0, 0);
    sem_init(&w->finished, 0, 0);

    sigset_t blocked, before;
    sigfillset(&blocked);
    const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    const bool started = pthread_create(&w->thread, &attributes, work, w) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static void make_offer(worker *w, shared_loop *loop)
{
    w->offer = loop;
    sem_post(&w->offered);
}

/* Offers the loop to at most `wanted` workers, on the cores that the caller may use. */
static size_t hire(worker **team, size_t wanted, shared_loop *loop)
{
    cpu_set_t cores;
    const bool has_cores = sched_getaffinity(0, sizeof cores, &cores) == 0;
    size_t count = 0;
    for (worker *w = workers; count < wanted && w < workers + (MAX_THREADS - 1); w++) {
        if (atomic_exchange(&w->hired, true))
            continue;
        if (!w->started && !(w->started = start(w))) {
            w->hired = false;
            break;
        }
        if (has_cores && !CPU_EQUAL(&cores, &w->cores) &&
            pthread_setaffinity_np(w->thread, sizeof cores, &cores) == 0)
            w->cores = cores;
        make_offer(w, loop);
        team[count++] = w;
    }
    return count;
}

void cw_parallel_for(size_t count, size_t grain, uint32_t threads, cw_range_fn *run, void *context)
{
    shared_loop loop = {.count = count, .grain = grain, .run = run, .context = context};
    threads = cw_threads_for(count, grain, threads);
    worker *team[MAX_THREADS - 1];
    size_t hired = 0;
    if (threads > 1 && fegetenv(&loop.environment) == 0)
        hired = hire(team, threads - 1, &loop);
    take_ranges(&loop);
    while (hired > 0) {
        worker *w = team[--hired];
        if (!atomic_exchange(&w->offer, NULL))
            wait_for(&w->finished);
        w->hired = false;
    }
}

/* A forked child has none of its parent's other threads, so it starts workers of its own. */
static void forget_workers(void)
{
    for (worker *w = workers; w < workers + (MAX_THREADS - 1); w++)
        if (w->hired || w->started)
            memset(w, 0, sizeof *w);
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    (void)pthread_atfork(NULL, NULL, forget_workers);
}

/* No worker may outlast this code, which dlclose unmaps. One that is still hired belongs to a
 * thread that is running while another exits, and is left to end with the process. */
__attribute__((destructor)) static void dismiss_workers(void)
{
    for (worker *w = workers; w < workers + (MAX_THREADS - 1); w++)
        if (!atomic_exchange(&w->hired, true) && w->started) {
            make_offer(w, &dismissal);
            pthread_join(w->thread, NULL);
        }
}
