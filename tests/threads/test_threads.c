/* Concurrent use, as the headers promise it. Workers share a robot and a world, which another
 * thread keeps changing in ways that leave the expected verdicts as they are.
 *
 * Check's assertions take a lock, and ordered atomics would order the threads too. Either could
 * hide a race from ThreadSanitizer, so threads use only relaxed atomics and note their faults. */
#include "support/queries.h"

#include <clearway/certificates.h>
#include <clearway/map.h>
#include <clearway/roadmap.h>

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#define PEEK(variable) atomic_load_explicit(&(variable), memory_order_relaxed)
#define POKE(variable, value) atomic_store_explicit(&(variable), value, memory_order_relaxed)

/* Notes the line of a condition that does not hold. */
#define EXPECT(condition) ((condition) ? (void)0 : (void)POKE(faulty_line, __LINE__))
#define EXPECT_OK(call) EXPECT((call) == CW_OK)

enum {
    WORKERS = 3,
    ROUNDS = 5,    /* of each worker, at least */
    CHANGES = 100, /* that they work through, at least */
    KINDS_OF_CHANGE = 5,
    BATCH = 200,
    IMAGE_SIDE = 16,
    FORKS = 50,
    HANG_SECONDS = 20
};

/* Both robots are a cube of side 0.2 at (x, y, 0), and their states begin with those numbers.
 * - A wall at x = 0 spans |y| <= 1, whatever its shape and pose.
 * - A door is at one of two places, and a visitor comes and goes at a third.
 * - A map has a surface at y = 6. */
static const double west[7] = {-2, 0, 0, 0, 0, 0, 1}, east[7] = {2, 0, 0, 0, 0, 0, 1};
static const double north_west[7] = {-2, 2, 0, 0, 0, 0, 1}, beyond[7] = {-2, 7, 0, 0, 0, 0, 1};
static const double doorways[2][7] = {{-1, -3, 0, 0, 0, 0, 1}, {1, -3, 0, 0, 0, 0, 1}};
static const double lower[3] = {-2.5, -2.5, 0}, upper[3] = {2.5, 2.5, 0};

static cw_robot *robot;
static cw_world *world;
static cw_map *map;
static cw_shape *cube, *walls[2];
static atomic_int faulty_line, changes, started, working;
static _Thread_local int worker_number;

static cw_robot *gantry(void)
{
    const cw_part part = {cube, {0, 0, 0, 0, 0, 0, 1}};
    cw_link_def links[2] = {CW_LINK_DEF_INIT, CW_LINK_DEF_INIT};
    for (int i = 0; i < 2; i++) {
        links[i].name = i ? "y" : "x";
        links[i].kind = CW_JOINT_PRISMATIC;
        memcpy(links[i].axis, XYZ(!i, i, 0), sizeof links[i].axis);
        links[i].lower = i ? -3 : -2.5;
        links[i].upper = i ? 7 : 2.5;
    }
    links[1].parent = "x";
    links[1].parts = &part;
    links[1].part_count = 1;
    const cw_allowed_pair pair = {"y", "visitor"};
    cw_arm_def def = CW_ARM_DEF_INIT;
    def.links = links;
    def.link_count = 2;
    def.allowed = &pair;
    def.allowed_count = 1;
    cw_robot *arm;
    ASSERT_OK(cw_robot_create_arm(&def, &arm, &error));
    return arm;
}

/* A camera at (-2, 5, 0) looks along y, at a surface one metre off. */
static cw_shape *observe(void)
{
    float depths[IMAGE_SIDE * IMAGE_SIDE];
    for (int i = 0; i < COUNT(depths); i++)
        depths[i] = 1;
    cw_depth_image image = CW_DEPTH_IMAGE_INIT;
    image.pixels = depths;
    image.format = CW_DEPTH_FLOAT;
    image.scale = 1;
    image.width = image.height = IMAGE_SIDE;
    cw_map_frame frame = CW_MAP_FRAME_INIT;
    frame.image = &image;
    frame.intrinsics = (cw_intrinsics){32, 32, 7.5, 7.5};
    frame.backend = CW_BACKEND_CPU;
    frame.threads = 2;
    memcpy(frame.pose, (double[7]){-2, 5, 0, -M_SQRT1_2, 0, 0, M_SQRT1_2}, sizeof frame.pose);
    cw_shape *shape = NULL;
    EXPECT_OK(cw_map_fuse(map, &frame, NULL));
    EXPECT_OK(cw_map_snapshot(map, CW_UNKNOWN_IS_FREE, &shape, NULL));
    return shape;
}

