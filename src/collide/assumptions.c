/* What a checker's verdicts leave out, in words. */
#include "collide/checker.h"
#include "model/robot/rest.h"
#include "motion/state.h"

#include "base/escape.h"
#include "base/fail.h"

#include <clearway/assumptions.h>

#include <stdarg.h>
#include <stdlib.h>

enum {
    SUMMARY_BYTES = 50 /* a longer list of names is only counted in the summary */
};

/* Text that grows. Start it as {0}, and free `text`. */
typedef struct list {
    char *text;
    size_t size, capacity, count;
    bool out_of_memory;
} list;

static __attribute__((format(printf, 3, 4))) void list_add(list *l, const char *separator,
                                                           const char *format, ...)
{
    char *item;
    va_list arguments;
    va_start(arguments, format);
    const int length = l->out_of_memory ? -1 : vasprintf(&item, format, arguments);
    va_end(arguments);
    l->out_of_memory = length < 0;
    if (l->out_of_memory)
        return;
    const size_t most = l->size + strlen(separator) + 4 * (size_t)length + 1;
    if (most > l->capacity) {
        char *longer = realloc(l->text, 2 * most);
        l->out_of_memory = !longer;
        l->text = longer ? longer : l->text;
        l->capacity = longer ? 2 * most : l->capacity;
    }
    if (!l->out_of_memory) {
        char *end = stpcpy(l->text + l->size, l->count++ ? separator : "");
        cw_escape(end, l->capacity - (size_t)(end - l->text), item);
        l->size += strlen(l->text + l->size);
    }
    free(item);
}

#define LIST_NAME(l, ...) list_add(l, ", ", __VA_ARGS__)

typedef enum topic {
    RESTS,
    EXEMPT_OBJECTS,
    EXEMPT_LINKS,
    ASSUMED_JOINTS,
    HELD_JOINTS,
    ASSUMED_BASES,
    SLIDING_BASES,
    TILTING_BASES,
    TRACKING,
    SOFT_LIMITS,
    MIMIC_LIMITS,
    VISUAL_LINKS,
    UNCHECKED_LINKS,
    SURFACES,
    OPEN_SHELLS,
    GUESSED_CLOUDS,
    CLOUDS,
    FILTERED_CLOUDS,
    UNKNOWN_FREE,
    IMPORTED_MAPS,
    MAPS,
    EXPIRING_MAPS,
    ROBOT_SPACE,
    TOPICS
} topic;

static const struct {
    const char *label, *sentence;
} words[TOPICS] = {
    {"resting",
     "These keep no margin from their supports, and may sink into them by up to the offset"},
    {"exempt link-object pairs", "These links and objects are allowed to touch, at any depth"},
    {"exempt link pairs", "These pairs of links are allowed to touch, at any depth"},
    {"joints held for want of a value", "No value was given for these joints, so they are held"},
    {"held joints", "These joints are held"},
    {"virtual joints held at the origin",
     "No pose was given for these virtual joints, so they hold the robot at the world's origin"},
    {"bases that move sideways",
     "These planar joints go in a straight line whichever way they face, which a base that steers "
     "cannot follow"},
    {"angles that do not follow a slerp",
     "These angles of floating joints go straight from value to value, which is not the slerp that "
     "MoveIt runs between two quaternions"},
    {"joints allowed a tracking error", "These joints stay this near to their commanded values"},
    {"unchecked soft limits", "These joints are held to their <limit>, and not to the narrower "
                              "soft limits that MoveIt and a safety controller keep"},
    {"unchecked mimic limits", "These mimic joints have limits that their leaders hardly ever let "
                               "them keep, which are not checked"},
    {"links with only a visual shape",
     "These links have only a visual shape, which is checked against the world but not against "
     "other links"},
    {"unchecked links", "These links have only a visual shape, which is not checked"},
    {"surfaces only", "Only the surfaces of these meshes collide, so a body wholly inside is free"},
    {"open shells",
     "These meshes have open shells, which are not solids, so a body wholly inside one is free"},
    {"clouds with a guessed radius",
     "These clouds block only a ball about each point, whose radius is guessed from their spacing"},
    {"clouds", "These clouds block only a ball about each point"},
    {"clouds without the robot", "The points of these clouds that were this near to the robot are "
                                 "removed, whatever they showed"},
    {"unobserved space taken as free", "Space that these maps have not observed is taken as free"},
    {"imported maps",
     "Unknown space in these maps blocks, but their free cells are taken as given, "
     "with no margin for the errors of their sensor"},
    {"maps", "These maps hold only for a still scene, with depth and pose errors within their "
             "margins"},
    {"maps that expire",
     "These maps hold only if nothing has entered a free cell since it was last seen, "
     "with depth and pose errors within their margins"},
    {"space round the robot taken as free", "In these maps, unseen space this near to where the "
                                            "robot's moving links stood is taken as free"}};

