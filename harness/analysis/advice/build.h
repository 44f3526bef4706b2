/* How a loop was compiled, so that the advice suggests only what its build lacks. */
#ifndef ANALYSIS_ADVICE_BUILD_H
#define ANALYSIS_ADVICE_BUILD_H

#include "analysis/finding.h"

bool build_has_flag(const struct loop_finding *finding, const char *flag);

/* Whether the code is in a language that has OpenMP's directives, as far as is known. */
bool build_has_openmp(const struct loop_finding *finding);

/* A clause that names OpenMP's directive for a sum, or "" in a language without it. */
const char *build_simd_reduction_words(const struct loop_finding *finding);

/* Whether the compiler was allowed to change the order of floating-point operations. */
bool build_may_reorder(const struct loop_finding *finding);

bool build_has_wide_vectors(const struct loop_finding *finding);

/* The options that vectorising needs and that the build lacks; nullptr if there are none, or if the
 * build's options are not known. */
const char *build_missing_flags(const struct loop_finding *finding);

/* The branches that only check a square root's operand, so that errno can be set. They keep a C
 * compiler from using vectors, until -fno-math-errno removes them. */
double build_errno_checks(const struct loop_evidence *evidence);

#endif
