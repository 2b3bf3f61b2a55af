/* A JointTrajectory, and the messages that hold one. */
#include "io/multi_dof.h"
#include "io/trajectory/points.h"

#include <math.h>
#include <string.h>

/* A rate moves a joint further the longer it lasts, so a held one's may be only rounding noise. */
#define HELD_RATE 1e-9

/* A joint that the message names. Unless it is part of the state, `link` says where it must be. */
typedef struct named_joint {
    size_t coordinate; /* the layout's dof if it is not */
    cw_link_def link;
} named_joint;

typedef struct reader {
    const cw_yaml *yaml;
    cw_layout layout;
    named_joint joints[CW_MAX_JOINTS];
    size_t joint_count;
    cw_points *points;
} reader;

static const char *const list_keys[CW_ORDERS] = {"positions", "velocities", "accelerations"};

static cw_status open_display(const cw_yaml *yaml, cw_node *node)
{
    cw_yaml_list list;
    CW_TRY(cw_yaml_expect(yaml, *node, CW_WORDS("trajectory", "trajectory_start", "model_id")));
    CW_TRY(cw_yaml_list_at(yaml, *node, "trajectory", &list));
    if (list.count != 1)
        return CW_YAML_FAIL(
            yaml, list.count ? cw_yaml_item(yaml, list, 1) : *node, CW_ERROR_UNSUPPORTED,
            "the message has %zu trajectories, and a file must have one", list.count);
    *node = cw_yaml_item(yaml, list, 0);
    return CW_OK;
}

/* The first of `keys` holds the joints' trajectory, and the second that of a base. */
static cw_status open_pair(const cw_yaml *yaml, const char *const *keys, cw_node *node)
{
    CW_TRY(cw_yaml_expect(yaml, *node, keys));
    cw_node base = cw_yaml_get(yaml, *node, keys[1]);
    CW_TRY(cw_yaml_expect(yaml, base, CW_WORDS("joint_names", "points", "header")));
    if (!cw_yaml_is_empty(cw_yaml_get(yaml, base, "points")))
        return CW_YAML_FAIL(yaml, base, CW_ERROR_UNSUPPORTED,
                            "%s moves a planar or floating joint, and controllers agree on no "
                            "curve between such points: give its variables among the joint_names, "
                            "such as JOINT/x, JOINT/y and JOINT/theta",
                            keys[1]);
    *node = cw_yaml_get(yaml, *node, keys[0]);
    return CW_OK;
}

static cw_status find_joint_trajectory(const cw_yaml *yaml, cw_node *node)
{
    *node = yaml->root;
    cw_node inner = cw_yaml_get(yaml, *node, "trajectory");
    if (cw_yaml_get(yaml, inner, "joint_names"))
        CW_TRY(open_pair(yaml,
                         CW_WORDS("trajectory", "multi_dof_trajectory", "path_tolerance",
                                  "component_path_tolerance", "goal_tolerance",
                                  "component_goal_tolerance", "goal_time_tolerance"),
                         node));
    else if (inner)
        CW_TRY(open_display(yaml, node));
    if (cw_yaml_get(yaml, *node, "joint_trajectory") ||
        cw_yaml_get(yaml, *node, "multi_dof_joint_trajectory"))
        CW_TRY(open_pair(yaml, CW_WORDS("joint_trajectory", "multi_dof_joint_trajectory"), node));
    if (!cw_yaml_get(yaml, *node, "joint_names"))
        return CW_YAML_FAIL(yaml, *node ? *node : yaml->root, CW_ERROR_FORMAT,
                            "there are no 'joint_names': expected a JointTrajectory, a "
                            "RobotTrajectory, a DisplayTrajectory or a FollowJointTrajectory goal");
    return cw_yaml_expect(yaml, *node, CW_WORDS("joint_names", "points", "header"));
}

static size_t coordinate_named(const cw_layout *layout, const char *name)
{
    size_t i = 0;
    while (i < layout->dof && strcmp(layout->names[i], name) != 0)
        i++;
    return i;
}

