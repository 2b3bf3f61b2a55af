/* A sound proof, or its claim, is spoiled in one way at a time. */
#include "proofs.h"

#include <clearway/proof.h>

#include <clearway/arm.h>

static test_proof proof;

/* A cube of side 1 goes over one of side 2, clearing it by 0.25. */
static const double over_the_top[] = {-3, 1.75, 0, 0, 0, 0, 1, 3, 1.75, 0, 0, 0.6, 0, 0.8};

static verify_claim two_cubes(cw_motion motion, const double *states)
{
    test_mesh small = {0}, large = {0};
    mesh_add_cube(&small, XYZ(0, 0, 0), 0.5);
    mesh_add_cube(&large, XYZ(0, 0, 0), 1);
    return (verify_claim){robot_of(mesh_def(&small), motion, NULL),
                          world_of(mesh_def(&large)),
                          states,
                          2,
                          0,
                          0,
                          NULL};
}

START_TEST(proof_of_another_claim_is_rejected)
{
    verify_claim claim = two_cubes((cw_motion)_i, over_the_top);
    claim.margin = 0.2;
    record(&proof, &claim);
    ASSERT_OUTCOME(&claim, &proof, "verified");

    verify_claim other = claim;
    other.margin = 0.25;
    ASSERT_OUTCOME(&other, &proof, "separation");

    double lower[14];
    memcpy(lower, over_the_top, sizeof lower);
    lower[8] = 1.6;
    other = claim;
    other.states = lower;
    ASSERT_OUTCOME(&other, &proof, "separation");

    ASSERT_OK(cw_world_move(claim.world, "obstacle", AT(0, 0.06, 0), &error));
    ASSERT_OUTCOME(&claim, &proof, "separation");
    release_claim(&claim);
}
END_TEST

START_TEST(cut_or_lengthened_file_is_rejected)
{
    const verify_claim claim = two_cubes(CW_MOTION_SLERP, over_the_top);
    record(&proof, &claim);
    put(&proof, 0, 1);
    ASSERT_OUTCOME(&claim, &proof, "format");
    for (proof.size--; proof.size-- > 0;)
        ASSERT_OUTCOME(&claim, &proof, "format");
    release_claim(&claim);
}
END_TEST

START_TEST(later_version_is_named)
{
    const verify_claim claim = two_cubes(CW_MOTION_SLERP, over_the_top);
    record(&proof, &claim);
    proof.bytes[8] = 3;
    verify_result result;
    ASSERT_OK(verify_proof(&claim, proof.bytes, proof.size, &result, &error));
    ck_assert(!result.verified && strstr(result.reason, "of version 3") &&
              strstr(result.reason, "newer"));
    release_claim(&claim);
}
END_TEST

