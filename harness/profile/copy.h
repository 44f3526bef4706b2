/* A rewritten function, as roofline hands it to the agent.
 *
 * A counting copy does what the original does, and counts. Patches in the original jump to it.
 * Calls stay in the original, where return addresses and unwinding expect them, so the copy jumps
 * back to make one. A tracing copy also writes out addresses, and runs only in trace windows. */
#ifndef PROFILE_COPY_H
#define PROFILE_COPY_H

#include <stdint.h>

enum { CACHE_LINE_BYTES = 64, PATCH_BYTES = 5, RELAY_REACH = 128, HELD_LIMIT = 12 };

struct span {
    uint64_t start, end;
};

static inline bool span_holds(const struct span *span, uint64_t address)
{
    return span->start <= address && address < span->end;
}

/* An array that follows a `struct copy`. The offset is from that struct's start. */
struct extent {
    uint32_t offset, count;
};
#define COPY_ARRAY(type, copy, member) \
    ((const type *)((const char *)(copy) + (copy)->member.offset))

enum patch_kind {
    PATCH_TO_COPY, /* a jump to an offset in the copy */
    PATCH_RELAY,   /* the same in unused bytes, which only a short jump leads to */
    PATCH_SHORT,   /* a short jump to the address of a relay */
};

enum { SHORT_PATCH_BYTES = 2 };

static inline int patch_bytes(enum patch_kind kind)
{
    return kind == PATCH_SHORT ? SHORT_PATCH_BYTES : PATCH_BYTES;
}

/* A counting copy patches the original, at an address in its module. A tracing copy patches the
 * counting copy, at an offset, for as long as a window is open. */
struct patch {
    uint64_t at, target;
    enum patch_kind kind;
    uint8_t replaced[PATCH_BYTES];
};

/* A displacement in the code, written as if what it points into began where the copy begins. */
struct fixup {
    uint32_t offset;
    bool into_counting_copy; /* or else into the module */
};

enum point_flag {
    POINT_EXACT = 1 << 0,   /* the thread could go on from the original instruction instead */
    POINT_LANDING = 1 << 1, /* a thread at the original instruction should be moved here */
};

/* Says which instruction the code from here to the next point stands for. */
struct point {
    uint32_t offset, original_offset;
    uint16_t loop, flags;
};

enum held_kind {
    HELD_BORROWED, /* the register counts, and its own value waits on the stack */
    HELD_RISING,   /* an induction register, whose first value is in the counter after its own */
    HELD_FALLING,
};

/* The counts that are in registers while a thread is inside one loop. */
struct held_counts {
    uint32_t count;
    struct {
        uint32_t counter;
        uint8_t kind, number, bits;
    } registers[HELD_LIMIT]; /* The borrowed ones are in the order in which they were saved. */
};

struct copy {
    bool traces;
    bool is_live; /* its patches are safe while threads run; if not, none may have started */
    struct span function, module;
    uint64_t checksum; /* of the original function */
    struct extent code, fixups, patches, points;
    struct extent loops; /* a struct held_counts for each */
};

static inline uint64_t copy_checksum(const unsigned char *bytes, uint64_t count)
{
    uint64_t sum = 0;
    for (uint64_t i = 0; i < count; i++)
        sum = (sum ^ bytes[i]) * 0x100000001b3U + 1;
    return sum;
}

#endif
