/* Arms that cannot be made: bad definitions, and failed allocations. */
#include "support/failing_heap.h"
#include "support/queries.h"

#include <stdio.h>

/* Two joints in a row, each with a cube. Tests spoil the second link. */
static cw_link_def links[CW_MAX_JOINTS + 1];
static cw_part cube;
static cw_allowed_pair allowed;
static cw_arm_def def;

static void define_arm(void)
{
    static const cw_link_def blank = CW_LINK_DEF_INIT;
    for (int i = 0; i < COUNT(links); i++) {
        links[i] = blank;
        links[i].kind = CW_JOINT_REVOLUTE;
        links[i].origin[0] = 1;
        links[i].parts = &cube;
        links[i].part_count = 1;
    }
    links[0].name = links[1].parent = "upper";
    links[1].name = "fore";
    allowed = (cw_allowed_pair){"fore", "table"};
    def = (cw_arm_def){sizeof def, links, 2, &allowed, 1};
}

static void set_up(void)
{
    test_mesh mesh = {0};
    mesh_add_cube(&mesh, XYZ(0, 0, 0), 0.1);
    cube = (cw_part){shape_of(mesh_def(&mesh)), {0, 0, 0, 0, 0, 0, 1}};
    define_arm();
}

static void tear_down(void)
{
    cw_shape_release(cube.shape);
}

static void assert_refused(cw_status status, const char *word)
{
    cw_robot *robot = (cw_robot *)&def;
    ASSERT_FAILS(cw_robot_create_arm(&def, &robot, &error), status, word);
    ck_assert_ptr_null(robot);
    define_arm();
}

#define REFUSED(change, status, word) ((void)(change), assert_refused(CW_ERROR_##status, word))

START_TEST(a_bad_number_is_refused_by_name)
{
    cw_link_def *fore = &links[1];
    double *const numbers[] = {&fore->origin[1], &fore->origin[6],  &fore->axis[0], &fore->lower,
                               &fore->upper,     &fore->multiplier, &fore->offset,  &fore->margin};
    const double bad[] = {NAN, INFINITY, -INFINITY, 1e300};
    for (int i = 0; i < COUNT(numbers); i++)
        for (int k = 0; k < COUNT(bad); k++) {
            const bool no_limit = (numbers[i] == &fore->lower && bad[k] < 0) ||
                                  (numbers[i] == &fore->upper && bad[k] > 0);
            if (!no_limit)
                REFUSED(*numbers[i] = bad[k], ARGUMENT, "fore");
        }
    REFUSED(fore->axis[2] = 0, ARGUMENT, "axis");
    REFUSED(fore->lower = 1, ARGUMENT, "limits");
    REFUSED(fore->margin = -1e-9, ARGUMENT, "margin");
    REFUSED(fore->kind = (cw_joint_kind)(CW_JOINT_PRISMATIC + 1), ARGUMENT, "kind");
    REFUSED(cube.pose[6] = 0.5, ARGUMENT, "upper");
}
END_TEST

START_TEST(a_bad_structure_is_refused_by_name)
{
    cw_link_def *fore = &links[1];
    REFUSED(fore->name = NULL, ARGUMENT, "name");
    REFUSED(fore->name = "upper", ARGUMENT, "two links");
    REFUSED(fore->joint = "upper", ARGUMENT, "two joints");
    REFUSED(fore->parent = "nowhere", NOT_FOUND, "nowhere");
    REFUSED(fore->parent = "fore", ARGUMENT, "loop");
    REFUSED(links[0].parent = "fore", ARGUMENT, "loop");
    REFUSED(fore->mimics = "nothing", NOT_FOUND, "nothing");
    REFUSED(fore->mimics = "fore", ARGUMENT, "without end");
    REFUSED(fore->parts = NULL, ARGUMENT, "fore");
    REFUSED(fore->part_count = CW_MAX_PARTS + 1, LIMIT, "fore");
    REFUSED(fore->part_count = links[0].part_count = 0, ARGUMENT, "shape");
    REFUSED(fore->held = links[0].held = true, ARGUMENT, "moves");
    REFUSED(fore->struct_size = 8, ARGUMENT, "cw_link_def");
    REFUSED(allowed.first = "chair", NOT_FOUND, "chair");
    REFUSED(allowed.second = NULL, ARGUMENT, "pair");
    REFUSED(def.allowed = NULL, ARGUMENT, "pair");
    REFUSED(def.links = NULL, ARGUMENT, "links");
    REFUSED(def.link_count = CW_MAX_LINKS + 1, LIMIT, "links");

    static char names[COUNT(links)][12];
    for (int i = 2; i < COUNT(links); i++) {
        (void)snprintf(names[i], sizeof names[i], "%d", i);
        links[i].name = names[i];
    }
    REFUSED(def.link_count = COUNT(links), LIMIT, "joints");
}
END_TEST

/* Makes an arm in every way that there is, and asks about a state in which it touches itself. */
static cw_status use_arms(cw_world *world, cw_result *result, cw_error *error)
{
    cw_link_def tool = links[1];
    tool.name = "tool";
    tool.kind = CW_JOINT_FIXED;
    cw_robot *arms[5] = {NULL};
    cw_checker *checker = NULL;
    cw_status status = cw_robot_create_arm(&def, &arms[0], error);
    if (status == CW_OK)
        status = cw_robot_attach(arms[0], &tool, &allowed.first, 1, &arms[1], error);
    if (status == CW_OK)
        status = cw_robot_allow(arms[1], &allowed, 1, &arms[2], error);
    if (status == CW_OK)
        status = cw_robot_detach(arms[2], "tool", &arms[3], error);
    if (status == CW_OK)
        status = cw_robot_with_margin(arms[3], "fore", 1, &arms[4], error);
    if (status == CW_OK)
        status = cw_checker_create(arms[4], world, NULL, &checker, error);
    if (status == CW_OK)
        status = cw_check_state(checker, (const double[]){0, 0}, result, error);
    cw_checker_destroy(checker);
    for (int i = 0; i < 5; i++)
        cw_robot_release(arms[i]);
    return status;
}

START_TEST(each_failed_allocation_is_reported_and_leaks_nothing)
{
    test_mesh mesh = {0};
    mesh_add_cube(&mesh, XYZ(0, 0, 0), 0.1);
    const cw_mesh_def surface = mesh_def(&mesh);
    cw_part part = cube;
    links[0].parts = links[1].parts = &part;
    long number = 0;
    for (bool failed = true; failed; number++) {
        cw_result result = CW_RESULT_INIT;
        cw_error error = {CW_OK, ""};
        cw_world *world;
        failing_heap_start(number);
        cw_status status = cw_world_create(&world, &error);
        /* A shape keeps what a checker works out about it, so it is counted too. */
        part.shape = NULL;
        status = status == CW_OK ? cw_shape_create_mesh(&surface, &part.shape, &error) : status;
        status = status == CW_OK ? use_arms(world, &result, &error) : status;
        cw_shape_release(part.shape);
        cw_world_release(world);
        const heap_report heap = failing_heap_stop();
        failed = heap.failed;
        ck_assert_int_eq(heap.leaked, 0);
        ck_assert_int_eq(status, failed ? CW_ERROR_MEMORY : CW_OK);
        ck_assert(failed ? error.message[0] != 0 : result.verdict == CW_VERDICT_BLOCKED);
    }
    ck_assert_int_gt(number, 40);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_bad_number_is_refused_by_name);
    tcase_add_test(tests, a_bad_structure_is_refused_by_name);
    tcase_add_test(tests, each_failed_allocation_is_reported_and_leaks_nothing);
}
