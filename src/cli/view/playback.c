/* The states that the page steps through, and what is proved of each. */
#include "cli/view/view.h"

#include "cli/arm.h"
#include "cli/view/carry.h"
#include "cli/witness.h"

#include <clearway/arm.h>
#include <clearway/certificates.h>

#include <math.h>
#include <stdlib.h>

enum {
    PATH_WORK = 1 << 20,  /* tree and leaf steps for a search at each frame, shared among them */
    LEAST_WORK = 1 << 9,  /* added to each frame's share */
    SPARE_WORK = 1 << 23, /* for the frames that need more, while it lasts */
    POSE_SIZE = 7
};

typedef struct film {
    cw_checker *checker;
    const view_motion *motion;
    cw_robot *robot;
    cw_certificates *set; /* NULL for an arm */
    uint32_t region;      /* the latest, or CW_NO_INDEX */
    double state[CW_MAX_JOINTS], *poses;
    uint64_t work_limit; /* of one search at one frame */
    uint64_t spare_work;
    view_clearance least; /* in the frames of this segment */
    json_t *frames, *segments, *regions;
} film;

/* The segment in hand. */
typedef struct stretch {
    const double *from, *to; /* the same row, or one and the next */
    cw_trajectory *curve;    /* NULL in a path */
    double start, end;       /* its times, which are 0 and 1 in a path */
    size_t steps;
} stretch;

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
        f->regions, json_pack("{so so}", "centre", cli_json_numbers(frame, 3), "faces", faces));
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

