/* What each type of core can do in a cycle. */
#ifndef MODEL_CORES_H
#define MODEL_CORES_H

#include "kernels/cpu.h"
#include "kernels/kernel.h"
#include "model/error.h"

enum width { WIDTH_SCALAR, WIDTH_128, WIDTH_256, WIDTH_512, WIDTH_COUNT };

/* Instructions a cycle at each width; 0 where there is no such instruction. */
struct core_rates {
    double fma[WIDTH_COUNT], add[WIDTH_COUNT], mul[WIDTH_COUNT];
    double pipes[WIDTH_COUNT]; /* all three kinds together */
};

enum {
    CORE_EFFICIENCY = 1 << 0,  /* the E core of a hybrid chip */
    CORE_UNITS_VARY = 1 << 1,  /* the model number does not tell one 512-bit unit from two */
    CORE_SHARED_FPU = 1 << 2,  /* two cores share the rates */
    CORE_FALLS_SHORT = 1 << 3, /* no loop is known to reach the design rate */
    CORE_UNCONFIRMED = 1 << 4, /* the rates are a guess, so a real machine is measured instead */
    CORE_LOW_UNCONFIRMED = 1 << 5, /* the same, for the rates in fp16, bf16 and int8 alone */
};

struct core_type {
    const char *name;
    const char *aliases; /* separated by spaces */
    const char *vendor;  /* as in struct cpu_identity */
    const char *ids;     /* family:model or family:first-last, separated by spaces */
    struct core_rates rates;
    /* Bytes a cycle: L1 loads, L1 stores, and lines from L2 into L1. 0 if unknown. */
    int load_bytes, store_bytes, fill_bytes;
    unsigned flags;
    /* Fewer NOPs a cycle mean that the other SMT thread is running; 0 without SMT. It is 60% of the
     * core's rate of one-byte NOPs, except on Zen 5, where it was measured. */
    double least_nops;
    const char *ids_outside_l3;   /* chips in which it is only the efficiency core without an L3 */
    const char *twin;             /* the same core with the other number of 512-bit units */
    struct core_rates fp32_rates; /* all zero if they are those of fp64 */
    /* For fp16, bf16 and int8: instructions a cycle over the FMA rate; 0 if unknown. */
    double low_ratio[PRECISION_COUNT];
    /* Operations a cycle in matrix instructions, where a multiply-add is two; 0 if there are none,
     * or their rate is unknown. */
    double matrix_ops[PRECISION_COUNT];
    const char *low_source;   /* nullptr for the table */
    const char *rates_source; /* nullptr for the table */
};

/* The table ends with an entry without a name. */
extern const struct core_type core_table[];

/* nullptr for a core that is not listed. */
const struct core_type *cores_identify(const struct cpu_identity *identity);

/* Whether processors with that model number come with both performance and efficiency cores. */
bool cores_model_is_hybrid(struct cpu_identity identity);

/* By name or alias, ignoring case and punctuation. A name that fits several types is refused. */
bool cores_find(const char *name, struct core_type *type, struct error *err);

enum width cores_width(int vector_bits);
int cores_widest_bits(const struct core_type *type);

/* Changes the rate at one width, by switching to the twin type where that has it. */
void cores_set_units(struct core_type *type, int vector_bits, double units, const char *source);

/* A core's matrix instruction for one precision. */
struct matrix_unit {
    const char *name; /* "AMX", "SMMLA" or "BFMMLA" */
    double ops_per_instruction;
    double ops_per_cycle; /* 0 if the core has no such instruction, or its rate is unknown */
};
struct matrix_unit cores_matrix_unit(const struct core_type *type, enum precision precision);

/* The operation of the core's peak in a precision: the fastest of roof_ops, or OP_COUNT if no rate
 * is known. */
enum op cores_roof_op(const struct core_type *type, enum precision precision, int vector_bits);

/* Whether a kernel in fp16, bf16 or int8 must be measured, because the table is not sure of it. */
bool cores_low_rate_is_unknown(const struct core_type *type, const struct compute_kernel *kernel);

/* Records the instructions a cycle that were measured with such a kernel. */
void cores_set_low_rate(struct core_type *type, const struct compute_kernel *kernel, double rate);

/* For one FPU. OP_MUL_ADD and OP_FMA_ADD count both kinds of instruction. 0 if unknown. */
double cores_instructions_per_cycle(const struct core_type *type, enum op op,
                                    enum precision precision, int vector_bits);
double cores_flops_per_cycle(const struct core_type *type, enum op op, enum precision precision,
                             int vector_bits);

/* The port limit of a pattern whose arrays are in L1 (cache 1) or L2 (cache 2). 0 if unknown. */
double cores_bytes_per_cycle(const struct core_type *type, enum pattern pattern, int cache);

#endif
