/* A harness for each parser. They work in the folder of the seeds, some of which they also use as
 * the files that an input refers to. */
#ifndef TESTS_FUZZ_HARNESSES_H
#define TESTS_FUZZ_HARNESSES_H

#include <clearway/base.h>

enum {
    FRAME_SIDE = 4 /* of the images in the folders `timed` and `numbered` */
};

typedef struct harness {
    const char *name;  /* its seeds are the files NAME-* */
    const char *input; /* the file that an input is written to */
    cw_status (*read)(const char *file, cw_error *error);
    void (*seal)(uint8_t *bytes, size_t size); /* mends a checksum; may be NULL */
} harness;

extern const harness harnesses[];
extern const size_t harness_count;

/* Gives the reader's status. Aborts if the reader breaks a promise. */
cw_status run_harness(const harness *which, const uint8_t *bytes, size_t size, cw_error *error);

#endif
