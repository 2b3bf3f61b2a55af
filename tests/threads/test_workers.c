/* The worker threads behind cw_parallel_for. A deadlock fails by the runner's time limit. */
#include "base/parallel.h"
#include "support/runner.h"

#include <dlfcn.h>
#include <fenv.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TEAM = 4,
    CALLERS = 4,
    ITEMS = 61,
    ROUNDS = 200,
    HANG_SECONDS = 200
};

/* A loop that ends only if TEAM threads are in it at once. Each notes what it finds there. */
typedef struct meeting {
    pthread_barrier_t all_here;
    sem_t *arrived, *may_leave; /* may be NULL */
    struct {
        pid_t thread;
        int rounding;
        cpu_set_t cores;
        sigset_t blocked;
    } seats[TEAM];
} meeting;

static void attend(void *context, size_t seat, size_t end)
{
    (void)end;
    meeting *m = context;
    m->seats[seat].thread = gettid();
    m->seats[seat].rounding = fegetround();
    sched_getaffinity(0, sizeof(cpu_set_t), &m->seats[seat].cores);
    pthread_sigmask(SIG_BLOCK, NULL, &m->seats[seat].blocked);
    if (pthread_barrier_wait(&m->all_here) != 0 && m->arrived) {
        sem_post(m->arrived);
        sem_wait(m->may_leave);
    }
}

static void *meet(void *context)
{
    meeting *m = context;
    pthread_barrier_init(&m->all_here, NULL, TEAM);
    cw_parallel_for(TEAM, 1, TEAM, attend, m);
    pthread_barrier_destroy(&m->all_here);
    return NULL;
}

/* The state of one of this process's threads, as ps shows it; 0 if it has ended. */
static char state_of(pid_t thread)
{
    char path[64], state = 0;
    (void)snprintf(path, sizeof path, "/proc/self/task/%d/stat", thread);
    FILE *file = fopen(path, "r");
    if (file) {
        (void)!fscanf(file, "%*[^)]) %c", &state);
        (void)fclose(file);
    }
    return state;
}

static void await_workers(const meeting *m, char state)
{
    for (int i = 0; i < TEAM; i++)
        while (m->seats[i].thread != gettid() && state_of(m->seats[i].thread) != state)
            usleep(1000);
}

START_TEST(the_same_workers_sleep_and_serve_again)
{
    meeting first = {0}, second = {0};
    meet(&first);
    await_workers(&first, 'S');
    meet(&second);
    int same = 0;
    for (int i = 0; i < TEAM * TEAM; i++)
        same += first.seats[i / TEAM].thread == second.seats[i % TEAM].thread;
    ck_assert_int_eq(same, TEAM);
}
END_TEST

START_TEST(workers_take_the_callers_cores_and_rounding_but_not_its_signals)
{
    meeting m = {0};
    meet(&m);
    cpu_set_t all, one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert(!sched_getaffinity(0, sizeof all, &all) && !sched_setaffinity(0, sizeof one, &one));
    ck_assert(!fesetround(FE_UPWARD));
    meet(&m);
    ck_assert(!fesetround(FE_TONEAREST) && !sched_setaffinity(0, sizeof all, &all));
    for (int i = 0; i < TEAM; i++) {
        ck_assert(CPU_EQUAL(&m.seats[i].cores, &one));
        ck_assert_int_eq(m.seats[i].rounding, FE_UPWARD);
        ck_assert_int_eq(sigismember(&m.seats[i].blocked, SIGINT), m.seats[i].thread != gettid());
    }
}
END_TEST

/* The counts are not atomic, so that ThreadSanitizer sees any gap in the ordering. */
typedef struct tally {
    int depth, visits[ITEMS];
} tally;

static atomic_int miscounts;

static void count_items(int depth, size_t grain, uint32_t threads);

static void visit(void *context, size_t begin, size_t end)
{
    tally *t = context;
    for (size_t i = begin; i < end; i++)
        t->visits[i]++;
    if (t->depth > 0)
        count_items(t->depth - 1, 16, 3);
    else
        sched_yield(); /* lets workers in, however few the cores */
}