struct cw_assumptions {
    list summary;
    list sentences[TOPICS];
    size_t count;
};

static bool has_shape(const cw_definition *robot, uint32_t link)
{
    return link != CW_NO_INDEX && robot->links[link].part_count > 0;
}

/* `listed` has a flag for every two links. An object may join the world later, so it counts whether
 * or not it is there. */
static void name_pair(list *names, const cw_definition *robot, cw_allowed_pair pair, bool *listed)
{
    uint32_t a = cw_definition_find(robot, pair.first), b = cw_definition_find(robot, pair.second);
    if (a == CW_NO_INDEX && b == CW_NO_INDEX) {
        LIST_NAME(&names[EXEMPT_LINKS], "'%s' and '%s'", pair.first, pair.second); /* two parts */
        return;
    }
    if (a == CW_NO_INDEX) {
        pair = (cw_allowed_pair){pair.second, pair.first};
        a = b;
        b = CW_NO_INDEX;
    }
    if (!has_shape(robot, a) || cw_find_rest(&robot->links[a], pair.second) ||
        (b != CW_NO_INDEX && cw_find_rest(&robot->links[b], pair.first)))
        return;
    if (b == CW_NO_INDEX && strcmp(pair.second, "*") == 0) {
        LIST_NAME(&names[EXEMPT_OBJECTS], "'%s' and all objects", pair.first);
    } else if (b == CW_NO_INDEX) {
        LIST_NAME(&names[EXEMPT_OBJECTS], "'%s' and '%s'", pair.first, pair.second);
    } else if (a != b && has_shape(robot, b) && !listed[a * robot->link_count + b]) {
        listed[a * robot->link_count + b] = listed[b * robot->link_count + a] = true;
        LIST_NAME(&names[EXEMPT_LINKS], "'%s' and '%s'", pair.first, pair.second);
    }
}

static void name_pairs(list *names, const cw_definition *robot)
{
    bool *listed = calloc(robot->link_count * robot->link_count, sizeof *listed);
    names[EXEMPT_LINKS].out_of_memory = !listed;
    for (size_t i = 0; listed && i < robot->allowed_count; i++)
        name_pair(names, robot, robot->allowed[i], listed);
    for (const cw_link_def *link = robot->links; listed && link < robot->links + robot->link_count;
         link++)
        if (link->attached && link->parent && link->kind == CW_JOINT_FIXED)
            name_pair(names, robot, (cw_allowed_pair){link->name, link->parent}, listed);
    free(listed);
}

/* TOPICS if the shape leaves nothing out. */
static topic topic_of(const cw_shape *shape, double tolerance)
{
    const cw_shape_contents *contents = &shape->contents;
    if (shape->max_age > 0 && !contents->unknown_is_free)
        return EXPIRING_MAPS;
    if (contents->kind == CW_SHAPE_MAP)
        return contents->unknown_is_free ? UNKNOWN_FREE : shape->imported ? IMPORTED_MAPS : MAPS;
    if (contents->cloud)
        return contents->radius_guessed ? GUESSED_CLOUDS : CLOUDS;
    if (contents->kind == CW_SHAPE_MESH && contents->surfaces)
        return SURFACES;
    return cw_shape_open_shell_count(shape, tolerance) > 0 ? OPEN_SHELLS : TOPICS;
}

static void name_shape(list *names, topic about, const cw_shape *shape, const char *name)
{
    if (about == CLOUDS || about == GUESSED_CLOUDS)
        LIST_NAME(&names[about], "'%s' (radius up to %.3g)", name, shape->point_radius);
    else if (about == EXPIRING_MAPS)
        LIST_NAME(&names[about], "'%s' (up to %g s before %.15g s)", name, shape->max_age,
                  shape->time);
    else if (about != TOPICS)
        LIST_NAME(&names[about], "'%s'", name);
    if (shape->robot_padding > 0 && about != UNKNOWN_FREE)
        LIST_NAME(&names[shape->contents.cloud ? FILTERED_CLOUDS : ROBOT_SPACE], "'%s' (within %g)",
                  name, shape->robot_padding);
}

static void name_rests(list *names, const cw_link_def *link, const char *name)
{
    for (size_t i = 0; link->part_count > 0 && i < link->rest_count; i++) {
        const char *support = link->rests[i].support;
        const double *offset = link->rests[i].offset;
        if (offset[0] == 0 && offset[1] == 0 && offset[2] > 0)
            LIST_NAME(&names[RESTS], "'%s' on '%s' (%g)", name, support, offset[2]);
        else
            LIST_NAME(&names[RESTS], "'%s' on '%s' (%g %g %g)", name, support, offset[0], offset[1],
                      offset[2]);
    }
}

