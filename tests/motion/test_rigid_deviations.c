/* A rigid body's deviations, against how far points really stray from their chords and arcs. */
#define CW_DOUBLE
#include "collide/checker.h"
#include "collide/leaf_test.h"
#include "collide/segment.h"
#include "support/queries.h"
#include "support/random.h"

enum {
    SAMPLES = 32,
    TRIALS = 4000
};

static const double MARGIN = 0.5;

/* A body of one point, a unit from its origin, and a world of one point. */
static cw_checker *two_points(cw_motion motion)
{
    test_mesh body = {0}, obstacle = {0};
    mesh_add_segment(&body, XYZ(1, 0, 0), XYZ(1, 0, 0));
    mesh_add_segment(&obstacle, XYZ(0, 0, 0), XYZ(0, 0, 0));
    return checker_of(mesh_def(&body), motion, mesh_def(&obstacle), MARGIN, 0);
}

typedef struct trial {
    cw_bulge bulges[3];
    cw_segment segment;
    pairing p;
    double span;
    transform at[SAMPLES + 1];
} trial;

/* A motion in the plane z = 0, whose turn, shift and bend are each of any size. */
static void draw(trial *t, uint64_t *seed, const cw_query *query, uint32_t degree)
{
    const size_t dof = query->robot.frames.dof;
    const double turn = pow(10, random_between(seed, -2, 0.45));
    const double shift = pow(10, random_between(seed, -3, 2));
    const double bend = pow(10, random_between(seed, -3, 1));
    const double yaw = random_between(seed, -3, 3);
    double points[(CW_MAX_DEGREE + 1) * 7];
    for (uint32_t k = 0; k <= degree; k++) {
        const double x = shift * k / degree + (k % degree ? random_between(seed, -bend, bend) : 0);
        const double y = k % degree ? random_between(seed, -bend, bend) : 0;
        memcpy(points + k * dof, FLAT(query->robot.frames.kind, x, y, yaw + (k ? turn : 0)),
               dof * sizeof(double));
    }
    cw_segment_def def = segment_between(points, points + degree * dof);
    def.degree = degree;
    t->segment = (cw_segment){.curves = {NULL, t->bulges}};
    query_segment(&t->segment, query, &def, 0);
    const scene_motion g = scene_motion_make(&t->segment, query, query->margin);
    pairing_make(&t->p, query, &t->segment, &g, 0, 0);
    t->span = random_between(seed, 0.05, 1);
    for (int k = 0; k <= SAMPLES; k++)
        t->at[k] = pairing_at(&t->p, query, t->span * k / SAMPLES);
}

static vec flat_direction(uint64_t *seed)
{
    const double angle = random_between(seed, -M_PI, M_PI);
    return vec_of(cos(angle), sin(angle), 0);
}

static double share_used(const vec path[SAMPLES + 1], vec normal, const deviation *allowed)
{
    double most = 0;
    for (int k = 0; k <= SAMPLES; k++) {
        const vec chord = vec_step(path[0], (double)k / SAMPLES, vec_sub(path[SAMPLES], path[0]));
        most = fmax(most, fabs(vec_dot(normal, vec_sub(path[k], chord))));
    }
    return most / (deviation_along(allowed, normal) + 1e-12);
}

START_TEST(no_point_strays_farther_from_its_chord_than_its_deviation)
{
    uint64_t seed = 1;
    cw_checker *checker = two_points((cw_motion)(_i % MOTION_KINDS));
    const cw_query *query = &checker->query;
    double shares[2] = {0, 0};
    for (int n = 0; n < TRIALS; n++) {
        trial t;
        draw(&t, &seed, query, 1 + _i / MOTION_KINDS);
        const vec near = place_point(&t.at[random_bits(&seed) % SAMPLES],
                                     vec_scale(flat_direction(&seed), MARGIN));
        vec ours[SAMPLES + 1], theirs[SAMPLES + 1];
        for (int k = 0; k <= SAMPLES; k++) {
            ours[k] = t.at[k].origin;
            theirs[k] = unplace_point(&t.at[k], near);
        }
        const deviations strays = pairing_deviations(&t.p, query, 0, t.span);
        shares[0] = fmax(shares[0], share_used(ours, flat_direction(&seed), &strays.robot));
        shares[1] = fmax(shares[1], share_used(theirs, flat_direction(&seed), &strays.other));
    }
    for (int i = 0; i < 2; i++)
        ck_assert_msg(shares[i] <= 1 && shares[i] > 0.7, "deviation %d is used %g times", i,
                      shares[i]);
    cw_checker_destroy(checker);
}
END_TEST

