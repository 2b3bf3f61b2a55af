/* The findings as JSON. */
#include "cli/info/job.h"

#include <clearway/inspect.h>

#include <math.h>
#include <string.h>

static json_t *limit_json(double limit)
{
    return limit > 0 ? json_real(limit) : NULL;
}

static json_t *joint_json(const cw_link_def *link, double lower, double upper)
{
    static const char *const kinds[] = {"fixed", "revolute", "continuous", "prismatic"};
    const bool limited = link->kind != CW_JOINT_CONTINUOUS && (lower < upper || !link->mimics);
    json_t *json = json_object();
    cli_json_set(json, "name", cli_json_text(link->joint));
    cli_json_set(json, "type", json_string(kinds[link->kind]));
    cli_json_set(json, "link", cli_json_text(link->name));
    cli_json_set(json, "lower", limited && lower > -CW_MAX_COORDINATE ? json_real(lower) : NULL);
    cli_json_set(json, "upper", limited && upper < CW_MAX_COORDINATE ? json_real(upper) : NULL);
    cli_json_set(json, "max_velocity", limit_json(link->max_velocity));
    return json;
}

/* A coordinate's range is narrowed by its mimics, and cut short where it is huge. */
static json_t *columns_json(const cw_robot *robot)
{
    json_t *columns = json_array();
    for (size_t i = 0; i < cw_robot_dof(robot); i++) {
        const cw_link_def link = cli_arm_link(robot, cw_robot_coordinate_link(robot, i));
        cw_coordinate range = CW_COORDINATE_INIT;
        (void)cw_robot_get_coordinate(robot, i, &range, NULL);
        (void)json_array_append_new(columns, joint_json(&link, range.lower, range.upper));
    }
    return columns;
}

static json_t *other_joints_json(const cw_robot *robot)
{
    json_t *joints = json_array();
    for (size_t i = 0; i < cw_robot_link_count(robot); i++) {
        const cw_link_def link = cli_arm_link(robot, i);
        if (link.kind == CW_JOINT_FIXED || !(link.held || link.mimics))
            continue;
        json_t *json = joint_json(&link, link.lower, link.upper);
        if (link.held) {
            cli_json_set(json, "held_at", json_real(link.offset));
        } else {
            cli_json_set(json, "mimics", cli_json_text(link.mimics));
            cli_json_set(json, "multiplier", json_real(link.multiplier));
            cli_json_set(json, "offset", json_real(link.offset));
        }
        (void)json_array_append_new(joints, json);
    }
    return joints;
}

static json_t *link_json(const cw_link_def *link, double tolerance)
{
    size_t meshes = 0, triangles = 0, primitives = 0, open_shells = 0;
    for (const cw_part *part = link->parts; part < link->parts + link->part_count; part++) {
        cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
        cw_shape_get_contents(part->shape, &contents);
        meshes += contents.kind == CW_SHAPE_MESH;
        *(contents.kind == CW_SHAPE_MESH ? &triangles : &primitives) += contents.count;
        open_shells += cw_shape_open_shell_count(part->shape, tolerance);
    }
    json_t *json = json_object();
    cli_json_set(json, "name", cli_json_text(link->name));
    cli_json_set(json, "parent", cli_json_text(link->parent));
    cli_json_set(json, "visual_only", json_boolean(link->geometry != CW_LINK_COLLISION));
    cli_json_set(json, "meshes", json_integer((json_int_t)meshes));
    cli_json_set(json, "triangles", json_integer((json_int_t)triangles));
    cli_json_set(json, "primitives", json_integer((json_int_t)primitives));
    cli_json_set(json, "open_shells", json_integer((json_int_t)open_shells));
    return json;
}

static json_t *links_json(const cli_setup *setup)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(setup->checker, &info);
    json_t *links = json_array();
    for (size_t i = 0; i < cw_robot_link_count(setup->info.robot); i++) {
        const cw_link_def link = cli_arm_link(setup->info.robot, i);
        (void)json_array_append_new(links, link_json(&link, info.tolerance));
    }
    return links;
}

