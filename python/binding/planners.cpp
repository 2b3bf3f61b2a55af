// Plans, roadmaps, inverse kinematics, constraints and timing.
#include "fields.hpp"

#include <clearway/ik.h>
#include <clearway/roadmap.h>
#include <clearway/timing.h>

#include <algorithm>

namespace
{

void describe_parameter(Fields &fields, cw_plan_parameter &item)
{
    FIELD(name), FIELD(value);
}

void describe_progress(Fields &fields, cw_plan_info &item)
{
    FIELD(length), FIELD(plan_seconds), FIELD(simplify_seconds), FIELD(nodes), FIELD(checks);
    FIELD(goal), FIELD(position_error), FIELD(orientation_error), FIELD(line_length);
    FIELD(line_share);
    fields.dict["outcome"] = cw_plan_outcome_name(item.outcome);
}

// Answers Ctrl-C for a planner, and tells the user's callback how it is going.
struct Watcher {
    nb::object callback;
    WithoutGil *gil = nullptr;
    const cw_plan_info *progress = nullptr;
    bool go_on = true;

    static void tell(void *context)
    {
        auto *self = static_cast<Watcher *>(context);
        const nb::object answer =
            self->callback(Fields::dict_of(*self->progress, describe_progress));
        self->go_on = !answer.is(nb::handle(Py_False));
    }

