/* Follows one run as the agent's records come in: it puts each sample's time where it belongs, and
 * orders copies of the functions that need them. Its memory does not grow with the run's length. */
#ifndef PROFILE_RECORDING_H
#define PROFILE_RECORDING_H

#include "profile/timeline.h"
#include "profile/windows.h"

/* A region's CPU time inside a marker, and the part of it in which the region had no counters. */
struct marked_time {
    double seconds, uncounted_seconds;
};

/* One thread's use of one marker. A main thread's has the samples of all its process's threads. */
struct thread_mark {
    const struct mark_totals *totals;
    uint32_t thread;
    GHashTable *own, *others; /* a struct marked_time for each struct part */
};

struct recording {
    struct server server;
    struct code *code;
    struct windows *windows; /* nullptr without a cache simulation */
    bool spares_libraries;   /* only programs get copies */
    struct timeline timeline;
    GHashTable *processes, *threads, *thread_kinds, *ordered;
    GRand *random;

    int samples;
    double waiting_seconds, preempted_seconds; /* CPU time, over all threads */
    double profilers_seconds;                  /* likewise: what tracing and the agent took */
    double untraced_window_seconds;            /* likewise: other work during windows */
    double planning_seconds;                   /* for which the program waited at its start */
    GHashTable *marks; /* a struct thread_mark for the place of each one's totals */
};

/* `counts` is false for a run that is only timed. The recording adds to `code`. */
struct recording *recording_new(struct code *code, bool counts, struct error *err);
void recording_free(struct recording *recording); /* accepts nullptr */

/* Deals with what the agent has sent. If that is nothing, it waits for a moment or for a signal. */
void recording_follow(struct recording *recording);

/* Call once the run has ended. */
void recording_finish(struct recording *recording);

#endif
