/* Small clouds in each format, whole and damaged. */
#include "io/path/folder.h"

#include <clearway/inspect.h>
#include <clearway/io.h>
#include <lzf.h>
#include <math.h>

#define MIXED                                                                                      \
    "# mixed\nVERSION .7\nFIELDS rgb z x y\nSIZE 1 8 4 2\nTYPE U F F I\nCOUNT 3 1 1 1\nWIDTH "     \
    "1\nHEIGHT 3\nVIEWPOINT 9 9 9 0 1 0 0\nPOINTS 3\nDATA "
#define PLAIN "FIELDS x y z\nPOINTS 2\nDATA ascii\n"
#define PLY                                                                                        \
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float " \
    "z\n"

static const struct {
    uint8_t rgb[3][3];
    double z[3];
    float x[3];
    int16_t y[3];
} sample = {{{0}}, {3, 0, 6}, {1, NAN, 4}, {-2, 0, 5}};

/* Writes the sample to a.pcd, and returns the file's size. */
static long put_binary(bool compressed)
{
    const void *fields[] = {sample.rgb, sample.z, sample.x, sample.y};
    const size_t sizes[] = {3, 8, 4, 2};
    char plain[3 * 17], packed[128], *to = plain;
    for (size_t i = 0; i < 12; i++) {
        const size_t field = compressed ? i / 3 : i % 4, point = compressed ? i % 3 : i / 4;
        to = mempcpy(to, (const char *)fields[field] + point * sizes[field], sizes[field]);
    }
    const uint32_t lengths[] = {lzf_compress(plain, sizeof plain, packed, sizeof packed),
                                sizeof plain};
    put_text("a.pcd", compressed ? MIXED "binary_compressed\n" : MIXED "binary\n");
    FILE *stream = fopen("a.pcd", "ab");
    ck_assert_ptr_nonnull(stream);
    if (compressed)
        ck_assert(fwrite(lengths, sizeof lengths, 1, stream) &&
                  fwrite(packed, lengths[0], 1, stream));
    else
        ck_assert(fwrite(plain, sizeof plain, 1, stream));
    const long size = ftell(stream);
    ck_assert(fclose(stream) == 0);
    return size;
}

static void expect_sample(const char *file)
{
    ck_assert(cw_cloud_file_is_cloud(file));
    cw_shape *shape;
    ASSERT_OK(cw_cloud_file_load(file, 0.5, &shape, &error));
    cw_shape_info info = CW_SHAPE_INFO_INIT;
    cw_shape_get_info(shape, &info);
    cw_shape_release(shape);
    ck_assert_uint_eq(info.piece_count, 2);
    const double lower[] = {0.5, -2.5, 2.5}, upper[] = {4.5, 5.5, 6.5};
    for (int i = 0; i < 3; i++) {
        ck_assert_double_eq_tol(info.lower[i], lower[i], 1e-5);
        ck_assert_double_eq_tol(info.upper[i], upper[i], 1e-5);
    }
}

static void expect_refusal(const char *file, cw_status status, const char *cause)
{
    cw_shape *shape;
    ASSERT_FAILS(cw_cloud_file_load(file, 0, &shape, &error), status, cause);
    ASSERT_FAILS(cw_cloud_file_load(file, 0, &shape, &error), status, file);
    ck_assert_ptr_null(shape);
}

START_TEST(text_clouds_load)
{
    put_text("a.PCD", MIXED "ascii\r\n0 0 0 3 1 -2\r\n0 0 0 nan nan 0\r\n\r\n0 0 0 6 4 5");
    expect_sample("a.PCD");
    put_text("a.ply", PLY "element face 0\nelement range_grid 1\nproperty list uchar int "
                          "vertex_indices\nend_header\n1 -2 3\n0 inf 0\n4 5 6\n1 0\n");
    expect_sample("a.ply");
}
END_TEST

START_TEST(binary_clouds_load_padded_but_never_cut)
{
    const long size = put_binary(_i);
    ck_assert(truncate("a.pcd", 4096) == 0);
    expect_sample("a.pcd");
    for (long cut = size - 1; cut >= 0; cut--) {
        ck_assert(truncate("a.pcd", cut) == 0);
        expect_refusal("a.pcd", CW_ERROR_FORMAT, cut > size - 20 ? "truncated" : "");
    }
}
END_TEST

