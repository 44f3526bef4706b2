/* Figures that cannot be true together. */
#ifndef ANALYSIS_FAULTS_H
#define ANALYSIS_FAULTS_H

#include "model/result.h"

/* Marks bandwidths above their peak, caches no faster than the level beyond them, and the rows of a
 * guest whose CPUs stopped sharing cores during the run. */
void faults_mark(struct result *result);

/* Some firmware reports half of the memory's speed. If DRAM was measured above such a pin rate,
 * this removes the pin rate and adds a note. */
void faults_drop_disproved_pin_rate(struct result *result);

/* Adds a warning for each reason that disturbed some rows. */
void faults_warn(struct result *result);

/* For rows that were taken from a saved result: one warning that says they are not this run's. */
void faults_warn_of_saved_roofs(struct result *result);

#endif
