/* One thread's side of a measurement: runs a kernel in samples of a chosen length. */
#ifndef MEASURE_RUNNER_H
#define MEASURE_RUNNER_H

#include "judge/round.h"
#include "measure/arena.h"
#include "measure/probe.h"

struct runner {
    struct workload workload;
    struct probe probe;
    struct member_memory *region;
    char *arrays;               /* where the first starts */
    size_t array_stride;        /* from one array to the next */
    size_t piece_bytes, pieces; /* of each array; a sample may cover only some of them */
    uint64_t amount;            /* steps, passes or pieces in a sample */
    double best_unit_seconds;   /* for one of those */
    struct registers in, out;
};

/* `arena` may be nullptr unless the workload has arrays. */
void runner_start(struct runner *runner, const struct workload *workload, const struct team *team,
                  size_t thread, const struct arena *arena);

/* Runs once, and adjusts the amount towards the length of a sample. Gives the work done. */
double runner_warm(struct runner *runner);

/* Prepares the woven clock probe, if this core and workload need it. Call when warm. */
void runner_weave(struct runner *runner, const struct team *team, size_t thread);

/* `probe` asks for the clock just after the sample: by the woven probe, or else by a bare chain. */
struct sample runner_sample(struct runner *runner, bool probe);

/* Runs for about that long without reading the timer. Gives the work done. */
double runner_run_for(struct runner *runner, double seconds);

/* How long a sample would take if the thread moved memory at that rate. */
double runner_sample_seconds(const struct workload *workload, const struct member *member,
                             double bytes_per_second);

/* The bytes in all arrays of a memory workload on that thread. */
size_t runner_working_set(const struct workload *workload, const struct member *member);

/* Checks the kernel against its reference, on this runner's own arrays. */
bool runner_check(struct runner *runner);

/* Fills in the error for a failed check, and is false. */
bool runner_check_failed(const struct workload *workload, struct error *err);

#endif
