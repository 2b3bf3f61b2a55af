/* Seeded robots and movers, against the oracle's distances along curves that are evaluated here.
 * The margin is set to the least distance found, which plants a contact between the points. */
#include "oracle/arm.h"
#include "support/queries.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINKS = 5,
    POINTS = 4,
    ROW = 7,
    SAMPLES = 300,
    SCENES = 360
};

static const double TOLERANCE = 1e-6, LAST_TIME = 6;

typedef struct body {
    cw_motion motion;
    size_t link_count, dof;
    cw_link_def links[LINKS];
    cw_part parts[LINKS];
    cw_allowed_pair allowed[LINKS * LINKS];
    cw_arm_def arm;
    oracle_body *shapes[LINKS];
    oracle_arm *oracle;
    double base[7];
    double times[POINTS], numbers[3][POINTS * CW_MAX_DEGREE * ROW];
    cw_trajectory_def def;
    cw_robot *robot;
    cw_trajectory *trajectory;
} body;

static cw_mesh_def no_mesh(void *context, size_t link, size_t part)
{
    static const test_mesh none;
    (void)context, (void)link, (void)part;
    return mesh_def(&none);
}

static cw_shape *make_shape(body *b, size_t link, uint64_t *seed, const double *origin)
{
    static test_mesh mesh;
    mesh.count = 0;
    mesh_add_soup(&mesh, seed, 2, 0.3, 0.2);
    const cw_mesh_def def = mesh_def(&mesh);
    b->shapes[link] = oracle_body_create(&def, origin);
    return shape_of(def);
}

/* A fixed base, and joints of every kind, one of which is held or a mimic. */
static void make_arm(body *b, uint64_t *seed)
{
    static const char *const names[] = {"a", "b", "c", "d", "e"};
    static const cw_joint_kind kinds[] = {CW_JOINT_FIXED, CW_JOINT_REVOLUTE, CW_JOINT_PRISMATIC,
                                          CW_JOINT_REVOLUTE, CW_JOINT_CONTINUOUS};
    b->link_count = LINKS;
    b->arm = (cw_arm_def){sizeof b->arm, b->links, LINKS, b->allowed, 0};
    for (size_t i = 0; i < LINKS; i++) {
        cw_link_def *link = &b->links[i];
        b->parts[i] = (cw_part){make_shape(b, i, seed, NULL), CW_POSE_IDENTITY};
        *link = (cw_link_def)CW_LINK_DEF_INIT;
        link->name = link->joint = names[i];
        link->parent = i ? names[i - 1] : NULL;
        link->kind = kinds[i];
        link->parts = &b->parts[i];
        link->part_count = 1;
        link->lower = -20;
        link->upper = 20;
        link->margin = random_between(seed, 0, 0.01);
        link->padding = random_between(seed, 0, 0.01);
        random_pose(seed, 0.3, link->origin);
        random_unit(seed, 3, link->axis);
        for (size_t k = 0; k < i; k++)
            b->allowed[b->arm.allowed_count++] = (cw_allowed_pair){names[i], names[k]};
    }
    b->links[3].held = random_bits(seed) % 2;
    b->links[3].mimics = b->links[3].held ? NULL : "b";
    b->links[3].multiplier = -1.5;
    b->links[3].offset = 0.4;
    ASSERT_OK(cw_robot_create_arm(&b->arm, &b->robot, &error));
    b->oracle = oracle_arm_create(&b->arm, no_mesh, NULL);
}

static void make_rigid(body *b, uint64_t *seed)
{
    cw_rigid_def def = {sizeof def, NULL, b->motion, {0.1, -0.2, 0.15}};
    def.shape = b->parts[0].shape = make_shape(b, 0, seed, def.origin);
    b->link_count = 1;
    ASSERT_OK(cw_robot_create_rigid(&def, &b->robot, &error));
}

static size_t curve_count(const body *b)
{
    return b->motion == CW_MOTION_PLANAR ? 2 : 3;
}

