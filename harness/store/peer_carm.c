/* The CARM tool's roofline CSV, and the benchmarks.jsonl that it writes from version 1 on. */
#include "model/text.h"
#include "model/units.h"
#include "store/peers.h"
#include "store/table.h"

#include <string.h>

static const char SOURCE[] = "the CARM tool";

/* What the figures of one row or record were measured with. */
struct setting {
    const char *isa_name, *precision_name;
    int threads;
    double loads, stores;
    size_t line;
};

/* -1, with a warning, for a format that has no roof here, such as i32. */
static int precision_of(const struct setting *setting, struct result *result)
{
    static const char *const names[PRECISION_COUNT][4] = {
        [FP64] = { "dp", "f64" },         [FP32] = { "sp", "f32" },
        [FP16] = { "hp", "f16", "fp16" }, [BF16] = { "bf16", "bfloat16" },
        [INT8] = { "i8", "int8" },
    };
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        if (text_index(names[precision], setting->precision_name) >= 0)
            return precision;
    peers_warn(result, setting->line,
               text_format("it was skipped, since roofline has no roofs for the precision '%.20s'",
                           setting->precision_name));
    return -1;
}

/* The names are "avx2" or "x86_avx2", and may end in a vector length: "sve_vl64". */
static int isa_of(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "_", 4);
    for (char **part = parts; *part; part++)
        if (text_index(isa_names, *part) >= 0)
            return text_index(isa_names, *part);
    return -1;
}

static void add_memory(const struct setting *setting, enum level level, enum precision precision,
                       double rate, struct result *result)
{
    *LIST_ADD(result->memory) =
        (struct memory_row){ .kernel = setting->stores == 0               ? PATTERN_LOAD
                                       : setting->loads == 0              ? PATTERN_STORE
                                       : setting->loads > setting->stores ? PATTERN_ADD
                                                                          : PATTERN_COPY,
                             .level = level,
                             .precision = precision,
                             .bytes_per_second = rate,
                             .run.threads = setting->threads,
                             .label = text_format("%s, %s %s", level_names[level],
                                                  setting->isa_name, precision_names[precision]) };
}

static void add_compute(const struct setting *setting, const char *instruction,
                        enum precision precision, double rate, struct result *result)
{
    const int op = text_index(op_names, instruction), isa = isa_of(setting->isa_name);

    if (op < 0) {
        peers_warn(
            result, setting->line,
            text_format("the rate of '%.20s' was skipped, since it is no roof", instruction));
        return;
    }
    *LIST_ADD(result->compute) =
        (struct compute_row){ .op = (enum op)op,
                              .isa = (enum isa)MAX(isa, 0),
                              .precision = precision,
                              .vector_bits = isa < 0 ? 0 : isa_vector_bits[isa],
                              .flops_per_second = rate,
                              .label = text_format("%s %s", op_names[op], setting->isa_name),
                              .run.threads = setting->threads };
}

/* The CSV has two header rows. The second names the settings and gives each rate's unit; the first
 * says what the rate is of. */
enum named { ISA, PRECISION, THREADS, LOADS, STORES, INSTRUCTION, NAMED_COUNT };
enum { RATE_CHOSEN = LEVEL_COUNT, RATE_FMA, RATE_COUNT };

struct reader {
    struct result *result;
    text_list groups; /* the first header row */
    ptrdiff_t named[NAMED_COUNT], rates[RATE_COUNT];
    double units[RATE_COUNT];
    size_t header_cells;
};

static bool is_group_row(const struct table_row *row) { return table_column(row, "l1size") >= 0; }

static bool is_name_row(const struct table_row *row)
{
    return table_column(row, "isa") >= 0 && table_column(row, "fpinst") >= 0;
}

static bool is_header(void *, const struct table_row *row)
{
    return is_group_row(row) || is_name_row(row);
}

