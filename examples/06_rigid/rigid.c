/* A rigid body from a mesh file: finds where the straight motion collides, then plans a proven path
 * and writes it.
 *
 *     rigid examples/scenes/pane.obj examples/scenes/hall.obj out.path */
#include <clearway/clearway.h>
#include <clearway/io.h>
#include <clearway/planner.h>

#include <stdio.h>
#include <stdlib.h>

static cw_error error;

static void require(cw_status status)
{
    if (status != CW_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        exit(2);
    }
}

static cw_checker *make_checker(const char *robot_file, const char *world_file)
{
    cw_rigid_def body = CW_RIGID_DEF_INIT;
    cw_robot *robot;
    require(cw_mesh_file_load(robot_file, NULL, &body.shape, &error));
    require(cw_robot_create_rigid(&body, &robot, &error));

    cw_shape *hall;
    cw_world *world;
    require(cw_mesh_file_load(world_file, NULL, &hall, &error));
    require(cw_world_create(&world, &error));
    require(cw_world_add(world, "hall", hall, NULL, &error));

    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = 0.01;
    cw_checker *checker;
    require(cw_checker_create(robot, world, &def, &checker, &error));
    cw_world_release(world); /* the checker keeps what it needs */
    cw_robot_release(robot);
    cw_shape_release(hall);
    cw_shape_release(body.shape);
    return checker;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        (void)fputs("usage: rigid ROBOT_MESH WORLD_MESH OUT.path\n", stderr);
        return 2;
    }
    cw_checker *checker = make_checker(argv[1], argv[2]);
    const double start[7] = {-2, 0, 1.2, 0, 0, 0, 1}; /* x y z qx qy qz qw */
    const double goal[7] = {2, 0, 1.2, 0, 0, 0, 1};

    cw_result result = CW_RESULT_INIT;
    require(cw_check_motion(checker, start, goal, &result, &error));
    printf("straight: %s\n", cw_verdict_name(result.verdict));
    if (result.verdict == CW_VERDICT_BLOCKED)
        printf("  by %s, at time %.3f, at (%.3f, %.3f, %.3f)\n",
               cw_checker_object_name(checker, result.object), result.time, result.other_point[0],
               result.other_point[1], result.other_point[2]);

    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = start;
    request.goal = goal;
    request.volume_lower = (const double[]){-2.5, -1, 0.5};
    request.volume_upper = (const double[]){2.5, 1, 1.9};
    cw_plan *plan;
    require(cw_plan_create(checker, &request, &plan, &error));
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    const bool solved = info.outcome == CW_PLAN_SOLVED;
    if (solved)
        require(cw_path_write(argv[3], cw_checker_robot(checker), cw_plan_states(plan),
                              info.state_count, &error));
    puts(solved ? "planned: free" : "no path was found");

    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
    return !solved;
}
