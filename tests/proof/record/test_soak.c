/* Records the proofs of random free motions, and has the verifier judge them. scripts/soak runs it
 * for longer, through CLEARWAY_SOAK_MOTIONS and CLEARWAY_SOAK_FIRST_SCENE. */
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
    long all;
    long tight; /* proved no more than three tolerances above the margin */
    long failed;
} tally;

static long setting(const char *name, long otherwise)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

/* Prints why not, after `label`. */
static bool gets_accepted_proof(cw_checker *checker, const double *path, const char *label)
{
    cw_proof *proof;
    cw_error refusal;
    if (cw_proof_record(checker, path, 2, &proof, &refusal) != CW_OK) {
        printf("%s: not recorded: %s\n", label, refusal.message);
        return false;
    }
    const verify_claim claim = {cw_checker_robot(checker), cw_checker_world(checker), path, 2,
                                info_of(checker).margin,   info_of(checker).tolerance};
    size_t size;
    const uint8_t *bytes = cw_proof_bytes(proof, &size);
    verify_result result;
    ASSERT_OK(verify_proof(&claim, bytes, size, &result, &error));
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

/* The margin leaves from a quarter of a tolerance to a thousand, and for half of all motions one.
 */
static void try_motion(any_scene *scene, cw_checker *plain, int number, int attempt, tally *t)
{
    double path[2 * ARM_LINKS];
    double end[ARM_LINKS];
    const size_t dof = cw_robot_dof(scene->robot);
    any_scene_motion(scene, path, end);
    const double clearance = clear_motion(scene, plain, path, end);
    if (!(clearance > 0 && isfinite(clearance)))
        return;
    memcpy(path + dof, end, dof * sizeof *end);
    const double left =
        scene->tolerance * (attempt % 2 ? 1 : pow(10, random_between(&scene->seed, -0.6, 3)));
    cw_checker *checker =
        checker_for(scene->robot, scene->world, fmax(clearance - left, 0), scene->tolerance);
    cw_result result = CW_RESULT_INIT;
    ASSERT_OK(cw_check_path(checker, path, 2, NULL, &result, &error));
    if (result.verdict == CW_VERDICT_FREE) {
        char label[64];
        (void)snprintf(label, sizeof label, "scene %d, motion %d", number, attempt);
        t->failed += !gets_accepted_proof(checker, path, label);
        t->motions[scene->kind]++;
        t->all++;
        t->tight += fmin(left, clearance) <= 2 * scene->tolerance;
    }
    cw_checker_destroy(checker);
}

START_TEST(every_free_motion_has_a_proof_that_is_accepted)
{
    const long wanted = setting("CLEARWAY_SOAK_MOTIONS", QUICK_MOTIONS);
    tally t = {0};
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    for (int number = (int)setting("CLEARWAY_SOAK_FIRST_SCENE", 0); t.all < wanted; number++) {
        any_scene scene = any_scene_create(number);
        cw_checker *plain = checker_for(scene.robot, scene.world, 0, scene.tolerance);
        for (int attempt = 0; attempt < TRIES_A_SCENE && t.all < wanted; attempt++)
            try_motion(&scene, plain, number, attempt, &t);
        cw_checker_destroy(plain);
        any_scene_destroy(&scene);
    }
    printf("soaked %ld tight %ld failed %ld meshes %ld arms %ld primitives %ld maps %ld\n", t.all,
           t.tight, t.failed, t.motions[SCENE_MESHES], t.motions[SCENE_ARM],
           t.motions[SCENE_PRIMITIVES], t.motions[SCENE_MAP]);
    ck_assert_int_eq(t.failed, 0);
    for (int kind = 0; kind < SCENE_KINDS && wanted >= QUICK_MOTIONS; kind++)
        ck_assert_int_gt(t.motions[kind], wanted / 20);
}
END_TEST

void add_tests(TCase *tests)
{
    if (getenv("CLEARWAY_SOAK_MOTIONS"))
        tcase_set_timeout(tests, 0);
    tcase_add_test(tests, every_free_motion_has_a_proof_that_is_accepted);
}
