/* Resting pairs and self-margins against the oracle, which knows of neither: it is given a support
 * that has been moved, or only some of the pairs. The verifier must agree too. */
#include "proof/verify/verify.h"
#include "random_arm.h"
#include "random_scene.h"
#include "support/random.h"

#include <clearway/proof.h>

#include <stdlib.h>

enum {
    SCENES = SEED_COUNT(24, 12),
    MOTIONS = 4,
    BISECTIONS = 9
};

/* The robot that rests with an offset, and the least clearance of what then rests. */
typedef struct subject {
    cw_robot *(*resting)(const struct subject *s, const double offset[3]);
    oracle_bracket (*truth)(const struct subject *s, const double offset[3]);
    random_scene *scene;
    random_arm *arm;
    size_t link, support;
    cw_world *world;
    double tolerance, scale;
    double from[ARM_LINKS], to[ARM_LINKS];
} subject;

static cw_proof *proof_of(cw_checker *checker, const double *states)
{
    cw_proof_def def = CW_PROOF_DEF_INIT;
    def.states = states;
    def.count = 2;
    def.short_way = true;
    cw_proof *proof;
    (void)cw_proof_create(checker, &def, &proof, NULL);
    return proof;
}

static bool verifies(const cw_proof *proof, const cw_checker *checker, const double *states)
{
    const cw_checker_info info = info_of(checker);
    const verify_claim claim = {cw_checker_robot(checker),
                                cw_checker_world(checker),
                                states,
                                2,
                                info.margin,
                                info.tolerance,
                                &info.self_margin};
    size_t size;
    const uint8_t *bytes = cw_proof_bytes(proof, &size);
    verify_result result;
    ASSERT_OK(verify_short_way(&claim, bytes, size, &result, &error));
    return result.verified;
}

/* Takes over both. A proof that the first is free must not pass for the second. */
static void expect_free_then_blocked(cw_checker *clear, cw_checker *blocked, const double *from,
                                     const double *to)
{
    ASSERT_FREE(clear, from, to);
    ASSERT_BLOCKED(blocked, from, to);
    const cw_robot *robot = cw_checker_robot(clear);
    const size_t dof = cw_robot_dof(robot);
    double states[2 * ARM_LINKS];
    memcpy(states, from, dof * sizeof *from);
    memcpy(states + dof, to, dof * sizeof *to);
    if (cw_check_limits(robot, from, NULL) && cw_check_limits(robot, to, NULL)) {
        cw_proof *proof = proof_of(clear, states);
        ck_assert_ptr_nonnull(proof);
        ck_assert(verifies(proof, clear, states));
        ck_assert(!verifies(proof, blocked, states));
        cw_proof_destroy(proof);
    }
    cw_checker_destroy(clear);
    cw_checker_destroy(blocked);
}

/* The margin is one that would block anything. */
static cw_checker *resting_checker(const subject *s, const double offset[3])
{
    cw_robot *robot = s->resting(s, offset);
    cw_checker *checker = checker_for(robot, s->world, 20 * s->scale, s->tolerance);
    cw_robot_release(robot);
    return checker;
}

/* Closes in on an offset at which the verdict changes, between one that blocks and one that does
 * not. Returns false if the two are not so. */
static bool try_between(const subject *s, double blocked[3], double clear[3])
{
    const double touching = s->tolerance / 100; /* the oracle's bound includes its rounding */
    if (s->truth(s, blocked).upper > touching || !(s->truth(s, clear).lower > 1.001 * s->tolerance))
        return false;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle[3];
        for (int k = 0; k < 3; k++)
            middle[k] = (blocked[k] + clear[k]) / 2;
        const oracle_bracket truth = s->truth(s, middle);
        if (truth.upper > touching && !(truth.lower > 1.001 * s->tolerance))
            break;
        memcpy(truth.upper > touching ? clear : blocked, middle, sizeof middle);
    }
    cw_checker *checkers[2] = {resting_checker(s, clear), resting_checker(s, blocked)};
    ck_assert_double_eq(clearance_of(checkers[0], s->from, s->to, s->scale / 8), s->scale / 8);
    ck_assert_double_eq(clearance_of(checkers[1], s->from, s->to, s->scale / 8), 0);
    expect_free_then_blocked(checkers[0], checkers[1], s->from, s->to);
    return true;
}

