#include "cli/attach.h"

#include "cli/options.h"

#include <clearway/io.h>

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The others point into `name`, which is the option's value, cut apart. */
typedef struct attachment {
    char name[2 * PATH_MAX];
    const char *link, *shape;
    const char *pose; /* NULL if there is none */
} attachment;

/* Ends a string at `mark`, which may be NULL, and gives what followed. */
static char *cut_at(char *mark)
{
    if (!mark)
        return NULL;
    *mark = '\0';
    return mark + 1;
}

static bool split(const char *text, attachment *parts)
{
    if ((size_t)snprintf(parts->name, sizeof parts->name, "%s", text) >= sizeof parts->name)
        return false;
    parts->link = cut_at(strchr(parts->name, '='));
    parts->shape = parts->link ? cut_at(strchr(parts->link, ':')) : NULL;
    parts->pose = parts->shape ? cut_at(strrchr(parts->shape, '@')) : NULL;
    return parts->shape;
}

/* Reads one row of `count` numbers, or of `fewer`. */
static cw_status read_numbers(const char *what, const char *text, size_t fewer, size_t count,
                              double *values, cw_error *error)
{
    cw_rows *rows;
    CW_TRY(cw_rows_parse(what, text, &rows, error));
    const size_t width = cw_rows_width(rows);
    const bool fits =
        cw_rows_count(rows) == 1 && (width == count || width == fewer) && !strchr(text, '\n');
    if (fits)
        memcpy(values, cw_rows_values(rows), width * sizeof *values);
    cw_rows_destroy(rows);
    return fits ? CW_OK : CLI_MISUSE(error, "'%s' is not %s", text, what);
}

cw_status cli_read_pose(const char *text, double pose[7], cw_error *error)
{
    return read_numbers("x y z, or x y z qx qy qz qw", text, 3, 7, pose, error);
}

cw_status cli_read_shape(const char *text, const cw_scene_info *scene, cw_shape **shape,
                         cw_error *error)
{
    static const struct {
        const char *word, *sizes;
        size_t count;
    } forms[] = {[CW_PRIMITIVE_BOX] = {"box ", "three lengths", 3},
                 [CW_PRIMITIVE_SPHERE] = {"sphere ", "a radius", 1},
                 [CW_PRIMITIVE_CYLINDER] = {"cylinder ", "a radius and a length", 2},
                 [CW_PRIMITIVE_CAPSULE] = {"capsule ", "a radius and a length", 2}};
    for (size_t kind = 0; kind < sizeof forms / sizeof *forms; kind++) {
        const size_t length = strlen(forms[kind].word), count = forms[kind].count;
        if (strncmp(text, forms[kind].word, length) != 0)
            continue;
        cw_primitive primitive = {(cw_primitive_kind)kind, {0, 0, 0}, CW_POSE_IDENTITY};
        CW_TRY(read_numbers(forms[kind].sizes, text + length, count, count, primitive.size, error));
        return cw_shape_create_primitives(&primitive, 1, shape, error);
    }
    cw_mesh_file_def mesh = CW_MESH_FILE_DEF_INIT;
    mesh.y_up = scene->y_up;
    mesh.surfaces = scene->surfaces;
    return cw_mesh_file_load(text, &mesh, shape, error);
}

static cw_status orient_gltf(const char *shape, cw_gltf_up up, cw_part *part, cw_error *error)
{
    const char *dot = strrchr(shape, '.');
    if (!dot || (strcasecmp(dot, ".gltf") != 0 && strcasecmp(dot, ".glb") != 0))
        return CW_OK;
    if (up == CW_GLTF_UP_UNSTATED)
        return CLI_MISUSE(error, "tools disagree on which way is up in a glTF mesh: give --gltf-up "
                                 "y to turn its y to z, or z to keep its axes");
    if (up == CW_GLTF_UP_Y)
        part->pose[3] = part->pose[6] = M_SQRT1_2;
    return CW_OK;
}

cw_status cli_attach(const cw_scene_info *scene, const char *text, cw_robot **out, cw_error *error)
{
    attachment parts;
    if (!split(text, &parts))
        return CLI_MISUSE(error,
                          "it must be NAME=LINK:SHAPE or NAME=LINK:SHAPE@POSE, where a shape "
                          "is a mesh file, 'box X Y Z', 'sphere R', 'cylinder R LENGTH' or "
                          "'capsule R LENGTH'");
    cw_part part = {NULL, CW_POSE_IDENTITY};
    cw_link_def link = CW_LINK_DEF_INIT;
    link.name = parts.name;
    link.parent = parts.link;
    link.parts = &part;
    link.part_count = 1;
    if (parts.pose)
        CW_TRY(cli_read_pose(parts.pose, link.origin, error));
    CW_TRY(orient_gltf(parts.shape, scene->gltf_up, &part, error));
    CW_TRY(cli_read_shape(parts.shape, scene, &part.shape, error));
    const cw_status status = cw_robot_attach(scene->robot, &link, NULL, 0, out, error);
    cw_shape_release(part.shape);
    return status;
}
