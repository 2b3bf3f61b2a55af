/* The adapter inside OMPL itself. The oracle judges what comes out. */
#include "scene.hpp"

#include "guess/gantry.h"
#include "planners/crane.h"

#include <ompl/base/objectives/PathLengthOptimizationObjective.h>
#include <ompl/base/samplers/informed/RejectionInfSampler.h>
#include <ompl/base/spaces/DubinsStateSpace.h>
#include <ompl/base/spaces/ReedsSheppStateSpace.h>
#include <ompl/base/spaces/WrapperStateSpace.h>
#include <ompl/control/spaces/RealVectorControlSpace.h>
#include <ompl/geometric/planners/informedtrees/BITstar.h>
#include <ompl/geometric/planners/kpiece/KPIECE1.h>
#include <ompl/geometric/planners/prm/PRM.h>
#include <ompl/geometric/planners/rrt/RRTConnect.h>
#include <ompl/geometric/planners/rrt/RRTstar.h>

template <class Planner> static ob::PlannerPtr make(const ob::SpaceInformationPtr &information)
{
    return std::make_shared<Planner>(information);
}

static const std::vector<ob::PlannerAllocator> planners = {
    make<og::RRTConnect>, make<og::RRTstar>, make<og::PRM>, make<og::BITstar>, make<og::KPIECE1>};

/* OMPL's direct informed sampler refuses a plain compound space. */
struct Length : ob::PathLengthOptimizationObjective {
    using PathLengthOptimizationObjective::PathLengthOptimizationObjective;

    ob::InformedSamplerPtr allocInformedStateSampler(const ob::ProblemDefinitionPtr &problem,
                                                     unsigned calls) const override
    {
        return std::make_shared<ob::RejectionInfSampler>(problem, calls);
    }
};

static void assert_refused(const std::function<void()> &call, const char *word)
{
    std::string message = "nothing was thrown";
    try {
        call();
    } catch (const ompl::Exception &refusal) {
        message = refusal.what();
    }
    ck_assert_msg(message.find(word) != std::string::npos, "'%s' lacks '%s'", message.c_str(),
                  word);
}

START_TEST(planned_and_simplified_paths_are_clear)
{
    Scene scene(_i % SPACE_KINDS, _i % 2 ? 0.02 : 0);
    const State start = scene.at(-1.5, 1);
    const State goal = scene.at(1.5, 1);
    auto first_path = std::make_shared<Length>(scene.information);
    first_path->setCostThreshold(ob::Cost(INFINITY));
    scene.setup.setOptimizationObjective(first_path);
    scene.setup.setStartAndGoalStates(start, goal);
    scene.setup.setPlanner(planners[_i / SPACE_KINDS](scene.information));
    ck_assert(scene.setup.solve(200) == ob::PlannerStatus::EXACT_SOLUTION);

    og::PathGeometric &path = scene.setup.getSolutionPath();
    ck_assert(scene.is_clear(path) && scene.adapter->prove(path));
    const double length = path.length();
    ck_assert(scene.adapter->simplify(path, 10) && scene.is_clear(path));
    ck_assert_double_le(path.length(), length); /* OMPL may find nothing to cut */
    ck_assert(scene.information->equalStates(path.getStates().front(), start.get()));
    ck_assert(scene.information->equalStates(path.getStates().back(), goal.get()));
    ck_assert_int_eq(scene.adapter->lastError().status, CW_OK);
}
END_TEST

START_TEST(states_have_bounds_and_clearance)
{
    const Scene scene(_i);
    const auto &checker = *scene.information->getStateValidityChecker();
    double clearance = 0;
    ck_assert(checker.isValid(scene.at(-1, 1).get(), clearance));
    ck_assert(clearance <= 0.9 && clearance > 0.899);
    ck_assert(!checker.isValid(scene.at(0, 1).get(), clearance) && clearance == 0);
    for (const State &bad : {scene.at(-2.1, 1), scene.at(NAN, 1), scene.at(-1, 1, NAN)}) {
        ck_assert(!checker.isValid(bad.get()));
        ck_assert(!scene.information->checkMotion(scene.at(-1, 1).get(), bad.get()));
        ck_assert(!scene.information->checkMotion(bad.get(), scene.at(-1, 1).get()));
    }
    ck_assert_uint_eq(scene.information->getMotionValidator()->getInvalidMotionCount(), 6);
}
END_TEST

