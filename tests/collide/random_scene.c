#include "random_scene.h"
#include "support/random.h"

#include <stdlib.h>

static void make_part(random_scene *scene, scene_part *part, double size, const double shift[3])
{
    const uint64_t kind = random_bits(&scene->seed) % 4;
    const int detail = (int)(random_bits(&scene->seed) % 5);
    part->solid = kind < 2;
    if (kind == 0)
        mesh_add_cube(&part->mesh, XYZ(0, 0, 0), 0.6);
    else if (kind == 1)
        mesh_add_blob(&part->mesh, &scene->seed, 3 + 2 * detail, 1);
    else
        mesh_add_soup(&part->mesh, &scene->seed, 2 << detail, 0.5, kind == 2 ? 1 : 0.3);
    mesh_transform(&part->mesh, size * scene->scale, shift);
    const cw_mesh_def def = mesh_def(&part->mesh);
    part->body = oracle_body_create(&def, part->origin);
    ck_assert_ptr_nonnull(part->body);
}

static void pose_in(random_scene *scene, double spread, double pose[7])
{
    random_pose(&scene->seed, spread * scene->scale, pose);
    for (int k = 0; k < 3; k++)
        pose[k] += scene->centre[k];
}

random_scene *random_scene_create(int number)
{
    random_scene *scene = calloc(1, sizeof *scene);
    ck_assert_ptr_nonnull(scene);
    uint64_t *seed = &scene->seed;
    *seed = (uint64_t)number;
    scene->motion = number % MOTION_KINDS;
    scene->scale = pow(10, random_between(seed, -4, 4));
    scene->tolerance = scene->scale * pow(10, random_between(seed, -6, -2));
    const double far = number % 4 == 3 ? 1e4 * scene->scale : 0;
    for (int k = 0; k < 2; k++)
        scene->centre[k] = random_between(seed, -far, far);

    double shift[3];
    for (int k = 0; k < 3; k++) {
        shift[k] = scene->scale * random_between(seed, -9, 9);
        scene->moving.origin[k] = shift[k] + scene->scale * random_between(seed, -0.5, 0.5);
    }
    make_part(scene, &scene->moving, 1, shift);
    scene->robot = robot_of(mesh_def(&scene->moving.mesh), scene->motion, scene->moving.origin);

    static const double sizes[SCENE_OBJECTS] = {3, 1, 0.1};
    ASSERT_OK(cw_world_create(&scene->world, &error));
    for (int i = 0; i < SCENE_OBJECTS; i++) {
        double pose[7];
        pose_in(scene, 2, pose);
        make_part(scene, &scene->objects[i], sizes[i], XYZ(0, 0, 0));
        scene->objects[i].frame = oracle_frame_of_pose(pose);
        add_object(scene->world, (char[]){(char)('0' + i), 0}, mesh_def(&scene->objects[i].mesh),
                   pose);
    }
    return scene;
}

void random_scene_destroy(random_scene *scene)
{
    oracle_body_destroy(scene->moving.body);
    for (int i = 0; i < SCENE_OBJECTS; i++)
        oracle_body_destroy(scene->objects[i].body);
    cw_robot_release(scene->robot);
    cw_world_release(scene->world);
    free(scene);
}

void random_scene_motion(random_scene *scene, double *from, double *to)
{
    const bool planar = scene->motion == CW_MOTION_PLANAR;
    const size_t dof = planar ? 3 : 7, places = planar ? 2 : 3;
    double ends[2][7];
    for (int i = 0; i < 2; i++) {
        pose_in(scene, planar ? 4 : 3.5, ends[i]);
        if (planar)
            ends[i][2] = random_between(&scene->seed, -10, 10);
    }
    const uint64_t kind = random_bits(&scene->seed) % 6;
    if (kind == 0)
        memcpy(ends[1], ends[0], places * sizeof(double));
    else if (kind == 1)
        memcpy(ends[1] + places, ends[0] + places, (dof - places) * sizeof(double));
    else if (kind == 2)
        cw_robot_interpolate(scene->robot, ends[0], ends[1],
                             pow(10, random_between(&scene->seed, -5, 0)), ends[1]);
    memcpy(from, ends[0], dof * sizeof(double));
    memcpy(to, ends[1], dof * sizeof(double));
}

