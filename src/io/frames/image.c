#include "io/frames/image.h"

#include "base/fail.h"

#include <errno.h>
#include <png.h>
#include <string.h>

enum {
    LONGEST_SIDE = 16384 /* pixels; bounds what a damaged header can make a caller allocate */
};

typedef struct reading {
    const char *path;
    FILE *stream;
    png_structp png;
    png_infop info;
    cw_error *error;
} reading;

static void give_up(png_structp png, png_const_charp message)
{
    const reading *from = png_get_error_ptr(png);
    if (ferror(from->stream))
        cw_error_set(from->error, CW_ERROR_FILE, "%s: cannot read the file: %s", from->path,
                     strerror(errno));
    else
        cw_error_set(from->error, CW_ERROR_FORMAT, "%s: cannot read it as a PNG image: %s",
                     from->path, feof(from->stream) ? "the file is truncated" : message);
    png_longjmp(png, 1);
}

static void keep_quiet(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

static cw_status check_header(const reading *from, cw_image_kind kind, uint32_t size[2])
{
    const int bits = png_get_bit_depth(from->png, from->info);
    const int type = png_get_color_type(from->png, from->info);
    const char *grey = type == PNG_COLOR_TYPE_GRAY ? "greyscale" : "greyscale with alpha";
    if (kind == CW_IMAGE_DEPTH && (bits != 16 || type != PNG_COLOR_TYPE_GRAY))
        return CW_FAIL(from->error, CW_ERROR_FORMAT,
                       "%s: the image is %d-bit %s, but a depth frame must be 16-bit greyscale",
                       from->path, bits, type & PNG_COLOR_MASK_COLOR ? "colour" : grey);
    const uint32_t width = png_get_image_width(from->png, from->info);
    const uint32_t height = png_get_image_height(from->png, from->info);
    if (width > LONGEST_SIDE || height > LONGEST_SIDE)
        return CW_FAIL(from->error, CW_ERROR_FORMAT,
                       "%s: the image's size is %ux%u, past the limit of %d a side", from->path,
                       width, height, LONGEST_SIDE);
    if (size[0] && (width != size[0] || height != size[1]))
        return CW_FAIL(from->error, CW_ERROR_FORMAT,
                       "%s: the image's size is %ux%u, but the first frame's is %ux%u", from->path,
                       width, height, size[0], size[1]);
    size[0] = width;
    size[1] = height;
    return CW_OK;
}

static void read_samples(const reading *from, cw_image_kind kind, const uint32_t size[2],
                         uint16_t *samples)
{
    size_t row = size[0];
    if (kind == CW_IMAGE_ANY) {
        png_set_expand_16(from->png);
        png_set_gray_to_rgb(from->png);
        png_set_strip_alpha(from->png);
        row *= CW_IMAGE_CHANNELS;
    }
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    png_set_swap(from->png);
#endif
    const int passes = png_set_interlace_handling(from->png);
    png_read_update_info(from->png, from->info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < size[1]; y++)
            png_read_row(from->png, (png_bytep)(samples + y * row), NULL);
    png_read_end(from->png, NULL); /* checks the last checksums */
}

static cw_status decode(const reading *from, cw_image_kind kind, uint32_t size[2],
                        uint16_t *samples)
{
    if (setjmp(png_jmpbuf(from->png)))
        return ferror(from->stream) ? CW_ERROR_FILE : CW_ERROR_FORMAT;
    png_init_io(from->png, from->stream);
    png_read_info(from->png, from->info);
    const cw_status status = check_header(from, kind, size);
    if (status == CW_OK && samples)
        read_samples(from, kind, size, samples);
    return status;
}

cw_status cw_image_read(const char *path, cw_image_kind kind, uint32_t size[2], uint16_t *samples,
                        cw_error *error)
{
    reading from = {.path = path, .stream = fopen(path, "rbe"), .error = error};
    if (!from.stream)
        return CW_FAIL(error, CW_ERROR_FILE, "%s: cannot read the file: %s", path, strerror(errno));
    from.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &from, give_up, keep_quiet);
    from.info = png_create_info_struct(from.png);
    const cw_status status = from.info ? decode(&from, kind, size, samples)
                                       : CW_OUT_OF_MEMORY(error, "reading an image");
    png_destroy_read_struct(&from.png, &from.info, NULL);
    (void)fclose(from.stream);
    return status;
}
