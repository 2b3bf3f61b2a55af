#include "map_job.h"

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

void map_report(const map_job *job, json_t *json)
{
    cw_map_info map = CW_MAP_INFO_INIT;
    cw_map_get_info(job->map, &map);
    if (job->used > 0 && map.free_volume == 0)
        cli_say("warning: no cell was seen to be free: check --depth-scale, --intrinsics and "
                "--voxel");
    if (!json) {
        print_summary(job, &map);
        return;
    }
    cli_json_set(json, "backend", json_string(cw_backend_name(job->backend)));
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
