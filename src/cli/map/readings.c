/* Telling a wrong depth scale from the readings of a whole recording. */
#include "cli/map/job.h"

#include <math.h>

enum {
    STRAY_ONE_IN = 1000, /* so few readings may be noise, and vouch for no scale */
    NEAR_CELLS = 5
};

/* Few depth cameras measure anything nearer, in metres. Maps of such scenes have small cells. */
static const double nearest_scene = 0.25;

static double near_limit(const map_job *job)
{
    return fmin(nearest_scene, NEAR_CELLS * job->map_def.cell_size);
}

/* In floats, as the map compares them. */
void map_count_readings(const map_job *job, map_readings *counts)
{
    const float unit = (float)(1 / job->depth_scale);
    const float near = (float)near_limit(job), far = (float)job->map_def.range;
    const uint16_t *depth = job->depth;
    uint32_t all = 0, too_near = 0, too_far = 0;
    for (size_t i = 0; i < (size_t)job->info.width * job->info.height; i++) {
        const bool reading = (depth[i] != 0) & (depth[i] != UINT16_MAX);
        const float z = unit * (float)depth[i];
        all += reading;
        too_near += reading & (z < near);
        too_far += reading & (z > far);
    }
    *counts = (map_readings){counts->all + all, counts->near + too_near, counts->far + too_far};
}

static bool is_nearly_all(uint64_t some, uint64_t all)
{
    return (all - some) * STRAY_ONE_IN < all;
}

/* A hall has most of its readings past the range too, but then nearly every frame has some floor.
 */
static bool is_too_far(const map_job *job)
{
    const map_readings *counts = &job->readings;
    const bool mostly_far = 4 * counts->far > 3 * counts->all;
    return is_nearly_all(counts->far, counts->all) ||
           (mostly_far && 10 * job->past_range > job->used);
}

cw_status map_check_readings(const map_job *job, cw_error *error)
{
    const map_readings *counts = &job->readings;
    if (counts->all == 0)
        return CLI_MISUSE(error,
                          "%s: no frame has a reading in range, at any depth scale: every pixel is "
                          "0 or 65535",
                          job->folder);
    if (is_too_far(job))
        return CLI_MISUSE(error,
                          "%s: at a depth scale of %g, most readings lie past the range of %g m: "
                          "raise --depth-scale, the pixel value of one metre, or else --range",
                          job->folder, job->depth_scale, job->map_def.range);
    cw_map_info map = CW_MAP_INFO_INIT;
    cw_map_get_info(job->map, &map);
    if (is_nearly_all(counts->near, counts->all) ||
        (2 * counts->near > counts->all && map.free_volume < pow(near_limit(job), 3)))
        return CLI_MISUSE(
            error,
            "%s: at a depth scale of %g, most readings lie within %g m of the camera: "
            "lower --depth-scale, the pixel value of one metre, or else --voxel",
            job->folder, job->depth_scale, near_limit(job));
    return CW_OK;
}
