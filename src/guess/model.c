#include "guess/model.h"

#include "base/fail.h"
#include "collide/checker.h"

#include <clearway/guess.h>

#include <stdlib.h>
#include <string.h>

static const double overshoot_share = 0.006; /* of the arm's reach */

static bool has_model(const cw_robot *robot)
{
    return robot->arm.part_count > 0 && robot->body.frames.joint_count <= CW_GUESS_JOINTS &&
           robot->size > 1e-9 && robot->size < 1e9; /* floats hold its squares */
}

/* The tolerance is rounded to a power of root two, so that an arm that picks something up seldom
 * needs new covers. */
static const cw_cover *cover_of(const cw_robot *robot, uint32_t part)
{
    return cw_shape_cover(robot->definition.parts[part].shape,
                          (float)exp2(round(2 * log2(overshoot_share * robot->size)) / 2));
}

cw_status cw_guess_prepare(const cw_robot *robot, cw_error *error)
{
    if (!robot)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the robot is NULL");
    for (uint32_t i = 0; has_model(robot) && i < robot->arm.part_count; i++)
        if (!cover_of(robot, i))
            return CW_OUT_OF_MEMORY(error, "fitting spheres to the robot");
    return CW_OK;
}

/* Frames are numbered from 0, the base, and then by their joints. */
typedef struct builder {
    const cw_robot *robot;
    double margin, self_margin;
    cw_sphere *spheres;
    cw_guess_pair *pairs;
    uint32_t sphere_count, pair_count;
    uint32_t frame_roots[CW_GUESS_JOINTS + 1];
    uint32_t part_roots[CW_MAX_PARTS];
    const cw_cover *covers[CW_MAX_PARTS];
} builder;

static uint32_t joint_of(const builder *b, uint32_t part)
{
    return b->robot->arm.parts[part].attachment.joint;
}

static void add_part(builder *b, uint32_t part)
{
    const cw_fixed_transform *origin = &b->robot->arm.parts[part].attachment.origin;
    const transform at = {vec_from_floats(origin->narrow[0]), vec_from_floats(origin->narrow[1]),
                          vec_from_floats(origin->narrow[2]), vec_from_floats(origin->narrow[3])};
    const cw_sphere *nodes = b->covers[part]->nodes;
    b->part_roots[part] = b->sphere_count;
    for (const cw_sphere *node = nodes; node < nodes + nodes->size; node++) {
        cw_sphere *placed = &b->spheres[b->sphere_count++];
        *placed = *node;
        vec_narrow(placed->centre, place_point(&at, vec_from_floats(node->centre)));
    }
}

/* The sphere round all of a frame's parts has no children: pairs lead from it to theirs. */
static void add_frame(builder *b, uint32_t joint)
{
    cw_sphere roots[CW_MAX_PARTS];
    size_t count = 0;
    for (uint32_t part = 0; part < b->robot->arm.part_count; part++)
        if (joint_of(b, part) == joint) {
            add_part(b, part);
            roots[count++] = b->spheres[b->part_roots[part]];
        }
    if (count == 0)
        return;
    b->frame_roots[joint + 1] = b->sphere_count;
    cw_sphere *all = &b->spheres[b->sphere_count++];
    *all = roots[0];
    all->size = 1;
    if (count > 1)
        cw_spheres_enclose(roots, count, all);
}

/* About how far the tracking errors of the joints below `common` can move a part. */
static double tracking_of(const cw_robot *robot, uint32_t part, uint32_t common)
{
    const cw_attachment *attached = &robot->arm.parts[part].attachment;
    const cw_joint *joints = robot->body.frames.joints;
    double moved = 0, reach = attached->reach, across = attached->across;
    for (uint32_t j = attached->joint; robot->body.frames.has_tracking && j != common;
         j = joints[j].parent) {
        moved += joints[j].tracking * (joints[j].slides ? 1 : across);
        across = reach + joints[j].across;
        reach += joints[j].length;
    }
    return moved;
}

static cw_guess_pair leaf_of(const builder *b, const cw_pair *pair)
{
    const cw_arm_part *parts = b->robot->arm.parts;
    const uint32_t part = pair->part, other = pair->other_part;
    cw_guess_pair leaf = {.joint = joint_of(b, part),
                          .other_joint = CW_NO_INDEX,
                          .sphere = b->part_roots[part],
                          .other_sphere = CW_NO_INDEX,
                          .link = pair->link,
                          .other_link = pair->other_link,
                          .size = 1,
                          .overshoot = b->covers[part]->overshoot};
    double required = tracking_of(b->robot, part, pair->common);
    if (other == CW_NO_INDEX) {
        required += b->margin + parts[part].margin + parts[part].padding;
        leaf.held = b->robot->definition.links[pair->link].attached;
    } else {
        const double margin = fmax(b->self_margin, pair->of_two_robots ? b->margin : 0);
        required += parts[other].lowered ? 0 : margin + parts[part].margin + parts[other].margin;
        required += tracking_of(b->robot, other, pair->common);
        leaf.other_joint = joint_of(b, other);
        leaf.other_sphere = b->part_roots[other];
        leaf.overshoot += b->covers[other]->overshoot;
    }
    leaf.required = (float)required;
    return leaf;
}

