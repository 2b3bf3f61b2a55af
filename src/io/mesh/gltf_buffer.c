/* glTF: a buffer's bytes, from the GLB, from its address itself or from a file. */
#include "io/mesh/gltf.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static cw_status decode_base64(cw_soup *soup, const char *text, cw_file *buffer)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const size_t length = strspn(text, digits);
    if (text[length + strspn(text + length, "=")])
        return CW_SOUP_MALFORMED(soup, "a buffer's data is not base64");
    buffer->bytes = calloc(length / 4 + 1, 3);
    if (!buffer->bytes)
        return CW_SOUP_OUT_OF_MEMORY(soup);
    unsigned bits = 0;
    for (size_t i = 0; i < length; i++) {
        bits = bits << 6 | (unsigned)(strchr(digits, text[i]) - digits);
        if (i % 4 > 0)
            buffer->bytes[buffer->size++] = (char)(bits >> 2 * (3 - i % 4));
    }
    return CW_OK;
}

/* `address` is relative to the glTF file, and has such as %20 for a space. */
static cw_status read_beside(cw_soup *soup, const char *address, cw_file *buffer)
{
    const char *own = soup->lines.path;
    const size_t folder = *address == '/' ? 0 : (size_t)(basename(own) - own);
    char *path = calloc(folder + strlen(address) + 1, 1);
    if (!path)
        return CW_SOUP_OUT_OF_MEMORY(soup);
    char *to = mempcpy(path, own, folder);
    for (const char *at = address; *at; at++, to++) {
        *to = *at;
        if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            *to = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
    }
    const cw_status status = cw_file_read(path, buffer, soup->error);
    buffer->path = NULL;
    free(path);
    if (status != CW_OK)
        cw_lines_locate(&soup->lines, soup->error);
    return status;
}

static cw_status fetch(cw_soup *soup, const char *address, cw_file *buffer)
{
    static const char mark[] = ";base64,";
    const char *data =
        strncmp(address, "data:", strlen("data:")) == 0 ? strstr(address, mark) : NULL;
    if (data)
        return decode_base64(soup, data + strlen(mark), buffer);
    if (address[strcspn(address, ":/")] == ':')
        return CW_SOUP_FAIL(soup, CW_ERROR_UNSUPPORTED,
                            "the buffer '%.40s' is neither a file's path nor base64 data", address);
    return read_beside(soup, address, buffer);
}

cw_status cw_gltf_read_buffer(cw_gltf *gltf, const json_t *index, cw_span *bytes)
{
    const json_t *object = NULL;
    CW_TRY(cw_gltf_follow(gltf, "buffers", index, &object));
    const char *address = cw_gltf_string(json_object_get(object, "uri"));
    if (!*address) {
        *bytes = gltf->chunk;
        return bytes->at && cw_gltf_whole(index) == 0
                   ? CW_OK
                   : CW_SOUP_MALFORMED(gltf->soup, "a buffer has no data");
    }
    cw_file *buffer = &gltf->buffers[cw_gltf_whole(index)];
    if (!buffer->bytes)
        CW_TRY(fetch(gltf->soup, address, buffer));
    *bytes = (cw_span){buffer->bytes, buffer->bytes + buffer->size};
    return CW_OK;
}
