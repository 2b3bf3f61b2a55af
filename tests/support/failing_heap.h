/* Makes one allocation fail, and counts the blocks held, in all code that is linked statically.
 * Check allocates too, so assert nothing between the two calls. */
#ifndef TESTS_SUPPORT_FAILING_HEAP_H
#define TESTS_SUPPORT_FAILING_HEAP_H

#include <stdbool.h>

typedef struct heap_report {
    bool failed; /* the chosen allocation was reached */
    long leaked; /* blocks allocated and not freed */
} heap_report;

/* The allocation with this number, from 0, will fail. */
void failing_heap_start(long number);

heap_report failing_heap_stop(void);

#endif
