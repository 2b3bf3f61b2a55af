/* A joystick swings an arm at a screen, and then away. The guard stops the arm short of it. */
#include <clearway/clearway.h>
#include <clearway/guard.h>
#include <clearway/io.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cw_error error;

static void require(cw_status status)
{
    if (status != CW_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        exit(2);
    }
}

static cw_checker *make_checker(void)
{
    cw_scene_def files = CW_SCENE_DEF_INIT;
    files.robot_file = "examples/cell/arm.urdf";
    files.world_file = "examples/cell/cell.yaml";
    cw_scene *scene;
    require(cw_scene_load(&files, &scene, &error));
    cw_scene_info cell = CW_SCENE_INFO_INIT;
    cw_scene_get_info(scene, &cell);
    cw_robot *arm;
    require(cw_limits_file_load("examples/cell/joint_limits.yaml", cell.robot, &arm, &error));

    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = 0.005;
    cw_checker *checker;
    require(cw_checker_create(arm, cell.world, &def, &checker, &error));
    cw_robot_release(arm); /* the checker keeps what it needs */
    cw_scene_destroy(scene);
    return checker;
}

static void drive(cw_guard *guard, double state[6], double waist)
{
    const double command[6] = {waist, 0, 0.5, 0, 0.5, 0};
    cw_guard_step step = CW_GUARD_STEP_INIT;
    for (int tick = 0; tick < 3000; tick++) {
        double setpoint[6];
        require(cw_guard_tick(guard, state, command, setpoint, &step, &error));
        /* In place of sending it to the arm, and reading the encoders: */
        memcpy(state, setpoint, sizeof setpoint);
    }
    printf("told to go to %g, the waist is at %.2f: %s\n", waist, state[0],
           cw_guard_action_name(step.action));
    if (step.object)
        printf("  %s is in the way\n", step.object);
}

int main(void)
{
    cw_checker *checker = make_checker();
    double state[6] = {-1, 0, 0.5, 0, 0.5, 0};
    cw_guard_def def = CW_GUARD_DEF_INIT;
    def.period = 0.002;
    cw_guard *guard;
    require(cw_guard_create(checker, &def, state, &guard, &error));

    drive(guard, state, 1.5);
    drive(guard, state, -1);

    cw_guard_destroy(guard);
    cw_checker_destroy(checker);
    return 0;
}
