/* Worlds: named objects, each a shape at a pose.
 *
 * Any thread may change a world at any time. A query sees the world as it was when the query
 * began, and the next one sees the change. No change rebuilds a shape's tree. A change that fails
 * leaves the world as it was. */
#ifndef CLEARWAY_WORLD_H
#define CLEARWAY_WORLD_H

#include <clearway/shape.h>

CW_BEGIN_DECLS

#define CW_MAX_OBJECTS 1000000 /* in one world */

typedef struct cw_world cw_world;

/* Makes an empty world, which the caller releases. Fails with CW_ERROR_MEMORY. */
CW_API cw_status cw_world_create(cw_world **out, cw_error *error);

/* Makes a world with the same objects, which later changes to `world` do not reach. The shapes
 * are shared. Fails with CW_ERROR_MEMORY. */
CW_API cw_status cw_world_copy(const cw_world *world, cw_world **out, cw_error *error);

/* Gives up the caller's reference. Checkers hold their own. */
CW_API void cw_world_release(cw_world *world);

/* Adds an object and retains its shape. A NULL `pose` is the identity. Fails with
 * CW_ERROR_ARGUMENT (an empty or taken name, a bad pose), CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_world_add(cw_world *world, const char *name, cw_shape *shape,
                              const double pose[7], cw_error *error);

/* Gives an object a new pose; NULL is the identity. Fails with CW_ERROR_NOT_FOUND or
 * CW_ERROR_ARGUMENT.
 *
 * Its further parts, which files name "NAME#2" and so on, have poses of their own, so move each.
 * Until each has been moved once or removed, queries fail with CW_ERROR_ARGUMENT. */
CW_API cw_status cw_world_move(cw_world *world, const char *name, const double pose[7],
                               cw_error *error);

/* Gives an object a new shape, such as a map's latest, with no moment in which it has none. It
 * retains the new one. Fails with CW_ERROR_NOT_FOUND or CW_ERROR_ARGUMENT. */
CW_API cw_status cw_world_replace(cw_world *world, const char *name, cw_shape *shape,
                                  cw_error *error);

/* Takes an object away, and lets go of its shape. Fails with CW_ERROR_NOT_FOUND. */
CW_API cw_status cw_world_remove(cw_world *world, const char *name, cw_error *error);

/* Writes a box round all objects. Returns false, and writes nothing, if there are none. */
CW_API bool cw_world_get_bounds(const cw_world *world, double lower[3], double upper[3]);

/* Writes a box outside which all space is unknown to some map, and so blocks. Returns false, and
 * writes nothing, if the world has no such map. */
CW_API bool cw_world_get_enclosure(const cw_world *world, double lower[3], double upper[3]);

CW_END_DECLS

#endif
