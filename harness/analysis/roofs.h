/* The roofs of one team at one precision. Everything points into the result. */
#ifndef ANALYSIS_ROOFS_H
#define ANALYSIS_ROOFS_H

#include "model/error.h"
#include "model/result.h"

/* Which roofs are wanted. */
struct view {
    int precision; /* an enum precision, or -1 for the first that was measured */
    int threads;   /* 0 for all cores */
};
#define VIEW_DEFAULT ((struct view){ .precision = -1 })

struct roofs {
    const struct result *result;
    const struct conditions *team;
    enum precision precision;
    const struct compute_row *compute;            /* "the" compute roof; may be nullptr */
    const struct memory_row *memory[LEVEL_COUNT]; /* the fastest kernel at each level, or nullptr */
};

typedef LIST(const struct conditions *) team_rows;

/* False for a result whose few rows only serve a verdict or a peak. */
bool roofs_are_the_point(const struct result *result);

/* One row's conditions for each team, in the order measured, without the per-core ones. */
team_rows roofs_teams(const struct result *result);

/* Fails if the result has no such rows, and says which it has. */
bool roofs_select(const struct result *result, struct view view, struct roofs *roofs,
                  struct error *err);

struct roofs roofs_of_team(const struct result *result, const struct conditions *team,
                           enum precision precision);

/* The fastest row of that operation with at most `vector_bits` (0 for any); nullptr if none. */
const struct compute_row *roofs_compute_row(const struct roofs *roofs, enum op op, int vector_bits);

/* The FMA+add row if it is clearly above the compute roof, as on a core with separate adders;
 * otherwise nullptr. */
const struct compute_row *roofs_above_fma(const struct roofs *roofs);

/* The FMA row, or what stands in for it, with at most `vector_bits` (0 for any). */
const struct compute_row *roofs_ceiling(const struct roofs *roofs, int vector_bits);

/* The fastest row of that kernel, among those with ordinary stores unless `any_stores`. */
const struct memory_row *roofs_memory_row(const struct roofs *roofs, enum level level,
                                          enum pattern kernel, bool any_stores);

/* The last level that was measured; nullptr if none. */
const struct memory_row *roofs_slowest(const struct roofs *roofs);

/* Whether the bytes that the kernel's instructions move are also its traffic. An ordinary store to
 * a line that was not just read makes most chips fetch that line first. */
bool roofs_counts_its_traffic(const struct memory_row *row);

/* Those roofs with the slopes beyond L1 taken from kernels whose bytes equal their traffic. */
struct roofs roofs_for_traffic(struct roofs roofs);

/* Each gives a result a roof that was typed or calculated, not measured. */
void roofs_add_ceiling(struct result *result, const char *name, enum precision precision,
                       double flops_per_second);
void roofs_add_slope(struct result *result, const char *name, enum level level,
                     double bytes_per_second);

/* Replaces a result's measured rows by its theoretical peaks. */
void roofs_from_peaks(struct result *result);

/* The theoretical peak of the compute roof's cores at that kind of clock; 0 if it is unknown.
 * `clock_hz` gets the clock, or 0 for a chip whose cores have different ones. */
double roofs_peak(const struct roofs *roofs, enum clock_kind clock, double *clock_hz);

/* As short as a label on a chart needs it: "base", "all-core boost". */
const char *roofs_clock_name(enum clock_kind clock);

#endif
