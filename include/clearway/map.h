/* Maps: the space that a depth camera has seen to be free, in cubic cells. Lengths are in metres.
 *
 * A cell is free, occupied or unknown. It becomes free only when a frame has a reading in every
 * pixel that it could cover, and all of them lie behind it, whatever errors the margins allow.
 * docs/guides/maps.md says what that rests on.
 *
 * In a map with a max_age, a free cell is unknown again once it has not been seen for longer than
 * that. Calls that free cells or take snapshots then need a time, in seconds on any one clock. The
 * others read the map as it is at the latest time that a frame or a declaration has had.
 *
 * Any thread may call anything but cw_map_destroy at any time. Readers see whole frames, and a
 * call that fails leaves the map as it was. */
#ifndef CLEARWAY_MAP_H
#define CLEARWAY_MAP_H

#include <clearway/depth.h>
#include <clearway/robot.h>

#include <math.h>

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
    double max_age;        /* seconds that a cell stays free unseen; the default, 0, is for ever */
} cw_map_def;

#define CW_MAP_DEF_INIT CW_SIZED(cw_map_def, 0.05, 4.0, 0.02, 0.005, 1.0, 0.01, 0.003, 3, 0.0)

/* Makes a map with every cell unknown, which the caller destroys. `def` may be NULL for the
 * defaults. Fails with CW_ERROR_ARGUMENT or CW_ERROR_MEMORY. */
CW_API cw_status cw_map_create(const cw_map_def *def, cw_map **out, cw_error *error);

/* Its snapshots live on. */
CW_API void cw_map_destroy(cw_map *map);

/* The options that the map was made with. */
CW_API void cw_map_get_def(const cw_map *map, cw_map_def *def);

/* What a frame was allowed to do. One that is not trusted blocks the cells of its readings, but
 * frees and clears none. */
typedef enum cw_trust {
    CW_TRUST_NONE = 0,  /* the call failed */
    CW_TRUST_FULL,      /* it freed what it saw through */
    CW_TRUST_UNCERTAIN, /* its own position_error / range + rotation_error is over 0.15 */
    CW_TRUST_CONFLICT   /* it contradicts too much of what is mapped */
} cw_trust;

/* A few words, such as "pose too uncertain". The string is static. */
CW_API const char *cw_trust_name(cw_trust trust);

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
    /* This pose's own errors, which are added to the map's; they may be infinite. With an
     * error_depth of 0, they are bounds like the map's. Otherwise they are independent errors about
     * the point at that depth on the optical axis: a point at a distance d from there is misplaced
     * by at most hypot(position_error, rotation_error d). If both errors are 0, a pose that was
     * copied from a cw_tracked_frame brings all three with it. */
    double position_error, rotation_error, error_depth;
    cw_trust *trust; /* optional: where to report */
    /* When the frame was taken, for a map with a max_age. Frames may come in any order: one frees
     * no cell that a later one has had a reading in or near. */
    double time;
} cw_map_frame;

#define CW_MAP_FRAME_INIT                                                                          \
    CW_SIZED(cw_map_frame, NULL, {0, 0, 0, 0}, CW_POSE_IDENTITY, NULL, 0, CW_BACKEND_AUTO, 0,      \
             NULL, false, 0.0, 0.0, 0.0, NULL, NAN)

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

/* The same, for a box that is empty at `time`. A map without a max_age ignores the time. */
CW_API cw_status cw_map_declare_free_at(cw_map *map, const double lower[3], const double upper[3],
                                        double time, cw_error *error);

/* Frees the space that a robot stands in, on the caller's word that nothing unseen lies within
 * `clearance` of its moving links and what they hold. Verdicts state that among their assumptions.
 * Only cells that lie wholly within that distance are freed, and none that is occupied or within
 * the map's margins of one that is. The robot needs over 1.74 cells, their diagonal, plus the
 * checker's margin. Links that no joint moves stand on something, so they free nothing: allow them
 * to touch the map. `time` and the failures are as for cw_map_declare_free_at. */
CW_API cw_status cw_map_declare_robot(cw_map *map, const cw_robot *robot, const double *state,
                                      double clearance, double time, cw_error *error);

typedef enum cw_unknown {
    CW_UNKNOWN_BLOCKS = 0,
    CW_UNKNOWN_IS_FREE /* only occupied cells block: `free` then says nothing of unseen space */
} cw_unknown;

/* Makes a shape of the map as it is now, for cw_world_add or cw_world_replace. The caller releases
 * it. Fails with CW_ERROR_ARGUMENT (also if the map has a max_age), CW_ERROR_LIMIT or
 * CW_ERROR_MEMORY. */
CW_API cw_status cw_map_snapshot(const cw_map *map, cw_unknown unknown, cw_shape **out,
                                 cw_error *error);

/* The same, with the cells that are still free at `time`: now, or when a motion will end. A map
 * without a max_age ignores the time. One that is before the map's own counts as that, and is
 * refused as being from another clock if it is so by over max_age. */
CW_API cw_status cw_map_snapshot_at(const cw_map *map, cw_unknown unknown, double time,
                                    cw_shape **out, cw_error *error);

typedef struct cw_map_info {
    size_t struct_size;
    double free_volume; /* in cubic metres */
    double occupied_volume;
    size_t bytes; /* held for the cells and for working on a frame, on the host and the device */
    double time;  /* the latest that a map with a max_age has had; otherwise -INFINITY */
    double robot_clearance; /* the largest that cw_map_declare_robot was given, or 0 */
} cw_map_info;

#define CW_MAP_INFO_INIT CW_SIZED(cw_map_info, 0.0, 0.0, 0, 0.0, 0.0)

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

/* Overwrites whole bricks, on the caller's word. Fails with CW_ERROR_ARGUMENT (also if the map has
 * a max_age) or CW_ERROR_MEMORY. */
CW_API cw_status cw_map_set_bricks(cw_map *map, const cw_map_brick *bricks, size_t count,
                                   cw_error *error);

/* All that a map holds besides its def, for storing it. */
typedef struct cw_map_contents {
    size_t struct_size;
    cw_map_brick *bricks;
    size_t count;
    /* With a max_age: when each cell was last seen, or -INFINITY. 512 for each brick, in the order
     * of its cells. Otherwise NULL. */
    double *times;
    double time, robot_clearance; /* as in cw_map_info */
} cw_map_contents;

#define CW_MAP_CONTENTS_INIT CW_SIZED(cw_map_contents, NULL, 0, NULL, -INFINITY, 0.0)

/* Like cw_map_get_bricks. The caller passes `bricks` and `times` to free(). */
CW_API cw_status cw_map_get_contents(const cw_map *map, cw_map_contents *contents, cw_error *error);

/* Like cw_map_set_bricks. The map's time and robot_clearance only ever rise. */
CW_API cw_status cw_map_set_contents(cw_map *map, const cw_map_contents *contents, cw_error *error);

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
