/* Shapes, rigid robots, worlds and checkers. A ball of radius 0.1 meets a sheet at x = 0. */
#include "client.h"

static const cw_primitive sphere = {CW_PRIMITIVE_SPHERE, {0.1, 0, 0}, CW_POSE_IDENTITY};
static const double corners[] = {0, -2, -2, 0, 2, -2, 0, 0, 2};

static cw_shape *make_sheet(void)
{
    cw_mesh_def def = CW_MESH_DEF_INIT;
    def.vertices = corners;
    def.vertex_count = 3;
    def.triangles = (const uint32_t[]){0, 1, 2};
    def.triangle_count = 1;
    cw_shape *sheet;
    OK(cw_shape_create_mesh(&def, &sheet, &error));

    cw_shape_info info = CW_SHAPE_INFO_INIT;
    cw_shape_get_info(sheet, &info);
    EXPECT(info.piece_count >= 1 && info.solid_count == 0 && info.bytes > 0);
    EXPECT(info.lower[1] == -2 && info.upper[2] == 2 && info.uncertainty < 1e-9);
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(sheet, &contents);
    EXPECT(contents.kind == CW_SHAPE_MESH && contents.count == 1 && !contents.surfaces);
    double given[9];
    cw_shape_get_triangles(sheet, given);
    for (int i = 0; i < 9; i++)
        EXPECT(given[i] == corners[i]);

    cw_shape *none = sheet;
    def.vertex_count = 2;
    EXPECT(cw_shape_create_mesh(&def, &none, &error) == CW_ERROR_ARGUMENT);
    EXPECT(!none && error.status == CW_ERROR_ARGUMENT && error.message[0]);
    return sheet;
}

static cw_robot *make_ball(cw_motion motion)
{
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    def.motion = motion;
    OK(cw_shape_create_primitives(&sphere, 1, &def.shape, &error));
    cw_robot *ball;
    OK(cw_robot_create_rigid(&def, &ball, &error));
    cw_shape_release(def.shape);
    EXPECT(cw_robot_motion(ball) == motion);
    return ball;
}

static void use_robots(void)
{
    cw_robot *slerp = make_ball(CW_MOTION_SLERP), *rational = make_ball(CW_MOTION_RATIONAL);
    cw_robot *planar = make_ball(CW_MOTION_PLANAR);
    EXPECT(cw_robot_dof(slerp) == 7 && cw_robot_dof(planar) == 3);
    EXPECT(cw_robot_fingerprint(slerp) != cw_robot_fingerprint(rational));
    cw_coordinate yaw = CW_COORDINATE_INIT;
    OK(cw_robot_get_coordinate(planar, 2, &yaw, &error));
    EXPECT(is_named(yaw.name, "yaw") && yaw.kind == CW_COORDINATE_CIRCULAR);
    NEAR(yaw.lever, 0.1, 1e-6);
    EXPECT(cw_robot_get_coordinate(planar, 3, &yaw, NULL) == CW_ERROR_ARGUMENT);
    OK(cw_robot_validate_state(slerp, LIST(0, 0, 0, 0, 0, 0, 1.009), &error));
    EXPECT(cw_robot_validate_state(slerp, LIST(0, 0, 0, 0, 0, 0, 1.02), NULL) == CW_ERROR_ARGUMENT);

    const double turned[] = {2, 0, 0, 0, 0, 0.6, 0.8}; /* by 2 atan(0.75) */
    double half[7];
    cw_robot_interpolate(slerp, AT(0, 0, 0), turned, 0.5, half);
    NEAR(half[0], 1, 1e-12);
    NEAR(atan(half[5] / half[6]), atan(0.75) / 2, 1e-12);
    cw_robot_interpolate(rational, AT(0, 0, 0), turned, 0.5, half);
    NEAR(half[5] / half[6], 0.375, 1e-12);
    cw_robot_interpolate(planar, LIST(0, 0, 3), LIST(0, 0, -3), 0.25, half);
    NEAR(half[2], 3 + (2 * acos(-1) - 6) / 4, 1e-12);
    cw_robot_release(slerp);
    cw_robot_release(rational);
    cw_robot_release(planar);
}

static void use_queries(cw_checker *checker)
{
    cw_result result = CW_RESULT_INIT;
    OK(cw_check_state(checker, AT(-0.111, 0, 0), &result, &error));
    EXPECT(result.verdict == CW_VERDICT_FREE && result.reason == CW_REASON_NONE);
    OK(cw_check_state(checker, AT(-0.109, 0, 0), &result, &error));
    EXPECT(result.verdict == CW_VERDICT_BLOCKED);
    NEAR(result.distance, 0.009, 0.0011);

    result = check(checker, AT(-1, 0, 0), AT(1, 0, 0));
    EXPECT(result.verdict == CW_VERDICT_BLOCKED && result.reason == CW_REASON_CONTACT);
    NEAR(result.time, 0.5, 0.056);
    NEAR(result.other_point[0], 0, 1e-6);
    NEAR(result.robot_point[0], 0, 0.011);
    EXPECT(result.link == 0 && result.other_link == CW_NO_INDEX && !result.long_way);
    EXPECT(result.robot_piece == 0 && result.other_piece == 0);
    NAMED(cw_checker_object_name(checker, result.object), "sheet");
    EXPECT(!cw_checker_object_name(checker, CW_NO_INDEX));

    double until, lower;
    OK(cw_check_prefix(checker, AT(-1, 0, 0), AT(1, 0, 0), &until, &result, &error));
    EXPECT(until < 0.445 && until > 0.444);
    OK(cw_check_clearance(checker, AT(-1, 0, 0), AT(-0.5, 0, 0), INFINITY, &lower, &error));
    EXPECT(lower <= 0.4 && lower > 0.399);
    OK(cw_check_clearance(checker, AT(-1, 0, 0), NULL, 0.25, &lower, &error));
    EXPECT(lower == 0.25);

    EXPECT(cw_check_state(checker, AT(NAN, 0, 0), &result, NULL) == CW_ERROR_ARGUMENT);
    EXPECT(result.verdict == CW_VERDICT_UNDECIDED);
}

