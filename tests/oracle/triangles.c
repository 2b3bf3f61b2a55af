/* The distance between two triangles. Every candidate is a real pair of points, one in each, so a
 * badly conditioned one is merely not the nearest. Where a face is too thin to have a normal, its
 * edges are as near as its inside. */
#include "oracle/oracle.h"
#include "oracle/vector.h"

typedef struct nearest {
    vector offset;
    long double squared;
} nearest;

static void consider(nearest *best, vector offset)
{
    const long double squared = dot(offset, offset);
    if (squared < best->squared)
        *best = (nearest){offset, squared};
}

/* numerator / denominator, held to [0, 1], for a denominator that is not negative. */
static long double fraction(long double numerator, long double denominator)
{
    if (numerator <= 0)
        return 0;
    return numerator >= denominator ? 1 : numerator / denominator;
}

/* From the segment p + s u to the segment q + t v: start where the lines pass closest, then slide
 * along each in turn. */
static vector between_edges(vector p, vector u, vector q, vector v)
{
    const vector apart = minus(q, p), normal = cross(u, v);
    long double s = fraction(dot(cross(apart, v), normal), dot(normal, normal));
    const long double t = fraction(dot(minus(times(s, u), apart), v), dot(v, v));
    const vector reached = along(apart, t, v);
    s = fraction(dot(reached, u), dot(u, u));
    return along(reached, -s, u);
}

/* Considers `sign` times the offset to `point` from its foot, if that lies in the face. The point
 * is given from the corner where the edges u and v meet. */
static void consider_foot(nearest *best, vector u, vector v, vector point, int sign)
{
    const vector normal = cross(u, v);
    const long double scale = dot(normal, normal);
    const long double s = dot(cross(point, v), normal), t = dot(cross(u, point), normal);
    if (scale > 0 && s >= 0 && t >= 0 && s + t <= scale)
        consider(best, times(sign, along(along(point, -s / scale, u), -t / scale, v)));
}

/* Tries the other triangle's corners, and the points where its edges cross the face's plane. */
static void consider_face(nearest *best, const vector face[3], const vector other[3], int sign)
{
    const vector u = minus(face[1], face[0]), v = minus(face[2], face[0]), normal = cross(u, v);
    for (int i = 0; i < 3; i++) {
        const vector p = minus(other[i], face[0]), q = minus(other[(i + 1) % 3], face[0]);
        const long double p_height = dot(p, normal), q_height = dot(q, normal);
        consider_foot(best, u, v, p, sign);
        if (p_height < 0 ? q_height > 0 : q_height < 0)
            consider_foot(best, u, v, along(p, p_height / (p_height - q_height), minus(q, p)),
                          sign);
    }
}

double oracle_triangle_distance(const oracle_triangle *a, const oracle_triangle *b,
                                double direction[3])
{
    vector p[3], q[3];
    for (int i = 0; i < 3; i++) {
        p[i] = vector_of(a->corner[i]);
        q[i] = vector_of(b->corner[i]);
    }
    nearest best = {{0, 0, 0}, INFINITY};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            consider(&best, between_edges(p[i], minus(p[(i + 1) % 3], p[i]), q[j],
                                          minus(q[(j + 1) % 3], q[j])));
    consider_face(&best, p, q, 1);
    consider_face(&best, q, p, -1);

    const long double distance = sqrtl(best.squared);
    if (direction)
        vector_store(times(distance > 0 ? 1 / distance : 0, best.offset), direction);
    return (double)distance;
}
