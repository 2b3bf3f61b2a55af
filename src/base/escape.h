/* Names from files may hold any bytes, and must not break a line or steer a terminal. */
#ifndef CW_BASE_ESCAPE_H
#define CW_BASE_ESCAPE_H

#include <stdio.h>
#include <string.h>

/* How many bytes of UTF-8 at `text` make a control character or a line break; 0 for any other. */
static inline int cw_control_length(const unsigned char *text)
{
    if (text[0] < 0x20 || text[0] == 0x7f)
        return 1;
    if (text[0] == 0xc2 && text[1] >= 0x80 && text[1] <= 0x9f)
        return 2;
    return text[0] == 0xe2 && text[1] == 0x80 && (text[2] == 0xa8 || text[2] == 0xa9) ? 3 : 0;
}

/* Copies as much of `text` as fits in `size` >= 1 bytes, writing each byte of a control character
 * as \xNN. Four times its length, and one, is always enough. */
static inline void cw_escape(char *out, size_t size, const char *text)
{
    size_t used = 0;
    int escaping = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        escaping = escaping > 1 ? escaping - 1 : cw_control_length(at);
        if (used + (escaping ? 4 : 1) >= size)
            break;
        if (escaping)
            used += (size_t)sprintf(out + used, "\\x%02x", *at);
        else
            out[used++] = (char)*at;
    }
    out[used] = '\0';
}

#endif
