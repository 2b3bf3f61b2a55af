/* The .scene files that RViz exports: a name, then each object as "* ID" and its shapes, then ".".
 * In the newer form an object also has a pose before its shapes, and subframes after them. */
#include "io/moveit/moveit.h"

#include <stdlib.h>
#include <string.h>

typedef struct reader {
    cw_moveit_scene *scene;
    cw_error *error;
    cw_lines lines;
    cw_span line; /* what is left of the latest one */
} reader;

static cw_status read_word(reader *r, cw_span *word)
{
    if (!cw_lines_word(&r->lines, &r->line, word))
        return CW_FAIL_AT(&r->lines, r->error, CW_ERROR_FORMAT,
                          "the file ends before the '.' that closes a scene");
    return CW_OK;
}

static cw_status read_numbers(reader *r, size_t count, double *values)
{
    for (size_t i = 0; i < count; i++) {
        cw_span word;
        CW_TRY(read_word(r, &word));
        CW_TRY(cw_lines_number(&r->lines, word, &values[i], r->error));
    }
    return CW_OK;
}

/* Reads a count or an index. What it counts lies in the file, so the file's size bounds it. */
static cw_status read_count(reader *r, size_t most, size_t *count)
{
    cw_span word;
    int64_t value;
    CW_TRY(read_word(r, &word));
    if (!cw_span_integer(word, &value) || value < 0)
        return CW_FAIL_AT(&r->lines, r->error, CW_ERROR_FORMAT, "'%.*s' is not a whole number",
                          CW_SPAN_QUOTE(word));
    if ((uint64_t)value > most)
        return CW_FAIL_AT(&r->lines, r->error, CW_ERROR_FORMAT, "%.*s is more than the file holds",
                          CW_SPAN_QUOTE(word));
    *count = (size_t)value;
    return CW_OK;
}

static size_t bytes_left(const reader *r)
{
    return (size_t)(r->lines.rest.end - r->line.at);
}

static cw_status read_pose(reader *r, double pose[7])
{
    CW_TRY(read_numbers(r, 7, pose));
    return cw_moveit_settle_pose(&r->lines, pose, r->error);
}

static cw_status read_corners(reader *r, const cw_mesh_def *def, uint32_t *corners)
{
    for (size_t i = 0; i < 3 * def->triangle_count; i++) {
        size_t index;
        CW_TRY(read_count(r, UINT32_MAX, &index));
        corners[i] = (uint32_t)index;
    }
    return CW_OK;
}

static cw_status read_mesh(reader *r, cw_moveit_shape *shape)
{
    const cw_lines line = r->lines;
    cw_mesh_def def = CW_MESH_DEF_INIT;
    CW_TRY(read_count(r, bytes_left(r) / 6, &def.vertex_count));
    CW_TRY(read_count(r, bytes_left(r) / 6, &def.triangle_count));
    double *points = calloc(3 * def.vertex_count + 1, sizeof *points);
    uint32_t *corners = calloc(3 * def.triangle_count + 1, sizeof *corners);
    def.vertices = points;
    def.triangles = corners;
    def.surfaces = r->scene->surfaces;
    cw_status status = points && corners ? read_numbers(r, 3 * def.vertex_count, points)
                                         : CW_OUT_OF_MEMORY(r->error, "reading a mesh");
    if (status == CW_OK)
        status = read_corners(r, &def, corners);
    if (status == CW_OK)
        status = cw_moveit_make_mesh(r->scene, &line, &def, shape);
    free(points);
    free(corners);
    return status;
}

/* Here a radius comes before a length, unlike in a message. */
static cw_status read_geometry(reader *r, cw_moveit_shape *shape)
{
    static const char *const types[] = {"box", "sphere", "cylinder", "cone", "plane", "mesh", NULL};
    static const size_t counts[] = {3, 1, 2, 2, 4, 0};
    cw_span word;
    CW_TRY(read_word(r, &word));
    const int found = cw_span_find(word, types);
    if (found < 0)
        return CW_FAIL_AT(&r->lines, r->error, CW_ERROR_FORMAT,
                          "'%.*s' is not a box, sphere, cylinder, cone, plane or mesh",
                          CW_SPAN_QUOTE(word));
    double numbers[4] = {0, 0, 0, 0};
    CW_TRY(read_numbers(r, counts[found], numbers));
    if (cw_span_is(word, "mesh"))
        return read_mesh(r, shape);
    if (cw_span_is(word, "plane"))
        return cw_moveit_make_plane(r->scene, &r->lines, numbers, shape);
    return cw_moveit_make_solid(r->scene, &r->lines, types[found], numbers, shape);
}