START_TEST(last_valid_stops_at_the_wall_or_the_bounds)
{
    const Scene scene(_i);
    const State from = scene.at(-1, 1);
    const std::pair<State, double> cases[] = {{scene.at(1, 1), 0.45},
                                              {scene.at(-5, 1), 0.25},
                                              {scene.at(8, 1), 0.1},
                                              {scene.at(1, NAN), 0},
                                              {scene.at(1, 1, NAN), 0}};
    for (auto [to, time] : cases) {
        std::pair<ob::State *, double> last(nullptr, -1);
        ck_assert(!scene.information->checkMotion(from.get(), to.get(), last));
        ck_assert(last.second <= time && last.second >= 0.99 * time);
        last.first = to.get(); /* as KPIECE does */
        ck_assert(!scene.information->checkMotion(from.get(), to.get(), last));
        ck_assert(scene.is_clear(scene.path({from, to})) && to.satisfiesBounds());
    }
}
END_TEST

/* The wide tolerance puts many motions in the band where either verdict is allowed. */
START_TEST(random_motions_are_sound_and_reversible)
{
    const Scene scene(_i, 0.01, 0.05);
    State from(scene.information), to(from), stop(from), expected(from);
    int stopped = 0;
    for (int i = 0; i < 1000; i++) {
        from.random();
        to.random();
        std::pair<ob::State *, double> last(stop.get(), -1);
        const bool proved = scene.information->checkMotion(from.get(), to.get(), last);
        ck_assert(proved == scene.information->checkMotion(to.get(), from.get()));
        if (proved) {
            ck_assert(last.second == -1 && scene.is_clear(scene.path({from, to})));
        } else if (last.second > 0) {
            scene.setup.getStateSpace()->interpolate(from.get(), to.get(), last.second,
                                                     expected.get());
            const og::PathGeometric part = scene.path({from, stop});
            ck_assert(stop.reals() == expected.reals());
            ck_assert(scene.is_clear(part) && scene.adapter->prove(part));
            stopped++;
        } else {
            ck_assert(stop.reals() == from.reals());
        }
    }
    ck_assert_int_gt(stopped, 200);
}
END_TEST

/* Turning as it backs away, the rod's tip keeps its distance. OMPL does not turn it until the end,
 * so on the way back the tip arrives still turned, and goes through the wall. */
START_TEST(a_turn_too_small_for_ompl_is_proved_as_ompl_makes_it)
{
    const Scene scene(SE3, 0, 1e-7);
    const State near = scene.at(-0.1 - 1e-5, 1.5);
    const State far = scene.at(-0.2, 1.5, 6e-5);
    State late(scene.information);
    scene.setup.getStateSpace()->interpolate(far.get(), near.get(), 1 - 1e-6, late.get());
    ck_assert(scene.is_clear(scene.path({near, far})) && !scene.is_clear(scene.path({late, late})));
    ck_assert(!scene.information->checkMotion(near.get(), far.get()));
    ck_assert(!scene.information->checkMotion(far.get(), near.get()));
    ck_assert(scene.information->checkMotion(scene.at(-0.11, 1.5).get(), far.get()));
}
END_TEST

/* As it backs away, the rod's tip swings into the gap one way round, and into the wall the other.
 */
START_TEST(a_half_turn_needs_both_ways_round)
{
    const Scene scene(_i);
    const auto passes = [&](double yaw) {
        return scene.information->checkMotion(scene.at(-0.2, 0.3, 0).get(),
                                              scene.at(-1.2, 0.3, yaw).get());
    };
    ck_assert(passes(3.14) != passes(-3.14));
    ck_assert(!passes(-M_PI) && !passes(nextafter(M_PI, 0)));
}
END_TEST

