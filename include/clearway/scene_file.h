/* Scenes read from files: a robot, a world and, if the files give them, a start, a goal and a
 * volume. Part of libclearway_io. Lengths are in the files' unit. Any thread may load a scene and
 * read one: it never changes, but for what the caller does to its world. */
#ifndef CLEARWAY_SCENE_FILE_H
#define CLEARWAY_SCENE_FILE_H

#include <clearway/constraint.h>
#include <clearway/pose_goal.h>
#include <clearway/urdf_file.h>
#include <clearway/world.h>

CW_BEGIN_DECLS

typedef struct cw_scene cw_scene;

/* Whether the closed shells of meshes are solids. */
typedef enum cw_solids {
    CW_SOLIDS_DEFAULT = 0, /* off for a problem file, as in OMPL.app; otherwise on */
    CW_SOLIDS_ON,
    CW_SOLIDS_OFF
} cw_solids;

/* Name either a problem file, or a robot file and a world file; an arm needs no world file. A robot
 * file is a mesh, or a URDF (.urdf or .xml). A world file is a mesh, a map (.cwmap, .bt, .ot), a
 * point cloud or a MoveIt scene (.yaml, .yml or .scene), which also gives an arm its allowed pairs,
 * attached objects and padding. A MoveIt diff changes the scenes before it.
 *
 * A joint outside the group takes its value from `held`, else the request, else the latest scene
 * that gives one. With an SRDF but no `group`, a request whose goal leaves out some joints supplies
 * the group. */
typedef struct cw_scene_def {
    size_t struct_size;
    const char *problem_file; /* an OMPL.app .cfg */
    const char *robot_file;   /* the robot keeps this file's origin and axes */
    const char *world_file;
    cw_motion motion; /* a 2D problem file turns CW_MOTION_SLERP into CW_MOTION_PLANAR */
    cw_solids solids;
    const char *const *more_world_files; /* further objects of the world */
    size_t more_world_count;
    bool unknown_free;   /* space that a map has not seen does not block */
    double point_radius; /* of a cloud's points; 0 gives each one from its neighbours */

    /* Only for a URDF, which takes no notice of `motion`. All but the last are cw_urdf_def's. */
    const char *srdf_file;
    const char *group;
    const char *package_path;
    const cw_held_joint *held;
    size_t held_count;
    const char *request_file; /* a MoveIt request, which gives the start and the goal */

    cw_warning_handler warn; /* may be NULL */
    void *warn_context;

    /* Only for a URDF, as in cw_urdf_def. */
    bool ignore_visuals;
    bool move_passive;
    cw_gltf_up gltf_up;

    /* If there are any, these are loaded as by cw_urdf_load_cell, in place of `robot_file` and all
     * that cw_urdf_def has too, but `solids` decides their `surfaces`. One alone can have a base.
     * Of several, a request's group is PREFIX then GROUP, and the other robots stay still. */
    const cw_urdf_def *robots;
    size_t robot_count;

    /* The caller will plan with cw_scene_info's `constraints`. Otherwise a request that has
     * path_constraints is CW_ERROR_UNSUPPORTED. */
    bool takes_constraints;

    /* The time at which maps with a max_age are taken: see cw_map_snapshot_at. They need one. */
    const double *map_time;
} cw_scene_def;

#define CW_SCENE_DEF_INIT                                                                          \
    CW_SIZED(cw_scene_def, NULL, NULL, NULL, CW_MOTION_SLERP, CW_SOLIDS_DEFAULT, NULL, 0, false,   \
             0.0, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, false, false, CW_GLTF_UP_UNSTATED,  \
             NULL, 0, false, NULL)

/* Every pointer is borrowed, and lives as long as the scene: do not release them. */
typedef struct cw_scene_info {
    size_t struct_size;
    const char *name; /* the problem's label, or the name of its file, the world's or the arm's */
    cw_robot *robot;
    /* It has an object for each file, named without the folder if that is unique. A MoveIt scene
     * brings its own. */
    cw_world *world;
    const double *start; /* a state of the robot, or NULL if the files give none */
    const double *goal;
    bool has_volume; /* a problem file always has one, which holds its start and goal */
    double lower[3]; /* the box for the robot's origin; z is 0 for a planar robot */
    double upper[3];

    /* How the bodies were made, for whoever wants to read the triangles again. A vertex v of the
     * robot's file lies at R (v - origin) + position. The world's vertices stay where they are. */
    const char *robot_file; /* as they were opened */
    const char *world_file; /* empty for an arm that was given none */
    double origin[3];
    bool y_up;     /* Collada files were turned to Y-up first: Z_UP (x, y, z) became (x, z, -y) */
    bool surfaces; /* only the triangles collide */
    double point_radius; /* the largest that a cloud's points were given; 0 without a cloud */
    cw_gltf_up gltf_up;  /* of an arm's glTF meshes */

    /* A request's scaling factors. Each is 0 unless it is above 0 and at most 1. */
    double velocity_scaling, acceleration_scaling;

    /* A request's goals are alternatives, as cw_plan_request takes them: `goal_count` packed states
     * at `goal`, and poses. */
    size_t goal_count;
    const cw_pose_goal *goal_poses;
    size_t goal_pose_count;
    const cw_constraint *constraints; /* the orientations among its path_constraints */
    size_t constraint_count;
} cw_scene_info;

#define CW_SCENE_INFO_INIT                                                                         \
    CW_SIZED(cw_scene_info, NULL, NULL, NULL, NULL, NULL, false, {0, 0, 0}, {0, 0, 0}, NULL, NULL, \
             {0, 0, 0}, false, false, 0.0, CW_GLTF_UP_UNSTATED, 0.0, 0.0, 0, NULL, 0, NULL, 0)

/* Reads the files and builds the trees. The caller destroys the scene. Fails with
 * CW_ERROR_ARGUMENT (no files or both kinds; a motion that does not suit the problem),
 * CW_ERROR_FILE, CW_ERROR_FORMAT, CW_ERROR_UNSUPPORTED (a problem with `control` or a curved
 * `statespace`), CW_ERROR_LIMIT or CW_ERROR_MEMORY, or as cw_urdf_load does. */
CW_API cw_status cw_scene_load(const cw_scene_def *def, cw_scene **out, cw_error *error);

/* Checkers made from its robot and world hold their own references, and go on working. */
CW_API void cw_scene_destroy(cw_scene *scene);

CW_API void cw_scene_get_info(const cw_scene *scene, cw_scene_info *info);

/* A `key = value` line of a problem file. The strings live as long as the scene. */
typedef struct cw_scene_setting {
    size_t struct_size;
    const char *section; /* in lower case, such as "planner"; empty before the first section */
    const char *key;     /* in lower case */
    const char *value;   /* without blanks or quotes round it; it may be empty */
    size_t line;         /* from 1 */
} cw_scene_setting;

#define CW_SCENE_SETTING_INIT CW_SIZED(cw_scene_setting, NULL, NULL, NULL, 0)

/* Gives the settings of all sections, from `index` 0, in the file's order and with their repeats.
 * Returns false, and writes nothing, past the last. A scene without a problem file has none. */
CW_API bool cw_scene_get_setting(const cw_scene *scene, size_t index, cw_scene_setting *setting);

CW_END_DECLS

#endif
