/* Locking that a fork waits for, so that a child inherits no object that is locked or half changed.
 * A thread that holds a lock must not wait for another thread that takes one, a worker included. */
#ifndef CW_BASE_LOCK_H
#define CW_BASE_LOCK_H

#include <pthread.h>

/* They take a constant, since those who only read an object lock it too. */
void cw_lock(const pthread_mutex_t *mutex);
void cw_unlock(const pthread_mutex_t *mutex);

#endif
