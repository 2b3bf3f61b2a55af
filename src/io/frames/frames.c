#include "io/frames/frames.h"

#include "base/sized.h"
#include "io/frames/image.h"

#include <stdlib.h>
#include <string.h>

cw_status cw_frames_open(const char *folder, cw_frames **out, cw_error *error)
{
    if (out)
        *out = NULL;
    if (!folder || !folder[0] || !out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the folder has no name, or the place for the frames is NULL");
    cw_frames *frames = calloc(1, sizeof *frames);
    if (!frames)
        return CW_OUT_OF_MEMORY(error, "listing frames");
    cw_status status = cw_frames_list(frames, folder, error);
    for (size_t i = 0; status == CW_OK && i < frames->count; i++)
        status = cw_image_read(frames->each[i].file, CW_IMAGE_DEPTH, frames->size, NULL, error);
    if (status == CW_OK)
        *out = frames;
    else
        cw_frames_destroy(frames);
    return status;
}

void cw_frames_destroy(cw_frames *frames)
{
    if (!frames)
        return;
    for (size_t i = 0; i < frames->count; i++)
        free(frames->each[i].file);
    free(frames->each);
    free(frames->list_file);
    free(frames);
}

void cw_frames_get_info(const cw_frames *frames, cw_frames_info *info)
{
    const cw_frames_info ours = {sizeof ours,     frames->count, frames->size[0],
                                 frames->size[1], frames->timed, frames->list_file};
    CW_FILL_STRUCT(info, ours);
}

bool cw_frames_get_frame(const cw_frames *frames, size_t index, cw_frame_info *info)
{
    if (index >= frames->count)
        return false;
    const cw_frame *frame = &frames->each[index];
    cw_frame_info ours = {sizeof ours, frame->file, frame->time, frame->pairing, {0}};
    memcpy(ours.pose, frame->pose, sizeof ours.pose);
    CW_FILL_STRUCT(info, ours);
    return true;
}

cw_status cw_frames_read(const cw_frames *frames, size_t index, uint16_t *depth, cw_error *error)
{
    if (!frames || !depth || index >= frames->count)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the frames or the place for the depth is NULL, or there is no frame %zu",
                       index);
    uint32_t size[2] = {frames->size[0], frames->size[1]};
    return cw_image_read(frames->each[index].file, CW_IMAGE_DEPTH, size, depth, error);
}

cw_status cw_frames_read_mask(const cw_frames *frames, const char *file, uint8_t *mask,
                              cw_error *error)
{
    if (!frames || !file || !mask)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the frames, the file or the mask is NULL");
    uint32_t size[2] = {frames->size[0], frames->size[1]};
    const size_t pixels = (size_t)size[0] * size[1];
    uint16_t(*colours)[CW_IMAGE_CHANNELS] = calloc(pixels, sizeof *colours);
    if (!colours)
        return CW_OUT_OF_MEMORY(error, "reading a mask");
    const cw_status status = cw_image_read(file, CW_IMAGE_ANY, size, (uint16_t *)colours, error);
    for (size_t i = 0; status == CW_OK && i < pixels; i++)
        mask[i] = colours[i][0] || colours[i][1] || colours[i][2];
    free(colours);
    return status;
}
