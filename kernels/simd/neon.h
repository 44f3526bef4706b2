#include "arm.h"

#include <arm_neon.h>

#define VEC_ISA ISA_NEON
#define VEC_BITS 128
#define VEC_FEATURES 0
/* Arm's cores stop allocating lines by themselves when they see a stream of stores. */
#define VEC_HAS_STREAM 0

typedef typeof(ARM(vdupq_n)(0)) vec;

INLINE vec vec_splat(real value) { return ARM(vdupq_n)(value); }
INLINE vec vec_load(const real *from) { return ARM(vld1q)(from); }
INLINE void vec_store(real *to, vec value) { ARM(vst1q)(to, value); }
INLINE void vec_stream(real *to, vec value) { vec_store(to, value); }
INLINE void vec_fence(void) {}
INLINE vec vec_add(vec a, vec b) { return ARM(vaddq)(a, b); }
INLINE vec vec_sub(vec a, vec b) { return ARM(vsubq)(a, b); }
INLINE vec vec_mul(vec a, vec b) { return ARM(vmulq)(a, b); }
INLINE vec vec_fma(vec a, vec b, vec c) { return ARM(vfmaq)(c, a, b); }
