/* A window is judged in segments. A segment is warm if few of its misses could be due to the empty
 * start. L1 and L2 get warm long before L3 does, so that is judged for each level. */
#include "profile/cache/simulation.h"

#include "profile/cache/hierarchy.h"
#include "profile/cache/sharing.h"
#include "profile/cache/sums.h"

#include <math.h>
#include <sys/mman.h>

enum {
    SEGMENT_EVENTS = 1 << 18,
    /* A window has had enough after this many warm events in a row, and half as many as it took to
     * warm. A loop that misses often needs fewer events, so a miss counts as several. */
    ENOUGH_EVENTS = 1 << 21,
    EVENTS_PER_MISS = 4,
    MOST_EVENTS = 96 << 20,
    /* Three or more streams from DRAM may be the rows of a stencil, each fetched several times. To
     * see that, one window goes on until it has read L3's size so many times. */
    STENCIL_STREAMS = 3,
    L3_SIZES_FOR_REUSE = 6,
    MOST_EVENTS_FOR_REUSE = 32 << 20,
};
/* A segment is warm if, at each level, its unsure lines are below one of these shares: of the lines
 * that it filled, or of the bytes that it accessed. */
constexpr double UNSURE_OF_FILLED = 0.03;
constexpr double UNSURE_OF_ACCESSED = 0.004;

struct simulation {
    struct hierarchy *hierarchy;
    struct sharing *sharing;
    struct counts counts;
    struct site_sums *sums[SITE_LIMIT]; /* nullptr until the site has run */
    uint16_t active[SITE_LIMIT];
    unsigned windows; /* that have begun */
    size_t segment_events, window_events;
    double warm_events, warm_misses; /* since the last cold segment */
    double dram_bytes;               /* read in this window */
    bool has_looked_for_reuse;
    enum window_state state;
};

constexpr size_t COUNTS_BYTES = SITE_LIMIT * sizeof(struct site_counts);

struct simulation *simulation_new(const struct topology *topology, const struct site *sites,
                                  int sharing_processes)
{
    /* Mapped, so that it is aligned and only the pages of sites that run take memory. */
    void *counts =
        mmap(nullptr, COUNTS_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (counts == MAP_FAILED)
        return nullptr;
    struct simulation *simulation = g_new0(struct simulation, 1);
    simulation->counts = (struct counts){ counts, simulation->active, .descriptions = sites };
    simulation->sharing = sharing_new();
    simulation->hierarchy = hierarchy_new(topology, sharing_processes);
    if (simulation->hierarchy)
        return simulation;
    simulation_free(simulation);
    return nullptr;
}

void simulation_free(struct simulation *simulation)
{
    if (!simulation)
        return;
    for (size_t site = 0; site < SITE_LIMIT; site++)
        site_sums_free(simulation->sums[site]);
    if (simulation->hierarchy)
        hierarchy_free(simulation->hierarchy);
    munmap(simulation->counts.sites, COUNTS_BYTES);
    g_free(simulation->sharing);
    g_free(simulation);
}

void simulation_begin_window(struct simulation *simulation)
{
    hierarchy_empty(simulation->hierarchy);
    simulation->windows++;
    simulation->window_events = 0;
    simulation->dram_bytes = 0;
    simulation->counts.now = 0;
    simulation->counts.segment += 2;
    simulation->warm_events = simulation->warm_misses = 0;
    simulation->state = WINDOW_WARMING;
}

/* Also gives the segment's misses of L1. */
static enum warmth warmth_of_segment(const struct counts *counts, double *misses)
{
    double filled[LEVEL_COUNT] = {}, unsure[LEVEL_COUNT] = {}, accessed_lines = 0;
    for (size_t i = 0; i < counts->active_count; i++) {
        const struct site_counts *site = &counts->sites[counts->active[i]];
        if (site->kind != SITE_BRANCH)
            accessed_lines += (double)site->events * site->bytes / LINE_BYTES;
        for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
            for (int stride = 0; stride < STRIDE_COUNT; stride++)
                filled[level] += site->levels[level].filled[stride];
            unsure[level] += site->levels[level].unsure_filled;
        }
    }
    *misses = filled[LEVEL_L2];
    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++)
        if (unsure[level] > UNSURE_OF_FILLED * filled[level] &&
            unsure[level] * (level == LEVEL_DRAM ? L3_SAMPLING : 1) >
                UNSURE_OF_ACCESSED * accessed_lines)
            return level == LEVEL_DRAM ? WARM_BUT_FOR_L3 : COLD;
    return WARM;
}

