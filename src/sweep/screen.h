/* Screening on the CPU. */
#ifndef CW_SWEEP_SCREEN_H
#define CW_SWEEP_SCREEN_H

#include "sweep/job.h"

enum {
    CW_CERT_GROUP = 8
};

struct cw_cert_table;

/* Screens vertices [begin, end), no longer than `reach`, against up to CW_CERT_GROUP faces from
 * `face` on. Bit i of the result is set if face + i is left for cw_cert_solve. */
typedef uint32_t cw_cert_screen_fn(const cw_cert_job *job, const struct cw_cert_table *table,
                                   float reach, uint32_t face, uint32_t begin, uint32_t end);

cw_cert_screen_fn cw_cert_screen_scalar, cw_cert_screen_simd;

#endif
