#include "cli/attach.h"

#include "cli/names.h"
#include "cli/options.h"
#include "math/valid.h"

#include <clearway/io.h>

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* The others point into `name`, which is the option's value, cut apart. */
typedef struct attachment {
    char name[2 * PATH_MAX];
    char *link, *shape;
    char *pose; /* NULL if there is none */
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

static cw_status parse_numbers(const char *what, const char *text, cw_rows **rows, cw_error *error)
{
    char *bare = strdup(text);
    if (!bare)
        return CW_OUT_OF_MEMORY(error, "reading the options");
    for (char *bracket = bare; (bracket = strpbrk(bracket, "[]()"));)
        *bracket = ' ';
    const cw_status status = cw_rows_parse(what, bare, rows, error);
    free(bare);
    return status;
}

cw_status cli_read_numbers(const char *what, const char *text, size_t fewer, size_t count,
                           double *values, size_t *given, cw_error *error)
{
    cw_rows *rows = NULL;
    const cw_status status = parse_numbers(what, text, &rows, error);
    if (status == CW_ERROR_MEMORY)
        return status;
    const size_t width = rows ? cw_rows_width(rows) : 0;
    const bool fits = rows && cw_rows_count(rows) == 1 && (width == count || width == fewer) &&
                      !strchr(text, '\n');
    if (fits)
        memcpy(values, cw_rows_values(rows), width * sizeof *values);
    if (given)
        *given = width;
    cw_rows_destroy(rows);
    return fits ? CW_OK : CLI_MISUSE(error, "'%s' is not %s", text + strspn(text, " \t"), what);
}

#define POSE_FORM "x y z qx qy qz qw, or x y z"

/* Three angles can mean many turns, so they are refused. The message gives the URDF's reading. */
static cw_status refuse_angles(const char *text, const double angles[3], cw_error *error)
{
    double c[3], s[3];
    for (int k = 0; k < 3; k++) {
        c[k] = cos(angles[k] / 2);
        s[k] = sin(angles[k] / 2);
    }
    return CLI_MISUSE(
        error,
        "'%s' is not " POSE_FORM "; if it ends in a URDF's roll, pitch and yaw, in "
        "radians, write those as %.6f %.6f %.6f %.6f",
        text, s[0] * c[1] * c[2] - c[0] * s[1] * s[2], c[0] * s[1] * c[2] + s[0] * c[1] * s[2],
        c[0] * c[1] * s[2] - s[0] * s[1] * c[2], c[0] * c[1] * c[2] + s[0] * s[1] * s[2]);
}

static cw_status refuse_quaternion(const char *text, const double q[4], cw_error *error)
{
    const double length = hypot(hypot(q[0], q[1]), hypot(q[2], q[3]));
    if (!(length > 0))
        return CLI_MISUSE(error, "'%s' needs a quaternion of unit length; 0 0 0 1 is no turn",
                          text);
    return CLI_MISUSE(error,
                      "'%s' needs a quaternion of unit length, not %.4g; normalised, it is %.6g "
                      "%.6g %.6g %.6g",
                      text, length, q[0] / length, q[1] / length, q[2] / length, q[3] / length);
}

cw_status cli_read_counted_pose(const char *text, double pose[7], size_t *given, cw_error *error)
{
    text += strspn(text, " \t");
    double six[6];
    if (cli_read_numbers(POSE_FORM, text, 6, 6, six, NULL, NULL) == CW_OK)
        return refuse_angles(text, six + 3, error);
    CW_TRY(cli_read_numbers(POSE_FORM, text, 3, 7, pose, given, error));
    if (!is_attitude(pose + 3))
        return refuse_quaternion(text, pose + 3, error);
    return is_pose(pose) ? CW_OK : CLI_MISUSE(error, "the position of '%s' is out of range", text);
}

cw_status cli_read_pose(const char *text, double pose[7], cw_error *error)
{
    return cli_read_counted_pose(text, pose, NULL, error);
}

cw_status cli_read_shape(const char *text, const cw_scene_info *scene, cw_shape **shape,
                         cw_error *error)
{
    static const struct {
        const char *word, *sizes;
        size_t count;
    } forms[] = {[CW_PRIMITIVE_BOX] = {"box", "three lengths", 3},
                 [CW_PRIMITIVE_SPHERE] = {"sphere", "a radius", 1},
                 [CW_PRIMITIVE_CYLINDER] = {"cylinder", "a radius and a length", 2},
                 [CW_PRIMITIVE_CAPSULE] = {"capsule", "a radius and a length", 2}};
    for (size_t kind = 0; kind < sizeof forms / sizeof *forms; kind++) {
        const size_t length = strlen(forms[kind].word), count = forms[kind].count;
        if (strncasecmp(text, forms[kind].word, length) != 0 || !strchr(" ,\t([", text[length]) ||
            access(text, F_OK) == 0)
            continue;
        cw_primitive primitive = {(cw_primitive_kind)kind, {0, 0, 0}, CW_POSE_IDENTITY};
        CW_TRY(cli_read_numbers(forms[kind].sizes, text + length + (text[length] == ','), count,
                                count, primitive.size, NULL, error));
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
    link.name = cli_trim(parts.name);
    CW_TRY(cli_read_link(scene->robot, parts.link, strlen(parts.link), &link.parent, error));
    parts.shape = cli_trim(parts.shape);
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
