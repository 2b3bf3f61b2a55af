/* Depth images, ICP, tracking, masks and maps, on the room of frames/depth.txt. Its second frame is
 * 0.02 to the right of its first. */
#include "client.h"

enum {
    WIDTH = 160,
    HEIGHT = 120,
    PIXELS = WIDTH * HEIGHT,
    MIDDLE = 60 * WIDTH + 80
};

static const cw_intrinsics camera = {130, 130, 79.5, 59.5};
static uint16_t pixels[2][PIXELS];
static float depths[PIXELS], points[PIXELS][4], normals[2][PIXELS][4];
static uint8_t mask[PIXELS];

static void read_frames(void)
{
    cw_frames *frames;
    OK(cw_frames_open("frames", &frames, &error));
    cw_frames_info info = CW_FRAMES_INFO_INIT;
    cw_frames_get_info(frames, &info);
    EXPECT(info.count == 2 && info.width == WIDTH && info.height == HEIGHT && info.timed);
    for (size_t i = 0; i < 2; i++)
        OK(cw_frames_read(frames, i, pixels[i], &error));
    EXPECT(pixels[0][MIDDLE] == 2020);
    OK(cw_frames_read_mask(frames, "mask.png", mask, &error));
    EXPECT(mask[3] == 1 && mask[4] == 0);

    cw_poses_def poses = CW_POSES_DEF_INIT;
    poses.file = "poses.txt";
    OK(cw_frames_read_poses(frames, &poses, &error));
    cw_frame_info frame = CW_FRAME_INFO_INIT;
    EXPECT(cw_frames_get_frame(frames, 1, &frame) && !cw_frames_get_frame(frames, 2, &frame));
    EXPECT(frame.pairing == CW_PAIRING_POSED && frame.time == 1.1 && strstr(frame.file, "2.png"));
    NEAR(frame.pose[0], 0.02, 1e-9);
    cw_frames_destroy(frames);
}

static cw_depth_image image_of(int frame)
{
    cw_depth_image image = CW_DEPTH_IMAGE_INIT;
    image.pixels = pixels[frame];
    image.width = WIDTH;
    image.height = HEIGHT;
    image.scale = 1000;
    return image;
}

static void use_intrinsics(void)
{
    const cw_intrinsics half = cw_intrinsics_at_level(&camera, 1);
    EXPECT(half.fx == 65 && half.cy == 29.75);
    double pixel[2], point[3];
    EXPECT(!cw_intrinsics_project(&camera, LIST(1, 0, -2), pixel));
    EXPECT(cw_intrinsics_project(&camera, LIST(1, 0, 2), pixel) && pixel[0] == 144.5);
    cw_intrinsics_reproject(&camera, pixel, 4, point);
    EXPECT(point[0] == 2 && point[1] == 0 && point[2] == 4);
}

static void use_depths(void)
{
    const cw_depth_image image = image_of(0);
    cw_depth_options options = CW_DEPTH_OPTIONS_INIT;
    options.scratch = malloc(cw_depth_scratch_bytes(WIDTH, HEIGHT));
    pixels[0][0] = 0;
    pixels[0][1] = 65535;
    OK(cw_depth_filter(&image, &options, depths, 0, &error));
    EXPECT(depths[0] == 0 && depths[1] == 0);
    NEAR(depths[MIDDLE], 2.02, 1e-5);
    free(options.scratch);
    OK(cw_depth_halve(&image, NULL, depths, 0, &error));
    NEAR(depths[30 * WIDTH / 2 + 40], 2.02, 1e-5);
    OK(cw_depth_points(&image, &camera, NULL, points[0], 0, &error));
    EXPECT(isnan(points[0][0]) && points[MIDDLE][3] == 1);
    NEAR(points[MIDDLE][0], 2.02 * 0.5 / 130, 1e-6);

    cw_organized_cloud cloud = CW_ORGANIZED_CLOUD_INIT;
    cloud.points = points[0];
    cloud.width = WIDTH;
    cloud.height = HEIGHT;
    OK(cw_cloud_normals(&cloud, NULL, normals[0][0], 0, &error));
    EXPECT(normals[0][0][3] == CW_NORMAL_NO_READING && normals[0][2][3] == CW_NORMAL_EDGE);
    const cw_depth_image second = image_of(1);
    OK(cw_depth_normals(&second, &camera, NULL, normals[1][0], 0, &error));
    for (int i = 0; i < 2; i++) {
        EXPECT(normals[i][MIDDLE][3] == CW_NORMAL_SMOOTH);
        NEAR(normals[i][MIDDLE][2], -1, 1e-5);
    }
}

