#include "fields.hpp"

#include <clearway/trajectory_file.h>

namespace
{

size_t position_rows(size_t points, uint32_t degree)
{
    return degree > 1 && points > 0 ? (points - 1) * degree + 1 : points;
}

Trajectory from_points(const Robot &robot, nb::handle time_array, nb::handle position_array,
                       Optional velocity_array, Optional acceleration_array,
                       Optional derivative_array, uint32_t degree)
{
    const size_t dof = cw_robot_dof(robot);
    const In<double> times(time_array, 1);
    const In<double> positions(position_array, dof, position_rows(times.count, degree));
    const In<double> velocities(velocity_array, dof, times.count);
    const In<double> accelerations(acceleration_array, dof, times.count);
    const In<uint8_t> derivatives(derivative_array, 1, times.count);
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    def.point_count = times.count, def.times = times, def.positions = positions;
    def.velocities = velocities, def.accelerations = accelerations;
    def.derivatives = derivatives, def.degree = degree;
    return create(cw_trajectory_destroy, [&](auto out, auto error) {
        return cw_trajectory_create(robot, &def, out, error);
    });
}

Trajectory load(const Robot &robot, nb::handle file)
{
    const std::string name = text_from(file);
    return create(cw_trajectory_destroy, [&](auto out, auto error) {
        return cw_trajectory_file_read(name.c_str(), robot, out, error);
    });
}

Trajectory load_from(const Robot &robot, nb::handle file, nb::handle state)
{
    const std::string name = text_from(file);
    State start;
    start.valid(state, robot);
    const auto opened = create(cw_motion_file_close, [&](auto out, auto error) {
        return cw_motion_file_open(name.c_str(), out, error);
    });
    return create(cw_trajectory_destroy, [&](auto out, auto error) {
        return cw_motion_file_trajectory(opened, robot, start.values, out, error);
    });
}

void save(const Trajectory &trajectory, nb::handle file)
{
    const std::string name = text_from(file);
    call([&](auto error) { return cw_trajectory_file_write(name.c_str(), trajectory, error); });
}

Trajectory from_start(const Trajectory &trajectory, nb::handle state)
{
    State start;
    start.valid(state, cw_trajectory_robot(trajectory));
    return create(cw_trajectory_destroy, [&](auto out, auto error) {
        return cw_trajectory_from_start(trajectory, start.values, out, error);
    });
}

nb::dict points(const Trajectory &trajectory)
{
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(trajectory, &def);
    const size_t row = cw_robot_dof(cw_trajectory_robot(trajectory)) * sizeof(double);
    nb::dict found;
    const auto put = [&](const char *key, const void *data, size_t size) {
        found[key] = data ? nb::object(nb::bytes(data, size)) : nb::object(nb::none());
    };
    put("times", def.times, def.point_count * sizeof(double));
    put("positions", def.positions, position_rows(def.point_count, def.degree) * row);
    put("velocities", def.velocities, def.point_count * row);
    put("accelerations", def.accelerations, def.point_count * row);
    put("derivatives", def.derivatives, def.point_count);
    found["degree"] = def.degree;
    return found;
}

// Gives a position, a velocity and an acceleration for each time.
nb::bytes sample(const Trajectory &trajectory, nb::handle time_array)
{
    const size_t dof = cw_robot_dof(cw_trajectory_robot(trajectory));
    const In<double> times(time_array, 1);
    std::vector<double> rows(3 * dof * times.count);
    {
        const WithoutGil gil;
        for (size_t i = 0; i < times.count; i++) {
            double *row = rows.data() + 3 * dof * i;
            cw_trajectory_sample(trajectory, times[i], row, row + dof, row + 2 * dof);
        }
    }
    return nb::bytes(rows.data(), rows.size() * sizeof(double));
}

} // namespace

void bind_trajectories(nb::module_ &module)
{
    nb::class_<Trajectory>(module, "Trajectory")
        .def_static("create", from_points)
        .def_static("load", load)
        .def_static("load_from", load_from)
        .def("save", save)
        .def("from_start", from_start)
        .def("points", points)
        .def("sample", sample);
}
