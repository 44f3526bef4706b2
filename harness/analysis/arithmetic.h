/* Checks a claim against theoretical peaks, without measuring. */
#ifndef ANALYSIS_ARITHMETIC_H
#define ANALYSIS_ARITHMETIC_H

#include "analysis/request.h"

/* A clock is rated to two or three digits, so a claim may be this far from the formula. */
constexpr double ARITHMETIC_TOLERANCE = 0.005;

/* Fills in result->claim. A claim holds only if it is neither too high nor too low. The result must
 * have a peak of the claim's kind. */
void arithmetic_check(struct result *result, const struct claim_request *request);

#endif