    static bool hear(void *context, const cw_plan_info *progress)
    {
        auto *self = static_cast<Watcher *>(context);
        self->progress = progress;
        return self->gil->poll(self->callback.is_none() ? nullptr : tell, self) && self->go_on;
    }
};

// "starts", "goals" and "goal_poses" hold those of `count` queries.
cw_plan_request read_request(Fields &fields, size_t dof, size_t count, Watcher &watcher)
{
    cw_plan_request item = CW_PLAN_REQUEST_INIT;
    FIELD(planner), FIELD(seed), FIELD(time_limit), FIELD(simplify), FIELD(clearance);
    FIELD(linear), FIELD(line_link), FIELD(line_distance), FIELD(line_angle);
    fields.numbers("starts", item.start, count * dof);
    item.goal_count = nb::len(fields.get("goals")) / (count * dof);
    if (item.goal_count)
        fields.numbers("goals", item.goal, count * item.goal_count * dof);
    fields.numbers("volume_lower", item.volume_lower, 3);
    fields.numbers("volume_upper", item.volume_upper, 3);
    fields.list("parameters", item.parameters, item.parameter_count, {}, describe_parameter);
    fields.list("goal_poses", item.goal_poses, item.goal_pose_count, CW_POSE_GOAL_INIT,
                describe_goal);
    item.goal_pose_count /= count;
    fields.list("constraints", item.constraints, item.constraint_count, CW_CONSTRAINT_INIT,
                describe_constraint);
    watcher.callback = fields.get("callback");
    item.callback = Watcher::hear, item.context = &watcher;
    return item;
}

nb::dict plan_contents(const cw_checker *checker, const cw_plan *plan)
{
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    Fields fields;
    describe_progress(fields, info);
    const size_t row = cw_robot_dof(cw_checker_robot(checker)) * sizeof(double);
    fields.dict["states"] = nb::bytes(cw_plan_states(plan), info.state_count * row);
    size_t count = 0;
    const cw_constraint *constraints = cw_plan_constraints(plan, &count);
    fields.list("constraints", constraints, count, {}, describe_constraint);
    cw_result obstruction = CW_RESULT_INIT;
    cw_plan_get_obstruction(plan, &obstruction);
    fields.dict["obstruction"] = record_of(checker, obstruction);
    nb::dict figures;
    double value = 0;
    for (size_t i = 0; const char *name = cw_plan_figure(plan, i, &value); i++)
        figures[text_of(name)] = value;
    fields.dict["figures"] = figures;
    return fields.dict;
}

// Runs `solve(request, plans, error)` for `count` queries.
template <class Solve>
nb::list run_planner(const Checker &checker, const nb::dict &options, size_t count, Solve solve)
{
    Arena arena;
    Fields fields(options, arena);
    Watcher watcher;
    const cw_plan_request request = read_request(fields, dof_of(checker), count, watcher);
    std::vector<cw_plan *> plans(count);
    const std::shared_ptr<void> destroyer(
        nullptr, [&](void *) { std::for_each(plans.begin(), plans.end(), cw_plan_destroy); });
    const Turn turn(*checker.lock);
    call_polling([&](cw_error *error, WithoutGil &gil) {
        watcher.gil = &gil;
        return solve(&request, plans.data(), error);
    });
    nb::list found;
    for (const cw_plan *plan : plans)
        found.append(plan_contents(checker, plan));
    return found;
}

nb::object plan(const Checker &checker, const nb::dict &options)
{
    return run_planner(checker, options, 1, [&](auto request, auto out, auto error) {
        return cw_plan_create(checker, request, out, error);
    })[0];
}

nb::list plan_batch(const Checker &checker, const nb::dict &options, size_t count)
{
    if (count == 0)
        return {};
    return run_planner(checker, options, count, [&](auto request, auto out, auto error) {
        return cw_plan_batch(checker, request, count, out, error);
    });
}

nb::dict planners()
{
    nb::dict found;
    for (size_t i = 0; const cw_planner_def *def = cw_planner_built_in(i); i++) {
        nb::dict defaults;
        for (size_t k = 0; k < def->parameter_count; k++)
            defaults[def->parameters[k].name] = def->parameters[k].default_value;
        found[def->name] = defaults;
    }
    return found;
}

// It takes its turns with the checker's lock, and is destroyed before the checker.
struct Roadmap {
    Checker checker;
    Handle<cw_roadmap> handle;
};

Roadmap create_roadmap(const Checker &checker, const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    cw_roadmap_def item = CW_ROADMAP_DEF_INIT;
    FIELD(seed);
    fields.numbers("volume_lower", item.volume_lower, 3);
    fields.numbers("volume_upper", item.volume_upper, 3);
    const char *file = nullptr;
    fields("file", file);
    const Turn turn(*checker.lock);
    return {checker, create(cw_roadmap_destroy, [&](auto out, auto error) {
                return file ? cw_roadmap_load(checker, file, out, error)
                            : cw_roadmap_create(checker, &item, out, error);
            })};
}

void grow_roadmap(const Roadmap &roadmap, const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    cw_roadmap_growth item = CW_ROADMAP_GROWTH_INIT;
    FIELD(nodes), FIELD(narrow), FIELD(neighbours), FIELD(threads);
    const Turn turn(*roadmap.checker.lock);
    call([&](auto error) { return cw_roadmap_grow(roadmap.handle, &item, error); });
}

nb::object plan_on_roadmap(const Roadmap &roadmap, const nb::dict &options)
{
    return run_planner(roadmap.checker, options, 1, [&](auto request, auto out, auto error) {
        return cw_roadmap_plan(roadmap.handle, request, out, error);
    })[0];
}

void save_roadmap(const Roadmap &roadmap, nb::handle file)
{
    const std::string name = text_from(file);
    const Turn turn(*roadmap.checker.lock);
    call([&](auto error) { return cw_roadmap_save(roadmap.handle, name.c_str(), error); });
}

nb::tuple roadmap_size(const Roadmap &roadmap)
{
    const Turn turn(*roadmap.checker.lock);
    cw_roadmap_info info = CW_ROADMAP_INFO_INIT;
    cw_roadmap_get_info(roadmap.handle, &info);
    return nb::make_tuple(info.nodes, info.edges);
}

cw_ik_request read_ik_request(Fields &fields, size_t dof)
{
    cw_ik_request item = CW_IK_REQUEST_INIT;
    FIELD(most_solutions), FIELD(attempts), FIELD(seed);
    fields.numbers("near", item.near, dof);
    fields.list("goals", item.goals, item.goal_count, CW_POSE_GOAL_INIT, describe_goal);
    return item;
}

nb::dict solve_ik(const Checker &checker, const nb::dict &options)
{
    Arena arena;
    Fields given(options, arena), fields;
    const size_t dof = dof_of(checker);
    const cw_ik_request request = read_ik_request(given, dof);
    const size_t room = std::clamp<size_t>(request.most_solutions, 1, CW_IK_MOST_SOLUTIONS);
    auto *states = arena.make<double>(room * dof);
    auto *met = arena.make<size_t>(room);
    cw_ik_result item = CW_IK_RESULT_INIT;
    const Turn turn(*checker.lock);
    call([&](auto error) { return cw_ik_solve(checker, &request, states, met, &item, error); });
    FIELD(outcome), FIELD(position_error), FIELD(orientation_error);
    fields.dict["states"] = nb::bytes(states, item.count * dof * sizeof(double));
    fields.dict["goals"] = nb::bytes(met, item.count * sizeof(size_t));
    fields.dict["obstruction"] = record_of(checker, item.obstruction);
    return fields.dict;
}

nb::object follow_ik(const Robot &robot, nb::handle state, const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    const cw_ik_request request = read_ik_request(fields, cw_robot_dof(robot));
    State at;
    at.valid(state, robot);
    bool met = false;
    call([&](auto error) {
        return cw_ik_follow(robot, request.goals, request.goal_count, at.values, &met, error);
    });
    return met ? nb::object(tuple_of(at.values, cw_robot_dof(robot))) : nb::object(nb::none());
}

nb::dict check_constraints(const Robot &robot, Optional state_array, Optional timed,
                           const nb::dict &options)
{
    Arena arena;
    const cw_constraint *constraints = nullptr;
    size_t count = 0;
    Fields(options, arena)
        .list("constraints", constraints, count, CW_CONSTRAINT_INIT, describe_constraint);
    const In<double> states(state_array, cw_robot_dof(robot));
    const cw_trajectory *trajectory = trajectory_or_null(timed);
    cw_constraint_result item = CW_CONSTRAINT_RESULT_INIT;
    call([&](auto error) {
        return trajectory
                   ? cw_check_trajectory_constraints(trajectory, constraints, count, &item, error)
                   : cw_check_path_constraints(robot, states, states.count, constraints, count,
                                               &item, error);
    });
    Fields fields;
    FIELD(verdict), FIELD(constraint), FIELD(segment), FIELD(time);
    return fields.dict;
}

// Gives the trajectory, or else the record of why there is none.
nb::object time_path(const Checker &checker, Optional state_array, Optional after,
                     const nb::dict &options)
{
    Arena arena;
    Fields fields(options, arena);
    const In<double> states(state_array, dof_of(checker));
    cw_timing_request item = CW_TIMING_REQUEST_INIT;
    item.states = states, item.state_count = states.count, item.after = trajectory_or_null(after);
    FIELD(speed), FIELD(acceleration), FIELD(clearance), FIELD(shorten), FIELD(pause);
    fields.list("constraints", item.constraints, item.constraint_count, CW_CONSTRAINT_INIT,
                describe_constraint);
    cw_result result = CW_RESULT_INIT;
    const Turn turn(*checker.lock);
    const Trajectory timed = create(cw_trajectory_destroy, [&](auto out, auto error) {
        return cw_time_path(checker, &item, out, &result, error);
    });
    return timed.owner ? nb::cast(timed) : nb::object(record_of(checker, result));
}

} // namespace

void bind_planners(nb::module_ &module)
{
    module.def("plan", plan);
    module.def("plan_batch", plan_batch);
    module.def("planners", planners);
    module.def("solve_ik", solve_ik);
    module.def("follow_ik", follow_ik);
    module.def("check_constraints", check_constraints);
    module.def("time_path", time_path);
    nb::class_<Roadmap>(module, "Roadmap")
        .def_static("create", create_roadmap)
        .def("grow", grow_roadmap)
        .def("plan", plan_on_roadmap)
        .def("save", save_roadmap)
        .def("size", roadmap_size);
}
