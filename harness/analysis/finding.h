/* Decides why a loop is no faster, and what removing that cause would gain. */
#ifndef ANALYSIS_FINDING_H
#define ANALYSIS_FINDING_H

#include "analysis/needs.h"

enum loop_cause {
    LOOP_UNKNOWN,
    LOOP_BANDWIDTH,
    LOOP_WASTED_TRAFFIC,
    LOOP_LATENCY,
    LOOP_DEPENDENCY,
    LOOP_DIVIDE,
    LOOP_BRANCHES,
    LOOP_SHORT_TRIPS,
    LOOP_CALLS,
    LOOP_SCALAR,
    LOOP_NARROW,
    LOOP_UNOPTIMISED,
    LOOP_FALSE_SHARING,
    LOOP_IMBALANCE,
    LOOP_COMPUTE,
    LOOP_CAUSE_COUNT
};

/* The names that a saved result uses. */
extern const char *const loop_cause_names[LOOP_CAUSE_COUNT];

/* What keeps a loop from being vectorised, or from using wider vectors, as it stands. */
enum obstacle {
    OBSTACLE_NONE,
    OBSTACLE_CALLS,
    OBSTACLE_INDIRECT,
    OBSTACLE_STRIDES,
    OBSTACLE_RECURRENCE,
    OBSTACLE_BRANCHES,
    OBSTACLE_SMALL_GROUPS, /* only for a loop that has vectors already */
    OBSTACLE_NO_LOOP,      /* it is an outer loop, or no loop at all */
};

/* What a loop's calls cost. */
struct callees {
    const struct region *longest;    /* nullptr if none is known */
    double cpu_seconds, seconds;     /* of all of them */
    bool is_library, is_mathematics; /* the longest is in another module; in libm */
};

struct loop_finding {
    enum loop_cause cause;
    double gain; /* 0 if there is no fix, or its gain cannot be estimated */
    /* If its traffic is not known well, that is only the most, and this is the least; else 0. */
    double least_gain;

    const struct result *result;
    const struct region *region;
    struct limit limit;
    struct needs needs;
    struct callees callees;
    double waiting_seconds; /* of the other threads of its team */
    enum resource resource; /* that decided the cause, or else the one with the largest need */
    bool is_explained;      /* that resource accounts for the time, even if no cause is named */
    bool by_elimination;    /* it could account for the time, and nothing else could */
    bool may_fault;         /* page faults could account for the time */
    enum level level;       /* where the cause is in memory */
    enum obstacle obstacle;
};

/* The result must have its costs, and the region its evidence. */
struct loop_finding finding_of(const struct result *result, const struct region *region);

/* Whether nearly all of its divides and square roots are divides by a number that does not change.
 */
bool finding_divisors_are_invariant(const struct loop_evidence *evidence);

/* Whether nothing that was seen keeps the loop from using wider vectors than it does. */
bool finding_can_widen(const struct loop_finding *finding);

/* Whether much of the chain is the storing and reloading of its running value. */
bool finding_chain_is_in_memory(const struct loop_finding *finding);

/* Whether the chain only adds things up, so that its order could be changed. */
bool finding_chain_is_sum(const struct chain *chain);

#endif
