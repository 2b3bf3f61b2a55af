/* What clearway view writes, against geometry that can be checked by hand. */
#include "scenes.h"

#include <math.h>

static json_t *page_data(const char *arguments, int status, const char *verdict)
{
    expect(arguments, status, "out", verdict);
    return json_after("page.html", "type=\"application/json\">");
}

START_TEST(clearance_and_nearest_points_follow_the_boom)
{
    put_boom_and_wall();
    put_text("turn.path", "0\n0.2\n0.6\n");
    json_t *data = page_data("view " BOOM "turn.path -o page.html", 0, "is free");
    const json_t *frames = json_object_get(data, "frames");
    ck_assert_uint_gt(json_array_size(frames), 100);
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i);
        const double time = number_of(frame, "time");
        const double angle = number_of(frame, "segment") == 0 ? 0.2 * time : 0.2 + 0.4 * time;
        const double gap = 0.8 - sin(angle) - 0.1 * cos(angle);
        ck_assert_double_le(number_of(frame, "clearance"), gap);
        ck_assert_double_eq_tol(number_of(frame, "clearance"), gap, 2e-4);
        ck_assert_double_eq_tol(number_of(json_object_get(frame, "nearest"), "distance"), gap,
                                5e-4);
        ck_assert_double_eq_tol(number_at(json_object_get(frame, "poses"), 12), sin(angle / 2),
                                1e-12);
    }
    json_decref(data);
}
END_TEST

/* The highest that a face's n.x - d gets over the corners of the upright pane. */
static double excess_of_pane(const json_t *face, const json_t *centre, const json_t *pose)
{
    const double half[] = {0.005, 0.4, 0.3};
    double excess = -number_at(face, 3);
    for (size_t k = 0; k < 3; k++)
        excess += number_at(face, k) * (number_at(pose, k) - number_at(centre, k)) +
                  fabs(number_at(face, k)) * half[k];
    return excess;
}

START_TEST(regions_hold_the_robot_and_the_witness_has_a_frame)
{
    json_t *data = page_data("view demo.cfg straight.path -o page.html", 1, "is blocked");
    const json_t *frames = json_object_get(data, "frames");
    size_t held = 0;
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i);
        if (!json_object_get(frame, "region"))
            continue;
        const json_t *region =
            json_array_get(json_object_get(data, "regions"), (size_t)number_of(frame, "region"));
        const json_t *faces = json_object_get(region, "faces");
        for (size_t k = 0; k < json_array_size(faces); k++, held++)
            ck_assert_double_lt(excess_of_pane(json_array_get(faces, k),
                                               json_object_get(region, "centre"),
                                               json_object_get(frame, "poses")),
                                0);
    }
    ck_assert_uint_gt(held, 1000);

    const json_t *segment = json_array_get(json_object_get(data, "segments"), 0);
    const json_t *hit = json_array_get(frames, (size_t)number_of(segment, "hit"));
    ck_assert_double_eq(number_of(segment, "clearance"), 0);
    ck_assert_double_eq(number_of(hit, "time"),
                        number_of(json_object_get(segment, "witness"), "time"));
    ck_assert_double_eq_tol(number_at(json_object_get(hit, "poses"), 0), 0.028, 0.0072);
    json_decref(data);
}
END_TEST

/* An open tube about z, from -0.5 to 0.5, whose corners are `radius` from the axis. */
static void put_tube(const char *file, double radius, int sides, int rings)
{
    FILE *stream = fopen(file, "w");
    ck_assert_ptr_nonnull(stream);
    for (int i = 0; i < sides * (rings + 1); i++) {
        const double angle = 2 * M_PI * (i % sides) / sides;
        const int ring = i / sides, next = ring * sides + (i + 1) % sides;
        (void)fprintf(stream, "v %.17g %.17g %g\n", radius * cos(angle), radius * sin(angle),
                      (double)ring / rings - 0.5);
        if (ring < rings)
            (void)fprintf(stream, "f %d %d %d %d\n", i + 1, next + 1, next + sides + 1,
                          i + sides + 1);
    }
    ck_assert_int_eq(fclose(stream), 0);
}

static void assert_bounds(const json_t *measured, double gap)
{
    const bool coarse = json_object_get(measured, "coarse");
    ck_assert_double_le(number_of(measured, "clearance"), gap);
    ck_assert_double_ge(number_of(measured, "clearance"), coarse ? gap / 4 : gap - 2e-4);
}

