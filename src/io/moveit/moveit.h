/* MoveIt's files are applied one after another to a cw_moveit_scene, from which the arm and the
 * world's objects are built at the end. */
#ifndef CW_IO_MOVEIT_MOVEIT_H
#define CW_IO_MOVEIT_MOVEIT_H

#include "io/moveit/document.h"

#include <clearway/arm.h>
#include <clearway/constraint.h>
#include <clearway/moveit_file.h>
#include <clearway/pose_goal.h>
#include <clearway/world.h>

/* In place of a link's number. */
#define CW_MOVEIT_WORLD SIZE_MAX

/* In place of a scene's number. */
#define CW_MOVEIT_NO_SCENE SIZE_MAX

/* The id that MoveIt reserves for a scene's octomap. */
#define CW_MOVEIT_OCTOMAP "<octomap>"

typedef enum cw_moveit_shape_kind {
    CW_MOVEIT_PRIMITIVE,
    CW_MOVEIT_MESH, /* a cone or an octomap too */
    CW_MOVEIT_PLANE
} cw_moveit_shape_kind;

typedef struct cw_moveit_shape {
    cw_moveit_shape_kind kind;
    cw_primitive_kind primitive;
    double numbers[4]; /* a primitive's size, or a plane's unit normal and its d */
    cw_shape *mesh;    /* the scene holds it */
    double pose[7];    /* in its object */
    bool alternative;  /* it is another shape again, where a second reading of the files puts it */
} cw_moveit_shape;

/* A shape lies at its link's pose, times `frame`, times `pose`, times its own. */
typedef struct cw_moveit_object {
    char *id;
    struct cw_moveit_object *next;
    cw_lines given_at;
    cw_moveit_shape *shapes;
    size_t shape_count; /* 0 if it is not in the scene */
    size_t link;        /* that it is attached to, or CW_MOVEIT_WORLD */
    double frame[7], pose[7];
    /* It came with one shape and no pose. ROS 1 then puts its origin at the shape, and ROS 2 at the
     * header's frame. */
    bool pose_unset;
    const char **touch_links; /* the strings are the documents' */
    size_t touch_count;
    double padding;
    size_t scene;  /* the number of the scene whose matrix covers it */
    bool unlisted; /* it was removed since that matrix was given, and so has no entries there */
} cw_moveit_object;

typedef struct cw_moveit_link {
    size_t parent;   /* or CW_MOVEIT_WORLD */
    size_t leader;   /* the link whose joint this one's mimics; its own number if none */
    double position; /* of its joint in the latest robot state; NaN if none gave one */
    double padding;
} cw_moveit_link;

typedef struct cw_moveit_message {
    cw_yaml yaml;
    size_t matrix_scene; /* the scene that its matrix covers, or CW_MOVEIT_NO_SCENE */
} cw_moveit_message;

typedef struct cw_moveit_scene {
    cw_error *error;
    bool surfaces;
    const cw_robot *arm; /* NULL if the robot is not one, and then there are no links */
    cw_link_def *defs;
    cw_moveit_link *links;
    size_t link_count;

    size_t scene_count; /* of scenes that are not diffs */
    cw_moveit_message *messages;
    size_t message_count;
    cw_moveit_object *first, *last;
    void *by_id; /* a tree of <search.h> */
    cw_shape **meshes;
    size_t mesh_count, cone_count;
    cw_shape *octomap; /* the latest, or NULL */
    bool unknown_free;
    bool supersedes;
    const cw_yaml *request; /* that is read with the scenes, or NULL */
} cw_moveit_scene;

/* An object of the world, or a link that stands for an attached one. */
typedef struct cw_moveit_name {
    const cw_moveit_object *object;
    char *name;
} cw_moveit_name;

