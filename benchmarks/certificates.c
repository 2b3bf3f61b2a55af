/* What lasting certificates save rrt-star and prm-star, as samples grow dense.
 *
 * The linker sends each planner's edges through here, so that the same ones are timed with
 * certificates (where they pay, growth included) and without. The lines that begin with a bar are
 * what scripts/plot-certificates draws. */
#include "bench.h"
#include "planners/core/prover.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DOF = 3,
    MOST_SIDES = 48,
    EDGES_A_REPLAY = 4096, /* single edges are too quick to time, so they are replayed in runs */
    SAMPLES_A_ROW = 60000, /* short runs are repeated up to about this, for their median */
    FEWEST_SAMPLES = 1000,
    SAMPLES_A_STRIDE = 50000 /* past this, only an even share of a batch is timed without */
};

static const double half_side = 50;

/* A prover beside the planner's, with a checker of its own. */
typedef struct shadow {
    cw_search search;
    cw_prover *prover;
    double seconds;
    uint64_t edges;
} shadow;

static struct {
    shadow with, without;
    size_t stride, waiting;
    uint32_t ends[EDGES_A_REPLAY][2];
    double states[EDGES_A_REPLAY][2][DOF];
} trial;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
__typeof__(cw_prover_edge_is_free) __real_cw_prover_edge_is_free, __wrap_cw_prover_edge_is_free;
__typeof__(cw_prover_check_edges) __real_cw_prover_check_edges, __wrap_cw_prover_check_edges;

static void replay(void)
{
    for (int side = 0; side < 2; side++) {
        shadow *timed = side ? &trial.with : &trial.without;
        timed->seconds -= bench_thread_seconds();
        for (size_t i = 0; i < trial.waiting; i++)
            __real_cw_prover_edge_is_free(timed->prover, trial.ends[i][0], trial.states[i][0],
                                          trial.ends[i][1], trial.states[i][1]);
        timed->seconds += bench_thread_seconds();
        timed->edges += trial.waiting;
    }
    trial.waiting = 0;
}

bool __wrap_cw_prover_edge_is_free(cw_prover *prover, uint32_t from_node, const double *from,
                                   uint32_t to_node, const double *to)
{
    trial.ends[trial.waiting][0] = from_node;
    trial.ends[trial.waiting][1] = to_node;
    memcpy(trial.states[trial.waiting][0], from, DOF * sizeof *from);
    memcpy(trial.states[trial.waiting][1], to, DOF * sizeof *to);
    if (++trial.waiting == EDGES_A_REPLAY)
        replay();
    return __real_cw_prover_edge_is_free(prover, from_node, from, to_node, to);
}

static void time_batch(shadow *timed, const cw_states *nodes, const uint32_t *ends, size_t count,
                       uint8_t *verdicts)
{
    timed->seconds -= bench_thread_seconds();
    __real_cw_prover_check_edges(timed->prover, nodes, ends, count, verdicts);
    timed->seconds += bench_thread_seconds();
    timed->edges += count;
}

void __wrap_cw_prover_check_edges(cw_prover *prover, const cw_states *nodes, const uint32_t *ends,
                                  size_t count, uint8_t *verdicts)
{
    (void)prover;
    time_batch(&trial.with, nodes, ends, count, verdicts);
    const size_t share = (count + trial.stride - 1) / trial.stride;
    uint8_t *ignored = bench_allocate(share + 1, 1);
    time_batch(&trial.without, nodes, ends, share, ignored);
    free(ignored);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* An upright, closed prism on an ellipse. */
static cw_shape *prism(uint32_t sides, double length, double width, double height)
{
    double vertices[2 * MOST_SIDES + 2][3] = {{0, 0, -height / 2}, {0, 0, height / 2}};
    uint32_t triangles[MOST_SIDES][4][3];
    for (uint32_t i = 0; i < sides; i++) {
        const uint32_t a = 2 + 2 * i, b = 2 + 2 * ((i + 1) % sides);
        const uint32_t slice[4][3] = {
            {0, b, a}, {1, a + 1, b + 1}, {a, b, b + 1}, {a, b + 1, a + 1}};
        memcpy(triangles[i], slice, sizeof slice);
        for (uint32_t top = 0; top < 2; top++) {
            vertices[a + top][0] = length / 2 * cos(2 * M_PI * i / sides);
            vertices[a + top][1] = width / 2 * sin(2 * M_PI * i / sides);
            vertices[a + top][2] = vertices[top][2];
        }
    }
    cw_mesh_def def = CW_MESH_DEF_INIT;
    def.vertices = vertices[0];
    def.vertex_count = 2 * (size_t)sides + 2;
    def.triangles = triangles[0][0];
    def.triangle_count = 4 * (size_t)sides;
    cw_shape *shape;
    MUST(cw_shape_create_mesh(&def, &shape, &error));
    return shape;
}

/* Rocks, strewn clear of the square's rim. The first is in the middle. */
static cw_world *scatter_rocks(int rocks, double radius)
{
    uint64_t seed = 1;
    cw_shape *rock = prism(MOST_SIDES, 2 * radius, radius, radius);
    cw_world *world;
    MUST(cw_world_create(&world, &error));
    for (int i = 0; i < rocks; i++) {
        const double spread = i ? half_side - 2 * radius : 0;
        double pose[POSE] = {0};
        char name[16];
        for (int k = 0; k < 2; k++)
            pose[k] = random_between(&seed, -spread, spread);
        random_unit(&seed, 4, pose + 3);
        (void)snprintf(name, sizeof name, "%d", i);
        MUST(cw_world_add(world, name, rock, pose, &error));
    }
    cw_shape_release(rock);
    return world;
}

static cw_checker *checker_on(cw_robot *robot, cw_world *world)
{
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.backend = CW_BACKEND_CPU;
    def.threads = 1;
    cw_checker *checker;
    MUST(cw_checker_create(robot, world, &def, &checker, &error));
    return checker;
}

static void begin_shadow(shadow *timed, cw_checker *checker, cw_certificate_use use)
{
    *timed = (shadow){.search = {.checker = checker}};
    MUST(cw_space_init(&timed->search.space, cw_checker_robot(checker), &error));
    for (int k = 0; k < 2; k++) {
        timed->search.space.coordinates[k].lower = -half_side;
        timed->search.space.coordinates[k].upper = half_side;
    }
    timed->prover = cw_prover_create(&timed->search, use);
    if (!timed->prover)
        bench_fail("out of memory");
}

/* Returns how many edges needed a traversal. */
static uint64_t end_shadow(shadow *timed)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(timed->search.checker, &info);
    cw_prover_destroy(timed->prover);
    cw_states_free(&timed->search.proofs.ends);
    cw_space_free(&timed->search.space);
    cw_checker_destroy(timed->search.checker);
    if (timed->search.status != CW_OK || timed->edges == 0)
        bench_fail("the planner's edges could not be checked");
    return info.motions;
}

