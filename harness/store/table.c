#include "store/table.h"

#include "model/text.h"

#include <csv.h>
#include <stdint.h>
#include <string.h>

enum { HEADER_WITHIN_LINES = 40, MOST_COLUMNS = 4096 };

/* What one separator makes of the first lines. */
struct layout {
    char separator;
    size_t header_line, header_cells, header_width; /* the last with the empty cells at its end */
    size_t data_line;                               /* the first with a number under the header */
};

struct parse {
    const struct table_reader *reader;
    GString *bytes; /* the row's cells, each ended by a zero */
    size_t starts[MOST_COLUMNS];
    char *cells[MOST_COLUMNS];
    size_t count, line; /* on which the row began */
    const char *next_line;
    struct layout layout;
    bool probing, in_row, failed;
    struct error *err;
};

/* The length of the blank at `at`: a space, a tab or a no-break space. */
static size_t blank(const char *at)
{
    return *at == ' ' || *at == '\t' ? 1 : at[0] == '\xc2' && at[1] == '\xa0' ? 2 : 0;
}

static void end_cell(void *text, size_t length, void *context)
{
    struct parse *parse = context;
    const char *start = length ? text : "", *end = start + length;

    while (start < end && blank(start))
        start += blank(start);
    while (end > start && (blank(end - 1) == 1 || (end - start >= 2 && blank(end - 2) == 2)))
        end -= blank(end - 1) == 1 ? 1 : 2;
    if (parse->count == MOST_COLUMNS)
        return;
    parse->starts[parse->count++] = parse->bytes->len;
    g_string_append_c(g_string_append_len(parse->bytes, start, end - start), '\0');
}

static size_t numbers_in(const struct table_row *row)
{
    size_t numbers = 0;
    for (size_t i = 0; i < row->count; i++)
        numbers += g_ascii_isdigit(*row->cells[i]) &&
                   !row->cells[i][strspn(row->cells[i], "0123456789.,eE+")];
    return numbers;
}

/* Not a spreadsheet's error, such as #N/A, nor a row whose name starts with the sign. */
static bool is_comment(const struct parse *parse, const struct table_row *row)
{
    const char *text = row->cells[0] + 1;
    if (row->count == 1)
        return !g_regex_match_simple("^[A-Z][A-Z/0!?]+$", text, G_REGEX_RAW, 0);
    return (*text != ' ') + (parse->count == parse->layout.header_width) + (numbers_in(row) > 0) <
           2;
}

/* Its figures may also come after a quoted cell that runs on. */
static bool may_hold_figures(const char *line)
{
    bool quoted = false;
    for (; !strchr("#\r\n", *line) && !g_ascii_isdigit(*line); line++)
        quoted ^= *line == '"';
    return quoted || g_ascii_isdigit(*line);
}

/* A comment, a Markdown fence, or a total that no more figures follow. */
static bool is_aside(const struct parse *parse, const struct table_row *row)
{
    const char *first = row->cells[0];
    return (*first == '#' && is_comment(parse, row)) ||
           (*first == '`' && row->count == 1 && g_str_has_prefix(first, "```")) ||
           (row->count > 1 && !g_ascii_isdigit(*first) &&
            text_index((const char *const[]){ "total", "totals", "grand total", nullptr }, first) >=
                0 &&
            !may_hold_figures(parse->next_line));
}

static void probe(struct parse *parse, const struct table_row *row)
{
    struct layout *layout = &parse->layout;
    /* A title may look like a header, but is narrower. */
    if (row->count > layout->header_cells && parse->reader->is_header(parse->reader->context, row))
        *layout =
            (struct layout){ layout->separator, row->line, row->count, parse->count, SIZE_MAX };
    else if (layout->header_line && numbers_in(row))
        layout->data_line = row->line;
}

static bool deliver(const struct parse *parse, const struct table_row *row)
{
    const struct layout *layout = &parse->layout;
    const bool is_header = row->line == layout->header_line;

    if (row->line < layout->header_line)
        return row->count != layout->header_cells || 2 * numbers_in(row) <= row->count ||
               BAD_INPUT(parse->err,
                         "line %zu: it has figures, but the header is below it, on line %zu",
                         row->line, layout->header_line);
    return (!is_header && is_aside(parse, row)) ||
           parse->reader->take(parse->reader->context, row, is_header, parse->err);
}

static void end_row(int, void *context)
{
    struct parse *parse = context;
    struct table_row row = { parse->cells, 0, parse->line, parse->layout.separator };

    for (size_t i = 0; i < parse->count; i++) {
        row.cells[i] = parse->bytes->str + parse->starts[i];
        row.count = *row.cells[i] ? i + 1 : row.count;
    }
    if (row.count && parse->probing)
        probe(parse, &row);
    else if (row.count && !parse->failed)
        parse->failed = !deliver(parse, &row);
    parse->count = 0;
    parse->in_row = false;
    g_string_truncate(parse->bytes, 0);
}

