#include "cli/map/job.h"

#include <math.h>
#include <string.h>

const cli_option map_options[] = {
    {"output", "FILE", "the map to write (OUT.cwmap)", 'o'},
    {"intrinsics", "fx,fy,cx,cy", "the camera's focal lengths and centre, in pixels", 0},
    {"off-centre", NULL, "cx and cy are right, though far from the frames' middle", 0},
    {"depth-scale", "N", "pixel values per metre: 1000 for mm, 5000 for TUM", 0},
    {"poses", "FILE", "the camera's poses (tracked from the depth)", 0},
    {"time-offset", "S", "add S seconds to a frame's time to find its pose (0)", 0},
    {"max-gap", "S", "refuse frames between poses over S seconds apart (0.15)", 0},
    {"first-pose", "\"POSE\"", "where tracking starts (\"0 0 0 0 0 0 1\")", 0},
    {"voxel", "V", "the size of a cell (0.05)", 0},
    {"range", "R", "map nothing deeper than R (4)", 0},
    {"depth-error", "A", "a depth z is off by at most A + B z^2 (0.02)", 0},
    {"depth-growth", "B", "see --depth-error (0.005)", 0},
    {"pixel-error", "P", "a reading is at most P pixels out of place (1)", 0},
    {"position-error", "E", "of a pose, at most (0.01; 0.03 if tracked)", 0},
    {"rotation-error", "E", "of a pose, in radians, at most (0.003; 0.01 if tracked)", 0},
    {"clear-after", "N", "frames that must see through a cell to clear it (3)", 0},
    {"free", "\"MIN MAX\"...", "declare the box \"x y z x y z\" free; may be repeated", 0},
    {"mask", "FILE", "a PNG that is black except where no frame is to be read", 0},
    {"trajectory", "FILE", "also write the poses of the frames used, as TUM does", 0},
    {"surface", "FILE", "also write the surface's points and normals as a PLY", 0},
    {"backend", "auto|cpu|cuda|scalar", "where the work runs (auto: CUDA if there is a device)", 0},
    {"threads", "N", "CPU threads (0: one per core)", 0},
    {0}};

/* Tracked poses drift, so they need wider margins than the calibrated ones that a map expects. */
static const double tracked_position_error = 0.03, tracked_rotation_error = 0.01;

/* `option` has its dashes, for messages. A NULL `text` leaves the numbers as they are. */
static cw_status read_numbers(const char *option, const char *text, const char *form,
                              double *numbers, size_t count, cw_error *error)
{
    if (!text)
        return CW_OK;
    cw_rows *row;
    CW_TRY(cw_rows_parse(option, text, &row, error));
    const bool fits = cw_rows_count(row) == 1 && cw_rows_width(row) == count;
    if (fits)
        memcpy(numbers, cw_rows_values(row), count * sizeof *numbers);
    cw_rows_destroy(row);
    return fits ? CW_OK : CLI_MISUSE(error, "%s must be %s, not '%s'", option, form, text);
}

static cw_status read_camera(map_job *job, const cli_arguments *arguments, cw_error *error)
{
    const char *text = cli_value(arguments, "intrinsics");
    if (!text)
        return CLI_MISUSE(error, "the camera is missing: give --intrinsics fx,fy,cx,cy");
    double k[4];
    CW_TRY(read_numbers("--intrinsics", text, "four numbers, fx,fy,cx,cy", k, 4, error));
    if (k[0] <= 0 || k[1] <= 0)
        return CLI_MISUSE(error, "--intrinsics must have a positive fx and fy, not '%s'", text);
    job->camera = (cw_intrinsics){k[0], k[1], k[2], k[3]};
    job->off_centre = cli_value(arguments, "off-centre") != NULL;

    if (!cli_value(arguments, "depth-scale"))
        return CLI_MISUSE(error, "the depth's unit is missing: give --depth-scale N, the pixel "
                                 "value of one metre");
    CW_TRY(cli_amount(arguments, "depth-scale", false, &job->depth_scale, error));
    if (job->depth_scale < 1)
        return CLI_MISUSE(error, "--depth-scale is the pixel value of one metre: try %g, not %g",
                          1 / job->depth_scale, job->depth_scale);
    return CW_OK;
}