START_TEST(damaged_compression_is_refused)
{
    const long size = put_binary(true);
    ck_assert(truncate("a.pcd", (long)strlen(MIXED "binary_compressed\n") + 8) == 0);
    ck_assert(truncate("a.pcd", size) == 0);
    expect_refusal("a.pcd", CW_ERROR_FORMAT, "damaged");
}
END_TEST

static const char *const faults[][2] = {
    {PLAIN "1 2 3\n", "truncated"},
    {PLAIN "1 2 3\n1 2 3\n1 2 3\n", "line 6: the file holds more"},
    {PLAIN "1 2 3\n1 2\n", "line 5: there are 2 values"},
    {PLAIN "1 2 3\n1 two 3\n", "two"},
    {PLAIN "nan 2 3\n1 nan 3\n", "no points"},
    {"FIELDS x y z\nPOINTS 1\nDATA binary\n123456789012more", "holds more"},
    {"FIELDS x y\nPOINTS 1\nDATA ascii\n", "no field 'z'"},
    {"FIELDS x y z\nPOINTS 1\nDATA zip\n", "zip"},
    {"SIZE 4 4\n" PLAIN, "line 1: expected a whole number"},
    {"SIZE 4 4 4 4\n" PLAIN, "more entries"},
    {"SIZE 4 4 3\n" PLAIN, "size of field 'z'"},
    {"TYPE F F Q\n" PLAIN, "type of field 'z'"},
    {"COUNT 2 1 1\n" PLAIN, "field 'x' must be one"},
    {"WIDTH 3\n" PLAIN, "WIDTH times HEIGHT"},
    {"POINTS 1\n" PLAIN, "repeated"}};

START_TEST(faults_are_named)
{
    put_text("a.pcd", faults[_i][0]);
    expect_refusal("a.pcd", CW_ERROR_FORMAT, faults[_i][1]);
}
END_TEST

START_TEST(meshes_are_not_clouds)
{
    put_text("a.ply", PLY "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 "
                          "0\n1 0 0\n0 1 0\n3 0 1 2\n");
    put_text("a.obj", "v 0 0 0\n");
    ck_assert(!cw_cloud_file_is_cloud("a.ply") && !cw_cloud_file_is_cloud("a.obj"));
    ck_assert(!cw_cloud_file_is_cloud("missing.ply") && !cw_cloud_file_is_cloud(NULL));
    expect_refusal("a.ply", CW_ERROR_UNSUPPORTED, "faces");
    expect_refusal("a.obj", CW_ERROR_UNSUPPORTED, ".pcd or .ply");
    cw_shape *shape;
    ASSERT_FAILS(cw_cloud_file_load("a.ply", NAN, &shape, &error), CW_ERROR_ARGUMENT, "radius");
}
END_TEST

START_TEST(the_default_radius_closes_a_grid_despite_a_stray_point)
{
    const double spacing = _i ? 20 : 0.005;
    FILE *stream = fopen("a.pcd", "w");
    ck_assert(stream && fputs("FIELDS x y z\nPOINTS 2501\nDATA ascii\n0 0 1e6\n", stream) >= 0);
    for (int row = 0; row < 50; row++)
        for (int column = 0; column < 50; column++)
            (void)fprintf(stream, "%g %g 0\n", row * spacing, column * spacing);
    ck_assert(fclose(stream) == 0);
    cw_shape *shape;
    ASSERT_OK(cw_cloud_file_load("a.pcd", 0, &shape, &error));
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(shape, &contents);
    const double radius = contents.primitives[0].size[0];
    cw_shape_release(shape);
    ck_assert(radius > spacing / sqrt(2) && radius < 1.1 * spacing);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_add_test(tests, text_clouds_load);
    tcase_add_loop_test(tests, binary_clouds_load_padded_but_never_cut, 0, 2);
    tcase_add_test(tests, damaged_compression_is_refused);
    tcase_add_loop_test(tests, faults_are_named, 0, sizeof faults / sizeof *faults);
    tcase_add_test(tests, meshes_are_not_clouds);
    tcase_add_loop_test(tests, the_default_radius_closes_a_grid_despite_a_stray_point, 0, 2);
}
