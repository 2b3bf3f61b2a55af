#include "collide/checker.h"

#include "base/backend.h"
#include "base/parallel.h"
#include "base/sized.h"
#include "collide/cpu/hull_fit.h"
#include "collide/cpu/table_fill.h"
#include "collide/required.h"
#include "collide/touches.h"
#include "shape/solid/solids.h"

#include <stdlib.h>

#define DEFAULT_TOLERANCE 1e-4 /* of the robot's size */
#define DEFAULT_WORK_LIMIT (1U << 24)

const cw_result CW_NO_RESULT = CW_RESULT_INIT;

/* The least tolerance that a traversal in double can honour. Its leaves need the slack, half of the
 * tolerance, to exceed twice the error of a gap and the segment's own; so eight such errors do. A
 * motion from one end of the scene to the other has a scale of some four times this size, and each
 * joint adds about as much again. Nor can a state be told from its neighbour more finely than the
 * spacing of doubles at the scene. */
static double least_tolerance(const cw_query *query)
{
    const double size = query->scene.radius + query->scene.magnitude / 4 +
                        query->robot.frames.reach + query->robot.tree.radius + query->margin +
                        query->beyond + query->arm.most_margin;
    double place = 0;
    for (int k = 0; k < 3; k++)
        place += fabs(query->scene.origin[k]) + 16 * fabs(query->robot.tree.centre[k]);
    return fmax(
        CW_DOUBLE_ROUNDOFF *
            (8 * CW_GAP_ROUNDOFFS * 4 * size * (1 + query->robot.frames.joint_count) + 2 * place),
        1e-100);
}

/* Links with only held joints between them are as far apart in every state, so one proof serves all
 * later queries. If it fails, they stay among the pairs, and each query finds them again. */
static bool held_pairs_are_free(cw_checker *checker, cw_query query)
{
    const double any_state[CW_MAX_JOINTS] = {0};
    query.arm.pair_count = query.arm.own_pair_count = query.arm.held_pair_count;
    query.arm.table_count = 0;
    cw_result result;
    cw_work uncounted = {0, 0};
    const cw_segment_def def = segment_between(any_state, any_state);
    checker->cpu->answer(&query, checker->float_pass, &def, CW_GOAL_ANY, &result, &uncounted);
    return result.verdict == CW_VERDICT_FREE;
}

static void leave_out_held_pairs(cw_arm *arm)
{
    arm->pairs += arm->held_pair_count;
    arm->pair_count -= arm->held_pair_count;
    arm->own_pair_count -= arm->held_pair_count;
    arm->held_pair_count = 0;
}

cw_query cw_checker_whole_query(const cw_checker *checker)
{
    cw_query query = checker->query;
    query.arm = checker->robot->arm;
    return query;
}

/* The distance that keeps a thin body from slipping into a solid through a closed crack, which
 * containment, tested at the start alone, would miss. Stitches lie within twice their width of the
 * mesh. No point in a gap as wide as the tolerance is over 0.62 of that from its corners (Jung's
 * theorem), so three quarters will do, and that leaves room for the slack. */
static double crack_clearance(const cw_query *query)
{
    const double tolerance = query->tolerance;
    double widest = cw_solids_widest_crack(query->robot.tree.solids, tolerance);
    for (uint32_t i = 0; i < query->arm.part_count; i++)
        widest = fmax(widest, cw_solids_widest_crack(query->arm.parts[i].tree.solids, tolerance));
    for (uint32_t i = 0; i < query->scene.object_count; i++)
        widest =
            fmax(widest, cw_solids_widest_crack(query->scene.objects[i].tree.solids, tolerance));
    return fmin(2 * widest, 0.75 * tolerance);
}

/* Raises every margin to `clearance`, and returns the most that any has risen. */
static double keep_from_cracks(cw_query *query, double clearance)
{
    double least = query->most_lift > 0 ? 0 : query->margin;
    query->rest_margin = clearance;
    query->margin = fmax(query->margin, clearance);
    if (query->self_margin >= 0) {
        least = fmin(least, query->self_margin);
        query->self_margin = fmax(query->self_margin, clearance);
    }
    return fmax(clearance - least, 0);
}

