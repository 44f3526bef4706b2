/* Takes one round of samples: a millisecond or two in which a whole team runs one workload. */
#ifndef MEASURE_ROUND_H
#define MEASURE_ROUND_H

#include "measure/runner.h"

struct round_plan {
    const struct team *team;
    const struct arena *arena; /* for a memory workload */
    struct workload workload;
    double warm_seconds;
    size_t samples; /* at least this many on each thread */
    bool checks;    /* validate the kernel afterwards */
    bool waits;     /* go on for some milliseconds until there are samples from an unshared core */
    /* The threads may be sharing cores with each other, for all that is known so far. */
    bool may_share_cores;
};

/* Gives a reading for each thread, for g_free; or nullptr after a failure. */
struct reading *round_run(const struct round_plan *plan, struct error *err);

/* How long it would take if each thread moved memory at that rate. */
double round_seconds(const struct round_plan *plan, double bytes_per_second);

#endif