/* Lines, cubics, quintics or Bezier curves, which start and end at times of their own. */
static void make_trajectory(body *b, uint64_t *seed)
{
    const uint64_t kind = random_bits(seed) % 4;
    b->def = (cw_trajectory_def){sizeof b->def,
                                 1 + random_bits(seed) % POINTS,
                                 b->times,
                                 b->numbers[0],
                                 kind == 1 || kind == 2 ? b->numbers[1] : NULL,
                                 kind == 2 ? b->numbers[2] : NULL,
                                 NULL,
                                 kind == 3 ? 2 + (uint32_t)(random_bits(seed) % 6) : 1};
    for (size_t i = 0; i < POINTS; i++)
        b->times[i] = (i ? b->times[i - 1] : 0) + random_between(seed, 0.3, LAST_TIME / POINTS);
    for (size_t row = 0; row < (size_t)POINTS * CW_MAX_DEGREE; row++) {
        double *state = b->numbers[0] + row * b->dof;
        if (b->motion == CW_MOTION_SLERP)
            random_unit(seed, 4, state + 3);
        state[2] = random_between(seed, -1.5, 1.5);
        for (size_t i = 0; i < 3 * curve_count(b); i++)
            b->numbers[i % 3][row * b->dof + i / 3] = random_between(seed, -0.8, 0.8);
    }
    ASSERT_OK(cw_trajectory_create(b->robot, &b->def, &b->trajectory, &error));
}

static body *body_create(int kind, uint64_t *seed)
{
    static const cw_motion motions[] = {CW_MOTION_SLERP, CW_MOTION_PLANAR, CW_MOTION_JOINTS};
    body *b = calloc(1, sizeof *b);
    b->motion = motions[kind];
    b->base[6] = 1;
    (b->motion == CW_MOTION_JOINTS ? make_arm : make_rigid)(b, seed);
    b->dof = cw_robot_dof(b->robot);
    make_trajectory(b, seed);
    return b;
}

static void body_destroy(body *b)
{
    for (size_t i = 0; i < b->link_count; i++) {
        oracle_body_destroy(b->shapes[i]);
        cw_shape_release(b->parts[i].shape);
    }
    if (b->oracle)
        oracle_arm_destroy(b->oracle);
    cw_trajectory_destroy(b->trajectory);
    cw_robot_release(b->robot);
    free(b);
}

/* One number at share s of a segment of duration h, in Hermite's or Bernstein's basis. */
static double curve_at(const body *b, size_t first, double h, double s)
{
    const double *q = b->numbers[0] + first, *v = b->numbers[1] + first, *a = b->numbers[2] + first;
    const size_t n = b->def.degree, next = b->dof;
    const double r = 1 - s;
    if (b->def.accelerations)
        return r * r * r *
                   (q[0] * (1 + 3 * s + 6 * s * s) +
                    h * s * (v[0] * (1 + 3 * s) + h * s * a[0] / 2)) +
               s * s * s *
                   (q[next] * (1 + 3 * r + 6 * r * r) -
                    h * r * (v[next] * (1 + 3 * r) - h * r * a[next] / 2));
    if (b->def.velocities)
        return r * r * (q[0] * (1 + 2 * s) + h * s * v[0]) +
               s * s * (q[next] * (1 + 2 * r) - h * r * v[next]);
    double sum = 0, choices = 1;
    for (size_t k = 0; k <= n; k++) {
        sum += choices * pow(s, (double)k) * pow(r, (double)(n - k)) * q[k * next];
        choices *= (double)(n - k) / (double)(k + 1);
    }
    return sum;
}

/* A link's frame, as seen from the body's base. */
static oracle_frame frame_at(const body *b, size_t link, double time)
{
    size_t i = 0;
    while (i + 2 < b->def.point_count && b->times[i + 1] < time)
        i++;
    const double h = b->times[i + 1] - b->times[i];
    const double s = b->def.point_count > 1 ? fmin(fmax((time - b->times[i]) / h, 0), 1) : 0;
    const size_t step = b->def.degree * b->dof;
    double values[3] = {0, 0, 0};
    for (size_t k = 0; k < curve_count(b); k++)
        values[k] = curve_at(b, i * step + k, h, s);
    if (b->oracle)
        return oracle_arm_frame(b->oracle, link, &(oracle_arm_motion){values, values, 1}, 0);
    const double *from = b->numbers[0] + i * step;
    const oracle_rigid_track turn = oracle_rigid_motion(b->motion, from, from + step);
    oracle_frame frame = turn.track.frame_at(&turn.track, s);
    memcpy(frame.position, values, sizeof values);
    return frame;
}

