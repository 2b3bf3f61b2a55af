/* What the pixels of a caller's 16-bit depth image mean. */
#ifndef CW_PERCEPTION_DEPTH_READING_H
#define CW_PERCEPTION_DEPTH_READING_H

#include "math/inline.h"

#include <stdint.h>

/* In the image's units, and 0 for no reading. Some cameras mark that with the greatest integer,
 * which must not pass for a long, empty ray. */
CW_INLINE float reading_of_uint16(uint16_t pixel)
{
    return (float)(pixel < UINT16_MAX ? pixel : 0);
}

#endif
