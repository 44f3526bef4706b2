/* A verdict on a claim, and the evidence for it. */
#include "analysis/hpl.h"
#include "analysis/series.h"
#include "model/peak.h"
#include "report/claim_words.h"
#include "report/sections.h"
#include "report/words.h"

#include <math.h>

static void add_findings(const struct claim *claim, struct document *document)
{
    if (claim->reason)
        document_add(document, BLOCK_TEXT, "There is no verdict: %s.", claim->reason);
    if (claim->likely_cause)
        document_add(document, BLOCK_TEXT, "Likely cause: %s.", claim->likely_cause);
    EACH (remark, claim->remarks)
        document_add(document, BLOCK_TEXT, "%s", *remark);
}

/* " at the base clock of 2.7 GHz", for the peak that the verdict rests on. */
static const char *at_clock(const struct result *result)
{
    const struct claim *claim = &result->claim;
    EACH (row, result->peak)
        if (row->clock != CLOCK_GIVEN && text_equal(clock_kind_names[row->clock], claim->clock))
            return text_format(" at %s of %s", peak_clock_name(row->clock),
                               claim_words_clocks(row));
    return "";
}

static const char *as_written(const struct claim *claim)
{
    return claim->text ? claim->text : claim_words_rate(claim, claim->stated);
}

/* "2.5 times", or where that would say too little, "0.8% above". */
static const char *how_far_off(double ratio)
{
    return fabs(ratio - 1) >= 0.05
               ? text_format("%.3g times", ratio)
               : text_format("%.2g%% %s", 100 * fabs(ratio - 1), ratio > 1 ? "above" : "below");
}

static void add_arithmetic(const struct result *result, struct document *document)
{
    const struct claim *claim = &result->claim;
    const char *claimed = as_written(claim), *computed = claim_words_rate(claim, claim->measured);
    const bool needs_boost = text_equal(claim->clock, clock_kind_names[CLOCK_BOOST]) ||
                             text_equal(claim->clock, clock_kind_names[CLOCK_ALL_CORE]);

    if (claim->verdict == VERDICT_INCONCLUSIVE) {
        document_add(document, BLOCK_LEAD, "Inconclusive: %s claimed, %s computed.", claimed,
                     computed);
    } else if (claim->verdict == VERDICT_NOT_MET) {
        document_add(document, BLOCK_LEAD, "The claim is too %s: %s is %s the computed %s%s.",
                     claim->claimed > claim->measured ? "high" : "low", claimed,
                     how_far_off(claim->claimed / claim->measured), computed, at_clock(result));
    } else if (needs_boost) {
        document_add(document, BLOCK_LEAD,
                     "Only with every core%s does the claim hold: %s claimed, %s computed.",
                     at_clock(result), claimed, computed);
        document_add(document, BLOCK_TEXT,
                     "A boost clock is a maximum, not a promise. Under a long vector load the "
                     "cores may run slower.");
    } else {
        document_add(document, BLOCK_LEAD, "The arithmetic holds%s: %s claimed, %s computed.",
                     at_clock(result), claimed, computed);
    }
}

static void add_rmax(const struct result *result, struct document *document)
{
    static const char *const verdicts[] = { "possible", "not possible", "in doubt" };
    const struct claim *claim = &result->claim;

    document_add(document, BLOCK_LEAD,
                 "An Rmax of %s is %s: it implies an efficiency of %.1f%% of Rpeak, which is %s%s.",
                 as_written(claim), verdicts[claim->verdict],
                 100 * claim->claimed / claim->measured, claim_words_rate(claim, claim->measured),
                 at_clock(result));
}

static const char *what_ran(const struct result *result)
{
    if (result->compute.count)
        return text_format("%s %s on %s", precision_names[result->compute.items->precision],
                           words_compute(result->compute.items),
                           words_team(&result->compute.items->run));
    return result->memory.count ? text_format("DRAM %s on %s", words_kernel(result->memory.items),
                                              words_team(&result->memory.items->run))
                                : "the kernel";
}

static void add_line(struct document *document, const char *name, const char *value)
{
    if (value)
        DOCUMENT_CELLS(document, name, value);
}

static const char *what_was_claimed(const struct result *result)
{
    const struct claim *claim = &result->claim;
    if (claim->kind == CLAIM_DATASHEET)
        return result->machine.product
                   ? text_format("the datasheet of the %s", result->machine.product)
                   : nullptr;
    const char *sort = claim->kind == CLAIM_PIN        ? "the memory's pin rate"
                       : claim->kind == CLAIM_MEASURED ? "a measured bandwidth"
                       : claim->precision ? text_format("the peak in %s", claim->precision)
                                          : "the peak";
    const char *text = text_format("%s, as %s", as_written(claim), sort);
    return claim->stated_cores
               ? text_format("%s of %s", text, text_count(claim->stated_cores, "core"))
               : text;
}

