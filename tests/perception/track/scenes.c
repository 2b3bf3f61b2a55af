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