/* Tries from an offset that should bring the two together, in a random direction or upright. */
static bool try_from(const subject *s, uint64_t *seed, const double meeting[3])
{
    double blocked[3], clear[3];
    random_unit(seed, 3, clear);
    for (int k = 0; k < 3; k++)
        clear[k] = (blocked[k] = meeting[k]) + 9 * s->scale * clear[k];
    return try_between(s, blocked, clear);
}

static cw_robot *rigid_resting(const subject *s, const double offset[3])
{
    cw_robot *robot = s->scene->robot, *next;
    for (int i = 0; i < SCENE_OBJECTS; i++, robot = next) {
        ASSERT_OK(
            cw_robot_rest(robot, "body", (char[]){(char)('0' + i), 0}, offset, &next, &error));
        cw_robot_release(i > 0 ? robot : NULL);
    }
    return robot;
}

static oracle_bracket rigid_truth(const subject *s, const double offset[3])
{
    oracle_rigid_track track = oracle_rigid_motion(s->scene->motion, s->from, s->to);
    for (int k = 0; k < 3; k++)
        track.first.position[k] += offset[k];
    return random_scene_track_truth(s->scene, &track);
}

START_TEST(a_rigid_body_is_proved_where_its_offset_puts_it)
{
    random_scene *scene = random_scene_create(_i);
    subject s = {rigid_resting,
                 rigid_truth,
                 scene,
                 .world = scene->world,
                 .tolerance = scene->tolerance,
                 .scale = scene->scale};
    int tried = 0;
    for (int n = 0; n < 50 && tried < 2; n++) {
        random_scene_motion(scene, s.from, s.to);
        const oracle_frame first = oracle_rigid_motion(scene->motion, s.from, s.to).first;
        double meeting[3];
        for (int k = 0; k < 3; k++)
            meeting[k] = scene->objects[0].frame.position[k] - first.position[k] +
                         s.scale * random_between(&scene->seed, -2, 2);
        tried += try_from(&s, &scene->seed, meeting);
    }
    ck_assert_int_gt(tried, 0);
    random_scene_destroy(scene);
}
END_TEST

/* The arm's definition with every pair allowed, but for `link` with `other` and with the world. */
static cw_arm_def allowing(const random_arm *arm, size_t link, size_t other)
{
    static cw_allowed_pair pairs[ARM_LINKS * ARM_LINKS];
    cw_arm_def def = arm->def;
    def.allowed = pairs;
    def.allowed_count = 0;
    for (size_t a = 0; a < def.link_count; a++) {
        if (a != link)
            pairs[def.allowed_count++] = (cw_allowed_pair){def.links[a].name, "*"};
        for (size_t b = 0; b < a; b++)
            if (!(a == link && b == other) && !(a == other && b == link))
                pairs[def.allowed_count++] =
                    (cw_allowed_pair){def.links[a].name, def.links[b].name};
    }
    return def;
}

static oracle_bracket truth_of(random_arm *arm, const cw_arm_def *def, const oracle_object *objects,
                               size_t count, const double *from, const double *to)
{
    oracle_arm *oracle = oracle_arm_create(def, random_arm_mesh, arm);
    ck_assert_ptr_nonnull(oracle);
    const oracle_arm_bracket found = oracle_arm_clearance(
        oracle, &(oracle_arm_motion){from, to, 1}, objects, count, INFINITY, arm->tolerance / 25);
    oracle_arm_destroy(oracle);
    return found.clearance;
}

