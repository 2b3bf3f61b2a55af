#include "perception/depth/stage.h"

enum {
    LEVEL_PLANES = 7
};

/* The columns after one row are the border before the next. */
static uint32_t pitch_of(uint32_t width)
{
    return (width + 2 * CW_PLANE_COLUMNS - 1) / CW_PLANE_COLUMNS * CW_PLANE_COLUMNS;
}

static size_t plane_floats(uint32_t width, uint32_t height)
{
    return CW_PLANE_COLUMNS + (size_t)pitch_of(width) * (height + 2 * CW_PLANE_ROWS);
}

size_t cw_depth_frame_bytes(uint32_t width, uint32_t height, uint32_t level_count)
{
    size_t floats = plane_floats(width, height);
    for (uint32_t i = 0; i < level_count; i++, width = (width + 1) / 2, height = (height + 1) / 2)
        floats += LEVEL_PLANES * plane_floats(width, height);
    return floats * sizeof(float);
}

/* Returns the plane's first pixel. */
static float *take_plane(float **next, uint32_t width, uint32_t height)
{
    float *start = *next;
    *next += plane_floats(width, height);
    return start + CW_PLANE_COLUMNS + (size_t)CW_PLANE_ROWS * pitch_of(width);
}

cw_depth_frame cw_depth_frame_at(void *memory, uint32_t width, uint32_t height,
                                 uint32_t level_count, const cw_intrinsics *camera)
{
    float *next = memory;
    cw_depth_frame frame = {.level_count = level_count, .raw = take_plane(&next, width, height)};
    for (uint32_t i = 0; i < level_count; i++, width = (width + 1) / 2, height = (height + 1) / 2) {
        const cw_intrinsics own = cw_intrinsics_at_level(camera, i);
        cw_depth_level *level = &frame.levels[i];
        *level = (cw_depth_level){.width = (int32_t)width,
                                  .height = (int32_t)height,
                                  .pitch = (int32_t)pitch_of(width),
                                  .fx = (float)own.fx,
                                  .fy = (float)own.fy,
                                  .cx = (float)own.cx,
                                  .cy = (float)own.cy};
        for (int axis = 0; axis < 3; axis++)
            level->point[axis] = take_plane(&next, width, height);
        for (int axis = 0; axis < 3; axis++)
            level->normal[axis] = take_plane(&next, width, height);
        level->flag = take_plane(&next, width, height);
    }
    return frame;
}

cw_status cw_depth_frame_fill(const cw_depth_frame *frame, const cw_depth_image *image,
                              const cw_depth_options *options, cw_error *error)
{
    cw_stage stages[1 + 3 * CW_MAX_LEVELS];
    size_t count = 0;
    cw_depth_options scaled = *options;
    stages[count++] = cw_stage_read(image, frame->levels, frame->raw);
    for (uint32_t i = 0; i < frame->level_count; i++) {
        const cw_depth_level *level = &frame->levels[i];
        if (i == 0) {
            stages[count++] = cw_stage_of(CW_STAGE_FILTER, level, frame->raw, options);
        } else {
            stages[count] = cw_stage_of(CW_STAGE_HALVE, level, level[-1].point[2], options);
            stages[count++].source_pitch = level[-1].pitch;
        }
        if (i >= frame->first_level) {
            stages[count++] = cw_stage_of(CW_STAGE_POINTS, level, NULL, options);
            stages[count++] = cw_stage_of(CW_STAGE_NORMALS, level, NULL, &scaled);
        }
        /* The same slope makes twice the step between pixels that are twice as far apart. */
        scaled.jump *= 2;
        scaled.edge *= 2;
    }
    return cw_stages_run(stages, count, options, error);
}
