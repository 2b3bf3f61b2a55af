/* What this machine can run. */
#ifndef CW_BASE_BACKEND_H
#define CW_BASE_BACKEND_H

#include <clearway/base.h>

/* Whether the AVX2 kernels were built, and the processor has AVX2 and FMA. */
bool cw_has_avx2(void);

#endif
