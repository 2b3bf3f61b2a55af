/* The geometry of the world's objects and the robot's links. */
#include "cli/view/view.h"

#include <clearway/arm.h>
#include <clearway/inspect.h>

#include <stdlib.h>
#include <string.h>

enum {
    MOST_BYTES =
        180000000, /* five million triangles; as text, half of a browser's longest string */
    BRICK_EDGE = 8
};

/* The records that shapes.js and cells.js read. */
typedef float packed_triangle[9];

typedef struct packed_primitive {
    float kind, size[3], position[3], attitude[4];
} packed_primitive;

typedef struct packed_brick {
    int32_t at[4];
    uint64_t free[BRICK_EDGE], occupied[BRICK_EDGE];
} packed_brick;

static cw_status set_base64(json_t *json, const uint8_t *bytes, size_t size, cw_error *error)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const size_t length = (4 * size + 2) / 3; /* browsers need no padding */
    char *text = malloc(length + 1);
    if (!text)
        return CW_OUT_OF_MEMORY(error, "for the page's geometry");
    for (size_t i = 0; i < length; i++) {
        const size_t at = 6 * i / 8;
        const unsigned pair = (unsigned)bytes[at] << 8 | (at + 1 < size ? bytes[at + 1] : 0);
        text[i] = digits[pair >> (10 - 6 * i % 8) & 63];
    }
    cli_json_set(json, "records", json_stringn_nocheck(text, length));
    free(text);
    return CW_OK;
}

static cw_status pack_triangles(const cw_shape *shape, size_t count, const double centre[3],
                                float *out, cw_error *error)
{
    double *corners = malloc(9 * count * sizeof *corners);
    if (!corners)
        return CW_OUT_OF_MEMORY(error, "for the page's triangles");
    cw_shape_get_triangles(shape, corners);
    for (size_t i = 0; i < 9 * count; i++)
        out[i] = (float)(corners[i] - centre[i % 3]);
    free(corners);
    return CW_OK;
}

static void pack_primitives(const cw_shape_contents *contents, const double centre[3],
                            packed_primitive *out)
{
    for (size_t i = 0; i < contents->count; i++) {
        const cw_primitive *primitive = &contents->primitives[i];
        out[i].kind = (float)primitive->kind;
        for (int k = 0; k < 3; k++) {
            out[i].size[k] = (float)primitive->size[k];
            out[i].position[k] = (float)(primitive->pose[k] - centre[k]);
        }
        for (int k = 0; k < 4; k++)
            out[i].attitude[k] = (float)primitive->pose[3 + k];
    }
}

/* Bricks are counted from the first, whose corner becomes the centre. */
static void pack_bricks(const cw_shape_contents *contents, double centre[3], packed_brick *out)
{
    for (size_t i = 0; i < contents->count; i++) {
        const cw_brick *brick = &contents->bricks[i];
        for (int k = 0; k < 3; k++) {
            out[i].at[k] = brick->at[k] - contents->bricks[0].at[k];
            centre[k] = contents->cell_size * BRICK_EDGE * contents->bricks[0].at[k];
        }
        memcpy(out[i].free, brick->free, sizeof brick->free);
        memcpy(out[i].occupied, brick->occupied, sizeof brick->occupied);
    }
}

static cw_status pack(json_t *json, const cw_shape *shape, const cw_shape_contents *contents,
                      void *records, cw_error *error)
{
    cw_shape_info info = CW_SHAPE_INFO_INIT;
    cw_shape_get_info(shape, &info);
    double centre[3] = {0};
    for (int k = 0; k < 3 && contents->kind != CW_SHAPE_MAP; k++)
        centre[k] = (info.lower[k] + info.upper[k]) / 2;

    if (contents->kind == CW_SHAPE_MESH) {
        CW_TRY(pack_triangles(shape, contents->count, centre, records, error));
    } else if (contents->kind == CW_SHAPE_PRIMITIVES) {
        pack_primitives(contents, centre, records);
    } else {
        pack_bricks(contents, centre, records);
        cli_json_set(json, "cell", json_real(contents->cell_size));
        cli_json_set(json, "unknownIsFree", json_boolean(contents->unknown_is_free));
    }
    cli_json_set(json, "centre", cli_json_numbers(centre, 3));
    return CW_OK;
}

/* `room` is the count of bytes that the page can still take. */
static cw_status add_shape(json_t *list, const char *name, const cw_shape *shape,
                           const double pose[7], size_t *room, cw_error *error)
{
    static const struct {
        const char *name;
        size_t record;
    } kinds[] = {[CW_SHAPE_MESH] = {"mesh", sizeof(packed_triangle)},
                 [CW_SHAPE_PRIMITIVES] = {"primitives", sizeof(packed_primitive)},
                 [CW_SHAPE_MAP] = {"map", sizeof(packed_brick)}};
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(shape, &contents);
    const size_t size = contents.count * kinds[contents.kind].record;
    if (size > *room)
        return CW_FAIL(error, CW_ERROR_LIMIT,
                       "with '%s', the scene is too large for a page, which holds %zu triangles",
                       name, MOST_BYTES / sizeof(packed_triangle));
    *room -= size;

    json_t *json = json_pack("{so ss so}", "name", cli_json_text(name), "kind",
                             kinds[contents.kind].name, "pose", cli_json_numbers(pose, 7));
    (void)json_array_append_new(list, json);
    void *records = calloc(size + 1, 1);
    if (!records)
        return CW_OUT_OF_MEMORY(error, "for the page's geometry");
    cw_status status = pack(json, shape, &contents, records, error);
    if (status == CW_OK)
        status = set_base64(json, records, size, error);
    free(records);
    return status;
}

cw_status view_add_bodies(json_t *data, const cw_checker *checker, cw_error *error)
{
    json_t *objects = json_array(), *links = json_array(), *held = json_array();
    cli_json_set(data, "objects", objects);
    cli_json_set(data, "links", links);
    cli_json_set(data, "held", held);
    size_t room = MOST_BYTES;

    cw_object_info object = CW_OBJECT_INFO_INIT;
    for (size_t i = 0; cw_world_get_object(cw_checker_world(checker), i, &object); i++)
        CW_TRY(add_shape(objects, object.name, object.shape, object.pose, &room, error));

    const cw_robot *robot = cw_checker_robot(checker);
    for (size_t i = 0; i < cw_robot_link_count(robot); i++) {
        cw_link_def link = CW_LINK_DEF_INIT;
        CW_TRY(cw_robot_get_link(robot, i, &link, error));
        json_t *parts = json_array();
        (void)json_array_append_new(links, parts);
        (void)json_array_append_new(held, json_boolean(link.attached));
        for (size_t k = 0; k < link.part_count; k++)
            CW_TRY(
                add_shape(parts, link.name, link.parts[k].shape, link.parts[k].pose, &room, error));
    }
    return CW_OK;
}
