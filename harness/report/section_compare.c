/* Ratios of two results, and a fleet's outliers. */
#include "analysis/compare.h"
#include "analysis/fleet.h"
#include "model/units.h"
#include "report/sections.h"
#include "report/words.h"

static const char *outcome_of(const struct result *result)
{
    const struct ratio *lower = compare_regression(result), *doubtful = compare_in_doubt(result);
    if (result->regressed && lower)
        return text_format("Regression: B's %s is %.0f%% lower. ", lower->figure,
                           100 * (1 - lower->ratio));
    if (!doubtful)
        return "";
    return text_format(doubtful->disturbed ? "Inconclusive: %s is disturbed. "
                                           : "Inconclusive: %s ran on differently placed CPUs. ",
                       doubtful->figure);
}

static const char *remark_on(const struct ratio *row)
{
    if (row->disturbed)
        return "disturbed";
    if (!row->exceeds_spread)
        return "within spread";
    return row->placed_differently ? "placed differently" : row->ratio > 1 ? "higher" : "lower";
}

static void add_ratios(const struct result *result, struct document *document)
{
    size_t differing = 0;
    EACH (row, result->ratios)
        differing += row->exceeds_spread;
    document_add(document, BLOCK_LEAD, "%s%zu of %s differ by more than their spread",
                 outcome_of(result), differing, text_count((double)result->ratios.count, "figure"));
    EACH (name, result->compared)
        document_add(document, BLOCK_TEXT, "%c: %s", name == result->compared.items ? 'A' : 'B',
                     *name);
    document_table(document, "lrrrlrl", 1);
    DOCUMENT_CELLS(document, "Figure", "Threads", "A", "B", "", "B/A", "");
    EACH (row, result->ratios)
        DOCUMENT_CELLS(document, row->figure,
                       row->first_threads == row->second_threads
                           ? words_threads(row->first_threads)
                           : text_format("%s, %s", words_threads(row->first_threads),
                                         words_threads(row->second_threads)),
                       words_giga(row->first, nullptr), words_giga(row->second, nullptr),
                       text_format("G%s", row->unit), text_format("%.3f", row->ratio),
                       remark_on(row));
    document_add(
        document, BLOCK_TEXT,
        "A figure's spread is how much its samples varied. A smaller difference may be noise.");
    EACH (note, result->notes)
        document_add(document, BLOCK_TEXT, "%s", *note);
}

static void add_fleet(const struct result *result, struct document *document)
{
    static const char *const faults[FIGURE_COUNT] = { "a low flop rate", "a slow clock",
                                                      "low DRAM bandwidth" };
    size_t skipped = 0, partly = 0;

    EACH (host, result->hosts) {
        skipped += host->skipped != nullptr;
        partly += !host->skipped && host->partly_skipped;
    }
    document_add(document, BLOCK_LEAD, "%s in %s%s%s",
                 result->outliers.count
                     ? text_count((double)result->outliers.count, "outlying figure")
                 : skipped == result->hosts.count ? "Nothing to judge"
                                                  : "No outlier",
                 text_count((double)result->hosts.count, "result"),
                 skipped ? text_format("; %zu not judged", skipped) : "",
                 partly ? text_format("; %zu judged in part", partly) : "");
    EACH (outlier, result->outliers)
        document_add(document, BLOCK_ITEM, "%s: %s, %.0f%% of its group's median (%s)",
                     outlier->host, faults[outlier->figure], 100 * outlier->ratio,
                     outlier->path ? outlier->path : "no path");
    document_table(document, "lrrrr", 1);
    DOCUMENT_CELLS(document, "Medians", "Results", "GFLOP/s", "GHz", "GB/s");
    EACH (group, result->groups)
        DOCUMENT_CELLS(document,
                       text_format("%s%s", group->name,
                                   group->hosts < FEWEST_IN_GROUP ? " (too few to judge)" : ""),
                       text_format("%d", group->hosts),
                       group->flops_per_second ? words_giga(group->flops_per_second, nullptr) : "",
                       words_ghz(group->clock_hz),
                       group->bytes_per_second ? words_giga(group->bytes_per_second, nullptr) : "");
    if (skipped + partly)
        document_add(document, BLOCK_HEADING, "Not judged");
    EACH (host, result->hosts)
        if (host->skipped || host->partly_skipped)
            document_add(document, BLOCK_ITEM, "%s: %s", host->host,
                         host->skipped ? host->skipped : host->partly_skipped);
}

void section_compare(const struct result *result, struct document *document)
{
    if (result->hosts.count)
        add_fleet(result, document);
    else
        add_ratios(result, document);
}
