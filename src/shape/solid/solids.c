#include "shape/solid/solids.h"

#include "base/fail.h"
#include "shape/solid/cavities.h"
#include "shape/solid/cracks.h"
#include "shape/solid/open.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct builder {
    const cw_welded *mesh;
    cw_box_frame frame;
    cw_shells found;
    size_t exact_count; /* the first shells: those without stitches */
    cw_stitches stitches;
    cw_list probe_triangles; /* the first of each connected part */
    const double *open_cracks;
    uint32_t open_count;
    uint32_t *places;   /* by vertex, one more than its index in the block; 0 if not there */
    cw_box_item *items; /* room for those of any one tree */
    cw_box_forest forest;
    cw_scratch scratch;
    cw_solid_set *solids;
} builder;

static const uint32_t *corners_of(const builder *build, uint32_t side)
{
    const uint32_t t = side / 2, count = build->mesh->triangle_count;
    return t < count ? build->mesh->triangles[t] : build->stitches.at[t - count].corners;
}

static bool choose_probes(builder *build)
{
    const cw_welded *mesh = build->mesh;
    uint32_t *parts = cw_sets_create(&build->scratch, mesh->vertex_count);
    bool *probed = cw_scratch_take(&build->scratch, mesh->vertex_count, sizeof *probed);
    if (!parts || !probed)
        return false;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        cw_sets_join(parts, mesh->triangles[t][0], mesh->triangles[t][1]);
        cw_sets_join(parts, mesh->triangles[t][0], mesh->triangles[t][2]);
    }
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t part = cw_set_of(parts, mesh->triangles[t][0]);
        if (!probed[part] && !cw_list_push(&build->probe_triangles, t))
            return false;
        probed[part] = true;
    }
    return true;
}

/* Makes the block, all but its nodes, and puts in the vertices that shells use. */
static bool start_block(builder *build)
{
    const cw_welded *mesh = build->mesh;
    const cw_shells *found = &build->found;
    uint32_t *places = cw_scratch_take(&build->scratch, mesh->vertex_count, sizeof *places);
    /* No shell has a triangle or a stitch twice, and there are fewer shells and probes than those.
     */
    build->items = cw_scratch_take(&build->scratch, mesh->triangle_count + build->stitches.count,
                                   sizeof *build->items);
    if (!places || !build->items)
        return false;
    build->places = places;
    uint32_t vertex_count = 0;
    for (size_t i = 0; i < found->sides.count; i++) {
        const uint32_t *corners = corners_of(build, found->sides.at[i]);
        for (int k = 0; k < 3; k++)
            if (!places[corners[k]])
                places[corners[k]] = ++vertex_count;
    }

    /* Arrays with doubles come first, which keeps each one aligned. */
    const uint64_t vertices = sizeof(cw_solid_set);
    const uint64_t open_cracks = vertices + vertex_count * sizeof(double[3]);
    const uint64_t probes = open_cracks + build->open_count * sizeof(double);
    const uint64_t shells = probes + build->probe_triangles.count * sizeof(cw_probe);
    const uint64_t triangles = shells + found->count * sizeof(cw_shell);
    const uint64_t nodes = triangles + found->sides.count * sizeof(uint32_t[3]);
    cw_solid_set *solids = build->solids = calloc(1, nodes);
    if (!solids)
        return false;
    *solids = (cw_solid_set){.open_count = build->open_count,
                             .vertices = vertices,
                             .open_cracks = open_cracks,
                             .probes = probes,
                             .triangles = triangles,
                             .shells = shells,
                             .nodes = nodes};
    memcpy(solids->origin, build->frame.origin, sizeof solids->origin);
    for (uint32_t i = 0; i < build->open_count; i++)
        CW_SOLIDS_ARRAY(double, solids, open_cracks)[i] = build->open_cracks[i];
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        if (places[v])
            memcpy(CW_SOLIDS_ARRAY(double, solids, vertices) + 3 * (size_t)(places[v] - 1),
                   mesh->vertices[v], sizeof(double[3]));
    return true;
}

