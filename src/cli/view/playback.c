/* The states that the page steps through, and what is proved of each. */
#include "cli/view/view.h"

#include "cli/arm.h"
#include "cli/witness.h"

#include <clearway/arm.h>
#include <clearway/certificates.h>

#include <math.h>
#include <stdlib.h>

enum {
    STEPS = 360,          /* of a whole path; each segment has at least one */
    MOST_POSES = 1000000, /* of links, in all frames */
    PATH_WORK = 1 << 20,  /* tree and leaf steps for a search at each frame, shared among them */
    LEAST_WORK = 1 << 9,  /* added to each frame's share */
    SPARE_WORK = 1 << 23, /* for the frames that need more, while it lasts */
    POSE_SIZE = 7
};

typedef struct film {
    cw_checker *checker;
    cw_robot *robot;
    cw_certificates *set; /* NULL for an arm */
    uint32_t region;      /* the latest, or CW_NO_INDEX */
    double *state, *poses;
    uint64_t work_limit; /* of one search at one frame */
    uint64_t spare_work;
    view_clearance least; /* in the frames of this segment */
    json_t *frames, *segments, *regions;
} film;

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

static double whole_travel(const cw_robot *robot, const double *states, size_t count)
{
    const size_t dof = cw_robot_dof(robot);
    double whole = 0;
    for (size_t i = 0; i + 1 < count; i++)
        whole += travel(robot, states + i * dof, states + (i + 1) * dof);
    return whole;
}

/* The steps of the segment that starts at the row `from`, in a path whose travel is `whole`. */
static size_t step_count(const cw_robot *robot, const double *from, double whole)
{
    const double share = whole > 0 ? travel(robot, from, from + cw_robot_dof(robot)) / whole : 0;
    return (size_t)fmax(1, round(STEPS * share));
}

/* Leaves out the frames of witnesses. */
static size_t frame_count(const cw_robot *robot, const double *states, size_t count)
{
    const double whole = whole_travel(robot, states, count);
    size_t frames = count < 2;
    for (size_t i = 0; i + 1 < count; i++)
        frames += step_count(robot, states + i * cw_robot_dof(robot), whole) + 1;
    return frames;
}

cw_status view_check_length(const cw_robot *robot, const double *states, size_t count,
                            const char *file, cw_error *error)
{
    const size_t poses = frame_count(robot, states, count) * cw_robot_link_count(robot);
    if (poses > MOST_POSES)
        return CW_FAIL(error, CW_ERROR_LIMIT,
                       "%s: the path is too long for a page: its %zu rows need %zu poses of links, "
                       "and a page holds %d",
                       file, count, poses, MOST_POSES);
    return CW_OK;
}

static cw_status add_region(film *f, cw_error *error)
{
    const double frame[POSE_SIZE] = {f->poses[0], f->poses[1], f->poses[2], 0, 0, 0, 1};
    float rows[4][CW_CERTIFICATE_FACES];
    cw_window window;
    CW_TRY(cw_certificates_get_faces(f->set, f->region, frame, rows, &window, error));
    json_t *faces = json_array();
    for (size_t i = window.first; i < window.first + window.count; i++)
        (void)json_array_append_new(
            faces, json_pack("[ffff]", rows[0][i], rows[1][i], rows[2][i], rows[3][i]));
    (void)json_array_append_new(
        f->regions, json_pack("{so so}", "centre", view_numbers(frame, 3), "faces", faces));
    return CW_OK;
}

/* Keeps the latest region while it holds the robot, and otherwise tries to grow one. */
static cw_status find_region(film *f, cw_error *error)
{
    cw_verdict verdict;
    CW_TRY(cw_certificates_test(f->set, f->region, CW_NO_INDEX, f->state, NULL, &verdict, error));
    if (verdict == CW_VERDICT_FREE)
        return CW_OK;
    CW_TRY(cw_certificates_grow(f->set, f->state, 0, &f->region, error));
    return f->region == CW_NO_INDEX ? CW_OK : add_region(f, error);
}

static void set_clearance(json_t *json, view_clearance clearance)
{
    cli_json_set(json, "clearance", json_real(clearance.lower));
    if (clearance.coarse)
        cli_json_set(json, "coarse", json_true());
}

