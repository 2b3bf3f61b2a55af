#include "cli/view/view.h"

#include "base/output.h"

#include <string.h>

__asm__(".pushsection .rodata\n"
        "view_page: .incbin \"" PAGE_FILE "\"\n"
        ".byte 0\n"
        ".popsection");
extern const char view_page[] __attribute__((visibility("hidden")));

static const char data_mark[] = "\"the data go here\"";

cw_status view_probe(cw_error *error)
{
    if (strstr(view_page, data_mark))
        return CW_OK;
    return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                   "view needs three.js, which was missing when this command was built: install "
                   "libjs-three, then run cmake and build again");
}

/* Only '<' can end a script element or change how it is parsed. JSON has it only inside strings,
 * where the escape means the same. */
static int write_inert(const char *text, size_t size, void *stream)
{
    for (size_t i = 0; i < size; i++)
        if (text[i] == '<')
            (void)fputs("\\u003c", stream);
        else
            (void)putc_unlocked(text[i], stream);
    return 0;
}

static cw_status write_page(FILE *stream, const void *data, cw_error *error)
{
    const char *mark = strstr(view_page, data_mark);
    (void)fwrite(view_page, 1, (size_t)(mark - view_page), stream);
    if (json_dump_callback(data, write_inert, stream, JSON_COMPACT) != 0)
        return CW_OUT_OF_MEMORY(error, "writing the page");
    (void)fputs(mark + strlen(data_mark), stream);
    return CW_OK;
}

cw_status view_write(const char *file, const json_t *data, cw_error *error)
{
    CW_TRY(view_probe(error));
    return cw_output_write(file, write_page, data, error);
}
