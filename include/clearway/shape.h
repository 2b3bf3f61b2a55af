/* Shapes: geometry with its tree built, from which robots and worlds are made.
 * A shape never changes, is reference counted, and may be shared between threads. */
#ifndef CLEARWAY_SHAPE_H
#define CLEARWAY_SHAPE_H

#include <clearway/base.h>

CW_BEGIN_DECLS

#define CW_MAX_TRIANGLES 50000000 /* in one shape */
#define CW_MAX_VERTICES 150000000 /* in one shape */

typedef struct cw_shape cw_shape;

/* Any triangle soup: open, double-sided, repeated or degenerate. */
typedef struct cw_mesh_def {
    size_t struct_size;
    const double *vertices; /* x y z of each */
    size_t vertex_count;
    const uint32_t *triangles; /* three vertex indices each */
    size_t triangle_count;     /* at least 1 */
    double uncertainty; /* how far a vertex may be from its true place; proofs allow for it */
    bool surfaces;      /* only the triangles collide; if false, closed shells are solids, as are
                           those whose cracks are narrower than the checker's tolerance */
} cw_mesh_def;

#define CW_MESH_DEF_INIT CW_SIZED(cw_mesh_def, NULL, 0, NULL, 0, 0.0, false)

typedef enum cw_primitive_kind {
    CW_PRIMITIVE_BOX = 0,  /* size: its full lengths along x, y and z */
    CW_PRIMITIVE_SPHERE,   /* size: radius */
    CW_PRIMITIVE_CYLINDER, /* size: radius, and full length along z; its ends are flat */
    CW_PRIMITIVE_CAPSULE   /* size: radius, and the distance along z between its ends' centres */
} cw_primitive_kind;

/* An exact solid, centred on its pose. */
typedef struct cw_primitive {
    cw_primitive_kind kind;
    double size[3]; /* none negative; those that the kind does not use are 0 */
    double pose[7]; /* in the shape's frame; for none, CW_POSE_IDENTITY, and not zeros */
} cw_primitive;

/* A point cloud as a driver gives it, organised or not. Set one of `floats` and `doubles`, and one
 * of `radius` and `radii`. */
typedef struct cw_points_def {
    size_t struct_size;
    const float *floats; /* x y z of each point */
    const double *doubles;
    size_t count;
    size_t stride;       /* bytes from one point to the next; 0 if nothing lies between them */
    double radius;       /* of the sphere about every point */
    const double *radii; /* or one for each of the `count` points */
    bool radius_guessed; /* verdicts then say so */
} cw_points_def;

#define CW_POINTS_DEF_INIT CW_SIZED(cw_points_def, NULL, NULL, 0, 0, 0.0, NULL, false)

typedef struct cw_shape_info {
    size_t struct_size;
    size_t piece_count; /* triangles, primitives or boxes of cells, as the library keeps them */
    size_t solid_count; /* closed shells that are solids, with no crack closed */
    size_t bytes;       /* host memory held */
    double lower[3]; /* the bounding box, in the shape's frame; of a map, that of its free space */
    double upper[3];
    double uncertainty;  /* as in cw_mesh_def */
    double point_radius; /* the largest of a cloud; 0 for any other shape */
} cw_shape_info;

#define CW_SHAPE_INFO_INIT CW_SIZED(cw_shape_info, 0, 0, 0, {0, 0, 0}, {0, 0, 0}, 0.0, 0.0)

/* Builds a shape from a mesh. The caller releases it.
 * Fails with CW_ERROR_ARGUMENT (no triangles, an index out of range, a coordinate that is not
 * finite), CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_shape_create_mesh(const cw_mesh_def *def, cw_shape **out, cw_error *error);

/* Builds a shape from the union of `count` primitives, from 1 to CW_MAX_TRIANGLES. The caller
 * releases it. Fails with CW_ERROR_ARGUMENT, CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_shape_create_primitives(const cw_primitive *primitives, size_t count,
                                            cw_shape **out, cw_error *error);

/* The same, for spheres about the points of a cloud. Verdicts then state among their assumptions
 * that nothing else blocks, and whether the radii are a guess. */
CW_API cw_status cw_shape_create_cloud(const cw_primitive *spheres, size_t count,
                                       bool radius_guessed, cw_shape **out, cw_error *error);

/* Builds a cloud straight from its points, which is the quickest way. A point with a NaN or an
 * infinity in it is skipped, and pieces are numbered without it. The caller releases the shape.
 * Fails with CW_ERROR_ARGUMENT (also if no point is left), CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_shape_create_points(const cw_points_def *def, cw_shape **out, cw_error *error);

/* Gives up the caller's reference. Robots and worlds hold their own. */
CW_API void cw_shape_release(cw_shape *shape);

/* inspect.h gives the geometry itself. */
CW_API void cw_shape_get_info(const cw_shape *shape, cw_shape_info *info);

/* How many of a mesh's shells are open for a checker with this tolerance. An open shell is a
 * connected set of triangles that bounds no solid, so only its triangles collide. The count is 0
 * for a mesh made with `surfaces`, and for every other kind of shape. */
CW_API size_t cw_shape_open_shell_count(const cw_shape *shape, double tolerance);

CW_END_DECLS

#endif
