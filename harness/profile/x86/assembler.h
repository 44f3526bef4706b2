/* Writes x86-64 code for a copy of a function. Jumps start short and grow until all of them reach,
 * so the caller writes the whole copy once for each pass. */
#ifndef PROFILE_X86_ASSEMBLER_H
#define PROFILE_X86_ASSEMBLER_H

#include "profile/agent/cpu.h"
#include "profile/x86/decode.h"

/* The conditions of jumps, as they are encoded. */
enum { IF_BELOW = 2, IF_EQUAL = 4, ALWAYS_JUMP = 16 };

struct jump {
    size_t end, label;
    bool is_long;
};

struct assembler {
    const struct routine *routine;
    struct assembly out;
    uint32_t *labels;
    LIST(struct jump) jumps; /* kept between passes */
    size_t jumps_written;
    int passes;
    unsigned added; /* the instructions written that are not the original's */
};

struct assembler assembler_new(const struct routine *routine, size_t label_count);

/* Whether the code has to be written (again). Once it is false, `out` and `labels` are final. */
bool assembler_needs_pass(struct assembler *assembler);

/* Frees all but `out`. */
void assembler_free(struct assembler *assembler);

void put_bytes(struct assembler *assembler, const void *bytes, size_t count);
#define PUT(assembler, ...)                                       \
    (put_bytes(assembler, (const unsigned char[]){ __VA_ARGS__ }, \
               sizeof((const unsigned char[]){ __VA_ARGS__ })),   \
     (assembler)->added++)
void put_int32(struct assembler *assembler, uint32_t value);

void put_label(struct assembler *assembler, size_t label);

/* Says that the code from here on stands for an instruction. */
void put_point(struct assembler *assembler, size_t instruction, int loop, unsigned flags);

/* NOPs, until the copy's length is `offset` more than a multiple of the cache line. */
void put_padding(struct assembler *assembler, size_t offset);

void put_jump(struct assembler *assembler, int condition, size_t label, bool is_long);

/* To an address in the module, or to an offset in the counting copy. */
void put_jump_out(struct assembler *assembler, int condition, uint64_t target, bool to_counting);

/* Copies an instruction that is not a direct jump or branch. A call becomes a jump to itself. */
void put_original(struct assembler *assembler, const struct instruction *instruction);

/* Copies a direct jump or branch. It leads to the label, or if that is NO_NODE to its own target.
 */
void put_branch(struct assembler *assembler, const struct instruction *instruction, int label);

/* An instruction with an operand in the thread's block. `reg` is its ModRM byte's middle field. */
void put_in_block(struct assembler *assembler, bool is_wide, unsigned opcode, int reg,
                  size_t offset);
#define IN_BLOCK(member) offsetof(struct thread_block, member)
enum { ADD_TO_MEMORY = 0x01, SUBTRACT_MEMORY = 0x2b, STORE = 0x89, LOAD = 0x8b };

static inline size_t counter_offset(uint32_t counter)
{
    return IN_BLOCK(counters) + counter * sizeof(uint64_t);
}

/* Moves the stack pointer, and leaves the flags alone. */
void put_stack_move(struct assembler *assembler, int bytes);
void put_push(struct assembler *assembler, int reg);
void put_pop(struct assembler *assembler, int reg);

/* lea to, [base + index * scale + displacement]. Either register may be NO_REGISTER. */
void put_address(struct assembler *assembler, int to, int base, int index, int scale,
                 int32_t displacement);

/* Adds 1 to a counter in memory; or if `amount` is a register, that. */
void put_count(struct assembler *assembler, uint32_t counter, int amount, bool keep_flags);

/* Whether it is loop or jrcxz, which test rcx, where every other branch tests the flags. */
static inline bool branches_on_rcx(const struct instruction *instruction)
{
    return instruction->flow == FLOW_BRANCH && (instruction->opcode & 0xfc) == 0xe0;
}

#endif