/* Triangle `index` of a part that stands at `frame`. */
static oracle_triangle piece_of(const scene_part *part, const oracle_frame *frame, size_t index)
{
    oracle_triangle piece;
    for (int i = 0; i < 3; i++) {
        const double *v = part->mesh.corners[index][i], *o = part->origin;
        oracle_frame_apply(frame, XYZ(v[0] - o[0], v[1] - o[1], v[2] - o[2]), piece.corner[i]);
    }
    return piece;
}

static bool has_corner_inside(const scene_part *part, const oracle_frame *frame,
                              const scene_part *solid, const oracle_frame *solid_frame)
{
    const oracle_frame seen = oracle_frame_seen_from(solid_frame, frame);
    const size_t loose_pieces = part->solid ? 1 : part->mesh.count;
    for (size_t i = 0; solid->solid && i < loose_pieces; i++)
        if (oracle_body_contains(solid->body, piece_of(part, &seen, i).corner[0]))
            return true;
    return false;
}

oracle_bracket random_scene_truth(const random_scene *scene, const double *from, const double *to,
                                  double until)
{
    oracle_rigid_track rigid = oracle_rigid_motion(scene->motion, from, to);
    rigid.track.end = until;
    return random_scene_track_truth(scene, &rigid);
}

oracle_bracket random_scene_track_truth(const random_scene *scene, const oracle_rigid_track *rigid)
{
    oracle_bracket truth = {INFINITY, INFINITY, 0};
    for (int i = 0; i < SCENE_OBJECTS; i++) {
        const scene_part *object = &scene->objects[i];
        if (has_corner_inside(&scene->moving, &rigid->first, object, &object->frame) ||
            has_corner_inside(object, &object->frame, &scene->moving, &rigid->first))
            return (oracle_bracket){0, 0, 0};
        const oracle_bracket found =
            oracle_clearance(scene->moving.body, &rigid->track, object->body, &object->frame,
                             truth.upper, scene->tolerance / 25);
        truth.lower = fmin(truth.lower, found.lower);
        if (found.upper < truth.upper)
            truth = (oracle_bracket){truth.lower, found.upper, found.time};
    }
    return truth;
}

static oracle_triangle dot_at(const double p[3])
{
    return (oracle_triangle){{{p[0], p[1], p[2]}, {p[0], p[1], p[2]}, {p[0], p[1], p[2]}}};
}

void assert_witness_is_real(const random_scene *scene, const cw_checker *checker,
                            const double *from, const double *to, const cw_result *result)
{
    const char *name = cw_checker_object_name(checker, result->object);
    ck_assert(name && name[0] >= '0' && name[0] < '0' + SCENE_OBJECTS);
    ck_assert(result->time >= 0 && result->time <= 1);
    ck_assert(result->link == 0 && result->other_link == CW_NO_INDEX && !result->long_way);
    const scene_part *robot = &scene->moving, *object = &scene->objects[name[0] - '0'];
    const oracle_rigid_track rigid = oracle_rigid_motion(scene->motion, from, to);
    const oracle_frame frame = rigid.track.frame_at(&rigid.track, result->time);

    if (result->reason != CW_REASON_CONTACT) {
        const bool inside = result->reason == CW_REASON_ROBOT_INSIDE
                                ? has_corner_inside(robot, &frame, object, &object->frame)
                                : has_corner_inside(object, &object->frame, robot, &frame);
        ck_assert(result->reason == CW_REASON_ROBOT_INSIDE ||
                  result->reason == CW_REASON_OBSTACLE_INSIDE);
        /* Only one corner of each piece was tried, so a piece may also cross the surface. */
        ck_assert(inside || oracle_distance(robot->body, &frame, object->body, &object->frame) <
                                1e-12 * scene->scale);
        return;
    }

    ck_assert(result->robot_piece < robot->mesh.count && result->other_piece < object->mesh.count);
    const oracle_triangle ours = piece_of(robot, &frame, result->robot_piece);
    const oracle_triangle theirs = piece_of(object, &object->frame, result->other_piece);
    const oracle_triangle p = dot_at(result->robot_point), q = dot_at(result->other_point);
    const double band = info_of(checker).margin + scene->tolerance, slack = scene->tolerance / 10;
    ck_assert_double_le(oracle_triangle_distance(&ours, &theirs, NULL), band);
    ck_assert_double_le(result->distance, band);
    ck_assert_double_le(oracle_triangle_distance(&p, &ours, NULL), slack);
    ck_assert_double_le(oracle_triangle_distance(&q, &theirs, NULL), slack);
    ck_assert_double_eq_tol(oracle_triangle_distance(&p, &q, NULL), result->distance, slack);
}