START_TEST(no_damage_proves_a_false_claim)
{
    verify_claim claim = two_cubes(CW_MOTION_SLERP, over_the_top);
    record(&proof, &claim);
    claim.margin = 0.25;
    for (size_t bit = 0; bit < 8 * proof.size; bit += 7) {
        proof.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        ck_assert_str_ne(outcome(&claim, &proof), "verified");
        proof.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    release_claim(&claim);
}
END_TEST

/* The cube goes from beside the other to above it, past the corner. One plane serves each half. */
START_TEST(spoiled_tree_is_rejected)
{
    const verify_claim claim = two_cubes(CW_MOTION_PLANAR, (const double[]){-4, 0, 0, 0, 4, 0});
    const char *const expected[] = {"verified",   "format", "separation", "separation",
                                    "separation", "pieces", "format"};
    enum {
        SOUND,
        DROPPED_BRANCH,
        DROPPED_SPLIT,
        SHORTENED,
        FLIPPED,
        DROPPED_PIECE,
        EMPTY_RANGE
    };
    put_start(&proof, 12, _i == DROPPED_PIECE ? 11 : 12, 1);
    put_way(&proof, 3, 0);
    if (_i == EMPTY_RANGE) {
        put(&proof, 1, 1);
        put(&proof, 12, 4);
    }
    if (_i != DROPPED_SPLIT)
        put(&proof, 2, 1);
    if (_i == SHORTENED) { /* the first plane gets only a quarter of the time */
        put(&proof, 2, 1);
        put_leaf(&proof, 1, XYZ(-1, 0, 0));
        put_leaf(&proof, 1, XYZ(0, 1, 0));
    } else {
        put_leaf(&proof, 1, XYZ(_i == FLIPPED ? 1 : -1, 0, 0));
    }
    if (_i != DROPPED_BRANCH && _i != DROPPED_SPLIT)
        put_leaf(&proof, 0, XYZ(0, 1, 0));
    ASSERT_OUTCOME(&claim, &proof, expected[_i]);
    release_claim(&claim);
}
END_TEST

START_TEST(half_turn_needs_both_ways)
{
    const cw_motion motion = _i ? CW_MOTION_PLANAR : CW_MOTION_SLERP;
    const double planar[] = {0, 3, 0, 0, 3, M_PI},
                 rigid[] = {0, 3, 0, 0, 0, 0, 1, 0, 3, 0, 0, 0, 1, 0};
    const verify_claim claim = two_cubes(motion, _i ? planar : rigid);
    const int64_t sides[] = {_i ? 0 : 1, -1};
    for (int choice = 0; choice < 4; choice++) {
        put_start(&proof, 12, 12, 2);
        for (int way = 0; way < 2; way++) {
            put_way(&proof, cw_robot_dof(claim.robot), sides[choice >> way & 1]);
            put_leaf(&proof, 1, XYZ(0, 1, 0));
        }
        ASSERT_OUTCOME(&claim, &proof, choice == 1 || choice == 2 ? "verified" : "ways");
    }
    release_claim(&claim);
}
END_TEST

START_TEST(long_way_round_is_no_proof)
{
    const verify_claim claim = two_cubes(CW_MOTION_PLANAR, (const double[]){0, 3, -3, 0, 3, 3});
    put_start(&proof, 12, 12, 1);
    put_way(&proof, 3, -_i);
    put_leaf(&proof, 1, XYZ(0, 1, 0));
    ASSERT_OUTCOME(&claim, &proof, _i ? "verified" : "ways");
    release_claim(&claim);
}
END_TEST

/* Two cubes of side 1, each uncertain by 0.05, slide to within 0.5 of each other. */
START_TEST(arm_keeps_its_pairs_margins_and_uncertainties)
{
    test_mesh cube = {0};
    mesh_add_cube(&cube, XYZ(0, 0, 0), 0.5);
    cw_mesh_def def = mesh_def(&cube);
    def.uncertainty = 0.05;
    const cw_part part = {shape_of(def), {0, 0, 0, 0, 0, 0, 1}};
    cw_link_def links[2] = {CW_LINK_DEF_INIT, CW_LINK_DEF_INIT};
    for (int i = 0; i < 2; i++) {
        links[i].name = i ? "slider" : "base";
        links[i].parts = &part;
        links[i].part_count = 1;
        links[i].margin = 0.1;
    }
    links[1].parent = "base";
    links[1].kind = CW_JOINT_PRISMATIC;
    links[1].upper = 5;
    cw_robot *robot = NULL, *lenient = NULL;
    cw_world *world = NULL;
    ASSERT_OK(
        cw_robot_create_arm(&(cw_arm_def){sizeof(cw_arm_def), links, 2, NULL, 0}, &robot, &error));
    ASSERT_OK(cw_robot_allow(robot, &(cw_allowed_pair){"slider", "base"}, 1, &lenient, &error));
    ASSERT_OK(cw_world_create(&world, &error));

    verify_claim claim = {lenient, world, (const double[]){3, 1.5}, 2, 0.19, 0, NULL};
    record(&proof, &claim);
    ASSERT_OUTCOME(&claim, &proof, "verified");
    claim.robot = robot;
    ASSERT_OUTCOME(&claim, &proof, "pairs");
    record(&proof, &claim);
    ASSERT_OUTCOME(&claim, &proof, "verified");
    claim.margin = 0.21;
    ASSERT_OUTCOME(&claim, &proof, "separation");
    cw_shape_release(part.shape);
    cw_robot_release(lenient);
    release_claim(&claim);
}
END_TEST

/* A cube swings at radius 2 about another, and passes a third at radius 4: each gap is 1 at most.
 */
static verify_claim swinging_cube(cw_joint_kind kind, double padding, const double *states)
{
    test_mesh cube = {0};
    mesh_add_cube(&cube, XYZ(0, 0, 0), 0.5);
    cw_shape *shape = shape_of(mesh_def(&cube));
    const cw_part parts[2] = {{shape, {0, 0, 0, 0, 0, 0, 1}}, {shape, {2, 0, 0, 0, 0, 0, 1}}};
    cw_link_def links[2] = {CW_LINK_DEF_INIT, CW_LINK_DEF_INIT};
    for (int i = 0; i < 2; i++) {
        links[i].name = i ? "boom" : "base";
        links[i].parts = &parts[i];
        links[i].part_count = 1;
        links[i].padding = padding;
    }
    links[1].parent = "base";
    links[1].kind = kind;
    links[1].upper = 3;
    verify_claim claim = {.states = states, .count = 2};
    cw_robot *robot = NULL;
    ASSERT_OK(
        cw_robot_create_arm(&(cw_arm_def){sizeof(cw_arm_def), links, 2, NULL, 0}, &robot, &error));
    ASSERT_OK(cw_world_create(&claim.world, &error));
    ASSERT_OK(cw_world_add(claim.world, "crate", shape, AT(0, 4, 0), &error));
    cw_shape_release(shape);
    claim.robot = robot;
    return claim;
}

START_TEST(padding_and_limits_are_verified)
{
    const double states[] = {0, 2};
    verify_claim claim = swinging_cube(CW_JOINT_REVOLUTE, 0.9, states);
    record(&proof, &claim);
    ASSERT_OUTCOME(&claim, &proof, "verified");
    claim.states = (const double[]){-2e-5, 2};
    ASSERT_OUTCOME(&claim, &proof, "limits");
    release_claim(&claim);
    claim = swinging_cube(CW_JOINT_REVOLUTE, 0.96, states);
    ASSERT_OUTCOME(&claim, &proof, "separation");
    release_claim(&claim);
}
END_TEST

START_TEST(a_long_step_needs_the_way_that_it_is_written)
{
    const verify_claim claim = swinging_cube(CW_JOINT_CONTINUOUS, 0, (const double[]){0, 4});
    record(&proof, &claim);
    ASSERT_OUTCOME(&claim, &proof, "verified");

    cw_checker *checker = checker_for((cw_robot *)claim.robot, claim.world, 0, 0);
    const cw_proof_def def = {sizeof def, claim.states, 2, true, NULL, NULL, NULL};
    cw_proof *short_way = NULL;
    ASSERT_OK(cw_proof_create(checker, &def, &short_way, &error));
    const uint8_t *bytes = cw_proof_bytes(short_way, &proof.size);
    memcpy(proof.bytes, bytes, proof.size);
    ASSERT_OUTCOME(&claim, &proof, "ways");
    verify_result result;
    ASSERT_OK(verify_short_way(&claim, proof.bytes, proof.size, &result, &error));
    ck_assert(result.verified && result.long_steps == 1);
    cw_proof_destroy(short_way);
    cw_checker_destroy(checker);
    release_claim(&claim);
}
END_TEST

static bool stop_at_once(void *context, size_t segment, size_t bytes)
{
    (void)context, (void)segment, (void)bytes;
    return false;
}

START_TEST(a_callback_stops_the_recording)
{
    const verify_claim claim = two_cubes(CW_MOTION_SLERP, over_the_top);
    cw_checker *checker = checker_for((cw_robot *)claim.robot, claim.world, 0, 0);
    const cw_proof_def def = {sizeof def, claim.states, 2, false, stop_at_once, NULL, NULL};
    cw_proof *none = NULL;
    ASSERT_FAILS(cw_proof_create(checker, &def, &none, &error), CW_ERROR_CANCELLED, "stopped");
    ck_assert_ptr_null(none);
    cw_checker_destroy(checker);
    release_claim(&claim);
}
END_TEST

/* The cube passes two primitives of one kind, at any attitudes. */
START_TEST(margin_past_a_primitive_is_rejected)
{
    const cw_primitive_kind kind = (cw_primitive_kind)(_i % 4);
    uint64_t seed = (uint64_t)_i;
    cw_primitive two[2];
    for (int i = 0; i < 2; i++) {
        two[i] = (cw_primitive){kind, .size = {0.3, kind == CW_PRIMITIVE_SPHERE ? 0 : 0.5,
                                               kind == CW_PRIMITIVE_BOX ? 0.7 : 0}};
        random_pose(&seed, 0.4, two[i].pose);
    }
    verify_claim claim = two_cubes(CW_MOTION_SLERP, over_the_top);
    cw_shape *shape = NULL;
    ASSERT_OK(cw_shape_create_primitives(two, 2, &shape, &error));
    ASSERT_OK(cw_world_replace(claim.world, "obstacle", shape, &error));
    cw_checker *checker = checker_for((cw_robot *)claim.robot, claim.world, 0, 1e-4);
    const double clearance = clearance_of(checker, over_the_top, over_the_top + 7, INFINITY);
    claim.margin = clearance - 1e-3;
    record(&proof, &claim);
    ASSERT_OUTCOME(&claim, &proof, "verified");
    claim.margin = clearance + 2e-4;
    ASSERT_OUTCOME(&claim, &proof, "separation");
    cw_checker_destroy(checker);
    cw_shape_release(shape);
    release_claim(&claim);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, margin_past_a_primitive_is_rejected, 0, 12);
    tcase_add_loop_test(tests, proof_of_another_claim_is_rejected, 0, CW_MOTION_PLANAR);
    tcase_add_test(tests, cut_or_lengthened_file_is_rejected);
    tcase_add_test(tests, later_version_is_named);
    tcase_add_test(tests, padding_and_limits_are_verified);
    tcase_add_test(tests, a_long_step_needs_the_way_that_it_is_written);
    tcase_add_test(tests, a_callback_stops_the_recording);
    tcase_add_test(tests, no_damage_proves_a_false_claim);
    tcase_add_loop_test(tests, spoiled_tree_is_rejected, 0, 7);
    tcase_add_loop_test(tests, half_turn_needs_both_ways, 0, 2);
    tcase_add_loop_test(tests, long_way_round_is_no_proof, 0, 2);
    tcase_add_test(tests, arm_keeps_its_pairs_margins_and_uncertainties);
}
