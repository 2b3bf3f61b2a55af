#include "measure.h"

#include <math.h>
#include <stdlib.h>

static cw_mesh_def no_mesh(void *context, size_t link, size_t part)
{
    (void)context, (void)link, (void)part;
    return (cw_mesh_def)CW_MESH_DEF_INIT;
}

void gauge_open(gauge *g, const cw_robot *arm, const char *link)
{
    g->def = (cw_arm_def){sizeof g->def, g->links, cw_robot_link_count(arm), NULL, 0};
    ck_assert_uint_le(g->def.link_count, MOST_LINKS);
    for (size_t i = 0; i < g->def.link_count; i++) {
        g->links[i] = (cw_link_def)CW_LINK_DEF_INIT;
        ASSERT_OK(cw_robot_get_link(arm, i, &g->links[i], &error));
    }
    g->oracle = oracle_arm_create(&g->def, no_mesh, NULL);
    g->dof = cw_robot_dof(arm);
    g->link = cw_robot_find_link(arm, link);
}

void gauge_close(gauge *g)
{
    oracle_arm_destroy(g->oracle);
}

oracle_frame gauge_frame(const gauge *g, const double *state)
{
    return oracle_arm_frame(g->oracle, g->link, &(oracle_arm_motion){state, state, 1}, 0);
}

/* The rotation of `to` in the frame of `from`. */
static oracle_frame relative(const oracle_frame *from, const oracle_frame *to)
{
    oracle_frame out = {{{0}}, {0}};
    for (int i = 0; i < 27; i++)
        out.rotation[i / 9][i / 3 % 3] +=
            from->rotation[i % 3][i / 9] * to->rotation[i % 3][i / 3 % 3];
    return out;
}

static double angle_and_axis(const oracle_frame *turn, double axis[3])
{
    const double(*r)[3] = turn->rotation;
    const double skew[] = {r[2][1] - r[1][2], r[0][2] - r[2][0], r[1][0] - r[0][1]};
    const double size = hypot(hypot(skew[0], skew[1]), skew[2]);
    for (int k = 0; k < 3; k++)
        axis[k] = size > 0 ? skew[k] / size : 0;
    return atan2(size, r[0][0] + r[1][1] + r[2][2] - 1);
}

/* Rodrigues' formula. */
static oracle_frame turned(const double axis[3], double angle)
{
    oracle_frame out = {{{0}}, {0}};
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++)
            out.rotation[i][k] = (1 - cos(angle)) * axis[i] * axis[k] + (i == k) * cos(angle);
        out.rotation[i][(i + 1) % 3] -= sin(angle) * axis[(i + 2) % 3];
        out.rotation[i][(i + 2) % 3] += sin(angle) * axis[(i + 1) % 3];
    }
    return out;
}

static void note(double *most, double value)
{
    *most = fabs(value) > *most ? fabs(value) : *most;
}

static void note_line(straying *most, const oracle_frame ends[2], const oracle_frame *at)
{
    double along = 0, whole = 0, squared = 0, axis[3];
    for (int k = 0; k < 3; k++) {
        const double step = ends[1].position[k] - ends[0].position[k];
        along += step * (at->position[k] - ends[0].position[k]);
        whole += step * step;
    }
    const double share = whole > 0 ? fmin(fmax(along / whole, 0), 1) : 0;
    for (int k = 0; k < 3; k++)
        squared += pow(
            at->position[k] - (1 - share) * ends[0].position[k] - share * ends[1].position[k], 2);
    note(&most->distance, sqrt(squared));
    const oracle_frame all = relative(&ends[0], &ends[1]), own = relative(&ends[0], at);
    const double angle = angle_and_axis(&all, axis);
    const oracle_frame wanted = turned(axis, share * angle), miss = relative(&wanted, &own);
    note(&most->line_angle, angle_and_axis(&miss, axis));
}

static void note_turn(straying *most, const oracle_frame *first, const oracle_frame *at)
{
    const oracle_frame own = relative(first, at);
    const double(*r)[3] = own.rotation;
    double axis[3], up = 0;
    const double angle = angle_and_axis(&own, axis);
    const double euler[] = {atan2(r[1][2], r[2][2]), asin(r[0][2]), atan2(r[0][1], r[0][0])};
    note(&most->angle, angle);
    for (int k = 0; k < 3; k++) {
        note(&most->vector[k], angle * axis[k]);
        note(&most->euler[k], euler[k]);
        up += first->rotation[2][k] * at->rotation[2][k];
    }
    note(&most->tilt, acos(fmin(fmax(up, -1), 1)));
}

straying gauge_curves(const gauge *g, const double *points, size_t segments, size_t degree,
                      int samples)
{
    const oracle_frame ends[] = {gauge_frame(g, points),
                                 gauge_frame(g, points + segments * degree * g->dof)};
    straying most = {0};
    for (size_t segment = 0; segment < segments; segment++, points += degree * g->dof)
        for (int sample = 0; sample <= samples; sample++) {
            const double t = (double)sample / samples;
            double state[MOST_LINKS] = {0}, ways = 1;
            for (size_t i = 0; i <= degree; ways *= (double)(degree - i) / (double)(i + 1), i++)
                for (size_t k = 0; k < g->dof; k++)
                    state[k] += ways * pow(t, (double)i) * pow(1 - t, (double)(degree - i)) *
                                points[i * g->dof + k];
            const oracle_frame at = gauge_frame(g, state);
            note_line(&most, ends, &at);
            note_turn(&most, &ends[0], &at);
        }
    return most;
}

straying gauge_trajectory(const gauge *g, const cw_trajectory *trajectory)
{
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(trajectory, &def);
    const size_t dof = g->dof, segments = def.point_count - 1;
    double *points = calloc(5 * segments + 1, dof * sizeof *points);
    for (size_t i = 0; i < segments * dof; i++) {
        const double h = def.times[i / dof + 1] - def.times[i / dof];
        const double *q = def.positions + i, *v = def.velocities + i, *a = def.accelerations + i;
        double *c = points + i / dof * 5 * dof + i % dof;
        for (size_t k = 0; k < 3; k++) {
            const double bend = k == 2 ? h * h / 20 : 0, run = (double)k * h / 5;
            c[k * dof] = q[0] + run * v[0] + bend * a[0];
            c[(5 - k) * dof] = q[dof] - run * v[dof] + bend * a[dof];
        }
    }
    const straying most = gauge_curves(g, points, segments, 5, 8);
    free(points);
    return most;
}
