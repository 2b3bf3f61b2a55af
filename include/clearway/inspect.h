/* Reading shapes and worlds back as they were given, for viewers, checkers of proofs and stored
 * data. arm.h reads robots back. Any thread may call these functions. */
#ifndef CLEARWAY_INSPECT_H
#define CLEARWAY_INSPECT_H

#include <clearway/robot.h>
#include <clearway/world.h>

CW_BEGIN_DECLS

typedef enum cw_shape_kind {
    CW_SHAPE_MESH = 0,
    CW_SHAPE_PRIMITIVES,
    CW_SHAPE_MAP
} cw_shape_kind;

/* Cell (i, j, k) of a map is the closed cube from (i, j, k) to (i + 1, j + 1, k + 1) times the cell
 * size. A brick holds those from 8 `at` on; its cell (x, y, z) is bit 8 y + x of word z. One that
 * has neither bit is unknown, as are all outside the bricks. */
typedef struct cw_brick {
    int32_t at[3];
    uint64_t free[8];
    uint64_t occupied[8];
} cw_brick;

/* The arrays live as long as the shape. What does not apply to its kind is zero. */
typedef struct cw_shape_contents {
    size_t struct_size;
    cw_shape_kind kind;
    size_t count;  /* of triangles, repeats included; of primitives; or of bricks */
    bool surfaces; /* of a mesh, as in cw_mesh_def */
    const cw_primitive *primitives;
    const cw_brick *bricks; /* ordered by z, y and x */
    double cell_size;
    bool unknown_is_free;
    bool cloud;           /* the primitives are spheres about measured points */
    bool radius_guessed;  /* as in cw_shape_create_cloud */
    bool imported;        /* a map that was not made from frames here */
    double robot_padding; /* of a cloud or a map: this near to a robot was taken as empty */
    double max_age, time; /* of a map whose free cells expire: see cw_map_snapshot_at */
} cw_shape_contents;

#define CW_SHAPE_CONTENTS_INIT                                                                     \
    CW_SIZED(cw_shape_contents, CW_SHAPE_MESH, 0, false, NULL, NULL, 0.0, false, false, false,     \
             false, 0.0, 0.0, 0.0)

/* For a mesh's triangles, go on to cw_shape_get_triangles. The first call for a cloud writes its
 * primitives out, which doubles its memory. */
CW_API void cw_shape_get_contents(const cw_shape *shape, cw_shape_contents *contents);

/* Writes the three corners of each of a mesh's triangles, in their order: 9 doubles for each.
 * For another kind of shape it writes nothing. */
CW_API void cw_shape_get_triangles(const cw_shape *shape, double *corners);

/* Makes the shape of a map whose cells come from elsewhere, and are taken on the caller's word. The
 * bricks are distinct and in any order, and there may be none. Their indices are smaller than 2^17
 * in size. A cell with both bits is occupied. The caller releases the shape.
 * Fails with CW_ERROR_ARGUMENT, CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_shape_create_cells(const cw_brick *bricks, size_t count, double cell_size,
                                       bool unknown_is_free, cw_shape **out, cw_error *error);

/* Makes primitives, a cloud or a map again from its contents, so that verdicts state the same
 * assumptions. The caller releases the shape. Fails with CW_ERROR_ARGUMENT (a mesh too),
 * CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_shape_create_contents(const cw_shape_contents *contents, cw_shape **out,
                                          cw_error *error);

/* The name and the shape are borrowed, and last until the world next changes. If another thread may
 * change it, read a cw_world_copy. */
typedef struct cw_object_info {
    size_t struct_size;
    const char *name;
    cw_shape *shape;
    double pose[7];
} cw_object_info;

#define CW_OBJECT_INFO_INIT CW_SIZED(cw_object_info, NULL, NULL, CW_POSE_IDENTITY)

/* Gives the objects in the order of their names, from `index` 0. Returns false, and writes nothing,
 * past the last. */
CW_API bool cw_world_get_object(const cw_world *world, size_t index, cw_object_info *object);

/* The length that the default tolerance is a share of: how far an arm reaches, or a rigid robot's
 * radius. */
CW_API double cw_robot_reach(const cw_robot *robot);

/* Hashes of what a robot or a world was made from, the same in every release, for tying stored data
 * to them. The names of a world's objects play no part. */
CW_API uint64_t cw_robot_fingerprint(const cw_robot *robot);
CW_API uint64_t cw_world_fingerprint(const cw_world *world);

CW_END_DECLS

#endif
