/* An arm maps a shelf with a camera on its wrist, and then plans into the shelf through space that
 * it has seen to be free. Lengths are in metres.
 *
 *     wrist_camera examples/scenes/arm.urdf */
#include <clearway/clearway.h>
#include <clearway/io.h>
#include <clearway/planner.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    WIDTH = 320,
    HEIGHT = 240
};

static const cw_intrinsics LENS = {160, 160, 159.5, 119.5};

/* The camera in the frame of the forearm, which it looks along. */
static const double MOUNT[7] = {0.35, 0, 0.05, -0.5, 0.5, -0.5, 0.5};

/* Only the camera knows these boxes: the table, the wall, and the shelf's two boards and sides. */
static const double BOXES[][2][3] = {
    {{-3, -3, -1}, {3, 3, 0}},           {{1, -3, 0}, {2, 3, 3}},
    {{0.65, -0.3, 0.28}, {1, 0.3, 0.3}}, {{0.65, -0.3, 0.62}, {1, 0.3, 0.64}},
    {{0.65, -0.32, 0}, {1, -0.3, 0.64}}, {{0.65, 0.3, 0}, {1, 0.32, 0.64}}};

static cw_error error;

static void require(cw_status status)
{
    if (status != CW_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        exit(2);
    }
}

/* In place of a camera's driver: the depth at which a pixel's ray first meets a box. */
static float render(const double pose[7], int u, int v)
{
    const double *q = pose + 3, own[3] = {(u - LENS.cx) / LENS.fx, (v - LENS.cy) / LENS.fy, 1};
    double half[3], ray[3], depth = INFINITY;
    for (int k = 0; k < 3; k++)
        half[k] =
            q[(k + 1) % 3] * own[(k + 2) % 3] - q[(k + 2) % 3] * own[(k + 1) % 3] + q[3] * own[k];
    for (int k = 0; k < 3; k++)
        ray[k] =
            own[k] + 2 * (q[(k + 1) % 3] * half[(k + 2) % 3] - q[(k + 2) % 3] * half[(k + 1) % 3]);
    for (size_t i = 0; i < sizeof BOXES / sizeof *BOXES; i++) {
        double enter = 0, leave = depth;
        for (int k = 0; k < 3; k++) {
            const double near = (BOXES[i][ray[k] < 0][k] - pose[k]) / ray[k];
            const double far = (BOXES[i][ray[k] >= 0][k] - pose[k]) / ray[k];
            enter = near > enter ? near : enter;
            leave = far < leave ? far : leave;
        }
        depth = enter < leave ? enter : depth;
    }
    return (float)depth;
}

static void look(cw_map *map, const cw_robot *arm, const double *joints)
{
    static float depths[HEIGHT * WIDTH];
    static uint8_t mask[HEIGHT * WIDTH];
    cw_depth_image image = CW_DEPTH_IMAGE_INIT;
    image.pixels = depths;
    image.format = CW_DEPTH_FLOAT;
    cw_mask_def view = CW_MASK_DEF_INIT;
    view.image = &image;
    view.width = image.width = WIDTH;
    view.height = image.height = HEIGHT;
    cw_map_frame frame = CW_MAP_FRAME_INIT;
    frame.image = &image;
    frame.mask = mask;
    frame.intrinsics = view.intrinsics = LENS;

    /* The joints give the camera's pose, and tell which readings are of the arm itself. */
    require(cw_robot_camera_pose(arm, joints, "forearm", MOUNT, frame.pose, &error));
    for (int k = 0; k < 7; k++)
        view.pose[k] = frame.pose[k];
    for (int i = 0; i < HEIGHT * WIDTH; i++)
        depths[i] = render(frame.pose, i % WIDTH, i / WIDTH);
    require(cw_robot_mask(arm, joints, &view, mask, 0, &error));
    require(cw_map_fuse(map, &frame, &error));

    /* The camera cannot see the arm's own space. We know that nothing is within 15 cm of it here.
     */
    require(cw_map_declare_robot(map, arm, joints, 0.15, 0, &error));
}

static bool reach(const char *where, cw_checker *checker, const double *start, const double *goal)
{
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = start;
    request.goal = goal;
    cw_plan *plan;
    require(cw_plan_create(checker, &request, &plan, &error));
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    printf("%s: %s\n", where, info.outcome == CW_PLAN_SOLVED ? "planned" : "no path");
    for (size_t i = 0; i < info.state_count; i++) {
        const double *joints = cw_plan_states(plan) + 3 * i;
        printf("  %.17g %.17g %.17g\n", joints[0], joints[1], joints[2]);
    }
    cw_plan_destroy(plan);
    return info.outcome == CW_PLAN_SOLVED;
}

int main(int argc, char **argv)
{
    cw_urdf_def urdf = CW_URDF_DEF_INIT;
    urdf.urdf_file = argc == 2 ? argv[1] : "examples/scenes/arm.urdf";
    cw_robot *loaded, *arm;
    require(cw_urdf_load(&urdf, &loaded, &error));
    const cw_allowed_pair stands = {"base", "map"}; /* it is bolted to the table */
    require(cw_robot_allow(loaded, &stands, 1, &arm, &error));

    cw_map_def def = CW_MAP_DEF_INIT;
    def.cell_size = 0.02;
    def.range = 1.5;
    cw_map *map;
    require(cw_map_create(&def, &map, &error));
    const double views[][3] = {{-0.3, 1.5, -1.5}, {0, 1.5, -1.8},   {0.3, 1.5, -1.5},
                               {0.3, 1.5, -2.2},  {0, 1.5, -2.2},   {0, 1.2, -2},
                               {0, 0.8, -1.8},    {-0.3, 1.5, -2.2}};
    for (size_t i = 0; i < sizeof views / sizeof *views; i++)
        look(map, arm, views[i]);

    cw_shape *snapshot;
    cw_world *world;
    cw_checker *checker;
    require(cw_map_snapshot(map, CW_UNKNOWN_BLOCKS, &snapshot, &error));
    require(cw_world_create(&world, &error));
    require(cw_world_add(world, "map", snapshot, NULL, &error));
    require(cw_checker_create(arm, world, NULL, &checker, &error));
    const bool solved =
        reach("into the shelf", checker, views[0], (const double[]){0, 0.55, -0.55});
    reach("behind the arm, which it has not seen", checker, views[0],
          (const double[]){2.4, 0.55, -0.55});

    cw_assumptions *assumptions;
    require(cw_checker_assumptions(checker, &assumptions, &error));
    printf("assumptions: %s\n", cw_assumptions_summary(assumptions));
    cw_assumptions_destroy(assumptions);
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_shape_release(snapshot);
    cw_map_destroy(map);
    cw_robot_release(arm);
    cw_robot_release(loaded);
    return !solved;
}
