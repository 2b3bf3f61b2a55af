/* A MotionPlanRequest, as a start and a goal. */
#include <clearway/moveit_file.h>

#include "io/moveit/moveit.h"

#include <math.h>
#include <string.h>

/* A state being filled in. A value that is not yet given is NaN. */
typedef struct state {
    const cw_yaml *yaml;
    const cw_robot *arm;
    const char *what;
    double values[CW_MAX_JOINTS];
} state;

static void state_begin(state *s, const cw_yaml *yaml, const cw_robot *arm, const char *what)
{
    *s = (state){.yaml = yaml, .arm = arm, .what = what};
    for (size_t i = 0; i < CW_MAX_JOINTS; i++)
        s->values[i] = NAN;
}

static const char *coordinate_name(const state *s, size_t index)
{
    cw_coordinate coordinate = CW_COORDINATE_INIT;
    return cw_robot_get_coordinate(s->arm, index, &coordinate, NULL) == CW_OK ? coordinate.name
                                                                              : "";
}

/* A fixed joint has no value and a mimic follows its leader, but a held one must be where the
 * request has it: otherwise the proof would be about another shape. */
static cw_status check_other_joint(const state *s, cw_node node, const char *name, double value)
{
    for (size_t i = 0; i < cw_robot_link_count(s->arm); i++) {
        cw_link_def link = CW_LINK_DEF_INIT;
        CW_TRY(cw_robot_get_link(s->arm, i, &link, s->yaml->error));
        if (strcmp(link.joint, name) != 0)
            continue;
        if (link.kind != CW_JOINT_FIXED && link.held && value != link.offset)
            return CW_YAML_FAIL(s->yaml, node, CW_ERROR_UNSUPPORTED,
                                "the %s has joint '%s' at %.17g, but the robot holds it at %.17g",
                                s->what, name, value, link.offset);
        return CW_OK;
    }
    return CW_YAML_FAIL(s->yaml, node, CW_ERROR_FORMAT, "the robot has no joint named '%s'", name);
}

static cw_status state_set(state *s, cw_node owner, cw_node joint, cw_node position)
{
    const char *name = cw_yaml_text(joint);
    double value;
    CW_TRY(cw_yaml_number(s->yaml, owner, position, &value));
    for (size_t i = 0; i < cw_robot_dof(s->arm); i++) {
        if (strcmp(coordinate_name(s, i), name) != 0)
            continue;
        if (!isnan(s->values[i]))
            return CW_YAML_FAIL(s->yaml, joint, CW_ERROR_FORMAT, "the %s gives joint '%s' twice",
                                s->what, name);
        s->values[i] = value;
        return CW_OK;
    }
    return check_other_joint(s, position, name, value);
}

static cw_status state_end(const state *s, cw_node node)
{
    for (size_t i = 0; i < cw_robot_dof(s->arm); i++)
        if (isnan(s->values[i]))
            return CW_YAML_FAIL(s->yaml, node, CW_ERROR_FORMAT, "the %s lacks joint '%s'", s->what,
                                coordinate_name(s, i));
    return cw_yaml_locate(s->yaml, node,
                          cw_robot_validate_state(s->arm, s->values, s->yaml->error));
}

static cw_status read_start(const cw_yaml *yaml, state *s)
{
    cw_node start = cw_yaml_get(yaml, yaml->root, "start_state");
    cw_node joints = cw_yaml_get(yaml, start, "joint_state");
    cw_yaml_list names;
    cw_yaml_list positions;
    if (!start)
        return CW_YAML_FAIL(yaml, NULL, CW_ERROR_FORMAT, "the request has no 'start_state'");
    CW_TRY(cw_moveit_check_state(yaml, start));
    CW_TRY(cw_yaml_refuse(yaml, start, CW_WORDS("attached_collision_objects")));
    CW_TRY(cw_yaml_list_at(yaml, joints, "name", &names));
    CW_TRY(cw_yaml_list_at(yaml, joints, "position", &positions));
    if (names.count != positions.count)
        return CW_YAML_FAIL(yaml, joints, CW_ERROR_FORMAT,
                            "the start has %zu names but %zu positions", names.count,
                            positions.count);
    for (size_t i = 0; i < names.count; i++)
        CW_TRY(
            state_set(s, joints, cw_yaml_item(yaml, names, i), cw_yaml_item(yaml, positions, i)));
    return state_end(s, start);
}

/* Fails unless a Constraints message has nothing but joint constraints. */
static cw_status check_constraints(const cw_yaml *yaml, cw_node node)
{
    static const char *const keys[] = {"joint_constraints",      "name",
                                       "position_constraints",   "orientation_constraints",
                                       "visibility_constraints", NULL};
    CW_TRY(cw_yaml_expect(yaml, node, keys));
    return cw_yaml_refuse(yaml, node, keys + 2);
}

/* The goals are alternatives, so the first will do. */
static cw_status read_goal(const cw_yaml *yaml, state *s)
{
    cw_yaml_list goals;
    cw_yaml_list joints;
    CW_TRY(cw_yaml_list_at(yaml, yaml->root, "goal_constraints", &goals));
    cw_node goal = cw_yaml_item(yaml, goals, 0);
    if (!goal)
        return CW_YAML_FAIL(yaml, NULL, CW_ERROR_FORMAT, "the request has no 'goal_constraints'");
    CW_TRY(check_constraints(yaml, goal));
    CW_TRY(cw_yaml_list_at(yaml, goal, "joint_constraints", &joints));
    for (size_t i = 0; i < joints.count; i++) {
        cw_node joint = cw_yaml_item(yaml, joints, i);
        CW_TRY(state_set(s, joint, cw_yaml_get(yaml, joint, "joint_name"),
                         cw_yaml_get(yaml, joint, "position")));
    }
    return state_end(s, goal);
}

static cw_status read_request(const cw_yaml *yaml, const cw_robot *arm, double *start, double *goal)
{
    state from;
    state to;
    state_begin(&from, yaml, arm, "start");
    state_begin(&to, yaml, arm, "goal");
    CW_TRY(read_start(yaml, &from));
    CW_TRY(read_goal(yaml, &to));
    cw_node along = cw_yaml_get(yaml, yaml->root, "path_constraints");
    if (check_constraints(yaml, along) != CW_OK ||
        cw_yaml_refuse(yaml, along, CW_WORDS("joint_constraints")) != CW_OK)
        return CW_YAML_FAIL(yaml, along, CW_ERROR_UNSUPPORTED,
                            "path_constraints cannot be honoured");
    CW_TRY(cw_yaml_refuse(yaml, cw_yaml_get(yaml, yaml->root, "trajectory_constraints"),
                          CW_WORDS("constraints")));
    memcpy(start, from.values, cw_robot_dof(arm) * sizeof *start);
    memcpy(goal, to.values, cw_robot_dof(arm) * sizeof *goal);
    return CW_OK;
}

cw_status cw_moveit_load_request(const char *file, const cw_robot *arm, double *start, double *goal,
                                 cw_error *error)
{
    if (!start || !goal)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the start or the goal is NULL");
    if (!arm || cw_robot_motion(arm) != CW_MOTION_JOINTS)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a MoveIt request needs a robot that is an arm");
    cw_yaml yaml;
    CW_TRY(cw_yaml_open(file, &yaml, error));
    const cw_status status = read_request(&yaml, arm, start, goal);
    cw_yaml_close(&yaml);
    return status;
}