/* All the alternatives of a request's goal. Starts as zeros, and owns the names of its links. */
typedef struct cw_moveit_goals {
    double *states; /* packed */
    cw_pose_goal *poses;
    size_t state_count, pose_count;
    bool takes_constraints; /* set by the caller; otherwise path_constraints are refused */
    cw_constraint *constraints;
    size_t constraint_count;
} cw_moveit_goals;

/* scene.c */

/* `robot` may be rigid, or NULL. End the scene even if this fails. */
cw_status cw_moveit_scene_begin(cw_moveit_scene *scene, const cw_robot *robot, bool surfaces,
                                cw_error *error);

/* Lets what is read replace the values that the arm has from an earlier scene. */
void cw_moveit_scene_supersede(cw_moveit_scene *scene);

void cw_moveit_scene_end(cw_moveit_scene *scene);

/* Gives an array of `count` items with room for one more, or NULL. It must have come from here. */
void *cw_moveit_grow(void *items, size_t count, size_t size);

/* These give CW_MOVEIT_WORLD if there is none of that name. */
size_t cw_moveit_find_link(const cw_moveit_scene *scene, const char *name);
size_t cw_moveit_find_joint(const cw_moveit_scene *scene, const char *name);

/* Where a held joint stays. A robot state's value takes the place of one that was only assumed. */
double cw_moveit_held_value(const cw_moveit_scene *scene, size_t link);

/* NULL unless it is in the scene. */
cw_moveit_object *cw_moveit_find_object(const cw_moveit_scene *scene, const char *id);

/* Gives the object of this id, in the world and without shapes, in place of any that there was. */
cw_status cw_moveit_put_object(cw_moveit_scene *scene, const char *id, cw_lines given_at,
                               cw_moveit_object **object);

cw_status cw_moveit_add_shape(const cw_moveit_scene *scene, cw_moveit_object *object,
                              cw_moveit_shape shape);

/* pose.c */

/* Reads a Pose, or a Transform. What is absent is the identity. */
cw_status cw_moveit_read_pose(const cw_yaml *yaml, cw_node node, double out[7]);
cw_status cw_moveit_read_transform(const cw_yaml *yaml, cw_node node, double out[7]);

/* Reads a message's `orientation`, as a pose at the origin. */
cw_status cw_moveit_read_orientation(const cw_yaml *yaml, cw_node message, double out[7]);

/* Whether a Pose is absent, or all zeros. */
bool cw_moveit_pose_is_unset(const cw_yaml *yaml, cw_node node);

/* Takes a quaternion of zeros for the identity, and fails unless the pose is then valid. */
cw_status cw_moveit_settle_pose(const cw_lines *line, double at[7], cw_error *error);

bool cw_moveit_is_identity(const double at[7]);

/* The same, but for rounding. */
bool cw_moveit_is_near_identity(const double at[7]);

/* Takes `inner` from the frame at `outer` to that frame's parent. */
void cw_moveit_compose(const double outer[7], double inner[7]);

/* The reverse of that. */
void cw_moveit_relate(const double outer[7], double inner[7]);

/* frames.c */

/* Takes `at` from one link's frame to another's, by the scene's robot state. A failure is blamed
 * on `node`. */
cw_status cw_moveit_change_frame(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                                 size_t from, size_t to, double at[7]);

/* The pose, in the frame of `link`, of the frame that a message's header names. */
cw_status cw_moveit_read_frame(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node message,
                               size_t link, double out[7]);

/* The same in the world, for a frame that only fixed and held joints carry. */
cw_status cw_moveit_read_still_frame(const cw_moveit_scene *scene, const cw_yaml *yaml,
                                     cw_node message, double out[7]);

/* Fails unless a message's header names the planning frame, a root link, or no frame. */
cw_status cw_moveit_require_planning_frame(const cw_moveit_scene *scene, const cw_yaml *yaml,
                                           cw_node message);

/* shapes.c. Failures name `line`. */

