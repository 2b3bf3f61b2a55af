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
#elif defined(__aarch64__)
    const unsigned long flush_to_zero = 1UL << 24;
    unsigned long control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    control = on ? control | flush_to_zero : control & ~flush_to_zero;
    __asm__ volatile("msr fpcr, %0" : : "r"(control) : "memory");
#endif
    (void)on;
}

#endif
