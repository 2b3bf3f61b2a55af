// Shapes, and the worlds that hold them.
#include "fields.hpp"

namespace
{

Shape mesh(nb::handle vertex_array, nb::handle triangle_array, double uncertainty, bool surfaces)
{
    const In<double> vertices(vertex_array, 3);
    const In<uint32_t> triangles(triangle_array, 3);
    cw_mesh_def def = CW_MESH_DEF_INIT;
    def.vertices = vertices, def.vertex_count = vertices.count;
    def.triangles = triangles, def.triangle_count = triangles.count;
    def.uncertainty = uncertainty, def.surfaces = surfaces;
    return create(cw_shape_release,
                  [&](auto out, auto error) { return cw_shape_create_mesh(&def, out, error); });
}

Shape primitives(nb::handle array)
{
    const In<cw_primitive> items(array, 1);
    return create(cw_shape_release, [&](auto out, auto error) {
        return cw_shape_create_primitives(items, items.count, out, error);
    });
}

Shape points(nb::handle point_array, double radius, Optional radius_array)
{
    const In<double> centres(point_array, 3), radii(radius_array, 1, centres.count);
    cw_points_def def = CW_POINTS_DEF_INIT;
    def.doubles = centres, def.count = centres.count;
    def.radius = radius, def.radii = radii;
    return create(cw_shape_release,
                  [&](auto out, auto error) { return cw_shape_create_points(&def, out, error); });
}

// Pickles hold what this lists.
static_assert(sizeof(cw_shape_contents) == offsetof(cw_shape_contents, time) + 8,
              "add the new fields of cw_shape_contents to describe_contents");
void describe_contents(Fields &fields, cw_shape_contents &item)
{
    FIELD(kind), FIELD(surfaces), FIELD(cell_size), FIELD(unknown_is_free), FIELD(cloud);
    FIELD(radius_guessed), FIELD(imported), FIELD(robot_padding), FIELD(max_age), FIELD(time);
}

Shape from_contents(nb::handle array, const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    cw_shape_contents item = CW_SHAPE_CONTENTS_INIT;
    describe_contents(fields, item);
    const bool map = item.kind == CW_SHAPE_MAP;
    const In<cw_brick> bricks(map ? Optional(array) : Optional(), 1);
    const In<cw_primitive> items(map ? Optional() : Optional(array), 1);
    item.bricks = bricks, item.primitives = items, item.count = bricks.count + items.count;
    return create(cw_shape_release, [&](auto out, auto error) {
        return cw_shape_create_contents(&item, out, error);
    });
}

nb::dict shape_info(const Shape &shape)
{
    cw_shape_info item = CW_SHAPE_INFO_INIT;
    cw_shape_get_info(shape, &item);
    Fields fields;
    FIELD(piece_count), FIELD(solid_count), FIELD(lower), FIELD(upper), FIELD(uncertainty);
    return fields.dict;
}

nb::bytes pieces_of(const Shape &shape, const cw_shape_contents &contents)
{
    if (contents.kind == CW_SHAPE_PRIMITIVES && !contents.primitives)
        throw std::bad_alloc();
    if (contents.kind == CW_SHAPE_PRIMITIVES)
        return nb::bytes(contents.primitives, contents.count * sizeof(cw_primitive));
    if (contents.kind == CW_SHAPE_MAP)
        return nb::bytes(contents.bricks, contents.count * sizeof(cw_brick));
    std::vector<double> corners(9 * contents.count);
    cw_shape_get_triangles(shape, corners.data());
    return nb::bytes(corners.data(), corners.size() * sizeof(double));
}

nb::dict shape_contents(const Shape &shape)
{
    cw_shape_contents item = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(shape, &item);
    Fields fields;
    describe_contents(fields, item);
    fields.dict["pieces"] = pieces_of(shape, item);
    return fields.dict;
}

uintptr_t address(const Shape &shape)
{
    return reinterpret_cast<uintptr_t>(shape.owner.get());
}

World copy(const World &world)
{
    return create(cw_world_release,
                  [&](auto out, auto error) { return cw_world_copy(world, out, error); });
}

void add(const World &world, nb::handle name, const Shape &shape, nb::handle pose_array)
{
    const std::string text = text_from(name);
    const In<double> pose(pose_array, 7, 1);
    call([&](auto error) { return cw_world_add(world, text.c_str(), shape, pose, error); });
}

void move(const World &world, nb::handle name, nb::handle pose_array)
{
    const std::string text = text_from(name);
    const In<double> pose(pose_array, 7, 1);
    call([&](auto error) { return cw_world_move(world, text.c_str(), pose, error); });
}

void replace(const World &world, nb::handle name, const Shape &shape)
{
    const std::string text = text_from(name);
    call([&](auto error) { return cw_world_replace(world, text.c_str(), shape, error); });
}

void remove_object(const World &world, nb::handle name)
{
    const std::string text = text_from(name);
    call([&](auto error) { return cw_world_remove(world, text.c_str(), error); });
}

// The shapes are borrowed from a copy, which nothing can change.
nb::list objects(const World &world)
{
    const World still = copy(world);
    nb::list found;
    cw_object_info object = CW_OBJECT_INFO_INIT;
    for (size_t i = 0; cw_world_get_object(still, i, &object); i++)
        found.append(nb::make_tuple(text_of(object.name), borrow(object.shape, still),
                                    tuple_of(object.pose, 7)));
    return found;
}

nb::object bounds(const World &world)
{
    double box[6];
    if (!cw_world_get_bounds(world, box, box + 3))
        return nb::none();
    return tuple_of(box, 6);
}

} // namespace

void bind_shapes(nb::module_ &module)
{
    nb::class_<Shape>(module, "Shape")
        .def_static("mesh", mesh)
        .def_static("primitives", primitives)
        .def_static("points", points)
        .def_static("from_contents", from_contents)
        .def("info", shape_info)
        .def("contents", shape_contents)
        .def("address", address);
}

void bind_worlds(nb::module_ &module)
{
    nb::class_<World>(module, "World")
        .def_static("create", [] { return create(cw_world_release, cw_world_create); })
        .def("copy", copy)
        .def("add", add)
        .def("move", move)
        .def("replace", replace)
        .def("remove", remove_object)
        .def("objects", objects)
        .def("bounds", bounds)
        .def("fingerprint", [](const World &world) { return cw_world_fingerprint(world); });
}
