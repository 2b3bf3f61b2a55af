#include "cli/map/job.h"

#include <math.h>

static void print_summary(const map_job *job, const cw_map_info *map)
{
    printf("%zu of %zu frames used, with %s poses; %zu refused\n", job->used, job->info.count,
           job->tracker ? "tracked" : "given", job->refused);
    for (const map_refusal *at = job->refusals; at < job->refusals + job->reason_count; at++)
        printf("  %zu refused: %s (%s%s)\n", at->count, at->reason, at->count > 1 ? "first " : "",
               at->first_file);
    if (job->used > 0)
        printf("%.3f m^3 free and %.3f m^3 occupied, in cells of %g m, written to %s\n",
               map->free_volume, map->occupied_volume, job->map_def.cell_size, job->output);
}

static json_t *refusals_json(const map_job *job)
{
    json_t *json = json_array();
    for (const map_refusal *at = job->refusals; at < job->refusals + job->reason_count; at++)
        (void)json_array_append_new(json, json_pack("{sssIso}", "reason", at->reason, "count",
                                                    (json_int_t)at->count, "first",
                                                    cli_json_text(at->first_file)));
    return json;
}

/* What the map takes on trust; docs/guides/maps.md says more. */
static json_t *assumptions_json(const map_job *job)
{
    const cw_map_def *def = &job->map_def;
    json_t *list = json_pack(
        "[sooos]", "The scene is still, and has no glass or mirrors in view.",
        json_sprintf(
            "A pixel value of %g is 1 m along the optical axis, and a depth z is off by at "
            "most %g + %g z^2 m and %g pixels.",
            job->depth_scale, def->depth_error, def->depth_growth, def->pixel_error),
        json_sprintf("The %s are off by at most %g m and %g rad.",
                     job->tracker ? "tracked poses, which drift," : "given poses",
                     def->position_error, def->rotation_error),
        json_sprintf("Every obstacle is at least two pixels thick: %.2g m at the range of %g m.",
                     2 * def->range / fmin(job->camera.fx, job->camera.fy), def->range),
        job->off_centre ? "The intrinsics are for these frames, whatever their centre suggests."
                        : "The intrinsics are right, and the frames are undistorted.");
    if (job->free_box_count > 0)
        (void)json_array_append_new(list, json_string("The boxes declared free are empty."));
    if (job->mask_file || job->arm.robot)
        (void)json_array_append_new(
            list, json_string("Nothing has entered free space where a mask hides it."));
    return list;
}

void map_report(const map_job *job, json_t *json)
{
    cw_map_info map = CW_MAP_INFO_INIT;
    cw_map_get_info(job->map, &map);
    if (job->used > 0 && map.free_volume == 0)
        cli_say("warning: no cell was seen to be free: check --depth-scale, --intrinsics and "
                "--voxel");
    if (job->readings.far > job->readings.all / 2)
        cli_say("warning: most readings lie past the range of %g m: check --depth-scale",
                job->map_def.range);
    if (!json) {
        print_summary(job, &map);
        return;
    }
    cli_json_set(json, "backend", json_string(cw_backend_name(job->backend)));
    cli_json_set(json, "assumptions", assumptions_json(job));
    cli_json_set(json, "map", cli_json_text(job->used > 0 ? job->output : NULL));
    cli_json_set(json, "tracked", json_boolean(job->tracker));
    cli_json_set(json, "frames", json_integer((json_int_t)job->info.count));
    cli_json_set(json, "frames_used", json_integer((json_int_t)job->used));
    cli_json_set(json, "frames_refused", json_integer((json_int_t)job->refused));
    cli_json_set(json, "refusals", refusals_json(job));
    cli_json_set(json, "voxel", json_real(job->map_def.cell_size));
    cli_json_set(json, "free_volume", json_real(map.free_volume));
    cli_json_set(json, "occupied_volume", json_real(map.occupied_volume));
    cli_json_set(json, "load_seconds", json_real(job->load_seconds));
    cli_json_set(json, "track_seconds", json_real(job->track_seconds));
    cli_json_set(json, "fuse_seconds", json_real(job->fuse_seconds));
}
