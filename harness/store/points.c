#include "store/points.h"

#include "model/text.h"
#include "model/units.h"
#include "store/file.h"
#include "store/peers.h"
#include "store/table.h"

#include <string.h>

enum { LIMIT_BYTES = 16 << 20 };
static const char NEEDED_COLUMNS[] =
    "it needs name, intensity and gflops, or name, flops, bytes and seconds";
enum column { INTENSITY, GFLOPS, FLOPS, BYTES, SECONDS, NAME, PRECISION, THREADS, COLUMNS };

/* The first of each is its name in messages. */
static const char *const headings[COLUMNS] = {
    "intensity arithmeticintensity ai intensityflopbyte intensityflopsbyte intensityflopb",
    "gflops gflopss gflopsgflops",
    "flops flop",
    "bytes",
    "seconds secondss times",
    "name kernel label",
    "precision",
    "threads",
};

/* Other ways to write a heading, tried if none of those is there. They match what text_key makes of
 * it, so "Time (ms)" is "timems". The group is the unit's prefix. */
static const char *const heading_patterns[COLUMNS] = {
    [INTENSITY] = "^(?:(?:arithmetic|operational)?intensity|ai|oi|(?=flop))"
                  "(?:(?:in)?flops?(?:per)?b(?:ytes?)?)?$",
    [GFLOPS] = "^(?:perf(?:ormance)?|rate|throughput|speed)?(?:in)?([mgt])flops?"
               "(?:s|(?:per)?sec(?:ond)?)$",
    [FLOPS] = "^(?:totalflops?|([kmgt])flop)$",
    [BYTES] = "^(?:totalbytes|bytesmoved|(?:bytes|traffic)?(?:in)?([kmgt]i?)b(?:ytes?)?)$",
    [SECONDS] = "^(?:(?:run|wall|elapsed|execution|total)?time|elapsed)"
                "(?:(?:in)?(?|(m|u|µ|μ|n|milli|micro|nano|)s(?:ec(?:ond)?s?)?|(min)(?:ute)?s?))?$",
    [NAME] = "^(?:program|loop|function|benchmark|kernel|student)(?:name)?$",
};

struct reader {
    ptrdiff_t columns[COLUMNS];
    double units[COLUMNS]; /* what a 1 in each column is, in base units */
    size_t header_cells;
    bool saw_decimal_comma, saw_decimal_point;
    bool is_second_pass; /* The first finds out what a comma means in this file. */
    const char *file;
    struct result *result;
};

static double size_of_prefix(enum column column, const char *prefix)
{
    if (!*prefix)
        return column == GFLOPS ? 1e9 : 1;
    if (column != SECONDS)
        return peers_unit(prefix);
    if (text_equal(prefix, "min"))
        return 60;
    if (*prefix == 'n')
        return 1e-9;
    return text_equal(prefix, "m") || text_equal(prefix, "milli") ? 1e-3 : 1e-6;
}

/* Whether a text is one of the other ways to write a column's heading, and in which unit. */
static bool matches_heading(const char *text, enum column column, double *unit)
{
    static GRegex *patterns[COLUMNS]; /* Every row is tested for being a header. */
    g_autoptr(GMatchInfo) match = nullptr;

    if (!patterns[column])
        patterns[column] = g_regex_new(heading_patterns[column], 0, 0, nullptr);
    if (strlen(text) > 100 || !g_regex_match(patterns[column], text_key(text), 0, &match))
        return false;
    g_autofree char *prefix = g_match_info_fetch(match, 1);
    *unit = size_of_prefix(column, prefix ? prefix : "");
    return true;
}

/* As table_column, and also gives the unit that the heading names. */
static ptrdiff_t find_column(const struct table_row *row, enum column column, double *unit)
{
    ptrdiff_t found = table_column(row, headings[column]);
    *unit = size_of_prefix(column, "");
    if (found != -1 || !heading_patterns[column])
        return found;
    for (size_t i = 0; i < row->count; i++) {
        if (!matches_heading(row->cells[i], column, unit))
            continue;
        if (found >= 0)
            return -1; /* Neither is sure to be the one. */
        found = (ptrdiff_t)i;
    }
    return found;
}

static bool has_column(const struct table_row *row, enum column column)
{
    return find_column(row, column, &(double){}) != -1;
}

static bool is_header(void *, const struct table_row *row)
{
    return has_column(row, NAME) && (has_column(row, INTENSITY) || has_column(row, FLOPS));
}

static const char *heading(int column)
{
    return text_format("%.*s", (int)strcspn(headings[column], " "), headings[column]);
}

