#include <clearway/cloud_file.h>

#include "io/cloud/cloud.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    MAX_HEADER_BYTES = 1 << 16
};

bool cw_cloud_file_is_cloud(const char *file)
{
    if (!file)
        return false;
    if (!CW_HAS_EXTENSION(file, ".ply"))
        return CW_HAS_EXTENSION(file, ".pcd");
    /* Looking into a pipe would take its start from the reader that follows. */
    struct stat about;
    FILE *stream = stat(file, &about) == 0 && S_ISREG(about.st_mode) ? fopen(file, "rbe") : NULL;
    if (!stream)
        return false;
    char start[MAX_HEADER_BYTES + 1];
    const cw_file header = {file, start, fread(start, 1, MAX_HEADER_BYTES, stream)};
    (void)fclose(stream);
    start[header.size] = '\0';
    return cw_ply_is_cloud(&header);
}

/* The caller frees `soup`, even on failure. */
static cw_status read_points(const char *path, cw_soup *soup, cw_error *error)
{
    cw_file file;
    CW_TRY(cw_file_read(path, &file, error));
    *soup = (cw_soup){.lines = cw_lines_of(&file), .error = error, .cloud = true};
    const cw_status status =
        file.size == 0                   ? CW_SOUP_MALFORMED(soup, "no points: the file is empty")
        : CW_HAS_EXTENSION(path, ".pcd") ? cw_read_pcd(soup)
        : CW_HAS_EXTENSION(path, ".ply")
            ? cw_read_ply(&file, soup)
            : CW_SOUP_FAIL(soup, CW_ERROR_UNSUPPORTED,
                           "unknown cloud format: the name must end in .pcd or .ply");
    cw_file_free(&file);
    soup->lines = (cw_lines){.path = path};
    return status;
}

static cw_status make_shape(cw_soup *soup, double radius, cw_shape **out)
{
    const double *points = soup->vertices.items;
    const size_t count = soup->vertices.count;
    if (count == 0)
        return CW_SOUP_MALFORMED(soup, "the cloud has no points that are finite");
    if (count > CW_MAX_TRIANGLES)
        return CW_SOUP_FAIL(soup, CW_ERROR_LIMIT, "the cloud is past the limit of %d points",
                            CW_MAX_TRIANGLES);
    double *radii = radius > 0 ? NULL : malloc(count * sizeof *radii);
    if (radius == 0 && !radii)
        return CW_SOUP_OUT_OF_MEMORY(soup);
    const cw_points_def def = {.struct_size = sizeof def,
                               .doubles = points,
                               .count = count,
                               .radius = radius,
                               .radii = radii,
                               .radius_guessed = radius == 0};
    cw_status status = radii ? cw_cloud_radii(points, count, radii, soup->error) : CW_OK;
    if (status == CW_OK)
        status = cw_shape_create_points(&def, out, soup->error);
    if (status != CW_OK)
        cw_lines_locate(&soup->lines, soup->error);
    free(radii);
    return status;
}

cw_status cw_cloud_file_load(const char *file, double radius, cw_shape **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the shape is NULL");
    *out = NULL;
    if (!(radius >= 0 && radius <= CW_MAX_COORDINATE))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the points' radius must be from 0 to %g",
                       CW_MAX_COORDINATE);
    cw_soup soup = {0};
    cw_status status = read_points(file, &soup, error);
    if (status == CW_OK)
        status = make_shape(&soup, radius, out);
    cw_soup_free(&soup);
    return status;
}
