/* PNG images, with their samples as they are stored: no gamma is applied. */
#ifndef CW_IO_FRAMES_IMAGE_H
#define CW_IO_FRAMES_IMAGE_H

#include <clearway/base.h>

typedef enum cw_image_kind {
    CW_IMAGE_DEPTH, /* must be 16-bit greyscale; one sample a pixel */
    CW_IMAGE_ANY    /* comes as CW_IMAGE_CHANNELS samples a pixel */
} cw_image_kind;

enum {
    CW_IMAGE_CHANNELS = 3
};

/* `size` is the width and the height that the image must have or, if 0, receives them. With NULL
 * for `samples`, only the header is read. */
cw_status cw_image_read(const char *path, cw_image_kind kind, uint32_t size[2], uint16_t *samples,
                        cw_error *error);

#endif