static void set_up(cw_motion motion)
{
    static test_mesh meshes[3];
    memset(meshes, 0, sizeof meshes);
    mesh_add_cube(&meshes[2], XYZ(0, 0, 0), 0.1);
    cube = shape_of(mesh_def(&meshes[2]));
    for (int i = 0; i < 2; i++) {
        mesh_add_sheet(&meshes[i], 0, 1.2 + 0.1 * i);
        walls[i] = shape_of(mesh_def(&meshes[i]));
    }
    robot = motion == CW_MOTION_JOINTS ? gantry() : robot_of(mesh_def(&meshes[2]), motion, NULL);
    ASSERT_OK(cw_map_create(NULL, &map, &error));
    cw_shape *seen = observe();
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_world_add(world, "wall", walls[0], NULL, &error));
    ASSERT_OK(cw_world_add(world, "door", cube, doorways[0], &error));
    ASSERT_OK(cw_world_add(world, "map", seen, NULL, &error));
    cw_shape_release(seen);
}

static void tear_down(void)
{
    cw_world_release(world);
    cw_robot_release(robot);
    cw_map_destroy(map);
    cw_shape_release(cube);
    cw_shape_release(walls[0]);
    cw_shape_release(walls[1]);
    ck_assert_msg(faulty_line == 0, "the expectation on line %d failed", (int)faulty_line);
}

/* One change a turn, so that the lock of the next cannot put a careless write in order. */
static void change_the_world(int turn)
{
    const int side = turn / KINDS_OF_CHANGE % 2;
    switch (turn % KINDS_OF_CHANGE) {
    case 0:
        EXPECT_OK(cw_world_move(world, "door", doorways[!side], NULL));
        break;
    case 1:
        EXPECT_OK(cw_world_move(world, "wall", AT(0, side ? 0.1 : -0.1, 0), NULL));
        break;
    case 2:
        EXPECT_OK(cw_world_replace(world, "wall", walls[!side], NULL));
        break;
    case 3:
        EXPECT_OK(side ? cw_world_remove(world, "visitor", NULL)
                       : cw_world_add(world, "visitor", cube, AT(2, 4, 0), NULL));
        break;
    default: {
        cw_shape *seen = observe(); /* the last checker to use it frees it */
        EXPECT_OK(cw_world_replace(world, "map", seen, NULL));
        cw_shape_release(seen);
    }
    }
}

static cw_checker *new_checker(cw_world *in)
{
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.backend = CW_BACKEND_CPU;
    def.threads = 3;
    cw_checker *checker = NULL;
    EXPECT_OK(cw_checker_create(robot, in, &def, &checker, NULL));
    return checker;
}

typedef void task(cw_checker *checker);

static void *work(void *argument)
{
    task *const *chosen = argument;
    worker_number = atomic_fetch_add_explicit(&started, 1, memory_order_relaxed);
    cw_checker *checker = new_checker(world);
    for (int round = 0; round < ROUNDS || PEEK(changes) < CHANGES; round++) {
        (*chosen)(checker);
        sched_yield();
    }
    cw_checker_destroy(checker);
    atomic_fetch_sub_explicit(&working, 1, memory_order_relaxed);
    return NULL;
}

static void run_while_the_world_changes(cw_motion motion, task *chosen)
{
    set_up(motion);
    changes = started = 0;
    working = WORKERS;
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        if (pthread_create(&workers[i], NULL, work, (void *)&chosen) != 0)
            ck_abort_msg("cannot start a thread");
    for (int turn = 0; PEEK(working) > 0; turn++) {
        change_the_world(turn);
        POKE(changes, turn);
        sched_yield();
    }
    for (int i = 0; i < WORKERS; i++)
        ck_assert_int_eq(pthread_join(workers[i], NULL), 0);
    tear_down();
}

/* The name of what blocks a motion, "" if it is free, or "?". */
static const char *blocker(cw_checker *checker, const double *from, const double *to)
{
    cw_result result = CW_RESULT_INIT;
    EXPECT_OK(cw_check_motion(checker, from, to, &result, NULL));
    if (result.verdict != CW_VERDICT_BLOCKED)
        return result.verdict == CW_VERDICT_FREE ? "" : "?";
    const char *name = cw_checker_object_name(checker, result.object);
    return name ? name : "?";
}

static void ask_one_at_a_time(cw_checker *checker)
{
    EXPECT(strcmp(blocker(checker, west, north_west), "") == 0);
    EXPECT(strcmp(blocker(checker, west, east), "wall") == 0);
    EXPECT(strcmp(blocker(checker, doorways[0], doorways[1]), "door") == 0);
    EXPECT(strcmp(blocker(checker, north_west, beyond), "map") == 0);
    double clearance = 0;
    EXPECT_OK(cw_check_clearance(checker, west, NULL, INFINITY, &clearance, NULL));
    EXPECT(fabs(clearance - 1.9) < 0.01);
    EXPECT(cw_map_cell_at(map, XYZ(-2, 5.7, 0)) == CW_CELL_FREE);
}

