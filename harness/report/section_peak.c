/* Theoretical peaks and their formulas. */
#include "model/peak.h"
#include "report/claim_words.h"
#include "report/sections.h"
#include "report/words.h"

#include <string.h>

static const char *term_value(const struct peak_term *term)
{
    return text_equal(term->name, "clock_hz") ? text_format("%.4g GHz", term->value / 1e9)
                                              : text_format("%.10g", term->value);
}

static const char *term_name(const struct peak_term *term)
{
    g_autofree char *name = g_strdelimit(g_strdup(term->name), "_", ' ');
    return text_of(name);
}

/* With `clock`, that word stands in place of the clock's value. */
static const char *formula(const struct peak_row *row, const char *clock)
{
    const char *text = nullptr;
    EACH (term, row->terms) {
        const bool starts_type =
            term > row->terms.items && !text_equal(term[-1].core_type, term->core_type);
        text = text_append(text, starts_type ? " + " : " x ",
                           clock && text_equal(term->name, "clock_hz") ? clock : term_value(term));
    }
    return text ? text : "";
}

static const char *at_clock(const struct peak_row *row)
{
    return row->clock == CLOCK_GIVEN ? "" : text_format(" at %s", peak_clock_name(row->clock));
}

/* All of a result's peaks get the same prefix. */
static const char *rate_of(const struct result *result, const struct peak_row *row)
{
    double largest = 0;
    EACH (other, result->peak)
        largest = MAX(largest, other->flops_per_second);
    return units_rate_like(row->flops_per_second, largest,
                           row->precision == INT8 ? "OP/s" : "FLOP/s");
}

static const char *row_name(const struct peak_row *row)
{
    const char *name = precision_names[row->precision];
    switch (row->op) {
    case OP_MUL: return text_format("%s (multiplies alone)", name);
    case OP_MUL_ADD: return text_format("%s (multiply plus add)", name);
    case OP_MATRIX: return text_format("%s (%s)", name, peak_matrix_unit(row));
    default: return name;
    }
}

static bool is_repeated(const struct result *result, const struct peak_row *row,
                        const struct peak_term *term)
{
    for (const struct peak_row *earlier = result->peak.items; earlier < row; earlier++)
        EACH (other, earlier->terms)
            if (other->name == term->name && other->value == term->value &&
                other->source == term->source && other->core_type == term->core_type &&
                (earlier->clock == row->clock || !text_equal(term->name, "clock_hz")))
                return true;
    return false;
}

static const char *column_name(enum clock_kind clock)
{
    static const char *const names[CLOCK_KIND_COUNT] = {
        [CLOCK_GIVEN] = "given",       [CLOCK_BOOST] = "boost",    [CLOCK_BASE] = "base",
        [CLOCK_ALL_CORE] = "all-core", [CLOCK_AVX512] = "AVX-512", [CLOCK_MEASURED] = "measured",
    };
    return names[clock];
}

static const char *term_label(const struct peak_row *row, const struct peak_term *term)
{
    if (text_equal(term->name, "clock_hz"))
        return row->clock == CLOCK_GIVEN ? "clock"
                                         : text_format("clock (%s)", column_name(row->clock));
    const bool varies = text_equal(term->name, "lanes") ||
                        (row->precision > FP32 && strstr(term->name, "instruction"));
    return varies ? text_format("%s (%s)", term_name(term),
                                row->op == OP_MATRIX
                                    ? text_format("%s, matrix", precision_names[row->precision])
                                    : precision_names[row->precision])
                  : term_name(term);
}

/* As in the formula. The counts of nodes, sockets and cores come before these. */
static const char *const term_order[] = { "clock_hz", "lanes", "instructions_per_cycle",
                                          "flops_per_instruction", nullptr };

static void add_terms_at(const struct result *result, const char *core_type, int place,
                         struct document *document)
{
    EACH (row, result->peak)
        EACH (term, row->terms)
            if (text_equal(term->core_type, core_type) &&
                text_index(term_order, term->name) == place && !is_repeated(result, row, term))
                DOCUMENT_CELLS(document, term_label(row, term), term_value(term), term->source);
}

static void add_terms(const struct result *result, struct document *document)
{
    text_list types = {};

    EACH (row, result->peak) {
        EACH (term, row->terms) {
            bool seen = false;
            EACH (type, types)
                seen = seen || text_equal(*type, term->core_type);
            if (!seen)
                *LIST_ADD(types) = term->core_type;
        }
    }
    EACH (type, types) {
        document_table(document, "lrl", 1);
        DOCUMENT_CELLS(document, types.count > 1 ? *type : "Term", "Value", "Source");
        for (int place = -1; place < (int)G_N_ELEMENTS(term_order) - 1; place++)
            add_terms_at(result, *type, place, document);
    }
    g_free(types.items);
}

static const struct peak_row *row_at(const struct result *result, const struct peak_row *like,
                                     enum clock_kind clock)
{
    EACH (row, result->peak)
        if (row->precision == like->precision && row->op == like->op && row->clock == clock)
            return row;
    return nullptr;
}

/* The clocks that get a column, slowest first, each with its first row. */
static size_t find_columns(const struct result *result,
                           const struct peak_row *columns[CLOCK_KIND_COUNT])
{
    static const enum clock_kind order[CLOCK_KIND_COUNT] = { CLOCK_GIVEN,    CLOCK_MEASURED,
                                                             CLOCK_AVX512,   CLOCK_BASE,
                                                             CLOCK_ALL_CORE, CLOCK_BOOST };
    size_t count = 0;
    for (size_t i = 0; i < CLOCK_KIND_COUNT && result->peak.count; i++) {
        columns[count] = row_at(result, result->peak.items, order[i]);
        count += columns[count] != nullptr;
    }
    return count;
}

