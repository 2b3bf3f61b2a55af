// The page of `clearway view`, made by the command's own code.
#include "support.hpp"

#include <clearway/assumptions.h>
#include <jansson.h>

#include <cstdlib>
#include <vector>

extern "C" {
#include "cli/view/view.h"
}

namespace
{

// jansson leaves out a member that it cannot allocate, and a page must have all or none.
thread_local bool starved = false;

void *allocate(size_t size)
{
    void *memory = std::malloc(size);
    starved = starved || memory == nullptr;
    return memory;
}

cw_status write_scene(const char *file, const view_scene &scene, cw_error *error)
{
    CW_TRY(view_probe(error));
    CW_TRY(view_check_length(&scene.motion, scene.subject, error));
    starved = false;
    const auto data = own(json_object(), json_delete);
    CW_TRY(view_add_scene(data, &scene, error));
    return starved ? CW_OUT_OF_MEMORY(error, "for the page") : view_write(file, data, error);
}

// No other thread may change the checker's world meanwhile.
void write_page(const Checker &checker, const view_motion &motion, nb::handle subject,
                nb::handle file)
{
    const std::string name = text_from(file), title = text_from(subject);
    const Turn turn(*checker.lock);
    const auto assumptions = create(cw_assumptions_destroy, [&](auto out, auto error) {
        return cw_checker_assumptions(checker, out, error);
    });
    const view_scene scene = {"Clearway", title.c_str(), checker, assumptions, motion};
    call([&](auto error) { return write_scene(name.c_str(), scene, error); });
}

void write_path(const Checker &checker, nb::handle array, nb::handle subject, nb::handle file)
{
    const cw_robot *robot = cw_checker_robot(checker);
    const size_t dof = dof_of(checker);
    const In<double> given(array, dof);
    const double *first = given;
    const std::vector<double> states(first, first + given.count * dof);
    call([&](cw_error *error) {
        for (size_t i = 0; i < given.count; i++)
            CW_TRY(cw_robot_validate_state(robot, &states[i * dof], error));
        return given.count ? CW_OK : CW_FAIL(error, CW_ERROR_ARGUMENT, "the path has no states");
    });
    write_page(checker, view_path(robot, states.data(), given.count), subject, file);
}

void write_trajectory(const Checker &checker, const Trajectory &trajectory, nb::handle subject,
                      nb::handle file)
{
    if (cw_robot_dof(cw_trajectory_robot(trajectory)) != dof_of(checker))
        throw nb::value_error("the trajectory was made for a robot with other coordinates");
    write_page(checker, view_trajectory(cw_checker_robot(checker), trajectory), subject, file);
}

} // namespace

void bind_viewer(nb::module_ &module)
{
    json_malloc_t present = nullptr;
    json_get_alloc_funcs(&present, nullptr);
    if (present == std::malloc)
        json_set_alloc_funcs(allocate, std::free);
    module.def("view_path", write_path);
    module.def("view_trajectory", write_trajectory);
}