static cw_status read_shapes(reader *r, cw_moveit_object *object)
{
    size_t count;
    CW_TRY(read_count(r, bytes_left(r), &count));
    for (size_t i = 0; i < count; i++) {
        cw_moveit_shape shape;
        double colour[4];
        CW_TRY(read_geometry(r, &shape));
        CW_TRY(read_pose(r, shape.pose));
        CW_TRY(read_numbers(r, 4, colour));
        CW_TRY(cw_moveit_add_shape(r->scene, object, shape));
    }
    return CW_OK;
}

static cw_status skip_subframes(reader *r)
{
    size_t count;
    CW_TRY(read_count(r, bytes_left(r), &count));
    for (size_t i = 0; i < count; i++) {
        cw_span name;
        double pose[7];
        CW_TRY(read_word(r, &name));
        CW_TRY(read_numbers(r, 7, pose));
    }
    return CW_OK;
}

/* After the id, the older form has a line with one number, and the newer a position. */
static bool has_pose(reader ahead)
{
    cw_span word;
    return cw_lines_word(&ahead.lines, &ahead.line, &word) && cw_span_word(&ahead.line, &word);
}

/* The id is the rest of the line. */
static cw_status read_id(reader *r, cw_moveit_object **object)
{
    const cw_span name = cw_span_trim(r->line);
    r->line.at = r->line.end;
    char *id = strndup(name.at, (size_t)(name.end - name.at));
    if (!id)
        return CW_OUT_OF_MEMORY(r->error, "adding an object");
    const cw_status status = cw_moveit_find_object(r->scene, id)
                                 ? CW_FAIL_AT(&r->lines, r->error, CW_ERROR_FORMAT,
                                              "there is already an object named '%s'", id)
                                 : cw_moveit_put_object(r->scene, id, r->lines, object);
    free(id);
    return status;
}

static cw_status read_object(reader *r)
{
    cw_moveit_object *object;
    CW_TRY(read_id(r, &object));
    if (!has_pose(*r))
        return read_shapes(r, object);
    CW_TRY(read_pose(r, object->pose));
    CW_TRY(read_shapes(r, object));
    return skip_subframes(r);
}

static cw_status read_objects(reader *r)
{
    cw_span word;
    CW_TRY(read_word(r, &word));
    while (cw_span_is(word, "*")) {
        CW_TRY(read_object(r));
        CW_TRY(read_word(r, &word));
    }
    if (!cw_span_is(word, "."))
        return CW_FAIL_AT(&r->lines, r->error, CW_ERROR_FORMAT,
                          "expected '*' before an object or '.' at the end, not '%.*s'",
                          CW_SPAN_QUOTE(word));
    if (cw_lines_word(&r->lines, &r->line, &word))
        return CW_FAIL_AT(&r->lines, r->error, CW_ERROR_FORMAT,
                          "'%.*s' follows the '.' that closes the scene", CW_SPAN_QUOTE(word));
    return CW_OK;
}

static cw_status read_scene(cw_moveit_scene *scene, const cw_file *file)
{
    CW_TRY(cw_file_require_text(file, scene->error));
    reader r = {scene, scene->error, cw_lines_of(file), {file->bytes, file->bytes}};
    cw_span name;
    (void)cw_lines_next(&r.lines, &name);
    scene->scene_count++;
    return read_objects(&r);
}

cw_status cw_moveit_apply_text(cw_moveit_scene *scene, const char *path)
{
    cw_file file;
    CW_TRY(cw_file_read(path, &file, scene->error));
    const cw_status status = read_scene(scene, &file);
    cw_file_free(&file);
    return status;
}
