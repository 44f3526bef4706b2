/* A sweep's knees, scaling and mixed kernel; and the plan of a run. */
#include "analysis/roofs.h"
#include "model/units.h"
#include "report/sections.h"
#include "report/words.h"

#include <math.h>

static void add_knees(const struct result *result, struct document *document)
{
    const char *found = nullptr, *reported = nullptr;

    EACH (knee, result->knees)
        found = text_append(
            found, ", ",
            text_format("%s (%s)", units_size(knee->size_bytes), level_names[knee->level]));
    EACH (cache, result->machine.caches)
        reported = text_append(
            reported, ", ",
            text_format("%s (L%d)", units_size((double)cache->size_bytes), cache->level));
    document_add(document, BLOCK_LEAD, "%s",
                 found ? text_format("The latency jumps at %s", found)
                       : "No jump in the latency was found");
    document_add(document, BLOCK_TEXT,
                 "Such a jump, or knee, shows how much of a cache one core can use.%s",
                 reported ? text_format(" The system reports caches of %s.", reported) : "");
}

static void add_sizes(const struct result *result, bool verbose, struct document *document)
{
    const struct sweep_row *stream = nullptr;
    size_t seen = 0;

    document_table(document, "rrrr", 1);
    DOCUMENT_CELLS(document, "Data per thread", "GB/s", "Latency, ns", "Latency, cycles");
    EACH (row, result->sweep) {
        const struct sweep_row *bandwidth = nullptr;
        if (row->series != SERIES_LATENCY || (seen++ % 8 && !verbose))
            continue;
        EACH (other, result->sweep)
            if (other->series == SERIES_SIZE &&
                fabs(log((double)other->working_set_bytes / other->run.threads /
                         (double)row->working_set_bytes)) < 0.08)
                stream = bandwidth = other;
        DOCUMENT_CELLS(document, units_size((double)row->working_set_bytes),
                       bandwidth ? words_giga(bandwidth->bytes_per_second, &bandwidth->run) : "",
                       words_giga(row->latency_seconds * 1e18, &row->run),
                       text_format("%.1f", row->latency_seconds * row->run.clock_hz));
    }
    document_add(document, BLOCK_TEXT,
                 "%sLatency is the time that one core waits for a load from a random place.",
                 stream ? text_format("GB/s is the bandwidth of the %s kernel on %s. ",
                                      stream->kernel, words_team(&stream->run))
                        : "");
}

static void add_threads(const struct result *result, struct document *document)
{
    const struct sweep_row *last = nullptr;
    EACH (row, result->sweep) {
        if (row->series != SERIES_THREADS)
            continue;
        if (!last) {
            document_add(document, BLOCK_HEADING, "DRAM bandwidth of the %s kernel, by threads",
                         row->kernel);
            document_table(document, "rr", 1);
            DOCUMENT_CELLS(document, "Threads", "GB/s");
        }
        DOCUMENT_CELLS(document, text_format("%d", row->run.threads),
                       words_giga(row->bytes_per_second, &row->run));
        last = row;
    }
    if (last)
        document_add(document, BLOCK_TEXT, "%s.", words_saturation(result, last->run.threads));
}

static void add_mixed(const struct result *result, struct document *document)
{
    bool started = false;
    EACH (row, result->sweep) {
        if (row->series != SERIES_MIXED)
            continue;
        if (!started) {
            document_add(document, BLOCK_HEADING,
                         "A loop over data in DRAM with more and more flops, on %s",
                         words_team(&row->run));
            document_table(document, "rrr", 1);
            DOCUMENT_CELLS(document, "Flops/byte", "GFLOP/s", "% of roof");
        }
        started = true;
        DOCUMENT_CELLS(document, text_format("%g", row->intensity),
                       words_giga(row->flops_per_second, &row->run),
                       words_percent(row->flops_per_second, row->roof_flops_per_second));
    }
}

void section_sweep(const struct result *result, bool verbose, struct document *document)
{
    bool disturbed = false;

    document_add(document, BLOCK_TEXT, "%s", words_machine(&result->machine));
    add_knees(result, document);
    add_sizes(result, verbose, document);
    add_threads(result, document);
    add_mixed(result, document);
    EACH (row, result->sweep)
        disturbed |= row->run.quality == QUALITY_DISTURBED;
    if (disturbed)
        document_add(document, BLOCK_TEXT, "%s", WORDS_MARK_LEGEND);
}

void section_plan(const struct result *result, struct document *document)
{
    double seconds = 0;
    if (result->plan.count == 0)
        return;
    EACH (step, result->plan)
        seconds += step->estimated_seconds;
    document_add(document, BLOCK_HEADING, "The default run takes at most about %.0f s",
                 ceil(seconds));
    document_add(document, BLOCK_TEXT,
                 "It measures each of these teams of threads. Under each level of memory is the "
                 "size of the data that the whole team works on.");
    document_table(document, "llrrrr", 1);
    DOCUMENT_CELLS(document, "Team", "CPUs", "L1", "L2", "L3", "DRAM");
    EACH (step, result->plan) {
        const size_t bytes[] = { step->l1_bytes, step->l2_bytes, step->l3_bytes, step->dram_bytes };
        DOCUMENT_CELLS(document, words_team(&step->run),
                       text_shorten(text_cpus(&step->run.cpus), 14));
        for (size_t level = 0; level < G_N_ELEMENTS(bytes); level++)
            DOCUMENT_CELLS(document, bytes[level] ? units_size((double)bytes[level]) : "-");
    }
}
