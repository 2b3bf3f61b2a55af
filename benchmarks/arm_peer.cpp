#include "arm_peer.h"

#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/math/bv/OBBRSS.h>
#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/distance.h>
#include <ompl/base/ScopedState.h>
#include <ompl/base/spaces/RealVectorStateSpace.h>
#include <ompl/geometric/planners/rrt/RRTConnect.h>

#include <set>

namespace ob = ompl::base;

namespace
{

using Mesh = fcl::BVHModel<fcl::OBBRSSd>;
using Frame = fcl::Transform3d;

constexpr int cylinder_sides = 128;
constexpr double least_gap = 1e-7; /* metres; anything nearer counts as a collision */

Frame frame_of(const double *pose)
{
    return fcl::Translation3d(pose[0], pose[1], pose[2]) *
           fcl::Quaterniond(pose[6], pose[3], pose[4], pose[5]).normalized();
}

std::shared_ptr<Mesh> mesh_of(const cw_shape *shape)
{
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(shape, &contents);
    std::vector<double> corners(9 * contents.count);
    cw_shape_get_triangles(shape, corners.data());
    const auto corner = [&](size_t i) { return fcl::Vector3d(&corners[3 * i]); };
    auto mesh = std::make_shared<Mesh>();
    mesh->beginModel();
    for (size_t i = 0; i < 3 * contents.count; i += 3)
        mesh->addTriangle(corner(i), corner(i + 1), corner(i + 2));
    mesh->endModel();
    return mesh;
}

/* The prism whose sides touch an ellipse with the half axes x and y. With four, it is a box. */
std::shared_ptr<Mesh> prism(int sides, double x, double y, double length)
{
    auto mesh = std::make_shared<Mesh>();
    const double half = M_PI / sides;
    const auto corner = [&](int i, double z) {
        const double angle = (2 * i + 1) * half;
        return fcl::Vector3d(x * cos(angle) / cos(half), y * sin(angle) / cos(half), z);
    };
    mesh->beginModel();
    for (int i = 0; i < sides; i++) {
        for (const double z : {-length / 2, length / 2}) {
            mesh->addTriangle(corner(i, z), corner(i + 1, z), corner(z < 0 ? i : i + 1, -z));
            mesh->addTriangle(corner(i, z), corner(i + 1, z), fcl::Vector3d(0, 0, z));
        }
    }
    mesh->endModel();
    return mesh;
}

/* A part of a link, or an object. */
struct Body {
    int link;    /* -1 for an object */
    Frame local; /* in the link's frame */
    std::unique_ptr<fcl::CollisionObjectd> solid;
    std::shared_ptr<Mesh> surface; /* for distances, which FCL gives exactly only for meshes */
    fcl::AABBd box; /* in the world: the broad phase. FCL's own, round a sphere, is looser */

    Body(int carrier, const cw_shape *shape, const double *pose)
        : link(carrier), local(frame_of(pose))
    {
        const cw_primitive *primitive = bench_primitive_of(shape);
        const double *size = primitive ? primitive->size : nullptr;
        std::shared_ptr<fcl::CollisionGeometryd> exact;
        if (!primitive) {
            exact = surface = mesh_of(shape);
        } else if (primitive->kind == CW_PRIMITIVE_BOX) {
            exact = std::make_shared<fcl::Boxd>(size[0], size[1], size[2]);
            surface = prism(4, size[0] / 2, size[1] / 2, size[2]);
        } else if (primitive->kind == CW_PRIMITIVE_CYLINDER) {
            exact = std::make_shared<fcl::Cylinderd>(size[0], size[1]);
            surface = prism(cylinder_sides, size[0], size[0], size[1]);
        } else {
            bench_fail("the peer takes only meshes, boxes and cylinders");
        }
        if (primitive)
            local = local * frame_of(primitive->pose);
        surface->computeLocalAABB();
        solid = std::make_unique<fcl::CollisionObjectd>(exact, local);
        place(local);
    }