START_TEST(only_a_proved_change_is_adopted)
{
    const Scene scene(_i);
    const State start = scene.at(-1, 1);
    const State goal = scene.at(1, 1);
    og::PathGeometric path = scene.path({start, scene.at(-1, 0, 1.5), scene.at(1, 0, 1.5), goal});
    const og::PathGeometric straight = scene.path({start, start, goal});
    ck_assert(scene.adapter->modify(path, [&](og::PathGeometric &copy) { copy = straight; }));
    ck_assert(path.getStateCount() == 4 && scene.is_clear(path));
    og::PathGeometric detour = scene.path({start, scene.at(-2, 0), scene.at(-1, 0)});
    ck_assert(scene.adapter->simplify(detour, 10));
    ck_assert_double_eq_tol(detour.length(), 1, 1e-9);

    const clearway::PathProof proof = scene.adapter->prove(straight);
    ck_assert(!proof && proof.result.verdict == CW_VERDICT_BLOCKED);
    ck_assert_str_eq(proof.why.c_str(), "segment 1: blocked by obstacle");
    ck_assert(scene.adapter->prove(scene.path({start})));
    ck_assert(!scene.adapter->prove(scene.path({})));
    ck_assert(!scene.adapter->prove(scene.path({scene.at(0, 1)})));
    ck_assert(!scene.adapter->prove(scene.path({start, start, scene.at(-3, 1)})));
    assert_refused([&] { (void)Scene(_i).adapter->prove(path); }, "another state space");
}
END_TEST

START_TEST(a_library_error_is_not_free)
{
    const Scene scene(SE3, 0, 1e-7);
    const State state = scene.at(-1, 1);
    const double far_away[] = {1e14, 0, 0, 0, 0, 0, 1};
    ck_assert(scene.information->isValid(state.get()));
    add_object(scene.world, "star", mesh_def(&scene.rod), far_away);
    ck_assert(!scene.information->isValid(state.get()));
    ck_assert(scene.adapter->clearance(state.get()) == 0);
    ck_assert_int_eq(scene.adapter->lastError().status, CW_ERROR_ARGUMENT);
    ck_assert(scene.adapter->prove(scene.path({state})).why.find("tolerance") != std::string::npos);
}
END_TEST

struct Swerving : ob::SO2StateSpace {
    void interpolate(const ob::State *from, const ob::State *to, double time,
                     ob::State *state) const override
    {
        ob::SO2StateSpace::interpolate(from, to, time * time, state);
    }
};

START_TEST(what_cannot_be_proved_is_refused_by_name)
{
    Scene scene(SE2);
    const std::pair<ob::StateSpacePtr, const char *> cases[] = {
        {bounded<ob::DubinsStateSpace>(2), "DubinsStateSpace"},
        {bounded<ob::ReedsSheppStateSpace>(2), "ReedsSheppStateSpace"},
        {std::make_shared<ob::WrapperStateSpace>(space_of(SE2)), "WrapperStateSpace"},
        {compound({line(2), std::make_shared<Swerving>()}), "Swerving"},
        {space_of(SE3), "has 7 numbers"},
        {line(3), "'yaw'"},
        {compound({circle(), line(2)}), "'x'"}};
    for (const auto &refused : cases) {
        og::SimpleSetup setup(refused.first);
        assert_refused([&] { clearway::attach(setup, scene.robot, scene.world); }, refused.second);
    }
    const auto space = space_of(SE2);
    const auto driven = std::make_shared<ompl::control::SpaceInformation>(
        space, std::make_shared<ompl::control::RealVectorControlSpace>(space, 2));
    assert_refused([&] { clearway::attach(driven, scene.robot, scene.world); }, "control");
    cw_robot *rational = robot_of(mesh_def(&scene.rod), CW_MOTION_RATIONAL, nullptr);
    assert_refused([&] { clearway::attach(scene.setup, rational, scene.world); }, "RATIONAL");
    cw_robot_release(rational);
    assert_refused([&] { clearway::attach(scene.setup, nullptr, scene.world); }, "robot");
    assert_refused([&] { clearway::attach(scene.setup, scene.robot, nullptr); }, "world");
}
END_TEST

