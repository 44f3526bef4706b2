#include "store/peers.h"

#include "model/text.h"

#include <math.h>
#include <string.h>

enum { MOST_WARNINGS = 20 };

bool peers_rate(double figure, double unit, double *rate, struct error *err)
{
    *rate = figure * unit;
    return (*rate >= 1 && *rate <= 1e24) ||
           BAD_INPUT(err, "a rate is missing, or is not a number above zero");
}

double peers_unit(const char *unit)
{
    static const char prefixes[] = "kmgtp";
    const char *prefix = *unit ? strchr(prefixes, g_ascii_tolower(*unit)) : nullptr;
    if (!prefix)
        return 1;
    return pow(g_ascii_tolower(unit[1]) == 'i' ? 1024 : 1000, (double)(prefix - prefixes + 1));
}

void peers_warn(struct result *result, size_t line, const char *sentence)
{
    result_warn(result, result->warnings.count < MOST_WARNINGS
                            ? text_format("Line %zu: %s.", line, sentence)
                            : "More lines have such faults; they are not listed.");
}