/* A copy is of one moment, so its door is at just one place. */
static void ask_a_copy(cw_checker *checker)
{
    cw_world *copy = NULL;
    EXPECT_OK(cw_world_copy(cw_checker_world(checker), &copy, NULL));
    cw_checker *own = new_checker(copy);
    cw_world_release(copy);
    const bool first_is_free = !*blocker(own, doorways[0], doorways[0]);
    EXPECT(first_is_free != !*blocker(own, doorways[1], doorways[1]));
    cw_checker_destroy(own);
}

/* So is a batch, on all of its threads. */
static void ask_a_batch(cw_checker *checker)
{
    double states[BATCH][7];
    uint8_t verdicts[BATCH];
    for (int i = 0; i < BATCH; i++)
        memcpy(states[i], doorways[i % 2], sizeof *states);
    cw_batch batch = CW_BATCH_INIT;
    batch.count = BATCH;
    batch.from = states[0];
    batch.stride = 7;
    batch.verdicts = verdicts;
    EXPECT_OK(cw_check_batch(checker, &batch, NULL));
    const int shut = verdicts[1] == CW_VERDICT_BLOCKED;
    for (int i = 0; i < BATCH; i++)
        EXPECT(verdicts[i] == (i % 2 == shut ? CW_VERDICT_BLOCKED : CW_VERDICT_FREE));
}

static bool holds(cw_certificates *set, uint32_t region, const double *from, const double *to)
{
    cw_verdict verdict = CW_VERDICT_BLOCKED;
    EXPECT_OK(cw_certificates_test(set, region, CW_NO_INDEX, from, to, &verdict, NULL));
    return verdict == CW_VERDICT_FREE;
}

static void use_certificates(cw_checker *checker)
{
    cw_certificates *set = NULL;
    uint32_t quiet = CW_NO_INDEX, busy = CW_NO_INDEX;
    EXPECT_OK(cw_certificates_create(checker, &set, NULL));
    EXPECT_OK(cw_certificates_grow(set, west, 1, &quiet, NULL));
    EXPECT_OK(cw_certificates_grow(set, AT(0, -3, 0), 3, &busy, NULL));
    for (int i = 0; i < 3; i++) {
        sched_yield();
        EXPECT(holds(set, quiet, west, AT(-2, 0.5, 0)));
        EXPECT(!holds(set, quiet, west, east));
        EXPECT(!holds(set, busy, doorways[0], doorways[1]));
    }

    /* Each worker also changes the world, at a place of its own. */
    const char name[] = {(char)('a' + worker_number), '\0'};
    const double *place = AT(-20, 5 * worker_number, 0);
    EXPECT_OK(cw_certificates_grow(set, place, 1, &quiet, NULL));
    EXPECT(holds(set, quiet, place, NULL));
    EXPECT_OK(cw_world_add(world, name, cube, place, NULL));
    EXPECT(!holds(set, quiet, place, NULL));
    EXPECT_OK(cw_world_remove(world, name, NULL));
    cw_certificates_destroy(set);
}

static cw_plan_request crossing(void)
{
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = west;
    request.goal = east;
    request.volume_lower = lower;
    request.volume_upper = upper;
    request.time_limit = INFINITY;
    return request;
}

/* The wall may move into a path before its proof, but no path passes where it always is. */
static void judge(const cw_plan *plan)
{
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    EXPECT(info.outcome == CW_PLAN_SOLVED || info.outcome == CW_PLAN_NOT_PROVED);
    const size_t dof = cw_robot_dof(robot);
    for (size_t i = 1; i < info.state_count; i++) {
        const double *to = cw_plan_states(plan) + i * dof, *from = to - dof;
        if ((from[0] < 0) != (to[0] < 0))
            EXPECT(fabs(from[1] + (to[1] - from[1]) * from[0] / (from[0] - to[0])) > 1);
    }
}

static void plan_round_the_wall(cw_checker *checker)
{
    cw_plan_request request = crossing();
    const cw_plan_parameter threads = {"threads", 2};
    for (int roadmap = 0; roadmap < 2; roadmap++) {
        request.planner = roadmap ? "prm" : "rrt-connect";
        request.parameters = &threads;
        request.parameter_count = (size_t)roadmap;
        cw_plan *plan = NULL;
        EXPECT_OK(cw_plan_create(checker, &request, &plan, NULL));
        if (plan)
            judge(plan);
        cw_plan_destroy(plan);
    }
}

static task *const tasks[] = {ask_one_at_a_time, ask_a_copy, ask_a_batch, plan_round_the_wall};

