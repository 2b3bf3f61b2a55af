// Shapes, robots, scenes and paths in files.
#include "fields.hpp"

#include <clearway/io.h>

namespace
{

// A loader's warnings, kept until the GIL is back.
struct Warnings {
    std::vector<std::string> lines;

    static void hear(void *context, const char *message) noexcept
    {
        static_cast<Warnings *>(context)->lines.emplace_back(message);
    }

    nb::list list() const
    {
        nb::list found;
        for (const std::string &line : lines)
            found.append(text_of(line.c_str()));
        return found;
    }
};

void describe_held(Fields &fields, cw_held_joint &item)
{
    FIELD(name), FIELD(value);
}

void describe_urdf(Fields &fields, cw_urdf_def &item)
{
    FIELD(urdf_file), FIELD(srdf_file), FIELD(group), FIELD(package_path), FIELD(surfaces);
    FIELD(ignore_visuals), FIELD(move_passive), FIELD(gltf_up), FIELD(still), FIELD(prefix);
    fields.list("held", item.held, item.held_count, {}, describe_held);
    fields.numbers("base", item.base, 7);
    fields.texts("moved", item.moved, item.moved_count);
}

// Reads the list under "robots".
void read_urdfs(Fields &fields, Warnings &warnings, const cw_urdf_def *&defs, size_t &count)
{
    cw_urdf_def initial = CW_URDF_DEF_INIT;
    initial.warn = Warnings::hear, initial.warn_context = &warnings;
    fields.list("robots", defs, count, initial, describe_urdf);
}

nb::tuple load_urdfs(const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    Warnings warnings;
    const cw_urdf_def *defs = nullptr;
    size_t count = 0;
    read_urdfs(fields, warnings, defs, count);
    const Robot robot = create(cw_robot_release, [&](auto out, auto error) {
        return count == 1 ? cw_urdf_load(defs, out, error)
                          : cw_urdf_load_cell(defs, count, out, error);
    });
    return nb::make_tuple(robot, warnings.list());
}

Shape load_mesh(nb::handle file, bool surfaces)
{
    const std::string name = text_from(file);
    cw_mesh_file_def def = CW_MESH_FILE_DEF_INIT;
    def.surfaces = surfaces;
    return create(cw_shape_release, [&](auto out, auto error) {
        return cw_mesh_file_load(name.c_str(), &def, out, error);
    });
}

Shape load_cloud(nb::handle file, double radius)
{
    const std::string name = text_from(file);
    return create(cw_shape_release, [&](auto out, auto error) {
        return cw_cloud_file_load(name.c_str(), radius, out, error);
    });
}

Shape load_octomap(nb::handle file, bool unknown_free)
{
    const std::string name = text_from(file);
    const cw_unknown unknown = unknown_free ? CW_UNKNOWN_IS_FREE : CW_UNKNOWN_BLOCKS;
    return create(cw_shape_release, [&](auto out, auto error) {
        return cw_octomap_file_load(name.c_str(), unknown, out, error);
    });
}

// Gives the arm as the scenes have it, or None.
nb::object load_moveit(const World &world, Optional robot, const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    cw_moveit_scene_def item = CW_MOVEIT_SCENE_DEF_INIT;
    FIELD(file), FIELD(surfaces), FIELD(unknown_free);
    fields.texts("more_files", item.more_files, item.more_count);
    if (robot)
        item.robot = nb::cast<const Robot &>(*robot);
    cw_robot *arm = nullptr;
    call([&](auto error) { return cw_moveit_load_scene(&item, world, &arm, error); });
    return arm ? nb::cast(own(arm, cw_robot_release)) : nb::object(nb::none());
}

nb::dict scene_contents(const Handle<cw_scene> &scene)
{
    cw_scene_info item = CW_SCENE_INFO_INIT;
    cw_scene_get_info(scene, &item);
    const size_t dof = cw_robot_dof(item.robot);
    Fields fields;
    FIELD(name), FIELD(has_volume), FIELD(lower), FIELD(upper);
    FIELD(velocity_scaling), FIELD(acceleration_scaling);
    fields.list("goal_poses", item.goal_poses, item.goal_pose_count, {}, describe_goal);
    fields.list("constraints", item.constraints, item.constraint_count, {}, describe_constraint);
    fields.dict["robot"] = borrow(item.robot, scene);
    fields.dict["world"] = borrow(item.world, scene);
    fields.dict["start"] = tuple_of(item.start, item.start ? dof : 0);
    fields.dict["goals"] =
        tuple_of(item.goal, item.goal ? dof * (item.goal_count ? item.goal_count : 1) : 0);
    return fields.dict;
}

nb::tuple load_scene(const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    Warnings warnings;
    cw_scene_def item = CW_SCENE_DEF_INIT;
    FIELD(problem_file), FIELD(robot_file), FIELD(world_file), FIELD(motion), FIELD(solids);
    FIELD(unknown_free), FIELD(point_radius), FIELD(request_file);
    fields.texts("more_world_files", item.more_world_files, item.more_world_count);
    read_urdfs(fields, warnings, item.robots, item.robot_count);
    item.warn = Warnings::hear, item.warn_context = &warnings;
    fields.numbers("map_time", item.map_time, 1);
    item.takes_constraints = true;
    const auto scene = create(
        cw_scene_destroy, [&](auto out, auto error) { return cw_scene_load(&item, out, error); });
    return nb::make_tuple(scene_contents(scene), warnings.list());
}

nb::tuple load_limits(const Robot &robot, nb::handle file, nb::handle prefix)
{
    const std::string name = text_from(file), before = text_from(prefix);
    cw_limits_file_info info = CW_LIMITS_FILE_INFO_INIT;
    const Robot limited = create(cw_robot_release, [&](auto out, auto error) {
        return cw_limits_file_read_prefixed(name.c_str(), before.empty() ? nullptr : before.c_str(),
                                            robot, out, &info, error);
    });
    return nb::make_tuple(limited, info.velocity_scaling, info.acceleration_scaling);
}

nb::bytes load_rows(const Robot &robot, nb::handle file, size_t per_row)
{
    const std::string name = text_from(file);
    const auto rows = create(cw_rows_destroy, [&](auto out, auto error) {
        return cw_rows_read(name.c_str(), out, error);
    });
    call([&](auto error) { return cw_rows_to_states(rows, robot, per_row, error); });
    return nb::bytes(cw_rows_values(rows),
                     cw_rows_count(rows) * cw_rows_width(rows) * sizeof(double));
}

void save_path(const Robot &robot, nb::handle file, nb::handle array)
{
    const std::string name = text_from(file);
    const In<double> states(array, cw_robot_dof(robot));
    call([&](auto error) {
        return cw_path_write(name.c_str(), robot, states, states.count, error);
    });
}

using LinkPairs = Handle<cw_link_pairs>;

LinkPairs find_link_pairs(const Robot &robot, const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    cw_link_pairs_def item = CW_LINK_PAIRS_DEF_INIT;
    FIELD(prove_never), FIELD(margin), FIELD(work_limit), FIELD(threads);
    fields.numbers("state", item.state, cw_robot_dof(robot));
    return create(cw_link_pairs_destroy, [&](auto out, auto error) {
        return cw_link_pairs_create(robot, &item, out, error);
    });
}

nb::list list_link_pairs(const LinkPairs &pairs)
{
    nb::list found;
    cw_link_pair item = CW_LINK_PAIR_INIT;
    for (size_t i = 0; cw_link_pairs_get(pairs, i, &item); i++) {
        Fields fields;
        FIELD(link), FIELD(other_link), FIELD(kind), FIELD(touches), FIELD(proved), FIELD(folds);
        nb::dict collision;
        for (size_t k = 0; k < item.collision_count; k++)
            collision[text_of(item.collision[k].joint)] = item.collision[k].value;
        fields.dict["collision"] = collision;
        found.append(fields.dict);
    }
    return found;
}

void save_srdf(const LinkPairs &pairs, nb::handle file, const nb::dict &urdf)
{
    Arena arena;
    Fields fields(urdf, arena);
    cw_urdf_def def = CW_URDF_DEF_INIT;
    describe_urdf(fields, def);
    const char *name = arena.text(file);
    call([&](auto error) { return cw_srdf_write(name, &def, pairs, error); });
}

} // namespace

void bind_files(nb::module_ &module)
{
    module.def("is_cloud",
               [](nb::handle file) { return cw_cloud_file_is_cloud(text_from(file).c_str()); });
    module.def("load_mesh", load_mesh);
    module.def("load_cloud", load_cloud);
    module.def("load_octomap", load_octomap);
    module.def("load_urdfs", load_urdfs);
    module.def("load_moveit", load_moveit);
    module.def("load_scene", load_scene);
    module.def("load_limits", load_limits);
    module.def("load_rows", load_rows);
    module.def("save_path", save_path);
    nb::class_<LinkPairs>(module, "LinkPairs")
        .def_static("find", find_link_pairs)
        .def("pairs", list_link_pairs)
        .def("save_srdf", save_srdf);
}
