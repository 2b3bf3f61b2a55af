/* A cloud of points to a shape: time, peak memory and the speed of queries, against the general
 * builder of trees, which is how version 0.1.0 made every cloud. */
#include "bench.h"
#include "support/random.h"

#include <clearway/cloud_file.h>
#include <clearway/inspect.h>

#include <glob.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COLUMNS = 640,
    BUILDS = 9,
    MOTIONS = 4000,
    ROUNDS = 3
};

#define RADIUS 0.005

typedef struct cloud {
    float (*points)[3];
    size_t count;
} cloud;

typedef struct cost {
    double seconds, bytes; /* of building; the bytes are the peak, for each point */
    double query_seconds;
} cost;

/* What a noisy depth camera sees of a room's corner, with a ball in it. */
static cloud render_room(size_t count)
{
    static const double walls[3][3] = {{0.27, 0.04, 0.25}, {-0.3, 0.03, 0.22}, {0, 0.8, 0.15}};
    static const double ball[3] = {0.1, 0.3, 1.6};
    const cloud room = {bench_allocate(count, sizeof *room.points), count};
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++) {
        const size_t row = i / COLUMNS;
        const double ray[3] = {(double)(i % COLUMNS) / 525 - 0.6,
                               0.9 * ((double)row * COLUMNS / (double)count - 0.5), 1};
        double depth = INFINITY;
        for (int k = 0; k < 3; k++) {
            const double inverse = walls[k][0] * ray[0] + walls[k][1] * ray[1] + walls[k][2];
            depth = inverse > 0 ? fmin(depth, 1 / inverse) : depth;
        }
        const double squared = ray[0] * ray[0] + ray[1] * ray[1] + 1;
        const double along = (ball[0] * ray[0] + ball[1] * ray[1] + ball[2]) / squared;
        const double inside = along * along - (2.66 - 0.09) / squared;
        depth = (inside > 0 ? along - sqrt(inside) : depth) + random_between(&seed, -0.002, 0.002);
        for (int k = 0; k < 3; k++)
            room.points[i][k] = (float)(depth * ray[k]);
    }
    return room;
}

static void shuffle(cloud *c)
{
    uint64_t seed = 2;
    for (size_t i = c->count - 1; i > 0; i--) {
        const size_t other = (size_t)random_between(&seed, 0, (double)i);
        for (int k = 0; k < 3; k++) {
            const float swapped = c->points[i][k];
            c->points[i][k] = c->points[other][k];
            c->points[other][k] = swapped;
        }
    }
}

static double resident_bytes(const char *key)
{
    FILE *status = fopen("/proc/self/status", "r");
    double kibibytes = NAN;
    for (char line[256]; status && fgets(line, sizeof line, status);)
        if (strncmp(line, key, strlen(key)) == 0)
            kibibytes = strtod(line + strlen(key), NULL);
    if (status)
        (void)fclose(status);
    return 1024 * kibibytes;
}

/* Returns the memory in use, from which the peak is now counted. */
static double reset_peak(void)
{
    malloc_trim(0);
    FILE *control = fopen("/proc/self/clear_refs", "w");
    if (!control || fputs("5", control) < 0 || fclose(control) != 0)
        return NAN;
    return resident_bytes("VmRSS:");
}

/* The other sign of a quaternion is the same attitude, but takes the general builder. */
static cw_primitive *spheres_of(const cloud *c, double qw)
{
    cw_primitive *spheres = bench_allocate(c->count, sizeof *spheres);
    for (size_t i = 0; i < c->count; i++) {
        const float *p = c->points[i];
        spheres[i] = (cw_primitive){CW_PRIMITIVE_SPHERE, {RADIUS}, {p[0], p[1], p[2], 0, 0, 0, qw}};
    }
    return spheres;
}

/* Builds from `spheres`, or without them from the points. Each build faults its memory in anew. */
static cw_shape *build(const cloud *c, const cw_primitive *spheres, size_t builds, cost *spent)
{
    cw_points_def def = CW_POINTS_DEF_INIT;
    def.floats = c->points[0];
    def.count = c->count;
    def.radius = RADIUS;
    cw_shape *shape = NULL;
    double seconds[BUILDS];
    for (size_t i = 0; i < builds; i++) {
        cw_shape_release(shape);
        const double before = reset_peak(), began = bench_thread_seconds();
        MUST(spheres ? cw_shape_create_primitives(spheres, c->count, &shape, &error)
                     : cw_shape_create_points(&def, &shape, &error));
        seconds[i] = bench_thread_seconds() - began;
        spent->bytes = (resident_bytes("VmHWM:") - before) / (double)c->count;
    }
    spent->seconds = bench_median(seconds, builds);
    return shape;
}

