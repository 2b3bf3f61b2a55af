/* A rod along y, and a wall of no thickness at x = 0 with a gap shorter than the rod. */
#ifndef TESTS_OMPL_SCENE_HPP
#define TESTS_OMPL_SCENE_HPP

#include <clearway/ompl.hpp>

#include "oracle/oracle.h"
extern "C" {
#include "support/queries.h"
}
#undef fail /* Check's macro, which breaks the Boost headers that OMPL includes */

namespace ob = ompl::base;
namespace og = ompl::geometric;

using State = ob::ScopedState<>;

enum SpaceKind {
    SE3,
    SE2,
    JOINTS, /* R x (R x SO2), as an arm's space is built */
    SPACE_KINDS
};

inline ob::StateSpacePtr line(unsigned size)
{
    auto space = std::make_shared<ob::RealVectorStateSpace>(size);
    space->setBounds(-2, 2);
    return space;
}

inline ob::StateSpacePtr circle()
{
    return std::make_shared<ob::SO2StateSpace>();
}

inline ob::StateSpacePtr compound(const std::vector<ob::StateSpacePtr> &parts)
{
    return std::make_shared<ob::CompoundStateSpace>(parts, std::vector<double>(parts.size(), 1));
}

template <class Space> ob::StateSpacePtr bounded(unsigned axes)
{
    auto space = std::make_shared<Space>();
    space->setBounds(line(axes)->as<ob::RealVectorStateSpace>()->getBounds());
    return space;
}

inline ob::StateSpacePtr space_of(int kind)
{
    if (kind == JOINTS)
        return compound({line(1), compound({line(1), circle()})});
    return kind == SE3 ? bounded<ob::SE3StateSpace>(3) : bounded<ob::SE2StateSpace>(2);
}

struct Scene {
    test_mesh rod = {};
    test_mesh wall = {};
    cw_motion motion;
    double margin;
    cw_robot *robot;
    cw_world *world;
    og::SimpleSetup setup;
    ob::SpaceInformationPtr information = setup.getSpaceInformation();
    clearway::OmplAdapterPtr adapter;

    explicit Scene(int kind, double kept = 0, double tolerance = 0)
        : motion(kind == SE3 ? CW_MOTION_SLERP : CW_MOTION_PLANAR), margin(kept),
          setup(space_of(kind))
    {
        for (const double y : {-0.5, -0.25, 0.0, 0.25, 0.5}) {
            const double centre[] = {0, y, 0};
            mesh_add_cube(&rod, centre, 0.1);
        }
        for (const double side : {-1, 1}) {
            const double corners[][3] = {
                {0, 0.45 * side, -9}, {0, 0.45 * side, 9}, {0, 9 * side, 0}};
            mesh_add_triangle(&wall, corners[0], corners[1], corners[2]);
        }
        robot = robot_of(mesh_def(&rod), motion, nullptr);
        world = world_of(mesh_def(&wall));
        cw_checker_def def = CW_CHECKER_DEF_INIT;
        def.margin = margin;
        def.tolerance = tolerance;
        adapter = clearway::attach(setup, robot, world, def);
        cw_robot_release(robot); /* the adapter keeps both alive */
        cw_world_release(world);
        information->setup();
    }

    State at(double x, double y, double yaw = 0) const
    {
        State state(information);
        state = motion == CW_MOTION_PLANAR
                    ? std::vector<double>{x, y, yaw}
                    : std::vector<double>{x, y, 0, 0, 0, sin(yaw / 2), cos(yaw / 2)};
        return state;
    }

    og::PathGeometric path(const std::vector<State> &states) const
    {
        og::PathGeometric made(information);
        for (const State &state : states)
            made.append(state.get());
        return made;
    }

    /* The oracle's opinion. */
    bool is_clear(const og::PathGeometric &judged) const
    {
        const cw_mesh_def meshes[] = {mesh_def(&rod), mesh_def(&wall)};
        oracle_body *moving = oracle_body_create(&meshes[0], nullptr);
        oracle_body *fixed = oracle_body_create(&meshes[1], nullptr);
        const oracle_frame still = oracle_frame_of_pose(nullptr);
        bool clear = judged.getStateCount() >= 2;
        for (unsigned i = 1; i < judged.getStateCount() && clear; i++) {
            const State from(information->getStateSpace(), judged.getState(i - 1));
            const State to(information->getStateSpace(), judged.getState(i));
            const oracle_rigid_track way =
                oracle_rigid_motion(motion, from.reals().data(), to.reals().data());
            clear = oracle_clearance(moving, &way.track, fixed, &still, margin + 2e-9, 1e-9).lower >
                    margin;
        }
        oracle_body_destroy(moving);
        oracle_body_destroy(fixed);
        return clear;
    }
};

#endif
