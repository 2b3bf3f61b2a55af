/* What the checker's files share: one run over one proof. */
#ifndef CW_PROOF_VERIFY_RUN_H
#define CW_PROOF_VERIFY_RUN_H

#include "proof/verify/vector.h"

#include "proof/verify/attempt.h"

#include <clearway/arm.h>
#include <clearway/inspect.h>

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

enum {
    NONE = -1
};

/* A polynomial over the times from 0 to 1, as its Bezier control points. */
typedef struct curve {
    int degree;
    real at[CW_MAX_DEGREE + 1];
} curve;

/* The stretch from one row or point to the next. */
typedef struct segment {
    const double *from, *to;
    int degree;
    /* Those of `from` and then of `to`, if both give them. Otherwise any inner control points are
     * the rows after `from`. */
    const double *velocities, *accelerations;
    real duration;
} segment;

/* Hangs from the joint `parent`, which has a lower number, or from the world. At time t it has slid
 * along `axis` or turned about it by value(t); a rational turn, by 2 atan(value(t)). */
typedef struct joint {
    int parent;
    frame origin;
    bool slides, rational;
    vector axis; /* of unit length */
    curve value;
    real size, rate, gain;   /* bound the sizes of the value and of its first two derivatives */
    real tracking;           /* how far it may be from the value */
    int coordinate;          /* of the state: it drives an arm's joint... */
    real multiplier, offset; /* ...through these */
} joint;

typedef struct box {
    double low[3], high[3];
} box;

/* Places in a body's order, from `begin` up to but not including `end`. */
typedef struct range {
    size_t begin, end;
} range;

/* Triangles that are joined by edges, and may enclose something. */
typedef struct shell {
    box bounds;
    int first;                  /* triangle; the body's `next` leads to the others */
    bool tangled;               /* some edge is not used just twice, or it cannot be oriented */
    bool mixed;                 /* some edge is used more in one direction than in the other */
    bool repeats;               /* some triangle is given twice, so it may be double-sided */
    const struct shell *within; /* which it has been shown to be the next inside */
} shell;

/* What may be closed but for cracks. Each shell counts as tangled. */
typedef struct cracked {
    shell *shells; /* NULL until they are needed */
    size_t count;
    int *next;    /* as in a body */
    double reach; /* no crack is wider */
} cracked;

typedef struct body {
    const char *name; /* of its link or object */
    cw_shape *shape;
    int parent; /* joint */
    frame origin;
    real uncertainty;
    double margin;        /* its link's */
    double padding;       /* which it keeps from objects too */
    const cw_rest *rests; /* its link's */
    size_t rest_count;
    bool lowered;  /* it is the copy of a support that a resting part meets, without margins */
    vector centre; /* of a ball round a part, in its joint's frame, once it is `measured` */
    double radius;
    bool measured;
    bool is_object;
    bool visual; /* it meets only objects */
    int welded;  /* parts with only fixed joints between them have the same number */
    int robot;   /* parts of different robots in a cell are always apart */
    bool attached;
    int holder;    /* the link that holds it if it is attached, or else its own */
    size_t number; /* among its link's parts, from 1 */

    cw_shape_contents contents;
    double (*corners)[3][3];
    int *twin;  /* of each triangle: the one that stands for all with its corners */
    int *group; /* of each triangle: the same number, under 3 times their count, if connected */
    int *next;
    int *sense;    /* of each triangle of a mixed shell: 1, or -1 to turn it like the others */
    shell *shells; /* by the least x of their boxes, so each comes after any that holds it */
    size_t shell_count;
    bool *open; /* of each triangle: whether it is in none of those, and no repeat or segment */
    cracked *cracked; /* NULL if none is open */

    size_t count;           /* of pieces in the order */
    uint32_t *order;        /* of a mesh or primitives */
    int32_t (*cells)[2][3]; /* of a map */
    bool *seeds;            /* by place: a piece of each connected set */
    box *boxes;             /* see box_of */
} body;

/* What a node of a tree is about. */
typedef struct region {
    const body *bodies[2];
    range ranges[2];
    double from, until;
    double tracking; /* how much nearer tracking errors can bring the two */
} region;

typedef struct run {
    const verify_claim *claim;
    const cw_trajectory_def *timed; /* NULL for a path */
    verify_result *result;
    bool short_way;
    const uint8_t *unread;
    size_t left;
    char place[256]; /* how a rejection begins */
    jmp_buf exit;
    struct block *blocks;

    joint *joints;
    int joint_count;
    bool tracks; /* some joint has a tracking error */
    body *bodies;
    size_t part_count, body_count;
    struct cached_frame *frame_cache;
    uint64_t way; /* counts them, so that cached frames go stale */
} run;

/* run.c. These end the run if they must; its memory is freed then. */
void reject(run *r, const char *step, const char *format, ...)
    __attribute__((noreturn, format(printf, 3, 4)));
/* Like reject, but a proof of version 1 is read on, as incomplete. */
void note_missing(run *r, const char *step, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void *allocate(run *r, size_t count, size_t size); /* zeroed */
uint64_t read_number(run *r, size_t bytes);
void free_blocks(run *r);

/* curve.c */
curve curve_line(real start, real end);
real curve_at(curve c, double time);
curve curve_slope(curve c, real duration);
void curve_halve(curve c, curve halves[2]);
real curve_size(curve c); /* its upper end bounds the size of every value */
segment segment_of(const run *r, size_t number);
curve travel_of(const run *r, const segment *s, size_t k); /* of a coordinate, from its start */

static inline size_t segment_count(const run *r)
{
    return r->claim->count - (r->claim->count > 1);
}

/* limits.c */
void confirm_limits(run *r);

/* motion.c */
void build_model(run *r);
bool is_short_way(const run *r, const double *from, const double *to, size_t k, int64_t winding);
void set_motion(run *r, const segment *s, const int64_t *windings);
int joints_between(const run *r, const body *first, const body *second, int chain[CW_MAX_JOINTS]);
frame place_joint(run *r, int index, double time);
frame place_body(run *r, const body *b, double time);
body *lowered_copy(run *r, const body *support, const double offset[3]);

/* body.c */
void read_order(run *r, body *b);
box *box_of(const body *b, range node);
box box_round(const body *b, range node, range pieces);
box triangle_box(const body *b, size_t triangle);
box joined(box a, box b);
vector box_points(const box *b);
double extent_upper(const body *b, range pieces, const vector *direction, double enough);
vector point_in_piece(const body *b, size_t place);

static inline range half_of(range node, int which)
{
    const size_t middle = (node.begin + node.end) / 2;
    return which ? (range){middle, node.end} : (range){node.begin, middle};
}

/* cells.c */
void confirm_cells_covered(run *r, const body *map);
bool is_in_free_cell(const body *map, vector point);

/* cracks.c */
const cracked *cracked_shells(run *r, const body *b);

/* solids.c */
int root_of(int *sets, int i);
void unite(int *sets, int a, int b);
void study_mesh(run *r, body *b);
void confirm_outside(run *r, const body *inner, const body *outer);

/* tracking.c. The first body is a part. */
double tracking_upper(const run *r, body *a, body *b);

/* leaf.c. The direction is fixed in bodies[fixed], and points from it towards the other. */
bool leaf_holds(run *r, const region *where, int fixed, const double direction[3]);

#endif
