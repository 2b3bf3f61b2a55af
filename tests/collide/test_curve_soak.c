/* Curves that graze a contact by construction, so that the oracle need not follow each one.
 *
 * A round takes a state, and sets the margin just above the oracle's clearance there. Each curve
 * passes through that state at a random inner time, along the contact, and bends away on both
 * sides. None may be free. Some have a twin a little farther away, and many of those must be.
 *
 * CLEARWAY_SOAK_CURVES sets how many curves are planted, and CLEARWAY_SOAK_SEED the first scene. */
#include "random_curves.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    USUAL_CURVES = 12000,
    FEWEST_ROUNDS = 48,
    MOST_IN_A_ROUND = 20000,
    TWIN_EVERY = 4,  /* rows; the last of them is the twin of the one before */
    TURN = ARM_LINKS /* a rigid body's, in a gradient */
};

static size_t setting(const char *name, size_t usual)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : usual;
}

typedef struct contact {
    const curve_scene *scene;
    double state[ARM_LINKS], clearance;
    double axis[3];                 /* that a rigid body turns about */
    double units[ARM_LINKS];        /* of each coordinate: a radian, or the scene's scale */
    double gradient[ARM_LINKS + 1]; /* of the clearance, by units */
    double away[ARM_LINKS];         /* a step, in units, that gains the scale in clearance */
} contact;

static double clearance_at(const curve_scene *scene, const double *state)
{
    return scene->arm ? random_arm_truth(scene->arm, state, state, 0).upper
                      : random_scene_truth(scene->rigid, state, state, 0).upper;
}

/* Gives a rigid body's state the contact's attitude, turned about the axis. */
static void set_attitude(const contact *c, double angle, double *state)
{
    if (c->scene->dof == 3) {
        state[2] = c->state[2] + angle;
        return;
    }
    const double *q = c->state + 3, *n = c->axis, sine = sin(angle / 2), cosine = cos(angle / 2);
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        state[3 + i] = cosine * q[i] + sine * (q[3] * n[i] + n[j] * q[k] - n[k] * q[j]);
    }
    state[6] = cosine * q[3] - sine * (n[0] * q[0] + n[1] * q[1] + n[2] * q[2]);
}

/* Fails for a state that touches, or whose nearest parts hardly move apart. It also fails if they
 * are far apart, since many pieces would then graze the margin, which is slow. */
static bool find_contact(const curve_scene *scene, contact *c)
{
    const double step = 1e-6;
    double state[ARM_LINKS];
    *c = (contact){.scene = scene};
    if (scene->arm)
        random_arm_motion(scene->arm, c->state, state);
    else
        random_scene_motion(scene->rigid, c->state, state);
    c->clearance = clearance_at(scene, c->state);
    if (!(c->clearance > 1e-3 * scene->scale && c->clearance < 0.7 * scene->scale))
        return false;
    double squared = 0;
    for (size_t i = 0; i < scene->curved; i++) {
        const bool turns =
            scene->arm &&
            scene->arm->links[cw_robot_coordinate_link(scene->robot, i)].kind != CW_JOINT_PRISMATIC;
        c->units[i] = turns ? 1 : scene->scale;
        memcpy(state, c->state, sizeof state);
        state[i] += step * c->units[i];
        c->gradient[i] = (clearance_at(scene, state) - c->clearance) / (step * scene->scale);
        squared += c->gradient[i] * c->gradient[i];
    }
    if (scene->rigid) {
        random_unit(scene->seed, 3, c->axis);
        memcpy(state, c->state, sizeof state);
        set_attitude(c, step, state);
        c->gradient[TURN] = (clearance_at(scene, state) - c->clearance) / (step * scene->scale);
    }
    for (size_t i = 0; i < scene->curved; i++)
        c->away[i] = c->gradient[i] / fmax(squared, 0.1);
    return squared > 0.1;
}

/* Gives a rigid body's two ends attitudes that pass the contact's at `time`. Returns the rate then.
 */
