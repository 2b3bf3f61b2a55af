/* Proves 10,000 random motions in one call, on all cores, or on a GPU where that is faster. */
#include <clearway/clearway.h>
#include <clearway/io.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    JOINTS = 6,
    MOTIONS = 10000
};

static cw_error error;

static void require(cw_status status)
{
    if (status != CW_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        exit(2);
    }
}

static cw_checker *make_checker(void)
{
    cw_scene_def files = CW_SCENE_DEF_INIT;
    files.robot_file = "examples/cell/arm.urdf";
    files.world_file = "examples/cell/cell.yaml";
    cw_scene *scene;
    require(cw_scene_load(&files, &scene, &error));
    cw_scene_info cell = CW_SCENE_INFO_INIT;
    cw_scene_get_info(scene, &cell);

    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = 0.005;
    cw_checker *checker;
    require(cw_checker_create(cell.robot, cell.world, &def, &checker, &error));
    cw_scene_destroy(scene); /* the checker keeps what it needs */
    return checker;
}

static double uniform(double reach)
{
    static uint64_t bits = 1;
    bits = bits * 6364136223846793005U + 1;
    return reach * ((double)(bits >> 11) * 0x1p-52 - 1);
}

int main(void)
{
    static double starts[MOTIONS * JOINTS], ends[MOTIONS * JOINTS];
    for (int i = 0; i < MOTIONS * JOINTS; i++) {
        starts[i] = uniform(1);
        ends[i] = starts[i] + uniform(0.2);
    }

    static uint8_t verdicts[MOTIONS];
    cw_batch batch = CW_BATCH_INIT;
    batch.count = MOTIONS;
    batch.from = starts;
    batch.to = ends;
    batch.verdicts = verdicts;
    cw_checker *checker = make_checker();
    require(cw_check_batch(checker, &batch, &error));
    cw_checker_destroy(checker);

    int free_count = 0;
    for (int i = 0; i < MOTIONS; i++)
        free_count += verdicts[i] == CW_VERDICT_FREE;
    printf("%d of %d motions are free\n", free_count, MOTIONS);
    return 0;
}
