/* The format is in docs/reference/files.md. */
#include <clearway/map_file.h>

#include "base/checksum.h"
#include "base/output.h"
#include "io/text.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

enum {
    VERSION = 2,
    OPTIONS = 7,
    EXTRAS = 3,
    BRICK_CELLS = 512
};

static const char MAGIC[8] = "CWMAP\r\n\032";

/* As it is stored: little-endian. The bricks follow, then their times if the map has a max_age,
 * and then the checksum. */
typedef struct header {
    char magic[8];
    uint32_t version;
    uint32_t clear_after;
    uint64_t options[OPTIONS];
    uint64_t brick_count;
    uint64_t extras[EXTRAS]; /* from version 2 on */
} header;

_Static_assert(offsetof(header, extras) == 80 && sizeof(header) == 104 &&
                   sizeof(cw_map_brick) == 524,
               "the stored layouts");

typedef struct contents {
    header head;
    cw_map_def def;
    cw_map_contents cells;
} contents;

static size_t header_bytes(const header *head)
{
    return le32toh(head->version) < 2 ? offsetof(header, extras) : sizeof *head;
}

static size_t time_count(const contents *all)
{
    return all->def.max_age > 0 ? all->cells.count * BRICK_CELLS : 0;
}

static uint64_t word_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return htole64(bits);
}

static double number_of(uint64_t word)
{
    double number;
    word = le64toh(word);
    memcpy(&number, &word, sizeof number);
    return number;
}

static double *extra_of(contents *all, int index)
{
    double *const extras[EXTRAS] = {&all->def.max_age, &all->cells.time,
                                    &all->cells.robot_clearance};
    return extras[index];
}

static double *option_of(cw_map_def *def, int index)
{
    double *const options[OPTIONS] = {&def->cell_size,     &def->range,       &def->depth_error,
                                      &def->depth_growth,  &def->pixel_error, &def->position_error,
                                      &def->rotation_error};
    return options[index];
}

/* From the host's byte order to the file's, or back. */
static void reorder(const contents *all)
{
    for (size_t i = 0; i < all->cells.count; i++)
        for (int k = 0; k < 3; k++)
            all->cells.bricks[i].at[k] = (int32_t)htole32((uint32_t)all->cells.bricks[i].at[k]);
    for (size_t i = 0; i < time_count(all); i++) {
        uint64_t word;
        memcpy(&word, &all->cells.times[i], sizeof word);
        word = htole64(word);
        memcpy(&all->cells.times[i], &word, sizeof word);
    }
}

static uint64_t checksum_of(const contents *all)
{
    uint64_t sum = cw_checksum(0, &all->head, header_bytes(&all->head));
    sum = cw_checksum(sum, all->cells.bricks, all->cells.count * sizeof *all->cells.bricks);
    return htole64(cw_checksum(sum, all->cells.times, time_count(all) * sizeof(double)));
}

static cw_status write_contents(FILE *stream, const void *context, cw_error *error)
{
    (void)error;
    const contents *all = context;
    const uint64_t checksum = checksum_of(all);
    (void)fwrite(&all->head, header_bytes(&all->head), 1, stream);
    (void)fwrite(all->cells.bricks, sizeof *all->cells.bricks, all->cells.count, stream);
    if (all->cells.times)
        (void)fwrite(all->cells.times, sizeof(double), time_count(all), stream);
    (void)fwrite(&checksum, sizeof checksum, 1, stream);
    return CW_OK;
}

cw_status cw_map_write(const cw_map *map, const char *file, cw_error *error)
{
    if (!map || !file)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the map or the file's name is NULL");
    contents all = {.def = CW_MAP_DEF_INIT, .cells = CW_MAP_CONTENTS_INIT};
    cw_map_get_def(map, &all.def);
    CW_TRY(cw_map_get_contents(map, &all.cells, error));
    memcpy(all.head.magic, MAGIC, sizeof MAGIC);
    all.head.version = htole32(all.def.max_age > 0 || all.cells.robot_clearance > 0 ? VERSION : 1);
    all.head.clear_after = htole32(all.def.clear_after);
    for (int i = 0; i < OPTIONS; i++)
        all.head.options[i] = word_of(*option_of(&all.def, i));
    all.head.brick_count = htole64(all.cells.count);
    for (int i = 0; i < EXTRAS; i++)
        all.head.extras[i] = word_of(*extra_of(&all, i));
    reorder(&all);
    const cw_status status = cw_output_write(file, write_contents, &all, error);
    free(all.cells.bricks);
    free(all.cells.times);
    return status;
}

