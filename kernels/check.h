/* Operands for the kernels, and the plain C that they are checked against. */
#ifndef KERNELS_CHECK_H
#define KERNELS_CHECK_H

#include "kernel.h"

/* The scalar for timed memory loops: every pass changes the values, yet a billion passes leave
 * them finite in fp64, and a hundred million in fp32. */
constexpr double CHECK_TIMED_SCALAR = 1 + 0x1p-23;

/* Sets non-zero operands that stay bounded for at least a million steps. */
void check_seed(const struct compute_kernel *kernel, struct registers *registers);

/* Whether every lane of every chain is a normal number: not zero, subnormal, infinite or NaN. */
bool check_live(const struct compute_kernel *kernel, const struct registers *registers);

/* Runs the kernel and compares every lane of every chain with the reference, bit for bit. */
bool check_compute(const struct compute_kernel *kernel, uint64_t steps, int links);

/* Writes varied values between 1 and 2. */
void check_fill(enum precision precision, void *array, size_t count);

/* Whether an array still repeats itself as check_fill wrote it, and starts with a normal number.
 * That holds for as long as all of its elements go through the same operations without a fault. */
bool check_repeats(enum precision precision, const void *array, size_t count);

/* Fills the arrays of `args`, runs the kernel over them twice, and compares every element with
 * the reference. The passes, scalar and sum of `args` are not used. */
bool check_memory(const struct memory_kernel *kernel, const struct memory_args *args);

#endif