/* Everything is allowed, and the rest holds all the same. */
static cw_robot *arm_resting(const subject *s, const double offset[3])
{
    const cw_arm_def def = allowing(s->arm, ARM_LINKS, ARM_LINKS);
    cw_robot *plain, *robot;
    ASSERT_OK(cw_robot_create_arm(&def, &plain, &error));
    ASSERT_OK(cw_robot_rest(plain, def.links[s->link].name,
                            s->support < ARM_LINKS ? def.links[s->support].name : "0", offset,
                            &robot, &error));
    cw_robot_release(plain);
    return robot;
}

/* A supporting link is a root that carries no other, so its origin moves it alone. */
static oracle_bracket arm_truth(const subject *s, const double offset[3])
{
    cw_link_def links[ARM_LINKS];
    cw_arm_def def = allowing(s->arm, s->link, s->support);
    def.links = memcpy(links, def.links, def.link_count * sizeof *links);
    oracle_object lowered = s->arm->objects[0];
    const bool own = s->support < ARM_LINKS;
    links[s->link].margin = links[own ? s->support : s->link].margin = 0;
    for (int k = 0; k < 3; k++)
        (own ? links[s->support].origin : lowered.frame.position)[k] -= offset[k];
    return truth_of(s->arm, &def, &lowered, !own, s->from, s->to);
}

static void middle_of(const double *corners, const oracle_frame *frame, double out[3])
{
    double middle[3];
    for (int k = 0; k < 3; k++)
        middle[k] = (corners[k] + corners[3 + k] + corners[6 + k]) / 3;
    oracle_frame_apply(frame, middle, out);
}

/* A point on a link, at the start. */
static void point_of(const subject *s, size_t link, double out[3])
{
    oracle_arm *oracle = oracle_arm_create(&s->arm->def, random_arm_mesh, s->arm);
    ck_assert_ptr_nonnull(oracle);
    const oracle_frame within = oracle_frame_of_pose(s->arm->links[link].parts[0].pose);
    const oracle_frame frame =
        oracle_arm_frame(oracle, link, &(oracle_arm_motion){s->from, s->to, 1}, 0);
    double point[3];
    middle_of(random_arm_mesh(s->arm, link, 0).vertices, &within, point);
    oracle_frame_apply(&frame, point, out);
    oracle_arm_destroy(oracle);
}

static size_t link_with_parts(random_arm *arm, size_t other)
{
    for (;;) {
        const size_t link = random_bits(&arm->seed) % arm->def.link_count;
        if (link != other && arm->links[link].part_count > 0)
            return link;
    }
}

/* Makes a link a root of its own, with a joint that slides or that turns about `axis`. */
static void make_support(random_arm *arm, size_t index, const double axis[3])
{
    cw_link_def *support = &arm->links[index];
    const cw_link_def *root = support;
    while (root->parent)
        root = &arm->links[cw_robot_find_link(arm->robot, root->parent)];
    for (size_t i = 0; i < arm->def.link_count; i++)
        if (arm->links[i].parent == support->name) {
            arm->links[i].parent = NULL;
            memcpy(arm->links[i].origin, root->origin, 3 * sizeof(double));
        }
    memmove(support->origin, root->origin, 3 * sizeof(double));
    support->parent = NULL;
    const oracle_frame at = oracle_frame_of_pose(support->origin);
    for (int k = 0; k < 3 && support->kind != CW_JOINT_PRISMATIC; k++)
        support->axis[k] =
            at.rotation[0][k] * axis[0] + at.rotation[1][k] * axis[1] + at.rotation[2][k] * axis[2];
}

static bool try_on_object(subject *s)
{
    double ours[3], meeting[3];
    point_of(s, s->link, ours);
    middle_of(mesh_def(&s->arm->object_meshes[0]).vertices, &s->arm->objects[0].frame, meeting);
    for (int k = 0; k < 3; k++)
        meeting[k] -= ours[k];
    return try_from(s, &s->arm->seed, meeting);
}

