/* Good files of every format. */
#include "samples.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

START_TEST(every_format_gives_the_same_square)
{
    const sample file = square_sample(_i);
    const cw_mesh_def mesh = mesh_of(&file, NULL);
    ck_assert_uint_eq(mesh.triangle_count, 2);
    unsigned seen = 0;
    for (size_t i = 0; i < 2; i++) {
        ck_assert_double_eq(area_from_above(&mesh, i), 2);
        for (int k = 0; k < 3; k++) {
            const double *p = corner_of(&mesh, i, k);
            ck_assert((p[0] == 0 || p[0] == 2) && (p[1] == 0 || p[1] == 2) && p[2] == -3);
            seen |= 1U << (int)(p[0] / 2 + p[1]);
        }
    }
    ck_assert_uint_eq(seen, 15);
    ck_assert_double_le(mesh.uncertainty, _i < SQUARE_DAE ? 0 : 1e-11);
}
END_TEST

START_TEST(text_formats_round_as_strtod_does)
{
    static const int formats[] = {0, 1, 3, SQUARE_DAE};
    uint64_t seed = 1;
    for (int i = 0; i < 600; i++) {
        char number[64];
        const double size = pow(10, random_between(&seed, -12, 14));
        (void)snprintf(number, sizeof number, i % 2 ? "%.*e" : "%.*f",
                       (int)(random_bits(&seed) % 20), random_between(&seed, -size, size));
        sample point = text_sample("", "0 0 ");
        append_text(&point, "%s", number);
        sample file = square_sample(formats[i / 2 % 4]);
        replace(&file, "0 0 -3", point.bytes);
        ck_assert_double_eq(mesh_of(&file, NULL).vertices[2], strtod(number, NULL));
    }
}
END_TEST

START_TEST(an_obj_face_may_come_before_its_vertices)
{
    const sample file = text_sample("early.obj", "f 1 2 3 4\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n");
    const cw_mesh_def mesh = mesh_of(&file, NULL);
    ck_assert_double_eq(area_from_above(&mesh, 0) + area_from_above(&mesh, 1), 1);
}
END_TEST

START_TEST(the_extensions_are_known_in_any_case)
{
    for (int i = 0; i < SQUARE_COUNT; i++)
        ck_assert(cw_mesh_file_has_extension(square_sample(i).name));
    ck_assert(!cw_mesh_file_has_extension("room.obj/map.cwmap"));
    ck_assert(!cw_mesh_file_has_extension("obj"));
    ck_assert(!cw_mesh_file_has_extension(NULL));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_format_gives_the_same_square, 0, SQUARE_COUNT);
    tcase_add_test(tests, text_formats_round_as_strtod_does);
    tcase_add_test(tests, the_extensions_are_known_in_any_case);
    tcase_add_test(tests, an_obj_face_may_come_before_its_vertices);
}