static cw_status read_posing(map_job *job, const cli_arguments *arguments, cw_error *error)
{
    job->poses = (cw_poses_def)CW_POSES_DEF_INIT;
    job->poses.file = cli_value(arguments, "poses");
    const char *offset = cli_value(arguments, "time-offset");
    const char *first = cli_value(arguments, "first-pose");
    if (job->poses.file && first)
        return CLI_MISUSE(error, "--poses and --first-pose exclude each other");
    if (!job->poses.file && (offset || cli_value(arguments, "max-gap")))
        return CLI_MISUSE(error, "--%s needs --poses", offset ? "time-offset" : "max-gap");
    job->first_pose[6] = 1;
    CW_TRY(read_numbers("--first-pose", first, "\"x y z qx qy qz qw\"", job->first_pose, 7, error));
    CW_TRY(read_numbers("--time-offset", offset, "one number", &job->poses.time_offset, 1, error));
    return cli_amount(arguments, "max-gap", true, &job->poses.longest_gap, error);
}

static cw_status read_cells(cw_map_def *def, const cli_arguments *arguments, cw_error *error)
{
    *def = (cw_map_def)CW_MAP_DEF_INIT;
    if (!cli_value(arguments, "poses")) {
        def->position_error = tracked_position_error;
        def->rotation_error = tracked_rotation_error;
    }
    CW_TRY(cli_amount(arguments, "voxel", false, &def->cell_size, error));
    CW_TRY(cli_amount(arguments, "range", false, &def->range, error));
    CW_TRY(cli_amount(arguments, "depth-error", true, &def->depth_error, error));
    CW_TRY(cli_amount(arguments, "depth-growth", true, &def->depth_growth, error));
    CW_TRY(cli_amount(arguments, "pixel-error", true, &def->pixel_error, error));
    CW_TRY(cli_amount(arguments, "position-error", true, &def->position_error, error));
    CW_TRY(cli_amount(arguments, "rotation-error", true, &def->rotation_error, error));
    uint64_t frames = def->clear_after;
    CW_TRY(cli_whole_number(arguments, "clear-after", CW_MAP_MAX_CLEAR_AFTER, &frames, error));
    def->clear_after = (uint32_t)frames;
    return CW_OK;
}

cw_status map_read_options(map_job *job, cli_arguments *arguments, cw_error *error)
{
    job->folder = cli_take_operand(arguments);
    if (!job->folder)
        return CLI_MISUSE(error, "the folder of depth frames is missing");
    if (*arguments->operands)
        return CLI_MISUSE(error,
                          "'%s' is one argument too many (give one folder; a list of numbers "
                          "needs commas, or quotes round it)",
                          *arguments->operands);
    job->output = cli_value(arguments, "output");
    if (!job->output)
        return CLI_MISUSE(error, "the output is missing: give -o OUT.cwmap");
    job->trajectory_file = cli_value(arguments, "trajectory");
    job->surface_file = cli_value(arguments, "surface");
    job->mask_file = cli_value(arguments, "mask");

    const char *boxes[CLI_MOST_REPEATS];
    job->free_box_count = cli_values(arguments, "free", boxes);
    for (size_t i = 0; i < job->free_box_count; i++)
        CW_TRY(read_numbers("--free", boxes[i], "six numbers: the least corner, then the greatest",
                            job->free_boxes[i], 6, error));
    CW_TRY(read_camera(job, arguments, error));
    CW_TRY(read_posing(job, arguments, error));
    CW_TRY(map_arm_read(&job->arm, arguments, error));
    CW_TRY(read_cells(&job->map_def, arguments, error));
    return cli_read_backend(arguments, &job->backend, &job->threads, error);
}
