/* Part of <clearway/ompl.hpp>, and no API of its own: matches a state space to a robot. */
#ifndef CLEARWAY_OMPL_LAYOUT_HPP
#define CLEARWAY_OMPL_LAYOUT_HPP

#include <clearway/robot.h>

#include <boost/core/demangle.hpp>
#include <ompl/base/spaces/SE2StateSpace.h>
#include <ompl/base/spaces/SE3StateSpace.h>
#include <ompl/util/Exception.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <typeinfo>
#include <vector>

namespace clearway::detail
{

[[noreturn]] inline void refuse(const std::string &why)
{
    throw ompl::Exception("Clearway", why);
}

inline std::vector<cw_coordinate> coordinatesOf(const cw_robot *robot)
{
    if (!robot)
        refuse("the robot is null");
    if (cw_robot_motion(robot) == CW_MOTION_RATIONAL)
        refuse("no OMPL space moves as a CW_MOTION_RATIONAL robot does; use CW_MOTION_SLERP");
    std::vector<cw_coordinate> coordinates(cw_robot_dof(robot), CW_COORDINATE_INIT);
    cw_error error;
    for (size_t i = 0; i < coordinates.size(); i++)
        if (cw_robot_get_coordinate(robot, i, &coordinates[i], &error) != CW_OK)
            refuse(error.message);
    return coordinates;
}

/* Where each of a robot's coordinates lies in a state: the space's leaves, read in order. */
class Layout
{
public:
    /* Throws unless the space interpolates each coordinate as the robot does. */
    Layout(const ompl::base::StateSpace *space, const std::vector<cw_coordinate> &coordinates)
        : coordinates_(coordinates)
    {
        if (!space)
            refuse("the state space is null");
        add(*space, {});
        if (size_ != coordinates.size())
            refuse("a state of " + describe(*space) + " has " + std::to_string(size_) +
                   " numbers, but one of the robot has " + std::to_string(coordinates.size()));
        for (const Leaf &leaf : leaves_)
            for (size_t i = leaf.first; i < leaf.first + leaf.count; i++)
                if (kindFor(coordinates[i].kind) != leaf.kind)
                    refuse(describe(*leaf.space) + " does not move the robot's coordinate '" +
                           coordinates[i].name + "' as the robot does");
    }

    void read(const ompl::base::State *state, std::vector<double> &values) const
    {
        values.resize(size_);
        for (const Leaf &leaf : leaves_) {
            const ompl::base::State *part = leaf.partOf(state);
            double *out = &values[leaf.first];
            if (leaf.kind == Kind::line) {
                std::copy_n(part->as<Line::StateType>()->values, leaf.count, out);
            } else if (leaf.kind == Kind::circle) {
                *out = part->as<Circle::StateType>()->value;
            } else {
                const auto *q = part->as<Attitude::StateType>();
                std::copy_n(std::initializer_list<double>{q->x, q->y, q->z, q->w}.begin(), 4, out);
            }
        }
    }

    /* For an arm. A continuous joint is brought within half a turn of 0. */
    void writeJoints(const double *values, ompl::base::State *state) const
    {
        for (const Leaf &leaf : leaves_) {
            auto *part = const_cast<ompl::base::State *>(leaf.partOf(state));
            for (unsigned i = 0; i < leaf.count; i++)
                *leaf.space->getValueAddressAtIndex(part, i) = values[leaf.first + i];
            leaf.space->enforceBounds(part);
        }
    }

    /* Whether each joint is within its limits, which may be narrower than the space's bounds. */
    bool withinLimits(const std::vector<double> &values) const
    {
        return std::equal(values.begin(), values.end(), coordinates_.begin(),
                          [](double value, const cw_coordinate &joint) {
                              return joint.kind != CW_COORDINATE_LIMITED ||
                                     (value >= joint.lower && value <= joint.upper);
                          });
    }

