/* Headers in this folder are compiled as C11 for the CPU and as CUDA C++ for the device. */
#ifndef CW_KERNEL_INLINE_H
#define CW_KERNEL_INLINE_H

#ifdef __CUDACC__
#define CW_INLINE static __device__ __forceinline__
#define CW_OUTLINE static __device__ __noinline__ __attribute__((unused))
#define CW_UNROLL _Pragma("unroll")
#else
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define CW_INLINE static inline __attribute__((always_inline))
#else /* a whole walk in one function takes minutes to instrument */
#define CW_INLINE static inline
#endif
#define CW_OUTLINE static __attribute__((noinline, unused))
#define CW_UNROLL _Pragma("GCC unroll 16")
#endif

#endif