static cw_status adopt(cw_checker *checker, cw_snapshot *snapshot, cw_error *error)
{
    const cw_checker_def *def = &checker->def;
    cw_query query = {.robot = checker->robot->body,
                      .arm = checker->arm,
                      .scene = snapshot->scene,
                      .margin = def->margin,
                      .self_margin = def->self_margin,
                      .most_lift = checker->robot->most_lift,
                      .beyond = checker->robot->most_lift + fmax(def->self_margin - def->margin, 0),
                      .work_limit = def->work_limit ? def->work_limit : DEFAULT_WORK_LIMIT};
    const double least = least_tolerance(&query);
    const double tolerance =
        def->tolerance > 0 ? def->tolerance : fmax(DEFAULT_TOLERANCE * checker->robot->size, least);
    if (tolerance < least)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "doubles cannot resolve a tolerance of %g in a scene of this size; "
                       "the least is %.2g",
                       tolerance, least * 1.05);

    query.tolerance = tolerance;
    const bool same_cracks = checker->snapshot && checker->snapshot->build == snapshot->build &&
                             checker->query.tolerance == tolerance;
    const double left =
        tolerance - keep_from_cracks(&query, same_cracks ? checker->query.rest_margin
                                                         : crack_clearance(&query));

    /* Uncertain vertices are kept clear of, and may also be that much farther off than they seem.
     */
    const double own = query.robot.tree.uncertainty;
    const double uncertainty =
        own + fmax(query.scene.uncertainty, query.arm.own_pair_count > 0 ? own : 0);
    query.slack = fmax(left - 2 * uncertainty, left / 2) / 2;
    CW_TRY(cw_list_touches(&query, &checker->robot->definition, snapshot, error));
    if (query.arm.held_pair_count > 0 && tolerance != checker->query.tolerance)
        checker->held_pairs_free = held_pairs_are_free(checker, query);
    if (checker->held_pairs_free)
        leave_out_held_pairs(&query.arm);
    free((void *)checker->query.touches);
    checker->query = query;
    checker->distance_guesses[CW_AGAINST_WORLD].known &= same_cracks; /* so the same objects */
    checker->device_copy_current = false;
    return CW_OK;
}

cw_status cw_checker_refresh(cw_checker *checker, cw_error *error)
{
    if (!checker)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the checker is NULL");
    if (cw_world_is_as(checker->world, checker->snapshot))
        return CW_OK;
    cw_snapshot *snapshot;
    CW_TRY(cw_world_snapshot(checker->world, checker->robot, &snapshot, error));
    const cw_status status = adopt(checker, snapshot, error);
    cw_snapshot_release(status == CW_OK ? checker->snapshot : snapshot);
    if (status == CW_OK) {
        checker->snapshot = snapshot;
        checker->world_version++;
    }
    return status;
}

void cw_checker_count_on_cpu(cw_checker *checker, size_t count)
{
    checker->motions += count;
    checker->cpu_motions += count;
    checker->latest_backend =
        checker->def.backend == CW_BACKEND_SCALAR ? CW_BACKEND_SCALAR : CW_BACKEND_CPU;
}

static cw_status read_def(cw_checker_def *ours, const cw_checker_def *def, cw_error *error)
{
    if (def) {
        CW_REQUIRE_STRUCT(cw_checker_def, def, error);
        *ours = *def;
    }
    if (!(ours->margin >= 0 && ours->margin <= CW_MAX_COORDINATE))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the margin is %g; it must be from 0 to %g",
                       ours->margin, CW_MAX_COORDINATE);
    if (ours->self_margin != CW_SAME_MARGIN &&
        !(ours->self_margin >= 0 && ours->self_margin <= CW_MAX_COORDINATE))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the self-margin is %g; it must be from 0 to %g",
                       ours->self_margin, CW_MAX_COORDINATE);
    if (!(ours->tolerance >= 0 && ours->tolerance <= CW_MAX_COORDINATE))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the tolerance is %g; it must be positive and at most %g", ours->tolerance,
                       CW_MAX_COORDINATE);
    return cw_backend_probe(ours->backend, error);
}

