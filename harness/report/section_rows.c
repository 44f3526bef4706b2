/* Tables of measured rows. */
#include "analysis/roofs.h"
#include "model/units.h"
#include "report/sections.h"
#include "report/words.h"

static void compute_cells(const struct compute_row *row, struct document *document)
{
    if (!row)
        DOCUMENT_CELLS(document, "", "", "", "");
    else
        DOCUMENT_CELLS(document, words_giga(row->flops_per_second, &row->run),
                       words_ghz(row->run.clock_hz),
                       row->flops_per_cycle ? text_format("%.2f", row->flops_per_cycle) : "",
                       words_percent(row->flops_per_cycle, row->peak_flops_per_cycle));
}

static void memory_cells(const struct memory_row *row, struct document *document)
{
    if (!row) {
        DOCUMENT_CELLS(document, "", "", "");
        return;
    }
    const double cycles = row->run.clock_hz * row->run.cores;
    DOCUMENT_CELLS(document, words_giga(row->bytes_per_second, &row->run),
                   cycles > 0 ? text_format("%.1f", row->bytes_per_second / cycles) : "",
                   words_percent(row->bytes_per_second, row->peak_bytes_per_second));
}

static void add_answer(const struct roofs *roofs, struct document *document)
{
    const struct result *result = roofs->result;
    const struct compute_row *roof = roofs->compute;
    const struct memory_row *slowest = roofs_slowest(roofs);
    const char *answer = nullptr;

    document_add(document, BLOCK_TEXT, "%s, %s", words_machine(&result->machine),
                 words_team(roofs->team));
    for (int i = 0; i < PRECISION_COUNT; i++) {
        const int precision = ((int)roofs->precision + i) % PRECISION_COUNT; /* the chart's first */
        const struct compute_row *row =
            roofs_of_team(result, roofs->team, (enum precision)precision).compute;
        if (row)
            answer = text_append(
                answer, ", ",
                text_format("%s %s %s", words_giga(row->flops_per_second, &row->run),
                            words_rate_unit(row->precision), precision_names[precision]));
    }
    if (slowest)
        answer = text_append(answer, ", ",
                             text_format("%s GB/s from %s",
                                         words_giga(slowest->bytes_per_second, &slowest->run),
                                         level_names[slowest->level]));
    if (answer)
        document_add(document, BLOCK_LEAD, "%s", answer);

    const char *remark = nullptr;
    if (roof && roof->run.clock_hz && roof->peak_flops_per_cycle)
        remark = text_format("That is %s%% of the peak at the measured %s GHz.",
                             words_percent(roof->flops_per_cycle, roof->peak_flops_per_cycle),
                             words_ghz(roof->run.clock_hz));
    if (roof && slowest)
        remark = text_append(
            remark, " ",
            text_format("%s limits a loop of under %s flops/byte, which is the ridge.",
                        level_names[slowest->level],
                        units_figure(roof->flops_per_second / slowest->bytes_per_second)));
    if (remark)
        document_add(document, BLOCK_TEXT, "%s", remark);
}

/* The teams that stand side by side: the smallest and the headline's. */
struct pair {
    const struct result *result;
    const struct conditions *teams[2];
    size_t count;
};

static const struct compute_row *same_compute(const struct pair *pair, size_t team,
                                              const struct compute_row *like)
{
    EACH (row, pair->result->compute)
        if (row->op == like->op && row->isa == like->isa && row->precision == like->precision &&
            result_same_team(&row->run, pair->teams[team]))
            return row;
    return nullptr;
}

static void add_compute_line(const struct pair *pair, const struct compute_row *like,
                             struct document *document)
{
    DOCUMENT_CELLS(document,
                   text_format("%s %s", precision_names[like->precision], words_compute(like)));
    for (size_t team = 0; team < pair->count; team++)
        compute_cells(same_compute(pair, team, like), document);
}

