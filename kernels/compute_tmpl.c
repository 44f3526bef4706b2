/* The arithmetic loops, compiled once for each instruction set and precision. */
#include "pace.h"

enum {
    /* Every register but the two operands and one that compilers need if they are not to spill.
     * Two pipes of latency six need twelve chains, and A64FX needs eighteen. */
    CHAINS = VEC_REGISTERS >= 32 ? 27 : 13,
    ROUNDS = 56 / CHAINS,
    /* Beside FMAs or multiplies the adds do not accumulate: they all write the last register,
     * which leaves the others enough chains even where there are only sixteen. */
    MAIN_CHAINS = CHAINS - 1,
};

INLINE vec operate(enum op op, int round, vec value, vec up, vec down)
{
    const vec operand = round % 2 ? down : up;
#ifdef LOW_PRECISION
    return op == OP_FMA ? vec_low(value, value, operand) : vec_low(value, up, down);
#else
    if (op == OP_ADD)
        return round % 2 ? vec_sub(value, operand) : vec_add(value, operand);
    if (op == OP_MUL || op == OP_MUL_ADD)
        return vec_mul(value, operand);
    /* The chain is the addend too, since AArch64's FMA can only accumulate in place. */
    return vec_fma(value, operand, value);
#endif
}

INLINE void loop(const struct compute_args *args, enum op op, int chains_per_add, int links)
{
    const int chains = chains_per_add ? MAIN_CHAINS : CHAINS;
    const vec up = vec_opaque(vec_load((const real *)args->in->up));
    const vec down = vec_opaque(vec_load((const real *)args->in->down));
    uint64_t product = args->steps | 1;
    vec chain[CHAINS];

    UNROLL for (int c = 0; c < CHAINS; c++) chain[c] =
        in_place(vec_load((const real *)args->in->chain[c]), c);
    ROLLED for (uint64_t left = args->steps; left > 0; left--)
    {
        UNROLL for (int i = 0; i < ROUNDS * CHAINS; i++)
        {
            const int c = i % CHAINS, round = i / CHAINS;
            if (c >= chains)
                continue;
            chain[c] = in_place(operate(op, round, chain[c], up, down), c);
#ifndef LOW_PRECISION
            if (chains_per_add && c % chains_per_add == 0)
                chain[MAIN_CHAINS] = in_place(vec_add(chain[c], up), MAIN_CHAINS);
#endif
            pace(&product, round * chains + c, ROUNDS * chains, links);
        }
    }
    UNROLL for (int c = 0; c < CHAINS; c++)
        vec_store((real *)args->out->chain[c], in_place(chain[c], c));
}

#define DESCRIBE(function, operation, chain_count, ratio, instructions, flops) \
    { .run = (function),                                                       \
      .op = (operation),                                                       \
      .isa = VEC_ISA,                                                          \
      .precision = REAL_PRECISION,                                             \
      .features = VEC_FEATURES,                                                \
      .vector_bits = VEC_BITS,                                                 \
      .chains = (chain_count),                                                 \
      .rounds = ROUNDS,                                                        \
      .chains_per_add = (ratio),                                               \
      .instructions_per_step = ROUNDS * (instructions),                        \
      .flops_per_step = ROUNDS * VEC_LANES * (flops) }

#ifdef LOW_PRECISION
#ifdef MATRIX
/* Each element of one operand meets both rows of the other. */
#define LOW_OP OP_MATRIX
enum { FLOPS_PER_ELEMENT = 4 };
#else
#define LOW_OP (REAL_PRECISION == FP16 ? OP_FMA : OP_DOT)
enum { FLOPS_PER_ELEMENT = 2 };
#endif
PACED_KERNEL(compute_low, LOW_OP, 0)

const struct compute_kernel KERNEL_TABLE[] = {
    DESCRIBE(compute_low, LOW_OP, CHAINS, 0, CHAINS, FLOPS_PER_ELEMENT *CHAINS),
    { .run = nullptr },
};
#else
/* Scalar and SSE code is compiled twice: for any x86-64, and with FMA for those loops alone. */
#ifndef FMA_ONLY
PACED_KERNEL(compute_add, OP_ADD, 0)
PACED_KERNEL(compute_mul, OP_MUL, 0)
PACED_KERNEL(compute_mul_add, OP_MUL_ADD, 1)
#endif

#if VEC_HAS_FMA
PACED_KERNEL(compute_fma, OP_FMA, 0)
/* One add to an FMA fills Zen's four pipes; one to two fills Golden Cove's three. */
PACED_KERNEL(compute_fma_add_1, OP_FMA_ADD, 1)
PACED_KERNEL(compute_fma_add_2, OP_FMA_ADD, 2)
#endif

const struct compute_kernel KERNEL_TABLE[] = {
#if VEC_HAS_FMA
    DESCRIBE(compute_fma, OP_FMA, CHAINS, 0, CHAINS, 2 * CHAINS),
    DESCRIBE(compute_fma_add_1, OP_FMA_ADD, MAIN_CHAINS, 1, 2 * MAIN_CHAINS, 3 * MAIN_CHAINS),
    DESCRIBE(compute_fma_add_2, OP_FMA_ADD, MAIN_CHAINS, 2, 3 * MAIN_CHAINS / 2,
             5 * MAIN_CHAINS / 2),
#endif
#ifndef FMA_ONLY
    DESCRIBE(compute_add, OP_ADD, CHAINS, 0, CHAINS, CHAINS),
    DESCRIBE(compute_mul, OP_MUL, CHAINS, 0, CHAINS, CHAINS),
    DESCRIBE(compute_mul_add, OP_MUL_ADD, MAIN_CHAINS, 1, 2 * MAIN_CHAINS, 2 * MAIN_CHAINS),
#endif
    { .run = nullptr },
};
#endif
