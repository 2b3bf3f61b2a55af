/* Removing a robot from a cloud. */
#define CW_DOUBLE
#include <clearway/mask.h>

#include "base/sized.h"
#include "math/pose.h"
#include "math/validate.h"
#include "perception/map/placed_robot.h"
#include "shape/cloud.h"

#include <stdlib.h>

/* Makes those of the packed points that show the robot NaN, which a cloud skips. */
static cw_status remove_robot(const cw_filter_def *def, double *points, size_t count,
                              cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_filter_def, def, error);
    CW_TRY(cw_validate_pose(def->pose, "the cloud's pose", error));
    if (!(def->padding > 0 && def->padding <= CW_MAX_COORDINATE))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the padding is %g; it must be a length above 0",
                       def->padding);
    cw_placed_robot robot;
    CW_TRY(cw_place_robot(def->robot, def->state, CW_ALL_LINKS, &robot, error));
    const pose cloud = pose_from_doubles(def->pose);
    const transform to_world = transform_of(cloud.turn, cloud.position);
    bool removed = false;
    bool kept = false;
    for (double *point = points; point < points + 3 * count; point += 3) {
        const vec at = place_point(&to_world, vec_from_doubles(point));
        const bool near = cw_placed_robot_is_near(&robot, at, def->padding);
        point[0] = near ? NAN : point[0];
        removed |= near;
        kept |= isfinite(point[0] + point[1] + point[2]) != 0;
    }
    free(robot.parts);
    if (removed && !kept)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "every point lies within %g of the robot",
                       def->padding);
    return CW_OK;
}

cw_status cw_robot_filter_points(const cw_filter_def *def, const cw_points_def *points,
                                 cw_shape **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the shape is NULL");
    *out = NULL;
    double *centres;
    CW_TRY(cw_points_copy(points, &centres, error));
    cw_points_def rest = *points;
    rest.floats = NULL;
    rest.doubles = centres;
    rest.stride = 0;
    cw_status status = remove_robot(def, centres, rest.count, error);
    if (status == CW_OK)
        status = cw_shape_create_points(&rest, out, error);
    free(centres);
    if (status == CW_OK)
        (*out)->robot_padding = def->padding;
    return status;
}

cw_status cw_robot_filter_cloud(const cw_filter_def *def, const cw_shape *cloud, cw_shape **out,
                                cw_error *error)
{
    if (out)
        *out = NULL;
    if (!cloud || !cloud->contents.cloud)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the shape is NULL, or is no cloud");
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(cloud, &contents);
    double *radii = malloc(contents.count * sizeof *radii);
    if (!radii)
        return CW_OUT_OF_MEMORY(error, "making a cloud");
    for (size_t i = 0; i < contents.count; i++)
        radii[i] = contents.primitives[i].size[0];
    cw_points_def points = CW_POINTS_DEF_INIT;
    points.doubles = contents.primitives->pose;
    points.count = contents.count;
    points.stride = sizeof *contents.primitives;
    points.radii = radii;
    points.radius_guessed = contents.radius_guessed;
    const cw_status status = cw_robot_filter_points(def, &points, out, error);
    free(radii);
    if (status == CW_OK)
        (*out)->robot_padding = fmax(def->padding, cloud->robot_padding);
    return status;
}
