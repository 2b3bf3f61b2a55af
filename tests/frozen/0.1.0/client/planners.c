/* Plans and roadmaps for the block, round the wall. */
#include "client.h"

static const double start[] = {-1, 0, 0, 0, 0, 0, 1}, goal[] = {1, 0, 0, 0, 0, 0, 1};
static const double lower[] = {-1.5, -1.5, -1.5}, upper[] = {1.5, 1.5, 1.5};

static cw_plan_request request_for(const char *planner)
{
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.planner = planner;
    request.start = start;
    request.goal = goal;
    request.volume_lower = lower;
    request.volume_upper = upper;
    request.time_limit = INFINITY;
    return request;
}

static cw_plan_info info_of(const cw_plan *plan)
{
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    return info;
}

static void expect_path(cw_checker *checker, const cw_plan *plan)
{
    const cw_plan_info info = info_of(plan);
    EXPECT(info.outcome == CW_PLAN_SOLVED && info.state_count > 2 && info.length > 2);
    const double *states = cw_plan_states(plan);
    EXPECT(states[0] == -1 && states[7 * (info.state_count - 1)] == 1);
    cw_result result = CW_RESULT_INIT;
    OK(cw_check_path(checker, states, info.state_count, NULL, &result, &error));
    EXPECT(result.verdict == CW_VERDICT_FREE);
}

static bool until_solved(void *calls, const cw_plan_info *progress)
{
    ++*(int *)calls;
    return progress->outcome != CW_PLAN_SOLVED;
}

static void use_built_ins(cw_checker *checker)
{
    NAMED(cw_planner_built_in(0)->name, "rrt-connect");
    EXPECT(!cw_planner_built_in(1000));
    const char *const names[] = {NULL,  "rrt-connect", "rrt",     "rrt-star",
                                 "prm", "prm-star",    "lazy-prm"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        int calls = 0;
        cw_plan_request request = request_for(names[i]);
        request.callback = until_solved;
        request.context = &calls;
        cw_plan *plan;
        OK(cw_plan_create(checker, &request, &plan, &error));
        expect_path(checker, plan);
        EXPECT(calls > 0 && info_of(plan).checks > 0);
        cw_plan_destroy(plan);
    }

    cw_plan_request request = request_for(NULL);
    request.goal = AT(0, 0, 0);
    cw_plan *plan;
    OK(cw_plan_create(checker, &request, &plan, &error));
    cw_result result = CW_RESULT_INIT;
    cw_plan_get_obstruction(plan, &result);
    EXPECT(info_of(plan).outcome == CW_PLAN_GOAL_NOT_FREE && !cw_plan_states(plan));
    NAMED(cw_checker_object_name(checker, result.object), "wall.obj");
    cw_plan_destroy(plan);
}

static void use_plugin(cw_checker *checker)
{
    cw_planner *planner;
    EXPECT(cw_planner_open("none", &planner, NULL) == CW_ERROR_NOT_FOUND);
    OK(cw_planner_open(plugin_file, &planner, &error));
    const cw_planner_def *def = cw_planner_get_def(planner);
    EXPECT(is_named(def->name, "detour") && def->parameter_count == 1);
    cw_plan_parameter side = {"side", 2};
    EXPECT(cw_planner_validate_parameter(def, &side, NULL) == CW_ERROR_ARGUMENT);
    side.value = -1.25;
    OK(cw_planner_validate_parameter(def, &side, &error));
    cw_planner_close(planner);

    cw_plan_request request = request_for(plugin_file);
    request.parameters = &side;
    request.parameter_count = 1;
    request.simplify = false;
    cw_plan *plan;
    OK(cw_plan_create(checker, &request, &plan, &error));
    expect_path(checker, plan);
    EXPECT(cw_plan_states(plan)[8] == -1.25 && info_of(plan).nodes == 3);
    double value;
    NAMED(cw_plan_figure(plan, 0, &value), "direct");
    NEAR(value, 2, 1e-9);
    EXPECT(!cw_plan_figure(plan, 1, &value));
    cw_plan_destroy(plan);

    side.value = 0;
    EXPECT(cw_plan_create(checker, &request, &plan, &error) == CW_ERROR_UNSUPPORTED);
    EXPECT(strstr(error.message, "the detour is blocked"));
}

static void use_roadmap(cw_checker *checker)
{
    cw_roadmap_def def = CW_ROADMAP_DEF_INIT;
    def.volume_lower = lower;
    def.volume_upper = upper;
    cw_roadmap_growth growth = CW_ROADMAP_GROWTH_INIT;
    growth.nodes = 50;
    cw_roadmap *roadmap;
    OK(cw_roadmap_create(checker, &def, &roadmap, &error));
    OK(cw_roadmap_grow(roadmap, &growth, &error));
    OK(cw_roadmap_save(roadmap, output("client.roadmap"), &error));
    cw_roadmap_destroy(roadmap);

    OK(cw_roadmap_load(checker, output("client.roadmap"), &roadmap, &error));
    cw_roadmap_info info = CW_ROADMAP_INFO_INIT;
    cw_roadmap_get_info(roadmap, &info);
    EXPECT(info.nodes == 50 && info.edges >= 50 && info.volume_lower[2] == -1.5);
    const cw_plan_request request = request_for(NULL);
    cw_plan *plan;
    OK(cw_roadmap_plan(roadmap, &request, &plan, &error));
    expect_path(checker, plan);
    cw_plan_destroy(plan);
    cw_roadmap_destroy(roadmap);
}

void use_planners(void)
{
    cw_checker *checker = block_in("wall.obj");
    use_built_ins(checker);
    use_plugin(checker);
    use_roadmap(checker);
    cw_checker_destroy(checker);
}