typedef struct outcome {
    double edges, traversed;
    double without, with; /* seconds */
} outcome;

static outcome run(cw_robot *robot, cw_world *world, const char *planner, size_t samples)
{
    const double lower[DOF] = {-half_side, -half_side, 0}, upper[DOF] = {half_side, half_side, 0};
    /* The last two spread rrt-star's samples evenly, and make it keep them. */
    const cw_plan_parameter parameters[] = {
        {"samples", (double)samples}, {"informed", 0}, {"path_bias", 0}};
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.planner = planner;
    request.parameters = parameters;
    request.parameter_count = strcmp(planner, "rrt-star") == 0 ? 3 : 1;
    request.start = request.volume_lower = lower;
    request.goal = request.volume_upper = upper;
    request.time_limit = INFINITY;
    request.simplify = false;

    trial.stride = samples / SAMPLES_A_STRIDE + 1;
    begin_shadow(&trial.with, checker_on(robot, world), CW_CERTIFICATES_WHERE_THEY_PAY);
    begin_shadow(&trial.without, checker_on(robot, world), CW_CERTIFICATES_OFF);
    cw_checker *checker = checker_on(robot, world);
    cw_plan *plan;
    MUST(cw_plan_create(checker, &request, &plan, &error));
    replay();
    cw_plan_destroy(plan);
    cw_checker_destroy(checker);

    const double edges = (double)trial.with.edges, traversed = (double)end_shadow(&trial.with);
    end_shadow(&trial.without);
    const double without = trial.without.seconds * edges / (double)trial.without.edges;
    return (outcome){edges, traversed, without, trial.with.seconds};
}

static int saves_less(const void *first, const void *second)
{
    const outcome *a = first, *b = second;
    return (a->without * b->with > b->without * a->with) -
           (a->without * b->with < b->without * a->with);
}

static void print_row(cw_robot *robot, cw_world *world, const char *scene, const char *planner,
                      size_t samples)
{
    outcome runs[SAMPLES_A_ROW / FEWEST_SAMPLES + 1];
    const size_t count = (SAMPLES_A_ROW / samples) | 1;
    for (size_t i = 0; i < count; i++)
        runs[i] = run(robot, world, planner, samples);
    qsort(runs, count, sizeof *runs, saves_less);
    const outcome median = runs[count / 2];
    printf("| %s | %s | %zu | %.0f | %.2f | %.4f | %.4f | %.2f |\n", scene, planner, samples,
           median.edges, 100 * median.traversed / median.edges, median.without, median.with,
           median.without / median.with);
}

int main(int argc, char **argv)
{
    const bench_options options =
        bench_begin(argc, argv, "Lasting certificates", "samples at most", 1000000);
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    def.shape = prism(8, 1, 0.6, 0.5);
    def.motion = CW_MOTION_PLANAR;
    cw_robot *robot;
    MUST(cw_robot_create_rigid(&def, &robot, &error));

    puts("\n| Scene | Planner | Samples | Edges | Traversed, % | Without, s | With, s | Saving |\n"
         "|---|---|---|---|---|---|---|---|");
    for (int cluttered = 0; cluttered < 2; cluttered++) {
        const char *scene = cluttered ? "cluttered" : "open";
        cw_world *world = cluttered ? scatter_rocks(400, 2) : scatter_rocks(12, 6);
        const size_t most =
            cluttered ? options.count / 10 : options.count; /* or it takes minutes */
        for (int prm = 0; prm < 2 && strstr(scene, options.problem); prm++)
            for (size_t samples = FEWEST_SAMPLES; samples <= most; samples *= 10)
                print_row(robot, world, scene, prm ? "prm-star" : "rrt-star", samples);
        cw_world_release(world);
    }
    cw_robot_release(robot);
    cw_shape_release(def.shape);
    return 0;
}
