/* The closed shells of a mesh. */
#ifndef CW_SHAPE_SOLID_SHELLS_H
#define CW_SHAPE_SOLID_SHELLS_H

#include "shape/solid/lists.h"
#include "shape/solid/weld.h"

/* How a shell is wound in the file. */
typedef enum cw_facing {
    CW_FACING_NONE,  /* no consistent winding was found */
    CW_FACING_MIXED, /* it has one, but it is not plainly outward or inward */
    CW_FACING_OUTWARD,
    CW_FACING_INWARD /* and it is one patch, with no double-sided triangle */
} cw_facing;

typedef struct cw_found_shell {
    uint32_t first, count; /* its range of `sides` */
    cw_facing facing;
    double volume; /* six times its size, if it faces outward or inward */
    double crack;  /* the width of its widest stitch, if it has any */
} cw_found_shell;

/* A basis of the closed sets of triangles: each is a sum of these, modulo 2. So a point is inside
 * some closed set exactly when it is inside one of these. */
typedef struct cw_shells {
    cw_found_shell *at;
    size_t count, capacity;
    cw_list sides; /* 2 t for triangle t, plus 1 if it is reversed to agree with its shell */
} cw_shells;

/* The steps that a search may take, where its time is not simply proportional to the mesh. */
static inline uint64_t cw_work_limit(size_t triangle_count, uint64_t steps_each)
{
    return 200000000 + steps_each * triangle_count;
}

/* Start `shells` zeroed, and free it even after a failure. Fails with CW_ERROR_MEMORY or
 * CW_ERROR_LIMIT, and leaves the message to the caller. */
cw_status cw_shells_find(const cw_welded *mesh, cw_shells *shells);

void cw_shells_free(cw_shells *shells);

#endif
