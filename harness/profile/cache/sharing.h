/* Finds the accesses to cache lines that another thread, on another core, keeps writing. The
 * threads' events are not in their true order, so this counts accesses that can move a line between
 * cores, not the moves. */
#ifndef PROFILE_CACHE_SHARING_H
#define PROFILE_CACHE_SHARING_H

#include "profile/cache/counts.h"

struct sharing *sharing_new(void); /* g_free releases it */

/* Looks at a batch of events that `counts` has already taken, if it falls into a watched round. A
 * round ends when a thread comes up for the second time. */
void sharing_watch(struct sharing *sharing, struct counts *counts, unsigned thread, unsigned core,
                   const uint64_t *events, size_t count);

#endif
