/* A plane has no end, so it becomes a square that the arm cannot reach round. While a point lies
 * over the square, it is as far from the square as from the plane. */
#define CW_DOUBLE
#include "io/moveit/moveit.h"
#include "math/pose.h"

#include <float.h>

/* The square's half side, in reaches. This leaves room for objects that are attached later, and
 * costs the float pass four of its bits. */
enum {
    REACHES = 16
};

static double length_of(const double *numbers)
{
    return vec_length(vec_from_doubles(numbers));
}

static cw_shape_info info_of(const cw_part *part)
{
    cw_shape_info info = CW_SHAPE_INFO_INIT;
    cw_shape_get_info(part->shape, &info);
    return info;
}

static double value_upper(const cw_moveit_scene *scene, const cw_link_def *links, size_t index)
{
    const cw_link_def *link = &links[index];
    const size_t leader = scene->links[index].leader;
    if (leader != index)
        return fabs(link->multiplier) * value_upper(scene, links, leader) + fabs(link->offset);
    return link->held ? fabs(link->offset) : fmax(fabs(link->lower), fabs(link->upper));
}

double cw_moveit_reach_upper(const cw_moveit_scene *scene, const cw_link_def *links, size_t count)
{
    double chain = 0, widest = 0;
    for (size_t i = 0; i < count; i++) {
        chain += length_of(links[i].origin);
        if (links[i].kind == CW_JOINT_PRISMATIC)
            chain += value_upper(scene, links, i);
        for (size_t k = 0; k < links[i].part_count; k++) {
            const cw_shape_info box = info_of(&links[i].parts[k]);
            widest = fmax(widest, length_of(links[i].parts[k].pose) + length_of(box.lower) +
                                      length_of(box.upper));
        }
    }
    return chain + widest;
}

void cw_moveit_place_plane(const double at[7], double plane[4])
{
    const pose p = pose_from_doubles(at);
    const transform axes = transform_of(p.turn, p.position);
    const vec normal = place_direction(&axes, vec_from_doubles(plane));
    vec_store(plane, normal);
    plane[3] -= vec_dot(normal, p.position);
}

/* Whether the plane parts the middles of two opposite faces of the part's box. */
static bool cuts_part(const cw_part *part, const double at[7], const double plane[4])
{
    const cw_shape_info box = info_of(part);
    const pose p = pose_compose(pose_from_doubles(at), pose_from_doubles(part->pose));
    const transform axes = transform_of(p.turn, p.position);
    double normal[3];
    vec_store(normal, unplace_direction(&axes, vec_from_doubles(plane)));
    double height = vec_dot(vec_from_doubles(plane), p.position) + plane[3], half = 0;
    for (int k = 0; k < 3; k++) {
        height += normal[k] * (box.lower[k] + box.upper[k]) / 2;
        half = fmax(half, fabs(normal[k]) * (box.upper[k] - box.lower[k]) / 2);
    }
    return fabs(height) < half;
}

bool cw_moveit_plane_cuts_base(const cw_moveit_scene *scene, const double plane[4])
{
    for (size_t i = 0; i < scene->link_count; i++) {
        double at[7] = CW_POSE_IDENTITY;
        size_t above = i;
        for (; above != CW_MOVEIT_WORLD && scene->defs[above].kind == CW_JOINT_FIXED;
             above = scene->links[above].parent)
            cw_moveit_compose(scene->defs[above].origin, at);
        for (size_t k = 0; above == CW_MOVEIT_WORLD && k < scene->defs[i].part_count; k++)
            if (cuts_part(&scene->defs[i].parts[k], at, plane))
                return true;
    }
    return false;
}

cw_status cw_moveit_make_square(const double plane[4], double reach, cw_shape **out,
                                cw_error *error)
{
    static const uint32_t triangles[] = {0, 1, 3, 0, 3, 2};
    const double half_side = REACHES * reach;
    const vec normal = vec_from_doubles(plane);
    const vec across = vec_cross(normal, fabs(normal.x) < 0.5 ? vec_of(1, 0, 0) : vec_of(0, 1, 0));
    const vec u = vec_scale(across, half_side / vec_length(across)), v = vec_cross(normal, u);
    const vec middle = vec_scale(normal, -plane[3]);
    double corners[12];
    for (int i = 0; i < 4; i++)
        vec_store(corners + 3 * i,
                  vec_step(vec_step(middle, i & 1 ? 1 : -1, u), i & 2 ? 1 : -1, v));

    /* Turning the normal and making a corner take a few dozen roundings of these lengths. */
    const double uncertainty = 32 * DBL_EPSILON * (half_side + fabs(plane[3]));
    const cw_mesh_def def = {sizeof def, corners, 4, triangles, 2, uncertainty, true};
    return cw_shape_create_mesh(&def, out, error);
}
