/* One set-associative cache that replaces its least recently used line. The functions that run for
 * every miss are inline, since their speed decides what a profile costs. */
#ifndef PROFILE_CACHE_LRU_H
#define PROFILE_CACHE_LRU_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { LINE_BYTES = 64, MOST_WAYS = 16 };

/* A line's number is the low 32 bits of its address over LINE_BYTES. Lines 256 GiB apart are thus
 * confused, which needs both to be in the cache at once to matter. */
typedef uint32_t line_number;
constexpr uint32_t NEVER_FILLED = UINT32_MAX;
constexpr uint32_t REMOVED = UINT32_MAX - 1;

enum line_state {
    LINE_CLEAN,
    /* It came into a set that was not full yet. The real cache, which did not start empty, may have
     * had it all along. A miss in a full set is a miss whatever the cache started with. */
    LINE_UNSURE,
    LINE_DIRTY,
};

/* A slot is a set's number times MOST_WAYS, plus a way. */
struct lru {
    uint32_t sets, ways;
    line_number *lines; /* by slot */
    uint8_t *states;    /* by slot */
    uint64_t *orders;   /* by set: its ways in four bits each, the most recently used lowest */
};

struct lru *lru_new(uint32_t sets, uint32_t ways);
void lru_free(struct lru *cache);
void lru_empty(struct lru *cache);

/* The slot that holds the line, or -1. */
static inline int lru_find(const struct lru *cache, uint32_t set, line_number line)
{
    typedef uint32_t four __attribute__((vector_size(16), may_alias));
    typedef uint64_t two __attribute__((vector_size(16)));
    const four *lines = (const four *)(cache->lines + (size_t)set * MOST_WAYS);
    const four wanted = { line, line, line, line };
    const two found = (two)(((four)(lines[0] == wanted) & (four){ 1, 2, 3, 4 }) |
                            ((four)(lines[1] == wanted) & (four){ 5, 6, 7, 8 }) |
                            ((four)(lines[2] == wanted) & (four){ 9, 10, 11, 12 }) |
                            ((four)(lines[3] == wanted) & (four){ 13, 14, 15, 16 }));
    const uint64_t halves = found[0] | found[1];
    const uint32_t way_from_1 = (uint32_t)(halves | halves >> 32);
    /* Only the two reserved numbers can be in several ways, which may give more than 16. */
    return way_from_1 ? (int)(set * MOST_WAYS + (way_from_1 - 1) % MOST_WAYS) : -1;
}

/* Makes a slot the most recently used of its set. */
static inline void lru_touch(struct lru *cache, uint32_t slot)
{
    const uint64_t ones = 0x1111111111111111, way = slot % MOST_WAYS;
    uint64_t *order = &cache->orders[slot / MOST_WAYS];
    /* The lowest four bits that equal `way` become zero, and the subtraction borrows from them. */
    const uint64_t differences = *order ^ (way * ones);
    const uint64_t zeros = (differences - ones) & ~differences & (8 * ones);
    const uint64_t up_to_way = zeros ^ (zeros - 1);
    *order = (*order & ~up_to_way) | ((*order << 4 | way) & up_to_way);
}

/* Puts a line in place of its set's least recently used one, and gives the slot. */
static inline uint32_t lru_fill(struct lru *cache, uint32_t set, line_number line)
{
    const uint64_t order = cache->orders[set], way = order >> (4 * (cache->ways - 1)) & 15;
    const uint32_t slot = set * MOST_WAYS + (uint32_t)way;
    cache->orders[set] = order << 4 | way;
    cache->states[slot] = cache->lines[slot] == NEVER_FILLED ? LINE_UNSURE : LINE_CLEAN;
    cache->lines[slot] = line;
    return slot;
}

#endif
