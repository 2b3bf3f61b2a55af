/* Distances, tensors, assumptions, pairs of links, picking, resting and cells. */
#include "added.h"

static void measure(cw_checker *checker)
{
    cw_distance nearest = CW_DISTANCE_INIT;
    double gradient[3];
    OK(cw_distance_to_world(checker, LIST(0.5, 0, 0), INFINITY, &nearest, gradient, &error));
    NEAR(nearest.distance, 0.8 * sin(0.5) - 0.1, 1e-3);
    NEAR(gradient[0], 0.8 * cos(0.5), 0.02);
    EXPECT(nearest.reason == CW_REASON_NONE && nearest.clearance <= nearest.distance);
    NAMED(cw_robot_link_name(cw_checker_robot(checker), nearest.link), "boom");

    cw_assumptions *assumptions;
    OK(cw_checker_assumptions(checker, &assumptions, &error));
    EXPECT(*cw_assumptions_summary(assumptions) && cw_assumptions_sentence(assumptions, 0));
    cw_assumptions_destroy(assumptions);

    cw_result result = CW_RESULT_INIT;
    EXPECT(!cw_check_limits(cw_checker_robot(checker), LIST(3, 0, 0), &result));
    double state[3] = {0, 0, 0};
    OK(cw_find_free_state(checker, state, &result, &error));
    EXPECT(result.verdict == CW_VERDICT_FREE && (state[0] != 0 || state[1] != 0));
}

static void check_chunks(cw_checker *checker)
{
    const float chunks[2][2][3] = {{{1.5F, 0, 0}, {0.5F, 0, 0}}, {{0.5F, 0, 0}, {-1, 0, 0}}};
    uint8_t verdicts[2];
    int32_t free_steps[2];
    cw_tensor_batch batch = CW_TENSOR_BATCH_INIT;
    batch.count = batch.steps = 2;
    batch.states.data = chunks;
    batch.states.type = CW_FLOAT32;
    batch.current = LEFT;
    batch.verdicts = verdicts;
    batch.free_steps = free_steps;
    OK(cw_check_tensors(checker, &batch, &error));
    EXPECT(verdicts[0] == CW_VERDICT_FREE && verdicts[1] == CW_VERDICT_BLOCKED);
    EXPECT(free_steps[0] == 2 && free_steps[1] == 1);
}

static void write_srdf(void)
{
    cw_urdf_def urdf = CW_URDF_DEF_INIT;
    urdf.urdf_file = "arm.urdf";
    cw_robot *arm;
    OK(cw_urdf_load(&urdf, &arm, &error));
    cw_link_pairs *pairs;
    OK(cw_link_pairs_create(arm, NULL, &pairs, &error));
    cw_link_pair pair = CW_LINK_PAIR_INIT;
    bool found = false;
    for (size_t i = 0; cw_link_pairs_get(pairs, i, &pair); i++)
        found |= pair.kind == CW_PAIR_ALLOWED &&
                 (is_named(pair.link, "finger") || is_named(pair.other_link, "finger"));
    EXPECT(found);
    OK(cw_srdf_write(output("written.srdf"), &urdf, pairs, &error));
    cw_link_pairs_destroy(pairs);
    cw_robot_release(arm);
}

static cw_verdict verdict_at(cw_robot *robot, cw_world *world, const double *state)
{
    cw_checker *checker = checker_of(robot, world);
    cw_result result = CW_RESULT_INIT;
    OK(cw_check_state(checker, state, &result, &error));
    cw_checker_destroy(checker);
    return result.verdict;
}

/* A cube lies on another, just beyond the finger. */
static void pick_and_place(cw_robot *arm)
{
    cw_shape *cube;
    OK(cw_mesh_file_load("block.obj", NULL, &cube, &error));
    cw_world *world;
    OK(cw_world_create(&world, &error));
    OK(cw_world_add(world, "load", cube, AT(1.2, 0, 0.2), &error));
    OK(cw_world_add(world, "stand", cube, AT(1.2, 0, 0), &error));
    cw_pick_def pick = CW_PICK_DEF_INIT;
    pick.object = "load";
    pick.link = "finger";
    cw_robot *holding, *resting, *emptied;
    OK(cw_robot_pick(arm, world, &pick, LIST(0, 0, 0), &holding, &error));
    EXPECT(verdict_at(holding, world, LIST(0, 0, 0)) == CW_VERDICT_BLOCKED);
    OK(cw_robot_rest(holding, "load", "stand", NULL, &resting, &error));
    EXPECT(verdict_at(resting, world, LIST(0, 0, 0)) == CW_VERDICT_FREE);
    OK(cw_robot_place(resting, world, "load", LEFT, &emptied, &error));
    EXPECT(verdict_at(emptied, world, LIST(1, 0, 0.1)) == CW_VERDICT_BLOCKED);
    cw_robot_release(emptied);
    cw_robot_release(resting);
    cw_robot_release(holding);
    cw_world_release(world);
    cw_shape_release(cube);
}

static void load_cell(cw_world *world)
{
    cw_urdf_def arms[2] = {CW_URDF_DEF_INIT, CW_URDF_DEF_INIT};
    arms[0].urdf_file = arms[1].urdf_file = "arm.urdf";
    arms[0].prefix = "left/";
    arms[1].prefix = "right/";
    arms[1].base = AT(0, -0.5, 0);
    cw_robot *cell;
    OK(cw_urdf_load_cell(arms, 2, &cell, &error));
    EXPECT(cw_robot_dof(cell) == 6 && cw_robot_find_link(cell, "right/boom") != CW_NO_INDEX);
    EXPECT(verdict_at(cell, world, LIST(1, 0, 0, -1, 0, 0)) == CW_VERDICT_FREE);
    EXPECT(verdict_at(cell, world, LIST(-1, 0, 0, 1, 0, 0)) == CW_VERDICT_BLOCKED);
    cw_robot_release(cell);
}

void use_robots(void)
{
    cw_checker *checker = timed_arm_and_post();
    measure(checker);
    check_chunks(checker);
    write_srdf();
    pick_and_place(cw_checker_robot(checker));
    load_cell(cw_checker_world(checker));
    cw_checker_destroy(checker);
}
