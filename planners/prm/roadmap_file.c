/* Roadmap files: 64-bit words, least significant byte first. docs/reference/files.md gives the
 * format. */
#include "planners/prm/roadmap.h"

#include "base/array.h"

#include "base/checksum.h"
#include "base/fail.h"
#include "base/output.h"

#include <clearway/arm.h>
#include <clearway/inspect.h>

#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define MAGIC "CWROADMP"
#define BLOCKED_BIT 0x80000000U

enum {
    FORMAT_VERSION = 2,
    WORDS_A_READ = 1 << 13
};

/* The words of the header. */
enum {
    AT_MAGIC,
    AT_VERSION,
    AT_DOF,
    AT_NODES,
    AT_EDGES,
    AT_CONNECTED,
    AT_ROBOT,
    AT_WORLD,
    AT_MARGIN,
    AT_RANDOM,
    AT_LOWER,
    AT_UPPER = AT_LOWER + 3,
    AT_JOINTS = AT_UPPER + 3, /* version 1 ends before this */
    HEADER_WORDS
};

/* A file's bytes. */
typedef struct image {
    const char *file;
    uint64_t *words;
    size_t size; /* in bytes */
} image;

static uint64_t word_at(const image *content, size_t index)
{
    return le64toh(content->words[index]);
}

static size_t header_words(const image *content)
{
    return word_at(content, AT_VERSION) == 1 ? AT_JOINTS : HEADER_WORDS;
}

static void get_reals(const image *content, size_t index, size_t count, double *out)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = word_at(content, index + i);
        memcpy(&out[i], &bits, sizeof bits);
    }
}

static uint64_t checksum_of(const image *content)
{
    return cw_checksum(0, content->words, content->size - sizeof(uint64_t));
}

static double margin_of(const cw_checker *checker)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(checker, &info);
    return info.margin;
}

/* What decides, with the world and the margin, whether an arc is blocked. */
static uint64_t robot_fingerprint(const cw_checker *checker)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(checker, &info);
    const uint64_t sum = cw_robot_fingerprint(cw_checker_robot(checker));
    return info.self_margin == info.margin
               ? sum
               : cw_checksum(sum, &info.self_margin, sizeof info.self_margin);
}

/* What a roadmap's states mean: an arm's joints, whatever its shapes and pairs, or a whole rigid
 * robot. */
static uint64_t joints_fingerprint(const cw_robot *robot)
{
    if (cw_robot_motion(robot) != CW_MOTION_JOINTS)
        return cw_robot_fingerprint(robot);
    uint64_t sum = 0;
    cw_coordinate joint = CW_COORDINATE_INIT;
    for (size_t i = 0; cw_robot_get_coordinate(robot, i, &joint, NULL) == CW_OK; i++)
        sum = cw_checksum(sum + joint.kind, joint.name, strlen(joint.name));
    return sum;
}

static uint64_t edge_word(const cw_edge *edge, bool with_marks)
{
    uint64_t word = 0;
    for (int side = 0; side < 2; side++) {
        const bool blocked = with_marks && edge->marks[side] == CW_MARK_BLOCKED;
        word |= (uint64_t)(edge->ends[side] | (blocked ? BLOCKED_BIT : 0)) << (32 * side);
    }
    return word;
}