static bool is_looking_for_reuse(struct simulation *simulation)
{
    const struct counts *counts = &simulation->counts;
    double lines = 0;
    int streams = 0;

    for (size_t i = 0; i < counts->active_count; i++)
        lines += counts->sites[counts->active[i]].levels[LEVEL_DRAM].filled[STRIDE_NEAR];
    for (size_t i = 0; i < counts->active_count; i++) {
        const struct site_counts *site = &counts->sites[counts->active[i]];
        streams +=
            site->kind == SITE_LOAD && site->levels[LEVEL_DRAM].filled[STRIDE_NEAR] > 0.1 * lines;
    }
    simulation->dram_bytes += lines * L3_SAMPLING * LINE_BYTES;
    if (streams < STENCIL_STREAMS || simulation->has_looked_for_reuse)
        return false;
    simulation->has_looked_for_reuse =
        simulation->dram_bytes >=
            L3_SIZES_FOR_REUSE * (double)hierarchy_l3_bytes(simulation->hierarchy) ||
        simulation->window_events >= MOST_EVENTS_FOR_REUSE;
    return !simulation->has_looked_for_reuse;
}

static void end_segment(struct simulation *simulation)
{
    struct counts *counts = &simulation->counts;
    double misses;
    const enum warmth warmth = warmth_of_segment(counts, &misses);
    const bool is_warm = warmth == WARM;
    const bool must_go_on = is_looking_for_reuse(simulation);

    for (size_t i = 0; i < counts->active_count; i++) {
        struct site_counts *site = &counts->sites[counts->active[i]];
        site_sums_add(&simulation->sums[counts->active[i]], site, simulation->windows - 1, warmth);
        *site = (struct site_counts){ .address = site->address,
                                      .slot = site->slot,
                                      .streak = site->streak,
                                      .step = site->step,
                                      .last_segment = site->last_segment,
                                      .running_since = site->running_since };
    }
    counts->active_count = 0;
    counts->segment++;

    const double events = (double)simulation->segment_events;
    simulation->window_events += simulation->segment_events;
    simulation->segment_events = 0;
    simulation->warm_events = is_warm ? simulation->warm_events + events : 0;
    simulation->warm_misses = is_warm ? simulation->warm_misses + misses : 0;
    const bool has_levelled_off =
        !must_go_on &&
        simulation->warm_events + EVENTS_PER_MISS * simulation->warm_misses >= ENOUGH_EVENTS &&
        3 * simulation->warm_events >= (double)simulation->window_events;
    simulation->state = has_levelled_off || simulation->window_events >= MOST_EVENTS ? WINDOW_ENOUGH
                        : is_warm ? WINDOW_COUNTING
                                  : WINDOW_WARMING;
}

enum window_state simulation_feed(struct simulation *simulation, unsigned thread, int cpu,
                                  const uint64_t *events, size_t count)
{
    const unsigned core = hierarchy_core_of(simulation->hierarchy, cpu);
    hierarchy_run(simulation->hierarchy, &simulation->counts, core, events, count);
    sharing_watch(simulation->sharing, &simulation->counts, thread, core, events, count);
    simulation->segment_events += count;
    if (simulation->segment_events >= SEGMENT_EVENTS)
        end_segment(simulation);
    return simulation->state;
}

void simulation_end_window(struct simulation *simulation) { end_segment(simulation); }

/* Gives the levels the meaning that they have on this machine, and for this kind of site. */
static struct site_tally finish(const struct simulation *simulation, unsigned site,
                                struct site_tally tally)
{
    if (hierarchy_l3_bytes(simulation->hierarchy) == 0) {
        tally.levels[LEVEL_DRAM] = tally.levels[LEVEL_L3];
        tally.levels[LEVEL_L3] = (struct level_tally){};
    }
    if (simulation->counts.descriptions[site].kind == SITE_NONTEMPORAL_STORE)
        tally.levels[LEVEL_DRAM].written = tally.bytes / LINE_BYTES;
    return tally;
}

unsigned simulation_windows(const struct simulation *simulation) { return simulation->windows; }

struct site_tally simulation_last_window(const struct simulation *simulation, unsigned site)
{
    return finish(simulation, site,
                  site_sums_of_window(simulation->sums[site], simulation->windows - 1));
}

struct site_tally simulation_tally(const struct simulation *simulation, unsigned site,
                                   const double *weights)
{
    return finish(simulation, site, site_sums_of_run(simulation->sums[site], weights));
}
