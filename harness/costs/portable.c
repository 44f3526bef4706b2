#include "costs/operations.h"

#include "model/result/costs.h"

/* Hides a value from the compiler, so that it can neither merge the operations nor drop them. */
#define HIDE(value) __asm__ volatile("" : "+r"(value))
#define EACH_OPERATION         \
    for (; steps > 0; steps--) \
    _Pragma("GCC unroll 24") for (int i = 0; i < OPERATIONS_PER_STEP; i++)

static void multiply_chain(uint64_t steps)
{
    uint64_t product = 3, factor = 5;
    HIDE(factor);
    EACH_OPERATION
    {
        product *= factor;
        HIDE(product);
    }
}

static void divide_chain(uint64_t steps)
{
    uint64_t quotient = 1234567, divisor = 7;
    HIDE(divisor);
    EACH_OPERATION
    {
        quotient = quotient / divisor | 1 << 30;
        HIDE(quotient);
    }
}

static void divides(uint64_t steps)
{
    uint64_t dividend = 1 << 30, divisor = 7;
    EACH_OPERATION
    {
        HIDE(divisor);
        uint64_t quotient = dividend / divisor;
        HIDE(quotient);
    }
}

static void adds(uint64_t steps)
{
    enum { CHAINS = 8 };
    uint64_t sums[CHAINS] = {}, addend = 3;
    HIDE(addend);
    EACH_OPERATION
    {
        sums[i % CHAINS] += addend;
        HIDE(sums[i % CHAINS]);
    }
}

static void loads(uint64_t steps)
{
    static volatile uint64_t words[OPERATIONS_PER_STEP];
    volatile uint64_t *from = words;
    HIDE(from);
    EACH_OPERATION(void) from[i];
}

static void atomic_adds(uint64_t steps)
{
    static uint64_t total;
    EACH_OPERATION
    __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
}

__attribute__((noinline)) static void return_at_once(void) { __asm__ volatile(""); }

static void calls(uint64_t steps)
{
    EACH_OPERATION
    return_at_once();
}

/* The generator goes on from call to call, so that the core cannot learn its numbers. */
__attribute__((noinline)) static void branch_if_below(uint64_t steps, uint64_t limit)
{
    static uint64_t saved = 1;
    uint64_t random = saved;
    HIDE(limit);
    for (steps *= OPERATIONS_PER_STEP; steps > 0; steps--) {
        random = random * 6364136223846793005 + 1442695040888963407;
        if (random < limit)
            __asm__ volatile("nop");
    }
    saved = random;
}

static void unpredictable(uint64_t steps) { branch_if_below(steps, UINT64_MAX / 2); }

void operations_predictable(uint64_t steps) { branch_if_below(steps, UINT64_MAX); }

const struct operation_loop portable_loops[] = {
    { multiply_chain, 0, 0, offsetof(struct costs, integer_multiply_latency) },
    { divide_chain, 0, 0, offsetof(struct costs, integer_divide_latency) },
    { divides, 0, 0, offsetof(struct costs, integer_divide) },
    { adds, 0, 0, offsetof(struct costs, integer_operation) },
    { loads, 0, 0, offsetof(struct costs, integer_load) },
    { calls, 0, 0, offsetof(struct costs, call) },
    { atomic_adds, 0, 0, offsetof(struct costs, atomic) },
    { unpredictable, 0, 0, offsetof(struct costs, misprediction) },
    {},
};
