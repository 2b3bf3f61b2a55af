/* A MotionPlanRequest, as a start and its goals. */
#include "io/moveit/moveit.h"
#include "io/multi_dof.h"

#include <math.h>
#include <string.h>

/* Two values of a joint that differ by no more are one value, rounded: radians or metres. */
#define JOINT_ROUNDING 1e-5

cw_status cw_moveit_open_request(const char *path, cw_yaml *yaml, cw_error *error)
{
    CW_TRY(cw_yaml_open(path, yaml, error));
    cw_yaml_unwrap(yaml, CW_WORDS("motion_plan_request", "request"));
    return CW_OK;
}

cw_status cw_moveit_read_scaling(const cw_yaml *yaml, cw_node map, const char *key, double *factor)
{
    cw_node given = cw_yaml_get(yaml, map, key);
    double value = 0;
    if (given)
        CW_TRY(cw_yaml_number(yaml, map, given, &value));
    *factor = value > 0 && value <= 1 ? value : 0;
    return CW_OK;
}

static cw_node start_of(const cw_yaml *yaml)
{
    return cw_yaml_get(yaml, yaml->root, "start_state");
}

static const char *group_of(const cw_yaml *yaml)
{
    return cw_yaml_text(cw_yaml_get(yaml, yaml->root, "group_name"));
}

static bool is_held(const cw_link_def *link)
{
    return link->kind != CW_JOINT_FIXED && link->held;
}

static bool moves_by_itself(const cw_link_def *link)
{
    return link->kind != CW_JOINT_FIXED && !link->held && !link->mimics;
}

cw_status cw_moveit_hold_start(cw_moveit_scene *scene, const cw_yaml *yaml)
{
    double positions[CW_MAX_LINKS];
    CW_TRY(cw_moveit_read_positions(scene, yaml, start_of(yaml), positions));
    for (size_t i = 0; i < scene->link_count; i++)
        if (scene->defs[i].held && scene->defs[i].value_assumed && !isnan(positions[i])) {
            scene->defs[i].offset = positions[i];
            scene->defs[i].value_assumed = scene->defs[i].value_from_scene = false;
        }
    return cw_moveit_place_roots(scene, yaml, start_of(yaml));
}

cw_status cw_moveit_check_start(const cw_moveit_scene *scene, const cw_yaml *yaml)
{
    double positions[CW_MAX_LINKS];
    cw_node start = start_of(yaml);
    CW_TRY(cw_moveit_read_positions(scene, yaml, start, positions));
    if (!cw_yaml_is_empty(cw_yaml_get(yaml, start, "attached_collision_objects")))
        return CW_YAML_FAIL(yaml, start, CW_ERROR_UNSUPPORTED,
                            "the start has attached objects: use cw_moveit_load_problem");
    for (size_t i = 0; i < scene->link_count; i++) {
        const cw_link_def *link = &scene->defs[i];
        if (is_held(link) && !isnan(positions[i]) && positions[i] != link->offset)
            return CW_YAML_FAIL(yaml, start, CW_ERROR_UNSUPPORTED,
                                "the start has joint '%s' at %.17g, but the robot holds it at "
                                "%.17g: use cw_moveit_load_problem",
                                link->joint, positions[i], link->offset);
    }
    return cw_moveit_check_roots(scene, yaml, start);
}

/* Copies the values of the joints that move by themselves. */
static cw_status write_state(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                             const char *what, const double *positions, double *state)
{
    for (size_t i = 0, count = 0; i < scene->link_count; i++) {
        if (!moves_by_itself(&scene->defs[i]))
            continue;
        if (isnan(positions[i]))
            return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT,
                                "the %s lacks joint '%s': give it, hold it, or name a group "
                                "without it",
                                what, scene->defs[i].joint);
        state[count++] = positions[i];
    }
    return cw_yaml_locate(yaml, node, cw_robot_validate_state(scene->arm, state, yaml->error));
}

/* A start that is a diff, or names no joint, takes the rest from the scene. */
static cw_status read_start(cw_moveit_scene *scene, const cw_yaml *yaml, double *state)
{
    cw_node start = start_of(yaml);
    double positions[CW_MAX_LINKS];
    bool diff;
    CW_TRY(cw_moveit_read_positions(scene, yaml, start, positions));
    CW_TRY(cw_yaml_flag(yaml, cw_yaml_get(yaml, start, "is_diff"), &diff));
    CW_TRY(
        cw_moveit_apply_state(scene, yaml, start, diff ? CW_MOVEIT_ANY_CHANGE : CW_MOVEIT_REPLACE));
    if (!start)
        return CW_YAML_FAIL(yaml, NULL, CW_ERROR_FORMAT,
                            "the request has no 'start_state'; write 'start_state: {}' for the "
                            "scene's");
    if (diff ||
        cw_yaml_is_empty(cw_yaml_get(yaml, cw_yaml_get(yaml, start, "joint_state"), "name")))
        for (size_t i = 0; i < scene->link_count; i++)
            positions[i] = scene->links[i].position;
    return write_state(scene, yaml, start, "start", positions, state);
}

