#include "analysis/advice/build.h"

#include "model/text.h"

bool build_has_flag(const struct loop_finding *finding, const char *flag)
{
    const char *flags = finding->region->evidence.flags;
    return flags && strstr(flags, flag);
}

bool build_has_openmp(const struct loop_finding *finding)
{
    const char *compiler = finding->region->evidence.compiler;
    return compiler && g_regex_match_simple("^GNU (C|Fortran|GIMPLE)|clang version|flang|Intel",
                                            compiler, 0, 0);
}

const char *build_simd_reduction_words(const struct loop_finding *finding)
{
    return build_has_openmp(finding) ? ", by OpenMP's 'simd reduction' or by -ffast-math" : "";
}

bool build_may_reorder(const struct loop_finding *finding)
{
    return build_has_flag(finding, "-ffast-math") || build_has_flag(finding, "-Ofast") ||
           build_has_flag(finding, "-fassociative-math") ||
           build_has_flag(finding, "-funsafe-math");
}

bool build_has_wide_vectors(const struct loop_finding *finding)
{
    return build_has_flag(finding, "-mavx") ||
           (build_has_flag(finding, "-march=") && !build_has_flag(finding, "-march=x86-64"));
}

const char *build_missing_flags(const struct loop_finding *finding)
{
    const char *missing = nullptr;
    if (!finding->region->evidence.flags)
        return nullptr;
    if (!build_has_flag(finding, "-O3") && !build_has_flag(finding, "-Ofast"))
        missing = "-O3";
    if (!build_has_wide_vectors(finding) && needs_best_bits(&finding->result->costs) > 128)
        missing = text_append(missing, " ", "-march=native");
    return missing;
}
