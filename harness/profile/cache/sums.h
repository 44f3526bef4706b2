/* Keeps what each window counted for one site, apart by how warm the model was, and makes the best
 * tally that this allows. */
#ifndef PROFILE_CACHE_SUMS_H
#define PROFILE_CACHE_SUMS_H

#include "profile/cache/counts.h"

/* Which caches of the model had been filled, so that their misses are real ones. */
enum warmth { COLD, WARM_BUT_FOR_L3, WARM };

struct site_sums;

/* Adds one segment's counts. `*site` starts as nullptr, and the windows must come in order. */
void site_sums_add(struct site_sums **site, const struct site_counts *counts, unsigned window,
                   enum warmth warmth);

/* These three accept nullptr, for a site that never ran. */

/* The tally of the latest window, without its cold segments. */
struct site_tally site_sums_of_window(const struct site_sums *site, unsigned window);

/* The tally of all windows, each with its entry in `weights`. */
struct site_tally site_sums_of_run(const struct site_sums *site, const double *weights);

void site_sums_free(struct site_sums *site);

#endif