static double plant_turn(const contact *c, double angle, double time, double *from, double *to)
{
    const bool rational = c->scene->rigid->motion == CW_MOTION_RATIONAL;
    const double gamma = tan(angle / 2), gone = rational ? 2 * atan(gamma * time) : angle * time;
    set_attitude(c, -gone, from);
    set_attitude(c, angle - gone, to);
    return rational ? 2 * gamma / (1 + gamma * gamma * time * time) : angle;
}

/* The control points of the sum of terms[k] (t - time)^k, by Horner's rule. */
static void control_points_about(const double *terms, uint32_t degree, double time, double *points)
{
    points[0] = terms[degree];
    for (uint32_t n = 1; n <= degree; n++) {
        points[n] = 0;
        for (uint32_t k = n + 1; k-- > 0;)
            points[k] = terms[degree - n] +
                        ((k ? k * (1 - time) * points[k - 1] : 0) - (n - k) * time * points[k]) / n;
    }
}

/* The arrays of one round. Every curve lasts a second. */
typedef struct curves {
    cw_trajectory_def def;
    uint32_t degree;
    size_t numbers; /* of each curve, in one array */
    double *positions, *velocities, *accelerations;
} curves;

static void store(const curves *all, const contact *c, size_t row, size_t i, const double *b)
{
    const size_t dof = c->scene->dof, at = row * all->numbers + i;
    const uint32_t n = all->degree;
    for (uint32_t k = 0; k <= all->def.degree; k++)
        all->positions[at + k * dof] = c->state[i] + c->units[i] * b[k * n / all->def.degree];
    if (all->def.velocities) {
        all->velocities[at] = c->units[i] * n * (b[1] - b[0]);
        all->velocities[at + dof] = c->units[i] * n * (b[n] - b[n - 1]);
    }
    if (all->def.accelerations) {
        all->accelerations[at] = c->units[i] * 20 * (b[2] - 2 * b[1] + b[0]);
        all->accelerations[at + dof] = c->units[i] * 20 * (b[5] - 2 * b[4] + b[3]);
    }
}

/* Writes a row, which gains `lift` in clearance, and returns when it passes the contact. */
static double plant(const curves *all, const contact *c, size_t row, uint64_t seed, double lift)
{
    const curve_scene *scene = c->scene;
    const double time = random_between(&seed, 0.01, 0.99),
                 bend = pow(10, random_between(&seed, -2, 0.3));
    const double stray = bend * random_between(&seed, 0, 1) / sqrt((double)scene->curved);
    double velocity[ARM_LINKS], gain = 0;
    double *from = all->positions + row * all->numbers;
    if (scene->rigid)
        gain = c->gradient[TURN] * plant_turn(c, stray * random_between(&seed, -2, 2), time, from,
                                              from + all->numbers - scene->dof);
    for (size_t i = 0; i < scene->curved; i++) {
        velocity[i] = stray * random_between(&seed, -1, 1);
        gain += velocity[i] * c->gradient[i];
    }
    for (size_t i = 0; i < scene->curved; i++) {
        double terms[CW_MAX_DEGREE + 1] = {lift / scene->scale * c->away[i],
                                           velocity[i] - gain * c->away[i], bend * c->away[i]};
        for (uint32_t k = 3; k <= all->degree; k++)
            terms[k] = stray * random_between(&seed, -1, 1);
        double points[CW_MAX_DEGREE + 1] = {0};
        control_points_about(terms, all->degree, time, points);
        store(all, c, row, i, points);
    }
    return time;
}

static bool is_twin(size_t row)
{
    return row % TWIN_EVERY == TWIN_EVERY - 1;
}

typedef struct tally {
    size_t planted, undecided, twins, free_twins;
} tally;