/* The distance between two links, less what they keep clear by themselves. */
static double gap_of(const body *ours, size_t link, const body *theirs, size_t other, double time)
{
    const oracle_frame base = oracle_frame_of_pose(theirs->base);
    const oracle_frame in_world = frame_at(ours, link, time);
    const oracle_frame a = oracle_frame_seen_from(&base, &in_world);
    const oracle_frame b = frame_at(theirs, other, time);
    return oracle_distance(ours->shapes[link], &a, theirs->shapes[other], &b) -
           (ours->links[link].margin + ours->links[link].padding) -
           (theirs->links[other].margin + theirs->links[other].padding);
}

static double gap_at(const body *ours, const body *theirs, double time)
{
    double gap = INFINITY;
    for (size_t i = 0; i < ours->link_count; i++)
        for (size_t k = 0; k < theirs->link_count; k++)
            gap = fmin(gap, gap_of(ours, i, theirs, k, time));
    return gap;
}

/* A gap that does occur, and is nearly always the least. */
static double least_gap(const body *ours, const body *theirs)
{
    double least = INFINITY, when = 0, step = LAST_TIME / SAMPLES;
    for (int i = 0; i <= SAMPLES + 60; i++) {
        step /= i > SAMPLES && i % 2 ? 2 : 1;
        const double time = i <= SAMPLES ? i * step : when + (i % 2 ? step : -step);
        const double gap = gap_at(ours, theirs, time);
        when = gap < least ? time : when;
        least = fmin(least, gap);
    }
    return least;
}

/* A blocked verdict must come with a real witness, so a clear motion must be free. */
static cw_verdict verdict_at(const body *ours, const body *theirs, double margin)
{
    cw_world *world;
    ASSERT_OK(cw_world_create(&world, &error));
    cw_checker *checker = checker_for(ours->robot, world, margin, TOLERANCE);
    cw_mover mover = {sizeof mover, "other", theirs->trajectory, {0}};
    memcpy(mover.base, theirs->base, sizeof mover.base);
    cw_result result = CW_RESULT_INIT;
    uint8_t verdicts[POINTS];
    uint32_t which;
    ASSERT_OK(cw_check_among_movers(checker, ours->trajectory, &mover, 1, verdicts, &result, &which,
                                    &error));
    ck_assert_int_ne(result.verdict, CW_VERDICT_UNDECIDED);
    ck_assert_int_eq(verdicts[result.segment], result.verdict);
    if (result.verdict == CW_VERDICT_BLOCKED) {
        ck_assert_uint_eq(which, 0);
        ck_assert_double_le(gap_of(ours, result.link, theirs, result.other_link, result.time),
                            margin + TOLERANCE);
    }
    cw_checker_destroy(checker);
    cw_world_release(world);
    return result.verdict;
}

START_TEST(a_planted_contact_is_found_and_nothing_else)
{
    int freed = 0;
    for (int scene = 0; scene < SCENES / 9; scene++) {
        uint64_t seed = (uint64_t)scene * 9 + (uint64_t)_i;
        body *ours = body_create(_i % 3, &seed), *theirs = body_create(_i / 3, &seed);
        random_pose(&seed, 1.5, theirs->base);
        const double gap = least_gap(ours, theirs);
        ck_assert_int_eq(verdict_at(ours, theirs, fmax(gap, 0) + 1e-12), CW_VERDICT_BLOCKED);
        if (gap > 2 * TOLERANCE)
            freed += verdict_at(ours, theirs, gap - 2 * TOLERANCE) == CW_VERDICT_FREE;
        body_destroy(ours);
        body_destroy(theirs);
    }
    ck_assert_int_gt(freed, SCENES / 18);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_planted_contact_is_found_and_nothing_else, 0, 9);
}