/* `type` is "box", "sphere", "cylinder" or "cone". The last two take a radius and a length. */
cw_status cw_moveit_make_solid(cw_moveit_scene *scene, const cw_lines *line, const char *type,
                               const double size[3], cw_moveit_shape *shape);

cw_status cw_moveit_make_plane(const cw_moveit_scene *scene, const cw_lines *line,
                               const double coefficients[4], cw_moveit_shape *shape);

cw_status cw_moveit_make_mesh(cw_moveit_scene *scene, const cw_lines *line, const cw_mesh_def *def,
                              cw_moveit_shape *shape);

/* plane.c. A plane is a unit normal n and an offset d: its points p have n p + d = 0. */

/* How far from the world's origin the links get, within their limits. They are the scene's, and
 * then any that are fixed to those. */
double cw_moveit_reach_upper(const cw_moveit_scene *scene, const cw_link_def *links, size_t count);

/* Takes a plane from the frame at `at` to that frame's parent. */
void cw_moveit_place_plane(const double at[7], double plane[4]);

/* Whether a plane goes through a link that no joint moves. */
bool cw_moveit_plane_cuts_base(const cw_moveit_scene *scene, const double plane[4]);

/* The square that stands for a plane, for an arm of this reach. */
cw_status cw_moveit_make_square(const double plane[4], double reach, cw_shape **out,
                                cw_error *error);

/* object.c */

typedef enum cw_moveit_operation {
    CW_MOVEIT_ADD,
    CW_MOVEIT_REMOVE,
    CW_MOVEIT_APPEND,
    CW_MOVEIT_MOVE
} cw_moveit_operation;

/* Checks the keys of a CollisionObject, and reads its id and its operation. */
cw_status cw_moveit_read_operation(const cw_yaml *yaml, cw_node node, const char **id,
                                   cw_moveit_operation *operation);

/* Reads a SolidPrimitive, as cw_moveit_make_solid takes it. */
cw_status cw_moveit_read_dimensions(const cw_yaml *yaml, cw_node node, const char **kind,
                                    double size[3]);

bool cw_moveit_has_shapes(const cw_yaml *yaml, cw_node node);

/* Adds the shapes of a CollisionObject, each at its own pose. */
cw_status cw_moveit_read_shapes(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                                cw_moveit_object *object);

/* octomap.c */

/* `placed` is an OctomapWithPose, or NULL. */
cw_status cw_moveit_apply_octomap(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node placed,
                                  bool diff);

/* operations.c */

/* What a message may do to objects, besides adding new ones and appending to them. */
typedef enum cw_moveit_changes {
    CW_MOVEIT_ADD_ONLY,
    CW_MOVEIT_REPLACE,
    CW_MOVEIT_ANY_CHANGE /* remove and move, too */
} cw_moveit_changes;

cw_status cw_moveit_apply_object(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                                 cw_moveit_changes changes);
cw_status cw_moveit_apply_attached(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                                   cw_moveit_changes changes);

/* bases.c. `state` is a RobotState, and `positions` has a value for each link's joint. */

/* Checks its multi_dof_joint_state, and writes the variables that it gives. */
cw_status cw_moveit_read_variables(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node state,
                                   double *positions);

/* Moves each root that a virtual joint holds to where the state has it. A root whose pose was given
 * already stays, and then the state must agree or have the identity. */
cw_status cw_moveit_place_roots(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node state);

/* Fails unless those roots are where the state has them. */
cw_status cw_moveit_check_roots(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node state);

/* Whether a JointConstraint names part of a floating joint's quaternion. */
bool cw_moveit_is_rotation(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node constraint);

/* Writes the angles that such constraints give. */
cw_status cw_moveit_read_rotations(const cw_moveit_scene *scene, const cw_yaml *yaml,
                                   cw_yaml_list constraints, double *positions);

/* Whether a request's goal names a variable of a virtual joint that holds a root. */
bool cw_moveit_goal_moves_root(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node goal);

/* robot_state.c */

