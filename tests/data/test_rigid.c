/* The six rigid-body problems of the outside data, against their known answers. */
#include "support/queries.h"

#include <clearway/path_file.h>
#include <clearway/scene_file.h>
#include <stdio.h>

enum {
    MOTIONS = 1000,
    MAX_SEGMENTS = 32
};

static const struct {
    const char *name;
    const char *missed;        /* a colliding path that a sampling planner returned */
    uint32_t blocked_segments; /* of that path, a bit each */
} problems[] = {{"fcl", "fcl-seed1-simplified", 1U << 1},
                {"house", "house-seed7-raw", 1U << 7},
                {"warehouse", "warehouse-seed5-raw", 1U << 3 | 1U << 0},
                {"slot", "slot-seed1-simplified", 1U << 3 | 1U << 1},
                {"floorplan", "floorplan-seed1-raw", 1U << 7},
                {"rings", NULL, 0}};

static const char *file_of(const char *folder, const char *name, const char *extension)
{
    char relative[128];
    (void)snprintf(relative, sizeof relative, "data/rigid/%s%s.%s", folder, name, extension);
    return shared_path(relative);
}

static cw_checker *load(const char *name)
{
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.problem_file = file_of("", name, "cfg");
    cw_scene *scene;
    ASSERT_OK(cw_scene_load(&def, &scene, &error));
    cw_scene_info info = CW_SCENE_INFO_INIT;
    cw_scene_get_info(scene, &info);
    cw_checker *checker = checker_for(info.robot, info.world, 0, 0);
    ASSERT_FREE(checker, info.start, NULL);
    ASSERT_FREE(checker, info.goal, NULL);
    ASSERT_BLOCKED(checker, info.start, info.goal);
    cw_scene_destroy(scene);
    return checker;
}

static cw_rows *states_in(const char *file, const cw_checker *checker, size_t per_row)
{
    cw_rows *rows;
    ASSERT_OK(cw_rows_read(file, &rows, &error));
    ASSERT_OK(cw_rows_to_states(rows, cw_checker_robot(checker), per_row, &error));
    return rows;
}

static void assert_motions_agree(cw_checker *checker, const char *name)
{
    cw_rows *rows = states_in(file_of("motions/", name, "txt"), checker, 2);
    ck_assert_uint_eq(cw_rows_count(rows), MOTIONS);
    uint8_t verdicts[MOTIONS];
    cw_batch batch = CW_BATCH_INIT;
    batch.count = MOTIONS;
    batch.stride = cw_rows_width(rows);
    batch.from = cw_rows_values(rows);
    batch.to = batch.from + batch.stride / 2;
    batch.verdicts = verdicts;
    ASSERT_OK(cw_check_batch(checker, &batch, &error));

    FILE *answers = fopen(file_of("motions/", name, "verdicts"), "r");
    ck_assert_ptr_nonnull(answers);
    for (size_t i = 0; i < MOTIONS; i++) {
        char answer[16];
        ck_assert_int_eq(fscanf(answers, "%15s", answer), 1);
        const size_t at = i * batch.stride;
        const cw_verdict found[] = {verdicts[i],
                                    result_of(checker, batch.from + at, batch.to + at).verdict};
        for (int k = 0; k < COUNT(found); k++)
            ck_assert_msg(strcmp(answer, "near") == 0
                              ? found[k] != CW_VERDICT_UNDECIDED
                              : strcmp(answer, cw_verdict_name(found[k])) == 0,
                          "%s, line %zu: %s %s, but known to be %s", name, i + 1,
                          cw_verdict_name(found[k]), k ? "alone" : "in a batch", answer);
    }
    ck_assert_int_eq(fclose(answers), 0);
    cw_rows_destroy(rows);
}

static void assert_path_blocked_in(cw_checker *checker, const char *file, uint32_t segments)
{
    cw_rows *rows = states_in(file, checker, 1);
    const size_t count = cw_rows_count(rows);
    ck_assert(count > 1 && count <= MAX_SEGMENTS);
    uint8_t verdicts[MAX_SEGMENTS];
    cw_result result = CW_RESULT_INIT;
    ASSERT_OK(cw_check_path(checker, cw_rows_values(rows), count, verdicts, &result, &error));
    ck_assert_int_eq(result.verdict, segments ? CW_VERDICT_BLOCKED : CW_VERDICT_FREE);
    for (size_t i = 0; i + 1 < count; i++)
        ck_assert_msg(verdicts[i] == (segments >> i & 1 ? CW_VERDICT_BLOCKED : CW_VERDICT_FREE),
                      "%s: segment %zu is %s", file, i, cw_verdict_name(verdicts[i]));
    cw_rows_destroy(rows);
}

START_TEST(motions_and_paths_have_their_known_verdicts)
{
    cw_checker *checker = load(problems[_i].name);
    assert_motions_agree(checker, problems[_i].name);
    assert_path_blocked_in(checker, file_of("", problems[_i].name, "path"), 0);
    if (problems[_i].missed)
        assert_path_blocked_in(checker, file_of("missed/", problems[_i].missed, "path"),
                               problems[_i].blocked_segments);
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    (void)shared_path("data/rigid");
    tcase_add_loop_test(tests, motions_and_paths_have_their_known_verdicts, 0, COUNT(problems));
}
