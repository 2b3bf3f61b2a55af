#include "random_arm.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const object_names[ARM_OBJECTS] = {"0", "1", "2"};

static size_t pick(random_arm *arm, size_t count)
{
    return random_bits(&arm->seed) % count;
}

static double between(random_arm *arm, double low, double high)
{
    return random_between(&arm->seed, low, high);
}

static cw_shape *random_shape(random_arm *arm, test_mesh *mesh, double size)
{
    const size_t kind = pick(arm, 4);
    if (kind == 0)
        mesh_add_cube(mesh, XYZ(0, 0, 0), 0.6);
    else if (kind == 1)
        mesh_add_blob(mesh, &arm->seed, 4, 1);
    else
        mesh_add_soup(mesh, &arm->seed, 1 << pick(arm, 4), 0.7, 1);
    size *= arm->scale;
    mesh_transform(mesh, size, XYZ(size * between(arm, -1, 1), 0, 0));
    cw_mesh_def def = mesh_def(mesh);
    def.surfaces = true;
    return shape_of(def);
}

/* In a flat arm all axes are parallel, so that the joints' deviations add up. */
static void random_place(random_arm *arm, double spread, bool flat, double pose[7])
{
    random_pose(&arm->seed, spread * arm->scale, pose);
    if (flat)
        memcpy(pose, AT(fabs(pose[0]), 0, pose[2] / 9), 7 * sizeof *pose);
}

static bool wraps(const random_arm *arm, const cw_link_def *link)
{
    if (link->mimics && link->kind != CW_JOINT_FIXED)
        return wraps(arm, &arm->links[(link->mimics - arm->names[0]) / sizeof arm->names[0]]);
    return link->kind == CW_JOINT_CONTINUOUS;
}

static void random_joint(random_arm *arm, size_t index, bool flat)
{
    cw_link_def *link = &arm->links[index];
    static const cw_joint_kind kinds[] = {CW_JOINT_REVOLUTE,   CW_JOINT_REVOLUTE,
                                          CW_JOINT_CONTINUOUS, CW_JOINT_CONTINUOUS,
                                          CW_JOINT_PRISMATIC,  CW_JOINT_FIXED};
    link->kind = kinds[pick(arm, index ? 6 : 5)];
    const bool slides = link->kind == CW_JOINT_PRISMATIC;
    const double unit = slides ? arm->scale : 1, length = pow(10, between(arm, -3, 3));
    random_unit(&arm->seed, 3, link->axis);
    const double blur = flat && !slides ? 0 : (const double[]){1, 1, 1e-9, 0}[pick(arm, 4)];
    const size_t along = flat ? 2 : pick(arm, 3);
    for (size_t k = 0; k < 3; k++)
        link->axis[k] *= length * (k == along ? 1 : blur);
    link->lower = -(link->upper = (link->kind == CW_JOINT_PRISMATIC ? 4 : 150) * unit);

    const size_t role = index ? pick(arm, 8) : 7;
    const cw_link_def *leader = &arm->links[pick(arm, index ? index : 1)];
    link->held = role == 0;
    link->offset = unit * between(arm, -1, 1);
    link->multiplier = between(arm, -2, 2);
    /* Only a whole multiple of a continuous joint's angle is the same a turn later. */
    if ((role == 1 || role == 2) && !(slides && wraps(arm, leader))) {
        link->mimics = leader->name;
        link->multiplier *= unit / (leader->kind == CW_JOINT_PRISMATIC ? arm->scale : 1);
        link->multiplier = wraps(arm, leader) ? round(link->multiplier) : link->multiplier;
    }
}

/* A link's parent is numbered before it, until the links are shuffled. */
static void random_link(random_arm *arm, size_t index, bool flat, const double centre[3])
{
    const bool many = arm->def.link_count > CW_MAX_JOINTS / 8;
    cw_link_def *link = &arm->links[index];
    *link = (cw_link_def)CW_LINK_DEF_INIT;
    (void)snprintf(arm->names[index], sizeof arm->names[index], "L%d", (int)(index % ARM_LINKS));
    link->name = arm->names[index];
    const size_t above = pick(arm, 3) ? index - 1 : pick(arm, index + 1) - 1;
    link->parent = above < index ? arm->names[above] : NULL;
    random_place(arm, 1, flat, link->origin);
    for (int k = 0; k < 3 && !link->parent; k++)
        link->origin[k] += centre[k];
    random_joint(arm, index, flat);
    link->margin = pick(arm, 4) ? 0 : arm->scale * between(arm, 0, 0.05);
    link->parts = arm->parts[index];
    link->part_count = pick(arm, ARM_PARTS + 1) * (!many || index % 8 == 0);
    if (index == 0 || index + 1 == arm->def.link_count)
        link->part_count = 1;
    for (size_t p = 0; p < link->part_count; p++) {
        arm->parts[index][p].shape =
            random_shape(arm, &arm->meshes[index][p], pow(10, between(arm, -2, -0.5)));
        random_place(arm, 0.7, flat, arm->parts[index][p].pose);
    }
}