static cw_status read_name(reader *r, cw_yaml_list names, size_t index)
{
    cw_node node = cw_yaml_item(r->yaml, names, index);
    const char *name = cw_yaml_text(node);
    named_joint *joint = &r->joints[index];
    for (size_t i = 0; i < index; i++)
        if (strcmp(cw_yaml_text(cw_yaml_item(r->yaml, names, i)), name) == 0)
            return CW_YAML_FAIL(r->yaml, node, CW_ERROR_FORMAT, "joint '%s' is named twice", name);
    joint->coordinate = coordinate_named(&r->layout, name);
    const char *held = cw_multi_dof_held_joint(r->layout.arm, cw_span_of(name));
    if (joint->coordinate == r->layout.dof && held)
        return CW_YAML_FAIL(r->yaml, node, CW_ERROR_FORMAT, CW_VIRTUAL_JOINT_ADVICE, held, held);
    if (joint->coordinate == r->layout.dof &&
        !cw_layout_find_joint(&r->layout, cw_span_of(name), &joint->link))
        return CW_YAML_FAIL(r->yaml, node, CW_ERROR_FORMAT,
                            "the robot has no moving joint named '%s': a state is %s", name,
                            CW_LAYOUT_NAMES(&r->layout));
    return CW_OK;
}

static bool is_named(const reader *r, size_t coordinate)
{
    for (size_t i = 0; i < r->joint_count; i++)
        if (r->joints[i].coordinate == coordinate)
            return true;
    return false;
}

static cw_status read_names(reader *r, cw_node node, const double *start)
{
    cw_yaml_list names;
    CW_TRY(cw_yaml_items(r->yaml, node, &names));
    if (names.count == 0 || names.count > CW_MAX_JOINTS)
        return CW_YAML_FAIL(r->yaml, node, CW_ERROR_FORMAT,
                            "the trajectory names %zu joints, but a state is %s", names.count,
                            CW_LAYOUT_NAMES(&r->layout));
    for (; r->joint_count < names.count; r->joint_count++)
        CW_TRY(read_name(r, names, r->joint_count));
    for (size_t i = 0; i < r->layout.dof; i++)
        if (!is_named(r, i) && isnan(start[i]))
            return CW_YAML_FAIL(r->yaml, node, CW_ERROR_FORMAT,
                                "the trajectory leaves out '%s': say where it stays, with --hold "
                                "%s=VALUE or --start, or give a --group without it",
                                r->layout.names[i], r->layout.names[i]);
    return CW_OK;
}

/* What the robot makes of a held joint or a mimic, given a row of positions or of their rates. */
static double value_of_follower(const reader *r, cw_link_def link, const double *row, size_t order)
{
    double value = 0, scale = 1;
    for (;;) {
        const size_t coordinate = coordinate_named(&r->layout, link.joint);
        if (coordinate < r->layout.dof)
            return value + scale * row[coordinate];
        value += order == 0 ? scale * link.offset : 0;
        scale *= link.multiplier;
        if (link.held || !link.mimics ||
            !cw_layout_find_joint(&r->layout, cw_span_of(link.mimics), &link))
            return value;
    }
}

static cw_status check_follower(const reader *r, cw_node node, const cw_link_def *link,
                                const double *row, size_t order, double given)
{
    const double expected = value_of_follower(r, *link, row, order);
    if (fabs(given - expected) <= (order == 0 || !link->held ? CW_LIMIT_ROUNDING : HELD_RATE))
        return CW_OK;
    if (link->held)
        return CW_YAML_FAIL(r->yaml, node, CW_ERROR_UNSUPPORTED,
                            "these %s give joint '%s' %.10g, but it is held at %.10g: hold it "
                            "where it stays, or let it move (see --hold, --group, --move-passive)",
                            list_keys[order], link->joint, given, link->offset);
    return CW_YAML_FAIL(r->yaml, node, CW_ERROR_UNSUPPORTED,
                        "these %s give joint '%s' %.10g, but it mimics '%s', which makes it %.10g",
                        list_keys[order], link->joint, given, link->mimics, expected);
}

static cw_status read_list(const reader *r, cw_node node, size_t order, double *row)
{
    cw_yaml_list list;
    double given[CW_MAX_JOINTS];
    CW_TRY(cw_yaml_items(r->yaml, node, &list));
    if (list.count != r->joint_count)
        return CW_YAML_FAIL(r->yaml, node, CW_ERROR_FORMAT,
                            "this point has %zu %s, but there are %zu joint_names", list.count,
                            list_keys[order], r->joint_count);
    for (size_t i = 0; i < list.count; i++) {
        CW_TRY(cw_yaml_number(r->yaml, node, cw_yaml_item(r->yaml, list, i), &given[i]));
        if (r->joints[i].coordinate < r->layout.dof)
            row[r->joints[i].coordinate] = given[i];
    }
    for (size_t i = 0; i < list.count; i++)
        if (r->joints[i].coordinate == r->layout.dof)
            CW_TRY(check_follower(r, node, &r->joints[i].link, row, order, given[i]));
    return CW_OK;
}

