#include "io/mesh/soup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

cw_status cw_soup_append(cw_soup *soup, cw_list *list, const void *item, size_t size)
{
    if (list->count == list->room) {
        const size_t room = list->room ? 2 * list->room : 16;
        void *items = realloc(list->items, room * size);
        if (!items)
            return CW_SOUP_OUT_OF_MEMORY(soup);
        list->items = items;
        list->room = room;
    }
    memcpy((char *)list->items + size * list->count++, item, size);
    return CW_OK;
}

cw_status cw_soup_check_counts(cw_soup *soup, uint64_t vertex_count, uint64_t triangle_count)
{
    if (triangle_count > CW_MAX_TRIANGLES)
        return CW_SOUP_FAIL(soup, CW_ERROR_LIMIT, "the mesh is past the limit of %d triangles",
                            CW_MAX_TRIANGLES);
    if (vertex_count > CW_MAX_VERTICES)
        return CW_SOUP_FAIL(soup, CW_ERROR_LIMIT, "the mesh is past the limit of %d vertices",
                            CW_MAX_VERTICES);
    return CW_OK;
}

cw_status cw_soup_add_vertex(cw_soup *soup, const double point[3])
{
    if (soup->cloud && !(isfinite(point[0]) && isfinite(point[1]) && isfinite(point[2])))
        return CW_OK;
    for (int i = 0; i < 3; i++) {
        if (!isfinite(point[i]))
            return CW_SOUP_MALFORMED(soup, "vertex %zu has a coordinate that is not finite (%g)",
                                     soup->vertices.count, point[i]);
        if (fabs(point[i]) > CW_MAX_COORDINATE)
            return CW_SOUP_FAIL(soup, CW_ERROR_LIMIT, "the coordinate %g is past the limit of %g",
                                point[i], CW_MAX_COORDINATE);
    }
    CW_TRY(cw_soup_check_counts(soup, soup->vertices.count + 1, 0));
    return cw_soup_append(soup, &soup->vertices, point, sizeof(double[3]));
}

cw_status cw_soup_add_corner(cw_soup *soup, uint32_t vertex)
{
    if (soup->corner_count == 0)
        soup->first_corner = vertex;
    const uint32_t triangle[3] = {soup->first_corner, soup->last_corner, vertex};
    soup->last_corner = vertex;
    if (++soup->corner_count < 3)
        return CW_OK;
    CW_TRY(cw_soup_check_counts(soup, 0, soup->triangles.count + 1));
    return cw_soup_append(soup, &soup->triangles, triangle, sizeof triangle);
}

cw_status cw_soup_end_face(cw_soup *soup)
{
    while (soup->corner_count == 1 || soup->corner_count == 2)
        CW_TRY(cw_soup_add_corner(soup, soup->last_corner));
    const uint32_t corner_count = soup->corner_count;
    soup->corner_count = 0;
    if (corner_count <= 3)
        return CW_OK;
    const cw_fan fan = {(uint32_t)soup->triangles.count - (corner_count - 2), corner_count};
    return cw_soup_append(soup, &soup->fans, &fan, sizeof fan);
}

static cw_status add_face(cw_soup *soup, size_t first, const uint32_t *corners, size_t count)
{
    for (size_t i = 0; i < count; i++)
        CW_TRY(cw_soup_add_corner(soup, (uint32_t)first + corners[i]));
    return cw_soup_end_face(soup);
}

size_t cw_run_triangle_count(cw_run_kind kind, size_t count)
{
    switch (kind) {
    case CW_RUN_POINTS:
    case CW_RUN_LINE_LOOP:
        return count;
    case CW_RUN_LINES:
        return count / 2;
    case CW_RUN_LINE_STRIP:
        return count > 1 ? count - 1 : count;
    case CW_RUN_TRIANGLES:
        return count / 3;
    default:
        return count > 2 ? count - 2 : count > 0;
    }
}

/* Adds a run's point, segment or triangle number `i`. */
static cw_status add_piece(cw_soup *soup, cw_run_kind kind, size_t first, const uint32_t *corners,
                           size_t count, size_t i)
{
    switch (kind) {
    case CW_RUN_POINTS:
        return add_face(soup, first, corners + i, 1);
    case CW_RUN_LINES:
        return add_face(soup, first, corners + 2 * i, 2);
    case CW_RUN_LINE_LOOP:
    case CW_RUN_LINE_STRIP:
        return add_face(soup, first, (uint32_t[]){corners[i], corners[(i + 1) % count]}, 2);
    case CW_RUN_TRIANGLES:
        return add_face(soup, first, corners + 3 * i, 3);
    case CW_RUN_STRIP:
        return add_face(soup, first,
                        (uint32_t[]){corners[i + i % 2], corners[i + 1 - i % 2], corners[i + 2]},
                        3);
    default:
        return add_face(soup, first, (uint32_t[]){corners[0], corners[i + 1], corners[i + 2]}, 3);
    }
}

cw_status cw_soup_add_run(cw_soup *soup, cw_run_kind kind, size_t first, const uint32_t *corners,
                          size_t count)
{
    if (kind == CW_RUN_POLYGON || (count < 3 && (kind == CW_RUN_STRIP || kind == CW_RUN_FAN)))
        return add_face(soup, first, corners, count);
    for (size_t i = 0; i < cw_run_triangle_count(kind, count); i++)
        CW_TRY(add_piece(soup, kind, first, corners, count, i));
    return CW_OK;
}

cw_mesh_def cw_soup_mesh(const cw_soup *soup)
{
    cw_mesh_def mesh = CW_MESH_DEF_INIT;
    mesh.vertices = soup->vertices.items;
    mesh.vertex_count = soup->vertices.count;
    mesh.triangles = soup->triangles.items;
    mesh.triangle_count = soup->triangles.count;
    mesh.uncertainty = soup->uncertainty;
    return mesh;
}

void cw_soup_free(cw_soup *soup)
{
    free(soup->vertices.items);
    free(soup->triangles.items);
    free(soup->fans.items);
}
