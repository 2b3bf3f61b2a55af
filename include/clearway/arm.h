/* Arms: trees of links joined by joints. Every query and planner takes them as it does a rigid
 * robot, and proves them clear of the world and of themselves.
 *
 * A state has a value for each joint that moves by itself, in the order of the links. Between two
 * states each goes straight, and a continuous one the short way. Limits bound planners and
 * paths (cw_check_path); a query about one state or motion outside them is answered all the same.
 * Arms are robots, so any thread may call these functions. */
#ifndef CLEARWAY_ARM_H
#define CLEARWAY_ARM_H

#include <clearway/robot.h>

CW_BEGIN_DECLS

#define CW_MAX_LINKS 4096
#define CW_MAX_JOINTS 256 /* that move, mimics included */
#define CW_MAX_PARTS 1024 /* of all links together */

typedef enum cw_joint_kind {
    CW_JOINT_FIXED = 0,
    CW_JOINT_REVOLUTE,
    CW_JOINT_CONTINUOUS,
    CW_JOINT_PRISMATIC
} cw_joint_kind;

/* What a link's parts stand for. Verdicts state the last two among their assumptions. */
typedef enum cw_link_geometry {
    CW_LINK_COLLISION = 0, /* they are checked against the world and the other links */
    CW_LINK_VISUAL, /* it has only a visual shape, which is checked against the world alone */
    CW_LINK_VISUAL_LEFT_OUT /* it has only a visual shape, and the user chose to leave that out */
} cw_link_geometry;

/* A URDF's or SRDF's joint of several values, which an arm has as a chain of one-axis joints. */
typedef enum cw_multi_dof_kind {
    CW_MULTI_DOF_PLANAR = 0, /* JOINT/x, /y and /theta */
    CW_MULTI_DOF_FLOATING    /* JOINT/trans_x, /trans_y, /trans_z, /yaw, /pitch and /roll */
} cw_multi_dof_kind;

/* A shape at a pose in its link's frame. */
typedef struct cw_part {
    cw_shape *shape;
    double pose[7];
} cw_part;

#define CW_REST_OFFSET 0.001 /* the usual lift of a resting link: 1 mm, in metres */

/* What a link may rest on. The two are proved apart without any margin or padding, with the link
 * moved by `offset`. So it may touch, slide, lift off and be set down, and never goes deeper than
 * that. This holds even if the two are allowed to touch. Tracking errors still count. */
typedef struct cw_rest {
    /* A link, if there is one of that name; or else an object of any world, or a mover. A link must
     * stay level: the joints that carry it may slide, and turn only about the offset's direction.
     */
    const char *support;
    double offset[3]; /* in the world's frame; not zero. Usually {0, 0, CW_REST_OFFSET} */
} cw_rest;

/* A link, and the joint that carries it. The link's frame is its parent's, then `origin`, then the
 * joint's turn about or slide along `axis`. */
