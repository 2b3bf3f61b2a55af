#include "cli/motion_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

cw_status cli_motion_open(cli_motion *motion, cli_setup *setup, const char *name, cw_error *error)
{
    motion->name = name;
    CW_TRY(cw_motion_file_open(cli_stream_or_file(name, "/dev/stdin"), &motion->file, error));
    motion->rows = cw_motion_file_rows(motion->file);
    setup->motion_file = motion->file;
    cli_setup_choose_motion(setup, motion->rows, 1);
    return CW_OK;
}

static cw_status read_start(cli_setup *setup, const char *text, double *state, cw_error *error)
{
    cw_rows *rows;
    cw_status status = cw_rows_parse_state("--start", text, &rows, error);
    if (status != CW_OK && access(text, F_OK) == 0)
        return CLI_MISUSE(error, "--start must be a state: only `plan` takes a file for it");
    CW_TRY(status);
    status = cw_rows_count(rows) == 1 ? cli_setup_read_states(setup, rows, 1, error)
                                      : CLI_MISUSE(error, "--start must be one state, on one line");
    if (status == CW_OK)
        memcpy(state, cw_rows_values(rows), cw_rows_width(rows) * sizeof *state);
    cw_rows_destroy(rows);
    return status;
}

static cw_status note_unknown_limit(cli_setup *setup, const char *what, size_t order,
                                    cw_error *error)
{
    const cw_robot *arm = setup->info.robot;
    json_t *joints = json_array();
    for (size_t i = 0; i < cw_robot_dof(arm); i++) {
        const cw_link_def link = cli_arm_link(arm, cw_robot_coordinate_link(arm, i));
        if ((const double[]){link.max_velocity, link.max_acceleration, link.max_jerk}[order] == 0)
            (void)json_array_append_new(joints, cli_json_text(link.joint));
    }
    const size_t count = json_array_size(joints);
    char *names = count < cw_robot_dof(arm) ? json_dumps(joints, 0) : NULL;
    json_decref(joints);
    const cw_status status =
        count == 0 ? CW_OK
                   : cli_setup_note(setup, error, "No %s limit is known for %s: see --limits.",
                                    what, names ? names : "any joint");
    free(names);
    return status;
}

cw_status cli_note_unknown_limits(cli_setup *setup, cw_error *error)
{
    if (!cli_is_arm(setup->info.robot))
        return cli_setup_note(setup, error,
                              "A rigid body has no velocity, acceleration or jerk limit.");
    CW_TRY(note_unknown_limit(setup, "velocity", 0, error));
    CW_TRY(note_unknown_limit(setup, "acceleration", 1, error));
    return note_unknown_limit(setup, "jerk", 2, error);
}

/* By the velocities that the point gives, or else by those of the line that meets it. */
static bool is_at_rest(const cw_trajectory *trajectory, const cw_trajectory_def *def, size_t point)
{
    const size_t dof = cw_robot_dof(cw_trajectory_robot(trajectory));
    double velocity[CW_MAX_JOINTS];
    cw_trajectory_sample(trajectory, def->times[point], NULL, velocity, NULL);
    for (size_t i = 0; i < dof; i++)
        if (fabs(velocity[i]) > CW_LIMIT_ROUNDING ||
            (def->velocities && fabs(def->velocities[point * dof + i]) > CW_LIMIT_ROUNDING))
            return false;
    return true;
}

static cw_status note_ends(const cli_motion *motion, cli_setup *setup, cw_error *error)
{
    const char *robot = cli_is_arm(setup->info.robot) ? "arm" : "robot";
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(motion->trajectory, &def);
    const bool moving = !is_at_rest(motion->trajectory, &def, 0);
    if (!cw_motion_file_has_start(motion->file))
        CW_TRY(cli_setup_note(setup, error,
                              "The %s is taken to be at the first point%s: see --start.", robot,
                              moving ? ", and moving as the trajectory does there" : ""));
    else if (moving)
        CW_TRY(cli_setup_note(setup, error,
                              "The trajectory does not begin at rest: the %s is taken to be up to "
                              "speed at once.",
                              robot));
    if (is_at_rest(motion->trajectory, &def, def.point_count - 1))
        return CW_OK;
    return cli_setup_note(setup, error,
                          "The last point is not at rest: how the %s stops is not proved.", robot);
}

static cw_status note_wraps(const cli_motion *motion, cli_setup *setup, cw_error *error)
{
    const cw_robot *arm = setup->info.robot;
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < cw_robot_dof(arm); i++) {
        if (!cw_motion_file_wraps(motion->file, i))
            continue;
        const char *joint = cli_arm_link(arm, cw_robot_coordinate_link(arm, i)).joint;
        if (setup->arm.limits.never_wraps[i])
            return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                           "%s: joint '%s' starts over half a turn from the first point, and %s "
                           "gives it 'angle_wraparound: false', so it may go either way round: "
                           "make the start a point at time 0",
                           motion->name, joint, setup->arm.limits_file);
        first = count++ ? first : joint;
    }
    if (count == 0)
        return CW_OK;
    return cli_setup_note(
        setup, error,
        "Joint '%s' starts over half a turn from the first point%s: the controller "
        "is taken to wrap the angle, and go the short way.",
        first, count > 1 ? ", as others do" : "");
}

