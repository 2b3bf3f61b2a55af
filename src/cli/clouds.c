#include "cli/clouds.h"

#include <clearway/inspect.h>
#include <clearway/mask.h>
#include <clearway/path_file.h>

static bool is_cloud(const cw_shape *shape)
{
    cw_shape_info info = CW_SHAPE_INFO_INIT;
    cw_shape_get_info(shape, &info);
    return info.point_radius > 0;
}

static cw_status filter_object(cw_filter_def def, cw_world *world, const cw_object_info *object,
                               cw_error *error)
{
    for (int k = 0; k < 7; k++)
        def.pose[k] = object->pose[k];
    cw_shape *shape;
    const cw_status filtered = cw_robot_filter_cloud(&def, object->shape, &shape, error);
    if (filtered != CW_OK)
        return CW_FAIL(error, filtered, "%s: %s", object->name, error->message);
    const cw_status status = cw_world_replace(world, object->name, shape, error);
    cw_shape_release(shape);
    return status;
}

/* `before` is a copy of the scene's world. */
static cw_status filter_all(cw_filter_def def, const cw_world *before, const cw_scene_info *scene,
                            cw_rows *state, cw_error *error)
{
    CW_TRY(cw_rows_to_states(state, scene->robot, 1, error));
    if (cw_rows_count(state) != 1)
        return CLI_MISUSE(error, "--cloud-joints must be one state");
    def.robot = scene->robot;
    def.state = cw_rows_values(state);
    size_t clouds = 0;
    cw_object_info object = CW_OBJECT_INFO_INIT;
    for (size_t i = 0; cw_world_get_object(before, i, &object); i++)
        if (is_cloud(object.shape)) {
            CW_TRY(filter_object(def, scene->world, &object, error));
            clouds++;
        }
    return clouds > 0 ? CW_OK : CLI_MISUSE(error, "--cloud-joints needs a point cloud as --world");
}

cw_status cli_filter_clouds(const cli_arguments *arguments, const cw_scene_info *scene,
                            cw_error *error)
{
    const char *text = cli_value(arguments, "cloud-joints");
    if (!text && cli_value(arguments, "cloud-padding"))
        return CLI_MISUSE(error, "--cloud-padding needs --cloud-joints");
    if (!text)
        return CW_OK;
    cw_filter_def def = CW_FILTER_DEF_INIT;
    CW_TRY(cli_amount(arguments, "cloud-padding", false, &def.padding, error));
    cw_rows *state;
    CW_TRY(cw_rows_parse_state("--cloud-joints", text, &state, error));
    cw_world *before = NULL;
    cw_status status = cw_world_copy(scene->world, &before, error);
    if (status == CW_OK)
        status = filter_all(def, before, scene, state, error);
    cw_world_release(before);
    cw_rows_destroy(state);
    return status;
}