static void name_base(list *names, const cw_link_def *link)
{
    const bool planar = link->multi_dof_kind == CW_MULTI_DOF_PLANAR;
    if (link->kind == CW_JOINT_FIXED && link->value_assumed)
        LIST_NAME(&names[ASSUMED_BASES], "'%s'", link->multi_dof_joint);
    if (link->kind == CW_JOINT_FIXED || link->held)
        return;
    if (planar && link->axis[1] != 0)
        LIST_NAME(&names[SLIDING_BASES], "'%s'", link->multi_dof_joint);
    if (link->kind != CW_JOINT_PRISMATIC && link->axis[2] == 0)
        LIST_NAME(&names[TILTING_BASES], "'%s'", link->joint);
}

static void name_link(list *names, const cw_link_def *link, const char *name, double tolerance)
{
    if (link->held && link->kind != CW_JOINT_FIXED)
        LIST_NAME(&names[link->value_assumed ? ASSUMED_JOINTS : HELD_JOINTS], "'%s' at %g",
                  link->joint, link->offset);
    if (link->multi_dof_joint)
        name_base(names, link);
    if (link->tracking > 0 && !link->held && !link->mimics)
        LIST_NAME(&names[TRACKING], "'%s' within %g", link->joint, link->tracking);
    if (link->limits_left_out)
        LIST_NAME(&names[link->mimics && link->lower == link->upper ? MIMIC_LIMITS : SOFT_LIMITS],
                  "'%s'", link->joint);
    if (link->geometry != CW_LINK_COLLISION)
        LIST_NAME(&names[link->geometry == CW_LINK_VISUAL ? VISUAL_LINKS : UNCHECKED_LINKS], "'%s'",
                  name);
    name_rests(names, link, name);
    bool named[TOPICS + 1] = {false};
    for (const cw_part *part = link->parts; part < link->parts + link->part_count; part++) {
        const topic about = topic_of(part->shape, tolerance);
        if (!named[about])
            name_shape(names, about, part->shape, name);
        named[about] = true;
    }
}

static void name_all(list *names, const cw_checker *checker)
{
    const cw_definition *robot = &checker->robot->definition;
    const bool arm = is_articulated(&checker->robot->body.frames);
    name_pairs(names, robot);
    for (size_t i = 0; i < robot->link_count; i++)
        name_link(names, &robot->links[i], arm ? robot->links[i].name : "robot",
                  checker->query.tolerance);

    /* A snapshot lacks objects with no pieces, as a map may be whose unknown space is free. */
    cw_world *world = checker->world;
    cw_lock(&world->lock);
    for (size_t i = 0; i < cw_index_count(&world->index); i++) {
        const cw_entry *object = cw_index_at(&world->index, i);
        name_shape(names, topic_of(object->shape, checker->query.tolerance), object->shape,
                   object->name);
    }
    cw_unlock(&world->lock);
}

/* Returns false if memory runs out. */
static bool put_in_words(cw_assumptions *all, const list *names)
{
    for (topic t = 0; t < TOPICS; t++) {
        if (names[t].out_of_memory)
            return false;
        if (names[t].count == 0)
            continue;
        list *sentence = &all->sentences[all->count++];
        list_add(sentence, "", "%s: %s.", words[t].sentence, names[t].text);
        if (names[t].size <= SUMMARY_BYTES)
            list_add(&all->summary, "; ", "%s: %s", words[t].label, names[t].text);
        else
            list_add(&all->summary, "; ", "%s: %zu", words[t].label, names[t].count);
        if (sentence->out_of_memory || all->summary.out_of_memory)
            return false;
    }
    return true;
}

cw_status cw_checker_assumptions(const cw_checker *checker, cw_assumptions **out, cw_error *error)
{
    if (out)
        *out = NULL;
    if (!checker || !out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the checker or the place for the assumptions is NULL");
    list names[TOPICS] = {{0}};
    name_all(names, checker);
    cw_assumptions *all = calloc(1, sizeof *all);
    const bool made = all && put_in_words(all, names);
    for (topic t = 0; t < TOPICS; t++)
        free(names[t].text);
    if (!made) {
        cw_assumptions_destroy(all);
        return CW_OUT_OF_MEMORY(error, "listing assumptions");
    }
    *out = all;
    return CW_OK;
}

void cw_assumptions_destroy(cw_assumptions *assumptions)
{
    if (!assumptions)
        return;
    for (size_t i = 0; i < assumptions->count; i++)
        free(assumptions->sentences[i].text);
    free(assumptions->summary.text);
    free(assumptions);
}

const char *cw_assumptions_summary(const cw_assumptions *assumptions)
{
    return assumptions->count > 0 ? assumptions->summary.text : "";
}

const char *cw_assumptions_sentence(const cw_assumptions *assumptions, size_t index)
{
    return index < assumptions->count ? assumptions->sentences[index].text : NULL;
}
