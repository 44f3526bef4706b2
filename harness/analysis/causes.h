/* The usual mistakes in working out a processor's peak, and which of them reproduce a claim. */
#ifndef ANALYSIS_CAUSES_H
#define ANALYSIS_CAUSES_H

#include "analysis/request.h"

/* The mistakes that turn a true peak into the claimed figure. */
struct mistakes {
    const char *text;  /* names every one that fits; nullptr if none does */
    double ratio;      /* what the first of them multiplies the peak by */
    bool counts_cores; /* one of them is in the count of cores, not in what a core does */
};

/* Whether `value` rounds to the claim. Almost anything rounds to a claim of one digit, so such a
 * claim must be matched to within 0.5%. */
bool causes_reproduces(const struct claim_request *request, double value);

/* Tries each mistake that is possible for the processor of `peak`. Without a mistake, the claim
 * would have been `correct`, which is that peak at a known clock and count of cores. */
struct mistakes causes_find(const struct result *result, const struct peak_row *peak,
                            double correct, const struct claim_request *request);

/* The sentence for a claim that no mistake reproduces. */
const char *causes_none_fits(const struct claim_request *request);

#endif
