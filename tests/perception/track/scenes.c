#include "perception/track/scenes.h"

#include "support/random.h"

#include <check.h>

void furnish_room(uint64_t seed, test_solid solids[ROOM_SOLIDS])
{
    solids[0] = (test_solid){SOLID_BOX, {-3, -2.5, 0}, {3, 2.5, 2.6}, 0};
    for (int i = 1; i < ROOM_SOLIDS; i++) {
        const double angle = 2 * M_PI * (i + random_between(&seed, 0, 0.8)) / (ROOM_SOLIDS - 1);
        const double away = random_between(&seed, 1.7, 2.4),
                     half = random_between(&seed, 0.15, 0.3);
        const double x = away * cos(angle), y = away * sin(angle),
                     z = random_between(&seed, 0.3, 1.5);
        solids[i] =
            i % 2 ? (test_solid){SOLID_BOX, {x - half, y - half, 0}, {x + half, y + half, z}, 0}
                  : (test_solid){SOLID_SPHERE, {x, y, z}, {0, 0, 0}, half};
    }
}

void stand_at(double x, double y, double yaw, double pitch, double pose[7])
{
    const double degree = M_PI / 180, eye[3] = {x, y, 1.2};
    const double target[3] = {x + cos(yaw * degree), y + sin(yaw * degree),
                              eye[2] + tan(pitch * degree)};
    look_at(eye, target, pose);
}

cw_depth_image render_rolling(test_camera *camera, const double top[7], const double bottom[7],
                              const test_solid *solids, size_t count, float *depths)
{
    double cosine = 0;
    for (int i = 3; i < 7; i++)
        cosine += top[i] * bottom[i];
    cw_depth_image image = CW_DEPTH_IMAGE_INIT;
    for (uint32_t v = camera->height; v-- > 0;) {
        const double share = (v + 0.5) / camera->height;
        double pose[7];
        for (int i = 0; i < 7; i++)
            pose[i] = (1 - share) * top[i] + (i >= 3 && cosine < 0 ? -share : share) * bottom[i];
        const double length = hypot(hypot(pose[3], pose[4]), hypot(pose[5], pose[6]));
        for (int i = 3; i < 7; i++)
            pose[i] /= length;
        test_camera row = *camera;
        row.height = 1;
        row.intrinsics.cy -= v;
        image = render_depth(&row, pose, solids, count, depths + (size_t)v * camera->width);
        camera->seed = row.seed;
    }
    image.height = camera->height;
    return image;
}

void assert_near(const double a[7], const double b[7], double shift, double turn)
{
    double cosine = 0, a_squared = 0, b_squared = 0;
    for (int i = 3; i < 7; i++) {
        cosine += a[i] * b[i];
        a_squared += a[i] * a[i];
        b_squared += b[i] * b[i];
    }
    const double apart = hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
    const double angle = 2 * sqrt(fabs(1 - cosine * cosine / (a_squared * b_squared)));
    ck_assert_msg(apart <= shift && angle <= turn, "off by %g m and %g rad", apart, angle);
}
