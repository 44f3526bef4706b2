#include "report/claim_words.h"

#include "analysis/series.h"
#include "model/text.h"
#include "model/units.h"
#include "report/words.h"

static const char *unit_of(const struct claim *claim)
{
    if (claim_is_bandwidth(claim->kind))
        return "B/s";
    return text_equal(claim->precision, precision_names[INT8]) ? "OP/s" : "FLOP/s";
}

const char *claim_words_rate(const struct claim *claim, double value)
{
    return units_rate(value, unit_of(claim));
}

const char *claim_words_giga_unit(const struct claim *claim)
{
    return text_format("G%s", unit_of(claim));
}

const char *claim_words_clocks(const struct peak_row *row)
{
    const char *clocks = nullptr;
    EACH (term, row->terms)
        if (text_equal(term->name, "clock_hz"))
            clocks = text_append(clocks, "/", text_format("%.3g", term->value / 1e9));
    return text_format("%s GHz", clocks ? clocks : "?");
}

/* "cores, vector units and clock"; nullptr if no check had that outcome. */
static const char *checks_with(const struct claim *claim, enum check_outcome outcome)
{
    const char *names = nullptr, *last = nullptr;
    EACH (check, claim->checks) {
        if (check->outcome != outcome)
            continue;
        names = last ? text_append(names, ", ", last) : nullptr;
        last = check->name;
    }
    return names ? text_append(names, " and ", last) : last;
}

static const char *against_datasheet(const struct claim *claim)
{
    const char *passed = checks_with(claim, CHECK_PASSED),
               *failed = checks_with(claim, CHECK_FAILED),
               *doubtful = checks_with(claim, CHECK_INCONCLUSIVE),
               *skipped = checks_with(claim, CHECK_NOT_JUDGED);

    if (failed)
        return text_format("this machine falls short of its datasheet in its %s", failed);
    if (doubtful)
        return text_format("this machine's %s could not be confirmed", doubtful);
    if (!passed)
        return "nothing on the datasheet could be judged";
    return text_format("this machine matches its datasheet in its %s%s", passed,
                       skipped ? text_format("; its %s could not be judged", skipped) : "");
}

const char *claim_words_verdict(const struct claim *claim)
{
    static const char *const verdicts[] = { "Met", "Not met", "Inconclusive" };
    const char *verdict = text_format("%s%s", verdicts[claim->verdict],
                                      claim->seconds < SUSTAINED_SECONDS ? " (burst)" : "");

    if (claim->kind == CLAIM_DATASHEET)
        return text_format("%s: %s", verdict, against_datasheet(claim));
    return text_format("%s: %s measured, %s%% of the %s claimed", verdict,
                       claim_words_rate(claim, claim->measured),
                       words_percent(claim->measured, claim->claimed),
                       claim_words_rate(claim, claim->claimed));
}