/* Which rate a column holds: by the first header row or, without that, by the tool's order. */
static int rate_of_column(const struct reader *reader, size_t column, int earlier_rates)
{
    static const char *const names[] = { "l1", "l2", "l3", "dram", "fp", "fpfma", nullptr };
    if (reader->groups.count == 0)
        return earlier_rates < RATE_COUNT ? earlier_rates : -1;
    return column < reader->groups.count ? text_index(names, reader->groups.items[column]) : -1;
}

static bool take_names(struct reader *reader, const struct table_row *row, struct error *err)
{
    static const char *const names[NAMED_COUNT] = { "isa",   "precision", "threads",
                                                    "loads", "stores",    "fpinst" };
    int found = 0;

    reader->result->source = SOURCE;
    reader->header_cells = row->count;
    for (int i = 0; i < NAMED_COUNT; i++)
        if ((reader->named[i] = table_column(row, names[i])) < 0)
            return BAD_INPUT(err, "it needs exactly one '%s' column", names[i]);
    for (int rate = 0; rate < RATE_COUNT; rate++)
        reader->rates[rate] = -1;
    for (size_t column = 0; column < row->count; column++) {
        const char *unit = row->cells[column];
        if (!g_regex_match_simple("^[kmgt]i?(b|(fl)?ops?)/s$", unit, G_REGEX_CASELESS | G_REGEX_RAW,
                                  0))
            continue;
        const int rate = rate_of_column(reader, column, found++);
        const bool is_bandwidth = g_ascii_tolower(unit[strlen(unit) - 3]) == 'b';
        if (rate < 0 || is_bandwidth != (rate < LEVEL_COUNT) || reader->rates[rate] >= 0)
            return BAD_INPUT(err, "the two header rows do not say what column %zu is the rate of",
                             column + 1);
        reader->rates[rate] = (ptrdiff_t)column;
        reader->units[rate] = peers_unit(unit);
    }
    return found == RATE_COUNT ||
           BAD_INPUT(err, "it has %d columns in GB/s or Gflop/s, not the usual %d", found,
                     RATE_COUNT);
}

/* 0 means not measured. The tool writes no thousands, so either mark is a decimal one. */
static bool read_rate(const struct reader *reader, const struct table_row *row, int which,
                      double *rate, struct error *err)
{
    const char *cell = table_cell(row, reader->rates[which]), *rest;
    if (!units_read_number(cell, strchr(cell, '.') ? COMMA_GROUPS : COMMA_DECIMAL, rate, &rest,
                           err))
        return false;
    return *rest ? BAD_INPUT(err, "'%.40s' is not a number", cell)
                 : *rate == 0 || peers_rate(*rate, reader->units[which], rate, err);
}

static bool take_figures(struct reader *reader, const struct table_row *row, struct error *err)
{
    const char *instruction = table_cell(row, reader->named[INSTRUCTION]);
    struct setting setting = { .isa_name = text_of(table_cell(row, reader->named[ISA])),
                               .precision_name = table_cell(row, reader->named[PRECISION]),
                               .loads =
                                   g_ascii_strtod(table_cell(row, reader->named[LOADS]), nullptr),
                               .stores =
                                   g_ascii_strtod(table_cell(row, reader->named[STORES]), nullptr),
                               .line = row->line };
    double rates[RATE_COUNT];

    if (row->count != reader->header_cells)
        return BAD_INPUT(err, "it has %zu cells, but the header has %zu", row->count,
                         reader->header_cells);
    if (!units_parse_count(table_cell(row, reader->named[THREADS]), 1000000, &setting.threads, err))
        return FAILED_IN(err, "threads");
    for (int i = 0; i < RATE_COUNT; i++)
        if (!read_rate(reader, row, i, &rates[i], err))
            return false;
    const int precision = precision_of(&setting, reader->result);
    /* Version 1 writes the FMA rate twice when FMA is also the chosen instruction. */
    if (text_index(op_names, instruction) == OP_FMA && rates[RATE_FMA] > 0)
        rates[RATE_CHOSEN] = 0;
    for (int i = 0; precision >= 0 && i < RATE_COUNT; i++) {
        if (rates[i] > 0 && i < LEVEL_COUNT)
            add_memory(&setting, (enum level)i, (enum precision)precision, rates[i],
                       reader->result);
        else if (rates[i] > 0)
            add_compute(&setting, i == RATE_FMA ? "fma" : instruction, (enum precision)precision,
                        rates[i], reader->result);
    }
    return true;
}

