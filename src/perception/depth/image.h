/* The pixels of a depth image in host memory. */
#ifndef CW_PERCEPTION_DEPTH_IMAGE_H
#define CW_PERCEPTION_DEPTH_IMAGE_H

#include "perception/depth/reading.h"

#include <clearway/depth.h>

/* In the image's units. Its pitch is filled in, as by cw_depth_image_read. */
static inline float cw_depth_image_at(const cw_depth_image *image, size_t u, size_t v)
{
    const char *row = (const char *)image->pixels + v * image->pitch;
    return image->format == CW_DEPTH_FLOAT ? ((const float *)row)[u]
                                           : reading_of_uint16(((const uint16_t *)row)[u]);
}

#endif