static void shuffle_links(random_arm *arm)
{
    for (size_t i = arm->def.link_count; i > 1; i--) {
        cw_link_def *other = &arm->links[pick(arm, i)];
        const cw_link_def last = arm->links[i - 1];
        arm->links[i - 1] = *other;
        *other = last;
    }
}

/* Pairs that never move would often be the nearest, and hide the rest. */
static void allow_pairs(random_arm *arm, bool all_links)
{
    size_t *count = &arm->def.allowed_count;
    for (size_t i = 0; i < arm->def.link_count; i++) {
        for (size_t k = 0; k < i; k++)
            if (all_links || (k > 0 && pick(arm, 2)))
                arm->allowed[(*count)++] = (cw_allowed_pair){arm->names[i], arm->names[k]};
        if (i > 0 && pick(arm, 3) == 0)
            arm->allowed[(*count)++] = (cw_allowed_pair){
                pick(arm, 3) ? object_names[pick(arm, ARM_OBJECTS)] : "*", arm->names[i]};
    }
}

static const test_mesh *mesh_of(const random_arm *arm, size_t link, size_t part)
{
    return &arm->meshes[(arm->links[link].parts - arm->parts[0]) / ARM_PARTS][part];
}

cw_mesh_def random_arm_mesh(void *arm, size_t link, size_t part)
{
    return mesh_def(mesh_of(arm, link, part));
}

static void add_objects(random_arm *arm, const double centre[3])
{
    static const double sizes[ARM_OBJECTS] = {1, 0.3, 0.01};
    ASSERT_OK(cw_world_create(&arm->world, &error));
    for (size_t i = 0; i < arm->object_count; i++) {
        double pose[7];
        random_place(arm, 3, false, pose);
        for (int k = 0; k < 3; k++)
            pose[k] += centre[k];
        cw_shape *shape = random_shape(arm, &arm->object_meshes[i], sizes[i]);
        ASSERT_OK(cw_world_add(arm->world, object_names[i], shape, pose, &error));
        cw_shape_release(shape);
        const cw_mesh_def def = mesh_def(&arm->object_meshes[i]);
        arm->objects[i] = (oracle_object){object_names[i], oracle_body_create(&def, NULL),
                                          oracle_frame_of_pose(pose)};
        ck_assert_ptr_nonnull(arm->objects[i].body);
    }
}

random_arm *random_arm_create(int number)
{
    random_arm *arm = calloc(1, sizeof *arm);
    ck_assert_ptr_nonnull(arm);
    arm->seed = (uint64_t)number;
    arm->scale = pow(10, between(arm, -3, 3));
    arm->tolerance = arm->scale * pow(10, between(arm, -6, -3));
    const double far = number % 5 == 4 ? 1e3 * arm->scale : 0;
    const double centre[3] = {between(arm, -far, far), far, 0};
    const size_t count = number % 8 == 7 ? ARM_LINKS : 2 + pick(arm, 7);
    arm->def = (cw_arm_def){sizeof arm->def, arm->links, count, arm->allowed, 0};
    for (size_t i = 0; i < count; i++)
        random_link(arm, i, number % 4 == 2, centre);
    allow_pairs(arm, number % 3 == 0);
    shuffle_links(arm);
    ASSERT_OK(cw_robot_create_arm(&arm->def, &arm->robot, &error));
    arm->oracle = oracle_arm_create(&arm->def, random_arm_mesh, arm);
    ck_assert_ptr_nonnull(arm->oracle);
    arm->object_count = number % 3 == 1 ? 0 : ARM_OBJECTS;
    add_objects(arm, centre);
    return arm;
}

void random_arm_destroy(random_arm *arm)
{
    for (size_t i = 0; i < arm->def.link_count; i++)
        for (size_t p = 0; p < arm->links[i].part_count; p++)
            cw_shape_release(arm->links[i].parts[p].shape);
    for (size_t i = 0; i < arm->object_count; i++)
        oracle_body_destroy((oracle_body *)arm->objects[i].body);
    oracle_arm_destroy(arm->oracle);
    cw_robot_release(arm->robot);
    cw_world_release(arm->world);
    free(arm);
}