/* Every face of the inner tube is as near to the outer one as any other. */
START_TEST(where_the_work_runs_out_a_clearance_is_still_a_lower_bound)
{
    put_tube("inner.obj", 1, 200, 20);
    put_tube("outer.obj", 1.5, 200, 20);
    put_text("up.path", "0 0 0 0 0 0 1\n0 0 0.1 0 0 0 1\n");
    json_t *data =
        page_data("view --robot inner.obj --world outer.obj up.path -o page.html", 0, "is free");
    const double gap = 0.5 * cos(M_PI / 200);
    const json_t *frames = json_object_get(data, "frames");
    size_t coarse = 0;
    for (size_t i = 0; i < json_array_size(frames); i++) {
        assert_bounds(json_array_get(frames, i), gap);
        coarse += json_object_get(json_array_get(frames, i), "coarse") != NULL;
    }
    ck_assert_uint_gt(coarse, 0);
    assert_bounds(json_array_get(json_object_get(data, "segments"), 0), gap);
    json_decref(data);
}
END_TEST

START_TEST(a_long_path_is_refused_with_its_size)
{
    put_boom_and_wall();
    FILE *stream = fopen("long.path", "w");
    ck_assert_ptr_nonnull(stream);
    for (int i = 0; i < 250002; i++)
        (void)fputs("0\n", stream);
    ck_assert_int_eq(fclose(stream), 0);
    expect("view " BOOM "long.path -o page.html", 2, "err", "250002 rows need 1000004 poses");
}
END_TEST

START_TEST(a_path_passes_only_as_it_does_in_check)
{
    put_boom_and_wall();
    put_text("round.path", "0\n6.2\n");
    json_decref(page_data("view " BOOM "round.path -o page.html", 1, "is blocked"));
    put_limited_boom();
    put_text("inside.path", "0\n-0.5\n");
    put_text("outside.path", "0\n-0.6\n");
    json_decref(page_data("view " BOOM "inside.path -o page.html", 0, "is free"));
    json_decref(page_data("view " BOOM "outside.path -o page.html", 1, "is blocked"));
    expect("view " BOOM "--allow 'boom:<i>wall.obj' inside.path -o page.html", 0, "out",
           "\nassumptions: exempt link-object pairs");
}
END_TEST

START_TEST(named_columns_make_a_robot_planar)
{
    put_text("tile.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    put_text("flat.path", "# x y yaw\n5 0 0\n6 0 1\n");
    json_decref(
        page_data("view --robot tile.obj --world tile.obj flat.path -o page.html", 0, "is free"));
}
END_TEST

START_TEST(a_scene_alone_asks_no_question)
{
    json_decref(page_data("view demo.cfg --margin 5 -o page.html", 0, "the start is blocked"));
}
END_TEST

START_TEST(a_failure_leaves_the_old_file)
{
    static const char *const cases[][2] = {
        {"view demo.cfg", "-o OUT.html"},
        {"view demo.cfg bad.path -o page.html", "bad.path: line 2"},
        {"view demo.cfg --trajectory short.txt -o page.html", "short.txt: line 1"},
        {"view demo.cfg -o nowhere/page.html", "nowhere/page.html"},
        {"view demo.cfg straight.path -o straight.path", "would replace"},
        {"view demo.cfg -o hall.obj", "would replace"},
        {"view demo.cfg --json -o -", "standard output"}};
    put_text("page.html", "old");
    put_text("bad.path", "0 0 1 0 0 0 1\n0 0 nan 0 0 0 1\n");
    put_text("short.txt", "1 2 3\n");
    for (int i = 0; i < COUNT(cases); i++)
        expect(cases[i][0], 2, "err", cases[i][1]);
    ck_assert_str_eq(text_in("page.html"), "old");
}
END_TEST

void add_tests(TCase *tests)
{
    if (!HAS_VIEWER)
        skip_program("three.js was not found");
    tcase_add_checked_fixture(tests, enter_example_scene, leave_folder);
    tcase_add_test(tests, clearance_and_nearest_points_follow_the_boom);
    tcase_add_test(tests, regions_hold_the_robot_and_the_witness_has_a_frame);
    tcase_add_test(tests, where_the_work_runs_out_a_clearance_is_still_a_lower_bound);
    tcase_add_test(tests, a_long_path_is_refused_with_its_size);
    tcase_add_test(tests, a_path_passes_only_as_it_does_in_check);
    tcase_add_test(tests, named_columns_make_a_robot_planar);
    tcase_add_test(tests, a_scene_alone_asks_no_question);
    tcase_add_test(tests, a_failure_leaves_the_old_file);
}
