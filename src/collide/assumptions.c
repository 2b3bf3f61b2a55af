/* What a checker's verdicts leave out, in words. */
#include "collide/checker.h"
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
    EXEMPT_OBJECTS,
    EXEMPT_LINKS,
    ASSUMED_JOINTS,
    HELD_JOINTS,
    TRACKING,
    SOFT_LIMITS,
    MIMIC_LIMITS,
    VISUAL_LINKS,
    UNCHECKED_LINKS,
    SURFACES,
    OPEN_SHELLS,
    GUESSED_CLOUDS,
    CLOUDS,
    UNKNOWN_FREE,
    MAPS,
    TOPICS
} topic;

static const struct {
    const char *label, *sentence;
} words[TOPICS] = {
    {"exempt link-object pairs", "These links and objects are allowed to touch, at any depth"},
    {"exempt link pairs", "These pairs of links are allowed to touch, at any depth"},
    {"joints held for want of a value", "No value was given for these joints, so they are held"},
    {"held joints", "These joints are held"},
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
    {"unobserved space taken as free", "Space that these maps have not observed is taken as free"},
    {"maps", "These maps hold only for a still scene, with depth and pose errors within their "
             "margins"}};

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
    if (!has_shape(robot, a))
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

static double largest_radius(const cw_shape_contents *cloud)
{
    double radius = 0;
    for (size_t i = 0; i < cloud->count; i++)
        radius = cloud->primitives[i].size[0] > radius ? cloud->primitives[i].size[0] : radius;
    return radius;
}

/* TOPICS if the shape leaves nothing out. */
static topic topic_of(const cw_shape *shape, double tolerance)
{
    const cw_shape_contents *contents = &shape->contents;
    if (contents->kind == CW_SHAPE_MAP)
        return contents->unknown_is_free ? UNKNOWN_FREE : MAPS;
    if (contents->cloud)
        return contents->radius_guessed ? GUESSED_CLOUDS : CLOUDS;
    if (contents->kind == CW_SHAPE_MESH && contents->surfaces)
        return SURFACES;
    return cw_shape_open_shell_count(shape, tolerance) > 0 ? OPEN_SHELLS : TOPICS;
}

static void name_shape(list *names, topic about, const cw_shape *shape, const char *name)
{
    if (about == CLOUDS || about == GUESSED_CLOUDS)
        LIST_NAME(&names[about], "'%s' (radius up to %.3g)", name,
                  largest_radius(&shape->contents));
    else if (about != TOPICS)
        LIST_NAME(&names[about], "'%s'", name);
}

static void name_link(list *names, const cw_link_def *link, const char *name, double tolerance)
{
    if (link->held && link->kind != CW_JOINT_FIXED)
        LIST_NAME(&names[link->value_assumed ? ASSUMED_JOINTS : HELD_JOINTS], "'%s' at %g",
                  link->joint, link->offset);
    if (link->tracking > 0 && !link->held && !link->mimics)
        LIST_NAME(&names[TRACKING], "'%s' within %g", link->joint, link->tracking);
    if (link->limits_left_out)
        LIST_NAME(&names[link->mimics && link->lower == link->upper ? MIMIC_LIMITS : SOFT_LIMITS],
                  "'%s'", link->joint);
    if (link->geometry != CW_LINK_COLLISION)
        LIST_NAME(&names[link->geometry == CW_LINK_VISUAL ? VISUAL_LINKS : UNCHECKED_LINKS], "'%s'",
                  name);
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
    pthread_mutex_lock(&world->lock);
    for (size_t i = 0; i < cw_index_count(&world->index); i++) {
        const cw_entry *object = cw_index_at(&world->index, i);
        name_shape(names, topic_of(object->shape, checker->query.tolerance), object->shape,
                   object->name);
    }
    pthread_mutex_unlock(&world->lock);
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
