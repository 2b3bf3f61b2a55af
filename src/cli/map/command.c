/* clearway map: makes a map from a folder of depth frames, and writes it. */
#include "cli/command.h"
#include "base/output.h"
#include "cli/map/job.h"

#include <clearway/cloud_file.h>

#include <stdlib.h>
#include <unistd.h>

static bool is_input(const map_job *job, const char *file)
{
    cw_frame_info frame = CW_FRAME_INFO_INIT;
    for (size_t i = 0; cw_frames_get_frame(job->frames, i, &frame); i++)
        if (cli_same_file(file, frame.file))
            return true;
    return cli_same_file(file, job->info.list_file) || cli_same_file(file, job->poses.file) ||
           cli_same_file(file, job->mask_file) || map_arm_reads(&job->arm, file);
}

static cw_status check_outputs(const map_job *job, cw_error *error)
{
    const char *const outputs[] = {job->output, job->trajectory_file, job->surface_file};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        const char *file = outputs[i];
        if (!file || cli_same_file(file, "/dev/null"))
            continue;
        if (cli_is_stdout(file))
            return CLI_MISUSE(error, "%s: standard output takes the summary; name a file", file);
        if (is_input(job, file) || (file != job->output && cli_same_file(file, job->earlier_file)))
            return CLI_MISUSE(error, "%s: the output would replace an input", file);
        if (cli_is_mesh(file))
            return CLI_MISUSE(error, "%s: the output would replace a mesh", file);
        if (file != job->surface_file && access(file, F_OK) == 0 && cw_cloud_file_is_cloud(file))
            return CLI_MISUSE(error, "%s: the output would replace a point cloud", file);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (cli_same_place(file, outputs[earlier]))
                return CLI_MISUSE(error, "%s: two outputs would go to this one file", file);
        CW_TRY(cw_output_try(file, error));
    }
    return CW_OK;
}

static cw_status pair_poses(const map_job *job, cw_error *error)
{
    CW_TRY(cw_frames_read_poses(job->frames, &job->poses, error));
    cw_frame_info frame = CW_FRAME_INFO_INIT;
    bool gap = false;
    for (size_t i = 0; cw_frames_get_frame(job->frames, i, &frame); i++) {
        if (frame.pairing == CW_PAIRING_POSED)
            return CW_OK;
        gap |= frame.pairing == CW_PAIRING_GAP;
    }
    if (gap)
        return CLI_MISUSE(error,
                          "%s: no frame has a pose, as the poses are over %g s apart (see "
                          "--max-gap), or were tracked at other times",
                          job->poses.file, job->poses.longest_gap);
    return CLI_MISUSE(
        error,
        "%s: no frame has a pose, as all lie outside the poses' times (the last is at "
        "%.3f s): if the clocks differ, give --time-offset",
        job->poses.file, frame.time);
}

static cw_status open_inputs(map_job *job, cw_error *error)
{
    if (job->backend == CW_BACKEND_AUTO)
        job->backend =
            cw_backend_probe(CW_BACKEND_CUDA, NULL) == CW_OK ? CW_BACKEND_CUDA : CW_BACKEND_CPU;
    CW_TRY(cw_backend_probe(job->backend, error));

    const double began = cw_clock();
    CW_TRY(cw_frames_open(job->folder, &job->frames, error));
    job->info = (cw_frames_info)CW_FRAMES_INFO_INIT;
    cw_frames_get_info(job->frames, &job->info);
    if (!job->off_centre &&
        cw_intrinsics_check(&job->camera, job->info.width, job->info.height, error) != CW_OK)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "%s: %s", job->folder, error->message);
    if (job->map_def.max_age > 0 && !job->info.timed)
        return CLI_MISUSE(error,
                          "%s: the frames are only numbered, and --max-age needs their times: "
                          "list them in a depth.txt",
                          job->folder);
    if (job->poses.file)
        CW_TRY(pair_poses(job, error));
    CW_TRY(map_arm_load(&job->arm, &job->info, job->camera, &job->map_def, error));
    job->load_seconds = cw_clock() - began;
    return CW_OK;
}

