/* Guesses for an arm, from spheres that are fitted to its links. They take a fraction of the time
 * of a proof, and may be wrong either way: nothing here is a verdict. The planners search on them,
 * and prove what they return. Use them in the same way.
 *
 * Nothing is guessed for a rigid robot, nor for an arm of more than 128 joints. Calls that take a
 * checker fail as its queries do. */
#ifndef CLEARWAY_GUESS_H
#define CLEARWAY_GUESS_H

#include <clearway/checker.h>

CW_BEGIN_DECLS

#define CW_GUESS_MOST_GOALS 32
#define CW_GUESS_MOST_MISSES 8
#define CW_GUESS_ROUNDS 6

/* Fits the spheres now, which takes about a millisecond for each shape. Otherwise the first guess
 * does. The shapes keep them, so they serve every robot that is derived from this one. Loading a
 * URDF calls it. Fails with CW_ERROR_ARGUMENT or CW_ERROR_MEMORY. */
CW_API cw_status cw_guess_prepare(const cw_robot *robot, cw_error *error);

/* Looks for a time at which a motion is very likely to be blocked. `*time` is -1 if it finds none,
 * which does not show that the motion is free. */
CW_API cw_status cw_guess_contact(cw_checker *checker, const double *from, const double *to,
                                  double *time, cw_error *error);

/* What was guessed for one query. An element of arrays, which will never grow. */
typedef struct cw_guessed_path {
    /* `count` packed states, from the very start to a goal, or NULL. A continuous joint ends whole
     * turns from the goal if that is nearer. The caller frees them with cw_guess_free. */
    double *states;
    uint32_t count;
    uint32_t goal;
    uint32_t nodes, samples; /* of the search */
    double shorten_seconds;  /* 0 on a device */
    bool roomy; /* it was shortened, and on a closer look still seems to keep the clearance */
} cw_guessed_path;

typedef struct cw_guess_request {
    size_t struct_size;
    size_t count;         /* of queries */
    const double *starts; /* a free state for each */
    const double *goals;  /* `goal_count` free states for each, any of which will do */
    size_t goal_count;    /* from 1 to CW_GUESS_MOST_GOALS */
    uint64_t seed;
    double clearance; /* to keep beyond the margin */
    /* What blocked the paths of earlier rounds. The spheres of those links get less leeway. */
    const cw_result *misses;
    size_t miss_count; /* at most CW_GUESS_MOST_MISSES */
    /* Below CW_GUESS_ROUNDS. Each round draws other samples, and looks longer and more closely than
     * the one before. The last takes up to some 50 ms for a query. The last three keep a half, a
     * quarter and none of the clearance. */
    uint32_t round;
    bool shorten;
    bool on_device; /* a GPU then makes many attempts at each query, if the queries are few */
} cw_guess_request;

#define CW_GUESS_REQUEST_INIT                                                                      \
    CW_SIZED(cw_guess_request, 0, NULL, NULL, 1, 1, 0.0, NULL, 0, 0, true, false)

/* Writes one path for each query. The same request gives the same paths. After a failure, none has
 * states. */
CW_API cw_status cw_guess_paths(cw_checker *checker, const cw_guess_request *request,
                                cw_guessed_path *paths, cw_error *error);

/* Guesses a shorter way between the ends of a path of `count` >= 2 packed states, in which no
 * continuous joint steps by over half a turn. Of the request, it reads the seed, the round, the
 * clearance and the misses. It makes no guess at a path of over 126 states. */
CW_API cw_status cw_guess_shorter(cw_checker *checker, const cw_guess_request *request,
                                  const double *states, size_t count, cw_guessed_path *path,
                                  cw_error *error);

CW_API void cw_guess_free(cw_guessed_path *path);

CW_END_DECLS

#endif
