/* What this machine can run. */
#ifndef CW_BASE_BACKEND_H
#define CW_BASE_BACKEND_H

#include <clearway/base.h>

/* Whether the SIMD kernels were built, and the processor has their instructions. */
bool cw_has_simd(void);

#endif
