/* Building a large world: time and memory, against FCL's tree for the same mesh. */
#include "peer.h"
#include "support/random.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROUND_RING = 50,
    ROUND_TUBE = 20,
    RING_VERTICES = ROUND_RING * ROUND_TUBE
};

typedef struct cost {
    double wall_seconds;
    double cpu_seconds;
    double bytes;
} cost;

/* A closed ring of random size, place and attitude, in a cube of side 100. */
static void place_ring(uint64_t *seed, double *vertices)
{
    const double radius = random_between(seed, 1, 5);
    double centre[3];
    double mirror[3];
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = random_between(seed, 0, 100);
    random_unit(seed, 3, mirror);
    for (int i = 0; i < RING_VERTICES; i++) {
        const int section = i / ROUND_TUBE;
        const double along = 2 * M_PI * section / ROUND_RING;
        const double round = 2 * M_PI * (i % ROUND_TUBE) / ROUND_TUBE;
        const double out = radius * (1 + cos(round) / 4);
        const double v[3] = {out * cos(along), out * sin(along), radius * sin(round) / 4};
        const double height = v[0] * mirror[0] + v[1] * mirror[1] + v[2] * mirror[2];
        for (int axis = 0; axis < 3; axis++)
            *vertices++ = centre[axis] + 2 * height * mirror[axis] - v[axis];
    }
}

static void join_ring(uint32_t first, uint32_t *corners)
{
    for (uint32_t i = 0; i < RING_VERTICES; i++) {
        const uint32_t beside = i - i % ROUND_TUBE + (i + 1) % ROUND_TUBE;
        const uint32_t ahead = (i + ROUND_TUBE) % RING_VERTICES;
        const uint32_t across = (beside + ROUND_TUBE) % RING_VERTICES;
        const uint32_t two_triangles[6] = {i, ahead, across, i, across, beside};
        for (int k = 0; k < 6; k++)
            *corners++ = first + two_triangles[k];
    }
}

static cost spent_so_far(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (cost){bench_wall_seconds(), bench_process_seconds(), heap.uordblks + heap.hblkhd};
}

/* Prints what was spent since `began`, and returns the CPU time. It is compared with
 * `peer_seconds` if that is positive. */
static double report(const char *name, cost began, const cw_mesh_def *mesh, double peer_seconds)
{
    const cost now = spent_so_far();
    const double seconds = now.cpu_seconds - began.cpu_seconds;
    printf("| %-18s | %6.2f | %5.2f | %16.0f |", name, now.wall_seconds - began.wall_seconds,
           seconds, (now.bytes - began.bytes) / mesh->triangle_count);
    if (peer_seconds > 0)
        printf(" %18.2f |\n", seconds / peer_seconds);
    else
        printf(" %18s |\n", "");
    return seconds;
}

static void build_world(const char *name, const cw_mesh_def *mesh, double peer_seconds)
{
    cw_shape *shape = NULL;
    cw_world *world = NULL;
    const cost began = spent_so_far();
    MUST(cw_shape_create_mesh(mesh, &shape, &error));
    MUST(cw_world_create(&world, &error));
    MUST(cw_world_add(world, "rings", shape, NULL, &error));
    report(name, began, mesh, peer_seconds);
    cw_world_release(world);
    cw_shape_release(shape);
}

int main(int argc, char **argv)
{
    const bench_options options =
        bench_begin(argc, argv, "Building a large world", "triangles", 1000000);
    const size_t rings = 1 + (options.count - 1) / (2 * RING_VERTICES);
    cw_mesh_def mesh = CW_MESH_DEF_INIT;
    mesh.vertex_count = rings * RING_VERTICES;
    mesh.triangle_count = 2 * mesh.vertex_count;
    double *vertices = bench_allocate(mesh.vertex_count, 3 * sizeof *vertices);
    uint32_t *triangles = bench_allocate(mesh.triangle_count, 3 * sizeof *triangles);
    uint64_t seed = 1;
    for (size_t first = 0; first < mesh.vertex_count; first += RING_VERTICES) {
        place_ring(&seed, vertices + 3 * first);
        join_ring((uint32_t)first, triangles + 6 * first);
    }
    mesh.vertices = vertices;
    mesh.triangles = triangles;

    printf("One mesh of %zu closed rings. Bytes are the heap's growth, once built.\n\n"
           "| Tree               | Wall s | CPU s | Bytes a triangle | CPU time, of FCL's |\n"
           "|--------------------|--------|-------|------------------|--------------------|\n",
           rings);
    double peer_seconds = 0;
    if (!options.alone) {
        const cost began = spent_so_far();
        peer_tree *tree = peer_tree_create(&mesh);
        peer_seconds = report("FCL, OBBRSS", began, &mesh, 0);
        peer_tree_destroy(tree);
    }
    build_world("Clearway, solids", &mesh, peer_seconds);
    mesh.surfaces = true;
    build_world("Clearway, surfaces", &mesh, peer_seconds);
    free(vertices);
    free(triangles);
    return 0;
}
