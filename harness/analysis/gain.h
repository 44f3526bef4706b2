/* Estimates what the fix for a loop's cause would gain: its time over what would limit it next. */
#ifndef ANALYSIS_GAIN_H
#define ANALYSIS_GAIN_H

#include "analysis/finding.h"

/* 0 if the cause has no fix, or the evidence does not say what the fix would gain. */
double gain_of(const struct loop_finding *finding);

/* For a loop that waits for a scalar sum: the gain if the sum were made in the widest vectors. */
double gain_of_vector_sum(const struct loop_finding *finding);

/* The gain if the loop's traffic is the most that it can be; 0 if that makes little difference. */
double gain_at_least(const struct loop_finding *finding);

#endif