static bool take_header(struct reader *reader, const struct table_row *row, struct error *err)
{
    reader->header_cells = row->count;
    for (int column = 0; column < COLUMNS; column++)
        if ((reader->columns[column] =
                 find_column(row, (enum column)column, &reader->units[column])) == -2)
            return BAD_INPUT(err, "two columns are headed '%s'", heading(column));
    const bool by_rate = reader->columns[INTENSITY] >= 0 &&
                         (reader->columns[GFLOPS] >= 0 || reader->columns[FLOPS] < 0);
    for (int column = by_rate ? INTENSITY : FLOPS; column <= (by_rate ? GFLOPS : SECONDS); column++)
        if (reader->columns[column] < 0)
            return BAD_INPUT(err, "there is no '%s' column; %s", heading(column), NEEDED_COLUMNS);
    for (int column = FLOPS; !by_rate && column <= BYTES; column++)
        if (strchr(table_cell(row, reader->columns[column]), '/'))
            return BAD_INPUT(err, "'%s' is a rate; give the count, headed '%s'",
                             table_cell(row, reader->columns[column]), heading(column));
    const char *time = text_key(table_cell(row, reader->columns[SECONDS]));
    if (!by_rate && (g_str_has_suffix(time, "time") || text_equal(time, "elapsed")))
        result_warn(reader->result, "A column of times has no unit in its heading, so it was taken "
                                    "to be in seconds.");
    return true;
}

/* Whether the cell is one number if a comma is the decimal mark, and another if a point is. */
static bool is_ambiguous(const char *cell)
{
    const char *rest;
    double as_decimal, as_groups;
    struct error ignored;
    return units_read_number(cell, COMMA_DECIMAL, &as_decimal, &rest, &ignored) &&
           units_read_number(cell, COMMA_GROUPS, &as_groups, &rest, &ignored) &&
           as_decimal != as_groups;
}

static void study(struct reader *reader, const char *cell)
{
    const char *mark = strpbrk(cell, ".,"), *rest;

    if (!mark || is_ambiguous(cell) ||
        !units_read_number(cell, COMMA_DECIMAL, &(double){}, &rest, &(struct error){}))
        return;
    /* The last mark is the decimal one, unless it is repeated. */
    const char *last =
        strrchr(cell, '.') > strrchr(cell, ',') ? strrchr(cell, '.') : strrchr(cell, ',');
    const bool comma = (*last == ',') == (last == mark || *last != *mark);
    *(comma ? &reader->saw_decimal_comma : &reader->saw_decimal_point) = true;
}

/* A cell may name its own unit, as a heading would: "5.2 GFLOP/s" or "12 ms". */
static bool is_unit_of(const char *text, enum column column, double *unit)
{
    const bool is_ratio = column == INTENSITY || column == GFLOPS;
    return (is_ratio || !strchr(text, '/')) && *text_key(text) &&
           matches_heading(column == SECONDS ? text_format("time %s", text) : text, column, unit);
}

static bool read_value(const struct reader *reader, const struct table_row *row, int column,
                       double *value, struct error *err)
{
    const char *cell = table_cell(row, reader->columns[column]), *rest;
    const enum comma comma = reader->saw_decimal_comma == reader->saw_decimal_point ? COMMA_UNKNOWN
                             : reader->saw_decimal_comma                            ? COMMA_DECIMAL
                                                                                    : COMMA_GROUPS;

    if (!*cell)
        return BAD_INPUT(err, "'%s' is empty", heading(column));
    if (!units_read_number(cell, comma, value, &rest, err))
        return FAILED_IN(err, heading(column));
    /* Semicolons are what spreadsheets use where a point marks thousands. */
    if (comma == COMMA_UNKNOWN && (row->separator == ';' || reader->saw_decimal_comma) &&
        is_ambiguous(cell))
        return BAD_INPUT(err,
                         "%s: the point in '%.40s' could mark thousands or decimals; for thousands "
                         "leave it out, and for decimals add a 0 at the end",
                         heading(column), cell);
    double divisor; /* Textbooks write an intensity as 1/12. */
    if (column == INTENSITY && *rest == '/' &&
        units_parse_positive(rest + 1, "", &divisor, &(struct error){})) {
        *value /= divisor;
        rest = "";
    }
    double unit = reader->units[column];
    if (*rest && is_unit_of(rest, (enum column)column, &unit))
        rest = "";
    *value *= unit;
    return (!*rest && *value > 0) ||
           BAD_INPUT(err, "%s: '%.40s' is not a plain number above zero", heading(column), cell);
}

