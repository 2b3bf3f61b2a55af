/* Damaged and unsupported files, and failed allocations. */
#include "samples.h"
#include "support/random.h"

#include <stdio.h>

/* The linker sends our own allocations here. The one that counts down to zero fails. */
static long countdown;
// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    return --countdown == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
    return --countdown == 0 ? NULL : __real_realloc(old, size);
}
// NOLINTEND(bugprone-reserved-identifier)

static const struct {
    int square;
    cw_status status;
    const char *old;
    const char *fresh;
    const char *words;
} edits[] = {
    {0, CW_ERROR_FORMAT, "v 0 0", "v nan 0", "line 3: 'nan' is not a finite"},
    {0, CW_ERROR_FORMAT, "v 0 0", "v 0,5 0", "line 3: '0,5' is not a number"},
    {0, CW_ERROR_LIMIT, "v 0 0", "v 1e16 0", "limit"},
    {0, CW_ERROR_FORMAT, "v 0 0", "v 0", "x y z"},
    {0, CW_ERROR_UNSUPPORTED, "-3 1", "-3 2", "weight"},
    {0, CW_ERROR_FORMAT, "f 1", "f 4294967297", "line 10: vertex index 4294967297 is out of range"},
    {0, CW_ERROR_FORMAT, "f 1", "f 0", "out of range"},
    {0, CW_ERROR_FORMAT, "f 1", "f -5", "out of range"},
    {0, CW_ERROR_FORMAT, "f 1", "g\nf1", "not an OBJ statement"},
    {0, CW_ERROR_FORMAT, "f 1", "g 1", "no faces"},
    {0, CW_ERROR_FORMAT, "s off", "l 1", "line 9: a line needs at least 2"},
    {0, CW_ERROR_FORMAT, "s off", "l 1 5", "line 9: vertex index 5 is out of range"},
    {0, CW_ERROR_FORMAT, "s off", "p 0", "line 9: vertex index 0 is out of range"},
    {0, CW_ERROR_UNSUPPORTED, "s off", "curv 0 1 1 2 3", "line 9: free-form curves"},
    {0, CW_ERROR_UNSUPPORTED, "s off", "surf 0 1 0 1 1 2 3 4", "free-form"},
    {1, CW_ERROR_FORMAT, "vertex 2 0", "vertex inf 0", "line 5: 'inf'"},
    {1, CW_ERROR_FORMAT, "vertex 2 0 -3", "", "expected 'vertex'"},
    {1, CW_ERROR_FORMAT, "ENDSOLID", "", "truncated"},
    {2, CW_ERROR_FORMAT, " \x02", " \x01", "counts 1 triangles"},
    {3, CW_ERROR_FORMAT, "1 2 3", "1 2 4", "line 15: vertex index 4"},
    {3, CW_ERROR_FORMAT, "2 0 -3", "2 nan -3", "line 12: vertex 1"},
    {3, CW_ERROR_FORMAT, "face 1", "face 0", "more than its header"},
    {3, CW_ERROR_FORMAT, "face 1", "face 40000000", "truncated"},
    {3, CW_ERROR_FORMAT, "end_header", "END_HEADER", "line 10"},
    {3, CW_ERROR_LIMIT, "face 1", "face 50000001", "limit"},
    {3, CW_ERROR_UNSUPPORTED, "face 1", "tristrips 1", "tristrips"},
    {3, CW_ERROR_FORMAT, "face 1\nproperty list uchar int vertex_indices", "edge 1\nproperty int a",
     "lacks vertex1"},
    {SQUARE_DAE, CW_ERROR_FORMAT, "</polylist>",
     "</polylist><lines count='2'><input semantic='VERTEX' source='#v'/><p>0 1</p></lines>",
     "do not match"},
    {SQUARE_DAE, CW_ERROR_FORMAT, "2 2 -3", "2 NaN -3", "line 6: 'NaN'"},
    {SQUARE_DAE, CW_ERROR_FORMAT, "source='#v'", "source='#s'", "not the <vertices>"},
    {SQUARE_DAE, CW_ERROR_FORMAT, "<p>0", "<p>-1", "line 9: vertex index -1"},
    {SQUARE_DAE, CW_ERROR_FORMAT, "<p>0", "<p>x", "not an index"},
    {SQUARE_DAE, CW_ERROR_FORMAT, "<vcount>4", "<vcount>3", "do not match"},
    {SQUARE_DAE, CW_ERROR_FORMAT, "count='4'", "count='5'", "does not fit"},
    {SQUARE_DAE, CW_ERROR_FORMAT, "'#g'", "'#h'", "no <geometry>"},
    {SQUARE_DAE, CW_ERROR_FORMAT, "<instance_geometry url='#g'/>", "", "no faces"},
    {SQUARE_DAE, CW_ERROR_UNSUPPORTED, "instance_geometry", "instance_controller", "skinning"},
    {SQUARE_DAE, CW_ERROR_UNSUPPORTED, "<scale>", "<skew>45 0 1 0 1 0 0</skew><scale>", "skew"},
    {SQUARE_DAE, CW_ERROR_UNSUPPORTED, "</p>", "</p><ph/>", "holes"},
    {SQUARE_DAE, CW_ERROR_LIMIT, "</node>", "<instance_node url='#n'/></node>", "contains itself"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "AAACAAMA", "AAACAAkA", "out of range"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "base64,AAAAAAAA", "base64,AADAfwAA", "not finite"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"count\":4", "\"count\":5", "does not fit"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"byteOffset\":48", "\"byteOffset\":49",
     "does not fit its buffer"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "base64,AAAA", "base64,AA?A", "Failed to decode"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"mesh\":0", "\"mesh\":1", "'meshes' is missing or out"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"mesh\":0", "\"mesh\":\"0\"", "'mesh' is of the wrong type"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"mesh\":0", "\"mesh\":4294967295", "'mesh'"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"mesh\":0", "\"mesh\":0,\"children\":[1]", "'nodes'"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"mesh\":0", "\"mesh\":0,\"children\":1", "not an array"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"mesh\":0", "\"mesh\":0,\"scale\":[2,2]", "3 numbers"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"mesh\":0", "\"mesh\":0,\"scale\":[2,2,null]", "'scale'"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"scene\":0", "\"scene\":1", "'scenes'"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"POSITION\":0", "\"POSITION\":2", "'accessors'"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"bufferView\":0", "\"bufferView\":2", "'bufferViews'"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"buffer\":0", "\"buffer\":1", "'buffers'"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"indices\":1", "\"mode\":7", "mode does not fit"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"indices\":1}", "\"indices\":1},{}", "'attributes'"},
    {SQUARE_GLB, CW_ERROR_FORMAT, ":60}", ":64}", "truncated: buffer 0"},
    {SQUARE_GLTF, CW_ERROR_UNSUPPORTED, "\"mesh\":0",
     "\"mesh\":0,\"extensions\":{\"EXT_mesh_gpu_instancing\":{}}", "gpu_instancing"},
    {SQUARE_GLTF, CW_ERROR_FORMAT, "\"uri\"", "\"url\"", "no data"},
    {SQUARE_GLTF, CW_ERROR_FILE, "data:", "absent.bin\",\"x\":\"", "absent.bin"},
    {SQUARE_GLTF, CW_ERROR_UNSUPPORTED, "data:", "other:", "neither"},
    {SQUARE_GLTF, CW_ERROR_LIMIT, "\"mesh\":0", "\"children\":[0]", "contains itself"},
    {SQUARE_GLTF, CW_ERROR_UNSUPPORTED, "\"mesh\":0", "\"mesh\":0,\"skin\":0", "skinning"},
    {SQUARE_GLTF, CW_ERROR_UNSUPPORTED, "\"mesh\":0", "\"mesh\":0,\"weights\":[1]", "morphing"},
    {SQUARE_GLTF, CW_ERROR_UNSUPPORTED, "{",
     "{\"extensionsRequired\":[\"KHR_draco_mesh_compression\"],", "draco"},
};