static bool add_probes(builder *build)
{
    const cw_welded *mesh = build->mesh;
    const cw_list *chosen = &build->probe_triangles;
    for (size_t i = 0; i < chosen->count; i++) {
        const double *point = mesh->vertices[mesh->triangles[chosen->at[i]][0]];
        build->items[i] =
            (cw_box_item){cw_box_around(&build->frame, point, point, point), chosen->at[i]};
    }
    if (!cw_forest_add(&build->forest, build->items, chosen->count, 0, &build->solids->probe_tree))
        return false;

    cw_probe *probes = CW_SOLIDS_ARRAY(cw_probe, build->solids, probes);
    for (size_t i = 0; i < chosen->count; i++) {
        const uint32_t t = build->items[i].id;
        memcpy(probes[i].point, mesh->vertices[mesh->triangles[t][0]], sizeof probes[i].point);
        probes[i].piece = mesh->source[t];
    }
    return true;
}

static bool add_shell(builder *build, const cw_found_shell *found, cw_shell *shell)
{
    const cw_welded *mesh = build->mesh;
    for (uint32_t i = 0; i < found->count; i++) {
        const uint32_t side = build->found.sides.at[found->first + i];
        const uint32_t *v = corners_of(build, side);
        build->items[i] = (cw_box_item){cw_box_around(&build->frame, mesh->vertices[v[0]],
                                                      mesh->vertices[v[1]], mesh->vertices[v[2]]),
                                        side};
    }
    if (!cw_forest_add(&build->forest, build->items, found->count, found->first, &shell->triangles))
        return false;

    uint32_t *out = CW_SOLIDS_ARRAY(uint32_t, build->solids, triangles) + 3 * (size_t)found->first;
    for (uint32_t i = 0; i < found->count; i++) {
        const uint32_t side = build->items[i].id;
        for (uint32_t k = 0; k < 3; k++)
            *out++ = build->places[corners_of(build, side)[side & 1 ? 2 - k : k]] - 1;
    }
    shell->fill = found->facing == CW_FACING_NONE ? CW_FILL_ODD : CW_FILL_NONZERO;
    shell->crack = found->crack;
    shell->host_crack = INFINITY;
    return true;
}

static cw_box_item item_of(const builder *build, uint32_t shell)
{
    const cw_shell *shells = CW_SOLIDS_ARRAY(const cw_shell, build->solids, shells);
    return (cw_box_item){build->forest.nodes[shells[shell].triangles.root].box, shell};
}

/* Makes a tree of each shell's cavities. */
static bool add_cavity_trees(builder *build, const uint32_t *hosts)
{
    const size_t count = build->found.count;
    cw_shell *shells = CW_SOLIDS_ARRAY(cw_shell, build->solids, shells);
    cw_groups by_host;
    if (!cw_group(&build->scratch, hosts, count, count + 1, &by_host))
        return false;
    for (size_t host = 0; host < count; host++) {
        const uint32_t size = by_host.starts[host + 1] - by_host.starts[host];
        for (uint32_t i = 0; i < size; i++) {
            const uint32_t member = by_host.items[by_host.starts[host] + i];
            build->items[i] = item_of(build, member);
            shells[member].fill = CW_FILL_NEGATIVE;
            shells[member].host_crack = shells[host].crack;
        }
        if (!cw_forest_add_by_id(&build->forest, build->items, size, &shells[host].cavities))
            return false;
    }
    return true;
}

/* Makes a tree of the shells that are solids under some tolerance. */
static bool add_solid_tree(builder *build)
{
    cw_solid_set *solids = build->solids;
    const cw_shell *shells = CW_SOLIDS_ARRAY(const cw_shell, solids, shells);
    size_t count = 0;
    for (uint32_t i = 0; i < build->found.count; i++) {
        if (shells[i].host_crack <= shells[i].crack)
            continue;
        build->items[count++] = item_of(build, i);
        solids->solid_count += i < build->exact_count;
        solids->stitched_count += i >= build->exact_count;
    }
    return cw_forest_add_by_id(&build->forest, build->items, count, &solids->solid_tree);
}