START_TEST(checkers_share_a_robot_and_a_changing_world)
{
    run_while_the_world_changes(_i % 2 ? CW_MOTION_JOINTS : CW_MOTION_SLERP, tasks[_i / 2]);
}
END_TEST

START_TEST(certificates_follow_a_changing_world)
{
    run_while_the_world_changes(CW_MOTION_SLERP, use_certificates);
}
END_TEST

START_TEST(a_roadmap_is_the_same_on_any_number_of_threads)
{
    set_up(CW_MOTION_PLANAR);
    cw_checker *checker = new_checker(world);
    cw_roadmap_info infos[2] = {CW_ROADMAP_INFO_INIT, CW_ROADMAP_INFO_INIT};
    for (uint32_t i = 0; i < 2; i++) {
        const cw_roadmap_def def = {sizeof def, lower, upper, 1};
        const cw_roadmap_growth growth = {sizeof growth, 4000, 0, 8, 1 + 3 * i};
        cw_roadmap *roadmap;
        ASSERT_OK(cw_roadmap_create(checker, &def, &roadmap, &error));
        ASSERT_OK(cw_roadmap_grow(roadmap, &growth, &error));
        cw_roadmap_get_info(roadmap, &infos[i]);
        cw_roadmap_destroy(roadmap);
    }
    ck_assert_uint_gt(infos[0].edges, 4 * infos[0].nodes);
    ck_assert_uint_eq(infos[1].edges, infos[0].edges);
    cw_checker_destroy(checker);
    tear_down();
}
END_TEST

static atomic_bool searching, cancelled;

static bool goes_on(void *context, const cw_plan_info *progress)
{
    (void)context;
    POKE(searching, progress->nodes > 0);
    return !PEEK(cancelled);
}

static void *cancel(void *unused)
{
    while (!PEEK(searching))
        sched_yield();
    POKE(cancelled, true);
    return unused;
}

START_TEST(another_thread_cancels_an_endless_search)
{
    set_up(CW_MOTION_SLERP);
    searching = cancelled = false;
    cw_checker *checker = new_checker(world);
    const double shut_lower[3] = {-2, -0.5, 0}, shut_upper[3] = {2, 0.5, 0};
    cw_plan_request request = crossing();
    request.planner = cw_planner_built_in((size_t)_i)->name;
    request.volume_lower = shut_lower;
    request.volume_upper = shut_upper;
    request.callback = goes_on;
    pthread_t other;
    ck_assert_int_eq(pthread_create(&other, NULL, cancel, NULL), 0);
    cw_plan *plan;
    ASSERT_OK(cw_plan_create(checker, &request, &plan, &error));
    ck_assert_int_eq(pthread_join(other, NULL), 0);
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    ck_assert_int_eq(info.outcome, CW_PLAN_CANCELLED);
    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
    tear_down();
}
END_TEST

static void *keep_observing(void *unused)
{
    while (PEEK(working))
        change_the_world(KINDS_OF_CHANGE - 1);
    return unused;
}

static bool a_child_can_observe_and_check(void)
{
    const pid_t child = fork();
    if (child == 0) {
        (void)signal(SIGALRM, SIG_DFL); /* Check has a handler */
        alarm(HANG_SECONDS);
        change_the_world(KINDS_OF_CHANGE - 1);
        EXPECT(strcmp(blocker(new_checker(world), west, east), "wall") == 0);
        _exit(faulty_line != 0);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

START_TEST(a_forked_child_inherits_no_lock)
{
    set_up(CW_MOTION_JOINTS);
    working = WORKERS;
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        ck_assert_int_eq(pthread_create(&workers[i], NULL, keep_observing, NULL), 0);
    int children = 0;
    while (children < FORKS && a_child_can_observe_and_check())
        children++;
    working = 0;
    for (int i = 0; i < WORKERS; i++)
        ck_assert_int_eq(pthread_join(workers[i], NULL), 0);
    ck_assert_int_eq(children, FORKS);
    tear_down();
}
END_TEST

void add_tests(TCase *tests)
{
    int planners = 0;
    while (cw_planner_built_in((size_t)planners))
        planners++;
    tcase_add_loop_test(tests, checkers_share_a_robot_and_a_changing_world, 0, 2 * COUNT(tasks));
    tcase_add_test(tests, certificates_follow_a_changing_world);
    tcase_add_test(tests, a_roadmap_is_the_same_on_any_number_of_threads);
    tcase_add_loop_test(tests, another_thread_cancels_an_endless_search, 0, planners);
    /* A sanitizer has locks of its own, which a child would inherit. */
    tcase_add_loop_test(tests, a_forked_child_inherits_no_lock, 0, SEED_COUNT(1, 0));
}
