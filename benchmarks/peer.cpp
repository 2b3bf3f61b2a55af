#include "peer.h"

#include <clearway/ompl.hpp>
#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/math/bv/OBBRSS.h>
#include <fcl/narrowphase/collision.h>
#include <ompl/base/ScopedState.h>
#include <ompl/base/spaces/SE2StateSpace.h>
#include <ompl/base/spaces/SE3StateSpace.h>
#include <ompl/geometric/PathGeometric.h>
#include <ompl/geometric/planners/rrt/RRTConnect.h>

#include <algorithm>

namespace ob = ompl::base;
namespace og = ompl::geometric;

struct peer_tree {
    fcl::BVHModel<fcl::OBBRSSd> model;

    peer_tree(const cw_mesh_def &mesh, const fcl::Vector3d &origin)
    {
        std::vector<fcl::Vector3d> vertices(mesh.vertex_count);
        std::vector<fcl::Triangle> triangles(mesh.triangle_count);
        for (size_t i = 0; i < vertices.size(); i++)
            vertices[i] = fcl::Vector3d(mesh.vertices + 3 * i) - origin;
        for (size_t i = 0; i < triangles.size(); i++) {
            const uint32_t *corners = mesh.triangles + 3 * i;
            triangles[i].set(corners[0], corners[1], corners[2]);
        }
        model.beginModel(triangles.size(), vertices.size());
        model.addSubModel(vertices, triangles);
        model.endModel();
        model.computeLocalAABB();
    }
};

namespace
{

template <class Space> ob::StateSpacePtr bounded_space(const cw_scene_info &scene, unsigned axes)
{
    ob::RealVectorBounds bounds(axes);
    bounds.low.assign(scene.lower, scene.lower + axes);
    bounds.high.assign(scene.upper, scene.upper + axes);
    auto space = std::make_shared<Space>();
    space->setBounds(bounds);
    return space;
}

} // namespace

struct peer {
    const cw_scene_info &scene;
    bool planar;
    peer_tree robot;
    peer_tree world;
    ob::SpaceInformationPtr information;
    ob::ScopedState<> from;
    ob::ScopedState<> to;

    explicit peer(const bench_problem &problem)
        : scene(problem.scene), planar(cw_robot_motion(scene.robot) == CW_MOTION_PLANAR),
          robot(problem.robot, fcl::Vector3d(scene.origin)),
          world(problem.world, fcl::Vector3d::Zero()),
          information(std::make_shared<ob::SpaceInformation>(
              planar ? bounded_space<ob::SE2StateSpace>(scene, 2)
                     : bounded_space<ob::SE3StateSpace>(scene, 3))),
          from(information), to(information)
    {
        information->setStateValidityChecker(
            [this](const ob::State *state) { return is_valid(state); });
        information->setup();
    }

    fcl::Transform3d pose_of(const ob::State *state) const
    {
        if (planar) {
            const auto *pose = state->as<ob::SE2StateSpace::StateType>();
            return fcl::Translation3d(pose->getX(), pose->getY(), 0) *
                   fcl::AngleAxisd(pose->getYaw(), fcl::Vector3d::UnitZ());
        }
        const auto *pose = state->as<ob::SE3StateSpace::StateType>();
        const auto &q = pose->rotation();
        return fcl::Translation3d(pose->getX(), pose->getY(), pose->getZ()) *
               fcl::Quaterniond(q.w, q.x, q.y, q.z);
    }

    bool is_valid(const ob::State *state) const
    {
        const fcl::CollisionRequestd request;
        fcl::CollisionResultd result;
        return information->satisfiesBounds(state) &&
               fcl::collide(&robot.model, pose_of(state), &world.model,
                            fcl::Transform3d::Identity(), request, result) == 0;
    }

    /* OMPL orders a state's numbers as Clearway does. */
    void set_ends(const double *first, const double *second)
    {
        const ob::StateSpace &space = *information->getStateSpace();
        const auto &places = space.getValueLocations();
        for (size_t i = 0; i < places.size(); i++) {
            *space.getValueAddressAtLocation(from.get(), places[i]) = first[i];
            *space.getValueAddressAtLocation(to.get(), places[i]) = second[i];
        }
    }
};

peer *peer_create(const bench_problem *problem)
{
    ompl::msg::noOutputHandler();
    ompl::RNG::setSeed(1);
    return new peer(*problem);
}

void peer_use_clearway(peer *space)
{
    clearway::attach(space->information, space->scene.robot, space->scene.world);
    space->information->setup();
}

void peer_destroy(peer *space)
{
    delete space;
}

bool peer_calls_free(peer *space, const double *from, const double *to)
{
    space->set_ends(from, to);
    return space->information->checkMotion(space->from.get(), space->to.get());
}

double *peer_plan(peer *space, double time_limit, size_t *state_count)
{
    space->set_ends(space->scene.start, space->scene.goal);
    space->from.enforceBounds();
    space->to.enforceBounds();
    auto problem = std::make_shared<ob::ProblemDefinition>(space->information);
    problem->setStartAndGoalStates(space->from, space->to);
    og::RRTConnect planner(space->information);
    planner.setProblemDefinition(problem);
    planner.setup();
    if (planner.solve(ob::timedPlannerTerminationCondition(time_limit)) !=
        ob::PlannerStatus::EXACT_SOLUTION)
        return nullptr;

    const auto &states = problem->getSolutionPath()->as<og::PathGeometric>()->getStates();
    const size_t dof = cw_robot_dof(space->scene.robot);
    auto *path = static_cast<double *>(bench_allocate(states.size(), dof * sizeof(double)));
    std::vector<double> row;
    for (size_t i = 0; i < states.size(); i++) {
        space->information->getStateSpace()->copyToReals(row, states[i]);
        std::copy(row.begin(), row.end(), path + i * dof);
    }
    *state_count = states.size();
    return path;
}

peer_tree *peer_tree_create(const cw_mesh_def *mesh)
{
    return new peer_tree(*mesh, fcl::Vector3d::Zero());
}

void peer_tree_destroy(peer_tree *tree)
{
    delete tree;
}