static cw_status write_surface(FILE *stream, const void *context, cw_error *error)
{
    const map_job *job = context;
    cw_map_point *points;
    size_t count;
    CW_TRY(cw_map_get_surface(job->map, &points, &count, error));
    (void)fprintf(stream,
                  "ply\nformat ascii 1.0\nelement vertex %zu\n"
                  "property float x\nproperty float y\nproperty float z\n"
                  "property float nx\nproperty float ny\nproperty float nz\nend_header\n",
                  count);
    for (size_t i = 0; i < count; i++) {
        const cw_map_point *at = &points[i];
        (void)fprintf(stream, "%.9g %.9g %.9g %g %g %g\n", at->position[0], at->position[1],
                      at->position[2], at->normal[0], at->normal[1], at->normal[2]);
    }
    free(points);
    return CW_OK;
}

static cw_status write_outputs(const map_job *job, cw_error *error)
{
    CW_TRY(cw_map_write(job->map, job->output, error));
    if (job->trajectory_file)
        CW_TRY(cw_trajectory_write(job->trajectory_file, *job->trajectory, job->used, error));
    return job->surface_file ? cw_output_write(job->surface_file, write_surface, job, error)
                             : CW_OK;
}

/* It comes after all frames, so that it spares every surface that they saw. */
static cw_status free_arm(const map_job *job, cw_error *error)
{
    cw_frame_info frame = CW_FRAME_INFO_INIT;
    (void)cw_frames_get_frame(job->frames, job->info.count - 1, &frame);
    return map_arm_declare(&job->arm, job->info.count - 1, job->map, map_time_of(job, &frame),
                           error);
}

static cw_status make_map(map_job *job, cli_arguments *arguments, cli_report *report,
                          cw_error *error)
{
    CW_TRY(map_read_options(job, arguments, error));
    CW_TRY(open_inputs(job, error));
    cli_defer_signals();
    CW_TRY(check_outputs(job, error));
    CW_TRY(map_build(job, error));

    /* Later frames may hold an obstacle, so a part of a map never stands in for the whole. */
    if (job->used + job->refused.frames < job->info.count) {
        cli_say("interrupted; nothing was written");
        report->exit_status = CLI_EXIT_SIGNAL + cli_stopping_signal();
        if (report->json) {
            cli_json_set(report->json, "backend", json_string(cw_backend_name(job->backend)));
            cli_json_set(report->json, "map", json_null());
            cli_json_set(report->json, "assumptions", json_array());
        }
        return CW_OK;
    }
    CW_TRY(map_check_readings(job, error));
    if (job->used > 0) {
        CW_TRY(free_arm(job, error));
        CW_TRY(write_outputs(job, error));
        map_arm_advise(&job->arm, job->info.count - 1, job->map, job->output);
        report->exit_status = CLI_EXIT_YES;
    } else {
        cli_say("no map: every frame was refused; check --depth-scale%s",
                job->tracker ? ", or give --poses" : " and the masks");
    }
    map_report(job, report->json);
    return CW_OK;
}

static cw_status run(cli_arguments *arguments, cli_report *report, cw_error *error)
{
    map_job job = {0};
    const cw_status status = make_map(&job, arguments, report, error);
    free(job.trajectory);
    map_arm_close(&job.arm);
    free(job.mask);
    free(job.depth);
    cw_map_destroy(job.map);
    cw_refiner_destroy(job.refiner);
    cw_tracker_destroy(job.tracker);
    cw_frames_destroy(job.frames);
    return status;
}

const cli_command cli_map_command = {
    .name = "map",
    .summary = "map the space that a depth camera saw to be free",
    .description =
        "Usage: clearway map FOLDER --intrinsics fx,fy,cx,cy --depth-scale N -o OUT.cwmap\n"
        "                    [--poses FILE | --fixed-pose POSE] [OPTION...]\n\n"
        "Makes a map of free, occupied and unknown cells, for --world. FOLDER holds\n"
        "16-bit PNG depth frames, or a depth.txt of 'time file' lines that lists them.\n"
        "The camera is tracked, unless --poses gives rows of 'time x y z qx qy qz qw',\n"
        "camera to world, with the camera's x right, y down and z forward. A frame\n"
        "without a good pose is refused, and adds nothing. One whose pose is too\n"
        "uncertain, or that contradicts the map, frees nothing. With --robot and\n"
        "--joints, an arm is masked out of each frame, and with --camera its joints\n"
        "give the camera's poses. For several cameras, run it for each in turn, with\n"
        "--add-to. Lengths are in metres.\n\n"
        "Exit status: 0 if the map was written; 1 if every frame was refused; 2 for\n"
        "bad input or a missing device.\n",
    .syntax = {{map_options, map_arm_options}},
    .run = run};
