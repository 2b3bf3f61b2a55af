/* A run's memory, its reading of the proof, and its early end. */
#include "run.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

typedef struct block {
    struct block *next;
    max_align_t data[];
} block;

void reject(run *r, const char *step, const char *format, ...)
{
    char *reason = r->result->reason;
    const size_t used = strlen(r->place);
    memcpy(reason, r->place, used);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason + used, sizeof r->result->reason - used, format, arguments);
    va_end(arguments);
    r->result->step = step;
    longjmp(r->exit, 1);
}

void *allocate(run *r, size_t count, size_t size)
{
    block *fresh = count < SIZE_MAX / 2 / size ? calloc(1, sizeof(block) + count * size) : NULL;
    if (!fresh)
        longjmp(r->exit, 1);
    fresh->next = r->blocks;
    r->blocks = fresh;
    return fresh->data;
}

void free_blocks(run *r)
{
    while (r->blocks) {
        block *next = r->blocks->next;
        free(r->blocks);
        r->blocks = next;
    }
}

uint64_t read_number(run *r, size_t bytes)
{
    if (r->left < bytes)
        reject(r, "format", "the proof is cut short");
    uint64_t number = 0;
    for (size_t i = 0; i < bytes; i++, r->left--)
        number |= (uint64_t)*r->unread++ << 8 * i;
    return number;
}
