/* What one instruction costs, and what must be known to move it, in terms that hold for any
 * instruction set. */
#ifndef PROFILE_INSTRUCTION_H
#define PROFILE_INSTRUCTION_H

#include "model/result/profile.h"

#include <stdint.h>

enum flow {
    FLOW_NEXT,
    FLOW_JUMP,
    FLOW_BRANCH,   /* conditional */
    FLOW_INDIRECT, /* a jump through a register or memory */
    FLOW_CALL,     /* or a system call: it stays in place, so that unwinding is untouched */
    FLOW_STOP,     /* returns or traps */
};

enum { NO_REGISTER = -1 };

/* A set of state has a bit for each general register, and then bits for the condition flags. */
constexpr uint32_t STATE_REGISTERS = 0x0000ffffU;
constexpr uint32_t STATE_FLAGS = 0xffff0000U;

static inline uint32_t state_of(int general_register)
{
    return general_register == NO_REGISTER ? 0 : 1U << general_register;
}

struct instruction {
    uint64_t address;
    uint64_t target;   /* of a direct jump, branch or call */
    uint64_t constant; /* an address that it holds, relative to itself or absolute; or 0 */
    uint8_t length;
    uint8_t relative_offset; /* of a displacement that is relative to the instruction, or 0 */
    uint8_t opcode;
    enum flow flow;
    bool repeats; /* a string instruction, whose bytes are for each repetition */
    bool pauses, is_padding, compares;
    bool uses_counter_base; /* the register through which copies reach their counters */
    bool has_no_rule;       /* it does arithmetic whose flops are not known */
    bool cannot_move;
    bool computes; /* it adds to a register, or indexes */

    /* Its flops, over all lanes. */
    uint16_t flops, vector_bits;
    enum number_format format;
    bool is_fma, is_slow; /* a divide or a square root */
    bool is_masked;       /* a mask may turn some of its lanes off */

    uint16_t loaded, stored; /* bytes */
    bool is_nontemporal;
    bool moves_low_half, moves_high_half; /* of a 128-bit register, to or from memory */
    /* The first operand in memory. */
    int8_t base, index;
    uint8_t scale;
    int64_t displacement;
    bool is_local; /* it is at a fixed place: in the stack frame, or a global */

    uint32_t reads, kills; /* the state that it needs, and that it surely replaces whole */
    uint16_t written;      /* the general registers that it may change */
    int8_t stepped;        /* a register that it only adds to */
    uint8_t step_bits;     /* the width of that addition */
    int32_t step;          /* 0 if it adds a register */
};

/* Any other call stores a return address. */
static inline bool instruction_is_system_call(const struct instruction *instruction)
{
    return instruction->flow == FLOW_CALL && !instruction->stored;
}

/* The state that must be intact before an instruction, given what must be after it. */
static inline uint32_t instruction_needed_before(const struct instruction *instruction,
                                                 uint32_t needed_after)
{
    return (needed_after & ~instruction->kills) | instruction->reads;
}

static inline bool instruction_falls_through(const struct instruction *instruction)
{
    return instruction->flow == FLOW_NEXT || instruction->flow == FLOW_BRANCH ||
           instruction->flow == FLOW_CALL;
}

#endif
