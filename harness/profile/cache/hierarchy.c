#include "profile/cache/hierarchy.h"

#include "profile/cache/predictor.h"
#include "profile/cache/reuse.h"

#include <stdlib.h>

/* L1's sets span one page on every current core. Real associativities are not reported in virtual
 * machines, so each cache gets the most ways, up to 16, that fit its size. */
enum { FEWEST_SETS = 64, MOST_L1_SLOTS = 4096 };
/* A branch that has gone one way so often is taken as predicted, without asking the predictor. */
enum { SETTLED_STREAK = 64 };

/* The caches of one core. They are made when it first runs, so idle cores cost no memory. */
struct core {
    int ids[CACHE_LEVELS];
    size_t bytes[CACHE_LEVELS];
    struct lru *caches[CACHE_LEVELS]; /* its L3 is nullptr if there is none */
    uint64_t *used;                   /* by slot of L1: a bit for each byte that was accessed */
    uint16_t *fetchers;               /* by slot of L1: the site that fetched the line */
    uint64_t branch_history;
};

struct hierarchy {
    LIST(struct core) cores;
    LIST(struct lru *) caches;
    int_list core_of_cpu;
    struct predictor *predictor;
    struct reuse *reuse;
};

/* What is the same for a whole batch of events. */
struct batch {
    struct hierarchy *hierarchy;
    struct counts *counts;
    struct core *core;
    struct lru l1, l2;
};

struct hierarchy *hierarchy_new(const struct topology *topology, int sharing_processes)
{
    EACH (cpu, topology->cpus)
        if (cpu->cache_bytes[LEVEL_L1] == 0 || cpu->cache_bytes[LEVEL_L2] == 0)
            return nullptr;
    if (topology->cpus.count == 0)
        return nullptr;

    struct hierarchy *hierarchy = g_new0(struct hierarchy, 1);
    hierarchy->predictor = predictor_new();
    hierarchy->reuse = reuse_new();
    *LIST_ADD(hierarchy->core_of_cpu) = -1; /* CPU 0 may not be among ours. */
    EACH (cpu, topology->cpus) {
        size_t core = 0;
        while (core < hierarchy->cores.count &&
               hierarchy->cores.items[core].ids[LEVEL_L1] != cpu->cache[LEVEL_L1])
            core++;
        if (core == hierarchy->cores.count) {
            struct core *added = LIST_ADD(hierarchy->cores);
            memcpy(added->ids, cpu->cache, sizeof added->ids);
            memcpy(added->bytes, cpu->cache_bytes, sizeof added->bytes);
            added->bytes[LEVEL_L3] /= (size_t)MAX(sharing_processes, 1);
        }
        while (hierarchy->core_of_cpu.count <= (size_t)cpu->number)
            *LIST_ADD(hierarchy->core_of_cpu) = -1;
        hierarchy->core_of_cpu.items[cpu->number] = (int)core;
    }
    return hierarchy;
}

void hierarchy_free(struct hierarchy *hierarchy)
{
    EACH (cache, hierarchy->caches)
        lru_free(*cache);
    EACH (core, hierarchy->cores) {
        g_free(core->used);
        g_free(core->fetchers);
    }
    g_free(hierarchy->caches.items);
    g_free(hierarchy->cores.items);
    g_free(hierarchy->core_of_cpu.items);
    g_free(hierarchy->predictor);
    g_free(hierarchy->reuse);
    g_free(hierarchy);
}

void hierarchy_empty(struct hierarchy *hierarchy)
{
    EACH (cache, hierarchy->caches)
        lru_empty(*cache);
    reuse_forget(hierarchy->reuse);
}

unsigned hierarchy_core_of(const struct hierarchy *hierarchy, int cpu)
{
    const bool is_known = cpu >= 0 && cpu < (int)hierarchy->core_of_cpu.count &&
                          hierarchy->core_of_cpu.items[cpu] >= 0;
    return is_known ? (unsigned)hierarchy->core_of_cpu.items[cpu]
                    : (unsigned)cpu % (unsigned)hierarchy->cores.count;
}

