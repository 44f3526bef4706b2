/* The measured loops. A kernel never times, allocates, prints or starts a thread. */
#ifndef KERNELS_KERNEL_H
#define KERNELS_KERNEL_H

#include "names.h"

#include <stddef.h>
#include <stdint.h>

enum { KERNEL_MAX_CHAINS = 27, KERNEL_VECTOR_BYTES = 64, KERNEL_LINE_BYTES = 64 };

/* An AMX register is a tile: 16 rows, each as wide as the widest vector. */
enum { KERNEL_TILE_ROWS = 16, KERNEL_TILE_BYTES = KERNEL_TILE_ROWS * KERNEL_VECTOR_BYTES };

/* The registers of a compute loop, as they stand in memory before or after it. */
struct registers {
    union {
        struct {
            alignas(
                KERNEL_VECTOR_BYTES) unsigned char chain[KERNEL_MAX_CHAINS][KERNEL_VECTOR_BYTES];
            /* Rounds take turns at these two operands, so values change but stay bounded. */
            unsigned char up[KERNEL_VECTOR_BYTES], down[KERNEL_VECTOR_BYTES];
        };
        struct { /* for ISA_AMX */
            unsigned char tile_sum[6][KERNEL_TILE_BYTES];
            unsigned char tile_left[KERNEL_TILE_BYTES], tile_right[KERNEL_TILE_BYTES];
        };
    };
};

/* The lengths, in multiplies a step, of the integer chain that can be woven into a compute loop.
 * Once that chain is the bottleneck, the loop's time counts core cycles under the vector load. */
enum { KERNEL_PACE_COUNT = 8 };
extern const int kernel_pace_links[KERNEL_PACE_COUNT];

struct compute_args {
    const struct registers *in;
    struct registers *out; /* only the chains, or the tiles of sums, are written */
    uint64_t steps;
    int links; /* 0, or one of kernel_pace_links */
};

struct compute_kernel {
    void (*run)(const struct compute_args *args);
    enum op op;
    enum isa isa;
    enum precision precision;
    uint32_t features;  /* the CPU_* bits that it needs */
    int vector_bits;    /* one element's for scalar code; one row's for a tile */
    int chains, rounds; /* a step takes every chain through this many operations */
    int chains_per_add; /* with an add beside every so many chains; 0 for none */
    int instructions_per_step;
    int flops_per_step; /* an FMA is two a lane */
};

/* What one element of a pattern costs. Write-allocate traffic is not counted. */
struct pattern_cost {
    int arrays, loads, stores, flops;
};
extern const struct pattern_cost pattern_costs[PATTERN_COUNT];

enum { KERNEL_MAX_STREAMS = 8 };

struct memory_args {
    void *array[3]; /* a, b and c, as many as the pattern has; aligned to KERNEL_LINE_BYTES */
    size_t count;   /* elements in each; any number */
    uint64_t passes;
    double scalar;
    int streams; /* 1, 2, 4 or 8 parts of each array, walked side by side */
    /* If not 0, PATTERN_UPDATE scales each element this many times, by FMAs: the mixed kernel. */
    int fmas;
    bool nontemporal; /* only where the kernel has_nontemporal */
    /* If not nullptr, PATTERN_LOAD adds up what it reads, which is too slow to time. */
    double *sum;
};

struct memory_kernel {
    void (*run)(const struct memory_args *args);
    enum pattern pattern;
    enum isa isa;
    enum precision precision;
    uint32_t features;
    int vector_bits;
    bool has_nontemporal;
};

/* Every kernel in this build, narrowest instruction set first, then nullptr. Check `features`
 * against cpu_features() before running one. */
const struct compute_kernel *kernel_compute_at(size_t index);
const struct memory_kernel *kernel_memory_at(size_t index);

bool kernel_isa_runs(enum isa isa, uint32_t features);

/* The widest kernel that `features` allows; nullptr if there is none. */
const struct compute_kernel *kernel_widest(enum op op, enum precision precision, uint32_t features);

/* The kernel of the compute roof: the widest one of the first of roof_ops that `features` allows.
 * nullptr if there is none. */
const struct compute_kernel *kernel_roof(enum precision precision, uint32_t features);

/* The same among some instruction sets and operations. Each mask has a bit for every value of its
 * enumeration, or is 0 to allow them all. */
const struct compute_kernel *kernel_roof_among(enum precision precision, uint32_t features,
                                               unsigned isas, unsigned ops);

/* Bare dependent chains of KERNEL_CHAIN_LINKS operations a step. An add takes one cycle on every
 * core; a multiply takes 2 to 6, but is not slowed by a busy SMT sibling. */
enum { KERNEL_CHAIN_LINKS = 64 };
void kernel_add_chain(uint64_t steps);
void kernel_multiply_chain(uint64_t steps);

/* KERNEL_NOPS instructions a step that only the core's issue width limits. */
enum { KERNEL_NOPS = 120 };
void kernel_nops(uint64_t steps);

/* Follows that many pointers, each to the next, and gives the last. */
void *kernel_chase(void *start, uint64_t hops);

#endif
