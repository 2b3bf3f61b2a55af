/* Random policies drive an arm of three turning joints among thin posts, with random limits and
 * periods. The oracle judges the lines between the setpoints, and their differences are taken here.
 */
#include "guard/guard.h"
#include "guess/gantry.h"
#include "oracle/arm.h"
#include "support/random.h"

#include <clearway/guard.h>

#include <string.h>

enum {
    JOINTS = 3,
    POSTS = 5,
    TICKS = 2500
};

typedef struct cell {
    uint64_t seed;
    test_mesh bar, posts;
    cw_part part;
    cw_link_def links[JOINTS];
    cw_arm_def def;
    double period, margin;
    double history[4][JOINTS]; /* of setpoints, the latest first */
    double target[JOINTS], drift[JOINTS];
} cell;

static double draw(cell *c, double low, double high)
{
    return random_between(&c->seed, low, high);
}

/* The arm lies along x at zero, where no post is. The last bar can hit the first. */
static cw_checker *build(cell *c)
{
    static const char *const names[] = {"upper", "fore", "hand"};
    static const cw_allowed_pair neighbours[] = {{"upper", "fore"}, {"fore", "hand"}};
    c->period = exp(draw(c, log(0.002), log(0.1)));
    c->margin = draw(c, 0, 1) < 0.5 ? 0 : 0.02;
    const double ramp = draw(c, 0, 1) < 0.25 ? INFINITY : exp(draw(c, log(0.003), log(0.5)));
    mesh_add_box(&c->bar, XYZ(0.2, 0, 0), XYZ(0.2, 0.004, 0.004));
    c->part = (cw_part){shape_of(mesh_def(&c->bar)), CW_POSE_IDENTITY};
    for (int i = 0; i < JOINTS; i++) {
        cw_link_def *link = &c->links[i];
        *link = (cw_link_def)CW_LINK_DEF_INIT;
        link->name = names[i];
        link->parent = i ? names[i - 1] : NULL;
        link->origin[0] = i ? 0.4 : 0;
        link->parts = &c->part;
        link->part_count = 1;
        link->kind = i ? CW_JOINT_REVOLUTE : CW_JOINT_CONTINUOUS;
        link->upper = i ? draw(c, 1.5, 2.8) : 0;
        link->lower = -link->upper;
        link->max_velocity = draw(c, 1, 4);
        link->max_acceleration = draw(c, 3, 30);
        link->max_jerk = link->max_acceleration / (ramp * draw(c, 0.3, 1));
    }
    for (int i = 0; i < POSTS; i++) {
        const double angle = draw(c, 0.3, 2 * M_PI - 0.3), radius = draw(c, 0.45, 1.15);
        mesh_add_segment(&c->posts, XYZ(radius * cos(angle), radius * sin(angle), -1),
                         XYZ(radius * cos(angle), radius * sin(angle), 1));
    }
    c->def = (cw_arm_def){sizeof c->def, c->links, JOINTS, neighbours, 2};
    cw_robot *robot;
    ck_assert_int_eq(cw_robot_create_arm(&c->def, &robot, NULL), CW_OK);
    cw_world *world = world_of(mesh_def(&c->posts));
    cw_checker *checker = checker_for(robot, world, c->margin, 0);
    cw_shape_release(c->part.shape);
    cw_robot_release(robot);
    cw_world_release(world);
    return checker;
}

static cw_mesh_def bar_of(void *context, size_t link, size_t part)
{
    (void)link, (void)part;
    return mesh_def(&((cell *)context)->bar);
}

/* The target jumps about twice a second, and drifts between. Now and then there is none. */
static const double *policy(cell *c)
{
    const bool jumps = draw(c, 0, 1) < fmax(2 * c->period, 0.02);
    for (int i = 0; i < JOINTS; i++) {
        if (jumps) {
            c->target[i] = draw(c, -3.2, 3.2);
            c->drift[i] = draw(c, -2, 2) * c->period;
        }
        c->target[i] += c->drift[i];
    }
    return c->drift[0] > 1.6 * c->period ? NULL : c->target;
}

static bool keeps_limits(const cell *c)
{
    const double h = c->period, room = 1 + 1e-5;
    for (int i = 0; i < JOINTS; i++) {
        const double a = c->history[0][i], b = c->history[1][i], d = c->history[2][i];
        const double jerk = (a - 3 * b + 3 * d - c->history[3][i]) / (h * h * h);
        const cw_link_def *link = &c->links[i];
        if ((i > 0 && fabs(a) > link->upper + 1e-9) ||
            fabs(a - b) / h > link->max_velocity * room ||
            fabs(a - 2 * b + d) / (h * h) > link->max_acceleration * room ||
            (link->max_jerk > 0 && fabs(jerk) > link->max_jerk * room))
            return false;
    }
    return true;
}

/* A guard that is `starved` can prove nothing while the arm moves, so it goes by corridors. */
static void run(uint64_t seed, bool starved)
{
    static cell c;
    c = (cell){.seed = seed};
    cw_checker *checker = build(&c);
    cw_guard_def def = CW_GUARD_DEF_INIT;
    def.period = c.period;
    cw_guard *guard;
    ck_assert_int_eq(cw_guard_create(checker, &def, c.history[0], &guard, NULL), CW_OK);
    const cw_mesh_def posts = mesh_def(&c.posts);
    oracle_arm *arm = oracle_arm_create(&c.def, bar_of, &c);
    oracle_body *body = oracle_body_create(&posts, NULL);
    const oracle_object object = {"obstacle", body, oracle_frame_of_pose(NULL)};

    int refusals = 0;
    double travel = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        cw_guard_step step = CW_GUARD_STEP_INIT;
        memmove(c.history[1], c.history[0], 3 * sizeof *c.history);
        if (starved) {
            guard->work_limit = 1;
            guard->work_owed = 0;
        }
        const cw_status status =
            cw_guard_tick(guard, c.history[1], policy(&c), c.history[0], &step, NULL);
        const oracle_arm_motion line = {c.history[1], c.history[0], 1};
        const double least =
            oracle_arm_clearance(arm, &line, &object, 1, c.margin + 1e-3, 1e-6).clearance.lower;
        if (status != CW_OK || step.action == CW_GUARD_UNPROVED || step.too_near ||
            !(least > c.margin) || !keeps_limits(&c))
            ck_abort_msg("tick %d: action %d, clearance %g", tick, (int)step.action, least);
        refusals += step.obstruction.reason == (starved ? CW_REASON_WORK_LIMIT : CW_REASON_CONTACT);
        travel += fabs(c.history[0][0] - c.history[1][0]);
    }
    ck_assert_int_gt(refusals, 0);
    ck_assert_double_gt(travel, 0.5);
    oracle_body_destroy(body);
    oracle_arm_destroy(arm);
    cw_guard_destroy(guard);
    cw_checker_destroy(checker);
}

START_TEST(setpoints_keep_the_margin_and_the_limits)
{
    run((uint64_t)_i, false);
}
END_TEST

START_TEST(so_do_those_in_corridors)
{
    run((uint64_t)_i, true);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, setpoints_keep_the_margin_and_the_limits, 0, SEED_COUNT(24, 6));
    tcase_add_loop_test(tests, so_do_those_in_corridors, 0, SEED_COUNT(12, 3));
}