typedef struct cw_link_def {
    size_t struct_size;
    const char *name;
    const char *parent; /* NULL: the world. Links may come in any order */
    double origin[7];
    const cw_part *parts; /* may be none; the shapes are retained */
    size_t part_count;
    double margin; /* a length that this link keeps clear, on top of the checker's margin */

    const char *joint; /* its name; NULL picks the link's */
    cw_joint_kind kind;
    bool held;      /* its value is `offset` for good */
    double axis[3]; /* of any length but 0 */
    /* Of a revolute or prismatic joint. A held joint or a mimic has none unless lower < upper. */
    double lower, upper;
    /* If not NULL, its value is `multiplier` times that joint's, plus `offset`. A continuous joint
     * can be mimicked only by turning a whole multiple of it. */
    const char *mimics;
    double multiplier;
    double offset;

    double padding; /* a length that it keeps from the world alone, on top of both margins */
    cw_link_geometry geometry;
    /* It is held, but nobody gave its value. A MoveIt scene or request may still do so, and until
     * then verdicts state the value among their assumptions. */
    bool value_assumed;
    /* It is an object that its parent holds, so it is checked even against links that only fixed
     * joints part it from: all but the parent, and what else that holds. */
    bool attached;
    bool limits_left_out; /* its file gives limits besides `lower` and `upper`; verdicts say so */
    const char *world_frame; /* of a link without a parent: a scene's name for the world, or NULL */

    /* Limits that trajectories keep to, for a joint that moves by itself. 0 is no limit. */
    double max_velocity, max_acceleration, max_jerk;
    /* How far such a joint may be from its commanded value. Every proof then holds for all motions
     * within these errors: two bodies keep clear by the sum, over the joints between them, of each
     * error times its lever. */
    double tracking;

    const cw_rest *rests; /* may be none; each names another support */
    size_t rest_count;

    /* The planar or floating joint of which this joint is one variable, or NULL. Of a fixed link
     * without a parent, it is the virtual joint that holds it at `origin`, and `value_assumed` is
     * about that pose. */
    const char *multi_dof_joint;
    cw_multi_dof_kind multi_dof_kind;
    /* Of a link without a parent: it and all that it carries are one robot of a cell, and are
     * checked against every link of the others, even those that are fixed or only visual. */
    bool own_robot;
    /* Its held value, or that pose, is from a MoveIt scene: a later scene or request replaces it.
     */
    bool value_from_scene;
} cw_link_def;

#define CW_LINK_DEF_INIT                                                                           \
    CW_SIZED(cw_link_def, NULL, NULL, CW_POSE_IDENTITY, NULL, 0, 0.0, NULL, CW_JOINT_FIXED, false, \
             {0, 0, 1}, 0.0, 0.0, NULL, 1.0, 0.0, 0.0, CW_LINK_COLLISION, false, false, false,     \
             NULL, 0.0, 0.0, 0.0, 0.0, NULL, 0, NULL, CW_MULTI_DOF_PLANAR, false, false)

/* Two things that may touch. One is a link. The other is a link, if there is one of that name; or
 * else an object of any world, or "*" for all objects. Or both are single parts, as "LINK[N]",
 * counted from 1. */
typedef struct cw_allowed_pair {
    const char *first, *second;
} cw_allowed_pair;

/* Every two links are checked against each other, unless they are allowed or only fixed joints
 * lie between them. So neighbours that touch at their joint must be listed. */
typedef struct cw_arm_def {
    size_t struct_size;
    const cw_link_def *links;
    size_t link_count;
    const cw_allowed_pair *allowed;
    size_t allowed_count;
} cw_arm_def;

#define CW_ARM_DEF_INIT CW_SIZED(cw_arm_def, NULL, 0, NULL, 0)

/* Needs at least one part, and one joint that moves. The caller releases the robot. Fails with
 * CW_ERROR_ARGUMENT, CW_ERROR_NOT_FOUND (a parent, a mimicked joint, an allowed pair's link),
 * CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_robot_create_arm(const cw_arm_def *def, cw_robot **out, cw_error *error);

/* A robot never changes. These make another, which the caller releases, and which needs a checker
 * of its own. Shapes are shared, so they are quick. They fail as cw_robot_create_arm does. */

/* With one more link, which is `attached`: a held object on a fixed joint, say. It may touch the
 * links, or objects, that `touches` names. Without a padding of its own it takes its parent's. If
 * it was an object of the world, remove it from there. */
CW_API cw_status cw_robot_attach(const cw_robot *robot, const cw_link_def *link,
                                 const char *const *touches, size_t touch_count, cw_robot **out,
                                 cw_error *error);

/* Without a link that carries no other, and without the allowed pairs and rests that name it. */
CW_API cw_status cw_robot_detach(const cw_robot *robot, const char *link, cw_robot **out,
                                 cw_error *error);

/* With more allowed pairs. */
CW_API cw_status cw_robot_allow(const cw_robot *robot, const cw_allowed_pair *pairs, size_t count,
                                cw_robot **out, cw_error *error);