START_TEST(a_fault_is_named)
{
    sample file = square_sample(edits[_i].square);
    replace(&file, edits[_i].old, edits[_i].fresh);
    assert_refused(&file, edits[_i].status, edits[_i].words);
}
END_TEST

START_TEST(what_is_no_mesh_file_is_refused)
{
    cw_mesh_file *read = NULL;
    ASSERT_FAILS(cw_mesh_file_read(P_tmpdir, NULL, &read, &error), CW_ERROR_FILE, "directory");
    ASSERT_FAILS(cw_mesh_file_read("absent.obj", NULL, &read, &error), CW_ERROR_FILE, "absent.obj");
    ASSERT_FAILS(cw_mesh_file_read(NULL, NULL, &read, &error), CW_ERROR_ARGUMENT, "NULL");
    const sample empty = text_sample("empty.stl", "");
    const sample unknown = text_sample("part.step", "ISO-10303-21;");
    assert_refused(&empty, CW_ERROR_FORMAT, "is empty");
    assert_refused(&unknown, CW_ERROR_UNSUPPORTED, ".obj");
}
END_TEST

/* The number of triangles in a valid mesh, or 0 if the file is refused by name. */
static size_t triangles_read(const sample *file)
{
    cw_mesh_file *read = NULL;
    cw_error error;
    if (try_reading(file, NULL, &read, &error) != CW_OK) {
        ck_assert_msg(!read && strstr(error.message, file->name), "%s", error.message);
        return 0;
    }
    cw_mesh_def mesh = CW_MESH_DEF_INIT;
    cw_mesh_file_get_mesh(read, &mesh);
    for (size_t i = 0; i < 3 * mesh.triangle_count; i++)
        ck_assert_uint_lt(mesh.triangles[i], mesh.vertex_count);
    for (size_t i = 0; i < 3 * mesh.vertex_count; i++)
        ck_assert_double_finite(mesh.vertices[i]);
    cw_mesh_file_destroy(read);
    return mesh.triangle_count;
}

