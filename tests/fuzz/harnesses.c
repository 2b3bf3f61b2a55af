#include "harnesses.h"

#include "base/checksum.h"
#include "command_line.h"
#include "io/text.h"
#include "scenery.h"

#include <clearway/ik.h>
#include <clearway/io.h>
#include <clearway/roadmap.h>

#include <endian.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include <zlib.h>

enum {
    MAP_HEADER_BYTES = 80,
    MOST_NAMES = 16
};

static const cw_robot *robot(int which)
{
    return cw_checker_robot(the_scenery()->checkers[which]);
}

/* Whatever is read must be fit to make a shape of. */
static cw_status read_mesh(const char *file, cw_error *error)
{
    cw_shape *shape;
    const cw_status status = cw_mesh_file_load(file, NULL, &shape, error);
    REQUIRE(status != CW_ERROR_ARGUMENT);
    CW_TRY(status);
    cw_shape_release(shape);
    return CW_OK;
}

static cw_status read_cloud(const char *file, cw_error *error)
{
    const bool is_cloud = cw_cloud_file_is_cloud(file);
    cw_shape *shape;
    if (cw_cloud_file_load(file, 0, &shape, NULL) != CW_OK) /* too few points to guess a radius */
        CW_TRY(cw_cloud_file_load(file, 0.01, &shape, error));
    REQUIRE(is_cloud);
    cw_shape_release(shape);
    return CW_OK;
}

static cw_status read_octomap(const char *file, cw_error *error)
{
    cw_shape *shape;
    const cw_status lenient = cw_octomap_file_load(file, CW_UNKNOWN_IS_FREE, &shape, NULL);
    cw_shape_release(shape);
    CW_TRY(cw_octomap_file_load(file, CW_UNKNOWN_BLOCKS, &shape, error));
    REQUIRE(lenient == CW_OK);
    cw_shape_release(shape);
    return CW_OK;
}

/* As a path and as motions, of each robot. */
static cw_status read_rows(const char *file, cw_error *error)
{
    cw_rows *rows;
    CW_TRY(cw_rows_read(file, &rows, error));
    cw_status status = CW_ERROR_FORMAT;
    for (int i = 0; i < 2 * ROBOT_COUNT && status != CW_OK; i++)
        status = cw_rows_to_states(rows, robot(i / 2), 1 + (size_t)i % 2, error);
    cw_rows_destroy(rows);
    return status;
}

static cw_status read_problem(const char *file, cw_error *error)
{
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.problem_file = file;
    cw_scene *scene;
    CW_TRY(cw_scene_load(&def, &scene, error));
    cw_scene_destroy(scene);
    return CW_OK;
}

static void take_warning(void *context, const char *message)
{
    (void)context;
    REQUIRE(message[0]);
}

static cw_status read_arm(const char *urdf, const char *srdf, cw_error *error)
{
    cw_urdf_def def = CW_URDF_DEF_INIT;
    def.urdf_file = urdf;
    def.srdf_file = srdf;
    def.group = srdf ? "all" : NULL;
    def.package_path = ".";
    def.warn = take_warning;
    cw_robot *arm;
    CW_TRY(cw_urdf_load(&def, &arm, error));
    cw_robot_release(arm);
    return CW_OK;
}

static cw_status read_urdf(const char *file, cw_error *error)
{
    return read_arm(file, NULL, error);
}

static cw_status read_srdf(const char *file, cw_error *error)
{
    return read_arm("urdf-arm.urdf", file, error);
}

/* The mesh is found only if the manifest beside it names its package. */
static cw_status read_manifest(const char *file, cw_error *error)
{
    (void)file;
    return read_arm("packaged/arm.urdf", NULL, error);
}

/* `earlier` and `request` may be NULL. */
static cw_status load_moveit(const char *earlier, const char *file, const char *request,
                             cw_error *error)
{
    const cw_moveit_scene_def def = {sizeof def, earlier ? earlier : file, robot(ARM), false,
                                     &file,      earlier ? 1 : 0,          false};
    cw_world *world;
    cw_robot *arm;
    double start[3], goal[3];
    CW_TRY(cw_world_create(&world, error));
    const cw_status status =
        request ? cw_moveit_load_problem(&def, request, world, &arm, start, goal, error)
                : cw_moveit_load_scene(&def, world, &arm, error);
    REQUIRE(status == CW_OK || !cw_world_get_bounds(world, (double[3]){0}, (double[3]){0}));
    cw_robot_release(arm);
    cw_world_release(world);
    return status;
}

static cw_status read_moveit_scene(const char *file, cw_error *error)
{
    return load_moveit(NULL, file, NULL, error);
}

