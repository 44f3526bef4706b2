/* Takes from the cache simulation what each window saw of a function's loops, and combines the
 * windows at the end of the run. */
#ifndef PROFILE_TALLIES_H
#define PROFILE_TALLIES_H

#include "profile/cache/simulation.h"
#include "profile/executions.h"

/* The loop that holds one of a unit's traced operands. */
int tallies_loop_of(const struct unit *unit, size_t site);

/* Adds the window that has just closed to the history of each loop that it saw. */
void tallies_note_window(const struct simulation *simulation, const uint64_t *totals,
                         size_t traced_functions, struct unit *unit);

/* Makes a window due for each of the unit's loops whose speed has changed since its last. */
void tallies_check_speeds(const uint64_t *totals, struct unit *unit);

/* Fills in the tally of each traced instruction, and how each loop's traffic varied. */
void tallies_combine(const struct simulation *simulation, const struct unit *unit,
                     struct executions *executions);

#endif
