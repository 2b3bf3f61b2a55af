#include "base/lock.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

/* A fork closes the gate, and then waits until no thread holds a lock. Without the gate, threads
 * that take turns at a lock could keep it waiting for ever. */
static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool closed;
static atomic_uint holders;
static _Thread_local unsigned held;

static void pass_gate(void)
{
    for (holders++; closed; holders++) {
        holders--;
        pthread_mutex_lock(&gate);
        pthread_mutex_unlock(&gate);
    }
}

void cw_lock(const pthread_mutex_t *mutex)
{
    if (held++ == 0)
        pass_gate();
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void cw_unlock(const pthread_mutex_t *mutex)
{
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
    if (--held == 0)
        holders--;
}

static void before_fork(void)
{
    pthread_mutex_lock(&gate);
    closed = true;
    while (holders > 0)
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
}

static void in_parent(void)
{
    closed = false;
    pthread_mutex_unlock(&gate);
}

/* A thread that was just turning back at the gate is gone. */
static void in_child(void)
{
    holders = 0;
    in_parent();
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    (void)pthread_atfork(before_fork, in_parent, in_child);
}