/* Fills all but the checksum, in the host's byte order. */
static void describe(const cw_roadmap *roadmap, uint64_t *words)
{
    const cw_graph *graph = &roadmap->roadmap_graph.graph;
    const size_t reals = graph->states.count * graph->states.dof;
    const double margin = margin_of(roadmap->checker);
    words[AT_VERSION] = FORMAT_VERSION;
    words[AT_DOF] = graph->states.dof;
    words[AT_NODES] = graph->states.count;
    words[AT_EDGES] = graph->edge_count;
    words[AT_CONNECTED] = roadmap->roadmap_graph.connected;
    words[AT_ROBOT] = robot_fingerprint(roadmap->checker);
    words[AT_WORLD] = cw_world_fingerprint(cw_checker_world(roadmap->checker));
    words[AT_JOINTS] = joints_fingerprint(roadmap->space.robot);
    words[AT_RANDOM] = roadmap->random.state;
    memcpy(words + AT_MARGIN, &margin, sizeof margin);
    memcpy(words + AT_LOWER, roadmap->lower, sizeof roadmap->lower);
    memcpy(words + AT_UPPER, roadmap->upper, sizeof roadmap->upper);
    if (reals)
        memcpy(words + HEADER_WORDS, graph->states.values, reals * sizeof(double));
    for (size_t i = 0; i < graph->edge_count; i++)
        words[HEADER_WORDS + reals + i] =
            edge_word(&graph->edges[i], words[AT_WORLD] == roadmap->world);
}

static cw_status write_roadmap(FILE *stream, const void *context, cw_error *error)
{
    const cw_roadmap *roadmap = context;
    const cw_graph *graph = &roadmap->roadmap_graph.graph;
    const size_t count = HEADER_WORDS + graph->states.count * graph->states.dof + graph->edge_count;
    const image content = {.words = calloc(count + 1, sizeof(uint64_t)),
                           .size = (count + 1) * sizeof(uint64_t)};
    if (!content.words)
        return CW_OUT_OF_MEMORY(error, "saving a roadmap");
    describe(roadmap, content.words);
    for (size_t i = 0; i < count; i++)
        content.words[i] = htole64(content.words[i]);
    memcpy(content.words + AT_MAGIC, MAGIC, sizeof(uint64_t));
    content.words[count] = htole64(checksum_of(&content));
    (void)fwrite(content.words, 1, content.size, stream);
    free(content.words);
    return CW_OK;
}

cw_status cw_roadmap_save(const cw_roadmap *roadmap, const char *file, cw_error *error)
{
    if (!roadmap)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the roadmap is NULL");
    return cw_output_write(file, write_roadmap, roadmap, error);
}

static cw_status cannot_read(const char *file, cw_error *error)
{
    char text[128];
    return CW_FAIL(error, CW_ERROR_FILE, "%s: cannot read: %s", file,
                   strerror_r(errno, text, sizeof text));
}

static cw_status damaged(const image *content, const char *how, cw_error *error)
{
    return CW_FAIL(error, CW_ERROR_FORMAT, "%s: the roadmap is damaged: %s", content->file, how);
}

/* Reads until there are `wanted` bytes or the file ends. Memory follows what the file holds, not
 * what it claims. */
static cw_status read_up_to(FILE *stream, size_t wanted, image *content, size_t *capacity,
                            cw_error *error)
{
    do {
        uint64_t *words = cw_room_for(content->words, capacity,
                                      content->size / sizeof *words + WORDS_A_READ, sizeof *words);
        if (!words)
            return CW_OUT_OF_MEMORY(error, "loading a roadmap");
        content->words = words;
        content->size +=
            fread((char *)words + content->size, 1, WORDS_A_READ * sizeof *words, stream);
        if (ferror(stream))
            return cannot_read(content->file, error);
    } while (content->size < wanted && !feof(stream));
    return CW_OK;
}

