/* The default measurement: every selected kernel in short samples, by the method in
 * docs/method.md. */
#ifndef MEASURE_BURST_H
#define MEASURE_BURST_H

#include "measure/arena.h"
#include "measure/tasks.h"
#include "measure/workers.h"

struct burst {
    const struct control *control;
    struct selection selection;
    double progress_from, progress_to;
    /* If not nullptr, takes the clocks under the roof kernel. */
    struct chip *chip;
    /* Set if something selected was left out. The result's warnings say what, and why. */
    bool incomplete;
};

/* Adds one team's rows to the result. */
bool burst_measure(struct burst *burst, const struct team *team, struct result *result,
                   struct error *err);

/* Opens an arena for DRAM, and finds the fastest variant of the selected memory kernels. The
 * caller closes the arena, even after a failure. */
bool burst_fastest(struct burst *burst, const struct team *team, struct arena *arena,
                   struct workload *fastest, struct error *err);

#endif
