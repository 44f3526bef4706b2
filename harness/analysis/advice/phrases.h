/* The pieces that the advice on several causes is made of. */
#ifndef ANALYSIS_ADVICE_PHRASES_H
#define ANALYSIS_ADVICE_PHRASES_H

#include "analysis/finding.h"

/* A gain below this is lost in the noise of a measurement. */
constexpr double WORTHWHILE_GAIN = 1.1;

/* The two parts of a piece of advice. Each is whole sentences; the fix may be nullptr. */
struct advice_parts {
    const char *evidence, *fix;
};

/* Two significant digits, which is all that these estimates have. */
const char *phrase_rounded(double value);

/* Code outside loops is counted by its calls. */
double passes_of(const struct region *region);

const char *phrase_each_pass(const struct region *region);

/* A total for the whole run, as a figure for one iteration or call. */
const char *phrase_per_pass(const struct loop_finding *finding, double total);

const char *phrase_time_taken(const struct loop_finding *finding);

/* "It takes 2.0 cycles an iteration, and the chain of adds needs 2.0." */
const char *phrase_time_and_need(const struct loop_finding *finding, const char *what,
                                 bool is_plural);

/* What the machine's other cores would add to the roof that the loop is at. */
const char *phrase_by_more_threads(const struct loop_finding *finding);

/* The loop's place under its roof if that roof is the cause, or else the resource's need. */
const char *phrase_at_roof(const struct loop_finding *finding, bool is_compute, const char *what);

/* The time and the need, for a loop that the core's throughput limits. */
const char *phrase_in_the_core(const struct loop_finding *finding);

double percent_of_accesses(const struct region *region, double accesses);

#endif