static cw_status read_image(FILE *stream, image *content, cw_error *error)
{
    const size_t word = sizeof(uint64_t);
    size_t capacity = 0;
    CW_TRY(read_up_to(stream, HEADER_WORDS * word, content, &capacity, error));
    if (content->size < word || memcmp(content->words, MAGIC, word) != 0)
        return CW_FAIL(error, CW_ERROR_FORMAT, "%s: this is not a roadmap file", content->file);
    if (content->size >= 2 * word && word_at(content, AT_VERSION) > FORMAT_VERSION)
        return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                       "%s: the roadmap has the newer format %" PRIu64 "; this Clearway reads %d",
                       content->file, word_at(content, AT_VERSION), FORMAT_VERSION);
    if (content->size < AT_JOINTS * word)
        return damaged(content, "it is truncated", error);
    const uint64_t nodes = word_at(content, AT_NODES);
    if (word_at(content, AT_VERSION) == 0 || word_at(content, AT_DOF) > UINT16_MAX ||
        nodes > INT32_MAX || word_at(content, AT_EDGES) > CW_MOST_EDGES ||
        word_at(content, AT_CONNECTED) > nodes)
        return damaged(content, "its header makes no sense", error);
    const size_t count =
        header_words(content) + nodes * word_at(content, AT_DOF) + word_at(content, AT_EDGES);
    const size_t size = (count + 1) * word;
    if (!feof(stream))
        CW_TRY(read_up_to(stream, size + 1, content, &capacity, error));
    if (content->size != size)
        return damaged(content, content->size < size ? "it is truncated" : "it is too long", error);
    if (word_at(content, count) != checksum_of(content))
        return damaged(content, "its checksum is wrong", error);
    return CW_OK;
}

/* Whether the file of a shape may have been read otherwise when version 1 was written: a cloud had
 * another radius, and a mesh lacked its lines and points. Without memory to tell, it may. */
static bool may_be_read_anew(const cw_shape *shape)
{
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(shape, &contents);
    if (contents.kind != CW_SHAPE_MESH)
        return contents.cloud;
    double(*corners)[3][3] = malloc(contents.count * sizeof *corners);
    bool found = !corners;
    if (corners)
        cw_shape_get_triangles(shape, &corners[0][0][0]);
    for (size_t i = 0; !found && i < 3 * contents.count; i++) {
        const double *a = corners[i / 3][i % 3], *b = corners[i / 3][(i + 1) % 3];
        found = a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
    }
    free(corners);
    return found;
}

/* Version 1 tells only whether the whole robot is the same. */
static bool suits_robot(const image *content, const cw_robot *robot)
{
    if (word_at(content, AT_DOF) != cw_robot_dof(robot))
        return false;
    if (word_at(content, AT_VERSION) > 1)
        return word_at(content, AT_JOINTS) == joints_fingerprint(robot);
    cw_link_def body = CW_LINK_DEF_INIT;
    (void)cw_robot_get_link(robot, 0, &body, NULL);
    return word_at(content, AT_ROBOT) == cw_robot_fingerprint(robot) ||
           cw_robot_motion(robot) == CW_MOTION_JOINTS || may_be_read_anew(body.parts->shape);
}

static bool suits_world(const image *content, const cw_world *world)
{
    bool suits = word_at(content, AT_WORLD) == cw_world_fingerprint(world);
    cw_world *still = NULL;
    if (suits || word_at(content, AT_VERSION) > 1 || cw_world_copy(world, &still, NULL) != CW_OK)
        return suits;
    cw_object_info object = CW_OBJECT_INFO_INIT;
    for (size_t i = 0; !suits && cw_world_get_object(still, i, &object); i++)
        suits = may_be_read_anew(object.shape);
    cw_world_release(still);
    return suits;
}

static cw_status refuse_robot(const image *content, cw_error *error)
{
    return CW_FAIL(error, CW_ERROR_ARGUMENT,
                   "%s: the roadmap was made for another robot, or another kind of motion",
                   content->file);
}

static cw_status check_ties(const image *content, const cw_checker *checker, cw_error *error)
{
    double margin = 0;
    get_reals(content, AT_MARGIN, 1, &margin);
    if (!suits_robot(content, cw_checker_robot(checker)))
        return refuse_robot(content, error);
    if (!suits_world(content, cw_checker_world(checker)))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "%s: the roadmap was made for another world",
                       content->file);
    if (margin != margin_of(checker))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "%s: the roadmap was made for a margin of %.15g, not %.15g", content->file,
                       margin, margin_of(checker));
    return CW_OK;
}