static cw_status read_moveit_diff(const char *file, cw_error *error)
{
    return load_moveit("scene-cell.yaml", file, NULL, error);
}

static cw_status read_request(const char *file, cw_error *error)
{
    double start[3], goal[3];
    (void)cw_moveit_load_request(file, robot(ARM), start, goal, NULL);
    const cw_status first_goal = load_moveit(NULL, "scene-cell.yaml", file, error);
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.robot_file = "urdf-arm.urdf";
    def.package_path = ".";
    def.world_file = "scene-cell.yaml";
    def.request_file = file;
    def.takes_constraints = true;
    cw_scene *scene;
    if (cw_scene_load(&def, &scene, NULL) != CW_OK)
        return first_goal;
    cw_scene_info info = CW_SCENE_INFO_INIT;
    cw_scene_get_info(scene, &info);
    memcpy(start, info.start, sizeof start);
    cw_constraint_result kept = CW_CONSTRAINT_RESULT_INIT;
    REQUIRE(cw_check_path_constraints(info.robot, start, 1, info.constraints, info.constraint_count,
                                      &kept, NULL) == CW_OK);
    bool met;
    for (size_t i = 0; i < info.goal_pose_count && i < CW_MAX_JOINED_GOALS; i++) {
        cw_pose_goal alone = info.goal_poses[i];
        alone.with_next = false;
        REQUIRE(cw_ik_follow(info.robot, &alone, 1, start, &met, NULL) == CW_OK);
    }
    cw_scene_destroy(scene);
    return CW_OK;
}

static cw_status load_mobile(const char *request, cw_scene **scene, cw_error *error)
{
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.robot_file = "urdf-mobile.urdf";
    def.srdf_file = "srdf-mobile.srdf";
    def.request_file = request;
    return cw_scene_load(&def, scene, error);
}

/* A request for a robot with planar, floating and virtual joints. */
static cw_status read_bases(const char *file, cw_error *error)
{
    cw_scene *scene;
    CW_TRY(load_mobile(file, &scene, error));
    cw_scene_destroy(scene);
    return CW_OK;
}

/* A path of that robot, whose columns may hold a quaternion. */
static cw_status read_rotations(const char *file, cw_error *error)
{
    cw_rows *rows;
    cw_scene *scene;
    CW_TRY(cw_rows_read(file, &rows, error));
    REQUIRE(load_mobile(NULL, &scene, NULL) == CW_OK);
    cw_scene_info info = CW_SCENE_INFO_INIT;
    cw_scene_get_info(scene, &info);
    const cw_status status = cw_rows_to_states(rows, info.robot, 1, error);
    cw_scene_destroy(scene);
    cw_rows_destroy(rows);
    return status;
}

/* What is read must read back once it is written, if a message can hold it. */
static cw_status rewrite_trajectory(cw_motion_file *file, cw_robot *mover, cw_error *error)
{
    cw_trajectory *trajectory, *again = NULL;
    CW_TRY(cw_motion_file_trajectory(file, mover, NULL, &trajectory, error));
    if (cw_trajectory_file_write("output.yaml", trajectory, NULL) == CW_OK)
        REQUIRE(cw_trajectory_file_read("output.yaml", mover, &again, NULL) == CW_OK);
    cw_trajectory_destroy(again);
    cw_trajectory_destroy(trajectory);
    return CW_OK;
}

static cw_status read_trajectory(const char *file, cw_error *error)
{
    cw_motion_file *opened;
    cw_robot *arm;
    CW_TRY(cw_motion_file_open(file, &opened, error));
    (void)rewrite_trajectory(opened, (cw_robot *)robot(RIGID), NULL);
    cw_status status = cw_motion_file_equip(opened, robot(ARM), &arm, error);
    if (status == CW_OK)
        status = rewrite_trajectory(opened, arm ? arm : (cw_robot *)robot(ARM), error);
    cw_robot_release(arm);
    cw_motion_file_close(opened);
    return status;
}

static cw_status read_limits(const char *file, cw_error *error)
{
    cw_robot *arm;
    CW_TRY(cw_limits_file_load(file, robot(ARM), &arm, error));
    cw_robot_release(arm);
    return CW_OK;
}

static cw_status pose_frames(const char *folder, const char *poses, cw_error *error)
{
    cw_frames *frames;
    CW_TRY(cw_frames_open(folder, &frames, error));
    cw_poses_def def = CW_POSES_DEF_INIT;
    def.file = poses;
    const cw_status status = cw_frames_read_poses(frames, &def, error);
    cw_frame_info frame = CW_FRAME_INFO_INIT;
    for (size_t i = 0; cw_frames_get_frame(frames, i, &frame); i++)
        REQUIRE(frame.pairing != CW_PAIRING_POSED ||
                cw_robot_validate_state(robot(RIGID), frame.pose, NULL) == CW_OK);
    cw_frames_destroy(frames);
    return status;
}

