#include "shape/box_axes.h"

#include <float.h>

enum {
    REFINEMENTS = 4 /* turns of 1/2, 1/4, ... of the first */
};

/* A thin box is also charged for its length, or all frames round a segment would tie. */
static float cost_of(const vec3 size)
{
    const float length = size[0] + size[1] + size[2];
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0] + 0.02F * length * length;
}

/* The widths of the points along four directions, which are the rows of `directions`. */
static void measure(vec4 widths, mat4 directions, vec3 *points, size_t count)
{
    vec4 low = {FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX};
    vec4 high = {-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t i = 0; i < count; i++) {
        vec4 along;
        glm_vec4_scale(directions[0], points[i][0], along);
        glm_vec4_muladds(directions[1], points[i][1], along);
        glm_vec4_muladds(directions[2], points[i][2], along);
        glm_vec4_minv(low, along, low);
        glm_vec4_maxv(high, along, high);
    }
    glm_vec4_sub(high, low, widths);
}

static void set_row(mat4 directions, int row, const vec3 direction)
{
    for (int k = 0; k < 3; k++)
        directions[k][row] = direction[k];
}

typedef struct fit {
    mat3 frame;
    vec3 size;
    vec3 *points;
    size_t count;
} fit;

static void try_frame(fit *best, mat3 frame)
{
    mat4 directions = GLM_MAT4_ZERO_INIT;
    vec4 widths;
    for (int i = 0; i < 3; i++)
        set_row(directions, i, frame[i]);
    measure(widths, directions, best->points, best->count);
    if (cost_of(widths) < cost_of(best->size)) {
        glm_mat3_copy(frame, best->frame);
        glm_vec3_copy(widths, best->size);
    }
}

/* Tries the frames of a triangle's plane and each of its edges. */
static void try_triangle(fit *best, vec3 corner[3])
{
    vec3 edge[3];
    mat3 frame;
    for (int i = 0; i < 3; i++)
        glm_vec3_sub(corner[(i + 1) % 3], corner[i], edge[i]);
    for (int i = 0; i < 3; i++) {
        if (glm_vec3_norm2(edge[i]) < 1e-8F)
            continue;
        glm_vec3_normalize_to(edge[i], frame[0]);
        glm_vec3_cross(frame[0], edge[(i + 1) % 3], frame[2]);
        if (glm_vec3_norm2(frame[2]) < 1e-10F)
            glm_vec3_cross(frame[0], fabsf(frame[0][0]) < 0.7F ? GLM_XUP : GLM_YUP, frame[2]);
        glm_vec3_normalize(frame[2]);
        glm_vec3_crossn(frame[2], frame[0], frame[1]);
        try_frame(best, frame);
    }
}

/* The point farthest from `from`, not counting distance along the unit or zero vector `ignore`. */
static float *farthest(const fit *f, vec3 from, vec3 ignore)
{
    size_t best = 0;
    float most = -1;
    for (size_t i = 0; i < f->count; i++) {
        vec3 apart;
        glm_vec3_sub(f->points[i], from, apart);
        const float along = glm_vec3_dot(apart, ignore);
        const float squared = glm_vec3_norm2(apart) - along * along;
        best = squared > most ? i : best;
        most = glm_max(squared, most);
    }
    return f->points[best];
}

static void try_widest_triangle(fit *best)
{
    vec3 corner[3];
    vec3 line = GLM_VEC3_ZERO_INIT;
    glm_vec3_copy(farthest(best, best->points[0], line), corner[0]);
    glm_vec3_copy(farthest(best, corner[0], line), corner[1]);
    glm_vec3_sub(corner[1], corner[0], line);
    glm_vec3_normalize(line);
    glm_vec3_copy(farthest(best, corner[0], line), corner[2]);
    try_triangle(best, corner);
}