/* With a link that may rest on `support`: see cw_rest. A NULL `offset` raises it by CW_REST_OFFSET
 * along the world's z. This replaces any rest of the two. It takes a rigid robot too, whose link is
 * "body". It also fails with CW_ERROR_UNSUPPORTED, for a support that is a link that can tilt. */
CW_API cw_status cw_robot_rest(const cw_robot *robot, const char *link, const char *support,
                               const double offset[3], cw_robot **out, cw_error *error);

/* With another margin for one link. */
CW_API cw_status cw_robot_with_margin(const cw_robot *robot, const char *link, double margin,
                                      cw_robot **out, cw_error *error);

/* With other limits for the joints that move by themselves. Each array is NULL, which leaves them
 * as they are, or has a number for each value of a state. See cw_link_def. */
CW_API cw_status cw_robot_with_limits(const cw_robot *robot, const double *max_velocity,
                                      const double *max_acceleration, const double *max_jerk,
                                      cw_robot **out, cw_error *error);

/* With other tracking errors, one for each value of a state. See cw_link_def. */
CW_API cw_status cw_robot_with_tracking(const cw_robot *robot, const double *tracking,
                                        cw_robot **out, cw_error *error);

/* The link whose joint is this value of an arm's state, or CW_NO_INDEX. */
CW_API uint32_t cw_robot_coordinate_link(const cw_robot *robot, size_t coordinate);

/* Links are numbered as they were given. A rigid robot has one, "body". */
CW_API size_t cw_robot_link_count(const cw_robot *robot);

/* The name of a link, such as cw_result.link, which lives as long as the robot. NULL if there is no
 * such link. */
CW_API const char *cw_robot_link_name(const cw_robot *robot, size_t index);

/* The number of the link with this name, or CW_NO_INDEX. */
CW_API uint32_t cw_robot_find_link(const cw_robot *robot, const char *name);

/* Reads a link back; what it points to lives as long as the robot. Fails with CW_ERROR_ARGUMENT. */
CW_API cw_status cw_robot_get_link(const cw_robot *robot, size_t index, cw_link_def *link,
                                   cw_error *error);

/* A link's rest on the support of this name, which lives as long as the robot. NULL if there is no
 * such link or rest, or `support` is NULL. */
CW_API const cw_rest *cw_robot_find_rest(const cw_robot *robot, size_t link, const char *support);

/* The allowed pairs, which live as long as the robot. */
CW_API const cw_allowed_pair *cw_robot_allowed_pairs(const cw_robot *robot, size_t *count);

/* The first value of a state at which a continuous joint steps by over half a turn between two
 * valid states, or CW_NO_INDEX. Planners take such a step the short way, and controllers as it is
 * written. */
CW_API uint32_t cw_robot_long_step(const cw_robot *robot, const double *from, const double *to);

/* Adds whole turns to the continuous joints of `count` packed valid states, from the second on, so
 * that each step is the short way as it is written. That rounds them, so prove the path afterwards.
 * The planners' paths are unwound already, and a rigid robot's stays as it is. */
CW_API void cw_robot_unwind(const cw_robot *robot, double *states, size_t count);

/* Writes the pose in the world of each link at a valid state: 7 doubles for each. */
CW_API void cw_robot_link_poses(const cw_robot *robot, const double *state, double *poses);

/* How a point of an arm's link moves with each value of a valid state. `link` must exist, and
 * `point` is in its frame; NULL is its origin. `jacobian` gets 6 rows of cw_robot_dof() doubles,
 * in the world's frame: the point's velocity in x, y and z, then the link's angular velocity. A
 * joint's column includes those that mimic it, and a rigid robot's are zero. `pose` gets the link's
 * own pose in the world. Either may be NULL. Allocates nothing. */
CW_API void cw_robot_jacobian(const cw_robot *robot, const double *state, uint32_t link,
                              const double point[3], double pose[7], double *jacobian);

CW_END_DECLS

#endif
