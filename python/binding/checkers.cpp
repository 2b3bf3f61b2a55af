// Checks and distances. The queries on one or two states give None if those are not plain doubles,
// and the package then converts them.
#include "fields.hpp"

namespace
{

Checker create_checker(const Robot &robot, const World &world, const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    cw_checker_def item = CW_CHECKER_DEF_INIT;
    FIELD(margin), FIELD(tolerance), FIELD(backend), FIELD(threads), FIELD(work_limit);
    FIELD(self_margin);
    return Checker(create(cw_checker_destroy, [&](auto out, auto error) {
        return cw_checker_create(robot, world, &item, out, error);
    }));
}

nb::dict info(const Checker &checker)
{
    const Turn turn(*checker.lock);
    cw_checker_info item = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(checker, &item);
    Fields fields;
    FIELD(margin), FIELD(self_margin), FIELD(tolerance), FIELD(backend), FIELD(motions);
    return fields.dict;
}

nb::list assumptions(const Checker &checker)
{
    const Turn turn(*checker.lock);
    const auto all = create(cw_assumptions_destroy, [&](auto out, auto error) {
        return cw_checker_assumptions(checker, out, error);
    });
    nb::list sentences;
    for (size_t i = 0; const char *sentence = cw_assumptions_sentence(all, i); i++)
        sentences.append(text_of(sentence));
    return sentences;
}

// True for a free verdict, which needs no record.
nb::object answer(const Checker &checker, const cw_result &result)
{
    if (result.verdict == CW_VERDICT_FREE)
        return nb::borrow(Py_True);
    return record_of(checker, result);
}

nb::object check_state(const Checker &checker, nb::handle state)
{
    State at;
    if (!at.read(state, dof_of(checker)))
        return nb::none();
    const Turn turn(*checker.lock);
    cw_result result = CW_RESULT_INIT;
    call([&](auto error) { return cw_check_state(checker, at.values, &result, error); });
    return answer(checker, result);
}

nb::object check_motion(const Checker &checker, nb::handle start, nb::handle end)
{
    State from, to;
    const size_t dof = dof_of(checker);
    if (!from.read(start, dof) || !to.read(end, dof))
        return nb::none();
    const Turn turn(*checker.lock);
    cw_result result = CW_RESULT_INIT;
    call([&](auto error) {
        return cw_check_motion(checker, from.values, to.values, &result, error);
    });
    return answer(checker, result);
}

nb::tuple check_prefix(const Checker &checker, nb::handle start, nb::handle end)
{
    State from, to;
    from.valid(start, cw_checker_robot(checker)), to.valid(end, cw_checker_robot(checker));
    const Turn turn(*checker.lock);
    cw_result result = CW_RESULT_INIT;
    double until = 0;
    call([&](auto error) {
        return cw_check_prefix(checker, from.values, to.values, &until, &result, error);
    });
    return nb::make_tuple(record_of(checker, result), until);
}

nb::bytes check_path(const Checker &checker, nb::handle array, nb::handle out)
{
    const In<double> states(array, dof_of(checker));
    const Out<uint8_t> verdicts(out, 1, states.count > 1 ? states.count - 1 : 1);
    const Turn turn(*checker.lock);
    cw_result result = CW_RESULT_INIT;
    call([&](auto error) {
        return cw_check_path(checker, states, states.count, verdicts, &result, error);
    });
    return record_of(checker, result);
}

void describe_mover(Fields &fields, cw_mover &item)
{
    FIELD(name), FIELD(base);
    item.trajectory = *fields.arena->make<Trajectory>(1) =
        nb::cast<Trajectory>(fields.get("trajectory"));
}

// Gives the record, and the index of the mover that it tells of.
nb::tuple check_trajectory(const Checker &checker, const Trajectory &trajectory,
                           const nb::dict &options, nb::handle out)
{
    Arena arena;
    const cw_mover *movers = nullptr;
    size_t count = 0;
    Fields(options, arena).list("movers", movers, count, CW_MOVER_INIT, describe_mover);
    const Out<uint8_t> verdicts(out, 1, cw_trajectory_segment_count(trajectory));
    const Turn turn(*checker.lock);
    cw_result result = CW_RESULT_INIT;
    uint32_t mover = CW_NO_INDEX;
    call([&](auto error) {
        return count ? cw_check_among_movers(checker, trajectory, movers, count, verdicts, &result,
                                             &mover, error)
                     : cw_check_trajectory(checker, trajectory, verdicts, &result, error);
    });
    return nb::make_tuple(record_of(checker, result), mover);
}

double clearance(const Checker &checker, nb::handle start, nb::handle end, double limit)
{
    State from, to;
    from.valid(start, cw_checker_robot(checker)), to.valid(end, cw_checker_robot(checker));
    const Turn turn(*checker.lock);
    double lower = 0;
    call([&](auto error) {
        return cw_check_clearance(checker, from.values, to.values, limit, &lower, error);
    });
    return lower;
}

double trajectory_clearance(const Checker &checker, const Trajectory &trajectory, double limit)
{
    const Turn turn(*checker.lock);
    double lower = 0;
    call([&](auto error) {
        return cw_check_trajectory_clearance(checker, trajectory, limit, &lower, error);
    });
    return lower;
}

// The record has the gradient between the cw_distance and the name.
nb::object distance(const Checker &checker, nb::handle state, double limit, bool self)
{
    State at;
    const size_t dof = dof_of(checker);
    if (!at.read(state, dof))
        return nb::none();
    struct {
        cw_distance nearest = CW_DISTANCE_INIT;
        double gradient[CW_MAX_JOINTS];
    } found;
    const auto query = self ? cw_distance_to_self : cw_distance_to_world;
    const Turn turn(*checker.lock);
    call([&](auto error) {
        return query(checker, at.values, limit, &found.nearest, found.gradient, error);
    });
    return record_of(&found, sizeof found.nearest + dof * sizeof(double),
                     cw_checker_object_name(checker, found.nearest.object));
}

// Gives the names of the objects, by their numbers.
nb::dict distances(const Checker &checker, nb::handle state_array, double limit, bool self,
                   nb::handle nearest_array, nb::handle gradient_array)
{
    const In<double> states(state_array, dof_of(checker));
    const Out<cw_distance> nearest(nearest_array, 1, states.count);
    const Out<double> gradients(gradient_array, dof_of(checker), states.count);
    cw_distance_batch batch = CW_DISTANCE_BATCH_INIT;
    batch.count = states.count, batch.states = states, batch.limit = limit;
    (self ? batch.self : batch.world) = nearest;
    (self ? batch.self_gradients : batch.world_gradients) = gradients;
    const Turn turn(*checker.lock);
    call([&](auto error) { return cw_distances(checker, &batch, error); });
    nb::dict names;
    for (size_t i = 0; i < nearest.count; i++)
        if (const nb::int_ key(nearest[i].object); !names.contains(key))
            names[key] = text_of(cw_checker_object_name(checker, nearest[i].object));
    return names;
}

nb::tuple find_free_state(const Checker &checker, nb::handle state)
{
    State at;
    at.valid(state, cw_checker_robot(checker));
    const Turn turn(*checker.lock);
    cw_result result = CW_RESULT_INIT;
    call([&](auto error) { return cw_find_free_state(checker, at.values, &result, error); });
    return nb::make_tuple(record_of(checker, result), tuple_of(at.values, dof_of(checker)));
}

} // namespace

void bind_checkers(nb::module_ &module)
{
    nb::class_<Checker>(module, "Checker")
        .def_static("create", create_checker)
        .def("info", info)
        .def("assumptions", assumptions)
        .def("check_state", check_state)
        .def("check_motion", check_motion)
        .def("check_prefix", check_prefix)
        .def("check_path", check_path)
        .def("check_trajectory", check_trajectory)
        .def("clearance", clearance)
        .def("trajectory_clearance", trajectory_clearance)
        .def("distance", distance)
        .def("distances", distances)
        .def("find_free_state", find_free_state);
}
