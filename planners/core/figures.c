#include "planners/core/figures.h"

#include "base/array.h"

#include <string.h>

bool cw_is_plain_name(const char *name)
{
    return name && name[0] && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")];
}

bool cw_figures_set(cw_figures *figures, const char *name, double value)
{
    for (size_t i = 0; i < figures->count; i++) {
        if (strcmp(figures->items[i].name, name) == 0) {
            figures->items[i].value = value;
            return true;
        }
    }
    cw_figure *items =
        cw_room_for(figures->items, &figures->capacity, figures->count + 1, sizeof *items);
    if (!items)
        return false;
    figures->items = items;
    char *copy = strdup(name);
    if (copy)
        items[figures->count++] = (cw_figure){copy, value};
    return copy != NULL;
}

void cw_figures_free(cw_figures *figures)
{
    for (size_t i = 0; i < figures->count; i++)
        free(figures->items[i].name);
    free(figures->items);
    *figures = (cw_figures){0};
}
