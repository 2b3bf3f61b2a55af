/* An arm from a URDF, on a table with a thin post: a swing hits the post, and a plan goes over it.
 *
 *     arm [examples/scenes/arm.urdf] */
#include <clearway/clearway.h>
#include <clearway/io.h>
#include <clearway/planner.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    JOINTS = 3
};

static cw_error error;

static void require(cw_status status)
{
    if (status != CW_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        exit(2);
    }
}

static cw_robot *load_arm(const char *file)
{
    cw_urdf_def def = CW_URDF_DEF_INIT;
    def.urdf_file = file; /* with no srdf_file, each link may touch its neighbours */
    cw_robot *loaded;
    require(cw_urdf_load(&def, &loaded, &error));

    /* The base stands on the table. Robots never change, so saying that makes a new one. */
    cw_robot *arm;
    require(cw_robot_rest(loaded, "base", "table", NULL, &arm, &error));
    cw_robot_release(loaded);
    return arm;
}

static void add_object(cw_world *world, const char *name, cw_primitive primitive)
{
    cw_shape *shape;
    require(cw_shape_create_primitives(&primitive, 1, &shape, &error));
    require(cw_world_add(world, name, shape, NULL, &error));
    cw_shape_release(shape);
}

static void print_witness(const cw_checker *checker, const cw_result *result)
{
    const cw_robot *arm = cw_checker_robot(checker);
    const char *other = result->other_link != CW_NO_INDEX
                            ? cw_robot_link_name(arm, result->other_link)
                            : cw_checker_object_name(checker, result->object);
    printf("  %s meets %s at time %.3f\n", cw_robot_link_name(arm, result->link), other,
           result->time);
}

int main(int argc, char **argv)
{
    cw_robot *arm = load_arm(argc > 1 ? argv[1] : "examples/scenes/arm.urdf");
    if (cw_robot_dof(arm) != JOINTS) {
        (void)fputs("usage: arm [URDF_WITH_THREE_JOINTS]\n", stderr);
        return 2;
    }
    cw_world *world;
    require(cw_world_create(&world, &error));
    add_object(world, "table",
               (cw_primitive){CW_PRIMITIVE_BOX, {2, 2, 0.1}, {0, 0, -0.05, 0, 0, 0, 1}});
    add_object(world, "post",
               (cw_primitive){CW_PRIMITIVE_CYLINDER, {0.002, 0.5}, {0.6, 0, 0.25, 0, 0, 0, 1}});
    cw_checker *checker;
    require(cw_checker_create(arm, world, NULL, &checker, &error));

    const double start[JOINTS] = {-1, 0, 0}, goal[JOINTS] = {1, 0, 0}; /* in the URDF's order */
    cw_result result = CW_RESULT_INIT;
    require(cw_check_motion(checker, start, goal, &result, &error));
    printf("straight: %s\n", cw_verdict_name(result.verdict));
    if (result.verdict == CW_VERDICT_BLOCKED)
        print_witness(checker, &result);

    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = start;
    request.goal = goal;
    cw_plan *plan;
    require(cw_plan_create(checker, &request, &plan, &error));
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    puts(info.outcome == CW_PLAN_SOLVED ? "planned: free" : "no path was found");
    for (size_t i = 0; i < info.state_count; i++) {
        const double *joints = cw_plan_states(plan) + i * JOINTS;
        printf("  %.17g %.17g %.17g\n", joints[0], joints[1], joints[2]);
    }

    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_robot_release(arm);
    return info.outcome != CW_PLAN_SOLVED;
}
