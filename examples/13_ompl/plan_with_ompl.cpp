/* Solves a 3D problem file with OMPL's RRTConnect, and prints a proved path.
 *
 *     plan_with_ompl examples/scenes/demo.cfg > demo.path */
#include <clearway/ompl.hpp>
#include <clearway/scene_file.h>

#include <ompl/geometric/planners/rrt/RRTConnect.h>

#include <iostream>

namespace ob = ompl::base;
namespace og = ompl::geometric;

static void plan(const cw_scene_info &scene)
{
    auto space = std::make_shared<ob::SE3StateSpace>();
    ob::RealVectorBounds bounds(3);
    bounds.low.assign(scene.lower, scene.lower + 3);
    bounds.high.assign(scene.upper, scene.upper + 3);
    space->setBounds(bounds);
    og::SimpleSetup setup(space);

    const auto adapter = clearway::attach(setup, scene.robot, scene.world);

    ob::ScopedState<> start(space);
    ob::ScopedState<> goal(space);
    start = std::vector<double>(scene.start, scene.start + 7);
    goal = std::vector<double>(scene.goal, scene.goal + 7);
    setup.setStartAndGoalStates(start, goal);
    setup.setPlanner(std::make_shared<og::RRTConnect>(setup.getSpaceInformation()));
    if (setup.solve(60.0) != ob::PlannerStatus::EXACT_SOLUTION)
        throw std::runtime_error("no path was found");

    og::PathGeometric &path = setup.getSolutionPath();
    const clearway::PathProof proof = adapter->simplify(path, 1.0);
    if (!proof)
        throw std::runtime_error(proof.why);
    std::cout.precision(17); /* the proof is of these very numbers */
    path.printAsMatrix(std::cout);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        std::cerr << "usage: plan_with_ompl PROBLEM.cfg\n";
        return 2;
    }
    ompl::msg::setLogLevel(ompl::msg::LOG_WARN);
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.problem_file = argv[1];
    cw_scene *scene = nullptr;
    int status = 0;
    try {
        cw_error error;
        if (cw_scene_load(&def, &scene, &error) != CW_OK)
            throw std::runtime_error(error.message);
        cw_scene_info info = CW_SCENE_INFO_INIT;
        cw_scene_get_info(scene, &info);
        plan(info);
    } catch (const std::exception &failure) {
        std::cerr << failure.what() << '\n';
        status = 1;
    }
    cw_scene_destroy(scene);
    return status;
}