START_TEST(joints_are_matched_by_kind)
{
    std::vector<cw_coordinate> joints(
        4, {sizeof(cw_coordinate), "elbow", CW_COORDINATE_LIMITED, -2, 2, 1});
    assert_refused(
        [&] {
            clearway::detail::Layout(compound({line(3), circle()}).get(), joints);
        },
        "'elbow'");
    joints[2] = {sizeof(cw_coordinate), "wrist", CW_COORDINATE_CIRCULAR, -M_PI, M_PI, 1};
    assert_refused([&] { clearway::detail::Layout(line(4).get(), joints); }, "'wrist'");

    State state(compound({line(2), circle(), line(1)}));
    state.random();
    std::vector<double> values;
    clearway::detail::Layout(state.getSpace().get(), joints).read(state.get(), values);
    ck_assert(values.size() == 4 && values == state.reals());
}
END_TEST

/* The space's bounds are wider than the slide's limits. */
START_TEST(an_arm_is_planned_within_its_limits)
{
    cw_checker *checker = crane_checker();
    og::SimpleSetup setup(compound({circle(), line(2)}));
    const auto adapter =
        clearway::attach(setup, cw_checker_robot(checker), cw_checker_world(checker));
    cw_checker_destroy(checker);
    State start(setup.getStateSpace());
    State goal(start);
    start = std::vector<double>(crane_start, crane_start + 3);
    goal = std::vector<double>{2.4, -0.3, 0};
    ck_assert(!adapter->isValid(goal.get()) && !adapter->checkMotion(start.get(), goal.get()));
    ck_assert_double_eq_tol(adapter->lastValid(start.get(), goal.get(), nullptr), 0.5, 1e-3);

    goal = std::vector<double>(crane_goal, crane_goal + 3);
    auto first_path = std::make_shared<Length>(setup.getSpaceInformation());
    first_path->setCostThreshold(ob::Cost(INFINITY));
    setup.setOptimizationObjective(first_path);
    setup.setStartAndGoalStates(start, goal);
    setup.setPlanner(planners[_i](setup.getSpaceInformation()));
    ck_assert(setup.solve(200) == ob::PlannerStatus::EXACT_SOLUTION);
    og::PathGeometric &path = setup.getSolutionPath();
    og::PathGeometric copy(path);
    ck_assert(adapter->simplify(path, 10) && adapter->shorten(copy));
    for (const og::PathGeometric &made : {path, copy}) {
        std::vector<double> rows;
        const clearway::PathProof exported = adapter->exportRows(made, rows);
        ck_assert_msg(static_cast<bool>(exported), "%s", exported.why.c_str());
        assert_crane_path(rows.data(), made.getStateCount());
    }
}
END_TEST

static clearway::OmplAdapterPtr attach_gantry(og::SimpleSetup &setup, gantry *g)
{
    cw_checker *checker = gantry_checker(g, nullptr, 0);
    auto adapter = clearway::attach(setup, cw_checker_robot(checker), cw_checker_world(checker));
    cw_checker_destroy(checker);
    setup.getSpaceInformation()->setup();
    return adapter;
}

static og::PathGeometric path_through(const og::SimpleSetup &setup,
                                      const std::vector<std::vector<double>> &rows)
{
    og::PathGeometric path(setup.getSpaceInformation());
    State state(setup.getStateSpace());
    for (const std::vector<double> &row : rows) {
        state = row;
        path.append(state.get());
    }
    return path;
}