static void use_icp(void)
{
    static int32_t matches[PIXELS];
    const cw_depth_image previous = image_of(0), current = image_of(1);
    const cw_icp_level level = {
        {&current, NULL, normals[1][0], 0}, {&previous, NULL, normals[0][0], 0}, 30};
    const cw_icp_def def = CW_ICP_DEF_INIT;
    cw_icp_task task = CW_ICP_TASK_INIT;
    task.intrinsics = camera;
    task.levels = &level;
    task.matches = matches;
    cw_icp_report report = CW_ICP_REPORT_INIT;
    cw_icp *icp;
    OK(cw_icp_create(&def, &icp, &error));
    OK(cw_icp_start(icp, &task, &error));
    OK(cw_icp_finish(icp, &report, &error));
    cw_icp_destroy(icp);
    NEAR(report.pose[0], 0.02, 0.003);
    EXPECT(report.fit.inliers > PIXELS / 2 && report.fit.agreement > 0.8 && report.sums[0] > 0);
    EXPECT(matches[MIDDLE] == MIDDLE + 1 && matches[60 * WIDTH + 159] == CW_MATCH_OUTSIDE);
}

static void use_tracker(void)
{
    cw_depth_options filter = CW_DEPTH_OPTIONS_INIT;
    filter.sigma_pixels = 0.1; /* the frames have no noise to smooth */
    cw_tracker_def def = CW_TRACKER_DEF_INIT;
    def.filter = &filter;
    def.width = WIDTH;
    def.height = HEIGHT;
    def.intrinsics = camera;
    cw_tracker *tracker;
    OK(cw_tracker_create(&def, &tracker, &error));
    OK(cw_tracker_restart(tracker, AT(5, 0, 0), &error));
    cw_tracked_frame frame = CW_TRACKED_FRAME_INIT;
    for (int i = 0; i < 2; i++) {
        const cw_depth_image image = image_of(i);
        OK(cw_tracker_track(tracker, &image, NULL, &frame, &error));
        EXPECT(frame.tracking == CW_TRACKING_GOOD && (i > 0 || frame.key_frame));
        NEAR(frame.pose[0], 5 + 0.02 * i, 0.003);
    }
    cw_depth_image blank = image_of(0);
    blank.pixels = memset(depths, 0, sizeof depths);
    blank.format = CW_DEPTH_FLOAT;
    OK(cw_tracker_track(tracker, &blank, NULL, &frame, &error));
    EXPECT(frame.tracking == CW_TRACKING_NO_DEPTH && isnan(frame.pose[0]));
    EXPECT(cw_tracking_name(frame.tracking)[0]);
    cw_tracker_destroy(tracker);
}

