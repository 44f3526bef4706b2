/* Loops are not counted on AArch64, so none is diagnosed there. Only the add's latency is needed,
 * for the ceiling of code with no instruction-level parallelism. */
#include "costs/operations.h"

#include "model/result/costs.h"

static void add_chain(uint64_t steps)
{
    double sum = 1;
    for (; steps > 0; steps--)
        __asm__ volatile(".rept %c2\nfadd %d0, %d0, %d1\n.endr"
                         : "+&w"(sum)
                         : "w"(1.5), "i"(OPERATIONS_PER_STEP));
}

const struct operation_loop native_loops[] = {
    { add_chain, 0, 0, offsetof(struct costs, add_latency) },
    {},
};

bool operations_flush(void **const *, size_t) { return false; }