    void place(const Frame &frame)
    {
        solid->setTransform(frame);
        const fcl::AABBd &own = surface->aabb_local;
        const fcl::Vector3d centre = frame * own.center();
        const fcl::Vector3d half = frame.linear().cwiseAbs() * (own.max_ - own.min_) / 2;
        box = fcl::AABBd(centre - half, centre + half);
    }
};

struct Link {
    std::string name;
    int parent;
    Frame origin;
    fcl::Vector3d axis;
    int joint;              /* its place in a state, or -1 if it is fixed */
    std::set<int> carriers; /* the joints between it and the world */
};

using Pair = std::pair<Body *, Body *>;

} // namespace

struct arm_peer {
    size_t dof = 0;
    std::vector<Link> links;
    std::vector<Frame> frames;
    std::vector<Body> parts;
    std::vector<Body> objects;
    std::vector<Pair> pairs;

    void add_link(const cw_link_def &def)
    {
        const bool turns = def.kind == CW_JOINT_REVOLUTE && !def.mimics && !def.held;
        Link link{def.name, -1, frame_of(def.origin), fcl::Vector3d(def.axis).normalized(), -1, {}};
        for (size_t i = 0; def.parent && i < links.size(); i++)
            if (links[i].name == def.parent)
                link.parent = static_cast<int>(i);
        if ((!turns && def.kind != CW_JOINT_FIXED) || (def.parent && link.parent < 0))
            bench_fail("the peer takes only fixed and revolute joints, with parents first");
        if (def.parent)
            link.carriers = links[link.parent].carriers;
        if (turns)
            link.carriers.insert(link.joint = static_cast<int>(dof++));
        for (size_t i = 0; i < def.part_count; i++)
            parts.emplace_back(links.size(), def.parts[i].shape, def.parts[i].pose);
        links.push_back(link);
        frames.emplace_back();
    }

    void pose(const double *state)
    {
        for (size_t i = 0; i < links.size(); i++) {
            const Link &link = links[i];
            frames[i] = link.parent < 0 ? link.origin : frames[link.parent] * link.origin;
            if (link.joint >= 0)
                frames[i].rotate(fcl::AngleAxisd(state[link.joint], link.axis));
        }
        for (Body &part : parts)
            part.place(frames[part.link] * part.local);
    }

    /* Bounds how far a point of `body` travels, as seen from the last link that it shares with
     * `other`: no point is farther from a joint than the lengths between them, end to end. */
    double travel(const Body &body, const Body &other, const Eigen::VectorXd &change) const
    {
        double lever = (body.local * body.surface->aabb_center).norm() + body.surface->aabb_radius;
        double sum = 0;
        for (int at = body.link; at >= 0; at = links[at].parent) {
            const int joint = links[at].joint;
            if (joint >= 0 && (other.link < 0 || links[other.link].carriers.count(joint) == 0))
                sum += lever * fabs(change[joint]);
            lever += links[at].origin.translation().norm();
        }
        return sum;
    }

    /* Conservative advancement: a pair cannot meet before it has travelled its distance. */
    bool clears(const Eigen::VectorXd &from, const Eigen::VectorXd &change)
    {
        std::vector<double> clear_until(pairs.size(), 0);
        for (;;) {
            const double time = *std::min_element(clear_until.begin(), clear_until.end());
            if (time > 1)
                break;
            const Eigen::VectorXd state = from + time * change;
            pose(state.data());
            for (size_t i = 0; i < pairs.size(); i++) {
                if (clear_until[i] > time)
                    continue;
                const Body &a = *pairs[i].first;
                const Body &b = *pairs[i].second;
                const double speed = travel(a, b, change) + travel(b, a, change);
                const double gap = gap_between(a, b, speed * (1 - time) + 2 * least_gap);
                if (!(gap > least_gap))
                    return false;
                clear_until[i] = time + gap / speed;
            }
        }
        return true;
    }

    /* A lower bound, of which no more than `enough` is wanted. */
    static double gap_between(const Body &a, const Body &b, double enough)
    {
        constexpr double near = 0.01; /* metres; farther than this, a rough answer is quicker */
        const double rough = a.box.distance(b.box);
        if (rough > near)
            return rough;
        fcl::DistanceResultd result(std::min(enough, 2 * near));
        fcl::distance(a.surface.get(), a.solid->getTransform(), b.surface.get(),
                      b.solid->getTransform(), fcl::DistanceRequestd(), result);
        return result.min_distance;
    }
};

