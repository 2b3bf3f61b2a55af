#include "base/lock.h"

/* Threads share it while they hold any lock, and a fork takes it alone. The fork goes first, or
 * threads that take turns at a lock could keep it waiting for ever. */
static pthread_rwlock_t forks = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static _Thread_local unsigned held;

void cw_lock(const pthread_mutex_t *mutex)
{
    if (held++ == 0)
        pthread_rwlock_rdlock(&forks);
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void cw_unlock(const pthread_mutex_t *mutex)
{
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
    if (--held == 0)
        pthread_rwlock_unlock(&forks);
}

static void before_fork(void)
{
    pthread_rwlock_wrlock(&forks);
}

static void in_parent(void)
{
    pthread_rwlock_unlock(&forks);
}

/* The child's thread is not the owner, and those that were waiting are gone. */
static void in_child(void)
{
    forks = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    (void)pthread_atfork(before_fork, in_parent, in_child);
}
