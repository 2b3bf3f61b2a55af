#include "distance_peer.h"

#include <coal/BVH/BVH_model.h>
#include <coal/shape/geometric_shapes.h>
#include <pinocchio/algorithm/geometry.hpp>
#include <pinocchio/algorithm/jacobian.hpp>
#include <pinocchio/collision/distance.hpp>

#include <map>
#include <set>

namespace pin = pinocchio;

namespace
{

using Geometry = std::shared_ptr<coal::CollisionGeometry>;

pin::SE3 frame_of(const double *pose)
{
    return {Eigen::Quaterniond(pose[6], pose[3], pose[4], pose[5]).normalized(),
            Eigen::Vector3d(pose)};
}

Geometry mesh_of(const cw_shape *shape, bool hull)
{
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(shape, &contents);
    std::vector<double> corners(9 * contents.count);
    cw_shape_get_triangles(shape, corners.data());
    const auto corner = [&](size_t i) { return Eigen::Vector3d(&corners[3 * i]); };
    auto mesh = std::make_shared<coal::BVHModel<coal::OBBRSS>>();
    mesh->beginModel();
    for (size_t i = 0; i < 3 * contents.count; i += 3)
        mesh->addTriangle(corner(i), corner(i + 1), corner(i + 2));
    mesh->endModel();
    if (!hull)
        return mesh;
    mesh->buildConvexHull(true, "Qt");
    return mesh->convex;
}

pin::GeometryObject body_of(const std::string &name, pin::JointIndex joint, pin::SE3 place,
                            const cw_shape *shape, bool hull)
{
    const cw_primitive *primitive = bench_primitive_of(shape);
    const double *size = primitive ? primitive->size : nullptr;
    Geometry geometry;
    if (!primitive)
        geometry = mesh_of(shape, hull);
    else if (primitive->kind == CW_PRIMITIVE_BOX)
        geometry = std::make_shared<coal::Box>(size[0], size[1], size[2]);
    else if (primitive->kind == CW_PRIMITIVE_CYLINDER)
        geometry = std::make_shared<coal::Cylinder>(size[0], size[1]);
    else
        bench_fail("the peer takes only meshes, boxes and cylinders");
    geometry->computeLocalAABB();
    return {name, joint, primitive ? place * frame_of(primitive->pose) : place, geometry};
}

} // namespace

struct distance_peer {
    distance_method method = DISTANCE_ALL_PAIRS;
    pin::Model model;
    std::unique_ptr<pin::Data> data;
    pin::GeometryModel parts, scene; /* each body is named after its link or object */
    std::unique_ptr<pin::GeometryData> placed;
    std::vector<size_t> pairs[2]; /* with the world, and within the arm */
    std::vector<coal::AABB> boxes;
    std::vector<std::pair<double, size_t>> order;
    pin::Data::Matrix6x jacobian;
    std::map<std::string, std::pair<pin::JointIndex, pin::SE3>> links;

    void add_link(const cw_link_def &def)
    {
        const bool turns = def.kind == CW_JOINT_REVOLUTE && !def.mimics && !def.held;
        if ((!turns && def.kind != CW_JOINT_FIXED) || (def.parent && !links.count(def.parent)))
            bench_fail("the peer takes only fixed and revolute joints, with parents first");
        std::pair<pin::JointIndex, pin::SE3> at{0, pin::SE3::Identity()};
        if (def.parent)
            at = links.at(def.parent);
        at.second = at.second * frame_of(def.origin);
        if (turns) {
            const pin::JointModelRevoluteUnaligned joint(Eigen::Vector3d(def.axis).normalized());
            at = {model.addJoint(at.first, joint, at.second, def.name), pin::SE3::Identity()};
        }
        links.emplace(def.name, at);
        for (size_t i = 0; i < def.part_count; i++)
            parts.addGeometryObject(body_of(def.name, at.first,
                                            at.second * frame_of(def.parts[i].pose),
                                            def.parts[i].shape, method == DISTANCE_HULLS));
    }

    void list_pairs(const cw_robot *robot)
    {
        size_t count = 0;
        const cw_allowed_pair *listed = cw_robot_allowed_pairs(robot, &count);
        std::set<std::pair<std::string, std::string>> allowed;
        for (size_t i = 0; i < count; i++) {
            allowed.emplace(listed[i].first, listed[i].second);
            allowed.emplace(listed[i].second, listed[i].first);
        }
        pairs[0].clear();
        pairs[1].clear();
        for (size_t a = 0; a < parts.ngeoms; a++)
            for (size_t b = a + 1; b < scene.ngeoms; b++) {
                const pin::GeometryObject &ours = scene.geometryObjects[a];
                const pin::GeometryObject &other = scene.geometryObjects[b];
                const bool own = b < parts.ngeoms;
                if (allowed.count({ours.name, other.name}) ||
                    (own ? ours.parentJoint == other.parentJoint
                         : allowed.count({ours.name, "*"}) > 0))
                    continue;
                pairs[own].push_back(scene.collisionPairs.size());
                scene.addCollisionPair({a, b});
            }
    }

