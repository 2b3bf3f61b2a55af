/* Flushing subnormal numbers to zero, as programs built with fast-math do. */
#ifndef TESTS_SUPPORT_FLUSHING_H
#define TESTS_SUPPORT_FLUSHING_H

#include <stdbool.h>

#ifdef __SSE__
#include <pmmintrin.h>
#endif

static inline void set_flushing(bool on)
{
#ifdef __SSE__
    _MM_SET_FLUSH_ZERO_MODE(on ? _MM_FLUSH_ZERO_ON : _MM_FLUSH_ZERO_OFF);
    _MM_SET_DENORMALS_ZERO_MODE(on ? _MM_DENORMALS_ZERO_ON : _MM_DENORMALS_ZERO_OFF);
#endif
    (void)on;
}

#endif
