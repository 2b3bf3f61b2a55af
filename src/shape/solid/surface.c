#define CW_DOUBLE
#include "shape/solid/surface.h"

#include "math/vector.h"

static bool number_edges(cw_scratch *scratch, cw_surface *surface)
{
    /* Group corners by the lower vertex of their edge. */
    const cw_welded *mesh = surface->mesh;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *v = mesh->triangles[t];
        const bool distinct = v[0] != v[1] && v[1] != v[2] && v[2] != v[0];
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t lower = v[k] < v[(k + 1) % 3] ? v[k] : v[(k + 1) % 3];
            surface->edges[3 * t + k] = distinct ? lower : CW_NO_INDEX;
        }
        if (distinct)
            surface->open[surface->open_count++] = 2 * t;
    }
    cw_groups by_lower;
    uint32_t *latest = cw_scratch_take(scratch, mesh->vertex_count, sizeof *latest);
    if (!latest || !cw_group(scratch, surface->edges, 3 * (size_t)mesh->triangle_count,
                             mesh->vertex_count, &by_lower))
        return false;

    /* `latest` is one more than the last edge that was made to each upper vertex. */
    for (uint32_t lower = 0; lower < mesh->vertex_count; lower++) {
        const uint32_t earlier_edges = surface->edge_count;
        for (uint32_t i = by_lower.starts[lower]; i < by_lower.starts[lower + 1]; i++) {
            const uint32_t corner = by_lower.items[i];
            const uint32_t upper =
                cw_corner_vertex(mesh, corner, 0) ^ cw_corner_vertex(mesh, corner, 1) ^ lower;
            if (latest[upper] <= earlier_edges)
                latest[upper] = ++surface->edge_count;
            surface->edges[corner] = latest[upper] - 1;
        }
    }
    return true;
}

bool cw_surface_create(cw_scratch *scratch, const cw_welded *mesh, cw_surface *out)
{
    const size_t count = mesh->triangle_count;
    *out = (cw_surface){.mesh = mesh};
    out->edges = cw_scratch_take(scratch, 3 * count, sizeof *out->edges);
    out->sheets = cw_scratch_take(scratch, 2 * count, sizeof *out->sheets);
    out->open = cw_scratch_take(scratch, count, sizeof *out->open);

    cw_scratch local = {0};
    const bool ok = out->edges && out->sheets && out->open && number_edges(&local, out);
    cw_scratch_free(&local);
    out->uses = ok ? cw_scratch_take(scratch, out->edge_count, sizeof *out->uses) : NULL;
    return out->uses != NULL;
}

void cw_surface_tally(cw_surface *surface, const uint32_t *sides, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < 3; k++)
            surface->uses[surface->edges[sides[i] / 2 * 3 + k]] = (cw_edge_use){0};
    for (size_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t corner = sides[i] / 2 * 3 + k;
            cw_edge_use *use = &surface->uses[surface->edges[corner]];
            use->count++;
            use->corners ^= corner;
            use->balance += cw_corner_descends(surface->mesh, corner) == (sides[i] & 1) ? 1 : -1;
        }
    }
}

/* Drops the only triangle at `edge`, and so on at each edge that this leaves with one. An edge
 * comes down to one use only once, which bounds the stack. */
static void peel_from(cw_surface *surface, uint32_t edge, uint32_t *stack, bool *dropped)
{
    stack[0] = edge;
    for (size_t depth = 1; depth > 0;) {
        const cw_edge_use last = surface->uses[stack[--depth]];
        if (last.count != 1)
            continue;
        const uint32_t t = last.corners / 3;
        dropped[t] = true;
        for (uint32_t corner = 3 * t; corner < 3 * t + 3; corner++) {
            cw_edge_use *use = &surface->uses[surface->edges[corner]];
            use->corners ^= corner;
            if (--use->count == 1)
                stack[depth++] = surface->edges[corner];
        }
    }
}

bool cw_surface_peel(cw_surface *surface)
{
    cw_scratch scratch = {0};
    uint32_t *stack = cw_scratch_take(&scratch, surface->edge_count, sizeof *stack);
    bool *dropped = cw_scratch_take(&scratch, surface->mesh->triangle_count, sizeof *dropped);
    const bool ok = stack && dropped;
    if (ok) {
        cw_surface_tally(surface, surface->open, surface->open_count);
        for (size_t i = 0; i < surface->open_count; i++) {
            for (uint32_t k = 0; k < 3; k++) {
                const uint32_t edge = surface->edges[surface->open[i] / 2 * 3 + k];
                if (surface->uses[edge].count == 1)
                    peel_from(surface, edge, stack, dropped);
            }
        }
        size_t kept = 0;
        for (size_t i = 0; i < surface->open_count; i++)
            if (!dropped[surface->open[i] / 2])
                surface->open[kept++] = surface->open[i];
        surface->open_count = kept;
    }
    cw_scratch_free(&scratch);
    return ok;
}

void cw_surface_link(cw_surface *surface, const uint32_t *sides, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        surface->sheets[sides[i]] = sides[i];
        surface->sheets[sides[i] ^ 1] = sides[i] ^ 1;
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t t = sides[i] / 2;
        for (uint32_t corner = 3 * t; corner < 3 * t + 3; corner++) {
            const cw_edge_use *use = &surface->uses[surface->edges[corner]];
            const uint32_t other = use->corners ^ corner;
            if (use->count != 2 || other > corner)
                continue;
            /* Sides that agree run along their edge in opposite directions. */
            const bool disagree = cw_corner_descends(surface->mesh, corner) ==
                                  cw_corner_descends(surface->mesh, other);
            cw_sets_join(surface->sheets, 2 * t, other / 3 * 2 + disagree);
            cw_sets_join(surface->sheets, 2 * t + 1, other / 3 * 2 + !disagree);
        }
    }
}

double cw_sides_volume(const cw_welded *mesh, const uint32_t *sides, size_t count,
                       const double apex[3], double *error_upper)
{
    /* A cone's terms take 8 roundings each, and adding it rounds the sum once. */
    double sum = 0, roundings = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *v = mesh->triangles[sides[i] / 2];
        const vec a = vec_between(mesh->vertices[v[0]], apex);
        const vec b = vec_between(mesh->vertices[v[1]], mesh->vertices[v[0]]);
        const vec c = vec_between(mesh->vertices[v[2]], mesh->vertices[v[0]]);
        const double cone = vec_dot(a, vec_cross(b, c));
        sum += sides[i] & 1 ? -cone : cone;
        roundings += 8 * vec_size(a) * vec_size(b) * vec_size(c) + fabs(sum);
    }
    if (error_upper)
        *error_upper = 2 * CW_DOUBLE_ROUNDOFF * roundings;
    return sum;
}