static cw_status read_whole_number(const cw_yaml *yaml, cw_node time, const char *key,
                                   int64_t *value)
{
    cw_node node = cw_yaml_get(yaml, time, key);
    *value = 0;
    if (node && (!cw_span_integer(cw_span_of(cw_yaml_text(node)), value) || *value < 0 ||
                 *value > UINT32_MAX))
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT,
                            "a time's '%s' must be a whole number from 0 to 2^32 - 1, not '%.40s'",
                            key, cw_yaml_text(node));
    return CW_OK;
}

static cw_status read_time(const cw_yaml *yaml, cw_node node, double *time)
{
    const bool ros1 = cw_yaml_get(yaml, node, "secs") || cw_yaml_get(yaml, node, "nsecs");
    const char *const keys[] = {ros1 ? "secs" : "sec", ros1 ? "nsecs" : "nanosec", NULL};
    int64_t seconds, nanoseconds;
    CW_TRY(cw_yaml_expect(yaml, node, keys));
    CW_TRY(read_whole_number(yaml, node, keys[0], &seconds));
    CW_TRY(read_whole_number(yaml, node, keys[1], &nanoseconds));
    *time = (double)(seconds * 1000000000 + nanoseconds) / 1e9;
    return CW_OK;
}

static cw_status read_point(const reader *r, cw_node node, size_t index)
{
    const cw_yaml *yaml = r->yaml;
    cw_points *points = r->points;
    CW_TRY(cw_yaml_expect(
        yaml, node,
        CW_WORDS("positions", "velocities", "accelerations", "effort", "time_from_start")));
    points->lines[index] = cw_yaml_line(yaml, node).number;
    if (cw_yaml_is_empty(cw_yaml_get(yaml, node, "positions")))
        return CW_YAML_FAIL(yaml, node, CW_ERROR_UNSUPPORTED,
                            "this point has no positions, so where the robot goes is not known");
    for (size_t order = 0; order < CW_ORDERS; order++) {
        cw_node list = cw_yaml_get(yaml, node, list_keys[order]);
        if (cw_yaml_is_empty(list))
            continue;
        if (order > points->derivatives[index] + 1U)
            return CW_YAML_FAIL(yaml, list, CW_ERROR_FORMAT,
                                "this point has accelerations but no velocities");
        CW_TRY(read_list(r, list, order, points->values[order] + index * points->dof));
        points->derivatives[index] = (uint8_t)order;
    }
    return read_time(yaml, cw_yaml_get(yaml, node, "time_from_start"), &points->times[index]);
}

static bool is_stamped(const cw_yaml *yaml, cw_node message)
{
    cw_node stamp = cw_yaml_get(yaml, cw_yaml_get(yaml, message, "header"), "stamp");
    const char *text = cw_yaml_text(stamp);
    bool stamped = text[strspn(text, "0.")];
    for (size_t i = 0; i < cw_yaml_size(stamp); i++) {
        text = cw_yaml_text(cw_yaml_value(yaml, stamp, i));
        stamped |= text[strspn(text, "0.")] != 0;
    }
    return stamped;
}

cw_status cw_message_read(const cw_yaml *yaml, const cw_robot *robot, const double *start,
                          cw_points *points)
{
    reader r = {.yaml = yaml, .points = points};
    cw_node message;
    cw_yaml_list list;
    cw_layout_of_robot(&r.layout, robot, 1);
    CW_TRY(find_joint_trajectory(yaml, &message));
    CW_TRY(read_names(&r, cw_yaml_get(yaml, message, "joint_names"), start));
    CW_TRY(cw_yaml_list_at(yaml, message, "points", &list));
    if (list.count == 0)
        return CW_YAML_FAIL(yaml, message, CW_ERROR_FORMAT, "the trajectory has no points");
    CW_TRY(cw_points_allocate(points, list.count, r.layout.dof, yaml->error));
    points->stamped = is_stamped(yaml, message);
    for (size_t i = 0; i < list.count; i++) {
        memcpy(points->values[0] + i * points->dof, start, points->dof * sizeof *start);
        CW_TRY(read_point(&r, cw_yaml_item(yaml, list, i), i));
    }
    return CW_OK;
}