static void add_compute_table(const struct pair *pair, bool brief, struct document *document)
{
    document_table(document, pair->count > 1 ? "lrrrrrrrr" : "lrrrr", 2);
    DOCUMENT_CELLS(document, "");
    for (size_t team = 0; team < pair->count; team++)
        DOCUMENT_CELLS(document, text_shorten(words_team(pair->teams[team]), 27), "", "", "");
    DOCUMENT_CELLS(document, "Compute");
    for (size_t team = 0; team < pair->count; team++)
        DOCUMENT_CELLS(document, "GFLOP/s", "GHz", "/cycle", "%peak");

    for (int precision = 0; precision < PRECISION_COUNT; precision++) {
        const struct roofs roofs =
            roofs_of_team(pair->result, pair->teams[pair->count - 1], (enum precision)precision);
        const struct compute_row *above = roofs_above_fma(&roofs);
        if (above)
            add_compute_line(pair, above, document);
        for (const struct compute_row *row = roofs.compute; row;
             row = brief || row->vector_bits <= 64 ? nullptr
                                                   : roofs_ceiling(&roofs, row->vector_bits - 1))
            add_compute_line(pair, row, document);
    }
}

static const struct memory_row *same_memory(const struct pair *pair, size_t team,
                                            const struct memory_row *like)
{
    EACH (row, pair->result->memory)
        if (row->kernel == like->kernel && row->level == like->level &&
            row->nontemporal == like->nontemporal && result_same_team(&row->run, pair->teams[team]))
            return row;
    return nullptr;
}

static void add_memory_table(const struct pair *pair, bool brief, struct document *document)
{
    const struct roofs roofs = roofs_of_team(pair->result, pair->teams[pair->count - 1], FP64);

    document_table(document, pair->count > 1 ? "lrrrrrr" : "lrrr", 2);
    DOCUMENT_CELLS(document, "");
    for (size_t team = 0; team < pair->count; team++)
        DOCUMENT_CELLS(document, text_shorten(words_team(pair->teams[team]), 21), "", "");
    DOCUMENT_CELLS(document, "Memory");
    for (size_t team = 0; team < pair->count; team++)
        DOCUMENT_CELLS(document, "GB/s", "B/cycle", "%peak");

    for (int level = 0; level < LEVEL_COUNT; level++) {
        const struct memory_row *best = roofs.memory[level];
        const struct memory_row *rows[] = {
            roofs_memory_row(&roofs, (enum level)level, PATTERN_ADD, true),
            roofs_memory_row(&roofs, (enum level)level, PATTERN_LOAD, true), best
        };
        for (size_t i = brief && level < LEVEL_DRAM ? 2 : 0; i < G_N_ELEMENTS(rows); i++) {
            if (!rows[i] || (rows[i] == best && i < 2))
                continue;
            DOCUMENT_CELLS(document,
                           text_format("%-4s %s%s", level_names[level], words_kernel(rows[i]),
                                       rows[i] == best ? " (roof)" : ""));
            for (size_t team = 0; team < pair->count; team++)
                memory_cells(same_memory(pair, team, rows[i]), document);
        }
    }
}

static void add_teams_table(const struct roofs *headline, const team_rows *teams,
                            struct document *document)
{
    document_table(document, "lrrrr", 1);
    DOCUMENT_CELLS(document, "Scaling",
                   text_format("%s %s", precision_names[headline->precision],
                               words_rate_unit(headline->precision)),
                   "GHz", "L3 GB/s", "DRAM GB/s");
    EACH (team, *teams) {
        const struct roofs roofs = roofs_of_team(headline->result, *team, headline->precision);
        DOCUMENT_CELLS(
            document, text_shorten(words_team(*team), 38),
            roofs.compute ? words_giga(roofs.compute->flops_per_second, &roofs.compute->run) : "",
            roofs.compute ? words_ghz(roofs.compute->run.clock_hz) : "");
        for (int level = LEVEL_L3; level <= LEVEL_DRAM; level++)
            DOCUMENT_CELLS(document, roofs.memory[level]
                                         ? words_giga(roofs.memory[level]->bytes_per_second,
                                                      &roofs.memory[level]->run)
                                         : "");
    }
}

static bool has_mark(const struct document *document)
{
    EACH (block, document->blocks)
        EACH (cell, block->cells)
            if (*cell && g_str_has_suffix(*cell, "*"))
                return true;
    return false;
}

static void add_notes(const struct result *result, struct document *document)
{
    bool disturbed = false;
    EACH (row, result->compute)
        disturbed = disturbed || row->run.quality == QUALITY_DISTURBED;
    EACH (row, result->memory)
        disturbed = disturbed || row->run.quality == QUALITY_DISTURBED;
    section_peak_brief(result, document);
    if (result->version)
        document_add(document, BLOCK_TEXT,
                     "These figures come from short bursts. /cycle is for one core. An FMA is a "
                     "fused multiply-add. add is a = b + c, load only reads, and update works in "
                     "place. NT stores bypass the caches.%s",
                     !disturbed           ? ""
                     : has_mark(document) ? " " WORDS_MARK_LEGEND
                                          : " -v shows the disturbed rows.");
}

