#include "report/html.h"

#include "report/svg.h"

#include <string.h>

/* A word of this many letters fits the narrowest column of long text, or a paragraph on a phone. */
enum { FITS_COLUMN = 12, FITS_PARAGRAPH = 30 };

void html_put(struct html *html, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(html->out, markup);
}

/* Ends a tag, with the key that ties it to its subject's dots. */
static void end_tag(struct html *html, const void *subject)
{
    if (subject)
        g_string_append_printf(html->out, " data-key=%u", svg_key(html->keys, subject));
    g_string_append_c(html->out, '>');
}

/* Marks where each word of more than `longest` bytes may break, or a browser would break a file's
 * name at whichever letter reaches the edge. */
static void put_breakable(struct html *html, const char *text, size_t longest)
{
    g_autoptr(GString) part = g_string_new(nullptr);

    while (*text) {
        const size_t length = MAX(strcspn(text, " \n"), 1);
        for (const char *end = text + length; text < end; text++) {
            g_string_append_c(part, *text);
            if (length <= longest || !chart_may_break_after(text))
                continue;
            svg_put_text(html->out, part->str);
            g_string_append(html->out, "<wbr>");
            g_string_truncate(part, 0);
        }
    }
    svg_put_text(html->out, part->str);
}

static void put_heading_row(struct html *html, const struct block *table, size_t row)
{
    const size_t columns = strlen(table->alignment), first = row * columns;
    const size_t end = MIN(first + columns, table->cells.count);
    const bool spans = row + 1 < table->header_rows;

    g_string_append(html->out, "<tr>");
    for (size_t i = first, span; i < end; i += span) {
        for (span = 1; spans && i + span < end && !*table->cells.items[i + span];)
            span++;
        if (spans)
            html_put(html, "<th colspan=%zu>%s", span, table->cells.items[i]);
        else
            html_put(html, "<th%s>%s", table->alignment[i - first] == 'r' ? " class=r" : "",
                     table->cells.items[i]);
    }
}

static void put_table(struct html *html, const struct block *table)
{
    /* Longer text may break anywhere, so that no name makes a table wider than the page. */
    enum { LONG_TEXT = 20 };
    /* A browser takes many seconds over a longer table, so page.js shows the rest on request. */
    enum { FIRST_ROWS = 1000 };
    const size_t columns = strlen(table->alignment);
    size_t next_subject = 0;

    g_string_append(html->out, "<div class=table><table><thead>");
    for (size_t row = 0; row < table->header_rows; row++)
        put_heading_row(html, table, row);
    g_string_append(html->out, "<tbody>");
    for (size_t i = table->header_rows * columns; i < table->cells.count; i++) {
        const char *cell = table->cells.items[i];
        if (i % columns == 0) {
            const bool has_subject = next_subject < table->row_subjects.count &&
                                     table->row_subjects.items[next_subject].row == i / columns;
            g_string_append(html->out,
                            has_subject && next_subject >= FIRST_ROWS ? "<tr class=more" : "<tr");
            end_tag(html,
                    has_subject ? table->row_subjects.items[next_subject++].subject : nullptr);
            g_string_append_c(html->out, '\n');
        }
        g_string_append(html->out, strlen(cell) > LONG_TEXT               ? "<td class=long>"
                                   : table->alignment[i % columns] == 'r' ? "<td class=r>"
                                                                          : "<td>");
        put_breakable(html, cell, strlen(cell) > LONG_TEXT ? FITS_COLUMN : LONG_TEXT);
    }
    g_string_append(html->out, "</table></div>\n");
}

void html_put_blocks(struct html *html, const struct document *document, size_t first, size_t end)
{
    static const char *const tags[] = { [BLOCK_LEAD] = "h1",
                                        [BLOCK_TEXT] = "p",
                                        [BLOCK_ITEM] = "p",
                                        [BLOCK_CODE] = "pre",
                                        [BLOCK_HEADING] = "h2" };
    for (size_t i = first; i < end; i++) {
        const struct block *block = &document->blocks.items[i];
        if (block->kind == BLOCK_TABLE)
            put_table(html, block);
        if (block->kind == BLOCK_TABLE || block->kind == BLOCK_CHARTS)
            continue;
        html_put(html, "<%s%s", tags[block->kind], block->kind == BLOCK_ITEM ? " class=item" : "");
        end_tag(html, block->subject);
        put_breakable(html, block->text, FITS_PARAGRAPH);
        html_put(html, "</%s>\n", tags[block->kind]);
    }
}
