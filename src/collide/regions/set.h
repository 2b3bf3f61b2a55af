#ifndef CW_COLLIDE_REGIONS_SET_H
#define CW_COLLIDE_REGIONS_SET_H

#include "collide/checker.h"
#include "collide/regions/gpu.h"
#include "collide/regions/hold.h"

struct cw_certificates {
    cw_checker *checker;
    cw_snapshot *snapshot; /* every live region is proved for this */
    cw_regions regions;
    cw_region *items; /* as regions.items */
    double *seeds;    /* the state that each was grown round */
    size_t dof;
    size_t capacity;
    cw_hold_fn *hold;
    cw_gpu_regions *device;
    uint32_t sent; /* the device has this many of the first regions as they now are */
    cw_certificates_info info;
};

/* Takes up the world as it now is. On failure, no region may be used. */
cw_status cw_certificates_refresh(cw_certificates *set, cw_error *error);

/* Fails unless `certificate` is CW_NO_INDEX or has been given out. */
cw_status cw_certificates_validate(const cw_certificates *set, uint32_t certificate,
                                   cw_error *error);

/* Whether the engine proves a valid state free. A region that no surface meets is wholly inside
 * the solids or wholly outside them, so a free state in it shows which. */
bool cw_certificates_seed_is_free(cw_certificates *set, const double *state);

/* Grows a region round a valid state. Its count is 0 if there is none. Fails only for memory. */
cw_status cw_region_grow(cw_certificates *set, const double *state, double extent,
                         cw_region *region, cw_error *error);

/* Retires the regions that are touched by what the checker's snapshot has, and the set's has not.
 */
void cw_certificates_retire(cw_certificates *set);

#endif
