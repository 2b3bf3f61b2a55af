/* A planner's own named statistics. */
#ifndef CW_PLANNERS_CORE_FIGURES_H
#define CW_PLANNERS_CORE_FIGURES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct cw_figure {
    char *name;
    double value;
} cw_figure;

/* Starts as {0}. */
typedef struct cw_figures {
    size_t count;
    size_t capacity;
    cw_figure *items;
} cw_figures;

/* Whether `name` may name a figure or a parameter, and so stand in a log or on a command line. */
bool cw_is_plain_name(const char *name);

/* Copies `name` if it is new. Returns false if memory runs out. */
bool cw_figures_set(cw_figures *figures, const char *name, double value);

void cw_figures_free(cw_figures *figures);

#endif