size_t hierarchy_l3_bytes(const struct hierarchy *hierarchy)
{
    return hierarchy->cores.items[0].bytes[LEVEL_L3];
}

static struct lru *make_cache(enum level level, size_t bytes)
{
    size_t lines = bytes / LINE_BYTES, sets = FEWEST_SETS;
    if (level == LEVEL_L3) {
        lines /= L3_SAMPLING;
        sets =
            MAX((lines + FEWEST_SETS * MOST_WAYS - 1) / (FEWEST_SETS * MOST_WAYS), 1) * FEWEST_SETS;
    }
    if (level == LEVEL_L1)
        lines = MIN(lines, MOST_L1_SLOTS);
    while (lines > sets * MOST_WAYS)
        sets *= 2;
    return lru_new((uint32_t)sets, (uint32_t)MAX((lines + sets / 2) / sets, 1));
}

static void make_caches(struct hierarchy *hierarchy, struct core *core)
{
    for (enum level level = LEVEL_L1; level <= LEVEL_L3 && core->bytes[level]; level++) {
        EACH (other, hierarchy->cores)
            if (other->caches[level] && other->ids[level] == core->ids[level])
                core->caches[level] = other->caches[level];
        if (!core->caches[level])
            core->caches[level] = *LIST_ADD(hierarchy->caches) =
                make_cache(level, core->bytes[level]);
    }
    core->used = g_new0(uint64_t, MOST_L1_SLOTS);
    core->fetchers = g_new0(uint16_t, MOST_L1_SLOTS);
}

/* The low four bits of a sampled line follow from the next six, so any stride up to a page gets its
 * exact share of sampled lines. */
static inline bool is_sampled(line_number line)
{
    return ((line ^ line >> 4 ^ (line >> 8 & 3)) & (L3_SAMPLING - 1)) == 0;
}

static inline uint32_t l3_set(const struct lru *l3, line_number line)
{
    return line / L3_SAMPLING % l3->sets;
}

/* Looks for a line in one cache, and fetches it from `below` if it is not there. Gives its slot. */
static inline uint32_t read_line(struct lru *cache, uint32_t set, line_number line,
                                 struct level_counts *below, enum stride stride, bool *missed)
{
    const int found = lru_find(cache, set, line);
    *missed = found < 0;
    if (found >= 0) {
        lru_touch(cache, (uint32_t)found);
        return (uint32_t)found;
    }
    const uint32_t slot = lru_fill(cache, set, line);
    below->filled[stride]++;
    below->unsure_filled += cache->states[slot] == LINE_UNSURE;
    return slot;
}

/* A line that becomes dirty will be written back once, so that is counted now: the right site pays
 * for it, and the count needs no warming. Returns whether it was clean. */
static inline bool make_dirty(struct lru *cache, uint32_t slot, struct level_counts *below)
{
    const enum line_state state = cache->states[slot];
    cache->states[slot] = LINE_DIRTY;
    below->written += state != LINE_DIRTY;
    below->unsure_written += state == LINE_UNSURE;
    return state != LINE_DIRTY;
}

/* A whole line that is written back needs no fetching. */
static inline uint32_t slot_for_write_back(struct lru *cache, uint32_t set, line_number line)
{
    const int found = lru_find(cache, set, line);
    return found >= 0 ? (uint32_t)found : lru_fill(cache, set, line);
}

static void write_line(struct batch *batch, struct site_counts *site, line_number line,
                       uint32_t l1_slot)
{
    struct lru *l2 = &batch->l2, *l3 = batch->core->caches[LEVEL_L3];
    make_dirty(&batch->l1, l1_slot, &site->levels[LEVEL_L2]);
    const uint32_t l2_slot = slot_for_write_back(l2, line & (l2->sets - 1), line);
    if (make_dirty(l2, l2_slot, &site->levels[LEVEL_L3]) && l3 && is_sampled(line)) {
        site->sampled_writes++;
        make_dirty(l3, slot_for_write_back(l3, l3_set(l3, line), line), &site->levels[LEVEL_DRAM]);
    }
}

