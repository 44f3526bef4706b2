/* Loops that each repeat one operation, to find what it costs. */
#ifndef COSTS_OPERATIONS_H
#define COSTS_OPERATIONS_H

#include <stddef.h>
#include <stdint.h>

enum { OPERATIONS_PER_STEP = 24 };

struct operation_loop {
    void (*run)(uint64_t steps); /* nullptr ends a list */
    uint32_t features;           /* the CPU_* bits that it needs */
    int vector_bits;             /* 0 unless it measures a member of struct width_costs */
    size_t offset;               /* of the member that it measures */
};

/* Those in plain C, and those that need this architecture's instructions. The square root's chain
 * has a multiply in each link, and the misprediction's loop mispredicts every other branch. */
extern const struct operation_loop portable_loops[], native_loops[];

/* The misprediction's loop with a branch that always goes the same way. */
void operations_predictable(uint64_t steps);

/* Takes the lines that hold these addresses out of every cache. False if that cannot be done. */
bool operations_flush(void **const *addresses, size_t count);

#endif