static cw_status add_frame(film *f, const double *from, const double *to, double time,
                           cw_error *error)
{
    const size_t links = cw_robot_link_count(f->robot);
    cw_robot_interpolate(f->robot, from, to, time, f->state);
    cw_robot_link_poses(f->robot, f->state, f->poses);
    json_t *frame = json_pack("{sI sf so}", "segment", (json_int_t)json_array_size(f->segments),
                              "time", time, "poses", view_numbers(f->poses, POSE_SIZE * links));
    (void)json_array_append_new(f->frames, frame);

    const view_query query = {f->checker, f->state, f->state, f->work_limit, &f->spare_work};
    view_clearance clearance;
    CW_TRY(view_measure(&query, INFINITY, &clearance, error));
    set_clearance(frame, clearance);
    if (clearance.lower < f->least.lower)
        f->least = clearance;
    if (f->set)
        CW_TRY(find_region(f, error));
    if (f->region != CW_NO_INDEX)
        cli_json_set(frame, "region", json_integer((json_int_t)json_array_size(f->regions) - 1));
    if (!clearance.coarse && clearance.lower > 0 && clearance.lower < CW_MAX_COORDINATE / 2)
        return view_add_nearest(frame, &query, clearance.lower, error);
    return CW_OK;
}

/* The search starts from the least of the segment's frames, and may work as much as they did.
 * It covers only the short way round, so it bounds nothing of a step of over half a turn. */
static cw_status add_least_clearance(film *f, const double *from, const double *to, size_t steps,
                                     json_t *segment, cw_error *error)
{
    const view_query query = {f->checker, from, to, f->work_limit * (steps + 1), &f->spare_work};
    view_clearance least = f->least;
    if (least.lower > 0 && cw_robot_long_step(f->robot, from, to) != CW_NO_INDEX)
        least = (view_clearance){0, true};
    if (least.lower > 0)
        CW_TRY(view_measure(&query, f->least.lower, &least, error));
    least.coarse |= f->least.coarse && least.lower == f->least.lower;
    set_clearance(segment, least);
    return CW_OK;
}

/* Adds `steps` + 1 frames from end to end, and one at the witness if there is one. `to` is
 * `from`, or the next row of the path. */
static cw_status add_segment(film *f, const double *from, const double *to, size_t steps,
                             json_t *segment, cw_error *error)
{
    cw_result result = CW_RESULT_INIT;
    CW_TRY(cw_check_path(f->checker, from, to == from ? 1 : 2, NULL, &result, error));
    cli_json_set(segment, "verdict", json_string(cw_verdict_name(result.verdict)));
    if (result.verdict != CW_VERDICT_FREE)
        cli_json_set(segment, "witness", cli_witness_json(f->checker, &result));

    f->least = (view_clearance){INFINITY, false};
    bool witness_due = result.verdict == CW_VERDICT_BLOCKED;
    cli_json_set(segment, "first", json_integer((json_int_t)json_array_size(f->frames)));
    for (size_t i = 0; i <= steps; i++) {
        const double time = i == 0 ? 0 : (double)i / (double)steps;
        if (witness_due && (result.time <= time || i == steps)) {
            witness_due = false;
            cli_json_set(segment, "hit", json_integer((json_int_t)json_array_size(f->frames)));
            if (result.time < time)
                CW_TRY(add_frame(f, from, to, result.time, error));
        }
        CW_TRY(add_frame(f, from, to, time, error));
    }
    cli_json_set(segment, "last", json_integer((json_int_t)json_array_size(f->frames) - 1));
    return add_least_clearance(f, from, to, steps, segment, error);
}

static cw_status add_path(film *f, const double *states, size_t count, cw_error *error)
{
    if (!f->state || !f->poses)
        return CW_OUT_OF_MEMORY(error, "for the page's frames");
    if (!cli_is_arm(f->robot))
        CW_TRY(cw_certificates_create(f->checker, &f->set, error));

    const size_t dof = cw_robot_dof(f->robot);
    const double whole = whole_travel(f->robot, states, count);
    f->work_limit = LEAST_WORK + PATH_WORK / frame_count(f->robot, states, count);
    for (size_t i = 0; i == 0 || i + 1 < count; i++) {
        const double *from = states + i * dof, *to = count > 1 ? from + dof : from;
        const size_t steps = count > 1 ? step_count(f->robot, from, whole) : 0;
        json_t *segment = json_object();
        const cw_status status = add_segment(f, from, to, steps, segment, error);
        (void)json_array_append_new(f->segments, segment);
        CW_TRY(status);
    }
    return CW_OK;
}

cw_status view_add_frames(json_t *data, cw_checker *checker, const double *states, size_t count,
                          cw_error *error)
{
    cw_robot *robot = cw_checker_robot(checker);
    film f = {.checker = checker,
              .robot = robot,
              .region = CW_NO_INDEX,
              .spare_work = SPARE_WORK,
              .state = calloc(cw_robot_dof(robot), sizeof(double)),
              .poses = calloc(POSE_SIZE * cw_robot_link_count(robot), sizeof(double)),
              .frames = json_array(),
              .segments = json_array(),
              .regions = json_array()};
    cli_json_set(data, "frames", f.frames);
    cli_json_set(data, "segments", f.segments);
    cli_json_set(data, "regions", f.regions);
    const cw_status status = add_path(&f, states, count, error);
    cw_certificates_destroy(f.set);
    free(f.poses);
    free(f.state);
    return status;
}