/* The support is put where the link meets it when raised along `axis`. */
static bool try_on_link(subject *s, const double axis[3])
{
    double ours[3], theirs[3], blocked[3], clear[3];
    point_of(s, s->link, ours);
    point_of(s, s->support, theirs);
    const double height = s->scale * random_between(&s->arm->seed, 0.1, 2);
    for (int k = 0; k < 3; k++) {
        blocked[k] = height * axis[k];
        clear[k] = (height + 9 * s->scale) * axis[k];
        s->arm->links[s->support].origin[k] += ours[k] + blocked[k] - theirs[k];
    }
    return try_between(s, blocked, clear);
}

static int try_arm(int number, bool on_link)
{
    random_arm *arm = random_arm_create(number);
    subject s = {arm_resting,
                 arm_truth,
                 .arm = arm,
                 .link = link_with_parts(arm, ARM_LINKS),
                 .support = ARM_LINKS,
                 .world = arm->world,
                 .tolerance = arm->tolerance,
                 .scale = arm->scale};
    double axis[3];
    random_unit(&arm->seed, 3, axis);
    if (on_link)
        make_support(arm, s.support = link_with_parts(arm, s.link), axis);
    int tried = 0;
    for (int n = 0; n < 2 * MOTIONS && tried < 2 && (on_link || arm->object_count > 0); n++) {
        random_arm_motion(arm, s.from, s.to);
        tried += on_link ? try_on_link(&s, axis) : try_on_object(&s);
    }
    random_arm_destroy(arm);
    return tried;
}

START_TEST(a_link_is_proved_against_a_lowered_object_or_link)
{
    int tried = 0;
    for (int number = 0; number < SCENES; number++)
        tried += try_arm(number, _i);
    ck_assert_int_ge(tried, SCENES / 2);
}
END_TEST

static cw_checker *with_margins(const random_arm *arm, double margin, double self_margin)
{
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = fmax(fmin(margin, 50 * arm->scale), 0);
    def.self_margin = fmax(fmin(self_margin, 50 * arm->scale), 0);
    def.tolerance = arm->tolerance;
    def.backend = test_backend();
    cw_checker *checker;
    ASSERT_OK(cw_checker_create(arm->robot, arm->world, &def, &checker, &error));
    return checker;
}

START_TEST(each_margin_holds_for_its_own_pairs)
{
    random_arm *arm = random_arm_create(3 * _i + 2);
    static cw_allowed_pair pairs[ARM_LINKS * ARM_LINKS];
    cw_arm_def apart = arm->def;
    apart.allowed = memcpy(pairs, apart.allowed, apart.allowed_count * sizeof *pairs);
    for (size_t a = 0; a < apart.link_count; a++)
        for (size_t b = 0; b < a; b++)
            pairs[apart.allowed_count++] = (cw_allowed_pair){arm->names[a], arm->names[b]};
    for (int n = 0; n < MOTIONS; n++) {
        double from[ARM_LINKS], to[ARM_LINKS];
        random_arm_motion(arm, from, to);
        const oracle_bracket world =
            truth_of(arm, &apart, arm->objects, arm->object_count, from, to);
        const oracle_bracket own = truth_of(arm, &arm->def, NULL, 0, from, to);
        const double margin = world.lower - 1.001 * arm->tolerance,
                     self_margin = own.lower - 1.001 * arm->tolerance;
        if (margin > 0 && self_margin > 0 && own.upper < 50 * arm->scale)
            expect_free_then_blocked(with_margins(arm, margin, self_margin),
                                     with_margins(arm, 0, own.upper), from, to);
        if (margin > 0 && self_margin > 0 && world.upper < 50 * arm->scale)
            expect_free_then_blocked(with_margins(arm, margin, self_margin),
                                     with_margins(arm, world.upper, 0), from, to);
    }
    random_arm_destroy(arm);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_rigid_body_is_proved_where_its_offset_puts_it, 0, SCENES / 2);
    tcase_add_loop_test(tests, a_link_is_proved_against_a_lowered_object_or_link, 0, 2);
    tcase_add_loop_test(tests, each_margin_holds_for_its_own_pairs, 0, SCENES / 2);
}
