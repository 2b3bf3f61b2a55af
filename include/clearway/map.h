/* Maps: the space that a depth camera has seen to be free, in cubic cells. Lengths are in metres.
 *
 * A cell is free, occupied or unknown. It becomes free only when a frame has a reading in every
 * pixel that it could cover, and all of them lie behind it, whatever errors the margins allow.
 * docs/guides/maps.md says what that rests on.
 *
 * Any thread may call anything but cw_map_destroy at any time. Readers see whole frames, and a
 * call that fails leaves the map as it was. */
#ifndef CLEARWAY_MAP_H
#define CLEARWAY_MAP_H

#include <clearway/depth.h>
#include <clearway/shape.h>

CW_BEGIN_DECLS

#define CW_MAP_MAX_CLEAR_AFTER 7 /* see cw_map_def */

typedef struct cw_map cw_map;

/* The defaults suit a Kinect-like camera with well calibrated poses. */
typedef struct cw_map_def {
    size_t struct_size;
    double cell_size;      /* default 0.05 */
    double range;          /* nothing is mapped past this depth; default 4 */
    double depth_error;    /* a reading z is off by at most depth_error + depth_growth z^2; */
    double depth_growth;   /* the defaults are 0.02 and 0.005 */
    double pixel_error;    /* how far it may be displaced in the image, in pixels; default 1 */
    double position_error; /* of a frame's pose; default 0.01 */
    double rotation_error; /* of a frame's pose, in radians; default 0.003 */
    uint32_t clear_after;  /* frames that must see through an occupied cell to free it; default 3 */
} cw_map_def;

#define CW_MAP_DEF_INIT CW_SIZED(cw_map_def, 0.05, 4.0, 0.02, 0.005, 1.0, 0.01, 0.003, 3)

/* Makes a map with every cell unknown, which the caller destroys. `def` may be NULL for the
 * defaults. Fails with CW_ERROR_ARGUMENT or CW_ERROR_MEMORY. */
CW_API cw_status cw_map_create(const cw_map_def *def, cw_map **out, cw_error *error);

/* Its snapshots live on. */
CW_API void cw_map_destroy(cw_map *map);

/* The options that the map was made with. */
CW_API void cw_map_get_def(const cw_map *map, cw_map_def *def);

typedef struct cw_map_frame {
    size_t struct_size;
    const cw_depth_image *image; /* as measured: a filter could remove thin things */
    cw_intrinsics intrinsics;
    double pose[7]; /* camera to world; the camera's x is right, y down and z forward */
    /* Optional: a byte a pixel, in the same memory as the image. Where it is not 0, as on the robot
     * itself, the pixel counts as having no reading. */
    const uint8_t *mask;
    size_t mask_pitch;  /* bytes from row to row; 0 if they are packed */
    cw_backend backend; /* CW_BACKEND_AUTO is CUDA for device memory, and otherwise the CPU */
    uint32_t threads;   /* on the CPU; 0 is one per core */
    void *stream;       /* the cudaStream_t that CUDA works on; NULL is the default stream */
    bool off_centre;    /* the principal point is right, as in a cropped image: skip
                           cw_intrinsics_check */
} cw_map_frame;

#define CW_MAP_FRAME_INIT                                                                          \
    CW_SIZED(cw_map_frame, NULL, {0, 0, 0, 0}, CW_POSE_IDENTITY, NULL, 0, CW_BACKEND_AUTO, 0,      \
             NULL, false)

/* Adds a frame; every back end gives the same cells. It returns when the frame is in the map, so
 * on CUDA it waits for the stream, even with device memory.
 * A frame that would free space with no reading in range is refused, since a wrong depth scale
 * looks like that. One with no readings at all changes nothing. Fails with CW_ERROR_ARGUMENT (that,
 * or intrinsics for another size), CW_ERROR_LIMIT (the view holds over 2^30 cells, or reaches 2^20
 * cells from the origin), CW_ERROR_MEMORY, CW_ERROR_NO_DEVICE or CW_ERROR_DEVICE. */
CW_API cw_status cw_map_fuse(cw_map *map, const cw_map_frame *frame, cw_error *error);

/* Frees, on the caller's word, the unknown cells that lie wholly within a box, such as where the
 * robot stands. Occupied cells stay so, and later frames treat the freed ones like any others.
 * Fails with CW_ERROR_ARGUMENT, CW_ERROR_LIMIT (as for a view) or CW_ERROR_MEMORY. */
CW_API cw_status cw_map_declare_free(cw_map *map, const double lower[3], const double upper[3],
                                     cw_error *error);

typedef enum cw_unknown {
    CW_UNKNOWN_BLOCKS = 0,
    CW_UNKNOWN_IS_FREE /* only occupied cells block: `free` then says nothing of unseen space */
} cw_unknown;

/* Makes a shape of the map as it is now, for cw_world_add or cw_world_replace. The caller releases
 * it. Fails with CW_ERROR_ARGUMENT, CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_map_snapshot(const cw_map *map, cw_unknown unknown, cw_shape **out,
                                 cw_error *error);

typedef struct cw_map_info {
    size_t struct_size;
    double free_volume; /* in cubic metres */
    double occupied_volume;
    size_t bytes; /* held for the cells and for working on a frame, on the host and the device */
} cw_map_info;

#define CW_MAP_INFO_INIT CW_SIZED(cw_map_info, 0.0, 0.0, 0)

/* It counts the cells, so its time follows the observed volume. */
CW_API void cw_map_get_info(const cw_map *map, cw_map_info *info);

typedef enum cw_cell {
    CW_CELL_UNKNOWN = 0,
    CW_CELL_FREE,
    CW_CELL_OCCUPIED
} cw_cell;

/* The state of the cell that holds `point`. */
CW_API cw_cell cw_map_cell_at(const cw_map *map, const double point[3]);

/* Cell (i, j, k) is the cube from (i, j, k) to (i + 1, j + 1, k + 1) times the cell size. A brick
 * holds the 8 x 8 x 8 cells from 8 `at` on. */
typedef struct cw_map_brick {
    int32_t at[3];
    /* By z, y and x: a cw_cell, or CW_CELL_OCCUPIED + n for an occupied cell that n + 1 more frames
     * must see through. */
    uint8_t cells[8][8][8];
} cw_map_brick;

/* Copies out the bricks, ordered by z, y and x; all other cells are unknown. The caller passes
 * `*bricks` to free(). Fails with CW_ERROR_ARGUMENT or CW_ERROR_MEMORY. */
CW_API cw_status cw_map_get_bricks(const cw_map *map, cw_map_brick **bricks, size_t *count,
                                   cw_error *error);

/* Overwrites whole bricks, on the caller's word. Fails with CW_ERROR_ARGUMENT or CW_ERROR_MEMORY.
 */
CW_API cw_status cw_map_set_bricks(cw_map *map, const cw_map_brick *bricks, size_t count,
                                   cw_error *error);

typedef struct cw_map_point {
    double position[3];
    float normal[3]; /* of unit length, towards free space */
} cw_map_point;

/* Gives the centre of each occupied cell, for display. The caller passes `*points` to free().
 * Fails with CW_ERROR_ARGUMENT or CW_ERROR_MEMORY. */
CW_API cw_status cw_map_get_surface(const cw_map *map, cw_map_point **points, size_t *count,
                                    cw_error *error);

CW_END_DECLS

#endif