static const char *pass_mark(const struct claim *claim)
{
    if (claim->required == 0 || claim->kind == CLAIM_DATASHEET)
        return nullptr;
    const double usable = claim->kind == CLAIM_PIN ? PIN_FRACTION : 1;
    return text_format("%s (%sthe claim, less a tolerance of %.3g%%)",
                       claim_words_rate(claim, claim->required),
                       usable < 1 ? text_format("%g%% of ", 100 * usable) : "",
                       MAX(0, 100 * (1 - claim->required / (usable * claim->claimed))));
}

static void add_facts(const struct result *result, struct document *document)
{
    const struct claim *claim = &result->claim;

    document_table(document, "ll", 0);
    add_line(document, "Claim", what_was_claimed(result));
    add_line(document, "Source", claim->source);
    if (claim->stated_cores && claim->stated != claim->claimed)
        add_line(document, "Scaled",
                 text_format("%s for the cores that ran", claim_words_rate(claim, claim->claimed)));
    add_line(document, "Pass mark", pass_mark(claim));
    add_line(document, "Measured",
             text_format("%s (%s)", claim_words_rate(claim, claim->measured), what_ran(result)));
    if (claim->verdict != VERDICT_MET && claim->upper > claim->measured)
        add_line(document, "At most",
                 text_format("%s, allowing for interference and noise",
                             claim_words_rate(claim, claim->upper)));
    add_line(document, "Processor", words_machine(&result->machine));
    if (result->machine.host && result->date)
        add_line(document, "Run",
                 text_format("on the host %s, at %s", result->machine.host, result->date));
}

static void add_factors(const struct claim *claim, struct document *document)
{
    if (claim->factors.count == 0)
        return;
    document_table(document, "lrl", 1);
    DOCUMENT_CELLS(document, "Measured / claimed",
                   text_format("%.3f", claim->measured / claim->claimed),
                   "is the product of these factors:");
    EACH (factor, claim->factors)
        DOCUMENT_CELLS(
            document,
            text_format("%s %s", factor == claim->factors.items ? "=" : "x", factor->name),
            text_format("%.3f", factor->ratio), factor->detail);
}

static void add_checks(const struct claim *claim, struct document *document)
{
    static const char *const outcomes[] = { "passed", "FAILED", "inconclusive", "not judged" };

    if (claim->checks.count == 0)
        return;
    document_table(document, "llll", 1);
    DOCUMENT_CELLS(document, "Check", "Outcome", "Datasheet", "This machine");
    EACH (check, claim->checks)
        DOCUMENT_CELLS(document, check->name, outcomes[check->outcome], check->rated, check->found);
    EACH (check, claim->checks)
        if (check->detail)
            document_add(document, BLOCK_TEXT, "%s", check->detail);
}

void section_claim(const struct result *result, struct document *document)
{
    const struct claim *claim = &result->claim;

    if (claim->claimed == 0)
        return;
    if (claim->seconds > 0)
        document_add(document, BLOCK_LEAD, "%s", claim_words_verdict(claim));
    else if (claim->kind == CLAIM_HPL)
        add_rmax(result, document);
    else
        add_arithmetic(result, document);
    add_findings(claim, document);
    if (claim->seconds == 0) {
        if (claim->source)
            document_add(document, BLOCK_TEXT, "Source of the claim: %s", claim->source);
        return;
    }
    add_checks(claim, document);
    add_facts(result, document);
    add_factors(claim, document);
    if (claim->seconds < SUSTAINED_SECONDS)
        document_add(document, BLOCK_TEXT,
                     "The load ran for only %.3g s, which is a burst. Turbo budgets last up to a "
                     "minute, so a longer run may be slower.",
                     claim->seconds);
}

bool section_hpl(const struct result *result, struct document *document)
{
    const struct ratio *row = result->ratios.items;

    if (result->ratios.count != 1 || !text_equal(row->figure, HPL_EFFICIENCY))
        return false;
    document_add(
        document, BLOCK_LEAD,
        row->ratio <= 1
            ? "HPL's efficiency is %.1f%%: it reached %s, of the %s that the machine sustains."
            : "These runs do not belong together, since HPL's efficiency would be %.1f%%: it "
              "reached %s, and the machine sustains %s.",
        100 * row->ratio, units_rate(row->second, "FLOP/s"), units_rate(row->first, "FLOP/s"));
    EACH (name, result->compared)
        document_add(document, BLOCK_ITEM, "%s", *name);
    EACH (note, result->notes)
        document_add(document, BLOCK_TEXT, "%s", *note);
    return true;
}
