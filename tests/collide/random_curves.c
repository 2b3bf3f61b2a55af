#include "random_curves.h"
#include "support/random.h"

#ifdef CW_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

static curve_scene arm_scene(int number)
{
    random_arm *arm = random_arm_create(number);
    for (size_t i = 0; i < arm->def.link_count; i++)
        arm->links[i].lower = -(arm->links[i].upper *= 1e3);
    cw_robot_release(arm->robot);
    ASSERT_OK(cw_robot_create_arm(&arm->def, &arm->robot, &error));
    const size_t dof = cw_robot_dof(arm->robot);
    return (curve_scene){arm, NULL, arm->robot, arm->world,    &arm->seed,
                         dof, dof,  arm->scale, arm->tolerance};
}

curve_scene curve_scene_create(int number)
{
    if (number % 2 == 0)
        return arm_scene(number / 2);
    random_scene *rigid = random_scene_create(number / 2);
    const size_t dof = cw_robot_dof(rigid->robot);
    return (curve_scene){NULL,
                         rigid,
                         rigid->robot,
                         rigid->world,
                         &rigid->seed,
                         dof,
                         dof == 3 ? 2 : 3,
                         rigid->scale,
                         rigid->tolerance};
}

void curve_scene_destroy(curve_scene *scene)
{
    if (scene->arm)
        random_arm_destroy(scene->arm);
    else
        random_scene_destroy(scene->rigid);
}

void trajectory_begin(test_trajectory *t, uint64_t *seed, int form, size_t points)
{
    memset(t, 0, sizeof *t);
    const bool rates = form == FORM_MIXED || form >= FORM_CUBIC;
    t->def = (cw_trajectory_def){sizeof t->def,
                                 points,
                                 t->times,
                                 t->positions,
                                 rates ? t->velocities : NULL,
                                 rates && form != FORM_CUBIC ? t->accelerations : NULL,
                                 form == FORM_MIXED ? t->derivatives : NULL,
                                 rates ? 1 : (uint32_t)form};
    const double unit = pow(10, random_between(seed, -2, 2));
    double time = random_bits(seed) % 2 ? 0 : unit * random_between(seed, 0, 9);
    for (size_t p = 0; p < points; p++) {
        t->times[p] = time;
        time += unit * random_between(seed, 0.5, 2);
        t->derivatives[p] = (uint8_t)((random_bits(seed) % 5 + 1) / 2);
    }
}

/* Writes a motion's ends, and how far each coordinate is to stray. */
static void random_motion(const curve_scene *scene, double *from, double *to, double *stray)
{
    if (scene->arm)
        random_arm_motion(scene->arm, from, to);
    else
        random_scene_motion(scene->rigid, from, to);
    const double size = pow(10, random_between(scene->seed, -1.5, 0.3));
    for (size_t i = 0; i < scene->curved; i++)
        stray[i] = size * (scene->arm ? fabs(to[i] - from[i]) : 2 * scene->scale);
}

/* The points lie along a straight motion. One trajectory in four stays at its start, so that all of
 * its travel is between the points. */
void random_trajectory(const curve_scene *scene, int form, size_t points, test_trajectory *t)
{
    uint64_t *seed = scene->seed;
    double from[ARM_LINKS], to[ARM_LINKS], stray[ARM_LINKS] = {0};
    random_motion(scene, from, to, stray);
    trajectory_begin(t, seed, form, points);
    const size_t last = (points - 1) * t->def.degree;
    const double duration = t->times[1] - t->times[0];
    const bool loops = random_bits(seed) % 4 == 0;
    for (size_t row = 0; row <= last; row++) {
        const size_t at = row * scene->dof;
        const double share = loops ? 0 : (double)row / (double)last;
        cw_robot_interpolate(scene->robot, from, to, share, t->positions + at);
        if (scene->rigid && scene->dof == 3)
            t->positions[at + 2] = from[2] + share * remainder(to[2] - from[2], 2 * M_PI);
        for (size_t i = 0; i < scene->curved; i++) {
            t->positions[at + i] = from[i] + share * (to[i] - from[i]);
            if (row % t->def.degree)
                t->positions[at + i] += stray[i] * random_between(seed, -1, 1);
            t->velocities[at + i] = stray[i] * random_between(seed, -2, 2) / duration;
            t->accelerations[at + i] =
                stray[i] * random_between(seed, -15, 15) / (duration * duration);
        }
    }
}

