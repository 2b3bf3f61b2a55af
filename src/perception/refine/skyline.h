/* A symmetric positive definite system whose rows are zero up to some column, by Cholesky's method,
 * which keeps those zeros. */
#ifndef CW_PERCEPTION_REFINE_SKYLINE_H
#define CW_PERCEPTION_REFINE_SKYLINE_H

#include <clearway/base.h>

/* Starts as zeros, and is to be freed even after a failure. */
typedef struct cw_skyline {
    size_t size, entry_count;
    size_t *first;    /* by row: its first column */
    size_t *diagonal; /* by row: the place of its last entry */
    double *entries;
} cw_skyline;

/* Makes a diagonal matrix without room for its entries. Lower `first`, and then allocate. */
cw_status cw_skyline_init(cw_skyline *matrix, size_t size, cw_error *error);
cw_status cw_skyline_allocate(cw_skyline *matrix, cw_error *error);
void cw_skyline_free(cw_skyline *matrix);

/* For first[row] <= column <= row. */
static inline double *cw_skyline_at(const cw_skyline *matrix, size_t row, size_t column)
{
    return &matrix->entries[matrix->diagonal[row] - (row - column)];
}

/* Replaces the matrix by L, where L L' is the matrix. It gives NaN unless that is definite. */
void cw_skyline_factor(cw_skyline *matrix);

/* Multiplies x by the inverse of L. It is taken to be zero before row `from`. */
void cw_skyline_forward(const cw_skyline *factor, size_t from, double *x);

/* Multiplies x by the inverse of L L'. */
void cw_skyline_solve(const cw_skyline *factor, double *x);

#endif
