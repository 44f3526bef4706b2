/* How often each of a function's instructions ran, and what the counters cost it. */
#ifndef PROFILE_EXECUTIONS_H
#define PROFILE_EXECUTIONS_H

#include "profile/cache/tally.h"
#include "profile/code.h"

struct loop_counts {
    double iterations, entries;
    /* Instructions: all of the run's, and those of them that ran in trace windows. */
    double instructions, traced_instructions;
    double added_instructions; /* by the counting copy */
    double busiest_counter;    /* the most additions to any one of its counters in memory */
    double counted_share;      /* of its time; the counts are scaled up for the rest */

    /* These, and the tallies, are filled in from the trace windows. history.h explains them. */
    double traffic_variation[LEVEL_COUNT];
    bool changed_unseen;
};

struct executions {
    double *times; /* for each instruction; for a string instruction, its repetitions */
    struct site_tally **tallies; /* for each instruction, or nullptr where it has no site */
    size_t count;
    struct loop_counts *loops;
};

/* `totals` is nullptr if nothing was counted. */
struct executions executions_of(const struct unit *unit, const uint64_t *totals);
void executions_free(struct executions *executions);

#endif
