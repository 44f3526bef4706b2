/* What every template needs. meson sets SIMD_HEADER, REAL_BITS and KERNEL_TABLE. */
#ifndef KERNELS_TEMPLATE_H
#define KERNELS_TEMPLATE_H

#include "cpu.h"
#include "kernel.h"

#define INLINE static inline __attribute__((always_inline))

/* Unrolling completely is what keeps an array of accumulators in registers. */
#ifdef __clang__
#define UNROLL _Pragma("clang loop unroll(full)")
#define ROLLED _Pragma("clang loop unroll(disable)")
#else
#define UNROLL _Pragma("GCC unroll 128")
#define ROLLED _Pragma("GCC unroll 1")
#endif

/* Hides an integer or pointer from the optimiser, at the cost of no instruction. */
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))

#ifdef SIMD_HEADER
#if REAL_BITS == 64
typedef double real;
#define REAL_PRECISION FP64
#elif REAL_BITS == 32
typedef float real;
#define REAL_PRECISION FP32
#else
#define LOW_PRECISION /* The header gives REAL_PRECISION, and vec_low for its one operation. */
typedef unsigned char real;
#endif

/* Gives vec, VEC_ISA, VEC_BITS, VEC_REGISTERS, VEC_FEATURES, VEC_HAS_FMA, VEC_HAS_STREAM,
 * VEC_CONSTRAINT and the vec_* operations. */
#include SIMD_HEADER

#ifdef LOW_PRECISION
INLINE vec vec_load(const real *from) { return *(const vec *)from; }
INLINE void vec_store(real *to, vec value) { *(vec *)to = value; }
#endif

enum { VEC_LANES = VEC_BITS / REAL_BITS };

/* Stops the compiler from merging chains, dropping a result or packing scalars into a vector. */
INLINE vec vec_opaque(vec value)
{
    __asm__ volatile("" : VEC_CONSTRAINT(value));
    return value;
}

/* As vec_opaque, but in register number `chain`. With nearly as many chains as registers,
 * compilers that are left to choose move the chains about and end up spilling one. */
INLINE vec in_place(vec value, [[maybe_unused]] int chain)
{
#ifdef __ARM_FEATURE_SVE
#define REGISTER "z"
#elif defined __aarch64__
#define REGISTER "v"
#elif VEC_BITS == 256
#define REGISTER "ymm"
#else
#define REGISTER "xmm"
#endif
#define PIN(number)                                            \
    if (chain == (number)) {                                   \
        register vec pinned __asm__(REGISTER #number) = value; \
        __asm__ volatile("" : VEC_CONSTRAINT(pinned));         \
        return pinned;                                         \
    }
    /* clang-format off */
#if VEC_REGISTERS == 16 || defined __aarch64__
    PIN(0) PIN(1) PIN(2) PIN(3) PIN(4) PIN(5) PIN(6) PIN(7) PIN(8) PIN(9) PIN(10) PIN(11) PIN(12)
#endif
#ifdef __aarch64__
    PIN(13) PIN(14) PIN(15) PIN(16) PIN(17) PIN(18) PIN(19) PIN(20) PIN(21) PIN(22) PIN(23) PIN(24)
    PIN(25) PIN(26)
#endif
    /* clang-format on */
    return vec_opaque(value);
}
#endif

#endif