void section_summary(const struct result *result, struct view view, struct document *document)
{
    struct roofs roofs;
    struct error none;
    if (!roofs_select(result, view, &roofs, &none))
        return;
    const team_rows teams = roofs_teams(result);
    const bool alone = teams.items[0] == roofs.team;
    const struct pair pair = { result, { teams.items[0], roofs.team }, alone ? 1 : 2 };
    const bool brief = teams.count > pair.count;

    add_answer(&roofs, document);
    if (result->compute.count)
        add_compute_table(&pair, brief, document);
    if (result->memory.count)
        add_memory_table(&pair, brief, document);
    if (brief)
        add_teams_table(&roofs, &teams, document);
    add_notes(result, document);
    g_free(teams.items);
}

static const char *spread_of(const struct conditions *run)
{
    return text_format("%.1f%%", 100 * run->spread);
}

void section_all_rows(const struct result *result, struct document *document)
{
    const team_rows teams = roofs_teams(result);
    EACH (team, teams) {
        const struct roofs roofs = roofs_of_team(result, *team, FP64);
        bool started = false;
        document_add(document, BLOCK_HEADING, "All rows: %s%s%s", words_team(*team),
                     (*team)->cpus.count ? ", CPUs " : "", text_cpus(&(*team)->cpus));
        EACH (row, result->compute) {
            if (!result_same_team(&row->run, *team))
                continue;
            if (!started) {
                document_table(document, "lrrrrr", 1);
                DOCUMENT_CELLS(document, "Compute", "GFLOP/s", "GHz", "/cycle", "%peak", "spread");
            }
            started = true;
            DOCUMENT_CELLS(document, text_format("%s %s", precision_names[row->precision],
                                                 words_compute(row)));
            compute_cells(row, document);
            DOCUMENT_CELLS(document, spread_of(&row->run));
        }
        if (!roofs_slowest(&roofs))
            continue;
        document_table(document, "lrrrrrlr", 1);
        DOCUMENT_CELLS(document, "Memory", "GB/s", "B/cycle", "%peak", "spread", "size", "vectors",
                       "streams");
        EACH (row, result->memory) {
            if (!result_same_team(&row->run, *team))
                continue;
            DOCUMENT_CELLS(document,
                           text_format("%-4s %s", level_names[row->level], words_kernel(row)));
            memory_cells(row, document);
            DOCUMENT_CELLS(document, spread_of(&row->run),
                           row->working_set_bytes ? units_size((double)row->working_set_bytes) : "",
                           row->streams ? words_isa(row->isa) : "",
                           row->streams ? text_format("%d", row->streams) : "");
        }
    }
    g_free(teams.items);
}

void section_foreign(const struct result *result, struct document *document)
{
    document_add(document, BLOCK_LEAD, "From %s, as given", words_subject(result));
    document_table(document, "lrrl", 1);
    DOCUMENT_CELLS(document, "Figure", "Threads", "Rate", "");
    EACH (row, result->compute)
        DOCUMENT_CELLS(
            document, text_format("%s %s", precision_names[row->precision], words_compute(row)),
            words_threads(row->run.threads), text_format("%.10g", row->flops_per_second / 1e9),
            row->run.reason ? text_format("GFLOP/s (%s)", row->run.reason) : "GFLOP/s");
    EACH (row, result->memory)
        DOCUMENT_CELLS(document, row->label ? row->label : level_names[row->level],
                       words_threads(row->run.threads),
                       text_format("%.10g", row->bytes_per_second / 1e9),
                       row->run.reason ? text_format("GB/s (%s)", row->run.reason) : "GB/s");
    EACH (row, result->peak)
        DOCUMENT_CELLS(document, "stated peak", "",
                       text_format("%.10g", row->flops_per_second / 1e9), "GFLOP/s");
    if (result->dram_peak.bytes_per_second)
        DOCUMENT_CELLS(document, "stated DRAM peak", "",
                       text_format("%.10g", result->dram_peak.bytes_per_second / 1e9), "GB/s");
}
