#include "cli/map/job.h"

#include <math.h>

static void print_reasons(const map_refusals *list, const char *fate)
{
    for (const map_refusal *at = list->reasons; at < list->reasons + list->reason_count; at++)
        printf("  %zu %s: %s (%s%s)\n", at->count, fate, at->reason, at->count > 1 ? "first " : "",
               at->first_file);
}

static void print_summary(const map_job *job, const cw_map_info *map)
{
    printf("%zu of %zu frames used, with %s poses; %zu refused\n", job->used, job->info.count,
           job->tracker ? "tracked" : "given", job->refused.frames);
    print_reasons(&job->refused, "refused");
    print_reasons(&job->untrusted, "not trusted to free space");
    if (job->untrusted.frames > 0)
        printf("  frames that are not trusted only add obstacles; %s\n",
               job->tracker ? "to free more, move the camera more slowly, or give --poses"
                            : "if nothing has moved, check the camera's poses and their clock");
    if (job->used > 0)
        printf("%.3f m^3 free and %.3f m^3 occupied, in cells of %g m, written to %s\n",
               map->free_volume, map->occupied_volume, job->map_def.cell_size, job->output);
    if (job->used > 0 && map->robot_clearance > 0)
        printf("unseen space within %g m of the arm's moving links is taken as free\n",
               map->robot_clearance);
    if (job->used > 0 && job->map_def.max_age > 0)
        printf("free cells expire after %g s; the latest frame is at %.15g s, for --map-time\n",
               job->map_def.max_age, map->time);
}

static json_t *refusals_json(const map_refusals *list)
{
    json_t *json = json_array();
    for (const map_refusal *at = list->reasons; at < list->reasons + list->reason_count; at++)
        (void)json_array_append_new(json, json_pack("{sssIso}", "reason", at->reason, "count",
                                                    (json_int_t)at->count, "first",
                                                    cli_json_text(at->first_file)));
    return json;
}

static json_t *poses_json(const map_job *job)
{
    const cw_map_def *def = &job->map_def;
    if (!job->tracker)
        return json_sprintf("The given poses are off by at most %g m and %g rad, on top of any "
                            "errors that a tracker wrote into them.",
                            def->position_error, def->rotation_error);
    return json_sprintf("The tracked poses are off by at most %g m and %g rad more than was "
                        "estimated for each frame, which was up to %.2g m and %.2g rad.",
                        def->position_error, def->rotation_error, job->position_error,
                        job->rotation_error);
}

/* What the map takes on trust; docs/guides/maps.md says more. */
static json_t *assumptions_json(const map_job *job, const cw_map_info *map)
{
    const cw_map_def *def = &job->map_def;
    json_t *list = json_pack(
        "[sooos]",
        def->max_age > 0 ? "Nothing enters a free cell unseen within the greatest age, and no "
                           "glass or mirror is in view."
                         : "The scene is still, and has no glass or mirrors in view.",
        json_sprintf(
            "A pixel value of %g is 1 m along the optical axis, and a depth z is off by at "
            "most %g + %g z^2 m and %g pixels.",
            job->depth_scale, def->depth_error, def->depth_growth, def->pixel_error),
        poses_json(job),
        json_sprintf("Every obstacle is at least two pixels thick: %.2g m at the range of %g m.",
                     2 * def->range / fmin(job->camera.fx, job->camera.fy), def->range),
        job->off_centre ? "The intrinsics are for these frames, whatever their centre suggests."
                        : "The intrinsics are right, and the frames are undistorted.");
    if (job->tracker)
        (void)json_array_append_new(
            list,
            json_string(job->no_lookalikes ? "No two places in the scene look alike."
                                           : "The camera reached no place that looks like another "
                                             "between two frames, or in a short loss."));
    if (job->free_box_count > 0)
        (void)json_array_append_new(list, json_string("The boxes declared free are empty."));
    if (job->mask_file || job->arm.robot)
        (void)json_array_append_new(
            list, json_string("Nothing has entered free space where a mask hides it."));
    if (map->robot_clearance > 0)
        (void)json_array_append_new(
            list,
            json_sprintf("Nothing unseen is within %g m of where the arm's moving links ended.",
                         map->robot_clearance));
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
    cli_json_set(json, "assumptions", assumptions_json(job, &map));
    cli_json_set(json, "map", cli_json_text(job->used > 0 ? job->output : NULL));
    cli_json_set(json, "tracked", json_boolean(job->tracker));
    cli_json_set(json, "frames", json_integer((json_int_t)job->info.count));
    cli_json_set(json, "frames_used", json_integer((json_int_t)job->used));
    cli_json_set(json, "frames_refused", json_integer((json_int_t)job->refused.frames));
    cli_json_set(json, "refusals", refusals_json(&job->refused));
    cli_json_set(json, "frames_untrusted", json_integer((json_int_t)job->untrusted.frames));
    cli_json_set(json, "untrusted", refusals_json(&job->untrusted));
    cli_json_set(json, "voxel", json_real(job->map_def.cell_size));
    if (isfinite(map.time))
        cli_json_set(json, "time", json_real(map.time));
    cli_json_set(json, "free_volume", json_real(map.free_volume));
    cli_json_set(json, "occupied_volume", json_real(map.occupied_volume));
    cli_json_set(json, "load_seconds", json_real(job->load_seconds));
    cli_json_set(json, "track_seconds", json_real(job->track_seconds));
    cli_json_set(json, "fuse_seconds", json_real(job->fuse_seconds));
}