static void fetch_sampled(struct batch *batch, struct site_counts *site, line_number line,
                          enum stride stride, bool missed_l2)
{
    struct hierarchy *hierarchy = batch->hierarchy;
    struct lru *l3 = batch->core->caches[LEVEL_L3];
    bool missed_l3 = false;

    if (missed_l2 && l3) {
        site->sampled_reads++;
        read_line(l3, l3_set(l3, line), line, &site->levels[LEVEL_DRAM], stride, &missed_l3);
    }
    const int64_t before =
        reuse_note(hierarchy->reuse, (unsigned)(batch->core - hierarchy->cores.items), line,
                   batch->counts->now);
    /* A fetch from before this site began to run was another loop's. */
    site->new_lines += before >= 0 && before < site->running_since;
    if (before >= site->running_since) {
        site->old_lines++;
        site->events_since_fetch += batch->counts->now - (uint32_t)before;
        site->levels[LEVEL_L2].refetched++;
        site->levels[LEVEL_L3].refetched += missed_l2;
        site->levels[LEVEL_DRAM].refetched += missed_l3;
    }
}

static inline bool holds(const struct lru *cache, line_number line)
{
    return lru_find(cache, line & (cache->sets - 1), line) >= 0;
}

static inline enum stride classify_step(const struct lru *l1, struct site_counts *site,
                                        uint64_t address, line_number line)
{
    const int64_t step = (int64_t)(address - site->address), before = site->step;
    site->step = step;
    if (step == before)
        return llabs(step) <= LINE_BYTES ? STRIDE_NEAR : STRIDE_CONSTANT;
    /* One instruction may go back and forth between several streams, as a sparse product's does. */
    const bool continues =
        llabs(step) <= 2 * LINE_BYTES || holds(l1, line - 1) || holds(l1, line + 1);
    return continues ? STRIDE_NEAR : STRIDE_SCATTERED;
}

