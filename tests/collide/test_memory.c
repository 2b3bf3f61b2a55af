/* Each host allocation of a whole use of the library fails in turn. */
#include "support/failing_heap.h"
#include "support/queries.h"

typedef struct session {
    cw_mesh_def mesh;
    cw_shape *shape;
    cw_robot *robot;
    cw_world *world, *copy;
    cw_checker *checker;
    cw_error error;
    int wrong_answers;
} session;

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const cw_status tried = (call);                                                            \
        if (tried != CW_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

static cw_status build(session *s)
{
    TRY(cw_shape_create_mesh(&s->mesh, &s->shape, &s->error));
    cw_rigid_def rigid = CW_RIGID_DEF_INIT;
    rigid.shape = s->shape;
    TRY(cw_robot_create_rigid(&rigid, &s->robot, &s->error));
    TRY(cw_world_create(&s->world, &s->error));
    for (int i = 0; i < 20; i++)
        TRY(cw_world_add(s->world, (char[]){(char)('a' + i), 0}, s->shape, AT(0, 9 * i, 0),
                         &s->error));
    TRY(cw_world_copy(s->world, &s->copy, &s->error));
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.backend = CW_BACKEND_CPU;
    def.threads = 3;
    return cw_checker_create(s->robot, s->copy, &def, &s->checker, &s->error);
}

static cw_status expect(session *s, cw_status status, const cw_result *result, cw_verdict verdict)
{
    s->wrong_answers += result->verdict != (status == CW_OK ? verdict : CW_VERDICT_UNDECIDED);
    return status;
}

static cw_status query(session *s, cw_verdict verdict)
{
    enum {
        ROWS = 200
    };
    double states[ROWS][7], until, lower;
    for (int i = 0; i < ROWS; i++)
        memcpy(states[i], TURNED(i % 2 ? 5 : -5, 0, 0, i), sizeof states[i]);
    cw_checker *checker = s->checker;
    cw_error *error = &s->error;
    cw_result r = CW_RESULT_INIT;
    TRY(expect(s, cw_check_state(checker, AT(0, 0, 0), &r, error), &r, verdict));
    TRY(expect(s, cw_check_motion(checker, states[0], states[1], &r, error), &r, verdict));
    TRY(expect(s, cw_check_prefix(checker, states[0], states[1], &until, &r, error), &r, verdict));
    TRY(expect(s, cw_check_path(checker, states[0], ROWS, NULL, &r, error), &r, verdict));
    TRY(cw_check_clearance(checker, states[0], states[1], 1, &lower, error));
    s->wrong_answers += lower != (verdict == CW_VERDICT_FREE);

    uint8_t verdicts[ROWS - 1];
    cw_batch batch = CW_BATCH_INIT;
    batch.count = ROWS - 1;
    batch.from = states[0];
    batch.to = states[1];
    batch.verdicts = verdicts;
    const cw_status status = cw_check_batch(checker, &batch, error);
    for (size_t i = 0; i < batch.count; i++)
        s->wrong_answers += verdicts[i] != (status == CW_OK ? verdict : CW_VERDICT_UNDECIDED);
    return status;
}

static cw_status use(session *s)
{
    TRY(build(s));
    TRY(query(s, CW_VERDICT_BLOCKED));
    TRY(cw_world_remove(s->copy, "a", &s->error));
    TRY(query(s, CW_VERDICT_FREE));
    TRY(cw_world_move(s->copy, "b", AT(0, 0, 0), &s->error));
    return query(s, CW_VERDICT_BLOCKED);
}

/* The library may do without a block, as when it shrinks one, if its answers are still right. */
START_TEST(a_failed_allocation_is_reported_and_leaks_nothing)
{
    uint64_t seed = 1;
    test_mesh mesh = {0};
    mesh_add_cube(&mesh, XYZ(0, 0, 0), 1);
    mesh_add_cube(&mesh, XYZ(0, 0, 0), -0.9);
    mesh_add_blob(&mesh, &seed, 5, 0.5);
    mesh_add_soup(&mesh, &seed, 20, 1, 0.5);
    int reported = 0;
    heap_report heap = {.failed = true};
    for (long number = 0; heap.failed; number++) {
        session s = {.mesh = mesh_def(&mesh)};
        failing_heap_start(number);
        const cw_status status = use(&s);
        cw_checker_destroy(s.checker);
        cw_world_release(s.copy);
        cw_world_release(s.world);
        cw_robot_release(s.robot);
        cw_shape_release(s.shape);
        heap = failing_heap_stop();

        ck_assert_msg(heap.leaked == 0, "allocation %ld: %ld blocks leaked", number, heap.leaked);
        ck_assert_msg(s.wrong_answers == 0, "allocation %ld: a wrong answer", number);
        ck_assert_msg(status == CW_OK ||
                          (heap.failed && status == CW_ERROR_MEMORY && s.error.message[0]),
                      "allocation %ld: status %d, '%s'", number, status, s.error.message);
        reported += status != CW_OK;
    }
    ck_assert_int_gt(reported, 5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_failed_allocation_is_reported_and_leaks_nothing);
}
