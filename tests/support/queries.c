#include "support/queries.h"

#ifdef CW_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

cw_shape *shape_of(cw_mesh_def def)
{
    cw_shape *shape;
    ASSERT_OK(cw_shape_create_mesh(&def, &shape, &error));
    return shape;
}

cw_robot *robot_of(cw_mesh_def def, cw_motion motion, const double *origin)
{
    cw_rigid_def rigid = CW_RIGID_DEF_INIT;
    rigid.shape = shape_of(def);
    rigid.motion = motion;
    if (origin)
        memcpy(rigid.origin, origin, sizeof rigid.origin);
    cw_robot *robot;
    ASSERT_OK(cw_robot_create_rigid(&rigid, &robot, &error));
    cw_shape_release(rigid.shape);
    return robot;
}

void add_object(cw_world *world, const char *name, cw_mesh_def def, const double *pose)
{
    cw_shape *shape = shape_of(def);
    ASSERT_OK(cw_world_add(world, name, shape, pose, &error));
    cw_shape_release(shape);
}

cw_world *world_of(cw_mesh_def def)
{
    cw_world *world;
    ASSERT_OK(cw_world_create(&world, &error));
    add_object(world, "obstacle", def, NULL);
    return world;
}

cw_checker *checker_for(cw_robot *robot, cw_world *world, double margin, double tolerance)
{
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = margin;
    def.tolerance = tolerance;
    def.backend = test_backend();
    cw_checker *checker;
    ASSERT_OK(cw_checker_create(robot, world, &def, &checker, &error));
    return checker;
}

cw_checker *checker_of(cw_mesh_def robot, cw_motion motion, cw_mesh_def obstacle, double margin,
                       double tolerance)
{
    cw_robot *made = robot_of(robot, motion, NULL);
    cw_world *world = world_of(obstacle);
    cw_checker *checker = checker_for(made, world, margin, tolerance);
    cw_robot_release(made);
    cw_world_release(world);
    return checker;
}

cw_checker *cube_and_sheet(cw_motion motion, double margin, double tolerance)
{
    test_mesh cube = {0}, sheet = {0};
    mesh_add_cube(&cube, XYZ(0, 0, 0), 0.5);
    mesh_add_sheet(&sheet, 0, 5);
    return checker_of(mesh_def(&cube), motion, mesh_def(&sheet), margin, tolerance);
}

#ifdef CW_WITH_CUDA
/* Asks in a large batch in device memory, whose other rows are NaN and so cost nothing. */
static cw_result result_in_large_batch(cw_checker *checker, const double *from, const double *to)
{
    const size_t state_bytes = cw_robot_dof(cw_checker_robot(checker)) * sizeof *from;
    cw_batch batch = CW_BATCH_INIT;
    batch.count = 1 << 14;
    const size_t bytes = batch.count * (sizeof(cw_result) + 2 * state_bytes + 1);
    ck_assert_int_eq(cudaMalloc((void **)&batch.results, bytes), cudaSuccess);
    ck_assert_int_eq(cudaMemset(batch.results, 0xff, bytes), cudaSuccess);
    char *states = (char *)(batch.results + batch.count);
    char *ends = states + batch.count * state_bytes;
    ck_assert_int_eq(cudaMemcpy(states, from, state_bytes, cudaMemcpyDefault), cudaSuccess);
    ck_assert_int_eq(cudaMemcpy(ends, to, state_bytes, cudaMemcpyDefault), cudaSuccess);
    batch.from = (const double *)states;
    batch.to = (const double *)ends;
    batch.verdicts = (uint8_t *)ends + batch.count * state_bytes;
    batch.memory = CW_MEMORY_DEVICE;
    ASSERT_OK(cw_check_batch(checker, &batch, &error));

    cw_result result;
    ck_assert_int_eq(cudaMemcpy(&result, batch.results, sizeof result, cudaMemcpyDefault),
                     cudaSuccess);
    ck_assert_int_eq(cudaFree(batch.results), cudaSuccess);
    return result;
}
#endif

cw_result result_of(cw_checker *checker, const double *from, const double *to)
{
#ifdef CW_WITH_CUDA
    if (test_in_large_batches())
        return result_in_large_batch(checker, from, to ? to : from);
#endif
    cw_result result = CW_RESULT_INIT;
    if (to)
        ASSERT_OK(cw_check_motion(checker, from, to, &result, &error));
    else
        ASSERT_OK(cw_check_state(checker, from, &result, &error));
    return result;
}

double clearance_of(cw_checker *checker, const double *from, const double *to, double limit)
{
    double lower = NAN;
    ASSERT_OK(cw_check_clearance(checker, from, to, limit, &lower, &error));
    return lower;
}

cw_checker_info info_of(const cw_checker *checker)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(checker, &info);
    return info;
}