static void run_round(const contact *c, int number, size_t rows, tally *sums)
{
    static const double times[2] = {0, 1};
    const curve_scene *scene = c->scene;
    const uint32_t form = 2 + (uint32_t)(random_bits(scene->seed) % (FORMS - 2));
    const uint32_t derivatives = form > CW_MAX_DEGREE ? form - CW_MAX_DEGREE : 0;
    curves all = {{sizeof all.def, 2, times, NULL, NULL, NULL, NULL, derivatives ? 1 : form},
                  derivatives ? 1 + 2 * derivatives : form,
                  0,
                  NULL,
                  NULL,
                  NULL};
    all.numbers = (all.def.degree + 1) * scene->dof;
    all.def.positions = all.positions =
        calloc((1 + derivatives) * rows * all.numbers, sizeof(double));
    uint8_t *verdicts = calloc(rows, 1);
    ck_assert(all.positions && verdicts);
    all.def.velocities = all.velocities =
        derivatives > 0 ? all.positions + rows * all.numbers : NULL;
    all.def.accelerations = all.accelerations =
        derivatives > 1 ? all.positions + 2 * rows * all.numbers : NULL;

    const double tolerance = scene->scale * pow(10, random_between(scene->seed, -4, -2));
    const double margin = c->clearance + 1e-8 * scene->scale;
    uint64_t seed = 0;
    for (size_t row = 0; row < rows; row++) {
        seed = is_twin(row) ? seed : random_bits(scene->seed);
        const double time = plant(&all, c, row, seed, is_twin(row) ? 2 * tolerance : 0);
        if (row == 0)
            ck_assert_double_le(segment_clearance_at(scene, &all.def, time), margin);
    }
    cw_checker *checker = checker_for(scene->robot, scene->world, margin, tolerance);
    check_trajectories_in(number / 2 % 4 ? test_memory() : CW_MEMORY_HOST, checker, &all.def, rows,
                          verdicts, NULL);
    for (size_t row = 0; row < rows; row++) {
        const bool clear = verdicts[row] == CW_VERDICT_FREE;
        if (clear && !is_twin(row))
            ck_abort_msg("a false free: scene %d, form %u, row %zu", number, form, row);
        *(is_twin(row) ? &sums->twins : &sums->planted) += 1;
        sums->free_twins += clear;
        sums->undecided += verdicts[row] == CW_VERDICT_UNDECIDED;
    }
    cw_checker_destroy(checker);
    free(verdicts);
    free(all.positions);
}

START_TEST(no_curve_through_a_contact_is_free)
{
    const size_t wanted = setting("CLEARWAY_SOAK_CURVES", USUAL_CURVES);
    const size_t each =
        wanted / FEWEST_ROUNDS < MOST_IN_A_ROUND ? wanted / FEWEST_ROUNDS : MOST_IN_A_ROUND;
    tally sums = {0};
    for (int number = (int)setting("CLEARWAY_SOAK_SEED", 0); sums.planted < wanted; number++) {
        curve_scene scene = curve_scene_create(number);
        contact c;
        bool found = false;
        for (int tries = 0; tries < 20 && !found; tries++)
            found = find_contact(&scene, &c);
        const size_t planted = scene.dof > 8 ? each / 16 : each; /* long arms are slow too */
        if (found)
            run_round(&c, number, (planted / (TWIN_EVERY - 1) + 1) * TWIN_EVERY, &sums);
        curve_scene_destroy(&scene);
    }
    printf("%zu curves through a contact, none free; %zu of %zu twins free; %zu undecided\n",
           sums.planted, sums.free_twins, sums.twins, sums.undecided);
    (void)fflush(stdout);
    ck_assert_uint_gt(sums.free_twins, sums.twins / 2);
    ck_assert_uint_le(sums.undecided, sums.planted / 10000);
}
END_TEST

void add_tests(TCase *tests)
{
    if (setting("CLEARWAY_SOAK_CURVES", 0) > USUAL_CURVES)
        tcase_set_timeout(tests, 0);
    tcase_add_test(tests, no_curve_through_a_contact_is_free);
}
