/* A model of a machine's caches, shared between CPUs as the real ones are. They replace the least
 * recently used line, fetch a line before they write to it, and write dirty lines back. */
#ifndef PROFILE_CACHE_HIERARCHY_H
#define PROFILE_CACHE_HIERARCHY_H

#include "model/topology.h"
#include "profile/cache/counts.h"
#include "profile/cache/lru.h"

/* One set of L3 in so many is simulated. */
enum { L3_SAMPLING = 16 };

/* nullptr unless the sizes of L1 and L2 are known. Each L3 is cut to one process's share. */
struct hierarchy *hierarchy_new(const struct topology *topology, int sharing_processes);
void hierarchy_free(struct hierarchy *hierarchy);

void hierarchy_empty(struct hierarchy *hierarchy);

/* A number that the CPUs which share an L1 have in common. An unknown CPU stands for a known one.
 */
unsigned hierarchy_core_of(const struct hierarchy *hierarchy, int cpu);

/* 0 if there is no L3. */
size_t hierarchy_l3_bytes(const struct hierarchy *hierarchy);

/* Runs one thread's events through its core's caches and the branch predictor. */
void hierarchy_run(struct hierarchy *hierarchy, struct counts *counts, unsigned core,
                   const uint64_t *events, size_t count);

#endif
