#include "profile/cache/sums.h"

#include "model/list.h"

#include <string.h>

/* Each segment that is not warm counts this much less than the next, which is closer to being warm.
 */
constexpr double COLD_DECAY = 0.85;
/* Those segments serve only if the warm ones saw less than this share of what they did. */
constexpr double TOO_LITTLE = 0.1;

/* DRAM's lines are those of the simulated sets of L3, until tally_of() scales them. */
struct sums {
    struct site_tally tally;
    double sampled_reads, sampled_writes;
};

struct window_sums {
    unsigned window;
    struct sums warm;
    struct sums upper; /* of the segments in which L1 and L2 were warm, whether or not L3 was */
};

struct site_sums {
    LIST(struct window_sums) windows;
    struct sums cold;
};

static struct sums sums_of(const struct site_counts *site)
{
    const bool is_branch = site->kind == SITE_BRANCH;
    const double accesses = is_branch ? 0 : site->events;
    struct sums sums = {
        .tally = { .accesses = accesses,
                   .bytes = accesses * site->bytes * (site->kind == SITE_UPDATE ? 2 : 1),
                   .repeated_accesses = site->repeats,
                   .split_accesses = site->split_accesses,
                   .evicted_lines = site->evicted_lines,
                   .used_bytes = site->used_bytes,
                   .new_lines = site->new_lines,
                   .old_lines = site->old_lines,
                   .events_since_fetch = (double)site->events_since_fetch,
                   .watched_accesses = site->watched_accesses,
                   .falsely_shared = site->falsely_shared,
                   .truly_shared = site->truly_shared,
                   .branches = is_branch ? site->events : 0,
                   .mispredictions = site->mispredictions },
        .sampled_reads = site->sampled_reads,
        .sampled_writes = site->sampled_writes,
    };
    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        const struct level_counts *from = &site->levels[level];
        sums.tally.levels[level] = (struct level_tally){
            .filled = { from->filled[0], from->filled[1], from->filled[2] },
            .written = from->written,
            .unsure_filled = from->unsure_filled,
            .unsure_written = from->unsure_written,
            .refetched = from->refetched,
        };
    }
    return sums;
}

static void add_sums(struct sums *sum, const struct sums *part, double weight)
{
    site_tally_add_scaled(&sum->tally, &part->tally, weight);
    sum->sampled_reads += weight * part->sampled_reads;
    sum->sampled_writes += weight * part->sampled_writes;
}

static struct window_sums *find_window(const struct site_sums *site, unsigned window)
{
    struct window_sums *last =
        site->windows.count ? &site->windows.items[site->windows.count - 1] : nullptr;
    return last && last->window == window ? last : nullptr;
}

void site_sums_add(struct site_sums **site, const struct site_counts *counts, unsigned window,
                   enum warmth warmth)
{
    struct sums segment = sums_of(counts);

    if (!*site)
        *site = g_new0(struct site_sums, 1);
    if (warmth != COLD) {
        struct window_sums *sums = find_window(*site, window);
        if (!sums)
            (sums = LIST_ADD((*site)->windows))->window = window;
        add_sums(&sums->upper, &segment, 1);
        add_sums(&sums->warm, &segment, warmth == WARM);
    }
    if (warmth != WARM) {
        add_sums(&segment, &(*site)->cold, COLD_DECAY);
        (*site)->cold = segment;
    }
}

/* What the simulated sets of L3 did with their share of the requests, the others did too. */
static void scale_to_all_sets(struct sums *sums)
{
    const struct level_tally *l3 = &sums->tally.levels[LEVEL_L3];
    struct level_tally *dram = &sums->tally.levels[LEVEL_DRAM];
    const double reads = level_tally_filled(l3);

    if (sums->sampled_reads > 0) {
        const double scale = reads / sums->sampled_reads;
        for (int stride = 0; stride < STRIDE_COUNT; stride++)
            dram->filled[stride] *= scale;
        dram->unsure_filled *= scale;
    } else {
        memcpy(dram->filled, l3->filled, sizeof dram->filled);
        dram->unsure_filled = reads;
    }
    if (sums->sampled_writes > 0) {
        dram->written *= l3->written / sums->sampled_writes;
        dram->unsure_written *= l3->written / sums->sampled_writes;
    } else {
        dram->written = dram->unsure_written = l3->written;
    }
}

