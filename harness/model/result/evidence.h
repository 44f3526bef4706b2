/* What was seen of a loop besides its flops, time and traffic. The diagnosis works from this. Every
 * count is a total over the whole run. */
#ifndef MODEL_RESULT_EVIDENCE_H
#define MODEL_RESULT_EVIDENCE_H

#include "model/fields.h"
#include "model/list.h"
#include "model/result/rows.h"

/* What one resource alone would need for a loop. */
struct need {
    const char *resource;
    double cycles_per_iteration;
};

/* The instructions of one width that work on the vector registers. */
struct width_counts {
    int vector_bits; /* 64 for scalar */
    double loads, stores, adds, multiplies, fmas, others;
    double divides_fp64, divides_fp32, square_roots_fp64, square_roots_fp32;
};

/* The operations on the longest chain in which each waits for the one before, from one iteration to
 * the next. */
struct chain {
    double adds, multiplies, fmas, divides, square_roots, shuffles;
    double simple, integer_multiplies, integer_divides;
    double loads, forwarded, integer_forwarded;
    double misses[LEVEL_COUNT]; /* of its loads, the scattered ones that came from that level */
};

struct loop_evidence {
    double instructions, integer_operations, integer_divides, integer_loads, integer_stores;
    double branches, taken_branches, indirect_jumps, calls, atomics, string_bytes;
    double system_calls, divides_by_invariants;
    double fixed_accesses, indirect_accesses, split_accesses;
    LIST(struct width_counts) widths;
    struct chain chain;
    struct chain path; /* the same when a core can look only so far ahead, and nothing misses */
    bool is_unoptimised;
    double inner_iterations;
    bool skips_vector_loop;

    /* From the simulation. */
    double simulated_branches, mispredictions;
    double scattered[LEVEL_COUNT], strided[LEVEL_COUNT];            /* lines */
    double unused_bytes[LEVEL_COUNT], refetched_bytes[LEVEL_COUNT]; /* parts of the traffic */
    double falsely_shared, truly_shared;                            /* accesses */

    const char *compiler, *flags;
};

extern const struct field evidence_fields[], need_fields[];

#endif