/* Gives the checker's arm what the phases before the traversal read. Scalar code has none. */
static cw_status equip_arm(cw_checker *checker, cw_error *error)
{
    checker->arm = checker->robot->arm;
    if (!checker->arm.has_broad_phase || checker->float_pass == cw_float_pass_scalar_arm)
        return CW_OK;
#ifdef CW_WITH_SIMD
    for (uint32_t i = 0; i < checker->arm.part_count; i++)
        CW_TRY(cw_shape_hull(checker->robot->definition.parts[i].shape, &checker->hulls[i], error));
    checker->arm.hulls = checker->hulls;
    CW_TRY(cw_pair_tables_make(checker->robot, &checker->arm, error));
#else
    (void)error;
#endif
    return CW_OK;
}

cw_status cw_checker_create(cw_robot *robot, cw_world *world, const cw_checker_def *def,
                            cw_checker **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the checker is NULL");
    *out = NULL;
    if (!robot || !world)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the robot or the world is NULL");
    cw_checker_def ours = CW_CHECKER_DEF_INIT;
    CW_TRY(read_def(&ours, def, error));

    cw_checker *checker = calloc(1, sizeof *checker);
    if (!checker)
        return CW_OUT_OF_MEMORY(error, "making a checker");
    cw_retain(&robot->references);
    cw_retain(&world->references);
    checker->robot = robot;
    checker->world = world;
    checker->def = ours;
    checker->latest_backend = ours.backend == CW_BACKEND_AUTO ? CW_BACKEND_CPU : ours.backend;
    const bool arm = is_articulated(&robot->body.frames);
    checker->cpu = arm ? &cw_cpu_queries_arm : &cw_cpu_queries_rigid;
    checker->float_pass = arm ? cw_float_pass_scalar_arm : cw_float_pass_scalar_rigid;
#ifdef CW_WITH_SIMD
    if (ours.backend != CW_BACKEND_SCALAR && cw_has_simd())
        checker->float_pass = arm ? cw_float_pass_straight_arm : cw_float_pass_straight_rigid;
#endif

    cw_status status = equip_arm(checker, error);
    if (status == CW_OK)
        status = cw_checker_refresh(checker, error);
    if (status == CW_OK)
        *out = checker;
    else
        cw_checker_destroy(checker);
    return status;
}

void cw_checker_destroy(cw_checker *checker)
{
    if (!checker)
        return;
#ifdef CW_WITH_CUDA
    cw_device_copy_destroy(checker->device_copy);
#endif
    free((void *)checker->query.touches);
    free(checker->guess_model);
    free((void *)checker->arm.tables);
    cw_snapshot_release(checker->snapshot);
    cw_world_release(checker->world);
    cw_robot_release(checker->robot);
    free(checker);
}

void cw_checker_get_info(const cw_checker *checker, cw_checker_info *info)
{
    const cw_query *query = &checker->query;
    const cw_checker_info ours = {
        .struct_size = sizeof ours,
        .margin = checker->def.margin,
        .tolerance = checker->query.tolerance,
        .uncertainty = query->robot.tree.uncertainty + query->scene.uncertainty,
        .backend = checker->latest_backend,
        .threads = checker->def.threads ? checker->def.threads : cw_core_count(),
        .motions = checker->motions,
        .tree_steps = checker->work.tree_steps,
        .leaf_steps = checker->work.leaf_steps,
        .world_version = checker->world_version,
        .asked_backend = checker->def.backend,
        .work_limit = checker->def.work_limit,
        .self_margin = cw_checker_self_margin(checker)};
    CW_FILL_STRUCT(info, ours);
}

void cw_checker_get_def(const cw_checker *checker, cw_checker_def *def)
{
    CW_FILL_STRUCT(def, checker->def);
}

cw_robot *cw_checker_robot(const cw_checker *checker)
{
    return checker->robot;
}

cw_world *cw_checker_world(const cw_checker *checker)
{
    return checker->world;
}

const char *cw_checker_object_name(const cw_checker *checker, uint32_t object)
{
    const cw_snapshot *snapshot = checker->snapshot;
    return object < snapshot->scene.object_count ? snapshot->entries[object].name : NULL;
}
