/* Straight moves, held orientations and picking, on an arm of six joints or of seven. */
#include "measure.h"

#include "base/random.h"
#include "support/failing_heap.h"

#include <clearway/timing.h>

#include <math.h>
#include <string.h>

enum {
    MOST_JOINTS = 7
};

/* The hand is level, at about (0.53, 0, 0.39). The last joint is the seventh arm's twist. */
static const double home[MOST_JOINTS] = {0, 0.25, 0.75, 0, -1, 0, 0};

static cw_shape *box(double x, double y, double z)
{
    const cw_primitive primitive = {CW_PRIMITIVE_BOX, {x, y, z}, CW_POSE_IDENTITY};
    cw_shape *shape;
    ASSERT_OK(cw_shape_create_primitives(&primitive, 1, &shape, &error));
    return shape;
}

static void add_box(cw_checker *checker, const char *name, cw_shape *shape, const double at[3])
{
    const double pose[] = {at[0], at[1], at[2], 0, 0, 0, 1};
    ASSERT_OK(cw_world_add(cw_checker_world(checker), name, shape, pose, &error));
    cw_shape_release(shape);
}

/* Only the hand has a shape: a cube of 4 cm. */
static cw_checker *arm_checker(bool seven)
{
    static const struct {
        const char *name, *parent;
        double x, z, limit;
        int axis;
    } rows[] = {{"waist", NULL, 0, 0.3, 3, 2},      {"shoulder", "waist", 0, 0, 1.7, 1},
                {"elbow", "twist", 0, 0.4, 1.7, 1}, {"roll", "elbow", 0, 0, 3.5, 0},
                {"wrist", "roll", 0.35, 0, 2, 1},   {"hand", "wrist", 0.16, 0, 3.5, 0},
                {"twist", "shoulder", 0, 0, 2, 2}};
    const cw_part part = {box(0.04, 0.04, 0.04), CW_POSE_IDENTITY};
    cw_link_def links[MOST_JOINTS];
    for (int i = 0; i < MOST_JOINTS; i++) {
        cw_link_def *link = &links[i];
        *link = (cw_link_def)CW_LINK_DEF_INIT;
        link->name = rows[i].name;
        link->parent = rows[i].parent;
        link->origin[0] = rows[i].x;
        link->origin[2] = rows[i].z;
        link->kind = i < 6 || seven ? CW_JOINT_REVOLUTE : CW_JOINT_FIXED;
        for (int k = 0; k < 3; k++)
            link->axis[k] = k == rows[i].axis;
        link->lower = -(link->upper = rows[i].limit);
        link->max_velocity = 2;
        link->max_acceleration = 4;
        link->max_jerk = seven ? 0 : 100;
        link->parts = &part;
        link->part_count = i == 5;
    }
    const cw_arm_def def = {sizeof def, links, MOST_JOINTS, NULL, 0};
    cw_robot *arm;
    cw_world *world;
    cw_checker *checker;
    ASSERT_OK(cw_robot_create_arm(&def, &arm, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_checker_create(arm, world, NULL, &checker, &error));
    cw_world_release(world);
    cw_robot_release(arm);
    cw_shape_release(part.shape);
    return checker;
}

static cw_pose_goal hand_at(const cw_checker *checker, const double *state)
{
    const cw_robot *arm = cw_checker_robot(checker);
    cw_pose_goal goal = CW_POSE_GOAL_INIT;
    goal.link = "hand";
    cw_robot_jacobian(arm, state, cw_robot_find_link(arm, "hand"), NULL, goal.pose, NULL);
    return goal;
}

static cw_plan_request request_to(const double *start, const cw_pose_goal *goal, bool linear)
{
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = start;
    request.goal_poses = goal;
    request.goal_pose_count = goal != NULL;
    request.linear = linear;
    request.time_limit = INFINITY;
    return request;
}

static cw_plan *planned(cw_checker *checker, const cw_plan_request *request,
                        cw_plan_outcome outcome, cw_plan_info *info)
{
    cw_plan *plan;
    *info = (cw_plan_info)CW_PLAN_INFO_INIT;
    ASSERT_OK(cw_plan_create(checker, request, &plan, &error));
    cw_plan_get_info(plan, info);
    ck_assert_str_eq(cw_plan_outcome_name(info->outcome), cw_plan_outcome_name(outcome));
    ck_assert_int_eq(cw_plan_states(plan) != NULL, outcome == CW_PLAN_SOLVED);
    return plan;
}

static cw_trajectory *timed(cw_checker *checker, const cw_plan *plan, const cw_trajectory *after,
                            double pause)
{
    cw_timing_request request = CW_TIMING_REQUEST_INIT;
    request.plan = plan;
    request.after = after;
    request.pause = pause;
    cw_trajectory *trajectory;
    cw_result result = CW_RESULT_INIT;
    ASSERT_OK(cw_time_path(checker, &request, &trajectory, &result, &error));
    ck_assert_int_eq(result.verdict, CW_VERDICT_FREE);
    return trajectory;
}

static cw_trajectory_def points_of(const cw_trajectory *trajectory)
{
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(trajectory, &def);
    return def;
}

/* The arm never stops on the way, and some joint gets near a limit. */
static void assert_one_brisk_run(const cw_trajectory *trajectory, size_t dof)
{
    const cw_trajectory_def def = points_of(trajectory);
    double fastest = 0, hardest = 0;
    for (size_t i = 1; i + 1 < def.point_count; i++) {
        double speed = 0;
        for (size_t k = i * dof; k < (i + 1) * dof; k++) {
            speed = fmax(speed, fabs(def.velocities[k]));
            hardest = fmax(hardest, fabs(def.accelerations[k]));
        }
        ck_assert(speed > 0);
        fastest = fmax(fastest, speed);
    }
    ck_assert(fastest / 2 > 0.9 || hardest / 4 > 0.9);
}

/* Plans and times, and gives what the oracle measures of the path and of the trajectory. */
static void measure_plan(cw_checker *checker, const cw_plan_request *request, straying most[2])
{
    cw_plan_info info;
    cw_plan *plan = planned(checker, request, CW_PLAN_SOLVED, &info);
    cw_trajectory *trajectory = timed(checker, plan, NULL, 0);
    gauge g;
    gauge_open(&g, cw_checker_robot(checker), "hand");
    most[0] = gauge_curves(&g, cw_plan_states(plan), info.state_count - 1, 1, 8);
    most[1] = gauge_trajectory(&g, trajectory);
    const double *last = cw_plan_states(plan) + (info.state_count - 1) * g.dof;
    const oracle_frame end = gauge_frame(&g, last);
    for (int k = 0; k < 3 && !request->goal; k++)
        ck_assert_double_eq_tol(end.position[k], request->goal_poses[info.goal].pose[k], 1e-4);
    ck_assert(!request->goal || memcmp(last, request->goal, g.dof * sizeof *last) == 0);
    if (request->linear)
        assert_one_brisk_run(trajectory, g.dof);
    gauge_close(&g);
    cw_trajectory_destroy(trajectory);
    cw_plan_destroy(plan);
}

START_TEST(a_straight_move_keeps_to_its_line)
{
    cw_random random = {(uint64_t)_i};
    cw_checker *checker = arm_checker(_i % 2);
    double goal[MOST_JOINTS];
    for (int k = 0; k < MOST_JOINTS; k++)
        goal[k] = home[k] + cw_random_real(&random, -0.45, 0.45);
    const cw_pose_goal pose = hand_at(checker, goal);
    const bool to_state = _i % 4 < 2;
    cw_plan_request request = request_to(home, to_state ? NULL : &pose, true);
    request.goal = to_state ? goal : NULL;
    request.line_link = "hand";
    request.line_distance = pow(10, -3 - _i % 3);
    request.line_angle = 10 * request.line_distance;
    straying most[2];
    measure_plan(checker, &request, most);
    for (int i = 0; i < 2; i++) {
        ck_assert_double_lt(most[i].distance, request.line_distance);
        ck_assert_double_lt(most[i].line_angle, request.line_angle);
    }
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_position_alone_leaves_the_tool_as_it_is_turned)
{
    cw_checker *checker = arm_checker(false);
    cw_pose_goal goals[] = {hand_at(checker, home), CW_POSE_GOAL_INIT};
    goals[0].pose[0] = 2; /* an alternative that fails */
    goals[1] = (cw_pose_goal){sizeof *goals,
                              "hand",
                              {0.5, 0.2, 0.3, 1, 0, 0, 0},
                              CW_POSE_IDENTITY,
                              {1e-4, 1e-4, 1e-4},
                              {4, 4, 4},
                              CW_GOAL_ELLIPSOID,
                              CW_GOAL_ROTATION_VECTOR,
                              false};
    cw_plan_request request = request_to(home, goals, true);
    request.goal_pose_count = 2;
    straying most[2];
    measure_plan(checker, &request, most);
    ck_assert_double_lt(most[1].angle, request.line_angle);
    cw_checker_destroy(checker);
}
END_TEST

static cw_plan_info stops(cw_checker *checker, const cw_plan_request *request,
                          cw_plan_outcome outcome, cw_result *obstruction)
{
    cw_plan_info info;
    cw_plan *plan = planned(checker, request, outcome, &info);
    *obstruction = (cw_result)CW_RESULT_INIT;
    cw_plan_get_obstruction(plan, obstruction);
    cw_plan_destroy(plan);
    return info;
}

START_TEST(a_move_that_stops_short_says_where_and_why)
{
    cw_checker *checker = arm_checker(false);
    const cw_pose_goal first = hand_at(checker, home);
    cw_pose_goal goal = first;
    cw_plan_request request = request_to(home, &goal, true);
    cw_result why;

    /* The wrist's centre, 0.16 behind the hand, gets 0.75 from the shoulder. */
    goal.pose[0] += 1;
    const double reach = sqrt(0.75 * 0.75 - pow(first.pose[2] - 0.3, 2)) + 0.16;
    cw_plan_info info = stops(checker, &request, CW_PLAN_OUT_OF_REACH, &why);
    ck_assert_double_eq_tol(info.line_share, reach - first.pose[0], 0.01);

    add_box(checker, "wall", box(0.1, 1, 1), (double[]){first.pose[0] + 0.17, 0, 0.4});
    info = stops(checker, &request, CW_PLAN_LINE_BLOCKED, &why);
    ck_assert_double_eq_tol(info.line_share * info.line_length, 0.1, 1e-3);
    ck_assert_str_eq(cw_checker_object_name(checker, why.object), "wall");
    ASSERT_OK(cw_world_remove(cw_checker_world(checker), "wall", &error));

    /* Rolling the hand by 1, from half of that before its limit. */
    const double rolled[] = {0, 0.25, 0.75, 0, -1, 3}, past[] = {0, 0.25, 0.75, 0, -1, 4};
    request.start = rolled;
    goal = hand_at(checker, past);
    info = stops(checker, &request, CW_PLAN_LINE_BLOCKED, &why);
    ck_assert_double_eq_tol(info.line_share, 0.5, 0.01);
    ck_assert(why.reason == CW_REASON_JOINT_LIMIT && why.link == 5);

    cw_constraint upright = CW_CONSTRAINT_INIT;
    upright.link = "hand";
    request.constraints = &upright;
    request.constraint_count = 1;
    ck_assert_double_lt(stops(checker, &request, CW_PLAN_LINE_BREAKS_CONSTRAINT, &why).line_share,
                        0.3);
    request.constraint_count = 0;

    /* Halfway, the wrist is all but straight. */
    const double bent[] = {0, 0.3, 0.2, 0.05, 0.2, 0}, back[] = {0, 0.3, 0.2, -0.05, -0.2, 0};
    request.start = bent;
    goal = hand_at(checker, back);
    info = stops(checker, &request, CW_PLAN_LINE_SINGULAR, &why);
    ck_assert_double_eq_tol(info.line_share, 0.5, 0.05);

    request = request_to(home, NULL, true);
    request.goal = (const double[]){0, 0.2, 0.8, M_PI, 1, -M_PI};
    request.line_link = "hand";
    stops(checker, &request, CW_PLAN_LINE_OTHER_POSTURE, &why);
    cw_checker_destroy(checker);
}
END_TEST

static cw_constraint held_hand(int kind, double angle)
{
    cw_constraint c = CW_CONSTRAINT_INIT;
    c.link = "hand";
    c.kind = (cw_constraint_kind)kind;
    c.angle = c.tolerances[0] = c.tolerances[1] = angle;
    c.tolerances[2] = 3.14;
    return c;
}

/* A wall stands between the ends. Some goals are a position alone. */
START_TEST(a_held_orientation_lasts_through_shortening_and_timing)
{
    const int kind = _i % 4;
    const double angle = _i % 3 == 0 ? 0.01 : 0.1;
    cw_checker *checker = arm_checker(_i / 4 % 2);
    add_box(checker, "wall", box(0.5, 0.02, 0.5), (double[]){0.55, 0.2, 0.3});
    const cw_constraint held = held_hand(kind, angle);
    cw_pose_goal goal = hand_at(checker, home);
    goal.pose[1] = 0.4;
    for (int k = 0; k < 3 && _i >= 8; k++)
        goal.orientation_tolerance[k] = INFINITY;
    cw_plan_request request = request_to(home, &goal, false);
    request.constraints = &held;
    request.constraint_count = 1;
    request.seed = (uint64_t)_i;
    straying most[2];
    measure_plan(checker, &request, most);
    for (const straying *s = most; s < most + 2; s++) {
        const double used[] = {s->tilt, s->angle, fmax(s->euler[0], s->euler[1]),
                               fmax(s->vector[0], s->vector[1])};
        ck_assert_double_lt(used[kind], angle);
        ck_assert_double_gt(s->distance, 0.1);
    }
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(ends_and_paths_that_break_a_constraint_are_named)
{
    cw_checker *checker = arm_checker(false);
    const double path[] = {0, 0.25, 0.75, 0, -1, 0, 0, 0.25, 0.75, 0, -0.9, 0};
    const cw_pose_goal tilted = hand_at(checker, path + 6);
    cw_constraint held = held_hand(CW_CONSTRAINT_AXIS, 0.05);
    cw_plan_request request = request_to(path, &tilted, false);
    request.constraints = &held;
    request.constraint_count = 1;
    cw_result why;
    stops(checker, &request, CW_PLAN_GOAL_BREAKS_CONSTRAINT, &why);
    request.goal = path + 6;
    request.goal_pose_count = 0;
    stops(checker, &request, CW_PLAN_GOAL_BREAKS_CONSTRAINT, &why);

    cw_timing_request timing = CW_TIMING_REQUEST_INIT;
    timing.states = path;
    timing.state_count = 2;
    timing.constraints = &held;
    timing.constraint_count = 1;
    cw_trajectory *none;
    ASSERT_FAILS(cw_time_path(checker, &timing, &none, &why, &error), CW_ERROR_ARGUMENT, "breaks");

    held.axis[0] = 1;
    cw_plan_info info;
    cw_plan *plan = planned(checker, &request, CW_PLAN_START_BREAKS_CONSTRAINT, &info);
    timing.plan = plan;
    ASSERT_FAILS(cw_time_path(checker, &timing, &none, &why, &error), CW_ERROR_ARGUMENT,
                 "start_breaks_constraint");
    cw_plan_destroy(plan);
    request.planner = "prm";
    ASSERT_FAILS(cw_plan_create(checker, &request, &plan, &error), CW_ERROR_UNSUPPORTED, "'prm'");
    cw_checker_destroy(checker);
}
END_TEST

static cw_plan *straight_up(cw_checker *checker, const double *start, double rise,
                            cw_plan_outcome outcome)
{
    cw_pose_goal goal = hand_at(checker, start);
    goal.pose[2] += rise;
    const cw_plan_request request = request_to(start, &goal, true);
    cw_plan_info info;
    return planned(checker, &request, outcome, &info);
}

START_TEST(a_trajectory_goes_on_after_another)
{
    cw_checker *checker = arm_checker(false);
    double end[6], later[6];
    cw_plan *up = straight_up(checker, home, 0.1, CW_PLAN_SOLVED);
    cw_trajectory *first = timed(checker, up, NULL, 0), *none;
    cw_trajectory_sample(first, INFINITY, end, NULL, NULL);
    cw_plan *down = straight_up(checker, end, _i < 2 ? -0.2 : 0, CW_PLAN_SOLVED);
    const double pause = 0.5 * (_i % 2);
    cw_trajectory *both = timed(checker, down, first, pause);
    const cw_trajectory_def a = points_of(first), b = points_of(both);
    ck_assert_mem_eq(a.times, b.times, a.point_count * sizeof(double));
    ck_assert_mem_eq(a.positions, b.positions, a.point_count * sizeof end);
    cw_trajectory_sample(both, a.times[a.point_count - 1] + pause, later, NULL, NULL);
    ck_assert_double_eq_tol(later[1], end[1], 1e-12);
    cw_result result = CW_RESULT_INIT;
    ASSERT_OK(cw_check_trajectory(checker, both, NULL, &result, &error));
    ck_assert_int_eq(result.verdict, CW_VERDICT_FREE);

    cw_timing_request again = CW_TIMING_REQUEST_INIT;
    again.plan = up;
    again.after = first;
    ASSERT_FAILS(cw_time_path(checker, &again, &none, &result, &error), CW_ERROR_ARGUMENT,
                 "where the path begins");
    cw_trajectory_destroy(both);
    cw_trajectory_destroy(first);
    cw_plan_destroy(down);
    cw_plan_destroy(up);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(an_object_is_lifted_and_left_where_the_hand_takes_it)
{
    cw_checker *empty = arm_checker(false), *full;
    cw_world *world = cw_checker_world(empty);
    const cw_pose_goal hand = hand_at(empty, home);
    const double x = hand.pose[0] + 0.06, z = hand.pose[2];
    add_box(empty, "cup", box(0.05, 0.05, 0.1), (double[]){x, 0, z});
    add_box(empty, "table", box(0.2, 0.2, 0.1), (double[]){x, 0, z - 0.1});
    cw_pick_def pick = {sizeof pick, "cup", "hand", (const char *const[]){"tabel"}, 1};
    cw_robot *holding, *emptied;
    ASSERT_FAILS(cw_robot_pick(cw_checker_robot(empty), world, &pick, home, &holding, &error),
                 CW_ERROR_NOT_FOUND, "'tabel'");
    pick.supports = (const char *const[]){"table"};
    ASSERT_OK(cw_robot_pick(cw_checker_robot(empty), world, &pick, home, &holding, &error));
    ASSERT_OK(cw_checker_create(holding, world, NULL, &full, &error));
    cw_plan_destroy(straight_up(full, home, 0.1, CW_PLAN_SOLVED));
    cw_plan_destroy(straight_up(full, home, -0.005, CW_PLAN_LINE_BLOCKED));

    const double turned[] = {M_PI_2, 0.25, 0.75, 0, -1, 0};
    ASSERT_FAILS(cw_robot_place(holding, world, "hand", turned, &emptied, &error),
                 CW_ERROR_ARGUMENT, "holds");
    ASSERT_OK(cw_robot_place(holding, world, "cup", turned, &emptied, &error));
    cw_object_info cup = CW_OBJECT_INFO_INIT;
    ck_assert(cw_world_get_object(world, 0, &cup) && cw_robot_link_count(emptied) == MOST_JOINTS);
    const double wanted[] = {0, x, z, 0, 0, M_SQRT1_2, M_SQRT1_2};
    for (int k = 0; k < 7; k++)
        ck_assert_double_eq_tol(cup.pose[k], wanted[k], 1e-12);
    cw_robot_release(emptied);
    cw_robot_release(holding);
    cw_checker_destroy(full);
    cw_checker_destroy(empty);
}
END_TEST

static bool has_object(const cw_world *world, const char *name)
{
    cw_object_info object = CW_OBJECT_INFO_INIT;
    for (size_t i = 0; cw_world_get_object(world, i, &object); i++)
        if (strcmp(object.name, name) == 0)
            return true;
    return false;
}

START_TEST(an_object_is_never_left_behind_or_lost)
{
    cw_checker *empty = arm_checker(false);
    cw_world *world = cw_checker_world(empty), *copy;
    add_box(empty, "pan", box(0.1, 0.1, 0.1), (double[]){3, 0, 0});
    add_box(empty, "pan#2", box(0.1, 0.1, 0.1), (double[]){4, 0, 0});
    add_box(empty, "pan#b", box(0.1, 0.1, 0.1), (double[]){5, 0, 0});
    const cw_pick_def pick = {sizeof pick, "pan", "hand", NULL, 0};
    cw_robot *holding, *emptied;
    ASSERT_OK(cw_robot_pick(cw_checker_robot(empty), world, &pick, home, &holding, &error));
    ck_assert(cw_robot_find_link(holding, "pan#2") != CW_NO_INDEX);
    ck_assert(!has_object(world, "pan#2") && has_object(world, "pan#b"));

    cw_result result = CW_RESULT_INIT;
    cw_checker *other;
    ASSERT_FAILS(cw_check_state(empty, home, &result, &error), CW_ERROR_ARGUMENT, "'pan' was");
    ASSERT_OK(cw_world_copy(world, &copy, &error));
    ASSERT_FAILS(cw_checker_create(cw_checker_robot(empty), copy, NULL, &other, &error),
                 CW_ERROR_ARGUMENT, "'pan' was");
    ASSERT_OK(cw_world_remove(copy, "pan", &error));
    ASSERT_OK(cw_checker_create(cw_checker_robot(empty), copy, NULL, &other, &error));

    add_box(empty, "pan", box(0.1, 0.1, 0.1), (double[]){6, 0, 0});
    ASSERT_FAILS(cw_robot_place(holding, world, "pan", home, &emptied, &error), CW_ERROR_ARGUMENT,
                 "already");
    ck_assert(!has_object(world, "pan#2"));
    ASSERT_OK(cw_world_remove(world, "pan", &error));
    ASSERT_OK(cw_robot_place(holding, world, "pan", home, &emptied, &error));
    ck_assert(has_object(world, "pan#2") && cw_robot_link_count(emptied) == MOST_JOINTS);
    ASSERT_OK(cw_check_state(empty, home, &result, &error));

    cw_robot *regrasped;
    cw_checker *former;
    const double turned[] = {1, 0.25, 0.75, 0, -1, 0};
    ASSERT_OK(cw_robot_pick(emptied, world, &pick, turned, &regrasped, &error));
    ASSERT_FAILS(cw_checker_create(holding, world, NULL, &former, &error), CW_ERROR_ARGUMENT,
                 "'pan' was");
    cw_robot_release(regrasped);
    cw_robot_release(emptied);
    cw_robot_release(holding);
    cw_world_release(copy);
    cw_checker_destroy(other);
    cw_checker_destroy(empty);
}
END_TEST

static cw_status plan_and_time(cw_checker *checker, const cw_plan_request *request)
{
    cw_plan *plan;
    cw_status status = cw_plan_create(checker, request, &plan, NULL);
    cw_timing_request timing = CW_TIMING_REQUEST_INIT;
    timing.plan = plan;
    timing.clearance = 0;
    cw_trajectory *trajectory = NULL;
    cw_result result = CW_RESULT_INIT;
    if (status == CW_OK)
        status = cw_time_path(checker, &timing, &trajectory, &result, NULL);
    cw_trajectory_destroy(trajectory);
    cw_plan_destroy(plan);
    return status;
}

START_TEST(running_out_of_memory_is_an_error_and_leaks_nothing)
{
    cw_checker *checker = arm_checker(false);
    const cw_constraint held = held_hand(CW_CONSTRAINT_ORIENTATION, 0.02);
    cw_pose_goal goal = hand_at(checker, home);
    goal.pose[1] = 0.4;
    cw_plan_request request = request_to(home, &goal, _i);
    request.constraints = &held;
    request.constraint_count = 1;
    request.clearance = 0;
    ck_assert_int_eq(plan_and_time(checker, &request), CW_OK);
    heap_report report = {true, 0};
    for (long number = 0; report.failed; number++) {
        failing_heap_start(number);
        const cw_status status = plan_and_time(checker, &request);
        report = failing_heap_stop();
        ck_assert_int_eq(report.leaked, 0);
        ck_assert_int_eq(status, report.failed ? CW_ERROR_MEMORY : CW_OK);
    }
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_straight_move_keeps_to_its_line, 0, SEED_COUNT(36, 4));
    tcase_add_test(tests, a_position_alone_leaves_the_tool_as_it_is_turned);
    tcase_add_test(tests, a_move_that_stops_short_says_where_and_why);
    tcase_add_loop_test(tests, a_held_orientation_lasts_through_shortening_and_timing, 0, 16);
    tcase_add_test(tests, ends_and_paths_that_break_a_constraint_are_named);
    tcase_add_loop_test(tests, a_trajectory_goes_on_after_another, 0, 4);
    tcase_add_test(tests, an_object_is_lifted_and_left_where_the_hand_takes_it);
    tcase_add_test(tests, an_object_is_never_left_behind_or_lost);
    tcase_add_loop_test(tests, running_out_of_memory_is_an_error_and_leaks_nothing, 0, 2);
}