static bool read_precision(const char *cell, const char **precision, struct error *err)
{
    static const char *const doubles[] = { "double", "dp", "float64", "f64", nullptr };
    static const char *const singles[] = { "single", "sp", "float32", "float", nullptr };
    const int index = text_index(doubles, cell) >= 0   ? FP64
                      : text_index(singles, cell) >= 0 ? FP32
                                                       : text_index(precision_names, cell);
    *precision = index < 0 ? nullptr : precision_names[index];
    return !*cell || *precision ||
           BAD_INPUT(err, "precision: '%.40s' is not one of %s", cell, text_join(precision_names));
}

static bool take_point(const struct reader *reader, const struct table_row *row, struct error *err)
{
    const char *threads = table_cell(row, reader->columns[THREADS]);
    const bool by_rate =
        reader->columns[GFLOPS] >= 0 && reader->columns[INTENSITY] >= 0 &&
        (*table_cell(row, reader->columns[INTENSITY]) || reader->columns[FLOPS] < 0);
    struct user_point point = { .name = text_shorten(
                                    text_of(table_cell(row, reader->columns[NAME])), 200),
                                .file = reader->file };
    double values[SECONDS + 1] = {};

    if (row->count > reader->header_cells)
        return BAD_INPUT(
            err, "it has more cells than the header; is a comma in a number or a name not quoted?");
    for (int column = by_rate ? INTENSITY : FLOPS; column <= (by_rate ? GFLOPS : SECONDS); column++)
        if (!read_value(reader, row, column, &values[column], err))
            return false;
    point.intensity = by_rate ? values[INTENSITY] : values[FLOPS] / values[BYTES];
    point.flops_per_second = by_rate ? values[GFLOPS] : values[FLOPS] / values[SECONDS];
    if (point.intensity < 1e-9 || point.intensity > 1e12 || point.flops_per_second < 1e-3 ||
        point.flops_per_second > 1e24)
        return BAD_INPUT(err, "%g flops a byte at %g GFLOP/s is off any chart", point.intensity,
                         point.flops_per_second / 1e9);
    if (!read_precision(table_cell(row, reader->columns[PRECISION]), &point.precision, err))
        return false;
    if (*threads && !units_parse_count(threads, 1000000, &point.threads, err))
        return FAILED_IN(err, "threads");
    *LIST_ADD(reader->result->points) = point;
    return reader->result->points.count <= MOST_POINTS ||
           BAD_INPUT(err, "there are more than the limit of %d points", MOST_POINTS);
}

static bool take(void *context, const struct table_row *row, bool header, struct error *err)
{
    struct reader *reader = context;
    if (!header && !reader->header_cells)
        return true;
    header = header || is_header(nullptr, row); /* Files that were joined have one each. */
    for (int column = 0; !header && !reader->is_second_pass && column <= SECONDS; column++)
        study(reader, table_cell(row, reader->columns[column]));
    return (header ? take_header(reader, row, err)
                   : !reader->is_second_pass || take_point(reader, row, err)) ||
           FAILED_IN(err, text_format("line %zu", row->line));
}

static bool has_part_of_a_header(void *, const struct table_row *row)
{
    return has_column(row, NAME) || has_column(row, INTENSITY) || has_column(row, FLOPS);
}

static bool refuse_header(void *, const struct table_row *row, bool header, struct error *err)
{
    const char *found = nullptr;
    for (size_t i = 0; header && i < MIN(row->count, COLUMNS); i++)
        found = text_append(found, ", ", text_shorten(text_of(row->cells[i]), 40));
    return !header || BAD_INPUT(err, "line %zu: the headings '%s' were not understood; %s",
                                row->line, found, NEEDED_COLUMNS);
}

bool points_parse(const char *text, const char *file, struct result *result, struct error *err)
{
    struct reader reader = { .file = text_of(file), .result = result };
    const struct table_reader table = { is_header, take, &reader };
    const size_t before = result->points.count;

    if (!table_read(text, &table, err))
        return false;
    if (!reader.header_cells)
        return table_read(text,
                          &(struct table_reader){ has_part_of_a_header, refuse_header, nullptr },
                          err) &&
               BAD_INPUT(err, "no header was found; %s", NEEDED_COLUMNS);
    reader.is_second_pass = true;
    if (!g_utf8_validate(text, -1, nullptr))
        result_warn(
            result,
            text_format(
                "%s is not UTF-8, so some letters of its names were lost; save it as CSV UTF-8.",
                file));
    return table_read(text, &table, err) &&
           (result->points.count > before ||
            BAD_INPUT(err, "there are no points under the header"));
}

bool points_load(const char *path, struct result *result, struct error *err)
{
    g_autofree char *text = nullptr;
    return file_read_text(path, LIMIT_BYTES, &text, err) &&
           (points_parse(text, path, result, err) || table_blame_encoding(text, err) ||
            FAILED_IN(err, path));
}
