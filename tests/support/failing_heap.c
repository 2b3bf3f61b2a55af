#include "support/failing_heap.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_long countdown = -1, held;

void failing_heap_start(long number)
{
    held = 0;
    countdown = number;
}

heap_report failing_heap_stop(void)
{
    return (heap_report){atomic_exchange(&countdown, -1) < 0, held};
}

static bool fails_now(void)
{
    if (countdown-- != 0)
        return false;
    errno = ENOMEM;
    return true;
}

/* The linker's --wrap option sets these names. NOLINTBEGIN(bugprone-reserved-identifier) */
#define WRAP(name, parameters, arguments, is_new)                                                  \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        void *block = fails_now() ? NULL : __real_##name arguments;                                \
        held += block && (is_new);                                                                 \
        return block;                                                                              \
    }

WRAP(malloc, (size_t size), (size), true)
WRAP(calloc, (size_t count, size_t size), (count, size), true)
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size), true)
WRAP(strdup, (const char *text), (text), true)
WRAP(realloc, (void *old, size_t size), (old, size), !old)
WRAP(reallocarray, (void *old, size_t count, size_t size), (old, count, size), !old)

void __real_free(void *block);
void __wrap_free(void *block)
{
    held -= block != NULL;
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier) */
