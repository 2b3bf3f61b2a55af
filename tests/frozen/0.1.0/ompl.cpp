/* The OMPL adapter of 0.1.0, with the block and the wall. Like the client, it is never edited. */
#include <clearway/ompl.hpp>
#include <clearway/scene_file.h>

#include <ompl/base/spaces/SE3StateSpace.h>

#include <cstdio>
#include <cstdlib>

namespace ob = ompl::base;
namespace og = ompl::geometric;

#define EXPECT(claim) ((claim) ? (void)0 : fail(__LINE__, #claim))

[[noreturn]] static void fail(int line, const char *what)
{
    (void)std::fprintf(stderr, "%s:%d: %s\n", __FILE__, line, what);
    std::abort();
}

static ob::ScopedState<> at(const ob::StateSpacePtr &space, double x)
{
    ob::ScopedState<> state(space);
    state = std::vector<double>{x, 0, 0, 0, 0, 0, 1};
    return state;
}

static void useQueries(const ob::SpaceInformationPtr &information, const cw_scene_info &scene)
{
    const ob::StateSpacePtr &space = information->getStateSpace();
    const auto start = at(space, -1), near = at(space, -0.5), goal = at(space, 1);
    auto last = at(space, 0);
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = 0.05;
    const clearway::OmplAdapterPtr adapter =
        std::make_shared<clearway::OmplAdapter>(space, scene.robot, scene.world, def);
    EXPECT(adapter->isValid(start.get()) && !adapter->isValid(last.get()));
    EXPECT(adapter->checkMotion(start.get(), near.get()));
    EXPECT(std::abs(adapter->clearance(start.get()) - 0.85) < 0.001);
    EXPECT(std::abs(adapter->lastValid(start.get(), goal.get(), last.get()) - 0.4) < 0.01);
    EXPECT(adapter->lastError().status == CW_OK);

    const clearway::StateValidityChecker states(information, adapter);
    const clearway::MotionValidator motions(information, adapter);
    std::pair<ob::State *, double> until(last.get(), 0);
    EXPECT(states.isValid(near.get()) && states.clearance(near.get()) > 0.34);
    EXPECT(!motions.checkMotion(start.get(), goal.get(), until) && until.second > 0.39);

    const clearway::PathProof proof =
        adapter->prove(og::PathGeometric(information, start.get(), goal.get()));
    EXPECT(!proof && proof.result.verdict == CW_VERDICT_BLOCKED && !proof.why.empty());
}

static void usePlanner(const cw_scene_info &scene)
{
    auto space = std::make_shared<ob::SE3StateSpace>();
    ob::RealVectorBounds bounds(3);
    bounds.setLow(-1.5);
    bounds.setHigh(1.5);
    space->setBounds(bounds);
    og::SimpleSetup setup(space);
    const clearway::OmplAdapterPtr adapter = clearway::attach(setup, scene.robot, scene.world);
    setup.setStartAndGoalStates(at(space, -1), at(space, 1));
    EXPECT(setup.solve(200.0) == ob::PlannerStatus::EXACT_SOLUTION);
    og::PathGeometric &path = setup.getSolutionPath();
    EXPECT(adapter->simplify(path, 0.1) && path.getStateCount() > 2);
    EXPECT(adapter->modify(path, [](og::PathGeometric &copy) { copy.reverse(); }));
    EXPECT(path.getState(0)->as<ob::SE3StateSpace::StateType>()->getX() == 1);
    useQueries(setup.getSpaceInformation(), scene);
}

static bool refusesAnotherSpace(const cw_scene_info &scene)
{
    try {
        clearway::attach(
            std::make_shared<ob::SpaceInformation>(std::make_shared<ob::RealVectorStateSpace>(3)),
            scene.robot, scene.world);
    } catch (const ompl::Exception &) {
        return true;
    }
    return false;
}

int main()
{
    ompl::msg::setLogLevel(ompl::msg::LOG_WARN);
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.problem_file = "wall.cfg";
    cw_scene *scene = nullptr;
    EXPECT(cw_scene_load(&def, &scene, nullptr) == CW_OK);
    cw_scene_info info = CW_SCENE_INFO_INIT;
    cw_scene_get_info(scene, &info);
    try {
        usePlanner(info);
        EXPECT(refusesAnotherSpace(info));
    } catch (const std::exception &failure) {
        fail(__LINE__, failure.what());
    }
    cw_scene_destroy(scene);
}