/* Of a Constraints message. */
static const char *const constraint_keys[] = {"joint_constraints",      "name",
                                              "position_constraints",   "orientation_constraints",
                                              "visibility_constraints", NULL};

/* A goal past a limit is met at the limit, if its own tolerance reaches that far. */
static cw_status keep_within_limits(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                                    const char *name, double *position)
{
    cw_coordinate joint = CW_COORDINATE_INIT;
    for (size_t i = 0; cw_robot_get_coordinate(scene->arm, i, &joint, NULL) == CW_OK; i++) {
        if (joint.kind != CW_COORDINATE_LIMITED || strcmp(joint.name, name) != 0)
            continue;
        const double nearest = fmin(fmax(*position, joint.lower), joint.upper);
        cw_node given =
            cw_yaml_get(yaml, node, nearest < *position ? "tolerance_below" : "tolerance_above");
        double tolerance = 0;
        if (given && nearest != *position)
            CW_TRY(cw_yaml_number(yaml, node, given, &tolerance));
        if (fabs(nearest - *position) <= tolerance)
            *position = nearest;
    }
    return CW_OK;
}

static cw_status read_joint_constraint(const cw_moveit_scene *scene, const cw_yaml *yaml,
                                       cw_node node, double *positions)
{
    const char *name = cw_yaml_text(cw_yaml_get(yaml, node, "joint_name"));
    const size_t link = cw_moveit_find_joint(scene, name);
    const char *held = cw_multi_dof_held_joint(scene->arm, cw_span_of(name));
    if (cw_moveit_is_rotation(scene, yaml, node))
        return CW_OK;
    if (link == CW_MOVEIT_WORLD && held)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_UNSUPPORTED, CW_VIRTUAL_JOINT_ADVICE, held, held);
    if (link == CW_MOVEIT_WORLD)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "the robot has no joint named '%s'", name);
    if (!isnan(positions[link]))
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "the goal gives joint '%s' twice", name);
    CW_TRY(cw_yaml_number(yaml, node, cw_yaml_get(yaml, node, "position"), &positions[link]));
    return keep_within_limits(scene, yaml, node, name, &positions[link]);
}

static cw_status list_goals(const cw_yaml *yaml, cw_yaml_list *goals)
{
    CW_TRY(cw_yaml_list_at(yaml, yaml->root, "goal_constraints", goals));
    if (!cw_yaml_item(yaml, *goals, 0))
        return CW_YAML_FAIL(yaml, NULL, CW_ERROR_FORMAT, "the request has no 'goal_constraints'");
    return CW_OK;
}

static bool has_poses(const cw_yaml *yaml, cw_node goal)
{
    return !cw_yaml_is_empty(cw_yaml_get(yaml, goal, "position_constraints")) ||
           !cw_yaml_is_empty(cw_yaml_get(yaml, goal, "orientation_constraints"));
}

/* Checks the keys of a goal, and writes the value that it gives each link's joint, or NaN. */
static cw_status read_goal_positions(const cw_moveit_scene *scene, const cw_yaml *yaml,
                                     cw_node goal, double *positions)
{
    cw_yaml_list joints;
    for (size_t i = 0; i < scene->link_count; i++)
        positions[i] = NAN;
    CW_TRY(cw_yaml_expect(yaml, goal, constraint_keys));
    CW_TRY(cw_yaml_refuse(yaml, goal, CW_WORDS("visibility_constraints")));
    CW_TRY(cw_yaml_list_at(yaml, goal, "joint_constraints", &joints));
    if (joints.count > 0 && has_poses(yaml, goal))
        return CW_YAML_FAIL(yaml, goal, CW_ERROR_UNSUPPORTED,
                            "joint_constraints in one goal with position_constraints or "
                            "orientation_constraints cannot be honoured");
    for (size_t i = 0; i < joints.count; i++)
        CW_TRY(read_joint_constraint(scene, yaml, cw_yaml_item(yaml, joints, i), positions));
    return cw_moveit_read_rotations(scene, yaml, joints, positions);
}

/* The goal may have a held joint where the start has it, or where the user holds it. */
static cw_status check_stays(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node goal,
                             size_t index, double value)
{
    const cw_link_def *link = &scene->defs[index];
    const double start = scene->links[index].position;
    const double held = cw_moveit_held_value(scene, index);
    if (fabs(value - held) <= JOINT_ROUNDING || fabs(value - start) <= JOINT_ROUNDING)
        return CW_OK;
    return CW_YAML_FAIL(yaml, goal, CW_ERROR_UNSUPPORTED,
                        "the goal moves joint '%s' to %g, but it is held at %g: name a group that "
                        "has it, and do not hold it",
                        link->joint, value, held);
}

