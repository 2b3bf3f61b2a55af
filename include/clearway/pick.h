/* Picking an object up and putting it down: moving it between a world and an arm's links.
 *
 * Each call changes the world and makes another robot, which the caller releases and which needs a
 * checker of its own. An object's further parts, which files name "OBJECT#2" and so on, go with it.
 * A failure changes nothing. Any thread may call these, while no other changes that object. They
 * fail as cw_robot_attach does, and with CW_ERROR_NOT_FOUND (no such object or link). */
#ifndef CLEARWAY_PICK_H
#define CLEARWAY_PICK_H

#include <clearway/arm.h>
#include <clearway/world.h>

CW_BEGIN_DECLS

typedef struct cw_pick_def {
    size_t struct_size;
    const char *object; /* of the world; it becomes an attached link of the same name */
    const char *link;   /* that holds it, and may touch it */
    /* The objects that it may rest on while it is held, as by cw_robot_rest: where it is lifted
     * from, and where it will be set down. */
    const char *const *supports;
    size_t support_count;
} cw_pick_def;

#define CW_PICK_DEF_INIT CW_SIZED(cw_pick_def, NULL, NULL, NULL, 0)

/* Takes the object out of the world, and attaches it to the link just where it lies in `state`.
 * Links that were allowed to touch it still are.
 *
 * A robot that does not hold it just so would miss it. So in this world and its copies, checkers
 * and guards of such a robot fail with CW_ERROR_ARGUMENT until the object is placed, added again,
 * or given up with cw_world_remove. */
CW_API cw_status cw_robot_pick(const cw_robot *arm, cw_world *world, const cw_pick_def *def,
                               const double *state, cw_robot **out, cw_error *error);

/* Leaves an attached link in the world, as an object of the same name, where it lies in `state`.
 * Links that were allowed to touch it still are. Fails with CW_ERROR_UNSUPPORTED unless it has one
 * part. */
CW_API cw_status cw_robot_place(const cw_robot *arm, cw_world *world, const char *object,
                                const double *state, cw_robot **out, cw_error *error);

CW_END_DECLS

#endif
