/* A set of certificates: its life, growing into it, and reading from it. */
#define CW_DOUBLE
#include "collide/regions/set.h"

#include "base/backend.h"
#include "base/sized.h"
#include "collide/cpu/answer.h"
#include "collide/regions/hull.h"
#include "collide/regions/polytope.h"
#include "math/validate.h"
#include "motion/segment_make.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_RADII 32 /* the least extent that 0 picks, in the robot's radii */

cw_status cw_certificates_create(cw_checker *checker, cw_certificates **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the certificates is NULL");
    *out = NULL;
    CW_TRY(cw_checker_refresh(checker, error));
    if (is_articulated(&checker->query.robot.frames))
        return CW_FAIL(error, CW_ERROR_UNSUPPORTED, "certificates are for rigid robots, not arms");
    cw_certificates *set = calloc(1, sizeof *set);
    if (!set)
        return CW_OUT_OF_MEMORY(error, "making a set of certificates");
    set->checker = checker;
    set->snapshot = checker->snapshot;
    cw_retain(&set->snapshot->references);
    set->regions.hull = hull_of(&checker->query.robot);
    set->dof = cw_robot_dof(checker->robot);
    set->info.struct_size = sizeof set->info;
    set->hold = cw_hold_scalar;
#ifdef CW_WITH_SIMD
    if (checker->def.backend != CW_BACKEND_SCALAR && cw_has_simd())
        set->hold = cw_hold_simd;
#endif
    *out = set;
    return CW_OK;
}

void cw_certificates_destroy(cw_certificates *set)
{
    if (!set)
        return;
#ifdef CW_WITH_CUDA
    cw_gpu_regions_destroy(set->device);
#endif
    cw_snapshot_release(set->snapshot);
    free(set->items);
    free(set->seeds);
    free(set);
}

void cw_certificates_get_info(const cw_certificates *set, cw_certificates_info *info)
{
    CW_FILL_STRUCT(info, set->info);
}

cw_status cw_certificates_refresh(cw_certificates *set, cw_error *error)
{
    if (!set)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the set of certificates is NULL");
    CW_TRY(cw_checker_refresh(set->checker, error));
    if (set->snapshot == set->checker->snapshot)
        return CW_OK;
    cw_certificates_retire(set);
    cw_snapshot_release(set->snapshot);
    set->snapshot = set->checker->snapshot;
    cw_retain(&set->snapshot->references);
    return CW_OK;
}

cw_status cw_certificates_validate(const cw_certificates *set, uint32_t certificate,
                                   cw_error *error)
{
    if (certificate < set->regions.count || certificate == CW_NO_INDEX)
        return CW_OK;
    return CW_FAIL(error, CW_ERROR_ARGUMENT, "there is no certificate %u: the set has %u",
                   certificate, set->regions.count);
}

bool cw_certificates_seed_is_free(cw_certificates *set, const double *state)
{
    cw_result result;
    cw_work work = {0, 0};
    const cw_segment_def def = segment_between(state, state);
    set->checker->cpu->answer(&set->checker->query, set->checker->float_pass, &def, CW_GOAL_ANY,
                              &result, &work);
    set->info.growth_steps += work.tree_steps + work.leaf_steps;
    return result.verdict == CW_VERDICT_FREE;
}

static cw_status make_room(cw_certificates *set, cw_error *error)
{
    if (set->regions.count == CW_NO_INDEX)
        return CW_FAIL(error, CW_ERROR_LIMIT, "a set holds at most %u certificates", CW_NO_INDEX);
    if (set->regions.count < set->capacity)
        return CW_OK;
    const size_t capacity = 2 * set->capacity + 16;
    cw_region *items = reallocarray(set->items, capacity, sizeof *items);
    if (items)
        set->regions.items = set->items = items;
    double *seeds = items ? reallocarray(set->seeds, capacity, set->dof * sizeof *seeds) : NULL;
    if (!seeds)
        return CW_OUT_OF_MEMORY(error, "growing a certificate");
    set->seeds = seeds;
    set->capacity = capacity;
    return CW_OK;
}

cw_status cw_certificates_grow(cw_certificates *set, const double *state, double extent,
                               uint32_t *certificate, cw_error *error)
{
    if (!certificate)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the certificate is NULL");
    *certificate = CW_NO_INDEX;
    CW_TRY(cw_certificates_refresh(set, error));
    CW_TRY(cw_robot_validate_state(set->checker->robot, state, error));
    if (!(extent >= 0))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the extent is %g; it must be a length", extent);
    CW_TRY(make_room(set, error));

    const cw_query *query = &set->checker->query;
    if (extent == 0)
        extent = fmax(DEFAULT_RADII * query->robot.tree.radius, query->scene.radius / 4);
    cw_region *region = &set->items[set->regions.count];
    CW_TRY(cw_region_grow(set, state, fmin(extent, CW_MAX_COORDINATE / 16), region, error));
    if (region->count > 0) {
        *certificate = set->regions.count;
        memcpy(set->seeds + *certificate * set->dof, state, set->dof * sizeof *state);
        set->info.count = ++set->regions.count;
    }
    return CW_OK;
}

/* Rounding a turned normal tilts its face, so the face is moved in by as much as that can gain
 * anywhere near the region. The bounding faces, tilted as little, keep every other point out. */
static void reframe(const cw_region *region, const double frame[7],
                    float rows[4][CW_CERTIFICATE_FACES])
{
    const transform at =
        transform_of(quat_from_doubles(frame + 3), vec_between(frame, region->origin));
    const double lever = vec_length(at.origin) + 2.0 * region->bound;
    for (uint32_t f = 0; f < region->count; f++) {
        const vec normal = region_normal(region, f), turned = unplace_direction(&at, normal);
        const volatile float narrow[3] = {(float)turned.x, (float)turned.y, (float)turned.z};
        const double tilt = vec_length(vec_sub(vec_of(narrow[0], narrow[1], narrow[2]), turned));
        for (int k = 0; k < 3; k++)
            rows[k][f] = narrow[k];
        rows[3][f] = float_below(region->face[CW_ROW_OFFSET][f] - vec_dot(normal, at.origin) -
                                 (tilt + CW_SEGMENT_ROUNDOFFS * CW_ROUNDOFF) * lever);
    }
}

cw_status cw_certificates_get_faces(cw_certificates *set, uint32_t certificate,
                                    const double frame[7], float rows[4][CW_CERTIFICATE_FACES],
                                    cw_window *faces, cw_error *error)
{
    static const double world[7] = CW_POSE_IDENTITY;
    if (faces)
        *faces = (cw_window){NULL, 0, 0, 0};
    if (!rows || !faces)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the faces is NULL");
    frame = frame ? frame : world;
    CW_TRY(cw_certificates_refresh(set, error));
    CW_TRY(cw_validate_pose(frame, "the frame", error));
    CW_TRY(cw_certificates_validate(set, certificate, error));
    if (certificate == CW_NO_INDEX || set->items[certificate].count == 0)
        return CW_FAIL(error, CW_ERROR_NOT_FOUND, "certificate %u is retired, or was never grown",
                       certificate);
    reframe(&set->items[certificate], frame, rows);
    *faces = (cw_window){rows[0], 0, set->items[certificate].count, CW_CERTIFICATE_FACES};
    return CW_OK;
}
