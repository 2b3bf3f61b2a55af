#include "cli/attach.h"
#include "cli/map/job.h"

#include <math.h>
#include <string.h>

const cli_option map_options[] = {
    {"output", "FILE", "the map to write (OUT.cwmap)", 'o'},
    {"add-to", "FILE", "go on from this map and its options, as for another camera", 0},
    {"intrinsics", "fx,fy,cx,cy", "the camera's focal lengths and centre, in pixels", 0},
    {"off-centre", NULL, "cx and cy are right, though far from the frames' middle", 0},
    {"depth-scale", "N", "pixel values per metre: 1000 for mm, 5000 for TUM", 0},
    {"poses", "FILE", "the camera's poses (tracked from the depth)", 0},
    {"fixed-pose", "\"POSE\"", "the pose of a camera that does not move", 0},
    {"time-offset", "S", "add S seconds to a frame's time to find its pose (0)", 0},
    {"max-gap", "S", "refuse frames between poses over S seconds apart (0.15)", 0},
    {"first-pose", "\"POSE\"", "where tracking starts (\"0 0 0 0 0 0 1\")", 0},
    {"no-lookalikes", NULL, "no two places look alike: trust one recognised after a loss", 0},
    {"voxel", "V", "the size of a cell (0.05)", 0},
    {"range", "R", "map nothing deeper than R (4)", 0},
    {"depth-error", "A", "a depth z is off by at most A + B z^2 (0.02)", 0},
    {"depth-growth", "B", "see --depth-error (0.005)", 0},
    {"pixel-error", "P", "a reading is at most P pixels out of place (1)", 0},
    {"position-error", "E", "of a given pose, at most (0.01); added to a tracked one's", 0},
    {"rotation-error", "E", "the same for turns, in radians (0.003)", 0},
    {"clear-after", "N", "frames that must see through a cell to clear it (3)", 0},
    {"max-age", "S", "a free cell that is not seen for over S seconds is unknown", 0},
    {"free", "\"MIN MAX\"...", "declare the box \"x y z x y z\" free; may be repeated", 0},
    {"mask", "FILE", "a PNG that is black except where no frame is to be read", 0},
    {"trajectory", "FILE", "also write the poses of the frames used, as TUM does", 0},
    {"surface", "FILE", "also write the surface's points and normals as a PLY", 0},
    {"backend", "auto|cpu|cuda|scalar", "where the work runs (auto: CUDA if there is a device)", 0},
    {"threads", "N", "CPU threads (0: one per core)", 0},
    {0}};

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

static cw_status require_one_placing(const map_job *job, const cli_arguments *arguments,
                                     cw_error *error)
{
    static const char *const options[] = {"camera", "poses", "fixed-pose", "first-pose"};
    const char *given = NULL;
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        if (!cli_value(arguments, options[i]))
            continue;
        if (given)
            return CLI_MISUSE(error, "--%s and --%s exclude each other", given, options[i]);
        given = options[i];
    }
    if (job->earlier_file && !given)
        return CLI_MISUSE(error, "--add-to needs --poses, --fixed-pose, --camera or --first-pose, "
                                 "to place the camera in that map");
    if (job->arm.files.robot_file && !map_has_poses(job))
        return CLI_MISUSE(
            error, "--robot needs --poses, --fixed-pose or --camera, to place it in each frame");
    return CW_OK;
}

static cw_status read_fixed_pose(const char *text, double pose[7], cw_error *error)
{
    size_t given;
    if (cli_read_counted_pose(text, pose, &given, error) != CW_OK)
        return CW_FAIL(error, error->status, "--fixed-pose: %s", error->message);
    return given == 7 ? CW_OK
                      : CLI_MISUSE(error, "--fixed-pose needs the camera's attitude too: "
                                          "\"x y z qx qy qz qw\", with z forward and y down");
}

static cw_status read_posing(map_job *job, const cli_arguments *arguments, cw_error *error)
{
    job->poses = (cw_poses_def)CW_POSES_DEF_INIT;
    job->poses.file = cli_value(arguments, "poses");
    const char *offset = cli_value(arguments, "time-offset");
    const char *first = cli_value(arguments, "first-pose");
    const char *fixed = cli_value(arguments, "fixed-pose");
    job->fixed = fixed != NULL;
    CW_TRY(require_one_placing(job, arguments, error));
    if (!job->poses.file && cli_value(arguments, "max-gap"))
        return CLI_MISUSE(error, "--max-gap needs --poses");
    job->no_lookalikes = cli_value(arguments, "no-lookalikes") != NULL;
    job->first_pose[6] = 1;
    if (fixed)
        CW_TRY(read_fixed_pose(fixed, job->first_pose, error));
    CW_TRY(read_numbers("--first-pose", first, "\"x y z qx qy qz qw\"", job->first_pose, 7, error));
    CW_TRY(read_numbers("--time-offset", offset, "one number", &job->poses.time_offset, 1, error));
    return cli_amount(arguments, "max-gap", true, &job->poses.longest_gap, error);
}