static bool names_link(const char *name, const char *link, bool by_shape)
{
    const size_t length = strlen(link);
    return strncmp(name, link, length) == 0 && name[length] == (by_shape ? '[' : '\0');
}

/* Whether the robot lets the two links touch, or with `by_shape` some of their shapes. */
static bool allows(const cw_robot *robot, const cw_link_pair *pair, bool by_shape)
{
    size_t count;
    const cw_allowed_pair *allowed = cw_robot_allowed_pairs(robot, &count);
    for (size_t i = 0; i < 2 * count; i++) {
        const char *const names[] = {allowed[i / 2].first, allowed[i / 2].second};
        if (names_link(names[i % 2], pair->link, by_shape) &&
            names_link(names[1 - i % 2], pair->other_link, by_shape))
            return true;
    }
    return false;
}

static json_t *pair_json(const cw_robot *robot, const cw_link_pair *pair)
{
    static const char *const kinds[] = {"undecided", "sometimes", "never", "always", "adjacent"};
    const char *exempt = allows(robot, pair, true) ? "shapes" : "no";
    json_t *shapes = json_array(), *collision = pair->collision ? json_object() : NULL;
    for (const cw_shape_pair *s = pair->shapes; s && s < pair->shapes + pair->shape_count; s++)
        (void)json_array_append_new(shapes, json_pack("[ii]", (int)s->shape, (int)s->other_shape));
    for (size_t i = 0; collision && i < pair->collision_count; i++)
        (void)json_object_set_new(collision, pair->collision[i].joint,
                                  json_real(pair->collision[i].value));
    json_t *json = json_object();
    cli_json_set(json, "link", cli_json_text(pair->link));
    cli_json_set(json, "other_link", cli_json_text(pair->other_link));
    cli_json_set(json, "kind", json_string(kinds[pair->kind]));
    cli_json_set(json, "proved", json_boolean(pair->proved));
    cli_json_set(json, "shapes", shapes);
    cli_json_set(json, "touches", json_boolean(pair->touches));
    cli_json_set(json, "exempt", json_string(allows(robot, pair, false) ? "yes" : exempt));
    cli_json_set(json, "folds", json_boolean(pair->folds));
    cli_json_set(json, "collision", collision);
    return json;
}

/* Whether a pair touches with shapes that the robot checks. */
static bool blocks(const cw_robot *robot, const cw_link_pair *pair)
{
    const bool built_to = pair->kind == CW_PAIR_ALLOWED || pair->kind == CW_PAIR_ALWAYS;
    return !allows(robot, pair, false) &&
           (pair->touches || (built_to && !allows(robot, pair, true)));
}

static json_t *still_touching_json(const info_job *job)
{
    json_t *pairs = json_array();
    cw_link_pair pair = CW_LINK_PAIR_INIT;
    for (size_t i = 0; job->best_pairs && cw_link_pairs_get(job->best_pairs, i, &pair); i++)
        if (blocks(job->setup->info.robot, &pair))
            (void)json_array_append_new(pairs, pair_json(job->setup->info.robot, &pair));
    return pairs;
}

void info_describe(const info_job *job, json_t *json)
{
    const cw_robot *robot = job->setup->info.robot;
    json_t *pairs = json_array();
    cw_link_pair pair = CW_LINK_PAIR_INIT;
    for (size_t i = 0; cw_link_pairs_get(job->pairs, i, &pair); i++)
        (void)json_array_append_new(pairs, pair_json(robot, &pair));
    cli_setup_report(job->setup, json);
    cli_json_set(json, "margin", json_real(cw_link_pairs_margin(job->pairs)));
    cli_json_set(json, "columns", columns_json(robot));
    cli_json_set(json, "other_joints", other_joints_json(robot));
    cli_json_set(json, "links", links_json(job->setup));
    cli_json_set(json, "pairs", pairs);
    cli_json_set(json, "state", cli_json_numbers(job->state, cw_robot_dof(robot)));
    cli_json_set(json, "free_state",
                 job->is_free ? cli_json_numbers(job->best_state, cw_robot_dof(robot)) : NULL);
    cli_json_set(json, "still_touching", still_touching_json(job));
    cli_json_set(json, "written", cli_json_text(job->output));
}