/* Completes a planar body's `curves` with its height. */
static oracle_rigid_track rigid_track(const curve_scene *scene, const cw_trajectory_def *def,
                                      size_t segment, oracle_curve *curves)
{
    const double *from = def->positions + segment * def->degree * scene->dof;
    oracle_rigid_track rigid =
        oracle_rigid_motion(scene->rigid->motion, from, from + def->degree * scene->dof);
    if (scene->curved == 2)
        curves[2] = (oracle_curve){{0}};
    rigid.position = curves;
    return rigid;
}

oracle_bracket segment_truth(const curve_scene *scene, const cw_trajectory_def *def, size_t segment)
{
    oracle_curve curves[ARM_LINKS];
    oracle_curves_of(def, scene->dof, segment, curves);
    const random_arm *arm = scene->arm;
    if (arm)
        return oracle_arm_curve_clearance(arm->oracle, curves, arm->objects, arm->object_count,
                                          INFINITY, arm->tolerance / 25)
            .clearance;
    const oracle_rigid_track rigid = rigid_track(scene, def, segment, curves);
    return random_scene_track_truth(scene->rigid, &rigid);
}

double segment_clearance_at(const curve_scene *scene, const cw_trajectory_def *def, double time)
{
    oracle_curve curves[ARM_LINKS];
    oracle_curves_of(def, scene->dof, 0, curves);
    if (scene->rigid) {
        oracle_rigid_track rigid = rigid_track(scene, def, 0, curves);
        rigid.track.start = rigid.track.end = time;
        return random_scene_track_truth(scene->rigid, &rigid).upper;
    }
    double state[ARM_LINKS];
    for (size_t i = 0; i < scene->dof; i++)
        state[i] = (double)oracle_curve_at(&curves[i], 0, time);
    return random_arm_truth(scene->arm, state, state, 0).upper;
}

/* It is judged on a motion whose curved coordinates stand where they are at the witness's time. */
void assert_curve_witness_is_real(const curve_scene *scene, const cw_checker *checker,
                                  const cw_trajectory_def *def, const cw_result *result)
{
    const size_t segment = result->segment, dof = scene->dof;
    ck_assert_uint_lt(segment, def->point_count - 1);
    const double *times = def->times + segment;
    ck_assert(result->time >= times[0] && result->time <= times[1]);
    cw_result own = *result;
    own.time = (result->time - times[0]) / (times[1] - times[0]);
    oracle_curve curves[ARM_LINKS];
    oracle_curves_of(def, dof, segment, curves);
    double ends[2][ARM_LINKS];
    for (size_t end = 0; end < 2; end++)
        for (size_t i = 0; i < dof; i++)
            ends[end][i] = i < scene->curved
                               ? (double)oracle_curve_at(&curves[i], 0, own.time)
                               : def->positions[(segment + end) * def->degree * dof + i];
    if (scene->arm)
        assert_arm_witness_is_real(scene->arm, checker, ends[0], ends[1], &own);
    else
        assert_witness_is_real(scene->rigid, checker, ends[0], ends[1], &own);
}

cw_trajectory *trajectory_of(cw_robot *robot, const cw_trajectory_def *def)
{
    cw_trajectory *trajectory;
    ASSERT_OK(cw_trajectory_create(robot, def, &trajectory, &error));
    return trajectory;
}

#ifdef CW_WITH_CUDA
/* Of one trajectory's positions. */
static size_t array_bytes(const cw_checker *checker, const cw_trajectory_def *def)
{
    const size_t rows = 1 + (def->point_count - 1) * (def->degree ? def->degree : 1);
    return rows * cw_robot_dof(cw_checker_robot(checker)) * sizeof(double);
}