static bool append_nodes(builder *build)
{
    const size_t size = build->forest.count * sizeof(cw_box_node);
    cw_solid_set *solids = realloc(build->solids, build->solids->nodes + size);
    if (!solids)
        return false;
    build->solids = solids;
    solids->bytes = solids->nodes + size;
    memcpy(CW_SOLIDS_ARRAY(cw_box_node, solids, nodes), build->forest.nodes, size);
    return true;
}

static cw_status find_shells(builder *build)
{
    const cw_welded *mesh = build->mesh;
    CW_TRY(cw_shells_find(mesh, &build->found));
    build->exact_count = build->found.count;
    double *cracks = cw_scratch_take(&build->scratch, mesh->triangle_count, sizeof *cracks);
    if (!cracks)
        return CW_ERROR_MEMORY;
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        cracks[t] = INFINITY;
    for (size_t i = 0; i < build->found.sides.count; i++)
        cracks[build->found.sides.at[i] / 2] = 0;
    build->open_cracks = cw_open_shells_find(&build->scratch, mesh, cracks, &build->open_count);
    if (build->open_cracks && build->open_count > 0) {
        CW_TRY(cw_cracks_close(mesh, &build->frame, &build->found, &build->stitches, cracks));
        build->open_cracks = cw_open_shells_find(&build->scratch, mesh, cracks, &build->open_count);
    }
    return build->open_cracks ? CW_OK : CW_ERROR_MEMORY;
}

/* Stitched shells are nested among themselves, so they take nothing from an exact solid. */
static cw_status find_cavities(const builder *build, uint32_t *hosts)
{
    const cw_shells *found = &build->found;
    const cw_box_node *nodes = build->forest.nodes;
    CW_TRY(
        cw_cavities_find(build->solids, nodes, &build->frame, found, 0, build->exact_count, hosts));
    const cw_status status = cw_cavities_find(build->solids, nodes, &build->frame, found,
                                              build->exact_count, found->count, hosts);
    return status == CW_ERROR_LIMIT ? CW_OK : status;
}

static cw_status build_block(builder *build, bool surfaces)
{
    const cw_shells *found = &build->found;
    if (!surfaces)
        CW_TRY(find_shells(build));
    uint32_t *hosts = cw_scratch_take(&build->scratch, found->count, sizeof *hosts);
    if (!hosts || !choose_probes(build) || !start_block(build) || !add_probes(build))
        return CW_ERROR_MEMORY;
    for (size_t i = 0; i < found->count; i++)
        if (!add_shell(build, &found->at[i], CW_SOLIDS_ARRAY(cw_shell, build->solids, shells) + i))
            return CW_ERROR_MEMORY;
    CW_TRY(find_cavities(build, hosts));
    return add_cavity_trees(build, hosts) && add_solid_tree(build) && append_nodes(build)
               ? CW_OK
               : CW_ERROR_MEMORY;
}

cw_status cw_solids_build(const cw_welded *mesh, bool surfaces, cw_solid_set **out, cw_error *error)
{
    builder build = {.mesh = mesh, .frame = cw_box_frame_of(mesh)};
    const cw_status status = build_block(&build, surfaces);
    cw_shells_free(&build.found);
    free(build.stitches.at);
    free(build.probe_triangles.at);
    free(build.forest.nodes);
    cw_scratch_free(&build.scratch);
    *out = status == CW_OK ? build.solids : NULL;
    if (status == CW_OK)
        return CW_OK;

    free(build.solids);
    if (status == CW_ERROR_MEMORY)
        return CW_OUT_OF_MEMORY(error, "finding the solids of a mesh");
    return CW_FAIL(error, CW_ERROR_LIMIT,
                   "the mesh's closed shells are too tangled or too deeply nested to sort out "
                   "within the work limit; split the mesh, or use it as surfaces");
}

double cw_solids_widest_crack(const cw_solid_set *solids, double tolerance)
{
    if (!solids || solids->stitched_count == 0)
        return 0;
    const cw_shell *shells = CW_SOLIDS_ARRAY(const cw_shell, solids, shells);
    double widest = 0;
    for (size_t i = 0; i < (solids->triangles - solids->shells) / sizeof *shells; i++)
        if (shells[i].crack <= tolerance)
            widest = fmax(widest, shells[i].crack);
    return widest;
}
