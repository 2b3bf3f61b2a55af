/* Small files whose instances pass the limit of triangles. */
#include "samples.h"

enum {
    MOST_BYTES = 1 << 20
};

/* The linker sends the readers' growing lists here. */
// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_realloc(void *old, size_t size);

void *__wrap_realloc(void *old, size_t size)
{
    return size > MOST_BYTES ? NULL : __real_realloc(old, size);
}
// NOLINTEND(bugprone-reserved-identifier)

/* 2^17 instances of 400 triangles. */
START_TEST(collada_is_counted_before_it_is_placed)
{
    sample strip =
        text_sample("", "<tristrips count='1'><input semantic='VERTEX' source='#v'/><p>");
    for (int i = 0; i < 400; i++)
        append_text(&strip, "%d ", i % 4);
    append_text(&strip, "</p></tristrips><polylist");
    sample nodes = text_sample("", "<node id='n0'><instance_geometry url='#g'/></node>");
    for (int i = 0; i < 17; i++)
        append_text(&nodes,
                    "<node id='n%d'><instance_node url='#n%d'/><instance_node url='#n%d'/></node>",
                    i + 1, i, i);
    append_text(&nodes, "</visual_scene>");
    sample file = square_sample(SQUARE_DAE);
    replace(&file, "<polylist", strip.bytes);
    replace(&file, "</visual_scene>", nodes.bytes);
    assert_refused(&file, CW_ERROR_LIMIT, "50000000 triangles");
}
END_TEST

/* 2^17 instances of 100 strips, each of 4 triangles. */
START_TEST(gltf_is_counted_before_it_is_placed)
{
    sample strips = text_sample("", "\"primitives\":[");
    for (int i = 0; i < 100; i++)
        append_text(&strips, "{\"attributes\":{\"POSITION\":0},\"indices\":1,\"mode\":5},");
    sample nodes = text_sample("", "");
    for (int i = 1; i <= 17; i++)
        append_text(&nodes, "{\"children\":[%d,%d]},", i, i);
    append_text(&nodes, "{\"mesh\":0}");
    sample file = square_sample(SQUARE_GLTF);
    replace(&file, "\"primitives\":[", strips.bytes);
    replace(&file, "{\"mesh\":0}", nodes.bytes);
    assert_refused(&file, CW_ERROR_LIMIT, "50000000 triangles");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, collada_is_counted_before_it_is_placed);
    tcase_add_test(tests, gltf_is_counted_before_it_is_placed);
}