/* Room on the device for `room` bytes. Those past the copy make NaNs. */
static void *to_device(const void *host, size_t bytes, size_t room)
{
    void *device = NULL;
    if (!host)
        return NULL;
    ck_assert_int_eq(cudaMalloc(&device, room), cudaSuccess);
    ck_assert_int_eq(cudaMemset(device, 0xff, room), cudaSuccess);
    ck_assert_int_eq(cudaMemcpy(device, host, bytes, cudaMemcpyDefault), cudaSuccess);
    return device;
}

/* Trajectories of NaNs, which cost nothing, fill the batch up to `total`. */
static void check_on_device(cw_checker *checker, const cw_trajectory_batch *host, size_t total)
{
    const cw_trajectory_def *from = host->def;
    const size_t points = from->point_count, each = points - (points > 1);
    const size_t bytes = array_bytes(checker, from), count = host->count;
    cw_trajectory_def def = *from;
    def.times = to_device(from->times, points * sizeof(double), points * sizeof(double));
    def.positions = to_device(from->positions, count * bytes, total * bytes);
    def.velocities = to_device(from->velocities, count * bytes, total * bytes);
    def.accelerations = to_device(from->accelerations, count * bytes, total * bytes);
    def.derivatives = to_device(from->derivatives, points, points);
    const cw_trajectory_batch batch = {
        sizeof batch,
        total,
        &def,
        to_device(host->verdicts, 0, total * each),
        to_device(host->results, 0, total * each * sizeof(cw_result)),
        CW_MEMORY_DEVICE,
        NULL};
    ASSERT_OK(cw_check_trajectories(checker, &batch, &error));
    ck_assert_int_eq(cudaMemcpy(host->verdicts, batch.verdicts, count * each, cudaMemcpyDefault),
                     cudaSuccess);
    if (host->results)
        ck_assert_int_eq(cudaMemcpy(host->results, batch.results, count * each * sizeof(cw_result),
                                    cudaMemcpyDefault),
                         cudaSuccess);
    const void *const arrays[] = {def.times,         def.positions,   def.velocities,
                                  def.accelerations, def.derivatives, batch.verdicts,
                                  batch.results};
    for (int i = 0; i < COUNT(arrays); i++)
        ck_assert_int_eq(cudaFree((void *)arrays[i]), cudaSuccess);
}
#endif

cw_memory test_memory(void)
{
    return test_backend() == CW_BACKEND_CUDA ? CW_MEMORY_DEVICE : CW_MEMORY_HOST;
}

void check_trajectories_in(cw_memory memory, cw_checker *checker, const cw_trajectory_def *def,
                           size_t count, uint8_t *verdicts, cw_result *results)
{
    cw_trajectory_batch batch = CW_TRAJECTORY_BATCH_INIT;
    batch.count = count;
    batch.def = def;
    batch.verdicts = verdicts;
    batch.results = results;
    batch.memory = memory;
#ifdef CW_WITH_CUDA
    if (memory == CW_MEMORY_DEVICE) {
        check_on_device(checker, &batch, count + (test_in_large_batches() ? 1 << 14 : 0));
        return;
    }
#endif
    ASSERT_OK(cw_check_trajectories(checker, &batch, &error));
}

cw_result trajectory_result(cw_checker *checker, const cw_trajectory_def *def, uint8_t *verdicts)
{
    cw_result results[CURVE_POINTS] = {CW_RESULT_INIT};
    if (test_in_large_batches()) {
        check_trajectories_in(CW_MEMORY_DEVICE, checker, def, 1, verdicts, results);
        size_t first = 0;
        while (first + 2 < def->point_count && verdicts[first] == CW_VERDICT_FREE)
            first++;
        return results[first];
    }
    cw_trajectory *trajectory = trajectory_of(cw_checker_robot(checker), def);
    ASSERT_OK(cw_check_trajectory(checker, trajectory, verdicts, results, &error));
    cw_trajectory_destroy(trajectory);
    return results[0];
}
