#include "cli/names.h"

#include "cli/options.h"

#include <clearway/inspect.h>

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* NULL past the last. */
static const char *name_at(const cli_names *names, size_t index)
{
    const size_t links = cw_robot_link_count(names->robot);
    if (index < links)
        return cw_robot_link_name(names->robot, index);
    index -= links;
    if (index < names->mover_count)
        return names->movers[index];
    cw_object_info object = CW_OBJECT_INFO_INIT;
    return names->world && cw_world_get_object(names->world, index - names->mover_count, &object)
               ? object.name
               : NULL;
}

static bool is_same(const char *name, const char *text, size_t length)
{
    return strlen(name) == length && strncmp(name, text, length) == 0;
}

static bool is_same_but_for_case(const char *name, const char *text, size_t length)
{
    return strlen(name) == length && strncasecmp(name, text, length) == 0;
}

/* As "left/panda_hand" is to "hand". */
static bool has_prefix_before(const char *name, const char *text, size_t length)
{
    const size_t whole = strlen(name);
    return whole > length && strchr("_/", name[whole - length - 1]) &&
           strncasecmp(name + whole - length, text, length) == 0;
}

/* The name that matches, or NULL if none does or different ones do. */
static const char *only_match(const cli_names *names, const char *text, size_t length,
                              bool (*matches)(const char *, const char *, size_t))
{
    const char *found = NULL, *name;
    for (size_t i = 0; (name = name_at(names, i)); i++) {
        if (!matches(name, text, length))
            continue;
        if (found && strcmp(found, name) != 0)
            return NULL;
        found = name;
    }
    return found;
}

static const char *without_blanks(const char *text, size_t *length)
{
    for (; *length > 0 && isspace((unsigned char)*text); --*length)
        text++;
    while (*length > 0 && isspace((unsigned char)text[*length - 1]))
        --*length;
    return text;
}

const char *cli_find_name(const cli_names *names, const char *text, size_t length)
{
    const char *found = only_match(names, text, length, is_same);
    text = without_blanks(text, &length);
    found = found ? found : only_match(names, text, length, is_same);
    return found ? found : only_match(names, text, length, is_same_but_for_case);
}

cw_status cli_refuse_name(const cli_names *names, const char *text, size_t length, cw_error *error)
{
    text = without_blanks(text, &length);
    const char *none = names->world ? "there is no link or object" : "the robot has no link";
    const char *like = only_match(names, text, length, has_prefix_before);
    if (like)
        return CLI_MISUSE(error, "%s named '%.*s'; did you mean '%s'?", none, (int)length, text,
                          like);
    cw_object_info object = CW_OBJECT_INFO_INIT;
    if (names->world && !cw_world_get_object(names->world, 1, &object) &&
        cw_world_get_object(names->world, 0, &object))
        return CLI_MISUSE(error, "%s named '%.*s'; the world's one object is '%s'", none,
                          (int)length, text, object.name);
    return CLI_MISUSE(error, "%s named '%.*s'%s", none, (int)length, text,
                      names->world ? "" : "; 'clearway info' lists them");
}

cw_status cli_read_link(const cw_robot *robot, const char *text, size_t length, const char **link,
                        cw_error *error)
{
    const cli_names links = {.robot = robot};
    *link = cli_find_name(&links, text, length);
    return *link ? CW_OK : cli_refuse_name(&links, text, length, error);
}

char *cli_trim(char *text)
{
    size_t length = strlen(text);
    text += without_blanks(text, &length) - text;
    text[length] = '\0';
    return text;
}