static cw_status read_frame_list(const char *file, cw_error *error)
{
    (void)file; /* it is the folder's depth.txt */
    return pose_frames(".", "poses-timed.txt", error);
}

/* Each line names an image in a folder that is otherwise empty. */
static cw_status read_frame_names(const char *file, cw_error *error)
{
    cw_file names;
    CW_TRY(cw_file_read(file, &names, error));
    char paths[MOST_NAMES][512];
    size_t count = 0;
    cw_lines lines = cw_lines_of(&names);
    for (cw_span name; count < MOST_NAMES && cw_lines_next(&lines, &name);) {
        name = cw_span_before(name, '/');
        (void)snprintf(paths[count], sizeof *paths, "named/%.*s", (int)(name.end - name.at),
                       name.at);
        count += link("png-depth.png", paths[count]) == 0;
    }
    cw_file_free(&names);

    cw_frames *frames;
    const cw_status status = cw_frames_open("named", &frames, error);
    cw_frame_info frame = CW_FRAME_INFO_INIT;
    double latest = -1;
    for (size_t i = 0; status == CW_OK && cw_frames_get_frame(frames, i, &frame); i++) {
        REQUIRE(i < count && frame.time > latest && isfinite(frame.time));
        latest = frame.time;
    }
    cw_frames_destroy(frames);
    while (count > 0)
        REQUIRE(unlink(paths[--count]) == 0);
    return status;
}

static cw_status read_poses(const char *file, cw_error *error)
{
    const cw_status status = pose_frames("numbered", file, error);
    return pose_frames("timed", file, error) == CW_OK ? CW_OK : status;
}

/* As a mask, and as a depth frame. */
static cw_status read_image(const char *file, cw_error *error)
{
    uint8_t mask[FRAME_SIDE * FRAME_SIDE];
    uint16_t depth[FRAME_SIDE * FRAME_SIDE];
    cw_frames *frames;
    CW_TRY(cw_frames_open("timed", &frames, error));
    cw_status status = cw_frames_read_mask(frames, file, mask, error);
    cw_frames_destroy(frames);
    if (status == CW_OK && cw_frames_open("lone", &frames, NULL) == CW_OK) {
        status = cw_frames_read(frames, 0, depth, error);
        cw_frames_destroy(frames);
    }
    return status;
}

static cw_status read_map(const char *file, cw_error *error)
{
    cw_map *map;
    CW_TRY(cw_map_read(file, &map, error));
    cw_shape *shape;
    cw_map_info info = CW_MAP_INFO_INIT;
    cw_map_get_info(map, &info);
    const cw_status status = cw_map_snapshot_at(map, CW_UNKNOWN_BLOCKS, info.time, &shape, error);
    cw_shape_release(shape);
    cw_map_destroy(map);
    return status;
}

/* A query then walks whatever graph was read, and may not grow it. */
static cw_status read_roadmap(const char *file, cw_error *error)
{
    const scenery *all = the_scenery();
    cw_roadmap *roadmap;
    CW_TRY(cw_roadmap_load(all->checkers[RIGID], file, &roadmap, error));
    const cw_plan_parameter no_growth = {"samples", 1};
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = all->free_paths[RIGID].states;
    request.goal = request.start + 2 * cw_robot_dof(robot(RIGID));
    request.parameters = &no_growth;
    request.parameter_count = 1;
    cw_plan *plan;
    const cw_status status = cw_roadmap_plan(roadmap, &request, &plan, error);
    cw_plan_destroy(plan);
    cw_roadmap_destroy(roadmap);
    return status;
}

static bool proves(const cw_file *proof, const verify_claim *claim)
{
    verify_result result;
    REQUIRE(verify_proof(claim, (const uint8_t *)proof->bytes, proof->size, &result, NULL) ==
            CW_OK);
    return result.verified;
}

static cw_status read_proof(const char *file, cw_error *error)
{
    const scenery *all = the_scenery();
    cw_file proof;
    CW_TRY(cw_file_read(file, &proof, error));
    /* The count of bodies tells whose it may be. */
    const int whose = proof.size > 12 && proof.bytes[12] == 3 ? RIGID : ARM;
    REQUIRE(!proves(&proof, &all->blocked_paths[whose]));
    const bool verified = proves(&proof, &all->free_paths[whose]);
    cw_file_free(&proof);
    return verified ? CW_OK : CW_FAIL(error, CW_ERROR_FORMAT, "the proof is rejected");
}

