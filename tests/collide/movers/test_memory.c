/* Each allocation fails in turn, among movers and in a world that is large enough to be mended. */
#include "support/failing_heap.h"
#include "support/meshes.h"
#include "support/runner.h"

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const cw_status tried = (call);                                                            \
        if (tried != CW_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

typedef struct session {
    cw_shape *shape;
    cw_robot *robot;
    cw_world *world;
    cw_checker *checker;
    cw_trajectory *trajectory;
    int wrong_answers;
} session;

static cw_status build(session *s)
{
    const cw_primitive ball = {CW_PRIMITIVE_SPHERE, {0.4, 0, 0}, CW_POSE_IDENTITY};
    TRY(cw_shape_create_primitives(&ball, 1, &s->shape, NULL));
    const cw_rigid_def rigid = {sizeof rigid, s->shape, CW_MOTION_PLANAR, {0, 0, 0}};
    TRY(cw_robot_create_rigid(&rigid, &s->robot, NULL));
    TRY(cw_world_create(&s->world, NULL));
    for (char name[] = "a"; name[0] <= 't'; name[0]++)
        TRY(cw_world_add(s->world, name, s->shape, AT(name[0] - 'a', 5, 0), NULL));
    const double times[] = {0, 1, 2}, states[] = {0, 0, 0, 1, 0, 1, 2, 0, 0};
    const cw_trajectory_def def = {sizeof def, 3, times, states, NULL, NULL, NULL, 0};
    TRY(cw_trajectory_create(s->robot, &def, &s->trajectory, NULL));
    return cw_checker_create(s->robot, s->world, NULL, &s->checker, NULL);
}

/* The object "a" and the mover each stand so far to one side. */
static cw_status ask(session *s, double object, double beside, cw_verdict verdict)
{
    const cw_mover mover = {sizeof mover, "twin", s->trajectory, {0, beside, 0, 0, 0, 0, 1}};
    cw_result result = CW_RESULT_INIT;
    TRY(cw_world_move(s->world, "a", AT(0, object, 0), NULL));
    const cw_status status =
        cw_check_among_movers(s->checker, s->trajectory, &mover, 1, NULL, &result, NULL, NULL);
    s->wrong_answers += result.verdict != (status == CW_OK ? verdict : CW_VERDICT_UNDECIDED);
    return status;
}

static cw_status use(session *s)
{
    TRY(build(s));
    TRY(ask(s, 0, 2, CW_VERDICT_BLOCKED));
    TRY(ask(s, 4, 2, CW_VERDICT_FREE));
    return ask(s, 4, 0.5, CW_VERDICT_BLOCKED);
}

START_TEST(a_failed_allocation_is_reported_and_leaks_nothing)
{
    heap_report heap = {.failed = true};
    for (long number = 0; heap.failed; number++) {
        session s = {0};
        failing_heap_start(number);
        const cw_status status = use(&s);
        cw_checker_destroy(s.checker);
        cw_trajectory_destroy(s.trajectory);
        cw_world_release(s.world);
        cw_robot_release(s.robot);
        cw_shape_release(s.shape);
        heap = failing_heap_stop();
        ck_assert_msg(heap.leaked == 0 && s.wrong_answers == 0, "allocation %ld", number);
        ck_assert(status == CW_OK || (heap.failed && status == CW_ERROR_MEMORY));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_failed_allocation_is_reported_and_leaks_nothing);
}