/* Changes only what an option gives. */
static cw_status read_cells(cw_map_def *def, const cli_arguments *arguments, cw_error *error)
{
    CW_TRY(cli_amount(arguments, "voxel", false, &def->cell_size, error));
    CW_TRY(cli_amount(arguments, "range", false, &def->range, error));
    CW_TRY(cli_amount(arguments, "depth-error", true, &def->depth_error, error));
    CW_TRY(cli_amount(arguments, "depth-growth", true, &def->depth_growth, error));
    CW_TRY(cli_amount(arguments, "pixel-error", true, &def->pixel_error, error));
    CW_TRY(cli_amount(arguments, "position-error", true, &def->position_error, error));
    CW_TRY(cli_amount(arguments, "rotation-error", true, &def->rotation_error, error));
    CW_TRY(cli_amount(arguments, "max-age", false, &def->max_age, error));
    uint64_t frames = def->clear_after;
    CW_TRY(cli_whole_number(arguments, "clear-after", CW_MAP_MAX_CLEAR_AFTER, &frames, error));
    def->clear_after = (uint32_t)frames;
    return CW_OK;
}

/* A map has one set of margins, which must hold for all of its cameras. */
static cw_status require_same_cells(const map_job *job, const cw_map_def *asked, cw_error *error)
{
    const cw_map_def *own = &job->map_def;
    const struct {
        const char *option;
        double own, asked;
    } pairs[] = {{"voxel", own->cell_size, asked->cell_size},
                 {"range", own->range, asked->range},
                 {"depth-error", own->depth_error, asked->depth_error},
                 {"depth-growth", own->depth_growth, asked->depth_growth},
                 {"pixel-error", own->pixel_error, asked->pixel_error},
                 {"position-error", own->position_error, asked->position_error},
                 {"rotation-error", own->rotation_error, asked->rotation_error},
                 {"clear-after", own->clear_after, asked->clear_after},
                 {"max-age", own->max_age, asked->max_age}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (pairs[i].own != pairs[i].asked)
            return CLI_MISUSE(error, "%s was made with --%s %g, and cannot go on with %g",
                              job->earlier_file, pairs[i].option, pairs[i].own, pairs[i].asked);
    return CW_OK;
}

static cw_status read_map(map_job *job, const cli_arguments *arguments, cw_error *error)
{
    cw_map_def *def = &job->map_def;
    *def = (cw_map_def)CW_MAP_DEF_INIT;
    if (!job->earlier_file) {
        /* Tracked frames bring their own errors, and the first is exact if it defines the world. */
        if (!map_has_poses(job) && !cli_value(arguments, "first-pose"))
            def->position_error = def->rotation_error = 0;
        return read_cells(def, arguments, error);
    }
    CW_TRY(cw_map_read(job->earlier_file, &job->map, error));
    cw_map_get_def(job->map, def);
    cw_map_def asked = *def;
    CW_TRY(read_cells(&asked, arguments, error));
    if (def->position_error == 0 && def->rotation_error == 0 &&
        !cli_value(arguments, "position-error"))
        return CLI_MISUSE(
            error,
            "%s has no margin for the errors of given poses: make it with "
            "--position-error and --rotation-error, or give --position-error 0 if these are exact",
            job->earlier_file);
    return require_same_cells(job, &asked, error);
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
    job->earlier_file = cli_value(arguments, "add-to");

    const char *boxes[CLI_MOST_REPEATS];
    job->free_box_count = cli_values(arguments, "free", boxes);
    for (size_t i = 0; i < job->free_box_count; i++)
        CW_TRY(read_numbers("--free", boxes[i], "six numbers: the least corner, then the greatest",
                            job->free_boxes[i], 6, error));
    CW_TRY(read_camera(job, arguments, error));
    CW_TRY(map_arm_read(&job->arm, arguments, error));
    CW_TRY(read_posing(job, arguments, error));
    CW_TRY(read_map(job, arguments, error));
    if (cli_value(arguments, "time-offset") && !job->poses.file && job->map_def.max_age == 0)
        return CLI_MISUSE(error, "--time-offset needs --poses or --max-age");
    return cli_read_backend(arguments, &job->backend, &job->threads, error);
}
