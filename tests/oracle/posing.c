/* Frames, and the three motions of a rigid robot. */
#include "oracle/oracle.h"
#include "oracle/vector.h"

typedef struct quaternion {
    vector v;
    long double w;
} quaternion;

static quaternion quaternion_of(const double q[4])
{
    const vector v = vector_of(q);
    const long double norm = sqrtl(dot(v, v) + (long double)q[3] * q[3]);
    return (quaternion){times(1 / norm, v), q[3] / norm};
}

static vector rotated(quaternion q, vector point)
{
    const vector side = cross(q.v, point);
    return along(along(point, 2 * q.w, side), 2, cross(q.v, side));
}

static void turn_frame(oracle_frame *frame, quaternion q)
{
    double(*r)[3] = frame->rotation;
    for (int j = 0; j < 3; j++) {
        double column[3];
        vector_store(rotated(q, (vector){r[0][j], r[1][j], r[2][j]}), column);
        for (int i = 0; i < 3; i++)
            r[i][j] = column[i];
    }
}

oracle_frame oracle_frame_of_pose(const double *pose)
{
    oracle_frame frame = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};
    if (pose) {
        turn_frame(&frame, quaternion_of(pose + 3));
        vector_store(vector_of(pose), frame.position);
    }
    return frame;
}

void oracle_frame_apply(const oracle_frame *frame, const double point[3], double out[3])
{
    for (int i = 0; i < 3; i++) {
        const double *row = frame->rotation[i];
        out[i] = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + frame->position[i];
    }
}

oracle_frame oracle_frame_seen_from(const oracle_frame *viewer, const oracle_frame *body)
{
    oracle_frame seen = {{{0}}, {0}};
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++) {
            seen.position[i] += viewer->rotation[k][i] * (body->position[k] - viewer->position[k]);
            for (int j = 0; j < 3; j++)
                seen.rotation[i][j] += viewer->rotation[k][i] * body->rotation[k][j];
        }
    return seen;
}

static oracle_frame rigid_frame_at(const oracle_track *track, double time)
{
    const oracle_rigid_track *rigid = (const oracle_rigid_track *)track;
    const double half = rigid->angle / 2;
    const double half_now = rigid->rational ? atan(tan(half) * time) : half * time;
    oracle_frame frame = rigid->first;
    turn_frame(&frame, (quaternion){times(sin(half_now), vector_of(rigid->axis)), cos(half_now)});
    for (int i = 0; i < 3; i++)
        frame.position[i] = rigid->position ? (double)oracle_curve_at(&rigid->position[i], 0, time)
                                            : frame.position[i] + time * rigid->displacement[i];
    return frame;
}

static double position_bound(const oracle_rigid_track *rigid, int order, double start, double end)
{
    if (!rigid->position)
        return order == 1 ? (double)length(vector_of(rigid->displacement)) : 0;
    double each[3];
    for (int i = 0; i < 3; i++)
        each[i] =
            oracle_curve_bound(&rigid->position[i], order, (start + end) / 2, (end - start) / 2);
    return (double)length(vector_of(each));
}

/* A turning point accelerates by rate^2 inward and by the rate's derivative sideways. The rational
 * rate 2 g / (1 + g^2 t^2) only falls, and its derivative is -rate^2 g t. */
static oracle_rates rigid_rates_over(const oracle_track *track, double start, double end)
{
    const oracle_rigid_track *rigid = (const oracle_rigid_track *)track;
    const double speed = position_bound(rigid, 1, start, end);
    const double swerve = position_bound(rigid, 2, start, end);
    if (!rigid->rational)
        return (oracle_rates){speed, fabs(rigid->angle), swerve, rigid->angle * rigid->angle};
    const double g = fabs(tan(rigid->angle / 2));
    const double rate = 2 * g / (1 + g * g * start * start);
    return (oracle_rates){speed, rate, swerve, rate * rate * (1 + g * end)};
}

static void set_planar(oracle_rigid_track *rigid, const double *from, const double *to)
{
    const double pose[7] = {from[0], from[1], 0, 0, 0, sin(from[2] / 2), cos(from[2] / 2)};
    const long double change = (long double)to[2] - from[2];
    rigid->first = oracle_frame_of_pose(pose);
    rigid->displacement[0] = to[0] - from[0];
    rigid->displacement[1] = to[1] - from[1];
    rigid->angle = (double)atan2l(sinl(change), cosl(change));
}

static void set_spatial(oracle_rigid_track *rigid, const double *from, const double *to)
{
    rigid->first = oracle_frame_of_pose(from);
    vector_store(minus(vector_of(to), vector_of(from)), rigid->displacement);

    /* The turn is b times the conjugate of a. */
    const quaternion a = quaternion_of(from + 3), b = quaternion_of(to + 3);
    const vector v = along(along(cross(a.v, b.v), a.w, b.v), -b.w, a.v);
    const long double w = a.w * b.w + dot(a.v, b.v), sine = length(v);
    rigid->angle = (double)(2 * atan2l(sine, fabsl(w)));
    if (sine > 0)
        vector_store(times((w < 0 ? -1 : 1) / sine, v), rigid->axis);
}

oracle_rigid_track oracle_rigid_motion(cw_motion kind, const double *from, const double *to)
{
    oracle_rigid_track rigid = {.track = {rigid_frame_at, rigid_rates_over, 0, 1},
                                .rational = kind == CW_MOTION_RATIONAL,
                                .axis = {0, 0, 1}};
    if (kind == CW_MOTION_PLANAR)
        set_planar(&rigid, from, to);
    else
        set_spatial(&rigid, from, to);
    return rigid;
}
