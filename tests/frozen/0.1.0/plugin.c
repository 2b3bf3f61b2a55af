/* A plugin of 0.1.0, which takes the block round the wall by one state, and tests every call on the
 * way. Like the client, it is never edited. */
#include <clearway/plugin.h>

#include <math.h>
#include <string.h>

#define EXPECT(claim) ((claim) ? (void)0 : cw_search_fail(search, CW_ERROR_ARGUMENT, #claim))

static void use_nearest(cw_search *search, const cw_space *space, double path[3][7])
{
    cw_nearest *nearest = cw_nearest_create(space);
    for (int i = 0; i < 3; i++)
        EXPECT(nearest && cw_nearest_add(nearest, path[i]));
    uint32_t numbers[3];
    float distances[3];
    EXPECT(cw_nearest_find(nearest, path[2], 1.9, 3, numbers, distances) == 2 && numbers[0] == 2 &&
           numbers[1] == 1 && distances[0] == 0);
    cw_nearest_destroy(nearest);
}

static void solve(cw_search *search)
{
    const cw_space *space = cw_search_space(search);
    EXPECT(cw_space_dof(space) == 7 && cw_space_extent(space) > 5);
    EXPECT(cw_space_coordinate(space, 0)->upper == 1.5 && !cw_space_coordinate(space, 7));
    EXPECT(cw_robot_dof(cw_checker_robot(cw_search_checker(search))) == 7);
    const double random = cw_search_random(search);
    EXPECT(random >= 0 && random < 1 && cw_search_random(search) != random);

    double path[3][7];
    cw_search_sample(search, path[1]);
    EXPECT(fabs(path[1][0]) <= 1.5);
    memcpy(path[0], cw_search_start(search), sizeof path[0]);
    memcpy(path[2], cw_search_goal(search), sizeof path[2]);
    cw_space_interpolate(space, path[0], path[2], 0.5, path[1]);
    EXPECT(path[1][0] == 0 && !cw_search_state_is_free(search, path[1]));
    path[1][1] = cw_search_parameter(search, "side");
    use_nearest(search, space, path);

    if (!cw_search_motion_is_free(search, path[0], path[1]))
        cw_search_fail(search, CW_ERROR_UNSUPPORTED, "the detour is blocked");
    if (!cw_search_goes_on(search))
        return;
    cw_search_count_nodes(search, 3);
    cw_search_set_figure(search, "direct", cw_space_distance(space, path[0], path[2]));
    cw_search_set_path(search, path[0], 3);
}

const cw_planner_def *cw_plugin_entry(void)
{
    static const cw_parameter_def side = {"side", "the y of the middle state", 1.25, -1.5, 1.5,
                                          false};
    static const cw_planner_def planner = {
        CW_PLUGIN_VERSION, "detour", "one state aside", &side, 1, solve};
    return &planner;
}