arm_peer *arm_peer_create(const cw_robot *arm)
{
    ompl::msg::noOutputHandler();
    ompl::RNG::setSeed(1);
    auto *peer = new arm_peer;
    for (size_t i = 0; i < cw_robot_link_count(arm); i++) {
        cw_link_def def = CW_LINK_DEF_INIT;
        MUST(cw_robot_get_link(arm, i, &def, &error));
        peer->add_link(def);
    }
    return peer;
}

void arm_peer_destroy(arm_peer *peer)
{
    delete peer;
}

void arm_peer_set_problem(arm_peer *peer, const bench_arm_problem *problem)
{
    peer->objects.clear();
    cw_object_info info = CW_OBJECT_INFO_INIT;
    for (size_t i = 0; cw_world_get_object(problem->world, i, &info); i++)
        peer->objects.emplace_back(-1, info.shape, info.pose);

    size_t count = 0;
    std::set<std::set<std::string>> allowed;
    const cw_allowed_pair *names = cw_robot_allowed_pairs(problem->robot, &count);
    for (size_t i = 0; i < count; i++)
        allowed.insert({std::string(names[i].first), std::string(names[i].second)});

    peer->pairs.clear();
    for (Body &part : peer->parts) {
        const Link &link = peer->links[part.link];
        for (Body &object : peer->objects)
            peer->pairs.emplace_back(&part, &object);
        for (Body *other = peer->parts.data(); other != &part; other++) {
            const Link &second = peer->links[other->link];
            if (link.carriers != second.carriers && allowed.count({link.name, second.name}) == 0)
                peer->pairs.emplace_back(&part, other);
        }
    }
}

bool arm_peer_collides(arm_peer *peer, const double *state)
{
    peer->pose(state);
    return std::any_of(peer->pairs.begin(), peer->pairs.end(), [](const Pair &pair) {
        if (!pair.first->box.overlap(pair.second->box))
            return false;
        fcl::CollisionResultd result;
        return fcl::collide(pair.first->solid.get(), pair.second->solid.get(),
                            fcl::CollisionRequestd(), result) > 0;
    });
}

bool arm_peer_plan(arm_peer *peer, const bench_arm_problem *problem, double time_limit)
{
    auto space = std::make_shared<ob::RealVectorStateSpace>();
    for (size_t i = 0; i < peer->dof; i++) {
        cw_coordinate joint = CW_COORDINATE_INIT;
        MUST(cw_robot_get_coordinate(problem->robot, i, &joint, &error));
        space->addDimension(joint.lower, joint.upper);
    }
    auto information = std::make_shared<ob::SpaceInformation>(space);
    information->setStateValidityChecker([peer](const ob::State *state) {
        return !arm_peer_collides(peer, state->as<ob::RealVectorStateSpace::StateType>()->values);
    });
    information->setup();

    ob::ScopedState<> start(space);
    ob::ScopedState<> goal(space);
    start = std::vector<double>(problem->start, problem->start + peer->dof);
    goal = std::vector<double>(problem->goal, problem->goal + peer->dof);
    start.enforceBounds();
    goal.enforceBounds();
    auto ends = std::make_shared<ob::ProblemDefinition>(information);
    ends->setStartAndGoalStates(start, goal);
    ompl::geometric::RRTConnect planner(information);
    planner.setProblemDefinition(ends);
    planner.setup();
    const double deadline = bench_thread_seconds() + time_limit;
    const ob::PlannerTerminationCondition late([=] { return bench_thread_seconds() > deadline; });
    return planner.solve(late) == ob::PlannerStatus::EXACT_SOLUTION;
}

bool arm_peer_clears(arm_peer *peer, const double *states, size_t count)
{
    const auto dof = static_cast<Eigen::Index>(peer->dof);
    const Eigen::Map<const Eigen::MatrixXd> path(states, dof, static_cast<Eigen::Index>(count));
    for (Eigen::Index i = 1; i < path.cols(); i++)
        if (!peer->clears(path.col(i - 1), path.col(i) - path.col(i - 1)))
            return false;
    return true;
}
