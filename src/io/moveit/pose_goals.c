/* The position and orientation constraints of a request's goal, as pose goals. */
#define CW_DOUBLE
#include "io/moveit/moveit.h"
#include "math/pose.h"

#include <stdlib.h>
#include <string.h>

/* Pose goals that must be met together. Their links' names are borrowed. */
typedef struct joined {
    cw_pose_goal goals[CW_MAX_JOINED_GOALS];
    size_t count;
} joined;

static const cw_pose_goal unconstrained =
    CW_SIZED(cw_pose_goal, NULL, CW_POSE_IDENTITY, CW_POSE_IDENTITY, {INFINITY, INFINITY, INFINITY},
             {INFINITY, INFINITY, INFINITY}, CW_GOAL_ELLIPSOID, CW_GOAL_ROTATION_VECTOR, true);

static cw_status join(const cw_yaml *yaml, cw_node node, const cw_pose_goal *goal, joined *all)
{
    if (all->count == CW_MAX_JOINED_GOALS)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_LIMIT, "a goal has too many constraints");
    all->goals[all->count++] = *goal;
    return CW_OK;
}

/* Sets the link, and the tool if the constraint names an object that a link holds. */
static cw_status read_link(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                           cw_pose_goal *goal)
{
    const char *name = cw_yaml_text(cw_yaml_get(yaml, node, "link_name"));
    size_t link = cw_moveit_find_link(scene, name);
    const cw_moveit_object *held =
        link == CW_MOVEIT_WORLD ? cw_moveit_find_object(scene, name) : NULL;
    if (held && !held->pose_unset) {
        link = held->link;
        memcpy(goal->tool, held->pose, sizeof goal->tool);
        cw_moveit_compose(held->frame, goal->tool);
    }
    if (link == CW_MOVEIT_WORLD)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT,
                            "the link_name '%s' is not a link, or an attached object that has a "
                            "'pose'",
                            name);
    goal->link = scene->defs[link].name;
    return CW_OK;
}

static cw_status read_region_shape(const cw_yaml *yaml, cw_node node, cw_pose_goal *goal)
{
    const char *type;
    double size[3];
    CW_TRY(cw_moveit_read_dimensions(yaml, node, &type, size));
    if (strcmp(type, "cone") == 0)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_UNSUPPORTED,
                            "a cone as a constraint_region cannot be honoured");
    if (size[0] < 0 || size[1] < 0 || size[2] < 0)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "the %s has a negative dimension", type);
    const bool box = strcmp(type, "box") == 0, cylinder = strcmp(type, "cylinder") == 0;
    goal->region = box ? CW_GOAL_BOX : CW_GOAL_ELLIPSOID;
    for (int k = 0; k < 3; k++)
        goal->position_tolerance[k] = box ? size[k] / 2 : size[0];
    if (cylinder) {
        goal->region = CW_GOAL_CYLINDER;
        goal->position_tolerance[2] = size[1] / 2;
    }
    return CW_OK;
}

/* A region is the union of its primitives. Reads the one of this `choice`, modulo their `count`. */
static cw_status read_region(const cw_yaml *yaml, cw_node constraint, size_t choice, size_t *count,
                             cw_pose_goal *goal)
{
    cw_node region = cw_yaml_get(yaml, constraint, "constraint_region");
    cw_yaml_list primitives, poses;
    CW_TRY(cw_yaml_expect(yaml, region,
                          CW_WORDS("primitives", "primitive_poses", "meshes", "mesh_poses")));
    CW_TRY(cw_yaml_refuse(yaml, region, CW_WORDS("meshes")));
    CW_TRY(cw_yaml_list_at(yaml, region, "primitives", &primitives));
    CW_TRY(cw_yaml_list_at(yaml, region, "primitive_poses", &poses));
    if (primitives.count == 0 || poses.count != primitives.count)
        return CW_YAML_FAIL(yaml, constraint, CW_ERROR_FORMAT,
                            "the constraint_region needs primitives, and a pose for each, but has "
                            "%zu and %zu",
                            primitives.count, poses.count);
    *count = primitives.count;
    CW_TRY(read_region_shape(yaml, cw_yaml_item(yaml, primitives, choice % *count), goal));
    return cw_moveit_read_pose(yaml, cw_yaml_item(yaml, poses, choice % *count), goal->pose);
}

static cw_status read_position(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                               size_t choice, size_t *choices, joined *all)
{
    CW_TRY(cw_yaml_expect(
        yaml, node,
        CW_WORDS("header", "link_name", "target_point_offset", "constraint_region", "weight")));
    cw_pose_goal goal = unconstrained;
    CW_TRY(read_link(scene, yaml, node, &goal));
    double point[7] = CW_POSE_IDENTITY, frame[7];
    cw_node offset = cw_yaml_get(yaml, node, "target_point_offset");
    if (offset)
        CW_TRY(cw_yaml_vector(yaml, node, offset, 3, point));
    cw_moveit_compose(goal.tool, point);
    memcpy(goal.tool, point, sizeof point);
    CW_TRY(read_region(yaml, node, choice, choices, &goal));
    CW_TRY(cw_moveit_read_still_frame(scene, yaml, node, frame));
    cw_moveit_compose(frame, goal.pose);
    return join(yaml, node, &goal, all);
}

