#include "support/render.h"

#include "support/random.h"

typedef struct triple {
    double x, y, z;
} triple;

static triple triple_of(const double v[3])
{
    return (triple){v[0], v[1], v[2]};
}

/* a + scale * b */
static triple along(triple a, double scale, triple b)
{
    return (triple){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}

static double inner(triple a, triple b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static triple outer(triple a, triple b)
{
    return (triple){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Each hit_ gives the least t > 0 at which from + t * ray is on the surface, or infinity. */
static double ahead(double t)
{
    return t > 0 ? t : INFINITY;
}

static double hit_ball(triple from, triple ray, double radius)
{
    const double a = inner(ray, ray), b = inner(from, ray);
    const double root = sqrt(b * b - a * (inner(from, from) - radius * radius));
    return fmin(ahead((-b - root) / a), ahead((-b + root) / a));
}

static double hit_box(triple from, triple ray, triple size)
{
    const double p[] = {from.x, from.y, from.z}, d[] = {ray.x, ray.y, ray.z};
    const double s[] = {size.x, size.y, size.z};
    double enter = -INFINITY, leave = INFINITY;
    for (int i = 0; i < 3; i++) {
        const double low = -p[i] / d[i], high = (s[i] - p[i]) / d[i];
        enter = fmax(enter, fmin(low, high));
        leave = fmin(leave, fmax(low, high));
    }
    return enter <= leave ? fmin(ahead(enter), ahead(leave)) : INFINITY;
}

static double hit_rod(triple from, triple ray, triple axis, double radius)
{
    const double start = inner(from, axis) / inner(axis, axis);
    const double rate = inner(ray, axis) / inner(axis, axis);
    const double side = hit_ball(along(from, -start, axis), along(ray, -rate, axis), radius);
    const double share = start + side * rate;
    if (share >= 0 && share <= 1)
        return side;
    return fmin(hit_ball(from, ray, radius), hit_ball(along(from, -1, axis), ray, radius));
}

static double hit_solid(const test_solid *solid, triple eye, triple ray)
{
    const triple a = triple_of(solid->a), b = triple_of(solid->b), from = along(eye, -1, a);
    switch (solid->kind) {
    case SOLID_PLANE:
        return ahead(-inner(from, b) / inner(ray, b));
    case SOLID_BOX:
        return hit_box(from, ray, along(b, -1, a));
    case SOLID_SPHERE:
        return hit_ball(from, ray, solid->radius);
    default:
        return hit_rod(from, ray, along(b, -1, a), solid->radius);
    }
}

static double reading_of(test_camera *camera, double z)
{
    const double off = random_between(&camera->seed, -1, 1);
    if (random_between(&camera->seed, 0, 1) < camera->holes || isinf(z))
        return 0;
    return z + off * (camera->noise + camera->noise_squared * z * z);
}

test_camera camera_of_size(uint32_t width, uint32_t height)
{
    const double focal = 525.0 * width / 640;
    return (test_camera){.width = width,
                         .height = height,
                         .intrinsics = {focal, focal, (width - 1) / 2.0, (height - 1) / 2.0},
                         .seed = 1};
}

void look_at(const double eye[3], const double target[3], double pose[7])
{
    /* Tip the optical axis down from world z, about x; then turn about world z. */
    const triple to = along(triple_of(target), -1, triple_of(eye));
    const double tip = -atan2(hypot(to.x, to.y), to.z) / 2, turn = atan2(-to.x, to.y) / 2;
    for (int i = 0; i < 3; i++)
        pose[i] = eye[i];
    pose[3] = cos(turn) * sin(tip);
    pose[4] = sin(turn) * sin(tip);
    pose[5] = sin(turn) * cos(tip);
    pose[6] = cos(turn) * cos(tip);
}

cw_depth_image render_depth(test_camera *camera, const double pose[7], const test_solid *solids,
                            size_t count, float *depths)
{
    const cw_intrinsics *lens = &camera->intrinsics;
    const triple eye = triple_of(pose), axis = triple_of(pose + 3);
    for (uint32_t v = 0; v < camera->height; v++) {
        for (uint32_t u = 0; u < camera->width; u++) {
            const triple own = {(u - lens->cx) / lens->fx, (v - lens->cy) / lens->fy, 1};
            const triple ray = along(own, 2, outer(axis, along(outer(axis, own), pose[6], own)));
            double z = INFINITY;
            for (size_t i = 0; i < count; i++)
                z = fmin(z, hit_solid(&solids[i], eye, ray));
            depths[(size_t)v * camera->width + u] = (float)reading_of(camera, z);
        }
    }
    return (cw_depth_image){sizeof(cw_depth_image), depths, camera->width, camera->height, 0,
                            CW_DEPTH_FLOAT,         1,      CW_MEMORY_HOST};
}