/* One row for each precision, and one column for each clock. */
static void add_peak_table(const struct result *result, const struct peak_row *const *columns,
                           size_t count, struct document *document)
{
    document_table(document, text_format("l%.*s", (int)count, "rrrrrr"), 1);
    DOCUMENT_CELLS(document, "Peak");
    for (size_t c = 0; c < count; c++)
        DOCUMENT_CELLS(document, text_format("%s %s", column_name(columns[c]->clock),
                                             claim_words_clocks(columns[c])));
    EACH (row, result->peak) {
        if (row->clock != columns[0]->clock)
            continue;
        DOCUMENT_CELLS(document, row_name(row));
        for (size_t c = 0; c < count; c++) {
            const struct peak_row *cell = row_at(result, row, columns[c]->clock);
            DOCUMENT_CELLS(document, cell ? rate_of(result, cell) : nullptr);
        }
    }
}

/* "AMD EPYC 9755: 128 cores (Zen 5 512-bit)". */
static const char *subject(const struct result *result)
{
    const struct machine *machine = &result->machine;
    const char *cores = nullptr;

    if (machine->cores || !machine->product)
        return words_machine(machine);
    EACH (group, machine->core_types)
        cores = text_append(cores, " and ",
                            text_format("%s (%s)", text_count(group->cores, "core"), group->name));
    const double nodes = result->peak.count ? peak_term(result->peak.items, "nodes") : 1;
    return text_format("%s%s%s: %s%s", nodes > 1 ? text_format("%.0f nodes of ", nodes) : "",
                       machine->packages > 1 ? text_format("%d x ", machine->packages) : "",
                       machine->product, cores ? cores : "", nodes > 1 ? " each" : "");
}

/* Names the terms whose source says that they are unconfirmed. */
static void add_unconfirmed(const struct result *result, struct document *document)
{
    const char *labels = nullptr;

    EACH (row, result->peak)
        EACH (term, row->terms)
            if (strstr(term->source, "unconfirmed") &&
                !(labels && strstr(labels, term_label(row, term))))
                labels = text_append(labels, ", ", term_label(row, term));
    if (labels)
        document_add(document, BLOCK_TEXT,
                     "These terms are unconfirmed, so check them with the vendor before you quote "
                     "the peak: %s.",
                     labels);
}

void section_peak(const struct result *result, struct document *document)
{
    const struct dram_peak *dram = &result->dram_peak;
    const enum block_kind kind = document->blocks.count ? BLOCK_TEXT : BLOCK_LEAD;
    const struct peak_row *columns[CLOCK_KIND_COUNT];
    const size_t column_count = find_columns(result, columns);

    if (document->blocks.count && (result->peak.count || dram->bytes_per_second))
        document_add(document, BLOCK_HEADING, "Theoretical peak");
    if (result->machine.cpu && text_equal(result->command, "peak"))
        document_add(document, column_count > 1 ? kind : BLOCK_TEXT, "%s", subject(result));
    if (column_count > 1)
        add_peak_table(result, columns, column_count, document);
    else
        EACH (row, result->peak)
            document_add(document, kind, "%s: %s%s = %s", row_name(row), rate_of(result, row),
                         at_clock(row), formula(row, nullptr));
    if (dram->bytes_per_second)
        document_add(document, column_count > 1 ? BLOCK_TEXT : kind,
                     "DRAM: %s = %s x %g MT/s x 8 bytes (%s)",
                     units_rate(dram->bytes_per_second, "B/s"),
                     text_count(dram->channels, "channel"), dram->transfers_per_second / 1e6,
                     dram->source ? dram->source : "no source");
    add_unconfirmed(result, document);
    if (result->peak.count == 0)
        return;
    document_add(document, BLOCK_HEADING,
                 "peak = cores x clock x lanes x instructions per cycle x flops per instruction");
    EACH (row, result->peak)
        if (column_count > 1 && row->clock == columns[0]->clock)
            document_add(document, BLOCK_TEXT, "%s = %s%s", row_name(row), formula(row, "clock"),
                         row->op == OP_MATRIX ? " (a matrix has no lanes)" : "");
    add_terms(result, document);
}

void section_peak_brief(const struct result *result, struct document *document)
{
    const char *text = nullptr;
    for (int clock = CLOCK_MEASURED; clock >= 0 && result->peak.count; clock--) {
        const struct peak_row *row =
            peak_find(result, result->peak.items[0].precision, (enum clock_kind)clock);
        if (row && !text)
            text = text_format("%s peak%s: %s = %s %s (cores x clock x lanes x units x flops)",
                               precision_names[row->precision], at_clock(row),
                               formula(row, nullptr), words_giga(row->flops_per_second, nullptr),
                               words_rate_unit(row->precision));
        else if (row && (clock == CLOCK_BASE || clock == CLOCK_BOOST))
            text = text_format("%s; %s at the rated %s of %s", text,
                               words_giga(row->flops_per_second, nullptr), column_name(row->clock),
                               claim_words_clocks(row));
    }
    if (!text)
        return;
    const char *measured = "";
    EACH (term, result->peak.items[0].terms)
        if (text_equal(term->name, "instructions_per_cycle") &&
            g_str_has_prefix(term->source, "measured"))
            measured = " The number of units was measured.";
    document_add(document, BLOCK_TEXT, "%s.%s", text, measured);
}
