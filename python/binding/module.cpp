#include "support.hpp"

namespace
{

// What numpy.dtype() takes, so that the package reads a struct as the compiler laid it out.
struct Layout {
    nb::list names, formats, offsets;

    void add(const char *name, const char *format, size_t offset)
    {
        names.append(name), formats.append(format), offsets.append(offset);
    }

    nb::dict finish(size_t size) const
    {
        nb::dict layout;
        layout["names"] = names, layout["formats"] = formats, layout["offsets"] = offsets;
        layout["itemsize"] = size;
        return layout;
    }
};

#define COLUMN(name, format) layout.add(#name, format, offsetof(Record, name))

template <class Record> Layout pair_layout()
{
    Layout layout;
    COLUMN(reason, "u4"), COLUMN(distance, "f8");
    COLUMN(robot_point, "3f8"), COLUMN(other_point, "3f8");
    COLUMN(link, "u4"), COLUMN(other_link, "u4"), COLUMN(object, "u4");
    COLUMN(robot_piece, "u4"), COLUMN(other_piece, "u4");
    return layout;
}

nb::dict result_layout()
{
    using Record = cw_result;
    Layout layout = pair_layout<Record>();
    COLUMN(verdict, "u4"), COLUMN(segment, "uintp"), COLUMN(time, "f8"), COLUMN(long_way, "?");
    return layout.finish(sizeof(Record));
}

nb::dict distance_layout()
{
    using Record = cw_distance;
    Layout layout = pair_layout<Record>();
    COLUMN(clearance, "f8"), COLUMN(normal, "3f8");
    return layout.finish(sizeof(Record));
}

nb::dict primitive_layout()
{
    using Record = cw_primitive;
    Layout layout;
    COLUMN(kind, "u4"), COLUMN(size, "3f8"), COLUMN(pose, "7f8");
    return layout.finish(sizeof(Record));
}

nb::dict brick_layout()
{
    using Record = cw_brick;
    Layout layout;
    COLUMN(at, "3i4"), COLUMN(free, "8u8"), COLUMN(occupied, "8u8");
    return layout.finish(sizeof(Record));
}

void probe_backend(uint32_t backend)
{
    call([&](cw_error *error) { return cw_backend_probe(cw_backend(backend), error); });
}

} // namespace

NB_MODULE(_core, module)
{
    nb::set_leak_warnings(false); // a daemon thread may hold a handle at exit
    module.attr("VERSION") = cw_version();
    module.attr("RESULT") = result_layout();
    module.attr("DISTANCE") = distance_layout();
    module.attr("PRIMITIVE") = primitive_layout();
    module.attr("BRICK") = brick_layout();
    module.def("probe_backend", probe_backend);
    module.def("reason_name", [](uint32_t reason) { return cw_reason_name(cw_reason(reason)); });

    bind_shapes(module);
    bind_worlds(module);
    bind_robots(module);
    bind_files(module);
    bind_trajectories(module);
    bind_checkers(module);
    bind_guards(module);
    bind_tensors(module);
    bind_planners(module);
    bind_proofs(module);
    bind_maps(module);
    bind_viewer(module);
}