static cw_status read_goal(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node goal,
                           double *state)
{
    double positions[CW_MAX_LINKS];
    CW_TRY(read_goal_positions(scene, yaml, goal, positions));
    for (size_t i = 0; i < scene->link_count; i++)
        if (is_held(&scene->defs[i]) && !isnan(positions[i]))
            CW_TRY(check_stays(scene, yaml, goal, i, positions[i]));
    return write_state(scene, yaml, goal, "goal", positions, state);
}

/* The goals are alternatives, so the first will do. */
static cw_status read_first_goal(const cw_moveit_scene *scene, const cw_yaml *yaml, double *state)
{
    cw_yaml_list goals;
    CW_TRY(list_goals(yaml, &goals));
    cw_node goal = cw_yaml_item(yaml, goals, 0);
    if (has_poses(yaml, goal))
        return CW_YAML_FAIL(yaml, goal, CW_ERROR_UNSUPPORTED,
                            "position_constraints and orientation_constraints give no state: use "
                            "cw_scene_load");
    return read_goal(scene, yaml, goal, state);
}

static cw_status add_goal(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node goal,
                          cw_moveit_goals *goals)
{
    if (has_poses(yaml, goal)) {
        double positions[CW_MAX_LINKS];
        CW_TRY(read_goal_positions(scene, yaml, goal, positions));
        return cw_moveit_read_pose_goals(scene, yaml, goal, goals);
    }
    const size_t dof = cw_robot_dof(scene->arm);
    double *states = cw_moveit_grow(goals->states, goals->state_count, dof * sizeof *states);
    if (!states)
        return CW_OUT_OF_MEMORY(yaml->error, "reading a request");
    goals->states = states;
    return read_goal(scene, yaml, goal, states + dof * goals->state_count++);
}

cw_status cw_moveit_read_goals(const cw_moveit_scene *scene, const cw_yaml *yaml,
                               cw_moveit_goals *goals)
{
    cw_yaml_list list;
    CW_TRY(list_goals(yaml, &list));
    for (size_t i = 0; i < list.count; i++)
        CW_TRY(add_goal(scene, yaml, cw_yaml_item(yaml, list, i), goals));
    CW_TRY(cw_moveit_check_path_constraints(yaml, goals->takes_constraints));
    return cw_moveit_read_path_constraints(scene, yaml, goals);
}

cw_status cw_moveit_apply_request(cw_moveit_scene *scene, const cw_yaml *yaml, double *start,
                                  double *goal)
{
    CW_TRY(read_start(scene, yaml, start));
    if (goal) {
        CW_TRY(read_first_goal(scene, yaml, goal));
        CW_TRY(cw_moveit_check_path_constraints(yaml, false));
    }
    return cw_yaml_refuse(yaml, cw_yaml_get(yaml, yaml->root, "trajectory_constraints"),
                          CW_WORDS("constraints"));
}

static cw_status needs_group(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node goal,
                             bool *needed)
{
    double positions[CW_MAX_LINKS];
    *needed = cw_moveit_goal_moves_root(scene, yaml, goal);
    if (*needed)
        return CW_OK;
    CW_TRY(read_goal_positions(scene, yaml, goal, positions));
    for (size_t i = 0; i < scene->link_count; i++)
        *needed |= moves_by_itself(&scene->defs[i]) && isnan(positions[i]);
    return CW_OK;
}

static cw_status find_needed_group(const cw_moveit_scene *scene, const cw_yaml *yaml, char **group)
{
    cw_yaml_list goals;
    bool needed = false;
    CW_TRY(list_goals(yaml, &goals));
    for (size_t n = 0; n < goals.count && group_of(yaml)[0] && !needed; n++)
        CW_TRY(needs_group(scene, yaml, cw_yaml_item(yaml, goals, n), &needed));
    if (!needed)
        return CW_OK;
    *group = strdup(group_of(yaml));
    return *group ? CW_OK : CW_OUT_OF_MEMORY(yaml->error, "reading a request");
}

cw_status cw_moveit_needed_group(const char *path, const cw_robot *arm, char **group,
                                 cw_error *error)
{
    cw_yaml yaml;
    cw_moveit_scene scene;
    *group = NULL;
    CW_TRY(cw_moveit_open_request(path, &yaml, error));
    cw_status status = cw_moveit_scene_begin(&scene, arm, false, error);
    if (status == CW_OK)
        status = find_needed_group(&scene, &yaml, group);
    cw_moveit_scene_end(&scene);
    cw_yaml_close(&yaml);
    return status;
}