/* Even from rest at a late first point, a controller swings away to gain that point's rates. */
static cw_status require_no_run_up(const cli_motion *motion, cw_error *error)
{
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(motion->trajectory, &def);
    const double time = def.times[0];
    for (size_t i = 0; def.velocities && i < cw_robot_dof(cw_trajectory_robot(motion->trajectory));
         i++) {
        const double acceleration = def.accelerations ? def.accelerations[i] : 0;
        if ((fabs(def.velocities[i]) + fabs(acceleration) * time) * time > CW_LIMIT_ROUNDING)
            return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                           "%s: line %zu: the first point is at %.10g s and is not at rest, so the "
                           "controller moves before it: give --start, or begin at time 0",
                           motion->name, cli_motion_line(motion, 0), time);
    }
    return CW_OK;
}

/* From rest, a step in velocity breaks any limit on a higher derivative. */
static cw_status require_no_lurch(const cli_motion *motion, const cw_robot *arm, cw_error *error)
{
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    double velocity[CW_MAX_JOINTS];
    cw_trajectory_get_def(motion->trajectory, &def);
    cw_trajectory_sample(motion->trajectory, 0, NULL, velocity, NULL);
    for (size_t i = 0; i < cw_robot_dof(arm); i++) {
        const cw_link_def link = cli_arm_link(arm, cw_robot_coordinate_link(arm, i));
        const double speed = fmax(fabs(velocity[i]), def.velocities ? fabs(def.velocities[i]) : 0);
        const char *rate = link.max_acceleration > 0 ? "acceleration" : "jerk";
        if (speed > CW_LIMIT_ROUNDING && (link.max_acceleration > 0 || link.max_jerk > 0))
            return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                           "%s: joint '%s' rests at the start, but leaves it at a speed of %.6g, "
                           "which breaks its %s limit: give the points velocities, of 0 at time "
                           "0, or set 'has_%s_limits: false' if the controller smooths such steps",
                           motion->name, link.joint, speed, rate, rate);
    }
    return CW_OK;
}

cw_status cli_motion_read(cli_motion *motion, cli_setup *setup, const char *start, cw_error *error)
{
    if (cw_motion_file_is_path(motion->file, setup->info.robot))
        return start ? CLI_MISUSE(error,
                                  "--start is for a trajectory, and %s has no times: make "
                                  "the start its first row",
                                  motion->name)
                     : cli_setup_read_states(setup, motion->rows, 1, error);
    double state[CW_MAX_JOINTS];
    motion->rows = NULL;
    if (start)
        CW_TRY(read_start(setup, start, state, error));
    CW_TRY(cw_motion_file_trajectory(motion->file, setup->info.robot, start ? state : NULL,
                                     &motion->trajectory, error));
    CW_TRY(require_no_run_up(motion, error));
    if (cw_motion_file_has_start(motion->file) && cli_is_arm(setup->info.robot))
        CW_TRY(require_no_lurch(motion, setup->info.robot, error));
    CW_TRY(note_wraps(motion, setup, error));
    CW_TRY(note_ends(motion, setup, error));
    if (cw_motion_file_is_stamped(motion->file))
        CW_TRY(cli_setup_note(setup, error,
                              "The header's stamp is taken to be the moment of sending: after it, "
                              "a controller skips the points that are past."));
    return cli_note_unknown_limits(setup, error);
}

cw_status cli_motion_load(cli_motion *motion, cli_setup *setup, const char *name, const char *start,
                          cw_error *error)
{
    CW_TRY(cli_motion_open(motion, setup, name, error));
    CW_TRY(cli_setup_load(setup, error));
    return cli_motion_read(motion, setup, start, error);
}

cw_status cli_read_last_state(cli_setup *setup, cw_motion_file *file, double state[CW_MAX_JOINTS],
                              cw_error *error)
{
    const size_t dof = cw_robot_dof(setup->info.robot);
    if (cw_motion_file_is_path(file, setup->info.robot)) {
        cw_rows *rows = cw_motion_file_rows(file);
        CW_TRY(cli_setup_read_states(setup, rows, 1, error));
        memcpy(state, cw_rows_values(rows) + (cw_rows_count(rows) - 1) * dof, dof * sizeof *state);
        return CW_OK;
    }
    cw_trajectory *trajectory;
    CW_TRY(cw_motion_file_trajectory(file, setup->info.robot, NULL, &trajectory, error));
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(trajectory, &def);
    memcpy(state, def.positions + (def.point_count - 1) * dof, dof * sizeof *state);
    cw_trajectory_destroy(trajectory);
    return CW_OK;
}

size_t cli_motion_line(const cli_motion *motion, size_t point)
{
    return motion->rows ? cw_rows_line(motion->rows, point)
                        : cw_motion_file_line(motion->file, point);
}

void cli_motion_close(cli_motion *motion)
{
    cw_trajectory_destroy(motion->trajectory);
    cw_motion_file_close(motion->file);
}
