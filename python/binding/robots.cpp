#include "fields.hpp"

namespace
{

// Pickles hold what describe_link lists, so a field that it missed would be lost without a word.
static_assert(sizeof(cw_link_def) == offsetof(cw_link_def, multi_dof_kind) + 8,
              "add the new fields of cw_link_def to describe_link and to clearway.Link");

// In writing, the shape is left for `links` to add.
void describe_part(Fields &fields, cw_part &item)
{
    FIELD(pose);
    if (fields.arena)
        item.shape = *fields.arena->make<Shape>(1) = nb::cast<Shape>(fields.get("shape"));
}

void describe_rest(Fields &fields, cw_rest &item)
{
    FIELD(support), FIELD(offset);
}

void describe_pair(Fields &fields, cw_allowed_pair &item)
{
    FIELD(first), FIELD(second);
}

void describe_link(Fields &fields, cw_link_def &item)
{
    FIELD(name), FIELD(parent), FIELD(origin), FIELD(margin), FIELD(joint), FIELD(kind);
    FIELD(held), FIELD(axis), FIELD(lower), FIELD(upper), FIELD(mimics), FIELD(multiplier);
    FIELD(offset), FIELD(padding), FIELD(geometry), FIELD(value_assumed), FIELD(attached);
    FIELD(limits_left_out), FIELD(world_frame), FIELD(max_velocity), FIELD(max_acceleration);
    FIELD(max_jerk), FIELD(tracking), FIELD(multi_dof_joint), FIELD(multi_dof_kind);
    FIELD(own_robot), FIELD(value_from_scene);
    fields.list("parts", item.parts, item.part_count, {nullptr, CW_POSE_IDENTITY}, describe_part);
    fields.list("rests", item.rests, item.rest_count, {}, describe_rest);
}

template <class Function> Robot make(Function function)
{
    return create(cw_robot_release, function);
}

Robot arm(const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    cw_arm_def def = CW_ARM_DEF_INIT;
    fields.list("links", def.links, def.link_count, CW_LINK_DEF_INIT, describe_link);
    fields.list("allowed", def.allowed, def.allowed_count, {}, describe_pair);
    return make([&](auto out, auto error) { return cw_robot_create_arm(&def, out, error); });
}

Robot rigid(const Shape &shape, const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    cw_rigid_def item = CW_RIGID_DEF_INIT;
    item.shape = shape;
    FIELD(motion), FIELD(origin);
    return make([&](auto out, auto error) { return cw_robot_create_rigid(&item, out, error); });
}

nb::list links(const Robot &robot)
{
    nb::list found;
    cw_link_def link = CW_LINK_DEF_INIT;
    for (size_t i = 0; cw_robot_get_link(robot, i, &link, nullptr) == CW_OK; i++) {
        const nb::dict fields = Fields::dict_of(link, describe_link);
        for (size_t k = 0; k < link.part_count; k++)
            fields["parts"][k]["shape"] = borrow(link.parts[k].shape, robot);
        found.append(fields);
    }
    return found;
}

nb::dict info(const Robot &robot)
{
    nb::list coordinates;
    cw_coordinate item = CW_COORDINATE_INIT;
    for (size_t i = 0; cw_robot_get_coordinate(robot, i, &item, nullptr) == CW_OK; i++)
        coordinates.append(nb::make_tuple(text_of(item.name), item.lower, item.upper));
    Fields fields;
    size_t count = 0;
    const cw_allowed_pair *allowed = cw_robot_allowed_pairs(robot, &count);
    fields.list("allowed", allowed, count, {}, describe_pair);
    fields.dict["coordinates"] = coordinates;
    fields.dict["motion"] = int{cw_robot_motion(robot)};
    fields.dict["reach"] = cw_robot_reach(robot);
    return fields.dict;
}

Robot attach(const Robot &robot, const nb::dict &link_fields, nb::handle touch_names)
{
    Arena arena;
    Fields fields(link_fields, arena);
    cw_link_def link = CW_LINK_DEF_INIT;
    describe_link(fields, link);
    size_t count = 0;
    const char *const *touches = arena.texts(touch_names, count);
    return make([&](auto out, auto error) {
        return cw_robot_attach(robot, &link, touches, count, out, error);
    });
}

Robot detach(const Robot &robot, nb::handle link)
{
    const std::string name = text_from(link);
    return make(
        [&](auto out, auto error) { return cw_robot_detach(robot, name.c_str(), out, error); });
}

Robot allow(const Robot &robot, nb::handle first, nb::handle second)
{
    Arena arena;
    const cw_allowed_pair pair = {arena.text(first), arena.text(second)};
    return make([&](auto out, auto error) { return cw_robot_allow(robot, &pair, 1, out, error); });
}

Robot rest(const Robot &robot, nb::handle link, nb::handle support, Optional offset_array)
{
    const std::string name = text_from(link), other = text_from(support);
    const In<double> offset(offset_array, 3, 1);
    return make([&](auto out, auto error) {
        return cw_robot_rest(robot, name.c_str(), other.c_str(), offset, out, error);
    });
}

Robot with_margin(const Robot &robot, nb::handle link, double margin)
{
    const std::string name = text_from(link);
    return make([&](auto out, auto error) {
        return cw_robot_with_margin(robot, name.c_str(), margin, out, error);
    });
}

Robot with_limits(const Robot &robot, Optional first, Optional second, Optional third)
{
    const size_t dof = cw_robot_dof(robot);
    const In<double> velocity(first, dof, 1), acceleration(second, dof, 1), jerk(third, dof, 1);
    return make([&](auto out, auto error) {
        return cw_robot_with_limits(robot, velocity, acceleration, jerk, out, error);
    });
}

Robot with_tracking(const Robot &robot, nb::handle array)
{
    const In<double> errors(array, cw_robot_dof(robot), 1);
    return make(
        [&](auto out, auto error) { return cw_robot_with_tracking(robot, errors, out, error); });
}

Robot pick(const Robot &robot, const World &world, nb::handle state, const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    State at;
    cw_pick_def item = CW_PICK_DEF_INIT;
    at.valid(state, robot);
    FIELD(object), FIELD(link);
    fields.texts("supports", item.supports, item.support_count);
    return make([&](auto out, auto error) {
        return cw_robot_pick(robot, world, &item, at.values, out, error);
    });
}

Robot place(const Robot &robot, const World &world, nb::handle state, nb::handle object)
{
    State at;
    at.valid(state, robot);
    const std::string name = text_from(object);
    return make([&](auto out, auto error) {
        return cw_robot_place(robot, world, name.c_str(), at.values, out, error);
    });
}

nb::bytes link_poses(const Robot &robot, nb::handle state)
{
    std::vector<double> poses(7 * cw_robot_link_count(robot));
    cw_robot_link_poses(robot, State().valid(state, robot), poses.data());
    return nb::bytes(poses.data(), poses.size() * sizeof(double));
}

void jacobian(const Robot &robot, nb::handle state, uint32_t link, nb::handle point_array,
              nb::handle out)
{
    if (link >= cw_robot_link_count(robot))
        throw nb::index_error("there is no such link");
    const In<double> point(point_array, 3, 1);
    const Out<double> rows(out, cw_robot_dof(robot), 6);
    cw_robot_jacobian(robot, State().valid(state, robot), link, point, nullptr, rows);
}

nb::tuple interpolate(const Robot &robot, nb::handle start, nb::handle end, double time)
{
    State from, to;
    cw_robot_interpolate(robot, from.valid(start, robot), to.valid(end, robot), time, to.values);
    return tuple_of(to.values, cw_robot_dof(robot));
}

void unwind(const Robot &robot, nb::handle array)
{
    const size_t dof = cw_robot_dof(robot);
    const Out<double> states(array, dof);
    cw_error error;
    for (size_t i = 0; i < states.count; i++)
        raise_unless_ok(cw_robot_validate_state(robot, states + i * dof, &error), error);
    cw_robot_unwind(robot, states, states.count);
}

bool within_limits(const Robot &robot, nb::handle state)
{
    return cw_check_limits(robot, State().valid(state, robot), nullptr);
}

} // namespace

void bind_robots(nb::module_ &module)
{
    nb::class_<Robot>(module, "Robot")
        .def_static("arm", arm)
        .def_static("rigid", rigid)
        .def("links", links)
        .def("info", info)
        .def("attach", attach)
        .def("detach", detach)
        .def("allow", allow)
        .def("rest", rest)
        .def("with_margin", with_margin)
        .def("with_limits", with_limits)
        .def("with_tracking", with_tracking)
        .def("pick", pick)
        .def("place", place)
        .def("link_poses", link_poses)
        .def("jacobian", jacobian)
        .def("interpolate", interpolate)
        .def("unwind", unwind)
        .def("within_limits", within_limits);
}
