/* Arms read from URDF and SRDF files. Part of libclearway_io. Lengths are in metres. Any thread
 * may call this. */
#ifndef CLEARWAY_URDF_FILE_H
#define CLEARWAY_URDF_FILE_H

#include <clearway/arm.h>

CW_BEGIN_DECLS

#define CW_MAX_ROBOTS 32 /* in a cell */

/* A joint that stays at a value, in radians or metres. An element of arrays, which will never
 * grow. */
typedef struct cw_held_joint {
    const char *name;
    double value;
} cw_held_joint;

/* Is told of what loads, but may not be what the user meant. It is called on the loading thread,
 * with one line of text that lasts until it returns. */
typedef void (*cw_warning_handler)(void *context, const char *message);

/* Which axis of a glTF mesh is the z of the frame that it is placed in. Tools disagree on it. */
typedef enum cw_gltf_up {
    CW_GLTF_UP_UNSTATED = 0, /* a glTF mesh is an error */
    CW_GLTF_UP_Y,            /* as glTF has it: (x, y, z) in the file becomes (x, -z, y) */
    CW_GLTF_UP_Z             /* the file's axes stay as they are */
} cw_gltf_up;

typedef struct cw_urdf_def {
    size_t struct_size;
    const char *urdf_file;
    /* Its disabled pairs may touch, and its passive joints are held. If it is NULL or disables
     * nothing, only links that meet at their joint may touch. */
    const char *srdf_file;
    /* Of the SRDF: only its joints move. Others are held at 0, or at the limit nearest to 0, unless
     * `held` says otherwise. If NULL, all joints move. */
    const char *group;
    /* Folders, parted by ':', in which package:// is sought before ROS_PACKAGE_PATH,
     * AMENT_PREFIX_PATH, the URDF's folder and its ancestors. May be NULL. */
    const char *package_path;
    const cw_held_joint *held; /* these leave the state, even if they are in the group */
    size_t held_count;
    cw_warning_handler warn; /* hears of each link with a <visual> alone; may be NULL */
    void *warn_context;
    bool surfaces; /* false: closed shells of meshes are solids */
    /* false: a link that has a <visual> but no <collision> is checked against the world with that
     * shape. true: it is not checked, and its meshes are not opened. */
    bool ignore_visuals;
    bool move_passive; /* the SRDF's passive joints have values in a state, as others do */
    bool still; /* no joint moves but those in `moved`, as for a robot of a cell that waits */
    cw_gltf_up gltf_up;

    /* The root link's pose in the world, x y z qx qy qz qw. A virtual joint that moves is measured
     * from it. NULL is the origin, or wherever a MoveIt scene or request puts the virtual joint. */
    const double *base;
    /* Joints that move, whatever the group and the passive joints say. The SRDF's planar or
     * floating virtual joint moves only if it is named here, or by a <joint> of the group. A
     * floating joint's JOINT/pitch and JOINT/roll move only if they themselves are named here. */
    const char *const *moved;
    size_t moved_count;
    /* Goes before the name of each link and joint; may be NULL. `held` and `moved` go without. */
    const char *prefix;
} cw_urdf_def;

#define CW_URDF_DEF_INIT                                                                           \
    CW_SIZED(cw_urdf_def, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, false, false, false, false, \
             CW_GLTF_UP_UNSTATED, NULL, NULL, 0, NULL)

/* The root link is link 0; the others, and so a state's values, follow in the order of their joints
 * in the file, after any virtual joint. A planar or floating joint has a link without a shape for
 * each of its variables (cw_multi_dof_kind). The caller releases the robot. Fails with
 * CW_ERROR_ARGUMENT (a glTF mesh without `gltf_up` too), CW_ERROR_FILE (a missing mesh too),
 * CW_ERROR_FORMAT (unexpanded xacro, an entity, a misspelt element), CW_ERROR_UNSUPPORTED (MJCF,
 * SDF, a differential drive, an unknown geometry), CW_ERROR_NOT_FOUND (the group, a held or moved
 * joint), CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_urdf_load(const cw_urdf_def *def, cw_robot **out, cw_error *error);

/* Loads several robots as one arm, whose links and state are theirs in turn. Every link of one is
 * checked against every link of the others. Fails as cw_urdf_load does, and with CW_ERROR_ARGUMENT
 * if two robots share a name, prefixes included. */
CW_API cw_status cw_urdf_load_cell(const cw_urdf_def *defs, size_t count, cw_robot **out,
                                   cw_error *error);

CW_END_DECLS

#endif