static cw_status read_angles(const cw_yaml *yaml, cw_node node, cw_pose_goal *goal)
{
    static const char *const keys[] = {"absolute_x_axis_tolerance", "absolute_y_axis_tolerance",
                                       "absolute_z_axis_tolerance"};
    CW_TRY(cw_yaml_expect(yaml, node,
                          CW_WORDS("header", "link_name", "orientation", keys[0], keys[1], keys[2],
                                   "parameterization", "weight")));
    for (int k = 0; k < 3; k++) {
        cw_node given = cw_yaml_get(yaml, node, keys[k]);
        double angle = 0;
        if (given)
            CW_TRY(cw_yaml_number(yaml, node, given, &angle));
        goal->orientation_tolerance[k] = fabs(angle);
    }
    const char *kind = cw_yaml_text(cw_yaml_get(yaml, node, "parameterization"));
    const int found = cw_span_find(cw_span_of(kind),
                                   CW_WORDS("1", "rotation_vector", "", "0", "xyz_euler_angles"));
    if (found < 0)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_UNSUPPORTED,
                            "the parameterization '%s' is not XYZ_EULER_ANGLES (0) or "
                            "ROTATION_VECTOR (1)",
                            kind);
    goal->angles = found < 2 ? CW_GOAL_ROTATION_VECTOR : CW_GOAL_EULER_XYZ;
    return CW_OK;
}

/* A sphere has no axes of its own, so its goal can take the link's orientation too. */
static cw_status join_orientation(const cw_yaml *yaml, cw_node node, const cw_pose_goal *goal,
                                  joined *all)
{
    for (cw_pose_goal *other = all->goals; other < all->goals + all->count; other++)
        if (other->link == goal->link && other->region == CW_GOAL_ELLIPSOID &&
            isinf(other->orientation_tolerance[0])) {
            memcpy(other->pose + 3, goal->pose + 3, 4 * sizeof(double));
            memcpy(other->tool + 3, goal->tool + 3, 4 * sizeof(double));
            memcpy(other->orientation_tolerance, goal->orientation_tolerance, 3 * sizeof(double));
            other->angles = goal->angles;
            return CW_OK;
        }
    return join(yaml, node, goal, all);
}

/* MoveIt's releases measure a rotation vector along the axes of the wanted orientation, or along
 * those of the header's frame. Both are met. The second is the same constraint, on a tool that is
 * turned back by the wanted orientation. */
static cw_status read_orientation(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                                  joined *all)
{
    cw_pose_goal goal = unconstrained;
    double frame[7];
    CW_TRY(read_angles(yaml, node, &goal));
    CW_TRY(read_link(scene, yaml, node, &goal));
    CW_TRY(cw_moveit_read_orientation(yaml, node, goal.pose));
    CW_TRY(cw_moveit_read_still_frame(scene, yaml, node, frame));
    cw_pose_goal second = goal;
    memcpy(second.pose, frame, sizeof frame);
    quat_store(second.tool + 3, quat_multiply(pose_from_doubles(goal.tool).turn,
                                              quat_conjugate(pose_from_doubles(goal.pose).turn)));
    const bool differs =
        goal.angles == CW_GOAL_ROTATION_VECTOR && !cw_moveit_is_near_identity(goal.pose);
    cw_moveit_compose(frame, goal.pose);
    CW_TRY(join_orientation(yaml, node, &goal, all));
    return differs ? join(yaml, node, &second, all) : CW_OK;
}

static cw_status append(const cw_yaml *yaml, cw_node node, const joined *all,
                        cw_moveit_goals *goals)
{
    if (goals->pose_count + all->count > CW_MAX_POSE_GOALS)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_LIMIT, "the goals have too many regions");
    for (size_t i = 0; i < all->count; i++) {
        cw_pose_goal *poses = cw_moveit_grow(goals->poses, goals->pose_count, sizeof *poses);
        if (!poses)
            return CW_OUT_OF_MEMORY(yaml->error, "reading a request");
        goals->poses = poses;
        cw_pose_goal *added = &poses[goals->pose_count++];
        *added = all->goals[i];
        added->with_next = i + 1 < all->count;
        added->link = strdup(added->link);
        if (!added->link)
            return CW_OUT_OF_MEMORY(yaml->error, "reading a request");
        if (!is_pose(added->pose) || !is_pose(added->tool))
            return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT, "the goal's position is out of range");
    }
    return CW_OK;
}

/* Each way to choose one primitive from every region is an alternative. They are counted off like
 * the digits of a number, until one is carried past the last. */
cw_status cw_moveit_read_pose_goals(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node node,
                                    cw_moveit_goals *goals)
{
    cw_yaml_list positions, orientations;
    CW_TRY(cw_yaml_list_at(yaml, node, "position_constraints", &positions));
    CW_TRY(cw_yaml_list_at(yaml, node, "orientation_constraints", &orientations));
    for (size_t way = 0;; way++) {
        joined all = {.count = 0};
        size_t rest = way;
        for (size_t i = 0, choices = 1; i < positions.count; i++, rest /= choices)
            CW_TRY(
                read_position(scene, yaml, cw_yaml_item(yaml, positions, i), rest, &choices, &all));
        if (rest > 0)
            return CW_OK;
        for (size_t i = 0; i < orientations.count; i++)
            CW_TRY(read_orientation(scene, yaml, cw_yaml_item(yaml, orientations, i), &all));
        CW_TRY(append(yaml, node, &all, goals));
    }
}

void cw_moveit_goals_free(cw_moveit_goals *goals)
{
    for (size_t i = 0; i < goals->pose_count; i++)
        free((char *)goals->poses[i].link);
    for (size_t i = 0; i < goals->constraint_count; i++)
        free((char *)goals->constraints[i].link);
    free(goals->constraints);
    free(goals->poses);
    free(goals->states);
}