/* Checks the keys of a RobotState, and writes
 * the value of each link's joint, or NaN. Joints that the robot lacks are passed over. */
cw_status cw_moveit_read_positions(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node state,
                                   double positions[CW_MAX_LINKS]);

/* Sets the joints of a RobotState, and then applies its attached objects. */
cw_status cw_moveit_apply_state(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node state,
                                cw_moveit_changes changes);

/* planning_scene.c and scene_text.c */

cw_status cw_moveit_apply_yaml(cw_moveit_scene *scene, const char *path);
cw_status cw_moveit_apply_text(cw_moveit_scene *scene, const char *path);

/* request.c */

/* On failure there is nothing to close. */
cw_status cw_moveit_open_request(const char *path, cw_yaml *yaml, cw_error *error);

/* Reads a scaling factor. As in MoveIt, one outside (0, 1] is as good as absent, which gives 0. */
cw_status cw_moveit_read_scaling(const cw_yaml *yaml, cw_node map, const char *key, double *factor);

/* cw_moveit_load_problem, which also gives the request's scaling of velocity and acceleration.
 * If `goals` is not NULL, it gets every goal, and `goal` is NULL. */
cw_status cw_moveit_load_scaled_problem(const cw_moveit_scene_def *def, const char *request_file,
                                        cw_world *world, cw_robot **arm, double *start,
                                        double *goal, cw_moveit_goals *goals, double scaling[2],
                                        cw_error *error);

/* Gives the joints that are held the values of the request's start. */
cw_status cw_moveit_hold_start(cw_moveit_scene *scene, const cw_yaml *yaml);

/* Fails unless the arm, which cannot change, is as the request's start has it. */
cw_status cw_moveit_check_start(const cw_moveit_scene *scene, const cw_yaml *yaml);

/* Applies the start to the scene, and writes the start. Unless `goal` is NULL, it gets the first
 * goal, which must be a state. */
cw_status cw_moveit_apply_request(cw_moveit_scene *scene, const cw_yaml *yaml, double *start,
                                  double *goal);

/* The request's group, if a goal leaves out a joint of `arm` or moves its held virtual joint;
 * otherwise NULL. The caller frees it. */
cw_status cw_moveit_needed_group(const char *path, const cw_robot *arm, char **group,
                                 cw_error *error);

/* Reads every goal, once the start is applied. The caller frees them, even if this fails. */
cw_status cw_moveit_read_goals(const cw_moveit_scene *scene, const cw_yaml *yaml,
                               cw_moveit_goals *goals);

/* pose_goals.c */

/* Adds the poses of a Constraints message that has position or orientation constraints. */
cw_status cw_moveit_read_pose_goals(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                                    cw_moveit_goals *goals);

void cw_moveit_goals_free(cw_moveit_goals *goals);

/* path_constraints.c */

/* Fails if the request has any but orientations, or those too unless the caller takes them. */
cw_status cw_moveit_check_path_constraints(const cw_yaml *yaml, bool takes_orientations);

cw_status cw_moveit_read_path_constraints(const cw_moveit_scene *scene, const cw_yaml *yaml,
                                          cw_moveit_goals *goals);

/* allowed.c */

/* Fails unless the message's AllowedCollisionMatrix is well formed. */
cw_status cw_moveit_check_matrix(const cw_yaml *yaml);

/* The arm's allowed pairs, as the touch links and the matrices change them. `names` are those of
 * the scene's objects, and `world` holds those that are not attached. The caller frees the pairs,
 * even if this fails. */
cw_status cw_moveit_list_pairs(const cw_moveit_scene *scene, const cw_moveit_name *names,
                               size_t name_count, const cw_world *world, cw_allowed_pair **pairs,
                               size_t *count);

/* build.c */

/* Adds the objects to `world`, and makes the arm if there is one. A failure adds nothing. */
cw_status cw_moveit_build(const cw_moveit_scene *scene, cw_world *world, cw_robot **arm);

#endif
