/* The clock by load and core count. */
#include "analysis/series.h"
#include "judge/thresholds.h"
#include "report/sections.h"
#include "report/words.h"

#include <math.h>

static const char *ghz(double hz, const struct conditions *run)
{
    return text_format("%s%s", words_ghz(hz), run->quality == QUALITY_DISTURBED ? "*" : "");
}

static void add_climate(const struct clock_row *row, struct document *document)
{
    double celsius = 0, watts = 0, readings = 0;
    EACH (sample, row->samples) {
        celsius = fmax(celsius, sample->celsius);
        if (sample->watts > 0 && sample->seconds > row->seconds * 2 / 3) {
            watts += sample->watts;
            readings++;
        }
    }
    if (celsius > 0)
        document_add(document, BLOCK_TEXT, "The package reached %.0f °C.", celsius);
    if (readings > 0)
        document_add(document, BLOCK_TEXT,
                     "The package drew %.0f W over the last third of the run.", watts / readings);
}

static const char *share_of_rating(const struct clock_row *row, const char *name, double hz)
{
    return text_format("%s%% of the rated %s clock of %s GHz", words_percent(row->sustained_hz, hz),
                       name, words_ghz(hz));
}

static void add_rating(const struct machine *machine, const struct clock_row *row,
                       struct document *document)
{
    const struct core_group *rated =
        machine->core_types.count ? machine->core_types.items : &(struct core_group){};
    const char *text = nullptr;

    if (rated->base_hz)
        text = share_of_rating(row, "base", rated->base_hz);
    if (rated->boost_hz)
        text = text_append(text, ", and ", share_of_rating(row, "boost", rated->boost_hz));
    if (text)
        document_add(document, BLOCK_TEXT, "The run ended at %s.", text);
    else
        document_add(document, BLOCK_TEXT,
                     "This processor's rated clocks are not known. To compare with them, give "
                     "--base-ghz and --boost-ghz.");
}

void section_clock(const struct result *result, struct document *document)
{
    if (result->clock.count == 0)
        return;
    const struct clock_row *last = &result->clock.items[result->clock.count - 1];

    document_add(document, BLOCK_TEXT, "%s", words_machine(&result->machine));
    document_add(document, BLOCK_LEAD, "%s", words_clock(last));
    if (last->clock_core_type)
        document_add(document, BLOCK_TEXT, "The clocks are those of the %s cores.",
                     last->clock_core_type);
    if (last->fell_seconds)
        document_add(document, BLOCK_TEXT,
                     "The clock began to fall %.1f s into that run, and had settled by %.1f s.",
                     last->fell_seconds, last->settled_seconds);
    else if (last->seconds >= LEAST_SECONDS_FOR_A_FALL)
        document_add(document, BLOCK_TEXT,
                     "No fall was seen in those %.3g s. To count, a fall must exceed %g%% and "
                     "stand clear of the clock's noise.",
                     last->seconds, 100 * LEAST_FALL);
    add_rating(&result->machine, last, document);
    add_climate(last, document);

    document_table(document, "lrrrrrr", 1);
    DOCUMENT_CELLS(document, "Load", "Threads", "Seconds", "Highest GHz", "Final GHz", "GFLOP/s",
                   "Fell after");
    bool disturbed = false;
    EACH (row, result->clock) {
        disturbed |= row->run.quality == QUALITY_DISTURBED;
        DOCUMENT_CELLS(document, words_load(row), text_format("%d", row->run.threads),
                       text_format(row->seconds < 100 ? "%.1f" : "%.0f", row->seconds),
                       ghz(row->boost_hz, &row->run), ghz(row->sustained_hz, &row->run),
                       row->flops_per_second ? words_giga(row->flops_per_second, &row->run) : "",
                       row->fell_seconds ? text_format("%.1f s", row->fell_seconds) : "");
    }
    document_add(
        document, BLOCK_TEXT,
        "Each row is one run without a pause. Final GHz is the median clock of its last third. The "
        "light load is a chain of integer multiplies, which leaves the vector units idle.%s",
        disturbed ? " " WORDS_MARK_LEGEND : "");
}

static const char *is_or_are(size_t count)
{
    return count == 1 ? "1 is" : text_format("%zu are", count);
}

static const char *slow_cores_of(const struct result *result)
{
    size_t disturbed = 0;
    EACH (row, result->compute)
        disturbed += row->run.scope == SCOPE_PER_CORE && row->run.quality == QUALITY_DISTURBED;
    const char *slow = result->slow_cores.count
                           ? text_format("%s slow", is_or_are(result->slow_cores.count))
                           : nullptr;
    if (disturbed == 0)
        return slow ? slow : "none is slow";
    return text_append(slow, "; ",
                       text_format("%s disturbed and cannot be judged", is_or_are(disturbed)));
}

void section_per_core(const struct result *result, struct document *document)
{
    bool started = false;
    EACH (row, result->compute) {
        const char *remark = row->run.quality == QUALITY_DISTURBED ? "disturbed" : "";
        if (row->run.scope != SCOPE_PER_CORE)
            continue;
        if (!started) {
            document_add(document, BLOCK_HEADING, "Each core in turn: %s", slow_cores_of(result));
            document_table(document, "rrrrl", 1);
            DOCUMENT_CELLS(document, "CPU",
                           text_format("%s %s", precision_names[row->precision],
                                       words_rate_unit(row->precision)),
                           "GHz", "%peak", "");
        }
        started = true;
        EACH (slow, result->slow_cores)
            if (row->run.cpus.count && slow->cpu == row->run.cpus.items[0])
                remark = text_format("slow: %.0f%% of the others", 100 * slow->ratio);
        DOCUMENT_CELLS(document, text_cpus(&row->run.cpus),
                       words_giga(row->flops_per_second, &row->run), words_ghz(row->run.clock_hz),
                       words_percent(row->flops_per_cycle, row->peak_flops_per_cycle),
                       *remark ? remark : row->run.core_type);
    }
}
