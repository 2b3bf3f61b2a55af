/* The readers and writers, but for those of frames and maps. */
#include "client.h"

static void use_meshes_and_clouds(void)
{
    cw_mesh_file_def def = CW_MESH_FILE_DEF_INIT;
    cw_shape *shape;
    cw_shape_info info = CW_SHAPE_INFO_INIT;
    OK(cw_mesh_file_load("block.obj", &def, &shape, &error));
    cw_shape_get_info(shape, &info);
    EXPECT(info.solid_count == 1 && info.upper[0] == 0.1);
    cw_shape_release(shape);
    EXPECT(cw_mesh_file_load("missing.obj", NULL, &shape, NULL) == CW_ERROR_FILE);

    def.surfaces = true;
    cw_mesh_file *file;
    cw_mesh_def mesh = CW_MESH_DEF_INIT;
    OK(cw_mesh_file_read("wall.obj", &def, &file, &error));
    cw_mesh_file_get_mesh(file, &mesh);
    EXPECT(mesh.triangle_count == 12 && fabs(mesh.vertices[0]) == 0.05 && mesh.surfaces);
    cw_mesh_file_destroy(file);

    EXPECT(cw_cloud_file_is_cloud("points.pcd") && !cw_cloud_file_is_cloud("wall.obj"));
    OK(cw_cloud_file_load("points.pcd", 0.125, &shape, &error));
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(shape, &contents);
    EXPECT(contents.kind == CW_SHAPE_PRIMITIVES && contents.count == 2);
    EXPECT(contents.primitives[1].kind == CW_PRIMITIVE_SPHERE);
    EXPECT(contents.primitives[1].size[0] == 0.125 && contents.primitives[1].pose[1] == 0.25);
    cw_shape_release(shape);
}

static void use_rows(const cw_robot *robot)
{
    cw_rows *rows;
    EXPECT(cw_rows_parse("text", "1 2\n3", &rows, NULL) == CW_ERROR_FORMAT);
    OK(cw_rows_parse("text", "x,y,z,qw,qx,qy,qz\n0.1,2,3,1,0,0,0\n", &rows, &error));
    EXPECT(cw_rows_count(rows) == 1 && cw_rows_width(rows) == 7 && cw_rows_line(rows, 0) == 2);
    OK(cw_rows_to_states(rows, robot, 1, &error));
    OK(cw_path_write(output("client.path"), robot, cw_rows_values(rows), 1, &error));
    cw_rows_destroy(rows);
    OK(cw_rows_read(output("client.path"), &rows, &error));
    EXPECT(cw_rows_values(rows)[0] == 0.1 && cw_rows_values(rows)[6] == 1);
    cw_rows_destroy(rows);

    OK(cw_trajectory_write(output("client.txt"), LIST(1.5, 1, 2, 3, 0, 0, 0, 1), 1, &error));
    OK(cw_rows_read(output("client.txt"), &rows, &error));
    EXPECT(cw_rows_width(rows) == 8 && cw_rows_values(rows)[0] == 1.5);
    cw_rows_destroy(rows);
}

static void use_problem(void)
{
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.problem_file = "wall.cfg";
    cw_scene *scene;
    OK(cw_scene_load(&def, &scene, &error));
    cw_scene_info info = CW_SCENE_INFO_INIT;
    cw_scene_get_info(scene, &info);
    EXPECT(is_named(info.name, "wall") && info.start[0] == -1 && info.goal[0] == 1);
    EXPECT(info.has_volume && info.upper[2] == 1.5 && info.surfaces && info.y_up);
    cw_scene_setting setting = CW_SCENE_SETTING_INIT;
    EXPECT(cw_scene_get_setting(scene, 1, &setting) && !cw_scene_get_setting(scene, 99, &setting));
    EXPECT(is_named(setting.section, "problem") && is_named(setting.key, "robot"));
    EXPECT(is_named(setting.value, "block.obj") && setting.line == 3);
    use_rows(info.robot);
    cw_scene_destroy(scene);
}

static void count_warning(void *count, const char *message)
{
    *(int *)count += strstr(message, "turret") != NULL;
}

static void use_arm_files(void)
{
    int warnings = 0;
    cw_urdf_def def = CW_URDF_DEF_INIT;
    def.urdf_file = "arm.urdf";
    def.srdf_file = "arm.srdf";
    def.package_path = "..";
    def.held = &(cw_held_joint){"grip", 0.05};
    def.held_count = 1;
    def.warn = count_warning;
    def.warn_context = &warnings;
    cw_robot *loaded, *arm;
    OK(cw_urdf_load(&def, &loaded, &error));
    EXPECT(cw_robot_dof(loaded) == 2 && cw_robot_link_count(loaded) == 4 && warnings == 1);

    cw_moveit_scene_def scene = CW_MOVEIT_SCENE_DEF_INIT;
    scene.file = "post.yaml";
    scene.robot = loaded;
    cw_world *world;
    double start[2], goal[2];
    OK(cw_world_create(&world, &error));
    OK(cw_moveit_load_scene(&scene, world, &arm, &error));
    OK(cw_moveit_load_request("request.yaml", arm, start, goal, &error));
    EXPECT(start[0] == -1 && goal[0] == 1 && goal[1] == 0);
    cw_checker *checker = checker_of(arm, world);
    const cw_result result = check(checker, start, goal);
    NAMED(cw_robot_link_name(arm, result.link), "boom");
    NAMED(cw_checker_object_name(checker, result.object), "post");
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_robot_release(arm);
    cw_robot_release(loaded);
}

void use_files(void)
{
    use_meshes_and_clouds();
    use_problem();
    use_arm_files();
}