    /* Whether the state is finite, with its angles in bounds. OMPL takes a quaternion of NaNs to be
     * within them. */
    bool canInterpolateTo(const ompl::base::State *state) const
    {
        std::vector<double> values;
        read(state, values);
        if (!std::all_of(values.begin(), values.end(), [](double x) { return std::isfinite(x); }))
            return false;
        return std::all_of(leaves_.begin(), leaves_.end(), [state](const Leaf &leaf) {
            return leaf.kind == Kind::line || leaf.space->satisfiesBounds(leaf.partOf(state));
        });
    }

    /* Whether two attitudes differ, yet OMPL may not turn between them. It does not where their dot
     * product is above 1 - 1e-9 in size; twice that gap covers any rounding of the product. */
    bool holdsAttitude(const std::vector<double> &from, const std::vector<double> &to) const
    {
        return std::any_of(leaves_.begin(), leaves_.end(), [&](const Leaf &leaf) {
            const double *a = &from[leaf.first];
            const double *b = &to[leaf.first];
            return leaf.kind == Kind::attitude && !std::equal(a, a + 4, b) &&
                   std::fabs(a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]) > 1 - 2e-9;
        });
    }

    std::vector<double> withAttitude(std::vector<double> state,
                                     const std::vector<double> &source) const
    {
        for (const Leaf &leaf : leaves_)
            if (leaf.kind == Kind::attitude)
                std::copy_n(&source[leaf.first], 4, &state[leaf.first]);
        return state;
    }

private:
    using Line = ompl::base::RealVectorStateSpace;
    using Circle = ompl::base::SO2StateSpace;
    using Attitude = ompl::base::SO3StateSpace;
    using Compound = ompl::base::CompoundStateSpace;

    enum class Kind {
        line,
        circle,
        attitude,
        unknown
    };

    struct Leaf {
        const ompl::base::StateSpace *space;
        Kind kind;
        size_t first;
        size_t count;
        std::vector<unsigned> route; /* the component to take at each level */

        const ompl::base::State *partOf(const ompl::base::State *state) const
        {
            for (const unsigned index : route)
                state = state->as<ompl::base::CompoundState>()->components[index];
            return state;
        }
    };

    static Kind kindFor(cw_coordinate_kind kind)
    {
        if (kind == CW_COORDINATE_POSITION || kind == CW_COORDINATE_LIMITED)
            return Kind::line;
        if (kind == CW_COORDINATE_CIRCULAR)
            return Kind::circle;
        return kind == CW_COORDINATE_QUATERNION ? Kind::attitude : Kind::unknown;
    }

    static std::string describe(const ompl::base::StateSpace &space)
    {
        return boost::core::demangle(typeid(space).name()) + " '" + space.getName() + "'";
    }

    /* Types must match exactly: a subclass, such as Dubins', may interpolate in any way. */
    void add(const ompl::base::StateSpace &space, std::vector<unsigned> route)
    {
        const std::type_info &type = typeid(space);
        if (type == typeid(Compound) || type == typeid(ompl::base::SE2StateSpace) ||
            type == typeid(ompl::base::SE3StateSpace)) {
            route.push_back(0);
            for (const auto &component : space.as<Compound>()->getSubspaces()) {
                add(*component, route);
                route.back()++;
            }
            return;
        }
        Leaf leaf = {&space, Kind::line, size_, space.getDimension(), std::move(route)};
        if (type == typeid(Circle)) {
            leaf.kind = Kind::circle;
        } else if (type == typeid(Attitude)) {
            leaf.kind = Kind::attitude;
            leaf.count = 4;
        } else if (type != typeid(Line)) {
            refuse("cannot prove the interpolation of " + describe(space) +
                   "; use OMPL's own SE3, SE2, SO3, SO2, RealVector or compound space");
        }
        size_ += leaf.count;
        if (leaf.count > 0)
            leaves_.push_back(std::move(leaf));
    }

    std::vector<cw_coordinate> coordinates_;
    std::vector<Leaf> leaves_;
    size_t size_ = 0;
};

} // namespace clearway::detail

#endif