static bool opens_quote(const char *line, size_t length, char separator)
{
    for (const char *at = line; (at = memchr(at, '"', (size_t)(line + length - at))); at++) {
        const char *start = at;
        while (start > line && start[-1] != separator && blank(start - 1) == 1)
            start--;
        if (start == line || start[-1] == separator)
            return true;
    }
    return false;
}

/* Left alone, such a cell would swallow the rows after it. Above the header it is only a title. */
static void drop_misquoted(struct parse *parse, struct csv_parser *parser)
{
    if (!parse->probing && !parse->failed && parse->line >= parse->layout.header_line)
        parse->failed =
            !BAD_INPUT(parse->err,
                       "line %zu: a quote is not closed, or out of place; put the whole "
                       "cell in quotes, and double those inside it",
                       parse->line);
    csv_set_opts(parser, 0);
    csv_fini(parser, nullptr, nullptr, nullptr);
    parse->count = 0;
    end_row(0, parse);
}

static void run(struct parse *parse, const char *text)
{
    struct csv_parser parser;

    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)parse->layout.separator);
    for (size_t line = 1;
         *text && !parse->failed &&
         (!parse->probing || (line <= HEADER_WITHIN_LINES && line < parse->layout.data_line));
         line++, text = parse->next_line) {
        size_t length = strcspn(text, "\r\n");
        length += text[length] == '\r' && text[length + 1] == '\n' ? 2 : text[length] != '\0';
        parse->next_line = text + length;
        if (!parse->in_row) {
            const bool strict = opens_quote(text, length, parse->layout.separator);
            csv_set_opts(&parser, CSV_APPEND_NULL | CSV_REPALL_NL |
                                      (strict ? CSV_STRICT | CSV_STRICT_FINI : 0));
            parse->line = line;
            parse->in_row = true;
        }
        if (csv_parse(&parser, text, length, end_cell, end_row, parse) != length)
            drop_misquoted(parse, &parser);
    }
    if (csv_fini(&parser, end_cell, end_row, parse) != 0)
        drop_misquoted(parse, &parser);
    parse->in_row = false;
    csv_free(&parser);
}

bool table_read(const char *text, const struct table_reader *reader, struct error *err)
{
    g_autoptr(GString) bytes = g_string_new(nullptr);
    g_autofree struct parse *parse = g_new0(struct parse, 1);
    struct layout best = { .separator = ';', .data_line = SIZE_MAX };

    parse->reader = reader;
    parse->bytes = bytes;
    parse->err = err;
    parse->probing = true;
    for (const char *separator = ";\t|,"; *separator; separator++) {
        const struct layout *found = &parse->layout;
        parse->layout = (struct layout){ .separator = *separator, .data_line = SIZE_MAX };
        run(parse, text);
        if (found->data_line != best.data_line ? found->data_line < best.data_line
                                               : found->header_cells > best.header_cells)
            best = *found;
    }
    parse->probing = false;
    parse->layout = best;
    run(parse, text);
    return !parse->failed;
}

const char *table_cell(const struct table_row *row, ptrdiff_t column)
{
    return column >= 0 && (size_t)column < row->count ? row->cells[column] : "";
}

ptrdiff_t table_column(const struct table_row *header, const char *names)
{
    g_auto(GStrv) keys = g_strsplit(names, " ", 0);
    ptrdiff_t found = -1;
    for (char **key = keys; *key && found == -1; key++)
        for (size_t i = 0; i < header->count; i++)
            if (strlen(header->cells[i]) < 100 && strcmp(text_key(header->cells[i]), *key) == 0)
                found = found == -1 ? (ptrdiff_t)i : -2;
    return found;
}

bool table_blame_encoding(const char *text, struct error *err)
{
    if (!g_utf8_validate(text, -1, nullptr))
        g_strlcat(err->message,
                  ". The file is not UTF-8, but perhaps Windows-1252; save it as CSV UTF-8",
                  sizeof err->message);
    return false;
}

void table_write_text(GString *out, const char *text)
{
    g_autofree char *plain =
        g_strconcat(*text && strchr("=+-@", text[strspn(text, " ")]) ? "'" : "", text, nullptr);
    const size_t start = out->len, size = csv_write(nullptr, 0, plain, strlen(plain));
    csv_write(g_string_set_size(out, start + size)->str + start, size, plain, strlen(plain));
}
