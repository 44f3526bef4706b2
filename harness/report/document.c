#include "report/document.h"

#include <string.h>

enum { COLUMNS = 80, GAP = 2 };

void document_add(struct document *document, enum block_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    *LIST_ADD(document->blocks) = (struct block){ .kind = kind, .text = text_of(text) };
}

void document_table(struct document *document, const char *alignment, size_t header_rows)
{
    *LIST_ADD(document->blocks) = (struct block){ .kind = BLOCK_TABLE,
                                                  .alignment = text_of(alignment),
                                                  .header_rows = header_rows };
}

void document_cells(struct document *document, const char *const *cells, size_t count)
{
    struct block *table = &document->blocks.items[document->blocks.count - 1];
    for (size_t i = 0; i < count; i++)
        *LIST_ADD(table->cells) = text_of(cells[i] ? cells[i] : "");
}

void document_about(struct document *document, const void *subject)
{
    struct block *block = &document->blocks.items[document->blocks.count - 1];
    if (block->kind == BLOCK_TABLE)
        *LIST_ADD(block->row_subjects) =
            (struct row_subject){ (block->cells.count - 1) / strlen(block->alignment), subject };
    else
        block->subject = subject;
}

static void wrap(GString *out, const char *text, const char *first_indent, const char *indent)
{
    g_auto(GStrv) words = g_strsplit(text, " ", 0);
    size_t column = strlen(first_indent);

    g_string_append(out, first_indent);
    for (char **word = words; *word; word++) {
        const bool breaks = word > words && column + 1 + text_width(*word) > COLUMNS;
        if (breaks)
            g_string_append_printf(out, "\n%s", indent);
        else if (word > words)
            g_string_append_c(out, ' ');
        column = (breaks ? strlen(indent) : column + (word > words)) + text_width(*word);
        g_string_append(out, *word);
    }
}

static void tabulate(GString *out, const struct block *table)
{
    const size_t columns = strlen(table->alignment);
    const size_t spanning = table->header_rows > 1 ? (table->header_rows - 1) * columns : 0;
    g_autofree size_t *widths = g_new0(size_t, columns);
    size_t start = 0, written = 0;

    for (size_t i = spanning; i < table->cells.count; i++)
        widths[i % columns] = MAX(widths[i % columns], text_width(table->cells.items[i]));
    for (size_t i = 0; i < table->cells.count; i++) {
        const size_t column = i % columns, width = text_width(table->cells.items[i]);
        if (column == 0) {
            g_string_append(out, i ? "\n" : "");
            start = written = 0;
        }
        const size_t at =
            start + (i >= spanning && table->alignment[column] == 'r' ? widths[column] - width : 0);
        if (width) {
            g_string_append_printf(out, "%*s%s", (int)(at > written ? at - written : column > 0),
                                   "", table->cells.items[i]);
            written = MAX(at, written) + width;
        }
        start += widths[column] + GAP;
    }
}

GString *document_text(const struct document *document, bool bold)
{
    GString *out = g_string_new(nullptr);
    const struct block *last = nullptr;

    EACH (block, document->blocks) {
        if (block->kind == BLOCK_CHARTS)
            continue;
        const bool strong = bold && (block->kind == BLOCK_LEAD || block->kind == BLOCK_HEADING);
        if (last && last->kind != BLOCK_HEADING &&
            (block->kind >= BLOCK_HEADING || last->kind == BLOCK_TABLE))
            g_string_append_c(out, '\n');
        last = block;
        g_string_append(out, strong ? "\033[1m" : "");
        if (block->kind == BLOCK_TABLE)
            tabulate(out, block);
        else if (block->kind == BLOCK_CODE)
            g_string_append_printf(out, "  %s", block->text);
        else
            wrap(out, block->text, block->kind == BLOCK_ITEM ? "- " : "",
                 block->kind == BLOCK_ITEM ? "  " : "");
        g_string_append(out, strong ? "\033[0m\n" : "\n");
    }
    return out;
}

void document_free(struct document *document)
{
    EACH (block, document->blocks) {
        g_free(block->cells.items);
        g_free(block->row_subjects.items);
    }
    g_free(document->blocks.items);
    *document = (struct document){};
}
