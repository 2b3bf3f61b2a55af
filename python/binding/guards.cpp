// The guard. A tick gives None if a state is not plain doubles, and the package then converts it.
#include "fields.hpp"

#include <clearway/guard.h>

#include <algorithm>

namespace
{

struct Guard : Locked<cw_guard> {
    Guard(Handle<cw_guard> handle, size_t count, const State &state)
        : Locked(std::move(handle)), dof(count), setpoint(state)
    {
    }
    size_t dof;
    State setpoint; // the last; a tick that raises has one too
};

// What comes between the cw_result and the object's name in a tick's record: see clearway._guard.
struct StepRecord {
    cw_result obstruction;
    uint8_t action, at_rest, too_near, unused[5];
    uint64_t work;
    double setpoint[CW_MAX_JOINTS];
};
static_assert(offsetof(StepRecord, setpoint) == sizeof(cw_result) + 16);

Guard create_guard(const Checker &checker, nb::handle state, const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    cw_guard_def item = CW_GUARD_DEF_INIT;
    FIELD(period), FIELD(work_limit), FIELD(manual_refresh);
    State at{};
    at.valid(state, cw_checker_robot(checker));
    const Turn turn(*checker.lock);
    auto handle = create(cw_guard_destroy, [&](auto out, auto error) {
        return cw_guard_create(checker, &item, at.values, out, error);
    });
    return {std::move(handle), dof_of(checker), at};
}

nb::object tick(Guard &guard, Optional state, Optional command)
{
    State at, wanted;
    if ((state && !at.read(*state, guard.dof)) || (command && !wanted.read(*command, guard.dof)))
        return nb::none();
    const Turn turn(*guard.lock);
    cw_guard_step step = CW_GUARD_STEP_INIT;
    call([&](auto error) {
        return cw_guard_tick(guard, state ? at.values : nullptr, command ? wanted.values : nullptr,
                             guard.setpoint.values, &step, error);
    });
    StepRecord record;
    record.obstruction = step.obstruction, record.work = step.work;
    record.action = static_cast<uint8_t>(step.action);
    record.at_rest = step.at_rest, record.too_near = step.too_near;
    std::fill(std::begin(record.unused), std::end(record.unused), 0);
    std::copy_n(guard.setpoint.values, guard.dof, record.setpoint);
    return record_of(&record, offsetof(StepRecord, setpoint) + guard.dof * sizeof(double),
                     step.object);
}

void reset(Guard &guard, nb::handle array)
{
    const In<double> given(array, guard.dof, 1);
    State at{};
    std::copy_n(static_cast<const double *>(given), given.count * guard.dof, at.values);
    const Turn turn(*guard.lock);
    call([&](auto error) { return cw_guard_reset(guard, at.values, error); });
    guard.setpoint = at;
}

nb::tuple setpoint(const Guard &guard)
{
    const Turn turn(*guard.lock);
    return tuple_of(guard.setpoint.values, guard.dof);
}

// It takes no Turn, so that no tick waits for it.
void refresh(const Guard &guard)
{
    call([&](auto error) { return cw_guard_refresh(guard, error); });
}

} // namespace

void bind_guards(nb::module_ &module)
{
    nb::class_<Guard>(module, "Guard")
        .def_static("create", create_guard)
        .def("tick", tick, nb::arg().none(), nb::arg().none())
        .def("reset", reset)
        .def("setpoint", setpoint)
        .def("refresh", refresh);
}
