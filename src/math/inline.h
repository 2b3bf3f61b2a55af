/* Headers in this folder are compiled as C11 for the CPU and as CUDA C++ for the device. */
#ifndef CW_MATH_INLINE_H
#define CW_MATH_INLINE_H

#ifdef __CUDACC__
#define CW_INLINE static __device__ __forceinline__
#define CW_OUTLINE static __device__ __noinline__ __attribute__((unused))
#define CW_HOST_DEVICE static inline __host__ __device__ /* for launches too */
#define CW_UNROLL _Pragma("unroll")
#define CW_IN_STEP() __syncwarp() /* for code that a whole warp runs on shared data */
#else
#if defined(__OPTIMIZE__) && !defined(CW_SANITIZED) && !defined(__SANITIZE_ADDRESS__) &&           \
    !defined(__SANITIZE_THREAD__)
#define CW_INLINE static inline __attribute__((always_inline))
#else /* a whole traversal in one function takes minutes to instrument */
#define CW_INLINE static inline
#endif
#define CW_OUTLINE static __attribute__((noinline, unused))
#define CW_HOST_DEVICE static inline
#define CW_UNROLL _Pragma("GCC unroll 16")
#define CW_IN_STEP() (void)0
#endif

#endif
