#include "oracle/body.h"
#include "oracle/vector.h"

#include <stdlib.h>

static double centre_along(const oracle_triangle *t, int k)
{
    return (t->corner[0][k] + t->corner[1][k] + t->corner[2][k]) / 3;
}

static int compare_along(const void *first, const void *second, void *axis)
{
    const double a = centre_along(first, *(int *)axis), b = centre_along(second, *(int *)axis);
    return (a > b) - (a < b);
}

/* The axis along which the triangles' centres spread most. */
static int widest_axis(const oracle_triangle *triangles, size_t count)
{
    double spread[3];
    for (int k = 0; k < 3; k++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            low = fmin(low, centre_along(&triangles[i], k));
            high = fmax(high, centre_along(&triangles[i], k));
        }
        spread[k] = high - low;
    }
    const int wider = spread[1] > spread[0];
    return spread[2] > spread[wider] ? 2 : wider;
}

/* Axes along a triangle's first edge and its normal; the body's own if those are ill defined. */
static oracle_frame axes_of(const oracle_triangle *triangle)
{
    const vector corner = vector_of(triangle->corner[0]);
    const vector u = minus(vector_of(triangle->corner[1]), corner);
    const vector v = minus(vector_of(triangle->corner[2]), corner);
    oracle_frame frame = oracle_frame_of_pose(NULL);
    if (length(cross(u, v)) <= 1e-9 * length(u) * length(v))
        return frame;
    const vector side = cross(cross(u, v), u), axes[3] = {u, side, cross(u, side)};
    for (int j = 0; j < 3; j++) {
        double axis[3];
        vector_store(times(1 / length(axes[j]), axes[j]), axis);
        for (int i = 0; i < 3; i++)
            frame.rotation[i][j] = axis[i];
    }
    return frame;
}

static body_node node_round(const oracle_triangle *triangles, size_t count, oracle_frame axes)
{
    body_node node = {.frame = axes, .triangles = triangles, .count = count};
    double centre[3];
    for (int k = 0; k < 3; k++) {
        const vector axis = {axes.rotation[0][k], axes.rotation[1][k], axes.rotation[2][k]};
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < 3 * count; i++) {
            const double height = (double)dot(axis, vector_of(triangles[i / 3].corner[i % 3]));
            low = fmin(low, height);
            high = fmax(high, height);
        }
        centre[k] = (high + low) / 2;
        node.half[k] = (high - low) / 2;
    }
    oracle_frame_apply(&axes, centre, node.frame.position);
    node.size = (double)length(vector_of(node.half));
    return node;
}

static double area_of(const body_node *node)
{
    return node->half[0] * (node->half[1] + node->half[2]) + node->half[1] * node->half[2];
}

static void build(body_node *node, oracle_triangle *triangles, size_t count)
{
    int axis = widest_axis(triangles, count);
    qsort_r(triangles, count, sizeof *triangles, compare_along, &axis);
    const body_node square = node_round(triangles, count, oracle_frame_of_pose(NULL));
    const body_node turned = node_round(triangles, count, axes_of(&triangles[count / 2]));
    *node = area_of(&turned) < area_of(&square) ? turned : square;
    if (count == 1) {
        for (int i = 0; i < 3; i++)
            node->reach = fmax(node->reach, (double)length(vector_of(triangles->corner[i])));
        return;
    }
    const size_t first = count / 2;
    build(node + 1, triangles, first);
    build(node + 2 * first, triangles + first, count - first);
    node->reach = fmax(body_child(node, 0)->reach, body_child(node, 1)->reach);
}

oracle_body *oracle_body_create(const cw_mesh_def *mesh, const double *origin)
{
    const size_t count = mesh->triangle_count;
    oracle_body *body = malloc(sizeof *body + 2 * count * sizeof(body_node));
    oracle_triangle *triangles = calloc(count, sizeof *triangles);
    if (!body || !triangles) {
        free(body);
        free(triangles);
        return NULL;
    }
    for (size_t i = 0; i < 3 * count; i++)
        for (int k = 0; k < 3; k++)
            triangles[i / 3].corner[i % 3][k] =
                mesh->vertices[3 * (size_t)mesh->triangles[i] + k] - (origin ? origin[k] : 0);
    body->triangles = triangles;
    build(body->nodes, triangles, count);
    return body;
}

void oracle_body_destroy(oracle_body *body)
{
    if (body)
        free(body->triangles);
    free(body);
}

/* Sums the triangles' solid angles, by the formula of Van Oosterom and Strackee. Half of the sum is
 * 2 pi for each time that the surface winds round the point. */
bool oracle_body_contains(const oracle_body *body, const double point[3])
{
    long double half_sum = 0;
    for (size_t i = 0; i < body->nodes[0].count; i++) {
        vector v[3];
        for (int k = 0; k < 3; k++) {
            v[k] = minus(vector_of(body->triangles[i].corner[k]), vector_of(point));
            v[k] = times(1 / length(v[k]), v[k]);
        }
        half_sum += atan2l(dot(v[0], cross(v[1], v[2])),
                           1 + dot(v[0], v[1]) + dot(v[1], v[2]) + dot(v[2], v[0]));
    }
    return fabsl(half_sum) > M_PI;
}
