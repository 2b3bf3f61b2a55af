/* An RRT of your own, whose only link to Clearway is the test of an edge. A flat cart, 1.2 long
 * and 0.4 wide, must turn to pass a door 0.8 wide in a wall of no thickness. */
#include <clearway/clearway.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_NODES = 20000
};

typedef struct node {
    double state[3]; /* x y yaw */
    int parent;
} node;

static const double pi = 3.14159265358979323846, longest_step = 0.5;
static cw_error error;

static void require(cw_status status)
{
    if (status != CW_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        exit(2);
    }
}

static cw_shape *rectangle(const double corners[12])
{
    cw_mesh_def mesh = CW_MESH_DEF_INIT;
    mesh.vertices = corners;
    mesh.vertex_count = 4;
    mesh.triangles = (const uint32_t[]){0, 1, 2, 0, 2, 3};
    mesh.triangle_count = 2;
    cw_shape *shape;
    require(cw_shape_create_mesh(&mesh, &shape, &error));
    return shape;
}

static cw_checker *make_checker(void)
{
    cw_rigid_def cart = CW_RIGID_DEF_INIT;
    cart.shape = rectangle((double[]){-0.2, -0.6, 0, 0.2, -0.6, 0, 0.2, 0.6, 0, -0.2, 0.6, 0});
    cart.motion = CW_MOTION_PLANAR;
    cw_robot *robot;
    require(cw_robot_create_rigid(&cart, &robot, &error));

    cw_shape *wall = rectangle((double[]){0, -2, -1, 0, 2, -1, 0, 2, 1, 0, -2, 1});
    cw_world *world;
    require(cw_world_create(&world, &error));
    require(cw_world_add(world, "left", wall, (double[]){0, 2.4, 0, 0, 0, 0, 1}, &error));
    require(cw_world_add(world, "right", wall, (double[]){0, -2.4, 0, 0, 0, 0, 1}, &error));

    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = 0.02;
    cw_checker *checker;
    require(cw_checker_create(robot, world, &def, &checker, &error));
    cw_world_release(world); /* the checker keeps what it needs */
    cw_robot_release(robot);
    cw_shape_release(wall);
    cw_shape_release(cart.shape);
    return checker;
}

/* One call proves the whole sweep, ends included. There is no step size to choose. */
static bool is_free(cw_checker *checker, const double *from, const double *to)
{
    cw_result result = CW_RESULT_INIT;
    require(cw_check_motion(checker, from, to, &result, &error));
    return result.verdict == CW_VERDICT_FREE;
}

static double uniform(double reach)
{
    static uint64_t bits = 1;
    bits = bits * 6364136223846793005U + 1;
    return reach * ((double)(bits >> 11) * 0x1p-52 - 1);
}

static double distance(const double *a, const double *b)
{
    return hypot(b[0] - a[0], b[1] - a[1]) + fabs(remainder(b[2] - a[2], 2 * pi)) / 2;
}

/* Grows from the goal, so that following the parents gives the path in order. Each edge is proved
 * in the direction in which it will be travelled. */
int main(void)
{
    static node tree[MOST_NODES] = {{{2, 1, 0}, -1}};
    const double start[3] = {-2, -1, 0};
    cw_checker *checker = make_checker();
    int count = 1;
    bool solved = false;
    for (int draw = 1; draw < MOST_NODES && !solved; draw++) {
        const double sample[3] = {uniform(3), uniform(2), uniform(pi)};
        int near = 0;
        for (int i = 1; i < count; i++)
            if (distance(tree[i].state, sample) < distance(tree[near].state, sample))
                near = i;
        const double part = fmin(1, longest_step / distance(tree[near].state, sample));
        node *next = &tree[count];
        cw_robot_interpolate(cw_checker_robot(checker), tree[near].state, sample, part,
                             next->state);
        if (is_free(checker, next->state, tree[near].state)) {
            next->parent = near;
            count++;
            solved = is_free(checker, start, next->state);
        }
    }
    cw_checker_destroy(checker);
    if (!solved) {
        (void)fputs("no path was found\n", stderr);
        return 1;
    }
    /* With 17 digits, the numbers read back as those that were proved. */
    printf("%.17g %.17g %.17g\n", start[0], start[1], start[2]);
    for (int i = count - 1; i >= 0; i = tree[i].parent)
        printf("%.17g %.17g %.17g\n", tree[i].state[0], tree[i].state[1], tree[i].state[2]);
    return 0;
}
