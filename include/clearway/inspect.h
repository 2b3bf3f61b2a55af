/* Reading shapes and worlds back as they were given, for viewers and for checkers of proofs.
 * arm.h does the same for robots. */
#ifndef CLEARWAY_INSPECT_H
#define CLEARWAY_INSPECT_H

#include <clearway/world.h>

CW_BEGIN_DECLS

typedef enum cw_shape_kind {
    CW_SHAPE_MESH = 0,
    CW_SHAPE_PRIMITIVES,
    CW_SHAPE_MAP
} cw_shape_kind;

/* Cell (i, j, k) of a map is the closed cube from (i, j, k) to (i + 1, j + 1, k + 1) times the cell
 * size. A brick holds those from 8 `at` on; its cell (x, y, z) is bit 8 y + x of word z. One that
 * has neither bit is unknown, as are all outside the bricks. An element of arrays, which will never
 * grow. */
typedef struct cw_brick {
    int32_t at[3];
    uint64_t free[8];
    uint64_t occupied[8];
} cw_brick;

/* The arrays live as long as the shape. */
typedef struct cw_shape_contents {
    size_t struct_size;
    cw_shape_kind kind;
    size_t count;  /* of triangles, repeats included; of primitives; or of bricks */
    bool surfaces; /* of a mesh, as in cw_mesh_def */
    const cw_primitive *primitives;
    const cw_brick *bricks; /* ordered by z, y and x */
    double cell_size;
    bool unknown_is_free;
} cw_shape_contents;

#define CW_SHAPE_CONTENTS_INIT                                                                     \
    {                                                                                              \
        sizeof(cw_shape_contents), CW_SHAPE_MESH, 0, false, NULL, NULL, 0.0, false                 \
    }

CW_API void cw_shape_get_contents(const cw_shape *shape, cw_shape_contents *contents);

/* Writes the three corners of each of a mesh's triangles, in their order: 9 doubles for each.
 * For another kind of shape it writes nothing. */
CW_API void cw_shape_get_triangles(const cw_shape *shape, double *corners);

/* The name and the shape are borrowed, and last until the world next changes. If another thread may
 * change it, read a cw_world_copy. */
typedef struct cw_object_info {
    size_t struct_size;
    const char *name;
    cw_shape *shape;
    double pose[7];
} cw_object_info;

#define CW_OBJECT_INFO_INIT                                                                        \
    {                                                                                              \
        sizeof(cw_object_info), NULL, NULL,                                                        \
        {                                                                                          \
            0, 0, 0, 0, 0, 0, 1                                                                    \
        }                                                                                          \
    }

/* Gives the objects in the order of their names, from `index` 0. Returns false, and writes nothing,
 * past the last. */
CW_API bool cw_world_get_object(cw_world *world, size_t index, cw_object_info *object);

CW_END_DECLS

#endif
