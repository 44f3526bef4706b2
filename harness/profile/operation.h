/* What an instruction computes and what it waits for, in terms that suit any instruction set. */
#ifndef PROFILE_OPERATION_H
#define PROFILE_OPERATION_H

#include <stddef.h>
#include <stdint.h>

enum operation_kind {
    OPERATION_MOVE, /* or anything else that needs no arithmetic unit */
    OPERATION_STEP, /* adds a constant to a register */
    OPERATION_INTEGER,
    OPERATION_INTEGER_MULTIPLY,
    OPERATION_INTEGER_DIVIDE,
    OPERATION_ADD,
    OPERATION_MULTIPLY,
    OPERATION_FMA,
    OPERATION_DIVIDE,
    OPERATION_SQUARE_ROOT,
    OPERATION_SHUFFLE,
    OPERATION_CONVERT,
    OPERATION_VECTOR, /* any other work of the vector units */
    OPERATION_BRANCH,
    OPERATION_CALL,
    OPERATION_KINDS
};

/* Registers are numbered from 0, the general ones first. A set has a bit for each. */
enum { OPERATION_REGISTERS = 64 };
typedef uint64_t register_set;
extern const register_set general_registers;

/* base + scale * index + constant. A register that is not used is -1. */
struct linear_sum {
    int base, index;
    int64_t scale, constant;
};

struct operation {
    enum operation_kind kind;
    int vector_bits; /* of the widest vector register that it fills; 64 if it is scalar; or 0 */
    bool is_fp32, is_atomic, enters_kernel;
    register_set divisor;       /* of a divide, unless it comes from memory */
    register_set reads, writes; /* apart from the registers in its address */

    int loads, stores; /* the accesses: several for a gather or a scatter */
    register_set address_reads;
    struct linear_sum address;
    bool is_on_stack;

    /* Its result: `sum` if it is linear, or else something that its inputs and `identity` decide.
     */
    bool is_linear;
    struct linear_sum sum;
    uint64_t identity;
};

/* False if the bytes are no instruction, or this build cannot decode them. */
bool operation_decode(const unsigned char *bytes, size_t length, uint64_t address,
                      struct operation *operation);

/* The instruction as assembly, as a text. */
const char *operation_text(const unsigned char *bytes, size_t length, uint64_t address);

#endif
