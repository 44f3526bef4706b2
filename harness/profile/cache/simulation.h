/* Turns windows of traced events into a tally for each site: its traffic with each level of memory,
 * its use of the lines that it fetches, the lines that it shares, and its mispredictions. */
#ifndef PROFILE_CACHE_SIMULATION_H
#define PROFILE_CACHE_SIMULATION_H

#include "model/topology.h"
#include "profile/cache/tally.h"
#include "profile/trace.h"

enum window_state {
    WINDOW_WARMING,  /* many misses may be due to the model's having started empty */
    WINDOW_COUNTING, /* few can be, so the events count */
    WINDOW_ENOUGH,   /* the figures have levelled off, or never will; more events do no harm */
};

/* nullptr if the topology lacks the sizes of its caches. `sites` is read when an event first names
 * a site, so it may gain entries later but must not move. `sharing_processes` is the number of
 * processes that share an L3 without being simulated together, or 1. */
struct simulation *simulation_new(const struct topology *topology, const struct site *sites,
                                  int sharing_processes);
void simulation_free(struct simulation *simulation); /* accepts nullptr */

/* Empties the caches. */
void simulation_begin_window(struct simulation *simulation);

/* Takes the next events of a thread that ran on `cpu`, the operating system's number. Threads take
 * turns with batches of about 4096 events. */
enum window_state simulation_feed(struct simulation *simulation, unsigned thread, int cpu,
                                  const uint64_t *events, size_t count);

void simulation_end_window(struct simulation *simulation);

/* The number of windows that have begun. */
unsigned simulation_windows(const struct simulation *simulation);

/* What the latest window saw of a site while L1 and L2 were warm; all zero if nothing. */
struct site_tally simulation_last_window(const struct simulation *simulation, unsigned site);

/* The sum over all windows, each with its entry in `weights`; all zero for a site that none saw.
 * For a site that ran only while the model was warming, the unsure lines are many, and give a
 * range. */
struct site_tally simulation_tally(const struct simulation *simulation, unsigned site,
                                   const double *weights);

#endif
