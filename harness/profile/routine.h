/* A decoded function: its instructions, every way into it, its basic blocks and its loops. */
#ifndef PROFILE_ROUTINE_H
#define PROFILE_ROUTINE_H

#include "profile/image.h"
#include "profile/instruction.h"

enum { NO_BLOCK = -1 };

struct basic_block {
    size_t first, end; /* instructions */
    int next, taken;   /* the blocks that it runs on into and jumps to, or NO_BLOCK */
    bool leaves;       /* it may also go elsewhere, as a call or a return does */
    bool is_entry;     /* it can be reached other than by the function's own direct jumps */
    bool is_unused;    /* padding that nothing leads to */
    bool is_head;      /* of its loop: it is where the loop is entered */
    int loop;          /* the innermost that holds it; 0 for none */
    uint32_t needed;   /* the registers and flags whose values matter at its start */
};

struct loop {
    int parent, depth;
    bool has_inner;
    bool is_closed; /* neither it nor a loop inside it has a call or an indirect jump */
    uint16_t used;  /* the general registers that it and the loops inside it read or write */
};

struct routine {
    const struct function *function;
    const unsigned char *bytes;
    LIST(struct instruction) instructions;
    LIST(struct basic_block) blocks;
    LIST(struct loop) loops;    /* The first stands for the code that is in no loop. */
    address_list table_targets; /* of its indirect jumps */
    bool entries_are_known;     /* so nothing can jump into the middle of a block */
    bool uses_counter_base;
    const char *problem; /* why it cannot be counted, or nullptr */
};

/* Decodes one function, without looking for jumps into it from the rest of the file. */
struct routine *routine_read(const struct image *image, const struct function *function);

/* Decodes every function, into an array with a place for each. */
void routine_read_all(const struct image *image, struct routine **routines);

void routine_free(struct routine *routine);

/* The instruction or block that starts at, or holds, an address; -1 if there is none. */
ptrdiff_t routine_instruction_at(const struct routine *routine, uint64_t address);
ptrdiff_t routine_block_holding(const struct routine *routine, uint64_t address);

/* The registers and flags whose values matter just before one of a block's instructions. */
uint32_t routine_needed_at(const struct routine *routine, const struct basic_block *block,
                           size_t instruction);

static inline const struct instruction *routine_last(const struct routine *routine,
                                                     const struct basic_block *block)
{
    return &routine->instructions.items[block->end - 1];
}

static inline uint64_t routine_address(const struct routine *routine,
                                       const struct basic_block *block)
{
    return routine->instructions.items[block->first].address;
}

static inline const unsigned char *routine_bytes(const struct routine *routine,
                                                 const struct instruction *instruction)
{
    return routine->bytes + (instruction->address - routine->function->span.start);
}

/* Fills in the loops, and each block's place in them. */
void routine_find_loops(struct routine *routine);

/* Whether `inner` is `outer`, or lies inside it. */
bool routine_loop_holds(const struct routine *routine, int outer, int inner);

#endif
