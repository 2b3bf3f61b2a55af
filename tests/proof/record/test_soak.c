/* Records the proofs of random free motions, straight and curved, with and without tracking
 * errors, and has the verifier judge them. scripts/soak runs it for longer, through
 * CLEARWAY_SOAK_MOTIONS and CLEARWAY_SOAK_FIRST_SCENE. */
#include "proof/random_curve.h"
#include "proof/verify/verify.h"
#include "scenes.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    QUICK_MOTIONS = 400,
    TRIES_A_SCENE = 16
};

typedef struct tally {
    long motions[SCENE_KINDS];
    long all, curves, tracked;
    long tight; /* proved no more than three tolerances above the margin */
    long failed;
} tally;

static long setting(const char *name, long otherwise)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

/* Prints why not, after `label`. */
static bool gets_accepted_proof(cw_checker *checker, const double *path, const cw_trajectory *curve,
                                const char *label)
{
    const cw_proof_def def = {sizeof def, path, 2, false, NULL, NULL, curve};
    cw_proof *proof;
    cw_error refusal;
    if (cw_proof_create(checker, &def, &proof, &refusal) != CW_OK) {
        printf("%s: not recorded: %s\n", label, refusal.message);
        return false;
    }
    const verify_claim claim = {cw_checker_robot(checker), cw_checker_world(checker),  path, 2,
                                info_of(checker).margin,   info_of(checker).tolerance, NULL};
    size_t size;
    const uint8_t *bytes = cw_proof_bytes(proof, &size);
    verify_result result;
    ASSERT_OK(curve ? verify_trajectory(&claim, curve, bytes, size, &result, &error)
                    : verify_proof(&claim, bytes, size, &result, &error));
    cw_proof_destroy(proof);
    if (!result.verified)
        printf("%s: rejected at %s: %s\n", label, result.step, result.reason);
    return result.verified;
}

/* Ends a blocked motion just short of its first contact, and returns the clearance then. */
static double clear_motion(any_scene *scene, cw_checker *plain, const double *from, double *to)
{
    double until;
    cw_result result = CW_RESULT_INIT;
    ASSERT_OK(cw_check_prefix(plain, from, to, &until, &result, &error));
    if (until == 0)
        return 0;
    if (until < 1)
        cw_robot_interpolate(scene->robot, from, to,
                             until * (1 - pow(10, random_between(&scene->seed, -6, -1))), to);
    return clearance_of(plain, from, to, INFINITY);
}

/* For half of all attempts, a curve near the path; otherwise NULL. */
static cw_trajectory *curve_near(any_scene *scene, double *path, int attempt)
{
    if (attempt & 2)
        return NULL;
    if (cw_robot_motion(scene->robot) == CW_MOTION_PLANAR)
        path[5] = path[2] + 0.999 * remainder(path[5] - path[2], 2 * M_PI);
    uint64_t *seed = &scene->seed;
    const int degree = 2 + (int)(random_bits(seed) % (CW_MAX_DEGREE - 1));
    const double seconds = pow(10, random_between(seed, -2, 1));
    return random_curve(seed, scene->robot, path, degree, seconds,
                        pow(10, random_between(seed, -4, -0.5)));
}

/* For half of all attempts, an arm gets tracking errors. The caller releases such a copy. */
static cw_robot *robot_for(any_scene *scene, int attempt)
{
    cw_robot *robot = scene->robot;
    if (scene->kind != SCENE_ARM || attempt & 4)
        return robot;
    double errors[ARM_LINKS];
    for (size_t k = 0; k < cw_robot_dof(robot); k++)
        errors[k] = pow(10, random_between(&scene->seed, -5, -1.5));
    ASSERT_OK(cw_robot_with_tracking(scene->robot, errors, &robot, &error));
    return robot;
}

/* The margin leaves from a quarter of a tolerance to a thousand, and for half of all motions one.
 */
static void try_motion(any_scene *scene, cw_checker *plain, int number, int attempt, tally *t)
{
    double path[2 * ARM_LINKS];
    double end[ARM_LINKS];
    const size_t dof = cw_robot_dof(scene->robot);
    any_scene_motion(scene, path, end);
    double clearance = clear_motion(scene, plain, path, end);
    if (!(clearance > 0 && isfinite(clearance)))
        return;
    memcpy(path + dof, end, dof * sizeof *end);
    cw_trajectory *curve = curve_near(scene, path, attempt);
    if (curve)
        ASSERT_OK(cw_check_trajectory_clearance(plain, curve, INFINITY, &clearance, &error));
    const double left =
        scene->tolerance * (attempt % 2 ? 1 : pow(10, random_between(&scene->seed, -0.6, 3)));
    cw_checker *checker = checker_for(cw_checker_robot(plain), scene->world,
                                      fmax(clearance - left, 0), scene->tolerance);
    cw_result result = CW_RESULT_INIT;
    ASSERT_OK(curve ? cw_check_trajectory(checker, curve, NULL, &result, &error)
                    : cw_check_path(checker, path, 2, NULL, &result, &error));
    if (result.verdict == CW_VERDICT_FREE) {
        char label[64];
        (void)snprintf(label, sizeof label, "scene %d, motion %d", number, attempt);
        t->failed += !gets_accepted_proof(checker, path, curve, label);
        t->motions[scene->kind]++;
        t->all++;
        t->curves += curve != NULL;
        t->tracked += cw_checker_robot(plain) != scene->robot;
        t->tight += fmin(left, clearance) <= 2 * scene->tolerance;
    }
    cw_checker_destroy(checker);
    cw_trajectory_destroy(curve);
}

START_TEST(every_free_motion_has_a_proof_that_is_accepted)
{
    const long wanted = setting("CLEARWAY_SOAK_MOTIONS", QUICK_MOTIONS);
    tally t = {0};
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    for (int number = (int)setting("CLEARWAY_SOAK_FIRST_SCENE", 0); t.all < wanted; number++) {
        any_scene scene = any_scene_create(number);
        for (int attempt = 0; attempt < TRIES_A_SCENE && t.all < wanted; attempt++) {
            cw_robot *robot = robot_for(&scene, attempt);
            cw_checker *plain = checker_for(robot, scene.world, 0, scene.tolerance);
            try_motion(&scene, plain, number, attempt, &t);
            cw_checker_destroy(plain);
            if (robot != scene.robot)
                cw_robot_release(robot);
        }
        any_scene_destroy(&scene);
    }
    printf("soaked %ld tight %ld failed %ld meshes %ld arms %ld primitives %ld maps %ld curves %ld "
           "tracked %ld\n",
           t.all, t.tight, t.failed, t.motions[SCENE_MESHES], t.motions[SCENE_ARM],
           t.motions[SCENE_PRIMITIVES], t.motions[SCENE_MAP], t.curves, t.tracked);
    ck_assert_int_eq(t.failed, 0);
    for (int kind = 0; kind < SCENE_KINDS && wanted >= QUICK_MOTIONS; kind++)
        ck_assert_int_gt(t.motions[kind], wanted / 20);
    ck_assert(wanted < QUICK_MOTIONS || (t.curves > wanted / 5 && t.tracked > wanted / 50));
}
END_TEST

void add_tests(TCase *tests)
{
    if (getenv("CLEARWAY_SOAK_MOTIONS"))
        tcase_set_timeout(tests, 0);
    tcase_add_test(tests, every_free_motion_has_a_proof_that_is_accepted);
}