static bool take(void *context, const struct table_row *row, bool header, struct error *err)
{
    struct reader *reader = context;
    if (!header && !reader->groups.count && !reader->header_cells)
        return true;
    if (is_group_row(row)) {
        reader->groups.count = 0;
        for (size_t i = 0; i < row->count; i++)
            *LIST_ADD(reader->groups) = text_key(row->cells[i]);
        return true;
    }
    return (is_name_row(row) ? take_names(reader, row, err)
                             : !reader->header_cells || take_figures(reader, row, err)) ||
           FAILED_IN(err, text_format("line %zu", row->line));
}

bool peers_read_carm_table(const char *text, struct result *result, struct error *err)
{
    struct reader reader = { .result = result };
    const bool ok = table_read(text, &(struct table_reader){ is_header, take, &reader }, err);
    g_free(reader.groups.items);
    return ok || !result->source;
}

static const char *text_at(const json_t *record, const char *key)
{
    const char *text = json_string_value(json_object_get(record, key));
    return text ? text_of(text) : "";
}

static double number_at(const json_t *record, const char *key)
{
    return json_number_value(json_object_get(record, key));
}

static bool read_record(const json_t *record, size_t line, struct result *result, struct error *err)
{
    const struct setting setting = { .isa_name = text_at(record, "isa"),
                                     .precision_name = text_at(record, "data_type"),
                                     .threads =
                                         (int)CLAMP(number_at(record, "num_threads"), 0, 1e6),
                                     .loads = number_at(record, "num_loads"),
                                     .stores = number_at(record, "num_stores"),
                                     .line = line };
    const int level = text_index(level_names, text_at(record, "cache_level"));
    const bool is_arithmetic = json_object_get(record, "performance_gops"),
               is_memory = json_object_get(record, "bandwidth_gbps");
    double rate;

    if (is_arithmetic == is_memory || (is_memory && level < 0)) {
        peers_warn(result, line,
                   "it was skipped, since it is neither an arithmetic rate nor one level's "
                   "bandwidth");
        return true;
    }
    if (!peers_rate(number_at(record, is_memory ? "bandwidth_gbps" : "performance_gops"), 1e9,
                    &rate, err))
        return false;
    const int precision = precision_of(&setting, result);
    if (precision >= 0 && is_memory)
        add_memory(&setting, (enum level)level, (enum precision)precision, rate, result);
    else if (precision >= 0)
        add_compute(&setting, text_at(record, "operation"), (enum precision)precision, rate,
                    result);
    return true;
}

bool peers_read_carm_records(const char *text, struct result *result, struct error *err)
{
    const char *first = text + strspn(text, " \t\r\n");
    const size_t first_length = strcspn(first, "\r\n");
    if (!g_strstr_len(first, (gssize)first_length, "\"data_type\"") ||
        !g_strstr_len(first, (gssize)first_length, "\"num_threads\""))
        return true;

    result->source = SOURCE;
    for (size_t line = 1; *text; line++) {
        const size_t length = strcspn(text, "\r\n");
        json_error_t why;
        json_t *record = json_loadb(text, length, JSON_REJECT_DUPLICATES, &why);
        const bool ok = strspn(text, " \t") == length ||
                        (record ? read_record(record, line, result, err)
                                : BAD_INPUT(err, "invalid JSON: %s", why.text));
        json_decref(record);
        if (!ok)
            return FAILED_IN(err, text_format("line %zu", line));
        text += length + (g_str_has_prefix(text + length, "\r\n") ? 2 : text[length] != '\0');
    }
    return true;
}