/* Writes the checksum of a header, and of all else before the last eight bytes, into those. */
static void seal(uint8_t *bytes, size_t size, size_t header)
{
    uint64_t sum = 0;
    if (size < header + sizeof sum)
        return;
    sum = header ? cw_checksum(0, bytes, header) : 0;
    sum = htole64(cw_checksum(sum, bytes + header, size - header - sizeof sum));
    memcpy(bytes + size - sizeof sum, &sum, sizeof sum);
}

static void seal_map(uint8_t *bytes, size_t size)
{
    const size_t header = MAP_HEADER_BYTES + 24, brick = 524, times = 4096; /* of version 2 */
    uint64_t sum;
    if (size < header + sizeof sum || bytes[8] != 2) {
        seal(bytes, size, MAP_HEADER_BYTES);
        return;
    }
    const size_t body = size - header - sizeof sum, bricks = body / (brick + times) * brick;
    sum = cw_checksum(cw_checksum(0, bytes, header), bytes + header, bricks);
    sum = htole64(cw_checksum(sum, bytes + header + bricks, body - bricks));
    memcpy(bytes + size - sizeof sum, &sum, sizeof sum);
}

static void seal_roadmap(uint8_t *bytes, size_t size)
{
    seal(bytes, size, 0);
}

/* Each chunk is a length, a type, its data and a CRC of those two. */
static void seal_png(uint8_t *bytes, size_t size)
{
    for (size_t at = 8; at + 12 <= size;) {
        uint32_t word;
        memcpy(&word, bytes + at, sizeof word);
        const size_t length = be32toh(word);
        if (length > size - at - 12)
            return;
        word = htobe32((uint32_t)crc32(0, bytes + at + 4, (unsigned)length + 4));
        memcpy(bytes + at + 8 + length, &word, sizeof word);
        at += length + 12;
    }
}

const harness harnesses[] = {{"obj", "input.obj", read_mesh, NULL},
                             {"stl", "input.stl", read_mesh, NULL},
                             {"ply", "input.ply", read_mesh, NULL},
                             {"dae", "input.dae", read_mesh, NULL},
                             {"gltf", "input.gltf", read_mesh, NULL},
                             {"glb", "input.glb", read_mesh, NULL},
                             {"pcd", "input.pcd", read_cloud, NULL},
                             {"points", "input.ply", read_cloud, NULL},
                             {"octomap", "input.bt", read_octomap, NULL},
                             {"rows", "input.path", read_rows, NULL},
                             {"cfg", "input.cfg", read_problem, NULL},
                             {"urdf", "input.urdf", read_urdf, NULL},
                             {"srdf", "input.srdf", read_srdf, NULL},
                             {"package", "packaged/package.xml", read_manifest, NULL},
                             {"scene", "input.yaml", read_moveit_scene, NULL},
                             {"diff", "input.yaml", read_moveit_diff, NULL},
                             {"geometry", "input.scene", read_moveit_scene, NULL},
                             {"request", "input.yaml", read_request, NULL},
                             {"bases", "input.yaml", read_bases, NULL},
                             {"rotations", "input.path", read_rotations, NULL},
                             {"trajectory", "input.txt", read_trajectory, NULL},
                             {"limits", "input.yaml", read_limits, NULL},
                             {"frames", "depth.txt", read_frame_list, NULL},
                             {"names", "input.txt", read_frame_names, NULL},
                             {"poses", "input.txt", read_poses, NULL},
                             {"png", "lone/0.png", read_image, seal_png},
                             {"map", "input.cwmap", read_map, seal_map},
                             {"roadmap", "input.roadmap", read_roadmap, seal_roadmap},
                             {"proof", "input.proof", read_proof, NULL},
                             {"arguments", "input.txt", read_arguments, NULL},
                             {"attach", "input.txt", read_attachment, NULL},
                             {"bench", "input.cfg", read_bench_settings, NULL}};

const size_t harness_count = sizeof harnesses / sizeof *harnesses;

cw_status run_harness(const harness *which, const uint8_t *bytes, size_t size, cw_error *error)
{
    uint8_t *copy = malloc(size + 1);
    (void)remove(which->input); /* some file systems flush a file that is cut short */
    FILE *stream = fopen(which->input, "wb");
    REQUIRE(copy && stream);
    memcpy(copy, bytes, size);
    if (which->seal)
        which->seal(copy, size);
    REQUIRE(fwrite(copy, 1, size, stream) == size && fclose(stream) == 0);
    free(copy);

    *error = (cw_error){CW_OK, ""};
    const cw_status status = which->read(which->input, error);
    REQUIRE(status == CW_OK || (error->status == status && error->message[0]));
    return status;
}