/* Points come in threes, which for a mesh are its triangles: the largest often lies in a wall. */
static void try_largest_triangle(fit *best)
{
    size_t largest = 0;
    float most = -1;
    for (size_t i = 0; i + 2 < best->count; i += 3) {
        vec3 a;
        vec3 b;
        vec3 normal;
        glm_vec3_sub(best->points[i + 1], best->points[i], a);
        glm_vec3_sub(best->points[i + 2], best->points[i], b);
        glm_vec3_cross(a, b, normal);
        largest = glm_vec3_norm2(normal) > most ? i : largest;
        most = glm_max(glm_vec3_norm2(normal), most);
    }
    try_triangle(best, best->points + largest);
}

/* Tries turning the frame both ways about one of its axes. */
static void try_turns(fit *best, int axis, float tangent)
{
    const int next[2] = {(axis + 1) % 3, (axis + 2) % 3};
    const float cosine = 1 / sqrtf(1 + tangent * tangent);
    vec3 turned[4];
    mat4 directions = GLM_MAT4_ZERO_INIT;
    for (int i = 0; i < 4; i++) {
        const float sine = cosine * (i == 0 || i == 3 ? tangent : -tangent);
        glm_vec3_scale(best->frame[next[i % 2]], cosine, turned[i]);
        glm_vec3_muladds(best->frame[next[1 - i % 2]], sine, turned[i]);
        set_row(directions, i, turned[i]);
    }
    vec4 widths;
    measure(widths, directions, best->points, best->count);
    for (int i = 0; i < 4; i += 2) {
        const vec3 size = {best->size[axis], widths[i], widths[i + 1]};
        if (!(cost_of(size) < cost_of(best->size)))
            continue;
        for (int k = 0; k < 2; k++) {
            glm_vec3_copy(turned[i + k], best->frame[next[k]]);
            best->size[next[k]] = widths[i + k];
        }
    }
}

/* Brings the points to about unit size, so that no product overflows or underflows. */
static void normalise(vec3 *points, size_t count)
{
    float largest = FLT_MIN;
    for (size_t i = count; i-- > 0;) {
        glm_vec3_sub(points[i], points[0], points[i]);
        for (int k = 0; k < 3; k++)
            largest = glm_max(fabsf(points[i][k]), largest);
    }
    for (size_t i = 0; i < count; i++)
        glm_vec3_scale(points[i], 1 / largest, points[i]);
}

/* In double, so that each rounded axis is off by no more than float's roundoff. */
static void make_orthonormal(mat3 frame)
{
    double axis[3][3];
    for (int i = 0; i < 3; i++) {
        double *a = axis[i];
        for (int k = 0; k < 3; k++)
            a[k] = frame[i][k];
        for (int j = 0; j < i; j++) {
            const double along = a[0] * axis[j][0] + a[1] * axis[j][1] + a[2] * axis[j][2];
            for (int k = 0; k < 3; k++)
                a[k] -= along * axis[j][k];
        }
        const double length = sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]);
        if (!(length > 0.5)) {
            glm_mat3_identity(frame);
            return;
        }
        for (int k = 0; k < 3; k++) {
            a[k] /= length;
            frame[i][k] = (float)a[k];
        }
    }
}

void cw_frame_fit(mat3 frame, vec3 *points, size_t count)
{
    normalise(points, count);
    fit best = {GLM_MAT3_IDENTITY_INIT, {8, 8, 8}, points, count};
    if (count > 3) {
        try_frame(&best, frame);
        try_frame(&best, GLM_MAT3_IDENTITY);
        try_widest_triangle(&best);
    }
    try_largest_triangle(&best);
    for (int i = 0; count > 3 && i < REFINEMENTS; i++)
        for (int axis = 0; axis < 3; axis++)
            try_turns(&best, axis, 0.4F / (float)(1 << i));
    for (int i = 0; i < 3; i++) {
        const int longest = best.size[0] >= glm_max(best.size[1], best.size[2]) ? 0
                            : best.size[1] >= best.size[2]                      ? 1
                                                                                : 2;
        glm_vec3_copy(best.frame[longest], frame[i]);
        best.size[longest] = -1;
    }
    make_orthonormal(frame);
}