static void count_items(int depth, size_t grain, uint32_t threads)
{
    tally t = {.depth = depth};
    cw_parallel_for(ITEMS, grain, threads, visit, &t);
    for (int i = 0; i < ITEMS; i++)
        miscounts += t.visits[i] != 1;
}

static void *count_often(void *unused)
{
    for (uint32_t round = 0; round < ROUNDS; round++)
        count_items(0, 10 + round % 23, round % 6);
    return unused;
}

START_TEST(several_threads_may_call_at_once)
{
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        ck_assert(!pthread_create(&callers[i], NULL, count_often, NULL));
    for (int i = 0; i < CALLERS; i++)
        ck_assert(!pthread_join(callers[i], NULL));
    ck_assert_int_eq(miscounts, 0);
}
END_TEST

START_TEST(loops_may_nest)
{
    count_items(2, 4, TEAM);
    ck_assert_int_eq(miscounts, 0);
}
END_TEST

static void assert_a_child_has_workers(int generations)
{
#ifdef __SANITIZE_THREAD__ /* which forbids threads in the child of a process that has some */
    return;
#endif
    const pid_t child = fork();
    if (child == 0) {
        alarm(HANG_SECONDS);
        meeting m = {0};
        meet(&m);
        if (generations > 1)
            assert_a_child_has_workers(generations - 1);
        exit(EXIT_SUCCESS);
    }
    int status;
    ck_assert(child > 0 && waitpid(child, &status, 0) == child);
    ck_assert_int_eq(status, 0);
}

START_TEST(a_forked_child_has_workers_and_its_parent_keeps_them)
{
    meeting m = {0};
    meet(&m);
    assert_a_child_has_workers(2);
    meet(&m);
}
END_TEST

/* Starts a thread, and returns when it is inside a loop, which lasts until `may_leave`. */
static pthread_t begin_long_meeting(sem_t *may_leave)
{
    static sem_t arrived;
    static meeting m;
    m = (meeting){.arrived = &arrived, .may_leave = may_leave};
    pthread_t caller;
    ck_assert(!sem_init(&arrived, 0, 0) && !sem_init(may_leave, 0, 0));
    ck_assert(!pthread_create(&caller, NULL, meet, &m) && !sem_wait(&arrived));
    return caller;
}

START_TEST(a_loop_in_progress_holds_up_no_other_caller_and_no_child)
{
    static sem_t may_leave;
    const pthread_t caller = begin_long_meeting(&may_leave);
    meeting m = {0};
    meet(&m);
    assert_a_child_has_workers(1);
    ck_assert(!sem_post(&may_leave) && !pthread_join(caller, NULL));
}
END_TEST

START_TEST(a_program_may_exit_while_a_loop_is_in_progress)
{
    static sem_t never;
    ck_assert(!pthread_detach(begin_long_meeting(&never)));
    exit(EXIT_SUCCESS);
}
END_TEST

START_TEST(unloading_ends_the_workers)
{
    void *module = dlopen(MODULE, RTLD_NOW);
    ck_assert_ptr_nonnull(module);
    void (*run_in_module)(size_t, cw_range_fn *, void *);
    *(void **)&run_in_module = dlsym(module, "run_in_module");
    meeting m = {0};
    ck_assert(!pthread_barrier_init(&m.all_here, NULL, TEAM));
    run_in_module(TEAM, attend, &m);
    ck_assert(!dlclose(module));
    ck_assert_ptr_null(dlopen(MODULE, RTLD_NOW | RTLD_NOLOAD));
    await_workers(&m, 0);
    assert_a_child_has_workers(1); /* the module's handler of forks has gone with it */
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_same_workers_sleep_and_serve_again);
    tcase_add_test(tests, workers_take_the_callers_cores_and_rounding_but_not_its_signals);
    tcase_add_test(tests, several_threads_may_call_at_once);
    tcase_add_test(tests, loops_may_nest);
    tcase_add_test(tests, a_forked_child_has_workers_and_its_parent_keeps_them);
    tcase_add_test(tests, a_loop_in_progress_holds_up_no_other_caller_and_no_child);
    tcase_add_exit_test(tests, a_program_may_exit_while_a_loop_is_in_progress, EXIT_SUCCESS);
    tcase_add_test(tests, unloading_ends_the_workers);
}
