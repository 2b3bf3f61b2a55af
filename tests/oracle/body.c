#include "oracle/body.h"
#include "oracle/vector.h"

#include <stdlib.h>

static int compare_along(const void *first, const void *second, void *axis)
{
    const oracle_triangle *a = first, *b = second;
    const int k = *(const int *)axis;
    const double a_sum = a->corner[0][k] + a->corner[1][k] + a->corner[2][k];
    const double b_sum = b->corner[0][k] + b->corner[1][k] + b->corner[2][k];
    return (a_sum > b_sum) - (a_sum < b_sum);
}

static body_node node_round(const oracle_triangle *triangles, size_t count)
{
    body_node node = {.triangles = triangles, .count = count};
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 3 * count; i++) {
        const double *point = triangles[i / 3].corner[i % 3];
        node.reach = fmax(node.reach, (double)length(vector_of(point)));
        for (int k = 0; k < 3; k++) {
            low[k] = fmin(low[k], point[k]);
            high[k] = fmax(high[k], point[k]);
        }
    }
    for (int k = 0; k < 3; k++) {
        node.centre[k] = (high[k] + low[k]) / 2;
        node.half[k] = (high[k] - low[k]) / 2;
    }
    node.size = (double)length(vector_of(node.half));
    return node;
}

static void build(body_node *node, oracle_triangle *triangles, size_t count)
{
    *node = node_round(triangles, count);
    if (count == 1)
        return;
    int longest = 0;
    for (int k = 1; k < 3; k++)
        if (node->half[k] > node->half[longest])
            longest = k;
    qsort_r(triangles, count, sizeof *triangles, compare_along, &longest);
    const size_t first = count / 2;
    build(node + 1, triangles, first);
    build(node + 2 * first, triangles + first, count - first);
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