/* The height along a normal, against the rational quadratic through its ends and its middle. */
START_TEST(no_point_strays_farther_from_its_arc_than_its_lag_and_sag)
{
    uint64_t seed = 1;
    cw_checker *checker = two_points(CW_MOTION_SLERP);
    double shares[2] = {0, 0}; /* where the lag is the larger, and where the sag is */
    for (int n = 0; n < TRIALS; n++) {
        trial t;
        draw(&t, &seed, &checker->query, 1);
        arc path;
        if (!relative_arc(&t.p.motion, &checker->query.robot.frames, t.span, &path))
            continue;
        const vec normal = flat_direction(&seed);
        const double first = vec_dot(normal, t.at[0].origin),
                     last = vec_dot(normal, t.at[SAMPLES].origin);
        const double control =
            (1 + path.weight) * vec_dot(normal, t.at[SAMPLES / 2].origin) - (first + last) / 2;
        const double lag = deviation_along(&path.off, normal),
                     sag = fabs(vec_dot(normal, path.sag));
        for (int k = 0; k <= SAMPLES; k++) {
            const double s = (double)k / SAMPLES, r = 1 - s;
            const double height = (r * r * first + 2 * r * s * control + s * s * last) /
                                  (r * r + 2 * r * s * path.weight + s * s);
            const double off = fabs(height - vec_dot(normal, t.at[k].origin));
            shares[sag > lag] = fmax(shares[sag > lag], off / (lag + sag + 1e-12));
        }
    }
    for (int i = 0; i < 2; i++)
        ck_assert_msg(shares[i] <= 1 && shares[i] > 0.75, "term %d is used %g times", i, shares[i]);
    cw_checker_destroy(checker);
}
END_TEST

/* Whether arcs prove a turn, whose middle brings the body within `gap` of the margin, if the
 * rounding of a gap is `error`. */
static bool arcs_prove(const cw_query *query, double turn, double gap, double error)
{
    const double x = 1 + MARGIN + gap;
    const cw_segment_def def =
        segment_between(TURNED(x, 0, 0, M_PI - turn / 2), TURNED(x, 0, 0, M_PI + turn / 2));
    cw_segment segment = {0};
    query_segment(&segment, query, &def, 0);
    const scene_motion g = scene_motion_make(&segment, query, query->margin);
    pairing p;
    pairing_make(&p, query, &segment, &g, 0, 0);
    p.required.error = error;
    const task whole = {.from = 0, .to = 1};
    lane_transform at[MOMENT_ROWS];
    for (int row = 0; row < MOMENT_ROWS; row++)
        at[row] = task_place(&whole, &p, query, row);
    const convex ours = convex_load(&query->robot.tree, 0),
                 theirs = convex_load(other_tree(query, 0, 0), 0);
    return prove_by_arcs(&whole, &ours, &theirs, at, vec_of(1, 0, 0), &p, query);
}

/* Where a height peaks, the sag covers the lag too, so no verdict shows that the lag is kept. */
START_TEST(the_leaves_keep_an_arcs_lag_and_its_rounding_clear)
{
    cw_checker *checker = two_points(CW_MOTION_SLERP);
    const cw_query *query = &checker->query;
    ck_assert(!arcs_prove(query, 1, 0.004, 1e-12) && arcs_prove(query, 1, 0.006, 1e-12));
    ck_assert(!arcs_prove(query, 0.01, 2.4e-4, 1e-4) && arcs_prove(query, 0.01, 5e-4, 1e-4));
    ck_assert(!arcs_prove(query, 1, 1, NAN) && !arcs_prove(query, 1.6, 1, 1e-12));
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_point_strays_farther_from_its_chord_than_its_deviation, 0,
                        MOTION_KINDS * CW_MAX_DEGREE);
    tcase_add_test(tests, no_point_strays_farther_from_its_arc_than_its_lag_and_sag);
    tcase_add_test(tests, the_leaves_keep_an_arcs_lag_and_its_rounding_clear);
}
