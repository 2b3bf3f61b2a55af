#include "io/path/folder.h"
#include "mapping.h"

#include <clearway/map_file.h>

START_TEST(a_map_read_back_is_fused_like_the_original)
{
    const cw_map_def def = {sizeof def, 0.07, 3.5, 0.03, 0.004, 2, 0.02, 0.01, 4, 0};
    cw_map *map = map_of(&def);
    cw_map *copy;
    fuse_wall(map, 2);
    fuse_wall(map, 3);
    ASSERT_OK(cw_map_write(map, "a.cwmap", &error));
    ASSERT_OK(cw_map_read("a.cwmap", &copy, &error));
    for (int i = 0; i < 4; i++) {
        assert_same_cells(map, copy);
        fuse_wall(map, 3.3F);
        fuse_wall(copy, 3.3F);
    }
    cw_map_destroy(map);
    cw_map_destroy(copy);
}
END_TEST

static void assert_refused(const uint8_t *bytes, size_t size, cw_status status, const char *word)
{
    FILE *stream = fopen("bad.cwmap", "wb");
    ck_assert(stream && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0);
    cw_map *map;
    ASSERT_FAILS(cw_map_read("bad.cwmap", &map, &error), status, word);
    ck_assert_ptr_null(map);
}

START_TEST(the_layout_is_fixed_and_any_damage_is_refused)
{
    cw_map *map = map_of(NULL);
    ASSERT_OK(cw_map_declare_free(map, POINT(0.45, -0.4, 0), POINT(0.5, -0.35, 0.05), &error));
    ASSERT_OK(cw_map_write(map, "a.cwmap", &error));
    cw_map_destroy(map);
    uint8_t bytes[80 + 524 + 8 + 1] = {0};
    const size_t size = sizeof bytes - 1;
    FILE *stream = fopen("a.cwmap", "rb");
    ck_assert(stream && fread(bytes, 1, sizeof bytes, stream) == size && fclose(stream) == 0);
    ck_assert_mem_eq(bytes, "CWMAP\r\n\032\1\0\0\0\3\0\0\0\x9a\x99\x99\x99\x99\x99\xa9\x3f", 24);
    ck_assert_mem_eq(bytes + 80, "\1\0\0\0\xff\xff\xff\xff\0\0\0\0\0\1\0", 15);

    assert_refused(bytes, size + 1, CW_ERROR_FORMAT, "length");
    for (size_t i = 0; i < size; i++) {
        const bool newer = i >= 8 && i < 12;
        assert_refused(bytes, i, CW_ERROR_FORMAT, "bad.cwmap");
        bytes[i] ^= 2;
        assert_refused(bytes, size, newer ? CW_ERROR_UNSUPPORTED : CW_ERROR_FORMAT,
                       newer ? "newer" : "bad.cwmap");
        bytes[i] ^= 2;
    }
}
END_TEST

START_TEST(version_2_keeps_the_times_and_any_damage_is_refused)
{
    cw_map_def def = CW_MAP_DEF_INIT;
    def.max_age = 2;
    cw_map *map = map_of(&def);
    ASSERT_OK(cw_map_declare_free_at(map, POINT(0, 0, 0), POINT(0.05, 0.05, 0.05), 1, &error));
    ASSERT_OK(cw_map_declare_free_at(map, POINT(0.05, 0, 0), POINT(0.1, 0.05, 0.05), 2, &error));
    ASSERT_OK(cw_map_write(map, "a.cwmap", &error));
    cw_map_destroy(map);
    ASSERT_OK(cw_map_read("a.cwmap", &map, &error));
    ck_assert_int_eq(cw_map_cell_at(map, POINT(0.01, 0.01, 0.01)), CW_CELL_FREE);
    ASSERT_OK(cw_map_declare_free_at(map, POINT(1, 1, 1), POINT(2, 2, 2), 3.5, &error));
    ck_assert_int_eq(cw_map_cell_at(map, POINT(0.01, 0.01, 0.01)), CW_CELL_UNKNOWN);
    ck_assert_int_eq(cw_map_cell_at(map, POINT(0.06, 0.01, 0.01)), CW_CELL_FREE);
    cw_map_destroy(map);

    uint8_t bytes[104 + 524 + 4096 + 8 + 1] = {0};
    const size_t size = sizeof bytes - 1;
    FILE *stream = fopen("a.cwmap", "rb");
    ck_assert(stream && fread(bytes, 1, sizeof bytes, stream) == size && fclose(stream) == 0);
    ck_assert_mem_eq(bytes + 8, "\2\0\0\0", 4);
    ck_assert_mem_eq(bytes + 80, "\0\0\0\0\0\0\0\x40\0\0\0\0\0\0\0\x40\0\0\0\0\0\0\0\0", 24);
    ck_assert_mem_eq(bytes + 628, "\0\0\0\0\0\0\xf0\x3f\0\0\0\0\0\0\0\x40\0\0\0\0\0\0\xf0\xff", 24);
    for (size_t i = 12; i < size; i += i < 112 ? 2 : 97) {
        assert_refused(bytes, i, CW_ERROR_FORMAT, "bad.cwmap");
        bytes[i] ^= 0x40;
        assert_refused(bytes, size, CW_ERROR_FORMAT, "damaged");
        bytes[i] ^= 0x40;
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_add_test(tests, version_2_keeps_the_times_and_any_damage_is_refused);
    tcase_add_test(tests, a_map_read_back_is_fused_like_the_original);
    tcase_add_test(tests, the_layout_is_fixed_and_any_damage_is_refused);
}