static void use_cells(cw_map *map)
{
    cw_map_info info = CW_MAP_INFO_INIT;
    cw_map_get_info(map, &info);
    EXPECT(info.free_volume > 0.5 && info.free_volume < 3.6 && info.bytes > 0);
    cw_map_point *surface;
    size_t count;
    OK(cw_map_get_surface(map, &surface, &count, &error));
    NEAR((double)count * 0.05 * 0.05 * 0.05, info.occupied_volume, 1e-9);
    EXPECT(count > 0 && cw_map_cell_at(map, surface[0].position) == CW_CELL_OCCUPIED);
    free(surface);

    cw_map *copy;
    cw_map_brick *bricks;
    OK(cw_map_write(map, output("client.cwmap"), &error));
    OK(cw_map_read(output("client.cwmap"), &copy, &error));
    OK(cw_map_get_bricks(copy, &bricks, &count, &error));
    cw_map_destroy(copy);
    OK(cw_map_create(NULL, &copy, &error));
    OK(cw_map_set_bricks(copy, bricks, count, &error));
    free(bricks);
    cw_map_info same = CW_MAP_INFO_INIT;
    cw_map_get_info(copy, &same);
    EXPECT(same.free_volume == info.free_volume && same.occupied_volume == info.occupied_volume);
    cw_map_destroy(copy);
}

static void use_snapshots(cw_map *map, cw_checker *checker)
{
    cw_world *world = cw_checker_world(checker);
    for (int i = 0; i < 2; i++) {
        cw_shape *shape;
        OK(cw_map_snapshot(map, i ? CW_UNKNOWN_IS_FREE : CW_UNKNOWN_BLOCKS, &shape, &error));
        OK(cw_world_replace(world, "wall.obj", shape, &error));
        cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
        cw_shape_get_contents(shape, &contents);
        EXPECT(contents.kind == CW_SHAPE_MAP && contents.cell_size == 0.05);
        EXPECT(contents.count > 0 && contents.bricks && contents.unknown_is_free == i);
        cw_shape_release(shape);
        double lower[3], upper[3];
        EXPECT(cw_world_get_enclosure(world, lower, upper) == !i);
        EXPECT(check(checker, AT(0, 0, 1), AT(0, 0, 1.5)).verdict == CW_VERDICT_FREE);
        EXPECT(check(checker, AT(0, 0, 3), AT(0, 0, 4)).reason ==
               (i ? CW_REASON_NONE : CW_REASON_UNKNOWN));
    }
    EXPECT(check(checker, AT(0, 0, 1), AT(0, 0, 3)).reason == CW_REASON_OCCUPIED);
}

static void use_map(void)
{
    cw_checker *checker = block_in("wall.obj");
    cw_mask_def view = CW_MASK_DEF_INIT;
    view.width = WIDTH;
    view.height = HEIGHT;
    view.intrinsics = camera;
    OK(cw_robot_mask(cw_checker_robot(checker), AT(0, 0, 1), &view, mask, 0, &error));
    EXPECT(mask[MIDDLE] == 255 && mask[0] == 0);

    const cw_map_def def = CW_MAP_DEF_INIT;
    const cw_depth_image image = image_of(0);
    cw_map_frame frame = CW_MAP_FRAME_INIT;
    frame.image = &image;
    frame.intrinsics = camera;
    frame.mask = mask;
    cw_map *map;
    OK(cw_map_create(&def, &map, &error));
    OK(cw_map_fuse(map, &frame, &error));
    EXPECT(cw_map_cell_at(map, LIST(0, 0, 1)) == CW_CELL_UNKNOWN);
    frame.mask = NULL;
    OK(cw_map_fuse(map, &frame, &error));
    EXPECT(cw_map_cell_at(map, LIST(0, 0, 1)) == CW_CELL_FREE);
    EXPECT(cw_map_cell_at(map, LIST(0, 0, 2.02)) == CW_CELL_OCCUPIED);
    EXPECT(cw_map_cell_at(map, LIST(0, 0, 0)) == CW_CELL_UNKNOWN);
    OK(cw_map_declare_free(map, LIST(-0.1, -0.1, -0.1), LIST(0.1, 0.1, 0.1), &error));
    EXPECT(cw_map_cell_at(map, LIST(0, 0, 0)) == CW_CELL_FREE);

    use_cells(map);
    use_snapshots(map, checker);
    cw_map_destroy(map);
    cw_checker_destroy(checker);
}

void use_cameras(void)
{
    read_frames();
    use_intrinsics();
    use_depths();
    use_icp();
    use_tracker();
    use_map();
}