/* The world comes first, and then the far end of the arm, as the likeliest to be blocked. */
static uint64_t order_of(const cw_guess_pair *pair)
{
    const uint64_t frames = (uint64_t)(pair->other_sphere != CW_NO_INDEX) << 16 |
                            (CW_GUESS_JOINTS - (pair->joint + 1)) << 8 | (pair->other_joint + 1);
    return frames << 40 | (uint64_t)pair->sphere << 20 | (pair->other_sphere & 0xfffff);
}

static int by_order(const void *a, const void *b)
{
    return (order_of(a) > order_of(b)) - (order_of(a) < order_of(b));
}

/* Adds leaves of the same two frames, under a parent if they are several. At `level` 1 they are
 * also of one part. */
static void add_pairs(builder *b, const cw_guess_pair *leaves, size_t count, int level)
{
    cw_guess_pair *parent = &b->pairs[b->pair_count++];
    *parent = *leaves;
    if (count == 1)
        return;
    const bool one_part = leaves->sphere == leaves[count - 1].sphere;
    if (!one_part)
        parent->sphere = b->frame_roots[leaves->joint + 1];
    if (leaves->other_sphere != CW_NO_INDEX)
        parent->other_sphere = b->frame_roots[leaves->other_joint + 1];
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (level == 0 && !one_part && end < count && leaves[end].sphere == leaves[first].sphere)
            end++;
        add_pairs(b, leaves + first, end - first, level + 1);
    }
    for (size_t i = 0; i < count; i++)
        parent->required = fmaxf(parent->required, leaves[i].required);
    parent->size = (uint32_t)(b->pairs + b->pair_count - parent);
}

/* Pairs whose distance never changes are left out. */
static void list_pairs(builder *b, cw_guess_pair *leaves, cw_guess_model *model)
{
    const cw_arm *arm = &b->robot->arm;
    size_t count = 0;
    for (uint32_t i = arm->held_pair_count; i < arm->pair_count; i++) {
        leaves[count] = leaf_of(b, &arm->pairs[i]);
        model->most_overshoot = fmaxf(model->most_overshoot, leaves[count].overshoot);
        count += leaves[count].joint != leaves[count].other_joint;
    }
    qsort(leaves, count, sizeof *leaves, by_order);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && order_of(&leaves[end]) >> 40 == order_of(&leaves[first]) >> 40)
            end++;
        add_pairs(b, leaves + first, end - first, 0);
        if (leaves[first].other_sphere == CW_NO_INDEX)
            model->world_pair_count = b->pair_count;
    }
}

static void list_coordinates(const cw_robot *robot, cw_guess_coordinate *out)
{
    for (size_t i = 0; i < robot->dof; i++) {
        const cw_coordinate *c = &robot->coordinates[i];
        const cw_link_def *link = &robot->definition.links[robot->body.frames.limits[i].link];
        const bool wraps = c->kind == CW_COORDINATE_CIRCULAR;
        out[i] = (cw_guess_coordinate){
            wraps ? -INFINITY : (float)c->lower, wraps ? INFINITY : (float)c->upper,
            (float)c->lever, link->kind == CW_JOINT_PRISMATIC ? (float)robot->size / 2 : 1, wraps};
    }
}

/* One allocation holds the model and its arrays. */
static cw_guess_model *make_model(const cw_robot *robot, double margin, double self_margin)
{
    const cw_arm *arm = &robot->arm;
    const uint32_t joints = robot->body.frames.joint_count;
    builder b = {.robot = robot, .margin = margin, .self_margin = self_margin};
    size_t spheres = joints + 1;
    for (uint32_t i = 0; i < arm->part_count; i++) {
        b.covers[i] = cover_of(robot, i);
        if (!b.covers[i])
            return NULL;
        spheres += b.covers[i]->nodes->size;
    }
    const size_t pairs = 2 * (size_t)arm->pair_count + 1;
    cw_guess_model *model =
        malloc(sizeof *model + spheres * sizeof(cw_sphere) + pairs * sizeof(cw_guess_pair) +
               robot->dof * sizeof(cw_guess_coordinate));
    cw_guess_pair *leaves = malloc(pairs * sizeof *leaves);
    if (!model || !leaves) {
        free(model);
        free(leaves);
        return NULL;
    }
    b.spheres = (cw_sphere *)(model + 1);
    b.pairs = (cw_guess_pair *)(b.spheres + spheres);
    cw_guess_coordinate *coordinates = (cw_guess_coordinate *)(b.pairs + pairs);
    *model = (cw_guess_model){b.spheres, b.pairs, coordinates, .reach = (float)robot->size};
    for (uint32_t frame = 0; frame <= joints; frame++)
        add_frame(&b, frame - 1);
    list_pairs(&b, leaves, model);
    list_coordinates(robot, coordinates);
    model->sphere_count = b.sphere_count;
    model->pair_count = b.pair_count;
    free(leaves);
    return model;
}

cw_status cw_guess_model_of(cw_checker *checker, const cw_guess_model **out, cw_error *error)
{
    if (!checker->guess_model && has_model(checker->robot)) {
        checker->guess_model =
            make_model(checker->robot, checker->def.margin, cw_checker_self_margin(checker));
        if (!checker->guess_model)
            return CW_OUT_OF_MEMORY(error, "fitting spheres to the robot");
    }
    *out = checker->guess_model;
    return CW_OK;
}
