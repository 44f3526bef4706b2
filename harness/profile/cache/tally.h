/* What the simulation saw of one site, or of several together. Only the ratios between the members
 * mean anything: a caller scales them to the number of times that the site really ran. */
#ifndef PROFILE_CACHE_TALLY_H
#define PROFILE_CACHE_TALLY_H

#include "model/result/rows.h"

/* How an address relates to the one that the same site used before. */
enum stride {
    STRIDE_NEAR,      /* in a line next to one that was just used, which every prefetcher follows */
    STRIDE_CONSTANT,  /* further, by the same step as before */
    STRIDE_SCATTERED, /* neither */
    STRIDE_COUNT
};

/* The lines that moved between one level and the level above it. */
struct level_tally {
    double filled[STRIDE_COUNT];
    double written;        /* charged to the site that made the line dirty */
    double unsure_filled;  /* of those filled, the ones that a warm cache might have held */
    double unsure_written; /* likewise */
    double refetched;      /* of those filled, the ones that the core had fetched before */
};

struct site_tally {
    double accesses, bytes;                 /* an update's bytes count twice */
    double repeated_accesses;               /* those to the same address as the one before */
    double split_accesses;                  /* those that span two lines */
    struct level_tally levels[LEVEL_COUNT]; /* LEVEL_L1 is unused */
    /* Of the lines that it brought into L1: how many left again, and how many of their bytes any
     * site had used by then. */
    double evicted_lines, used_bytes;
    /* Of a sample of those lines: how many the core had not fetched since the loop began and how
     * many it had, and for the latter the events since then, summed. */
    double new_lines, old_lines, events_since_fetch;
    /* Of a sample of its accesses, those to lines that another thread kept writing: to other bytes
     * of the line, or to the same ones. */
    double watched_accesses, falsely_shared, truly_shared;
    double branches, mispredictions;
};

/* Adds `weight` times each member of `part` to `sum`. */
void site_tally_add_scaled(struct site_tally *sum, const struct site_tally *part, double weight);

static inline void site_tally_add(struct site_tally *sum, const struct site_tally *part)
{
    site_tally_add_scaled(sum, part, 1);
}

static inline double level_tally_filled(const struct level_tally *level)
{
    return level->filled[STRIDE_NEAR] + level->filled[STRIDE_CONSTANT] +
           level->filled[STRIDE_SCATTERED];
}

/* The lines that moved either way, and those of them that a warm cache might have saved. */
static inline double level_tally_moved(const struct level_tally *level)
{
    return level_tally_filled(level) + level->written;
}

static inline double level_tally_unsure(const struct level_tally *level)
{
    return level->unsure_filled + level->unsure_written;
}

#endif
