#define CW_DOUBLE
#include "collide/movers/timeline.h"

#include "motion/segment_make.h"

/* A cut curve is off by this many roundoffs u of the size of its segment's travel, at degree 7. The
 * control points are off by 8u. A time's share of the segment is off by 3u, and the curve's slope
 * is at most 14 times that size (42u). Cutting is 7 blends and raising the degree 6, of 4u each
 * (52u). Adding the start costs u, and u of the start. */
#define CUT_ROUNDOFFS 128

/* A rigid body's turn, as an angle about an axis, is off by under 64u, and it is at most 4. */
#define TURN_ERROR ((64 + 4 * CUT_ROUNDOFFS) * CW_DOUBLE_ROUNDOFF)

static void bound_errors(cw_timeline *line)
{
    const cw_robot *robot = line->robot;
    for (uint32_t s = 0; s < spline_segments(line->spline); s++) {
        const cw_segment_def def = spline_segment(line->spline, robot->dof, s);
        for (uint32_t i = 0; i < curved_coordinates(&robot->body.frames); i++) {
            double size;
            (void)coordinate_travel(&def, robot->dof, i, &size);
            const double error = CUT_ROUNDOFFS * size + 2 * fabs(def.from[i]);
            line->errors[i] = fmax(line->errors[i], CW_DOUBLE_ROUNDOFF * error);
        }
    }
    if (cw_timeline_is_rigid(line))
        line->errors[CW_RIGID_JOINTS - 1] = TURN_ERROR;
}

void cw_timeline_begin(cw_timeline *line, const cw_robot *robot, const cw_trajectory *trajectory)
{
    *line = (cw_timeline){.robot = robot, .spline = &trajectory->spline};
    line->curve_count = cw_timeline_is_rigid(line) ? CW_RIGID_JOINTS : (uint32_t)robot->dof;
    bound_errors(line);
}

double cw_timeline_advance(cw_timeline *line, double now)
{
    const cw_spline *spline = line->spline;
    line->passed += line->passed < spline->point_count && spline->times[line->passed] <= now;
    const uint32_t number = line->passed - (line->passed > 0);
    if (number < spline_segments(spline))
        line->segment = spline_segment(spline, line->robot->dof, number);
    return line->passed < spline->point_count ? spline->times[line->passed] : INFINITY;
}

uint32_t cw_timeline_ways(const cw_timeline *line)
{
    if (!cw_timeline_is_rigid(line))
        return 1;
    const cw_motion kind = line->robot->body.frames.kind;
    const double *from = line->segment.from, *to = line->segment.to;
    /* A yaw of many turns is itself rounded more coarsely than the cosine is. */
    const double yaws = turns_about_z_only(kind) ? fabs(from[2]) + fabs(to[2]) : 0;
    const double cosine = quat_dot(state_attitude(kind, from), state_attitude(kind, to));
    return fabs(cosine) <= CW_HALF_TURN_COSINE + CW_DOUBLE_ROUNDOFF * yaws ? 2 : 1;
}

cw_turn cw_timeline_turn(const cw_timeline *line, bool long_way)
{
    const cw_motion kind = line->robot->body.frames.kind;
    const quat first = state_attitude(kind, line->segment.from);
    const quat last = state_attitude(kind, line->segment.to);
    const double side = (quat_dot(first, last) < 0) != long_way ? -1 : 1;
    const quat change = quat_scale(quat_multiply(quat_conjugate(first), last), side);
    const double sine = vec_length(change.v);
    cw_turn turn = {.axis = {0, 0, 1}};
    vec_store(turn.start, state_position(kind, line->segment.from));
    quat_store(turn.start + 3, first);
    if (sine > CW_DOUBLE_ROUNDOFF) {
        vec_store(turn.axis, vec_scale(change.v, 1 / sine));
        turn.angle = 2 * atan2(sine, change.w);
    }
    return turn;
}

/* The stretch between two times. Its control point k is the blossom with k of the later time. */
static bezier stretch_of(const bezier *whole, double from, double to)
{
    bezier part = {whole->degree, {0}};
    for (uint32_t k = 0; k <= whole->degree; k++) {
        bezier b = *whole;
        for (uint32_t step = 0; step < b.degree; step++) {
            const double time = step < k ? to : from;
            for (uint32_t j = 0; j + step < b.degree; j++)
                b.at[j] = (1 - time) * b.at[j] + time * b.at[j + 1];
        }
        part.at[k] = b.at[0];
    }
    return part;
}

/* The same curve, with more control points. */
static bezier raised_to(bezier b, uint32_t degree)
{
    while (b.degree < degree) {
        const uint32_t n = ++b.degree;
        b.at[n] = b.at[n - 1];
        for (uint32_t k = n - 1; k > 0; k--)
            b.at[k] = (k * b.at[k - 1] + (n - k) * b.at[k]) / n;
    }
    return b;
}

/* How far curve i has gone from the segment's start. */
static bezier travel_of(const cw_timeline *line, uint32_t i, bool long_way)
{
    double size;
    if (i < curved_coordinates(&line->robot->body.frames))
        return coordinate_travel(&line->segment, line->robot->dof, i, &size);
    return (bezier){1, {0, i + 1 == CW_RIGID_JOINTS ? cw_timeline_turn(line, long_way).angle : 0}};
}

static double share_of(const cw_segment_def *segment, double time)
{
    return fmin(fmax((time - segment->start) / segment->duration, 0), 1);
}

void cw_timeline_cut(const cw_timeline *line, bool long_way, const double times[2], uint32_t degree,
                     double *points, size_t stride)
{
    const double from = share_of(&line->segment, times[0]);
    const double to = share_of(&line->segment, times[1]);
    for (uint32_t i = 0; i < line->curve_count; i++) {
        const bezier travel = travel_of(line, i, long_way);
        const bezier cut = raised_to(stretch_of(&travel, from, to), degree);
        const double start = cw_timeline_is_rigid(line) ? 0 : line->segment.from[i];
        for (uint32_t k = 0; k <= degree; k++)
            points[k * stride + i] = start + cut.at[k];
    }
}
