#include "store/lengths.h"

#include "model/text.h"
#include "model/units.h"
#include "store/file.h"
#include "store/table.h"

#include <math.h>
#include <string.h>

enum { LIMIT_BYTES = 1 << 30, MOST_DIGITS = 9, MOST_TITLE_LINES = 10 };

/* Few enough that their tokens can be added up in 64 bits. */
constexpr double MOST_DOCUMENTS = 1e11;

struct reader {
    const char *names;
    ptrdiff_t column, count_column; /* the second is -1 unless it is a histogram */
    double documents;
    size_t header_cells; /* 0 without a header */
    const char *title;
    bool is_named, has_tokens;
    struct lengths *lengths;
};

static bool is_header(void *context, const struct table_row *row)
{
    return table_column(row, ((struct reader *)context)->names) != -1;
}

static bool read_whole(const char *text, double limit, const char *noun, double *whole,
                       struct error *err)
{
    const size_t digits = strspn(text, "0123456789");
    const char *rest = text + digits;
    double value = 0;

    if (*rest == '.' && digits <= 3 && strlen(rest) == 4)
        return BAD_INPUT(err, "the point in '%s' could mark thousands or decimals; leave it out",
                         text);
    for (size_t i = 0; i < digits; i++)
        value = 10 * value + text[i] - '0';
    if ((*rest || digits == 0 || digits > MOST_DIGITS) &&
        !units_read_number(text, COMMA_GROUPS, &value, &rest, err))
        return false;
    if (*rest || value < 0 || value > limit || value != floor(value))
        return BAD_INPUT(err, "'%.40s' is not a whole number of %s", text, noun);
    *whole = value;
    return true;
}

static bool find_counts(struct reader *reader, const struct table_row *row, struct error *err)
{
    struct lengths *lengths = reader->lengths;
    ptrdiff_t found = table_column(
        row, "count counts frequency freq documents docs numdocuments numdocs ndocuments ndocs");

    /* R's count() heads it n. In a wider table, that could be anything. */
    if (found == -1 && row->count == 2)
        found = table_column(row, "n");
    if (found == -2)
        return BAD_INPUT(err, "two columns could count the documents of each length");
    reader->count_column = found == reader->column ? -1 : found;
    if (lengths->tokens.count && (reader->count_column >= 0) != (lengths->counts.count > 0))
        return BAD_INPUT(err, "a histogram and a list of lengths cannot be joined");
    if (reader->count_column >= 0)
        lengths->count_heading = text_of(table_cell(row, reader->count_column));
    return true;
}

static bool take_header(struct reader *reader, const struct table_row *row, struct error *err)
{
    reader->column = table_column(row, reader->names);
    reader->header_cells = row->count;
    if (reader->column < 0)
        return BAD_INPUT(err, "two columns have the heading for lengths");
    const char *heading = reader->lengths->heading = text_of(table_cell(row, reader->column));
    /* A plain length may be in characters. */
    for (size_t i = 0; !reader->is_named && !strstr(text_key(heading), "token") && i < row->count;
         i++)
        if (strstr(text_key(row->cells[i]), "token"))
            return BAD_INPUT(
                err, "either '%s' or '%.40s' could hold the tokens; say which with --column",
                heading, row->cells[i]);
    return find_counts(reader, row, err);
}

/* Or a heading of another name; but not a missing value. */
static bool is_title(const struct reader *reader, const struct table_row *row)
{
    static const char *const missing[] = { "nan", "na", "none", "null", nullptr };
    return !reader->header_cells && reader->lengths->tokens.count == 0 &&
           row->line <= MOST_TITLE_LINES && row->count == 1 && *row->cells[0] != '#' &&
           text_index(missing, text_key(row->cells[0])) < 0;
}

/* The last line of text above the figures is their heading, which may show that they are no token
 * counts. */
static bool check_title(const char *title, struct error *err)
{
    static const char *const others[] = { "id",    "docid",     "index",      "row",   "words",
                                          "chars", "wordcount", "characters", "bytes", nullptr };
    return !title || text_index(others, text_key(title)) < 0 ||
           BAD_INPUT(err,
                     "its column is headed '%s'; if it does hold token counts, give --column %s",
                     title, title);
}

static bool take_length(struct reader *reader, const struct table_row *row, struct error *err)
{
    const char *cell = table_cell(row, reader->column);
    struct lengths *lengths = reader->lengths;
    double tokens, documents = 1;

    if (reader->header_cells && row->count > reader->header_cells)
        return BAD_INPUT(err, "it has more cells than the header");
    if (!reader->header_cells && (row->count > 1 || strpbrk(cell, ",\t| ")))
        return BAD_INPUT(err, "it seems to have several columns; separate them by commas or tabs, "
                              "and put 'tokens' above the one with the lengths");
    lengths->first_line = lengths->first_line ? lengths->first_line : row->line;
    if (!read_whole(cell, G_MAXINT, "tokens", &tokens, err) ||
        (reader->count_column >= 0 && !read_whole(table_cell(row, reader->count_column),
                                                  MOST_DOCUMENTS, "documents", &documents, err)))
        return false;
    *LIST_ADD(lengths->tokens) = (int)tokens;
    if (reader->count_column >= 0)
        *LIST_ADD(lengths->counts) = (size_t)documents;
    reader->has_tokens |= tokens > 0 && documents > 0;
    reader->documents += documents;
    return reader->documents <= MOST_DOCUMENTS ||
           BAD_INPUT(err, "there are more than the limit of %g documents", MOST_DOCUMENTS);
}

static bool take(void *context, const struct table_row *row, bool header, struct error *err)
{
    struct reader *reader = context;
    const char *cell = table_cell(row, reader->column);
    const bool is_text = !*cell || !strchr("0123456789+-.", *cell);

    if (!header && is_text && is_title(reader, row)) {
        reader->title = text_of(row->cells[0]);
        return true;
    }
    /* Files that were joined have a header each. */
    return (header || (is_text && reader->header_cells && is_header(reader, row))
                ? take_header(reader, row, err)
                : take_length(reader, row, err)) ||
           FAILED_IN(err, text_format("line %zu", row->line));
}

bool lengths_parse(const char *text, const char *column, struct lengths *lengths, struct error *err)
{
    struct reader reader = { .names =
                                 column
                                     ? text_key(column)
                                     : "tokens ntokens numtokens tokencount tokencounts "
                                       "tokenlength tokenlen inputtokens length lengths len seqlen",
                             .count_column = -1,
                             .is_named = column,
                             .lengths = lengths };
    /* pandas heads an unnamed column 0. */
    if (column && *column != '0' && !column[strspn(column, "0123456789")])
        return BAD_INPUT(err, "--column takes a heading, not a number");
    const bool ok = table_read(text, &(struct table_reader){ is_header, take, &reader }, err);
    if (column && !reader.header_cells)
        return BAD_INPUT(err, "no column is headed '%s'", column);
    return ok && check_title(reader.title, err) &&
           (reader.has_tokens ||
            BAD_INPUT(
                err,
                "it holds no lengths above zero; give one a line, or head their column 'tokens'"));
}

bool lengths_load(const char *path, const char *column, struct lengths *lengths, struct error *err)
{
    g_autofree char *text = nullptr;
    return file_read_text(path, LIMIT_BYTES, &text, err) &&
           (lengths_parse(text, column, lengths, err) || table_blame_encoding(text, err) ||
            FAILED_IN(err, path));
}
