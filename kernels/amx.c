/* The loops for Intel's matrix unit. Each instruction multiplies two tiles and adds the product
 * to a third. */
#include "simd/amx.h"
#include "pace.h"

/* An instruction starts every 16 cycles and takes 52, so four independent sums fill the unit. With
 * five, a step takes 80 cycles, which a clock probe of 32 multiplies just outlasts. */
#define EACH_SUM(X) X(0) X(1) X(2) X(3) X(4)
enum { SUMS = 5, LEFT = 6, RIGHT = 7, PACES_PER_SUM = 8 };

INLINE void pace_after(uint64_t *product, int sum, int links)
{
    UNROLL for (int i = 0; i < PACES_PER_SUM; i++)
        pace(product, sum * PACES_PER_SUM + i, SUMS * PACES_PER_SUM, links);
}

#define LOAD_SUM(sum) TILE_LOAD(sum, args->in->tile_sum[sum]);
#define STORE_SUM(sum) TILE_STORE(sum, args->out->tile_sum[sum]);
#define MULTIPLY(sum)                \
    if (precision == INT8)           \
        TILE_INT8(sum, LEFT, RIGHT); \
    else if (precision == BF16)      \
        TILE_BF16(sum, LEFT, RIGHT); \
    else                             \
        TILE_FP16(sum, LEFT, RIGHT); \
    pace_after(&product, sum, links);

INLINE void loop(const struct compute_args *args, enum precision precision, int links)
{
    uint64_t product = args->steps | 1;

    tiles_configure();
    TILE_LOAD(LEFT, args->in->tile_left);
    TILE_LOAD(RIGHT, args->in->tile_right);
    EACH_SUM(LOAD_SUM);
    /* NOLINTBEGIN(bugprone-branch-clone): the branches differ in their assembly. */
    ROLLED for (uint64_t left = args->steps; left > 0; left--) { EACH_SUM(MULTIPLY); }
    /* NOLINTEND(bugprone-branch-clone) */
    EACH_SUM(STORE_SUM);
    tiles_release();
}

PACED_KERNEL(compute_int8, INT8)
PACED_KERNEL(compute_bf16, BF16)
PACED_KERNEL(compute_fp16, FP16)

/* Each of the 16 x 16 sums takes a multiply and an add for every element of a row. */
#define DESCRIBE(function, which, bits, feature) \
    { .run = (function),                         \
      .op = OP_MATRIX,                           \
      .isa = ISA_AMX,                            \
      .precision = (which),                      \
      .features = (feature),                     \
      .vector_bits = 8 * KERNEL_VECTOR_BYTES,    \
      .chains = SUMS,                            \
      .rounds = 1,                               \
      .instructions_per_step = SUMS,             \
      .flops_per_step =                          \
          SUMS * KERNEL_TILE_ROWS * KERNEL_TILE_ROWS * 2 * (8 * KERNEL_VECTOR_BYTES / (bits)) }

const struct compute_kernel compute_amx[] = {
    DESCRIBE(compute_int8, INT8, 8, CPU_AMX_INT8),
    DESCRIBE(compute_bf16, BF16, 16, CPU_AMX_BF16),
    DESCRIBE(compute_fp16, FP16, 16, CPU_AMX_FP16),
    { .run = nullptr },
};
