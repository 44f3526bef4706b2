/* All that the profiler needs to know about an instruction set. The folder x86 provides it, and
 * no_isa.c stands in where programs can only be timed. */
#ifndef PROFILE_ISA_H
#define PROFILE_ISA_H

#include "profile/counters.h"
#include "profile/trace.h"

/* Why this build cannot count, or nullptr if it can. */
extern const char *const isa_obstacle;

/* Reading code */

/* False if the bytes are no instruction. */
bool isa_decode(const unsigned char *bytes, size_t available, uint64_t address,
                struct instruction *instruction);

/* Adds to the routine's table targets. False if it has a computed jump whose table is not found. */
bool isa_read_jump_tables(const struct image *image, struct routine *routine);

/* Adds the targets of the jumps that may lie in code which could not be decoded. */
void isa_find_stray_jumps(const struct image *image, struct routine *const *routines,
                          address_list *entries);

/* Corrects the instructions with what only their blocks and their function show. */
void isa_refine(struct routine *routine);

/* Rewriting code */

/* The registers that can count. A loop that uses any other cannot borrow one. */
extern const uint32_t isa_counting_registers;

/* Which of the bytes before `end` an earlier function's patches have left unused. */
struct spare_bytes {
    uint64_t end;
    bool is_spare[RELAY_REACH];
};

/* Patches every entry, for a function that no thread has run yet. False if there is no room. */
bool isa_patch_entries(const struct routine *routine, struct spare_bytes *spare,
                       struct ways_in *ways);

/* Adds a way in for each block that has an instruction which can be replaced while threads run, and
 * that the original reaches before any other such block. */
void isa_patch_live(const struct image *image, const struct routine *routine, struct ways_in *ways);

/* What a copy is made of. */
struct assembly {
    LIST(unsigned char) code;
    LIST(struct fixup) fixups;
    LIST(struct patch) patches;
    LIST(struct point) points;
};

/* One function's counting copy. */
struct counting_plan {
    struct ways_in ways;
    struct counters counters;
    uint32_t *calls;     /* for each block: the number of the call that ends it, or 0 */
    uint32_t *offsets;   /* for each node: where it is in the copy */
    uint16_t *overheads; /* for each node: how many instructions the copy adds to it */
};

/* Also fills in the plan's offsets and overheads. */
struct assembly isa_write_counting(const struct image *image, const struct routine *routine,
                                   struct counting_plan *plan);

struct traced_operand {
    struct site site;
    size_t instruction;
};

/* One function's tracing copy. */
struct tracing_plan {
    const bool *is_silent; /* for each loop: whether to leave its instructions untraced */
    uint32_t
        first_counter; /* Each block has two: its runs, and a string instruction's repetitions. */
    uint32_t first_site;
    LIST(struct traced_operand) sites;
};

/* Also fills in the plan's sites. */
struct assembly isa_write_tracing(const struct routine *routine,
                                  const struct counting_plan *counting, struct tracing_plan *plan);

#endif
