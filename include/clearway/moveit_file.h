/* MoveIt's PlanningScene, as YAML or .scene text, and its MotionPlanRequest. Part of
 * libclearway_io. Lengths are in metres and angles in radians. Any thread may call these. What
 * cannot be honoured is CW_ERROR_UNSUPPORTED; they also fail with CW_ERROR_ARGUMENT, CW_ERROR_FILE,
 * CW_ERROR_FORMAT, CW_ERROR_LIMIT or CW_ERROR_MEMORY. Messages name the file and the line. */
#ifndef CLEARWAY_MOVEIT_FILE_H
#define CLEARWAY_MOVEIT_FILE_H

#include <clearway/robot.h>
#include <clearway/world.h>

CW_BEGIN_DECLS

typedef struct cw_moveit_scene_def {
    size_t struct_size;
    const char *file;
    const cw_robot *robot; /* whose links the scene speaks of; it may be rigid, or NULL */
    bool surfaces;         /* only the triangles of meshes collide */
    /* Scenes that follow `file`, in order. A whole one adds to those before it, and a diff
     * (is_diff) changes them. A diff is an error unless a scene precedes it in the same call. */
    const char *const *more_files;
    size_t more_count;
    bool unknown_free; /* space that an octomap has not observed does not block */
} cw_moveit_scene_def;

#define CW_MOVEIT_SCENE_DEF_INIT CW_SIZED(cw_moveit_scene_def, NULL, NULL, false, NULL, 0, false)

/* Adds a scene's objects to `world`, named by their ids. If the robot is an arm, *arm is that arm
 * with the scene's allowed and forbidden pairs, attached objects and padding, and with the scene's
 * value for each joint whose value was assumed: use it in the robot's place, and release it.
 * Otherwise *arm is NULL. A failure leaves the world with the objects that it had.
 *
 * The new arm keeps those objects and pairs, so load a later scene with the original robot. */
CW_API cw_status cw_moveit_load_scene(const cw_moveit_scene_def *def, cw_world *world,
                                      cw_robot **arm, cw_error *error);

/* Loads the scenes, if `def` names any, together with a request for an arm. A joint whose value was
 * assumed takes the request's start, or else the scene's; one that the user holds stays as it is.
 * Writes the start and the goal, cw_robot_dof() doubles each, matching joints by name. A failure
 * writes neither. Of several goals it reads the first, which must give joints: cw_scene_load reads
 * them all, and poses too. */
CW_API cw_status cw_moveit_load_problem(const cw_moveit_scene_def *def, const char *request_file,
                                        cw_world *world, cw_robot **arm, double *start,
                                        double *goal, cw_error *error);

/* Writes only the start and the goal. The arm cannot change here, so a start that has attached
 * objects, or a held joint at another value, is CW_ERROR_UNSUPPORTED. A failure writes nothing. */
CW_API cw_status cw_moveit_load_request(const char *file, const cw_robot *arm, double *start,
                                        double *goal, cw_error *error);

CW_END_DECLS

#endif
