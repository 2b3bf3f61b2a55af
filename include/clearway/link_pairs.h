/* How every two links of an arm can meet, over the whole range of the joints between them. This is
 * what an SRDF is written from: see srdf_file.h. Held joints range over their limits too, so the
 * findings hold for every group. A cw_link_pairs never changes, and any thread may read it. */
#ifndef CLEARWAY_LINK_PAIRS_H
#define CLEARWAY_LINK_PAIRS_H

#include <clearway/arm.h>
#include <clearway/checker.h>

CW_BEGIN_DECLS

typedef struct cw_link_pairs cw_link_pairs;

typedef struct cw_link_pairs_def {
    size_t struct_size;
    /* The state at which `touches` is tested. NULL puts each joint at 0, or its limit nearest to 0.
     * Held joints are at their values. */
    const double *state;
    bool prove_never;    /* false is quicker, and finds no CW_PAIR_NEVER */
    double margin;       /* a length that those pairs keep. It plays no part in the other kinds */
    uint64_t work_limit; /* steps for all those proofs together; 0 picks 2^24, some seconds */
    uint32_t threads;    /* 0 picks one per core. The findings do not depend on it */
} cw_link_pairs_def;

#define CW_LINK_PAIRS_DEF_INIT CW_SIZED(cw_link_pairs_def, NULL, true, 0.0, 0, 0)

typedef enum cw_pair_kind {
    CW_PAIR_UNDECIDED = 0, /* none of the others was shown */
    CW_PAIR_SOMETIMES,     /* they touch in some state, and are free in another */
    /* Proved: they are more than the def's margin apart in every state within the joint limits and
     * CW_LIMIT_ROUNDING. Tracking errors and the links' own margins are not allowed for. */
    CW_PAIR_NEVER,
    CW_PAIR_ALWAYS, /* they touch in each of thousands of states, the ends of the ranges included */
    CW_PAIR_ALLOWED /* by the robot: in a URDF loaded without an SRDF, they meet at their joint */
} cw_pair_kind;

/* A shape of each link, counted from 1. Each mesh is a shape, and so is each primitive. This and
 * the next are elements of arrays, which will never grow. */
typedef struct cw_shape_pair {
    uint32_t shape, other_shape;
} cw_shape_pair;

typedef struct cw_joint_position {
    const char *joint;
    double value;
} cw_joint_position;

/* What it points to lives as long as the cw_link_pairs. */
typedef struct cw_link_pair {
    size_t struct_size;
    const char *link, *other_link;
    cw_pair_kind kind;
    /* Of CW_PAIR_ALWAYS and CW_PAIR_ALLOWED, the shapes that need an exemption. There are none if
     * all do; otherwise the rest can, and should, still be checked. */
    const cw_shape_pair *shapes;
    size_t shape_count;
    bool touches; /* at the def's state, with shapes that the exemption would leave checked */
    /* True of CW_PAIR_NEVER, and of CW_PAIR_ALWAYS if no state at all parts the two by more than
     * ten of a checker's default tolerances. Without it, CW_PAIR_ALWAYS gets no exemption. */
    bool proved;
    /* The far end of a shape that needs the exemption was found to fold into the other link. */
    bool folds;
    /* The joints between the two in a state in which they collide, or none. For the kinds that need
     * an exemption, it is that fold, or else a contact of shapes that are not listed. */
    const cw_joint_position *collision;
    size_t collision_count;
} cw_link_pair;

#define CW_LINK_PAIR_INIT                                                                          \
    CW_SIZED(cw_link_pair, NULL, NULL, CW_PAIR_UNDECIDED, NULL, 0, false, false, false, NULL, 0)

/* Examines every two links that have collision shapes and a joint between them. A NULL `def` picks
 * the defaults. It runs on the CPU. The caller destroys the result. Fails with CW_ERROR_ARGUMENT (a
 * robot that is no arm too), CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_link_pairs_create(const cw_robot *robot, const cw_link_pairs_def *def,
                                      cw_link_pairs **out, cw_error *error);

CW_API void cw_link_pairs_destroy(cw_link_pairs *pairs);

/* Gives the pairs from `index` 0. Returns false, and writes nothing, past the last. */
CW_API bool cw_link_pairs_get(const cw_link_pairs *pairs, size_t index, cw_link_pair *pair);

/* The def's margin. */
CW_API double cw_link_pairs_margin(const cw_link_pairs *pairs);

/* Moves an arm's `state` into the joint limits, and then searches near it for a free one, moving
 * only the joints between bodies that touch. `result` is the verdict on the state that it ends at.
 * If that is not `free`, it is the one in which it found the fewest pairs to touch. Fails as
 * cw_check_state does. */
CW_API cw_status cw_find_free_state(cw_checker *checker, double *state, cw_result *result,
                                    cw_error *error);

CW_END_DECLS

#endif
