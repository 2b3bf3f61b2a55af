/* What both tests of the viewer use. */
#ifndef TESTS_CLI_VIEW_SCENES_H
#define TESTS_CLI_VIEW_SCENES_H

#include "cli/program.h"

#include <jansson.h>

/* As it stands in the URDF below. */
#define MARKUP "</script><!--<script><img src=x onerror=alert(1)>"

/* A boom from x = 0 to 1, 0.2 thick, which turns about z at a height of 1, and a wall at y = 0.8.
 */
static inline void put_boom_and_wall(void)
{
    put_text("boom.urdf",
             "<robot name='boom'><link name='base'/>"
             "<link name='&lt;/script>&lt;!--&lt;script>&lt;img src=x onerror=alert(1)>'>"
             "<collision><origin xyz='0.5 0 0'/><geometry><box size='1 0.2 0.2'/></geometry>"
             "</collision></link><joint name='turn' type='continuous'><parent link='base'/>"
             "<child link='&lt;/script>&lt;!--&lt;script>&lt;img src=x onerror=alert(1)>'/>"
             "<origin xyz='0 0 1'/><axis xyz='0 0 1'/></joint></robot>");
    put_text("<i>wall.obj", "v -3 0.8 0\nv 3 0.8 0\nv 0 0.8 4\nf 1 2 3\n");
}

/* The same boom, on a joint that stops at 0.5. */
static inline void put_limited_boom(void)
{
    put_text("boom.urdf",
             "<robot name='boom'><link name='base'/><link name='boom'>"
             "<collision><origin xyz='0.5 0 0'/><geometry><box size='1 0.2 0.2'/></geometry>"
             "</collision></link><joint name='turn' type='revolute'><parent link='base'/>"
             "<child link='boom'/><origin xyz='0 0 1'/><axis xyz='0 0 1'/>"
             "<limit lower='-0.5' upper='0.5' effort='1' velocity='1'/></joint></robot>");
}

#define BOOM "--robot boom.urdf --world '<i>wall.obj' "

/* The JSON value that follows `mark` in a file. The caller releases it. */
static inline json_t *json_after(const char *file, const char *mark)
{
    FILE *stream = fopen(file, "r");
    ck_assert_ptr_nonnull(stream);
    char *text = NULL;
    size_t size = 0;
    ck_assert_int_gt(getdelim(&text, &size, 0, stream), 0);
    (void)fclose(stream);
    const char *found = strstr(text, mark);
    ck_assert_msg(found, "%s lacks '%s': %.2000s", file, mark, text);
    json_t *json = json_loads(found + strlen(mark), JSON_DISABLE_EOF_CHECK, NULL);
    free(text);
    ck_assert_ptr_nonnull(json);
    return json;
}

static inline double number_of(const json_t *json, const char *key)
{
    ck_assert_msg(json_is_number(json_object_get(json, key)), "no number '%s'", key);
    return json_number_value(json_object_get(json, key));
}

static inline double number_at(const json_t *array, size_t index)
{
    ck_assert(json_is_number(json_array_get(array, index)));
    return json_number_value(json_array_get(array, index));
}

#endif
