/* Two results side by side. */
#ifndef ANALYSIS_COMPARE_H
#define ANALYSIS_COMPARE_H

#include "analysis/roofs.h"

/* Healthy chips of one model differ by a few percent in clock, and memory drifts by more. */
#define LEAST_SHORTFALL(figure) ((figure) == FIGURE_BANDWIDTH ? 0.10 : 0.05)

/* Fills in the ratios, whether the second has regressed, and the warnings of both. Fails if they
 * have no figure in common. */
bool compare_pair(const struct result *first, const struct result *second, struct view view,
                  struct result *out, struct error *err);

/* The first main roof that is lower in the second result by enough to count; or nullptr. */
const struct ratio *compare_regression(const struct result *pair);

/* Where there is no regression, a main roof that could hide one: it is disturbed, or it is lower
 * but the CPUs were placed differently. Otherwise nullptr. */
const struct ratio *compare_in_doubt(const struct result *pair);

bool compare_is_inconclusive(const struct result *pair);

#endif
