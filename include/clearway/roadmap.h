/* Roadmaps: free states and the motions between them, kept to answer many queries.
 * Link clearway_planners.
 *
 * A roadmap only suggests a way. Each path is proved in the world as it is at the query, so neither
 * a change to the world nor a forged file can yield one that collides.
 *
 * A roadmap borrows its checker, which must outlive it. Together they serve one thread at a time.
 * A call that returns a status may fail with CW_ERROR_ARGUMENT or CW_ERROR_MEMORY; the roadmap
 * stays fit for use. */
#ifndef CLEARWAY_ROADMAP_H
#define CLEARWAY_ROADMAP_H

#include <clearway/planner.h>

CW_BEGIN_DECLS

typedef struct cw_roadmap cw_roadmap;

typedef struct cw_roadmap_def {
    size_t struct_size;
    /* The box that the robot's origin stays in: a length for each of its position coordinates.
     * An arm needs none. */
    const double *volume_lower;
    const double *volume_upper;
    uint64_t seed; /* the same calls then give the same roadmap, on any number of threads */
} cw_roadmap_def;

#define CW_ROADMAP_DEF_INIT CW_SIZED(cw_roadmap_def, NULL, NULL, 1)

typedef struct cw_roadmap_growth {
    size_t struct_size;
    size_t nodes;        /* free states to add; default 10,000 */
    double narrow;       /* the share of tries spent on narrow passages, 0 to 1; default 0 */
    uint32_t neighbours; /* that each is joined to if the motion is free, 1 to 1000; default 16 */
    uint32_t threads;    /* that look for neighbours; 0 picks one per core */
} cw_roadmap_growth;

#define CW_ROADMAP_GROWTH_INIT CW_SIZED(cw_roadmap_growth, 10000, 0.0, 16, 0)

typedef struct cw_roadmap_info {
    size_t struct_size;
    size_t nodes;
    size_t edges;           /* each serves both directions */
    double volume_lower[3]; /* 0 past the robot's position coordinates */
    double volume_upper[3];
} cw_roadmap_info;

#define CW_ROADMAP_INFO_INIT CW_SIZED(cw_roadmap_info, 0, 0, {0, 0, 0}, {0, 0, 0})

/* Makes an empty roadmap, which the caller destroys. */
CW_API cw_status cw_roadmap_create(cw_checker *checker, const cw_roadmap_def *def, cw_roadmap **out,
                                   cw_error *error);

CW_API void cw_roadmap_destroy(cw_roadmap *roadmap);

CW_API void cw_roadmap_get_info(const cw_roadmap *roadmap, cw_roadmap_info *info);

/* Adds nodes and proves their edges, in batches on the checker's back end. It cannot be cancelled,
 * so grow a large roadmap in several calls. Fails as the checker's
 * queries do, or with CW_ERROR_LIMIT if a million tries in a row find no free state. */
CW_API cw_status cw_roadmap_grow(cw_roadmap *roadmap, const cw_roadmap_growth *growth,
                                 cw_error *error);

/* Like cw_plan_create, but the planner works on this roadmap. It is "prm", which NULL picks,
 * "lazy-prm" or "prm-star". The start and the goal must lie in the roadmap's volume; the request's
 * own volume and seed do not affect the search. The roadmap keeps the nodes that the planner adds:
 * the two ends, and more if it has no path between them, up to the parameter "samples". */
CW_API cw_status cw_roadmap_plan(cw_roadmap *roadmap, const cw_plan_request *request, cw_plan **out,
                                 cw_error *error);

/* Writes a file, tied to the checker's robot, its margin, and its world as it now is. A regular
 * file is replaced whole or not at all. Fails with CW_ERROR_FILE. */
CW_API cw_status cw_roadmap_save(const cw_roadmap *roadmap, const char *file, cw_error *error);

/* Reads a roadmap, which the caller destroys. Fails with CW_ERROR_FILE, CW_ERROR_FORMAT (truncated,
 * damaged or no roadmap), CW_ERROR_UNSUPPORTED (a newer format) or CW_ERROR_ARGUMENT (made for
 * another robot, world or margin). An arm with the same joints is no other robot, whatever its
 * shapes and allowed pairs: the edges are proved anew. */
CW_API cw_status cw_roadmap_load(cw_checker *checker, const char *file, cw_roadmap **out,
                                 cw_error *error);

CW_END_DECLS

#endif