static void use_paths(cw_checker *checker)
{
    static const double path[3][7] = {
        {-1, 0, 0, 0, 0, 0, 1}, {-0.5, 0, 0, 0, 0, 0, 1}, {1, 0, 0, 0, 0, 0, 1}};
    uint8_t verdicts[2];
    cw_result result = CW_RESULT_INIT;
    OK(cw_check_path(checker, path[0], 3, verdicts, &result, &error));
    EXPECT(verdicts[0] == CW_VERDICT_FREE && verdicts[1] == CW_VERDICT_BLOCKED);
    EXPECT(result.verdict == CW_VERDICT_BLOCKED && result.segment == 1);

    double until[2];
    cw_result results[2];
    cw_batch batch = CW_BATCH_INIT;
    batch.count = 2;
    batch.from = path[0];
    batch.to = path[1];
    batch.verdicts = memset(verdicts, 0, sizeof verdicts);
    batch.results = results;
    batch.free_until = until;
    OK(cw_check_batch(checker, &batch, &error));
    EXPECT(verdicts[0] == CW_VERDICT_FREE && verdicts[1] == CW_VERDICT_BLOCKED && until[0] == 1);
    NEAR(until[1], 0.26, 0.001);
    EXPECT(results[1].reason == CW_REASON_CONTACT);

    cw_proof *proof;
    EXPECT(cw_proof_record(checker, path[0], 3, &proof, NULL) == CW_ERROR_ARGUMENT);
    OK(cw_proof_record(checker, path[0], 2, &proof, &error));
    size_t size;
    const uint8_t *bytes = cw_proof_bytes(proof, &size);
    EXPECT(size > 12 && memcmp(bytes, "CWPROOF\n", 8) == 0);
    cw_proof_destroy(proof);
}

static void use_changes(cw_checker *checker, cw_world *world)
{
    cw_world *before;
    OK(cw_world_copy(world, &before, &error));
    EXPECT(cw_world_fingerprint(before) == cw_world_fingerprint(world));
    OK(cw_world_move(world, "sheet", AT(5, 0, 0), &error));
    EXPECT(cw_world_fingerprint(before) != cw_world_fingerprint(world));
    EXPECT(check(checker, AT(-1, 0, 0), AT(1, 0, 0)).verdict == CW_VERDICT_FREE);
    double lower[3], upper[3];
    EXPECT(cw_world_get_bounds(before, lower, upper) && lower[0] == 0 && upper[1] == 2);
    EXPECT(!cw_world_get_enclosure(before, lower, upper));
    cw_world_release(before);

    const cw_primitive room = {CW_PRIMITIVE_BOX, {2, 2, 2}, CW_POSE_IDENTITY};
    cw_shape *solid;
    OK(cw_shape_create_primitives(&room, 1, &solid, &error));
    OK(cw_world_replace(world, "sheet", solid, &error));
    cw_object_info object = CW_OBJECT_INFO_INIT;
    EXPECT(cw_world_get_object(world, 0, &object) && !cw_world_get_object(world, 1, &object));
    EXPECT(is_named(object.name, "sheet") && object.shape == solid && object.pose[0] == 5);
    EXPECT(check(checker, AT(5, 0, 0), AT(5, 0, 0)).verdict == CW_VERDICT_BLOCKED);
    EXPECT(cw_world_add(world, "sheet", solid, NULL, NULL) == CW_ERROR_ARGUMENT);
    cw_shape_release(solid);
    OK(cw_world_remove(world, "sheet", &error));
    EXPECT(cw_world_remove(world, "sheet", NULL) == CW_ERROR_NOT_FOUND);
    EXPECT(check(checker, AT(5, 0, 0), AT(5, 0, 0)).verdict == CW_VERDICT_FREE);
}

void use_bodies(void)
{
    use_robots();
    cw_robot *ball = make_ball(CW_MOTION_SLERP);
    cw_shape *sheet = make_sheet();
    cw_world *world;
    OK(cw_world_create(&world, &error));
    OK(cw_world_add(world, "sheet", sheet, NULL, &error));
    cw_shape_release(sheet);
    cw_checker *checker = checker_of(ball, world);
    EXPECT(cw_checker_robot(checker) == ball && cw_checker_world(checker) == world);
    cw_robot_release(ball);

    use_queries(checker);
    use_paths(checker);
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(checker, &info);
    EXPECT(info.margin == 0.01 && info.threads == 2 && info.backend == CW_BACKEND_CPU);
    EXPECT(info.motions >= 10 && info.tree_steps + info.leaf_steps > 0);
    NEAR(info.tolerance, 1e-5, 1e-9);
    use_changes(checker, world);
    cw_world_release(world);
    cw_checker_destroy(checker);
}