/* `state` is room for one. */
static cw_status read_nodes(const image *content, cw_roadmap *roadmap, double *state,
                            cw_error *error)
{
    const cw_space *space = &roadmap->space;
    for (size_t i = 0; i < word_at(content, AT_NODES); i++) {
        get_reals(content, header_words(content) + i * space->dof, space->dof, state);
        if (cw_robot_validate_state(space->robot, state, NULL) != CW_OK ||
            cw_space_breach(space, state))
            return word_at(content, AT_ROBOT) == robot_fingerprint(roadmap->checker)
                       ? damaged(content, "a node is not a state in its volume", error)
                       : refuse_robot(content, error);
        if (!cw_graph_add_nodes(&roadmap->roadmap_graph.graph, state, 1))
            return CW_OUT_OF_MEMORY(error, "loading a roadmap");
    }
    roadmap->roadmap_graph.connected = word_at(content, AT_CONNECTED);
    return CW_OK;
}

/* No arc is marked free: a file cannot prove that. What was blocked for other shapes or pairs may
 * be free for these. */
static cw_status read_edges(const image *content, cw_roadmap *roadmap, cw_error *error)
{
    cw_graph *graph = &roadmap->roadmap_graph.graph;
    const cw_states *states = &graph->states;
    const bool same = word_at(content, AT_ROBOT) == robot_fingerprint(roadmap->checker) &&
                      word_at(content, AT_WORLD) == roadmap->world;
    for (size_t i = 0; i < word_at(content, AT_EDGES); i++) {
        const uint64_t word =
            word_at(content, header_words(content) + states->count * states->dof + i);
        cw_edge edge = {0};
        for (int side = 0; side < 2; side++) {
            const uint32_t half = (uint32_t)(word >> (32 * side));
            edge.ends[side] = half & ~BLOCKED_BIT;
            edge.marks[side] = same && half & BLOCKED_BIT ? CW_MARK_BLOCKED : CW_MARK_UNKNOWN;
            if (edge.ends[side] >= states->count)
                return damaged(content, "an edge leads to no node", error);
        }
        edge.length = (float)cw_space_distance(&roadmap->space, cw_states_at(states, edge.ends[0]),
                                               cw_states_at(states, edge.ends[1]));
        if (!cw_graph_add_edge(graph, &edge))
            return CW_OUT_OF_MEMORY(error, "loading a roadmap");
    }
    return CW_OK;
}

/* Leaves *out for the caller to destroy, even if it fails. */
static cw_status build(const image *content, cw_checker *checker, cw_roadmap **out, cw_error *error)
{
    CW_TRY(check_ties(content, checker, error));
    double lower[3], upper[3];
    get_reals(content, AT_LOWER, 3, lower);
    get_reals(content, AT_UPPER, 3, upper);
    const cw_roadmap_def def = {sizeof def, lower, upper, word_at(content, AT_RANDOM)};
    cw_status status = cw_roadmap_create(checker, &def, out, error);
    if (status != CW_OK)
        return status == CW_ERROR_ARGUMENT ? damaged(content, "its volume makes no sense", error)
                                           : status;
    double *state = calloc((*out)->space.dof, sizeof *state);
    status = state ? read_nodes(content, *out, state, error)
                   : CW_OUT_OF_MEMORY(error, "loading a roadmap");
    free(state);
    return status == CW_OK ? read_edges(content, *out, error) : status;
}

cw_status cw_roadmap_load(cw_checker *checker, const char *file, cw_roadmap **out, cw_error *error)
{
    if (out)
        *out = NULL;
    if (!checker || !file || !out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the checker, the file's name or the place for the roadmap is NULL");
    FILE *stream = fopen(file, "rbe");
    if (!stream)
        return cannot_read(file, error);
    image content = {.file = file};
    cw_status status = read_image(stream, &content, error);
    (void)fclose(stream);
    if (status == CW_OK)
        status = build(&content, checker, out, error);
    free(content.words);
    if (status != CW_OK) {
        cw_roadmap_destroy(*out);
        *out = NULL;
    }
    return status;
}