static struct site_tally tally_of(struct sums sums)
{
    struct site_tally *tally = &sums.tally;
    const double sampled_lines = tally->new_lines + tally->old_lines;
    const double lines_per_sample =
        sampled_lines > 0 ? level_tally_filled(&tally->levels[LEVEL_L2]) / sampled_lines : 0;

    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++)
        tally->levels[level].refetched *= lines_per_sample;
    scale_to_all_sets(&sums);
    return *tally;
}

struct site_tally site_sums_of_window(const struct site_sums *site, unsigned window)
{
    const struct window_sums *found = site ? find_window(site, window) : nullptr;
    if (!found)
        return (struct site_tally){};
    struct sums sums = found->upper;
    sums.tally.levels[LEVEL_DRAM] = found->warm.tally.levels[LEVEL_DRAM];
    sums.sampled_reads = found->warm.sampled_reads;
    sums.sampled_writes = found->warm.sampled_writes;
    return tally_of(sums);
}

static double events_of(const struct sums *sums)
{
    return sums->tally.accesses + sums->tally.branches;
}

/* Many windows end before L3 is warm. They still tell how many lines L1 and L2 miss. */
static void take_upper_levels(const struct sums *upper, struct site_tally *tally)
{
    struct site_tally scaled = {};

    site_tally_add_scaled(&scaled, &upper->tally, tally->accesses / upper->tally.accesses);
    for (enum level level = LEVEL_L2; level < LEVEL_DRAM; level++) {
        scaled.levels[level].refetched = tally->levels[level].refetched;
        tally->levels[level] = scaled.levels[level];
    }
}

/* Only a long window sees a line come back after a long time, so the longest speaks for the run. */
static void take_reuse(const struct site_tally *longest, struct site_tally *tally)
{
    struct site_tally scaled = {};

    site_tally_add_scaled(&scaled, longest, tally->accesses / longest->accesses);
    tally->new_lines = scaled.new_lines;
    tally->old_lines = scaled.old_lines;
    tally->events_since_fetch = scaled.events_since_fetch;
    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++)
        tally->levels[level].refetched = scaled.levels[level].refetched;
}

struct site_tally site_sums_of_run(const struct site_sums *site, const double *weights)
{
    struct sums weighted = {}, upper = {}, sums = {};
    double warm_events = 0, upper_events = 0;
    struct site_tally longest = {};

    if (!site)
        return sums.tally;
    EACH (window, site->windows) {
        add_sums(&weighted, &window->warm, weights[window->window]);
        add_sums(&upper, &window->upper, weights[window->window]);
        warm_events += events_of(&window->warm);
        upper_events += events_of(&window->upper);
        longest = window->warm.tally.accesses > longest.accesses ? window->warm.tally : longest;
    }
    /* The weights change the mix of the windows, but not how much was seen. */
    if (events_of(&weighted) > 0)
        add_sums(&sums, &weighted, warm_events / events_of(&weighted));
    if (longest.accesses > 0)
        take_reuse(&longest, &sums.tally);
    if (events_of(&sums) < TOO_LITTLE * events_of(&site->cold)) {
        add_sums(&sums, &site->cold, 1);
    } else if (sums.tally.watched_accesses == 0) {
        sums.tally.watched_accesses = site->cold.tally.watched_accesses;
        sums.tally.falsely_shared = site->cold.tally.falsely_shared;
        sums.tally.truly_shared = site->cold.tally.truly_shared;
    }
    if (upper.tally.accesses > 0 && upper_events >= TOO_LITTLE * events_of(&site->cold))
        take_upper_levels(&upper, &sums.tally);
    return tally_of(sums);
}

void site_sums_free(struct site_sums *site)
{
    if (site)
        g_free(site->windows.items);
    g_free(site);
}
