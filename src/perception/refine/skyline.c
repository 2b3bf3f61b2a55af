#include "perception/refine/skyline.h"

#include "base/fail.h"

#include <math.h>
#include <stdlib.h>

cw_status cw_skyline_init(cw_skyline *matrix, size_t size, cw_error *error)
{
    matrix->size = size;
    matrix->first = calloc(2 * size, sizeof *matrix->first);
    if (!matrix->first)
        return CW_OUT_OF_MEMORY(error, "refining poses");
    matrix->diagonal = matrix->first + size;
    for (size_t row = 0; row < size; row++)
        matrix->first[row] = row;
    return CW_OK;
}

cw_status cw_skyline_allocate(cw_skyline *matrix, cw_error *error)
{
    for (size_t row = 0; row < matrix->size; row++) {
        matrix->entry_count += row - matrix->first[row] + 1;
        matrix->diagonal[row] = matrix->entry_count - 1;
    }
    matrix->entries = calloc(matrix->entry_count + 1, sizeof *matrix->entries);
    return matrix->entries ? CW_OK : CW_OUT_OF_MEMORY(error, "refining poses");
}

void cw_skyline_free(cw_skyline *matrix)
{
    free(matrix->first);
    free(matrix->entries);
}

/* The part of a row from column `from` to just before the diagonal, times x, which starts there. */
static double row_times(const cw_skyline *matrix, size_t row, size_t from, const double *x)
{
    const double *entries = cw_skyline_at(matrix, row, from);
    double sums[4] = {0}; /* which do not wait for each other */
    size_t i = 0;
    for (; i + 4 <= row - from; i += 4)
        for (size_t k = 0; k < 4; k++)
            sums[k] += entries[i + k] * x[i + k];
    for (; i < row - from; i++)
        sums[0] += entries[i] * x[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static size_t later(size_t a, size_t b)
{
    return a > b ? a : b;
}

void cw_skyline_factor(cw_skyline *matrix)
{
    for (size_t i = 0; i < matrix->size; i++)
        for (size_t j = matrix->first[i]; j <= i; j++) {
            const size_t from = later(matrix->first[i], matrix->first[j]);
            double *entry = cw_skyline_at(matrix, i, j);
            const double rest = *entry - row_times(matrix, j, from, cw_skyline_at(matrix, i, from));
            *entry = j < i ? rest / *cw_skyline_at(matrix, j, j) : sqrt(rest);
        }
}

void cw_skyline_forward(const cw_skyline *factor, size_t from, double *x)
{
    for (size_t i = from; i < factor->size; i++) {
        const size_t first = later(factor->first[i], from);
        x[i] = (x[i] - row_times(factor, i, first, x + first)) / *cw_skyline_at(factor, i, i);
    }
}

void cw_skyline_solve(const cw_skyline *factor, double *x)
{
    cw_skyline_forward(factor, 0, x);
    for (size_t i = factor->size; i-- > 0;) {
        x[i] /= *cw_skyline_at(factor, i, i);
        for (size_t j = factor->first[i]; j < i; j++)
            x[j] -= *cw_skyline_at(factor, i, j) * x[i];
    }
}