static inline unsigned count_ones(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (unsigned)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

static uint32_t miss_l1(struct batch *batch, struct site_counts *site, line_number line,
                        enum stride stride)
{
    struct core *core = batch->core;
    const uint32_t slot = lru_fill(&batch->l1, line & (batch->l1.sets - 1), line);
    const bool was_empty = batch->l1.states[slot] == LINE_UNSURE;
    bool missed_l2;

    site->levels[LEVEL_L2].filled[stride]++;
    site->levels[LEVEL_L2].unsure_filled += was_empty;
    struct site_counts *fetcher = &batch->counts->sites[core->fetchers[slot]];
    if (!was_empty && fetcher->events) {
        fetcher->evicted_lines++;
        fetcher->used_bytes += count_ones(core->used[slot]);
    }
    core->used[slot] = 0;
    core->fetchers[slot] = (uint16_t)(site - batch->counts->sites);

    read_line(&batch->l2, line & (batch->l2.sets - 1), line, &site->levels[LEVEL_L3], stride,
              &missed_l2);
    if (is_sampled(line))
        fetch_sampled(batch, site, line, stride, missed_l2);
    return slot;
}

/* The part of an access that lies in one line. */
static inline void access_line(struct batch *batch, struct site_counts *site, uint64_t address,
                               line_number line, uint64_t bytes)
{
    struct lru *l1 = &batch->l1;
    const int found = lru_find(l1, line & (l1->sets - 1), line);
    if (found >= 0)
        lru_touch(l1, (uint32_t)found);
    const uint32_t slot = found >= 0
                              ? (uint32_t)found
                              : miss_l1(batch, site, line, classify_step(l1, site, address, line));

    site->slot = slot;
    batch->core->used[slot] |= bytes;
    if (site->kind != SITE_LOAD && l1->states[slot] != LINE_DIRTY)
        write_line(batch, site, line, slot);
}

static void access_lines(struct batch *batch, struct site_counts *site, uint64_t address)
{
    const uint64_t end = address + site->bytes;
    uint64_t at = address, bytes = site->byte_mask << address % LINE_BYTES;
    site->split_accesses += address % LINE_BYTES + site->bytes > LINE_BYTES;
    for (;;) {
        access_line(batch, site, address, (line_number)(at / LINE_BYTES), bytes);
        at = (at | (LINE_BYTES - 1)) + 1;
        if (at >= end)
            return;
        bytes = byte_mask_of((unsigned)(end - at));
    }
}

static void remove_line(struct lru *cache, uint32_t set, line_number line)
{
    const int slot = lru_find(cache, set, line);
    if (slot >= 0)
        cache->lines[slot] = REMOVED;
}

/* The bytes go straight to DRAM, and the caches give up their copies of the line. */
static void store_past_caches(struct batch *batch, const struct site_counts *site, uint64_t address)
{
    const line_number line = (line_number)(address / LINE_BYTES);
    struct lru *l3 = batch->core->caches[LEVEL_L3];
    if (address / LINE_BYTES == site->address / LINE_BYTES)
        return;
    remove_line(&batch->l1, line & (batch->l1.sets - 1), line);
    remove_line(&batch->l2, line & (batch->l2.sets - 1), line);
    if (l3 && is_sampled(line))
        remove_line(l3, l3_set(l3, line), line);
}

static inline void follow_branch(struct batch *batch, struct site_counts *site, uint64_t taken)
{
    site->streak = taken == site->address ? site->streak + 1 : 0;
    if (site->streak < SETTLED_STREAK)
        site->mispredictions +=
            predictor_misses(batch->hierarchy->predictor, &batch->core->branch_history,
                             (unsigned)(site - batch->counts->sites), taken);
}

__attribute__((noinline)) static void take_event(struct batch *batch, uint64_t event)
{
    struct site_counts *site = counts_take(batch->counts, event);
    const uint64_t value = event_value(event);

    if (site->kind == SITE_BRANCH)
        follow_branch(batch, site, value);
    else if (site->kind == SITE_NONTEMPORAL_STORE)
        store_past_caches(batch, site, value);
    else
        access_lines(batch, site, value);
    site->address = value;
}

void hierarchy_run(struct hierarchy *hierarchy, struct counts *counts, unsigned core_number,
                   const uint64_t *events, size_t count)
{
    struct core *core = &hierarchy->cores.items[core_number];
    if (!core->used)
        make_caches(hierarchy, core);
    struct batch batch = { hierarchy, counts, core, *core->caches[LEVEL_L1],
                           *core->caches[LEVEL_L2] };
    struct site_counts *const sites = counts->sites;
    const line_number *const lines = batch.l1.lines;
    const uint8_t *const states = batch.l1.states;
    const uint32_t slot_mask = batch.l1.sets * MOST_WAYS - 1;
    uint64_t *const used = core->used;

    counts->now += (uint32_t)count;
    for (const uint64_t *event = events; event < events + count; event++) {
        struct site_counts *site = &sites[event_site(*event)];
        const uint64_t address = event_value(*event);
        const uint32_t slot = site->slot & slot_mask, offset = address % LINE_BYTES;

        /* Most events are for the line that their site used last. They leave the order of use
         * alone, which costs a line that never changes one miss for each time that L1 is filled. */
        if (offset < site->fitting_offsets && lines[slot] == (line_number)(address / LINE_BYTES) &&
            (site->kind == SITE_LOAD || states[slot] == LINE_DIRTY)) {
            site->events++;
            site->repeats += address == site->address;
            site->address = address;
            used[slot] |= site->byte_mask << offset;
        } else {
            take_event(&batch, *event);
        }
    }
}
