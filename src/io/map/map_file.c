/* The format is in docs/reference/files.md. */
#include <clearway/map_file.h>

#include "base/checksum.h"
#include "base/output.h"
#include "io/text.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

enum {
    VERSION = 1,
    OPTIONS = 7
};

static const char MAGIC[8] = "CWMAP\r\n\032";

/* As it is stored: little-endian. The bricks follow, and then the checksum. */
typedef struct header {
    char magic[8];
    uint32_t version;
    uint32_t clear_after;
    uint64_t options[OPTIONS];
    uint64_t brick_count;
} header;

_Static_assert(sizeof(header) == 80 && sizeof(cw_map_brick) == 524, "the layouts of version 1");

typedef struct contents {
    header head;
    cw_map_brick *bricks;
    size_t count;
} contents;

static double *option_of(cw_map_def *def, int index)
{
    double *const options[OPTIONS] = {&def->cell_size,     &def->range,       &def->depth_error,
                                      &def->depth_growth,  &def->pixel_error, &def->position_error,
                                      &def->rotation_error};
    return options[index];
}

/* From the host's byte order to the file's, or back. */
static void reorder(cw_map_brick *bricks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            bricks[i].at[k] = (int32_t)htole32((uint32_t)bricks[i].at[k]);
}

static uint64_t checksum_of(const contents *all)
{
    return htole64(cw_checksum(cw_checksum(0, &all->head, sizeof all->head), all->bricks,
                               all->count * sizeof *all->bricks));
}

static cw_status write_contents(FILE *stream, const void *context, cw_error *error)
{
    (void)error;
    const contents *all = context;
    const uint64_t checksum = checksum_of(all);
    (void)fwrite(&all->head, sizeof all->head, 1, stream);
    (void)fwrite(all->bricks, sizeof *all->bricks, all->count, stream);
    (void)fwrite(&checksum, sizeof checksum, 1, stream);
    return CW_OK;
}

cw_status cw_map_write(const cw_map *map, const char *file, cw_error *error)
{
    if (!map || !file)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the map or the file's name is NULL");
    cw_map_def def = CW_MAP_DEF_INIT;
    cw_map_get_def(map, &def);
    contents all = {.head = {.version = htole32(VERSION), .clear_after = htole32(def.clear_after)}};
    memcpy(all.head.magic, MAGIC, sizeof MAGIC);
    for (int i = 0; i < OPTIONS; i++) {
        memcpy(&all.head.options[i], option_of(&def, i), sizeof(double));
        all.head.options[i] = htole64(all.head.options[i]);
    }
    CW_TRY(cw_map_get_bricks(map, &all.bricks, &all.count, error));
    all.head.brick_count = htole64(all.count);
    reorder(all.bricks, all.count);
    const cw_status status = cw_output_write(file, write_contents, &all, error);
    free(all.bricks);
    return status;
}

/* `all` then points into the file. */
static cw_status verify(const cw_file *file, contents *all, cw_error *error)
{
    uint64_t checksum;
    if (file->size < sizeof MAGIC || memcmp(file->bytes, MAGIC, sizeof MAGIC) != 0)
        return CW_FAIL(error, CW_ERROR_FORMAT, "not a Clearway map");
    if (file->size < sizeof all->head + sizeof checksum)
        return CW_FAIL(error, CW_ERROR_FORMAT, "the map is damaged: it is cut short");
    memcpy(&all->head, file->bytes, sizeof all->head);
    const uint32_t version = le32toh(all->head.version);
    if (version > VERSION)
        return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                       "the map is of version %u, newer than this library's %d, or is damaged",
                       version, VERSION);
    const size_t body = file->size - sizeof all->head - sizeof checksum;
    all->bricks = (cw_map_brick *)(file->bytes + sizeof all->head);
    all->count = body / sizeof *all->bricks;
    if (body % sizeof *all->bricks != 0 || all->count != le64toh(all->head.brick_count))
        return CW_FAIL(error, CW_ERROR_FORMAT, "the map is damaged: its length is wrong");
    memcpy(&checksum, file->bytes + file->size - sizeof checksum, sizeof checksum);
    if (version != VERSION || checksum != checksum_of(all))
        return CW_FAIL(error, CW_ERROR_FORMAT, "the map is damaged: its checksum is wrong");
    return CW_OK;
}

static cw_status load(const cw_file *file, cw_map **out, cw_error *error)
{
    contents all;
    CW_TRY(verify(file, &all, error));
    cw_map_def def = CW_MAP_DEF_INIT;
    def.clear_after = le32toh(all.head.clear_after);
    for (int i = 0; i < OPTIONS; i++) {
        const uint64_t bits = le64toh(all.head.options[i]);
        memcpy(option_of(&def, i), &bits, sizeof bits);
    }
    reorder(all.bricks, all.count);
    CW_TRY(cw_map_create(&def, out, error));
    return cw_map_set_bricks(*out, all.bricks, all.count, error);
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