/* The spheres fill the cup's hollow. Right guesses come first, to win the validator's trust. */
START_TEST(a_wrong_guess_closes_no_passage_for_long)
{
    og::SimpleSetup setup(line(2));
    const auto adapter = attach_gantry(setup, gantry_with_cup());
    const ob::SpaceInformationPtr information = setup.getSpaceInformation();
    const og::PathGeometric path = path_through(setup, {{-0.5, 0}, {0.05, 0}, {0.7, 0}});
    const ob::State *before = path.getState(0), *over = path.getState(1), *past = path.getState(2);
    ck_assert(adapter->seemsBlocked(before, over) && adapter->checkMotion(before, over));
    for (int i = 0; i < 16; i++)
        ck_assert(adapter->seemsBlocked(before, past) && !information->checkMotion(before, past));
    std::pair<ob::State *, double> last(nullptr, 0);
    ck_assert(information->checkMotion(before, over, last));
    int refusals = 0;
    while (!information->checkMotion(before, over))
        ck_assert_int_lt(++refusals, 8);
    ck_assert_int_gt(refusals, 0);
    for (int i = 0; i < 16; i++)
        ck_assert(information->checkMotion(before, over) && !information->checkMotion(over, past));
}
END_TEST

/* The spheres jump the wire, so that no guess at a shorter way round it is proved. */
START_TEST(only_a_proved_guess_shortens_a_path)
{
    const bool wire = _i;
    gantry *g = wire ? gantry_begin() : gantry_and_block();
    const double ends[][3] = {{0, 0, -0.01}, {0, 0, 0.01}, {0.013, -2, 0}, {0.013, 0.8, 0}};
    if (wire) {
        mesh_add_segment(&g->tool, ends[0], ends[1]);
        mesh_add_segment(&g->obstacle, ends[2], ends[3]);
    }
    og::SimpleSetup setup(line(2));
    const auto adapter = attach_gantry(setup, g);
    og::PathGeometric path = path_through(setup, {{-0.7, 0}, {-0.7, 0.9}, {0.83, 0.9}, {0.83, 0}});
    ck_assert(!setup.getSpaceInformation()->checkMotion(path.getState(0), path.getState(3)));
    const double length = path.length();
    std::vector<double> rows;
    ck_assert(adapter->shorten(path, wire ? 0 : 0.05) && adapter->exportRows(path, rows));
    ck_assert_double_le(path.length(), wire ? length : 2);
    ck_assert_double_gt(gantry_clearance(g, rows.data(), rows.size() / 2), wire ? 0 : 0.04);
    ck_assert(rows[0] == -0.7 && rows[rows.size() - 2] == 0.83);
}
END_TEST

void add_tests(TCase *tests)
{
    ompl::msg::noOutputHandler();
    ompl::RNG::setSeed(1);
    /* Less the last: KPIECE needs a projection, which a plain compound space lacks. */
    tcase_add_loop_test(tests, planned_and_simplified_paths_are_clear, 0,
                        planners.size() * SPACE_KINDS - 1);
    tcase_add_loop_test(tests, an_arm_is_planned_within_its_limits, 0, planners.size() - 1);
    tcase_add_test(tests, a_wrong_guess_closes_no_passage_for_long);
    tcase_add_loop_test(tests, only_a_proved_guess_shortens_a_path, 0, 2);
    tcase_add_loop_test(tests, states_have_bounds_and_clearance, 0, SPACE_KINDS);
    tcase_add_loop_test(tests, last_valid_stops_at_the_wall_or_the_bounds, 0, SPACE_KINDS);
    tcase_add_loop_test(tests, random_motions_are_sound_and_reversible, 0, SPACE_KINDS);
    tcase_add_test(tests, a_turn_too_small_for_ompl_is_proved_as_ompl_makes_it);
    tcase_add_loop_test(tests, a_half_turn_needs_both_ways_round, 0, SPACE_KINDS);
    tcase_add_loop_test(tests, only_a_proved_change_is_adopted, 0, SPACE_KINDS);
    tcase_add_test(tests, a_library_error_is_not_free);
    tcase_add_test(tests, what_cannot_be_proved_is_refused_by_name);
    tcase_add_test(tests, joints_are_matched_by_kind);
}
