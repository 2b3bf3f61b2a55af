/* libFuzzer's way in. CLEARWAY_HARNESS names the harness. */
#include "harnesses.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *name = getenv("CLEARWAY_HARNESS");
    for (size_t i = 0; name && i < harness_count; i++)
        if (strcmp(harnesses[i].name, name) == 0) {
            cw_error error;
            (void)run_harness(&harnesses[i], bytes, size, &error);
            return 0;
        }
    abort();
}
