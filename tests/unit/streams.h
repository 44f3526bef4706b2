/* Made-up traces for the cache simulation, on a machine with L1 48 KiB, L2 1 MiB and L3 32 MiB. */
#ifndef TESTS_STREAMS_H
#define TESTS_STREAMS_H

#include "profile/cache/simulation.h"

enum { BATCH = 4096, MOST_THREADS = 2, MIB = 1 << 20 };
enum { LOAD_A, LOAD_B, LOAD_C, LOAD_D, STORE, UPDATE, STREAMING_STORE, BRANCH, WIDE_LOAD, SITES };
static const struct site sites[SITES] = {
    { SITE_LOAD, 8 },
    { SITE_LOAD, 8 },
    { SITE_LOAD, 8 },
    { SITE_LOAD, 8 },
    { SITE_STORE, 8 },
    { SITE_UPDATE, 8 },
    { SITE_NONTEMPORAL_STORE, 8 },
    { SITE_BRANCH, 0 },
    { SITE_LOAD, 64 },
};

/* Writes the events of one pass of a loop, and returns how many they are. */
typedef int loop_body(uint64_t pass, int thread, uint64_t *events);

/* The event for an element of one of several arrays of doubles, which lie far apart. */
static inline uint64_t element(unsigned site, uint64_t array, uint64_t index)
{
    return (uint64_t)site << EVENT_VALUE_BITS | ((array + 1) * (4096ULL * MIB + 4288) + 8 * index);
}

static inline uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static inline struct simulation *simulation_of(size_t l3_bytes, int sharing_processes)
{
    struct cpu cpus[MOST_THREADS];
    for (int n = 0; n < MOST_THREADS; n++)
        cpus[n] = (struct cpu){ .number = n,
                                .cache = { n, n, 0 },
                                .cache_bytes = { 48 << 10, MIB, l3_bytes } };
    return simulation_new(&(struct topology){ .cpus = { cpus, MOST_THREADS } }, sites,
                          sharing_processes);
}

/* Feeds one window until it has had enough, or `most_passes` are done. Returns the passes. */
static inline uint64_t run_window(struct simulation *simulation, loop_body *body, int threads,
                                  uint64_t most_passes)
{
    uint64_t events[BATCH + SITES], passes[MOST_THREADS] = {};
    enum window_state state = WINDOW_WARMING;

    simulation_begin_window(simulation);
    while (state != WINDOW_ENOUGH && passes[0] < most_passes)
        for (int thread = 0; thread < threads; thread++) {
            size_t count = 0;
            while (count < BATCH)
                count += (size_t)body(passes[thread]++, thread, events + count);
            state = simulation_feed(simulation, (unsigned)thread, thread, events, count);
        }
    simulation_end_window(simulation);
    return passes[0];
}

#endif
