// Maps from depth frames, the robot in view, and tracking a camera.
#include "fields.hpp"

#include <clearway/map_file.h>

#include <cstdlib>

namespace
{

using Map = Handle<cw_map>;
using Tracker = Locked<cw_tracker>;

// A depth image, from a dict that has its "pixels" too.
class Image
{
public:
    explicit Image(const nb::dict &source)
    {
        Arena arena;
        Fields fields(source, arena);
        FIELD(width), FIELD(height), FIELD(format), FIELD(scale);
        const size_t bytes = item.format == CW_DEPTH_UINT16 ? sizeof(uint16_t) : sizeof(float);
        item.pixels = pixels.emplace(fields.get("pixels"), bytes, size());
    }

    size_t size() const
    {
        return size_t{item.width} * item.height;
    }

    cw_depth_image item = CW_DEPTH_IMAGE_INIT;

private:
    std::optional<In<uint8_t>> pixels;
};

void describe_intrinsics(Fields &fields, cw_intrinsics &item)
{
    FIELD(fx), FIELD(fy), FIELD(cx), FIELD(cy);
}

void describe_map(Fields &fields, cw_map_def &item)
{
    FIELD(cell_size), FIELD(range), FIELD(depth_error), FIELD(depth_growth), FIELD(pixel_error);
    FIELD(position_error), FIELD(rotation_error), FIELD(clear_after), FIELD(max_age);
}

Map create_map(const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    cw_map_def def = CW_MAP_DEF_INIT;
    describe_map(fields, def);
    return create(cw_map_destroy,
                  [&](auto out, auto error) { return cw_map_create(&def, out, error); });
}

Map load(nb::handle file)
{
    const std::string name = text_from(file);
    return create(cw_map_destroy,
                  [&](auto out, auto error) { return cw_map_read(name.c_str(), out, error); });
}

void save(const Map &map, nb::handle file)
{
    const std::string name = text_from(file);
    call([&](auto error) { return cw_map_write(map, name.c_str(), error); });
}

nb::tuple fuse(const Map &map, const nb::dict &source, Optional mask_array, const nb::dict &options)
{
    const Image image(source);
    const In<uint8_t> mask(mask_array, 1, image.size());
    cw_trust trust = CW_TRUST_NONE;
    cw_map_frame item = CW_MAP_FRAME_INIT;
    item.image = &image.item, item.mask = mask, item.trust = &trust;
    Arena arena;
    Fields fields(options, arena);
    describe_intrinsics(fields, item.intrinsics);
    FIELD(pose), FIELD(backend), FIELD(threads), FIELD(off_centre), FIELD(time);
    FIELD(position_error), FIELD(rotation_error), FIELD(error_depth);
    call([&](auto error) { return cw_map_fuse(map, &item, error); });
    return nb::make_tuple(trust == CW_TRUST_FULL, text_of(cw_trust_name(trust)));
}

void declare_free(const Map &map, nb::handle corners, double time)
{
    const In<double> box(corners, 6, 1);
    call([&](auto error) { return cw_map_declare_free_at(map, box, box + 3, time, error); });
}

void declare_robot(const Map &map, const Robot &robot, nb::handle state, double clearance,
                   double time)
{
    State at;
    at.valid(state, robot);
    call([&](auto error) {
        return cw_map_declare_robot(map, robot, at.values, clearance, time, error);
    });
}

Shape snapshot(const Map &map, bool unknown_free, double time)
{
    const cw_unknown unknown = unknown_free ? CW_UNKNOWN_IS_FREE : CW_UNKNOWN_BLOCKS;
    return create(cw_shape_release, [&](auto out, auto error) {
        return cw_map_snapshot_at(map, unknown, time, out, error);
    });
}

nb::dict info(const Map &map)
{
    cw_map_def def = CW_MAP_DEF_INIT;
    cw_map_info item = CW_MAP_INFO_INIT;
    {
        const WithoutGil gil;
        cw_map_get_def(map, &def), cw_map_get_info(map, &item);
    }
    Fields fields;
    describe_map(fields, def);
    FIELD(free_volume), FIELD(occupied_volume);
    return fields.dict;
}

int cell_at(const Map &map, nb::handle array)
{
    const In<double> point(array, 3, 1);
    const WithoutGil gil;
    return cw_map_cell_at(map, point);
}

nb::bytes surface(const Map &map)
{
    cw_map_point *points = nullptr;
    size_t count = 0;
    call([&](auto error) { return cw_map_get_surface(map, &points, &count, error); });
    const std::shared_ptr<void> owner(points, std::free);
    std::vector<double> centres;
    for (size_t i = 0; i < count; i++)
        centres.insert(centres.end(), points[i].position, points[i].position + 3);
    return nb::bytes(centres.data(), centres.size() * sizeof(double));
}

void robot_mask(const Robot &robot, nb::handle state, const nb::dict &source,
                const nb::dict &options, nb::handle out)
{
    const Image image(source);
    const Out<uint8_t> mask(out, 1, image.size());
    cw_mask_def item = CW_MASK_DEF_INIT;
    item.width = image.item.width, item.height = image.item.height, item.image = &image.item;
    Arena arena;
    Fields fields(options, arena);
    describe_intrinsics(fields, item.intrinsics);
    FIELD(pose), FIELD(padding), FIELD(least_depth), FIELD(depth_error), FIELD(depth_growth);
    State at;
    at.valid(state, robot);
    call([&](auto error) { return cw_robot_mask(robot, at.values, &item, mask, 0, error); });
}

nb::tuple camera_pose(const Robot &robot, nb::handle state, nb::handle link, nb::handle array)
{
    const std::string name = text_from(link);
    const In<double> offset(array, 7, 1);
    State at;
    at.valid(state, robot);
    double pose[7];
    call([&](auto error) {
        return cw_robot_camera_pose(robot, at.values, name.c_str(), offset, pose, error);
    });
    return tuple_of(pose, 7);
}

Shape filter_cloud(const Robot &robot, nb::handle state, const Shape &cloud,
                   const nb::dict &options)
{
    State at;
    cw_filter_def item = CW_FILTER_DEF_INIT;
    item.robot = robot, item.state = at.valid(state, robot);
    Arena arena;
    Fields fields(options, arena);
    FIELD(pose), FIELD(padding);
    return create(cw_shape_release, [&](auto out, auto error) {
        return cw_robot_filter_cloud(&item, cloud, out, error);
    });
}

Tracker create_tracker(const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    cw_icp_def icp = CW_ICP_DEF_INIT;
    fields("backend", icp.backend), fields("threads", icp.threads);
    cw_tracker_def item = CW_TRACKER_DEF_INIT;
    item.icp = &icp;
    describe_intrinsics(fields, item.intrinsics);
    FIELD(width), FIELD(height), FIELD(max_shift), FIELD(max_turn), FIELD(off_centre);
    FIELD(no_lookalikes);
    return Tracker(create(cw_tracker_destroy, [&](auto out, auto error) {
        return cw_tracker_create(&item, out, error);
    }));
}

nb::dict track(const Tracker &tracker, const nb::dict &source, uint32_t skipped)
{
    const Image image(source);
    cw_tracked_frame item = CW_TRACKED_FRAME_INIT;
    const Turn turn(*tracker.lock);
    if (skipped > 0)
        cw_tracker_skip(tracker, skipped);
    call([&](auto error) { return cw_tracker_track(tracker, &image.item, nullptr, &item, error); });
    Fields fields;
    FIELD(pose), FIELD(key_frame), FIELD(position_error), FIELD(rotation_error), FIELD(error_depth);
    FIELD(place_in_doubt);
    fields.dict["refusal"] =
        text_of(item.tracking == CW_TRACKING_GOOD ? nullptr : cw_tracking_name(item.tracking));
    return fields.dict;
}

void restart(const Tracker &tracker, nb::handle array)
{
    const In<double> pose(array, 7, 1);
    const Turn turn(*tracker.lock);
    call([&](auto error) { return cw_tracker_restart(tracker, pose, error); });
}

} // namespace

void bind_maps(nb::module_ &module)
{
    module.def("robot_mask", robot_mask);
    module.def("camera_pose", camera_pose);
    module.def("filter_cloud", filter_cloud);
    nb::class_<Map>(module, "Map")
        .def_static("create", create_map)
        .def_static("load", load)
        .def("save", save)
        .def("fuse", fuse)
        .def("declare_free", declare_free)
        .def("declare_robot", declare_robot)
        .def("snapshot", snapshot)
        .def("info", info)
        .def("cell_at", cell_at)
        .def("surface", surface);
    nb::class_<Tracker>(module, "Tracker")
        .def_static("create", create_tracker)
        .def("track", track)
        .def("restart", restart);
}