/* Either one joint moves, by up to three turns, or all do. */
void random_arm_motion(random_arm *arm, double *from, double *to)
{
    const size_t dof = cw_robot_dof(arm->robot), only = pick(arm, 3 * dof);
    const double step = only < dof ? pow(20, between(arm, 0, 1))
                                   : pow(10, between(arm, -1, 0.8)) / sqrt((double)dof);
    const double turns = pick(arm, 8) ? 1 : 30;
    size_t next = 0;
    for (const cw_link_def *link = arm->links; next < dof; link++) {
        if (link->kind == CW_JOINT_FIXED || link->held || link->mimics)
            continue;
        const bool slides = link->kind == CW_JOINT_PRISMATIC;
        from[next] = slides ? arm->scale * between(arm, -3, 3) : turns * between(arm, -4, 4);
        const double change = step * between(arm, -1, 1) * (slides ? arm->scale : 1);
        to[next] = from[next] + (only >= dof || only == next ? change : 0);
        next++;
    }
}

oracle_bracket random_arm_truth(const random_arm *arm, const double *from, const double *to,
                                double until)
{
    const oracle_arm_motion motion = {from, to, until};
    return oracle_arm_clearance(arm->oracle, &motion, arm->objects, arm->object_count, INFINITY,
                                arm->tolerance / 25)
        .clearance;
}

/* From a point of the world to a triangle of a mesh that stands at `frame`, then `pose`. */
static double distance_to_piece(const double point[3], const oracle_frame *frame,
                                const double *pose, const test_mesh *mesh, uint32_t piece)
{
    if (piece >= mesh->count)
        return INFINITY;
    const oracle_frame within = oracle_frame_of_pose(pose);
    oracle_triangle dot, posed;
    for (int i = 0; i < 3; i++) {
        double corner[3];
        oracle_frame_apply(&within, mesh->corners[piece][i], corner);
        oracle_frame_apply(frame, corner, posed.corner[i]);
        memcpy(dot.corner[i], point, sizeof corner);
    }
    return oracle_triangle_distance(&dot, &posed, NULL);
}

static double distance_to_link(const random_arm *arm, const double point[3], uint32_t link,
                               uint32_t piece, const oracle_arm_motion *motion, double time)
{
    const oracle_frame frame = oracle_arm_frame(arm->oracle, link, motion, time);
    double least = INFINITY;
    for (size_t p = 0; p < arm->links[link].part_count; p++)
        least = fmin(least, distance_to_piece(point, &frame, arm->links[link].parts[p].pose,
                                              mesh_of(arm, link, p), piece));
    return least;
}

void assert_arm_witness_is_real(const random_arm *arm, const cw_checker *checker,
                                const double *from, const double *to, const cw_result *r)
{
    const oracle_arm_motion motion = {from, to, 1};
    ck_assert(r->reason == CW_REASON_CONTACT && r->time >= 0 && r->time <= 1 && !r->long_way);
    ck_assert_uint_lt(r->link, arm->def.link_count);
    double band = info_of(checker).margin + arm->tolerance + arm->links[r->link].margin;
    double off = distance_to_link(arm, r->robot_point, r->link, r->robot_piece, &motion, r->time);
    if (r->object == CW_NO_INDEX) {
        ck_assert_uint_lt(r->other_link, arm->def.link_count);
        ck_assert(oracle_arm_keeps_apart(arm->oracle, r->link, r->other_link));
        band += arm->links[r->other_link].margin;
        off +=
            distance_to_link(arm, r->other_point, r->other_link, r->other_piece, &motion, r->time);
    } else {
        const char *name = cw_checker_object_name(checker, r->object);
        ck_assert(name && r->other_link == CW_NO_INDEX);
        ck_assert(oracle_arm_keeps_from(arm->oracle, r->link, name));
        const int i = name[0] - '0';
        off += distance_to_piece(r->other_point, &arm->objects[i].frame, NULL,
                                 &arm->object_meshes[i], r->other_piece);
    }
    const double *p = r->robot_point, *q = r->other_point;
    ck_assert_double_le(off, arm->tolerance / 10);
    ck_assert_double_le(r->distance, band);
    ck_assert_double_eq_tol(hypot(hypot(p[0] - q[0], p[1] - q[1]), p[2] - q[2]), r->distance,
                            arm->tolerance / 10);
}
