/* The bodies of the functions in carve_cpu.h. */
#ifndef CW_PERCEPTION_MAP_CARVE_LOOPS_H
#define CW_PERCEPTION_MAP_CARVE_LOOPS_H

#include "perception/map/carve.h"
#include "perception/map/carve_cpu.h"

enum {
    LAYER = CW_BRICK * CW_BRICK,
    RUN = 128 /* pixels of a row that are worked on together */
};

/* Cells of readings, laid out for vector instructions. Pixel i is in column i + 1. */
typedef struct run_cells {
    int hit[3][RUN + 1], low[3][RUN + 1], high[3][RUN + 1];
} run_cells;

CW_INLINE int changes_at(const int indices[3][RUN + 1], int i)
{
    return (indices[0][i] ^ indices[0][i + 1]) | (indices[1][i] ^ indices[1][i + 1]) |
           (indices[2][i] ^ indices[2][i + 1]);
}

/* Neighbouring pixels mostly mark the same cells, so only changes are marked. */
static void mark_run(const cw_view *view, const run_cells *run, const int *mapped, int count)
{
    int fresh[RUN];
    for (int i = 0; i < count; i++) {
        const int after_gap = mapped[i] ^ 1;
        const int hit = (changes_at(run->hit, i) | after_gap) != 0;
        const int doubt = (changes_at(run->low, i) | changes_at(run->high, i) | after_gap) != 0;
        fresh[i] = -mapped[i + 1] & (hit | doubt << 1);
    }
    for (int i = 1; i <= count; i++) {
        if (fresh[i - 1] & 1)
            mark_hit(view, (const int[3]){run->hit[0][i], run->hit[1][i], run->hit[2][i]});
        if (fresh[i - 1] & 2)
            mark_doubt(view, (const int[3]){run->low[0][i], run->low[1][i], run->low[2][i]},
                       (const int[3]){run->high[0][i], run->high[1][i], run->high[2][i]});
    }
}

static void read_run(const cw_view *shared, int first, int v, int count)
{
    const cw_view view = *shared; /* so that no store can seem to change it */
    float depths[RUN];
    for (int i = 0; i < count; i++)
        depths[i] = reading_at(&view, first + i, v);

    run_cells run;
    int mapped[RUN + 1];
    mapped[0] = 0;
    for (int k = 0; k < 3; k++)
        run.hit[k][0] = run.low[k][0] = run.high[k][0] = 0;
    float *clear = view.clear + (size_t)v * view.width + first;
    for (int i = 0; i < count; i++) {
        const float z = depths[i];
        clear[i] = z - reading_error(&view, z);
        mapped[i + 1] = (z > 0) & (z <= view.range);
        depths[i] = lesser(z, view.range);
    }
    for (int i = 0; i < count; i++) {
        const reading_cells cells = cells_of_reading(&view, first + i, v, depths[i]);
        CW_UNROLL
        for (int k = 0; k < 3; k++) {
            run.hit[k][i + 1] = cells.hit[k];
            run.low[k][i + 1] = cells.low[k];
            run.high[k][i + 1] = cells.high[k];
        }
    }
    mark_run(&view, &run, mapped, count);
}

static void carve_bands(const cw_view *view, size_t begin, size_t end)
{
    for (int y = (int)begin; y < (int)end; y++) {
        for (int v = y * CW_CARVE_TILE; v < (y + 1) * CW_CARVE_TILE && v < view->height; v++)
            for (int u = 0; u < view->width; u += RUN)
                read_run(view, u, v, index_within(view->width - u, 0, RUN));
        for (int x = 0; x < view->tiles_wide; x++)
            summarise_tile(view, x, y);
    }
}

/* The layer of a brick that starts at cell (x, y, z) of the window. */
static uint64_t look_through_layer(const cw_view *shared, int x, int y, int z)
{
    const cw_view view = *shared;
    float depths[LAYER];
    int low[2][LAYER];
    int high[2][LAYER];
    for (int i = 0; i < LAYER; i++) {
        footprint area;
        depths[i] = project_cell(&view, x + i % CW_BRICK, y + i / CW_BRICK, z, &area);
        CW_UNROLL
        for (int k = 0; k < 2; k++) {
            low[k][i] = area.low[k];
            high[k][i] = area.high[k];
        }
    }
    uint64_t through = 0;
    for (int i = 0; i < LAYER; i++) {
        const footprint area = {{low[0][i], low[1][i]}, {high[0][i], high[1][i]}};
        through |= (uint64_t)is_seen_through(&view, &area, depths[i]) << i;
    }
    return through;
}

static void carve_bricks(const cw_view *view, size_t begin, size_t end)
{
    for (size_t i = begin; i < end; i++) {
        int at[3];
        brick_of_index(view->bricks, (int)i, at);
        if (!may_be_in_view(view, at))
            continue;
        for (int z = 0; z < CW_BRICK; z++)
            view->updates[i].evidence.through[z] =
                look_through_layer(view, at[0] * CW_BRICK, at[1] * CW_BRICK, at[2] * CW_BRICK + z);
    }
}

#endif
