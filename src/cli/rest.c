#include "cli/rest.h"

#include "cli/arm.h"
#include "cli/names.h"

#include <clearway/inspect.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What an option's names may mean. */
typedef struct known {
    const cw_scene_info *scene;
    cli_names names;
} known;

/* Whether `name` is that of a file, with or without its folder and its extension. */
static bool names_file(const char *name, const char *file)
{
    const char *base = basename(file), *dot = strrchr(base, '.');
    return strcmp(basename(name), base) == 0 ||
           (dot && strlen(name) == (size_t)(dot - base) && strncmp(name, base, strlen(name)) == 0);
}

/* A rigid robot goes by "robot", and by its file's name. */
static const char *find_link(const known *all, const char *name)
{
    const cw_robot *robot = all->scene->robot;
    if (!cli_is_arm(robot) &&
        (strcmp(name, "robot") == 0 || names_file(name, all->scene->robot_file)))
        return cw_robot_link_name(robot, 0);
    const char *found = cli_find_name(&all->names, name, strlen(name));
    return found && cw_robot_find_link(robot, found) != CW_NO_INDEX ? found : NULL;
}

/* Failing a name, the one object that is named after such a file. */
static const char *find_support(const known *all, const char *name)
{
    const char *like = cli_find_name(&all->names, name, strlen(name));
    if (like)
        return like;
    size_t alike = 0;
    cw_object_info object = CW_OBJECT_INFO_INIT;
    for (size_t i = 0; cw_world_get_object(all->scene->world, i, &object); i++)
        if (names_file(name, object.name) || names_file(object.name, name)) {
            like = object.name;
            alike++;
        }
    return alike == 1 ? like : NULL;
}

/* A height, or x y z. */
static cw_status read_offset(const char *text, double offset[3], cw_error *error)
{
    size_t count = 0;
    for (char *end; count < 3; count++, text = end + strspn(end, " ,\t")) {
        offset[count] = strtod(text, &end);
        if (end == text)
            break;
    }
    if (*text || !(count == 3 || (count == 1 && offset[0] > 0)))
        return CLI_MISUSE(error,
                          "the offset must be a positive height, or x y z, in the meshes' unit");
    if (count == 1) {
        offset[2] = offset[0];
        offset[0] = offset[1] = 0;
    }
    return CW_OK;
}

/* `text` is B, or B and its offset after '=' or '@', and is cut there. */
static cw_status rest_on(const known *all, const char *link, char *text, cw_robot **out,
                         cw_error *error)
{
    const cw_robot *robot = all->scene->robot;
    double offset[3] = {0, 0, CW_REST_OFFSET};
    char *mark = strrchr(text, '=') ? strrchr(text, '=') : strrchr(text, '@');
    if (mark && !find_support(all, text)) {
        *mark = '\0';
        CW_TRY(read_offset(mark + 1, offset, error));
    }
    const char *support = find_support(all, text);
    if (!support && strchr(text, ','))
        return CLI_MISUSE(error, "give one --rest for each support");
    if (!support)
        return cli_refuse_name(&all->names, text, strlen(text), error);
    const char *links[2] = {link, support};
    for (int k = 0; k < 2; k++) {
        const cw_link_def def = cli_arm_link(robot, cw_robot_find_link(robot, links[k]));
        if (def.name && def.part_count == 0)
            return CLI_MISUSE(error, "link '%s' has no shape", def.name);
    }
    return cw_robot_rest(robot, link, support, offset, out, error);
}

/* Names may hold colons themselves. */
static cw_status read_pair(const known *all, char *text, cw_robot **out, cw_error *error)
{
    for (char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        *colon = '\0';
        const char *link = find_link(all, text);
        *colon = ':';
        if (link)
            return rest_on(all, link, colon + 1, out, error);
    }
    return CLI_MISUSE(error, "it must be %s, ':', and what that rests on",
                      cli_is_arm(all->scene->robot) ? "a link or a held object" : "'robot'");
}

cw_status cli_rest(const cw_scene_info *scene, const char *const *movers, size_t mover_count,
                   const char *text, cw_robot **out, cw_error *error)
{
    const known all = {scene, {scene->robot, scene->world, movers, mover_count}};
    char *copy = strdup(text);
    const cw_status status =
        copy ? read_pair(&all, copy, out, error) : CW_OUT_OF_MEMORY(error, "reading the options");
    free(copy);
    return status;
}

bool cli_has_rests(const cw_robot *robot)
{
    for (size_t i = 0; i < cw_robot_link_count(robot); i++)
        if (cli_arm_link(robot, i).rest_count > 0)
            return true;
    return false;
}

double cli_rest_depth(const cw_rest *rest)
{
    return hypot(hypot(rest->offset[0], rest->offset[1]), rest->offset[2]);
}

void cli_warn_of_rests(const cw_checker *checker)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(checker, &info);
    const cw_robot *robot = cw_checker_robot(checker);
    for (size_t i = 0; i < cw_robot_link_count(robot); i++) {
        const cw_link_def link = cli_arm_link(robot, i);
        for (size_t k = 0; k < link.rest_count; k++)
            if (cli_rest_depth(&link.rests[k]) <= info.tolerance)
                cli_say("warning: the offset of %g for resting on '%s' is within the tolerance of "
                        "%.3g, so to touch it may count as blocked: give --rest A:B=OFFSET in the "
                        "meshes' unit, or lower --tolerance",
                        cli_rest_depth(&link.rests[k]), link.rests[k].support, info.tolerance);
    }
}

json_t *cli_rests_json(const cw_robot *robot)
{
    json_t *all = json_array();
    for (size_t i = 0; i < cw_robot_link_count(robot); i++) {
        const cw_link_def link = cli_arm_link(robot, i);
        for (size_t k = 0; k < link.rest_count; k++) {
            json_t *one = json_object();
            cli_json_set(one, "link", cli_json_text(cli_is_arm(robot) ? link.name : NULL));
            cli_json_set(one, "support", cli_json_text(link.rests[k].support));
            cli_json_set(one, "depth", json_real(cli_rest_depth(&link.rests[k])));
            (void)json_array_append_new(all, one);
        }
    }
    return all;
}