    void place_boxes(size_t count)
    {
        for (size_t i = 0; i < count; i++) {
            const coal::AABB &own = scene.geometryObjects[i].geometry->aabb_local;
            const pin::SE3 &frame = placed->oMg[i];
            const Eigen::Vector3d centre = frame.act(Eigen::Vector3d(own.center()));
            const Eigen::Vector3d half = frame.rotation().cwiseAbs() * (own.max_ - own.min_) / 2;
            boxes[i] = coal::AABB(centre - half, centre + half);
        }
    }

    size_t nearest_of(const std::vector<size_t> &among)
    {
        order.clear();
        for (const size_t i : among) {
            const pin::CollisionPair &pair = scene.collisionPairs[i];
            order.emplace_back(
                method == DISTANCE_ALL_PAIRS ? 0 : boxes[pair.first].distance(boxes[pair.second]),
                i);
        }
        std::sort(order.begin(), order.end());
        std::pair<double, size_t> best{INFINITY, 0};
        for (size_t i = 0; i < order.size() && order[i].first < best.first; i++) {
            const size_t pair = order[i].second;
            best = std::min(best, {pin::computeDistance(scene, *placed, pair).min_distance, pair});
        }
        return best.second;
    }

    /* How fast a point of a body moves along `way`. */
    void add_gradient(size_t body, const Eigen::Vector3d &point, const Eigen::Vector3d &way,
                      Eigen::Map<Eigen::VectorXd> &gradient)
    {
        const pin::JointIndex joint = scene.geometryObjects[body].parentJoint;
        if (joint == 0)
            return;
        jacobian.setZero();
        pin::getJointJacobian(model, *data, joint, pin::WORLD, jacobian);
        gradient.noalias() += jacobian.topRows<3>().transpose() * way;
        gradient.noalias() += jacobian.bottomRows<3>().transpose() * point.cross(way);
    }
};

distance_peer *distance_peer_create(const cw_robot *arm, distance_method method)
{
    auto *peer = new distance_peer;
    peer->method = method;
    for (size_t i = 0; i < cw_robot_link_count(arm); i++) {
        cw_link_def def = CW_LINK_DEF_INIT;
        MUST(cw_robot_get_link(arm, i, &def, &error));
        peer->add_link(def);
    }
    peer->data = std::make_unique<pin::Data>(peer->model);
    peer->jacobian.resize(6, peer->model.nv);
    return peer;
}

void distance_peer_destroy(distance_peer *peer)
{
    delete peer;
}

void distance_peer_set_problem(distance_peer *peer, const bench_arm_problem *problem)
{
    peer->scene = peer->parts;
    cw_object_info object = CW_OBJECT_INFO_INIT;
    for (size_t i = 0; cw_world_get_object(problem->world, i, &object); i++)
        peer->scene.addGeometryObject(
            body_of(object.name, 0, frame_of(object.pose), object.shape, false));
    peer->list_pairs(problem->robot);
    peer->placed = std::make_unique<pin::GeometryData>(peer->scene);
    for (coal::DistanceRequest &request : peer->placed->distanceRequests)
        request.enable_signed_distance = false;
    pin::updateGeometryPlacements(peer->model, *peer->data, peer->scene, *peer->placed);
    peer->boxes.resize(peer->scene.ngeoms);
    peer->place_boxes(peer->scene.ngeoms);
}

void distance_peer_measure(distance_peer *peer, const double *state, double distances[2],
                           double gradients[2][CW_MAX_JOINTS])
{
    const Eigen::Map<const Eigen::VectorXd> values(state, peer->model.nq);
    pin::computeJointJacobians(peer->model, *peer->data, values);
    pin::updateGeometryPlacements(peer->model, *peer->data, peer->scene, *peer->placed);
    if (peer->method != DISTANCE_ALL_PAIRS)
        peer->place_boxes(peer->parts.ngeoms);
    for (int own = 0; own < 2; own++) {
        const size_t nearest = peer->nearest_of(peer->pairs[own]);
        const pin::CollisionPair &pair = peer->scene.collisionPairs[nearest];
        const coal::DistanceResult &result = peer->placed->distanceResults[nearest];
        const Eigen::Vector3d way =
            (result.nearest_points[0] - result.nearest_points[1]).normalized();
        Eigen::Map<Eigen::VectorXd> gradient(gradients[own], peer->model.nv);
        gradient.setZero();
        peer->add_gradient(pair.first, result.nearest_points[0], way, gradient);
        peer->add_gradient(pair.second, result.nearest_points[1], -way, gradient);
        distances[own] = result.min_distance;
    }
}
