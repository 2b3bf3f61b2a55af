/* Writes PNG files for tests. */
#ifndef TESTS_IO_FRAMES_IMAGES_H
#define TESTS_IO_FRAMES_IMAGES_H

#include "io/path/folder.h"

#include <png.h>

/* Packed rows, with 16-bit samples in the host's order. The file is interlaced and declares a
 * gamma, neither of which may change what is read. */
static inline void put_png(const char *file, uint32_t width, uint32_t height, int bits, int type,
                           const void *samples)
{
    FILE *stream = fopen(file, "w");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    ck_assert(stream && info);
    png_init_io(png, stream);
    png_set_IHDR(png, info, width, height, bits, type, PNG_INTERLACE_ADAM7,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_gAMA(png, info, 0.45455);
    png_write_info(png, info);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--)
        for (size_t y = 0; y < height; y++)
            png_write_row(png, (png_const_bytep)samples + y * png_get_rowbytes(png, info));
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    ck_assert_int_eq(fclose(stream), 0);
}

static inline void put_depth(const char *file, uint32_t width, uint32_t height,
                             const uint16_t *depths)
{
    put_png(file, width, height, 16, PNG_COLOR_TYPE_GRAY, depths);
}

#endif