static cw_checker *checker_of(cw_shape *obstacle)
{
    const cw_primitive hand[] = {{CW_PRIMITIVE_BOX, {0.1, 0.06, 0.04}, CW_POSE_IDENTITY},
                                 {CW_PRIMITIVE_CAPSULE, {0.02, 0.15}, {0, 0, 0.1, 0, 0, 0, 1}}};
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    cw_robot *robot = NULL;
    cw_world *world = NULL;
    cw_checker *checker = NULL;
    MUST(cw_shape_create_primitives(hand, 2, &def.shape, &error));
    MUST(cw_robot_create_rigid(&def, &robot, &error));
    MUST(cw_world_create(&world, &error));
    MUST(cw_world_add(world, "cloud", obstacle, NULL, &error));
    MUST(cw_checker_create(robot, world, NULL, &checker, &error));
    cw_shape_release(def.shape);
    cw_shape_release(obstacle);
    cw_robot_release(robot);
    cw_world_release(world);
    return checker;
}

/* Each turns at random, and has both its ends within 25 cm of one point. */
static double *motions_near(const cloud *c)
{
    double *motions = bench_allocate(MOTIONS, MOTION * sizeof *motions);
    uint64_t seed = 3;
    for (size_t i = 0; i < MOTIONS; i++) {
        const float *point = c->points[(size_t)random_between(&seed, 0, (double)c->count - 1)];
        for (double *pose = motions + i * MOTION; pose < motions + (i + 1) * MOTION; pose += POSE) {
            for (int k = 0; k < 3; k++)
                pose[k] = point[k] + random_between(&seed, -0.25, k < 2 ? 0.25 : -0.1);
            random_unit(&seed, 4, pose + 3);
        }
    }
    return motions;
}

static void time_queries(const cloud *c, cw_shape *shapes[2], cost *spent[2])
{
    double *motions = motions_near(c);
    cw_checker *checkers[2] = {checker_of(shapes[0]), checker_of(shapes[1])};
    cw_verdict verdicts[MOTIONS];
    spent[0]->query_seconds = spent[1]->query_seconds = INFINITY;
    for (int i = 0; i < 2 * ROUNDS; i++)
        spent[i % 2]->query_seconds =
            fmin(spent[i % 2]->query_seconds,
                 bench_prove_motions(checkers[i % 2], motions, MOTIONS, verdicts) / MOTIONS);
    cw_checker_destroy(checkers[0]);
    cw_checker_destroy(checkers[1]);
    free(motions);
}

static void compare(const char *name, const cloud *c)
{
    cost general, listed, ours;
    cw_primitive *turned = spheres_of(c, -1), *plain = spheres_of(c, 1);
    cw_shape_release(build(c, plain, BUILDS, &listed));
    cw_shape *shapes[2] = {build(c, turned, 1, &general), build(c, NULL, BUILDS, &ours)};
    time_queries(c, shapes, (cost *[]){&general, &ours});
    printf("| %s | %zu | %.0f, %.0f B | %.1f, %.0f B | %.1fx | %.1fx | %.1f, %.1f |\n", name,
           c->count, 1e3 * general.seconds, general.bytes, 1e3 * ours.seconds, ours.bytes,
           general.seconds / ours.seconds, general.seconds / listed.seconds,
           1e6 * general.query_seconds, 1e6 * ours.query_seconds);
    free(turned);
    free(plain);
}

static void compare_file(const char *path)
{
    cw_shape *shape = NULL;
    double seconds[2];
    for (int guess = 0; guess < 2; guess++) {
        cw_shape_release(shape);
        const double began = bench_process_seconds();
        MUST(cw_cloud_file_load(path, guess ? 0 : RADIUS, &shape, &error));
        seconds[guess] = bench_process_seconds() - began;
    }
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(shape, &contents);
    const cloud c = {bench_allocate(contents.count, sizeof *c.points), contents.count};
    for (size_t i = 0; i < 3 * c.count; i++)
        c.points[i / 3][i % 3] = (float)contents.primitives[i / 3].pose[i % 3];
    cw_shape_release(shape);
    char name[256];
    (void)snprintf(name, sizeof name, "%.16s (loads in %.0f ms, or %.0f with guessed radii)",
                   basename(path), 1e3 * seconds[0], 1e3 * seconds[1]);
    compare(name, &c);
    free(c.points);
}

int main(int argc, char **argv)
{
    const bench_options options = bench_begin(argc, argv, "Point clouds", "points", 307200);
    printf("CPU time of one thread, and peak memory for each point.\n\n"
           "| Cloud | Points | General builder, ms | From points, ms | Faster | From primitives | "
           "A motion in each, us |\n|---|---|---|---|---|---|---|\n");
    cloud room = render_room(options.count);
    compare("room, organised", &room);
    shuffle(&room);
    compare("room, shuffled", &room);
    free(room.points);
    char pattern[4096];
    (void)snprintf(pattern, sizeof pattern, "%s/../depth/pcl/*.pcd", options.data);
    glob_t files = {0};
    (void)glob(pattern, 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        compare_file(files.gl_pathv[i]);
    globfree(&files);
    return 0;
}
