/* How a path or a trajectory is cut into frames. */
#include "cli/view/view.h"

#include <clearway/arm.h>

#include <math.h>

enum {
    STEPS = 360,         /* of a whole path; each segment has at least one */
    STEPS_A_SECOND = 30, /* of a trajectory, if that makes more, */
    MOST_STEPS = 3600,   /* up to these */
    MOST_POSES = 1000000 /* of links, in all frames */
};

/* Roughly how far the robot's points go: it only shares out the frames. */
static double travel(const cw_robot *robot, const double *from, const double *to)
{
    double sum = 0, cosine = 0, turning_lever = 0;
    for (size_t i = 0; i < cw_robot_dof(robot); i++) {
        cw_coordinate coordinate = CW_COORDINATE_INIT;
        (void)cw_robot_get_coordinate(robot, i, &coordinate, NULL);
        const double step = to[i] - from[i];
        if (coordinate.kind == CW_COORDINATE_QUATERNION) {
            cosine += from[i] * to[i];
            turning_lever = coordinate.lever;
        } else {
            const bool wraps = coordinate.kind == CW_COORDINATE_CIRCULAR;
            sum = hypot(sum, coordinate.lever * (wraps ? remainder(step, 2 * M_PI) : step));
        }
    }
    return sum + turning_lever * 2 * acos(fmin(fabs(cosine), 1));
}

static cw_trajectory_def def_of(const cw_trajectory *trajectory)
{
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(trajectory, &def);
    return def;
}

static double segment_length(const view_motion *motion, size_t segment)
{
    if (motion->trajectory) {
        const double *times = def_of(motion->trajectory).times;
        return times[segment + 1] - times[segment];
    }
    const size_t dof = cw_robot_dof(motion->robot);
    const double *from = motion->states + segment * dof;
    return travel(motion->robot, from, from + dof);
}

static view_motion measured(view_motion motion)
{
    for (size_t i = 0; i + 1 < motion.count; i++)
        motion.length += segment_length(&motion, i);
    return motion;
}

view_motion view_path(const cw_robot *robot, const double *states, size_t count)
{
    return measured((view_motion){robot, states, count, NULL, 0, NULL});
}

view_motion view_trajectory(const cw_robot *robot, const cw_trajectory *trajectory)
{
    return measured(
        (view_motion){robot, NULL, def_of(trajectory).point_count, trajectory, 0, NULL});
}

size_t view_step_count(const view_motion *motion, size_t segment)
{
    if (motion->count < 2)
        return 0;
    const double timed = motion->trajectory ? STEPS_A_SECOND * motion->length : 0;
    const double share = motion->length > 0 ? segment_length(motion, segment) / motion->length : 0;
    return (size_t)fmax(1, round(fmin(fmax(timed, STEPS), MOST_STEPS) * share));
}

size_t view_frame_count(const view_motion *motion)
{
    size_t frames = motion->count < 2;
    for (size_t i = 0; i + 1 < motion->count; i++)
        frames += view_step_count(motion, i) + 1;
    return frames;
}

cw_status view_check_length(const view_motion *motion, const char *file, cw_error *error)
{
    const size_t poses = view_frame_count(motion) * cw_robot_link_count(motion->robot);
    if (poses > MOST_POSES)
        return CW_FAIL(error, CW_ERROR_LIMIT,
                       "%s: the %s is too long for a page: its %zu %s need %zu poses of links, "
                       "and a page holds %d",
                       file, motion->trajectory ? "trajectory" : "path", motion->count,
                       motion->trajectory ? "points" : "rows", poses, MOST_POSES);
    return CW_OK;
}

cw_status view_cut_segment(const cw_trajectory *whole, size_t segment, cw_trajectory **out,
                           cw_error *error)
{
    cw_robot *robot = cw_trajectory_robot(whole);
    cw_trajectory_def def = def_of(whole);
    const size_t first = segment * cw_robot_dof(robot);
    def.point_count = def.point_count > 1 ? 2 : 1;
    def.times += segment;
    def.positions += first * (def.degree > 1 ? def.degree : 1);
    def.velocities = def.velocities ? def.velocities + first : NULL;
    def.accelerations = def.accelerations ? def.accelerations + first : NULL;
    def.derivatives = def.derivatives ? def.derivatives + segment : NULL;
    return cw_trajectory_create(robot, &def, out, error);
}