/* OBJ and ASCII STL can end after any face or solid; the other formats say how much they hold. */
START_TEST(a_truncated_file_is_refused_or_whole)
{
    sample file = square_sample(_i);
    while (file.size-- > 0) {
        const size_t count = triangles_read(&file);
        ck_assert(count == 0 || count == 2 || (count == 1 && _i < 2));
    }
}
END_TEST

START_TEST(a_corrupted_file_is_refused_or_valid)
{
    static const char likely[] = "0123456789-. \n";
    const sample whole = square_sample(_i);
    uint64_t seed = 5;
    size_t refused = 0;
    for (size_t i = 0; i < 4 * whole.size; i++) {
        sample file = whole;
        const uint64_t bits = random_bits(&seed);
        file.bytes[i / 4] = (char)(i % 2 ? likely[bits % (sizeof likely - 1)] : (char)bits);
        refused += triangles_read(&file) == 0;
    }
    ck_assert_uint_gt(refused, 0);
}
END_TEST

START_TEST(every_failed_allocation_is_reported)
{
    const sample file = square_sample(_i);
    cw_mesh_file *read = NULL;
    long failing = 0;
    while (!read) {
        countdown = ++failing;
        const cw_status status = try_reading(&file, NULL, &read, NULL);
        const bool failed = countdown <= 0;
        countdown = 0;
        ck_assert_int_eq(status, failed ? CW_ERROR_MEMORY : CW_OK);
    }
    ck_assert_int_gt(failing, 4);
    cw_mesh_file_destroy(read);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_fault_is_named, 0, sizeof edits / sizeof *edits);
    tcase_add_test(tests, what_is_no_mesh_file_is_refused);
    tcase_add_loop_test(tests, a_truncated_file_is_refused_or_whole, 0, SQUARE_COUNT);
    tcase_add_loop_test(tests, a_corrupted_file_is_refused_or_valid, 0, SQUARE_COUNT);
    tcase_add_loop_test(tests, every_failed_allocation_is_reported, 0, SQUARE_COUNT);
}
