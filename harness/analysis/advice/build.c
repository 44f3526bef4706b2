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

double build_errno_checks(const struct loop_evidence *evidence)
{
    double checks = 0;
    if (!evidence->flags || !evidence->compiler || !g_str_has_prefix(evidence->compiler, "GNU C") ||
        g_regex_match_simple("-fno-math-errno|-ffast-math|-Ofast", evidence->flags, 0, 0))
        return 0;
    EACH (width, evidence->widths)
        if (width->vector_bits <= 64)
            checks += width->square_roots_fp64 + width->square_roots_fp32;
    return checks;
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
    if (build_errno_checks(&finding->region->evidence) > 0)
        missing = text_append(missing, " ", "-fno-math-errno");
    return missing;
}
