/* A run's memory, its reading of the proof, and its early end. */
#include "proof/verify/run.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

typedef struct block {
    struct block *next;
    max_align_t data[];
} block;

static void explain(run *r, const char *step, const char *format, va_list arguments)
{
    char *reason = r->result->reason;
    const size_t used = strlen(r->place);
    memcpy(reason, r->place, used);
    (void)vsnprintf(reason + used, sizeof r->result->reason - used, format, arguments);
    r->result->step = step;
}

void reject(run *r, const char *step, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    explain(r, step, format, arguments);
    va_end(arguments);
    longjmp(r->exit, 1);
}

void note_missing(run *r, const char *step, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!r->result->step)
        explain(r, step, format, arguments);
    va_end(arguments);
    if (r->result->version != 1)
        longjmp(r->exit, 1);
}

void *allocate(run *r, size_t count, size_t size)
{
    block *fresh = count < SIZE_MAX / 2 / size ? calloc(1, sizeof(block) + count * size) : NULL;
    if (!fresh) {
        r->result->step = NULL;
        longjmp(r->exit, 1);
    }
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