static cw_status add_frame(film *f, const stretch *s, double time, cw_error *error)
{
    const size_t links = cw_robot_link_count(f->robot);
    double speeds[CW_MAX_JOINTS];
    if (s->curve)
        cw_trajectory_sample(s->curve, time, f->state, speeds, NULL);
    else
        cw_robot_interpolate(f->robot, s->from, s->to, time, f->state);
    cw_robot_link_poses(f->robot, f->state, f->poses);
    if (f->motion->carry)
        view_carry_place(f->motion->carry, json_array_size(f->segments), f->poses);
    json_t *frame = json_pack("{sI sf so}", "segment", (json_int_t)json_array_size(f->segments),
                              "time", time, "poses", cli_json_numbers(f->poses, POSE_SIZE * links));
    (void)json_array_append_new(f->frames, frame);
    const size_t plotted = view_plotted_count(f->motion);
    if (plotted > 0)
        cli_json_set(frame, "values", cli_json_numbers(f->state, plotted));
    if (plotted > 0 && s->curve)
        cli_json_set(frame, "speeds", cli_json_numbers(speeds, plotted));

    const view_query query = {f->checker, f->state, f->state, NULL, f->work_limit, &f->spare_work};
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
 * In a path it covers only the short way round, so it bounds nothing of a step of over half a turn.
 */
static cw_status add_least_clearance(film *f, const stretch *s, json_t *segment, cw_error *error)
{
    const view_query query = {
        f->checker, s->from, s->to, s->curve, f->work_limit * (s->steps + 1), &f->spare_work};
    view_clearance least = f->least;
    if (least.lower > 0 && !s->curve && cw_robot_long_step(f->robot, s->from, s->to) != CW_NO_INDEX)
        least = (view_clearance){0, true};
    if (least.lower > 0)
        CW_TRY(view_measure(&query, f->least.lower, &least, error));
    least.coarse |= f->least.coarse && least.lower == f->least.lower;
    set_clearance(segment, least);
    return CW_OK;
}

/* Adds `steps` + 1 frames from end to end, and one at the witness if there is one. */
static cw_status add_segment(film *f, const stretch *s, const cw_result *result, json_t *segment,
                             cw_error *error)
{
    cli_json_set(segment, "verdict", json_string(cw_verdict_name(result->verdict)));
    if (result->verdict != CW_VERDICT_FREE)
        cli_json_set(segment, "witness", cli_witness_json(f->checker, result));

    f->least = (view_clearance){INFINITY, false};
    bool witness_due = result->verdict == CW_VERDICT_BLOCKED;
    cli_json_set(segment, "first", json_integer((json_int_t)json_array_size(f->frames)));
    for (size_t i = 0; i <= s->steps; i++) {
        const double share = i == 0 ? 0 : (double)i / (double)s->steps;
        const double time = share == 1 ? s->end : s->start + share * (s->end - s->start);
        if (witness_due && (result->time <= time || i == s->steps)) {
            witness_due = false;
            cli_json_set(segment, "hit", json_integer((json_int_t)json_array_size(f->frames)));
            if (result->time < time)
                CW_TRY(add_frame(f, s, result->time, error));
        }
        CW_TRY(add_frame(f, s, time, error));
    }
    cli_json_set(segment, "last", json_integer((json_int_t)json_array_size(f->frames) - 1));
    return add_least_clearance(f, s, segment, error);
}

static cw_status add_line(film *f, size_t number, json_t *segment, cw_error *error)
{
    const size_t dof = cw_robot_dof(f->robot), moves = f->motion->count > 1;
    const double *from = f->motion->states + number * dof;
    const stretch s = {from, from + moves * dof, NULL, 0, 1, view_step_count(f->motion, number)};
    cw_result result = CW_RESULT_INIT;
    CW_TRY(cw_check_path(f->checker, from, 1 + moves, NULL, &result, error));
    return add_segment(f, &s, &result, segment, error);
}

/* `whole` is the result for the whole trajectory, which alone can tell of a step at a point. */
static cw_status add_curve(film *f, size_t number, const cw_result *whole, json_t *segment,
                           cw_error *error)
{
    stretch s = {.steps = view_step_count(f->motion, number)};
    CW_TRY(view_cut_segment(f->motion->trajectory, number, &s.curve, error));
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(s.curve, &def);
    s.start = def.times[0];
    s.end = def.times[def.point_count - 1];
    cw_result result = *whole;
    cw_status status = CW_OK;
    if (whole->verdict != CW_VERDICT_FREE && whole->segment != number)
        status = cw_check_trajectory(f->checker, s.curve, NULL, &result, error);
    if (status == CW_OK)
        status = add_segment(f, &s, &result, segment, error);
    cw_trajectory_destroy(s.curve);
    return status;
}

static cw_status add_motion(film *f, json_t *data, cw_error *error)
{
    const view_motion *motion = f->motion;
    if (!f->poses)
        return CW_OUT_OF_MEMORY(error, "for the page's frames");
    if (!cli_is_arm(f->robot))
        CW_TRY(cw_certificates_create(f->checker, &f->set, error));
    cw_result whole = CW_RESULT_INIT;
    if (motion->carry) { /* no one checker serves for all segments */
        if (cw_check_trajectory_limits(f->robot, motion->trajectory, &whole))
            whole.segment = SIZE_MAX;
        else
            cli_json_set(data, "worst", json_integer((json_int_t)whole.segment));
    } else if (motion->trajectory) {
        CW_TRY(cw_check_trajectory(f->checker, motion->trajectory, NULL, &whole, error));
        if (whole.verdict != CW_VERDICT_FREE)
            cli_json_set(data, "worst", json_integer((json_int_t)whole.segment));
    }

    f->work_limit = LEAST_WORK + PATH_WORK / view_frame_count(motion);
    for (size_t i = 0; i == 0 || i + 1 < motion->count; i++) {
        json_t *segment = json_object();
        if (motion->carry)
            f->checker = view_carry_checker(motion->carry, i);
        const cw_status status = motion->trajectory ? add_curve(f, i, &whole, segment, error)
                                                    : add_line(f, i, segment, error);
        (void)json_array_append_new(f->segments, segment);
        CW_TRY(status);
    }
    return CW_OK;
}

cw_status view_add_frames(json_t *data, cw_checker *checker, const view_motion *motion,
                          cw_error *error)
{
    cw_robot *robot = cw_checker_robot(checker);
    film f = {.checker = checker,
              .motion = motion,
              .robot = robot,
              .region = CW_NO_INDEX,
              .spare_work = SPARE_WORK,
              .poses = calloc(POSE_SIZE * cw_robot_link_count(robot), sizeof(double)),
              .frames = json_array(),
              .segments = json_array(),
              .regions = json_array()};
    cli_json_set(data, "frames", f.frames);
    cli_json_set(data, "segments", f.segments);
    cli_json_set(data, "regions", f.regions);
    const cw_status status = add_motion(&f, data, error);
    cw_certificates_destroy(f.set);
    free(f.poses);
    return status;
}
