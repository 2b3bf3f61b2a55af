/* Trajectories, timing, things that move and the guard. */
#include "added.h"

/* A cubic from rest to rest. The caller destroys it. */
static cw_trajectory *turn(cw_robot *arm, double from, double to, double seconds)
{
    const double times[] = {0, seconds}, positions[] = {from, 0, 0, to, 0, 0}, rest[6] = {0};
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    def.point_count = 2;
    def.times = times;
    def.positions = positions;
    def.velocities = rest;
    cw_trajectory *trajectory;
    OK(cw_trajectory_create(arm, &def, &trajectory, &error));
    return trajectory;
}

static cw_result check_turn(cw_checker *checker, double from, double to, double seconds)
{
    cw_trajectory *trajectory = turn(cw_checker_robot(checker), from, to, seconds);
    cw_result result = CW_RESULT_INIT;
    OK(cw_check_trajectory(checker, trajectory, NULL, &result, &error));
    cw_trajectory_destroy(trajectory);
    return result;
}

static void check_curves(cw_checker *checker)
{
    EXPECT(check_turn(checker, 1, 2, 2).verdict == CW_VERDICT_FREE);
    EXPECT(check_turn(checker, 1, 2, 1.4).reason == CW_REASON_VELOCITY_LIMIT);
    EXPECT(check_turn(checker, 1, 3, 4).reason == CW_REASON_JOINT_LIMIT);
    const cw_result hit = check_turn(checker, -1, 1, 4);
    EXPECT(hit.reason == CW_REASON_CONTACT);
    NEAR(hit.time, 2, 0.3);

    EXPECT(check_turn(checker, 0.3, 1, 2).verdict == CW_VERDICT_FREE);
    cw_robot *loose;
    OK(cw_robot_with_tracking(cw_checker_robot(checker), LIST(0.2, 0, 0), &loose, &error));
    cw_checker *strict = checker_of(loose, cw_checker_world(checker));
    EXPECT(check_turn(strict, 0.3, 1, 2).verdict == CW_VERDICT_BLOCKED);
    cw_checker_destroy(strict);
    cw_robot_release(loose);
}

static void time_a_path(cw_checker *checker)
{
    cw_timing_request timing = CW_TIMING_REQUEST_INIT;
    timing.states = LIST(-1, 0, 0, -1, 0.7, 0, 1, 0.7, 0, 1, 0, 0);
    timing.state_count = 4;
    timing.speed = 0.5;
    cw_trajectory *timed, *read;
    cw_result result = CW_RESULT_INIT;
    OK(cw_time_path(checker, &timing, &timed, &result, &error));
    EXPECT(result.verdict == CW_VERDICT_FREE);
    OK(cw_trajectory_file_write(output("timed.yaml"), timed, &error));
    OK(cw_trajectory_file_read(output("timed.yaml"), cw_checker_robot(checker), &read, &error));

    cw_trajectory_def points = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(read, &points);
    double position[3], velocity[3], acceleration[3], least;
    const double duration = points.times[points.point_count - 1];
    cw_trajectory_sample(read, duration, position, velocity, acceleration);
    EXPECT(duration >= 4 && position[0] == 1 && velocity[0] == 0);
    OK(cw_check_trajectory_clearance(checker, read, 0.1, &least, &error));
    EXPECT(least > 0.009);

    cw_proof_def def = CW_PROOF_DEF_INIT;
    def.trajectory = read;
    cw_proof *proof;
    size_t size;
    OK(cw_proof_create(checker, &def, &proof, &error));
    EXPECT(memcmp(cw_proof_bytes(proof, &size), "CWPROOF\n", 8) == 0);
    cw_proof_destroy(proof);
    cw_trajectory_destroy(read);
    cw_trajectory_destroy(timed);
}

/* A second arm stands still, and points along x across the first one's way. */
static void meet_a_mover(cw_checker *checker)
{
    cw_trajectory *own = turn(cw_checker_robot(checker), 1, 2, 2);
    cw_trajectory *still = turn(cw_checker_robot(checker), 0, 0, 2);
    cw_mover other = CW_MOVER_INIT;
    other.name = "other";
    other.trajectory = still;
    other.base[0] = -0.9;
    other.base[1] = 0.7;
    cw_result result = CW_RESULT_INIT;
    uint32_t mover;
    OK(cw_check_among_movers(checker, own, &other, 1, NULL, &result, &mover, &error));
    EXPECT(result.verdict == CW_VERDICT_BLOCKED && mover == 0);
    other.base[1] = 2;
    OK(cw_check_among_movers(checker, own, &other, 1, NULL, &result, &mover, &error));
    EXPECT(result.verdict == CW_VERDICT_FREE);
    cw_trajectory_destroy(still);
    cw_trajectory_destroy(own);
}

static void guard_a_swing(const cw_checker *checker)
{
    cw_guard_def def = CW_GUARD_DEF_INIT;
    def.period = 0.01;
    def.manual_refresh = true;
    double state[3] = {-1, 0, 0};
    cw_guard *guard;
    OK(cw_guard_create(checker, &def, state, &guard, &error));
    OK(cw_guard_refresh(guard, &error));
    cw_guard_step step = CW_GUARD_STEP_INIT;
    for (int tick = 0; tick < 300; tick++) {
        OK(cw_guard_tick(guard, state, LEFT, state, &step, &error));
        EXPECT(step.action != CW_GUARD_UNPROVED && state[0] < -0.125);
    }
    EXPECT(state[0] > -0.2);
    NAMED(step.object, "post");
    OK(cw_guard_reset(guard, LEFT, &error));
    OK(cw_guard_tick(guard, NULL, LEFT, state, &step, &error));
    NAMED(cw_guard_action_name(step.action), "passed");
    cw_guard_destroy(guard);
}

void use_trajectories(void)
{
    cw_checker *checker = timed_arm_and_post();
    check_curves(checker);
    time_a_path(checker);
    meet_a_mover(checker);
    guard_a_swing(checker);
    cw_checker_destroy(checker);
}