static cw_status read_header(const cw_file *file, contents *all, cw_error *error)
{
    if (file->size < sizeof MAGIC || memcmp(file->bytes, MAGIC, sizeof MAGIC) != 0)
        return CW_FAIL(error, CW_ERROR_FORMAT, "not a Clearway map");
    memcpy(&all->head, file->bytes, file->size < sizeof all->head ? file->size : sizeof all->head);
    const uint32_t version = le32toh(all->head.version);
    if (version > VERSION)
        return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                       "the map is of version %u, newer than this library's %d, or is damaged",
                       version, VERSION);
    if (file->size < header_bytes(&all->head) + sizeof(uint64_t))
        return CW_FAIL(error, CW_ERROR_FORMAT, "the map is damaged: it is cut short");
    all->def.clear_after = le32toh(all->head.clear_after);
    for (int i = 0; i < OPTIONS; i++)
        *option_of(&all->def, i) = number_of(all->head.options[i]);
    for (int i = 0; version > 1 && i < EXTRAS; i++)
        *extra_of(all, i) = number_of(all->head.extras[i]);
    return CW_OK;
}

/* The bricks then point into the file. The times, which are not aligned there, are copied, and the
 * caller frees them whatever has failed. */
static cw_status read_cells(const cw_file *file, contents *all, cw_error *error)
{
    uint64_t checksum;
    cw_map_contents *cells = &all->cells;
    const size_t body = file->size - header_bytes(&all->head) - sizeof checksum;
    const size_t time_bytes = all->def.max_age > 0 ? BRICK_CELLS * sizeof(double) : 0;
    cells->bricks = (cw_map_brick *)(file->bytes + header_bytes(&all->head));
    cells->count = body / (sizeof *cells->bricks + time_bytes);
    if (body % (sizeof *cells->bricks + time_bytes) != 0 ||
        cells->count != le64toh(all->head.brick_count))
        return CW_FAIL(error, CW_ERROR_FORMAT, "the map is damaged: its length is wrong");
    if (time_bytes > 0) {
        cells->times = malloc((cells->count + 1) * time_bytes);
        if (!cells->times)
            return CW_OUT_OF_MEMORY(error, "reading a map");
        memcpy(cells->times, cells->bricks + cells->count, cells->count * time_bytes);
    }
    memcpy(&checksum, file->bytes + file->size - sizeof checksum, sizeof checksum);
    if (all->head.version == 0 || checksum != checksum_of(all))
        return CW_FAIL(error, CW_ERROR_FORMAT, "the map is damaged: its checksum is wrong");
    reorder(all);
    return CW_OK;
}

static cw_status load(const cw_file *file, cw_map **out, cw_error *error)
{
    contents all = {.def = CW_MAP_DEF_INIT, .cells = CW_MAP_CONTENTS_INIT};
    CW_TRY(read_header(file, &all, error));
    cw_status status = read_cells(file, &all, error);
    if (status == CW_OK)
        status = cw_map_create(&all.def, out, error);
    if (status == CW_OK)
        status = cw_map_set_contents(*out, &all.cells, error);
    free(all.cells.times);
    return status;
}

cw_status cw_map_read(const char *file, cw_map **out, cw_error *error)
{
    if (out)
        *out = NULL;
    if (!file || !out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the file's name or the place for the map is NULL");
    cw_file whole;
    CW_TRY(cw_file_read(file, &whole, error));
    cw_status status = load(&whole, out, error);
    cw_file_free(&whole);
    if (status == CW_OK)
        return CW_OK;
    cw_map_destroy(*out);
    *out = NULL;
    status = status == CW_ERROR_ARGUMENT ? CW_ERROR_FORMAT : status;
    if (error)
        error->status = status;
    cw_lines_locate(&(cw_lines){.path = file}, error);
    return status;
}
