/* A report as paragraphs and tables, before it becomes text for a terminal or a page. */
#ifndef REPORT_DOCUMENT_H
#define REPORT_DOCUMENT_H

#include "model/text.h"

enum block_kind {
    BLOCK_LEAD,
    BLOCK_TEXT,
    BLOCK_ITEM,
    BLOCK_CODE, /* such as a command; a terminal gets it on one line */
    BLOCK_HEADING,
    BLOCK_TABLE,
    /* Where the page has its charts; a terminal shows nothing. Without one, they come before the
     * first heading or table. */
    BLOCK_CHARTS,
};

/* What a table's row is about. */
struct row_subject {
    size_t row;
    const void *subject;
};

struct block {
    enum block_kind kind;
    const char *text;
    const void *subject; /* what a paragraph is about; may be nullptr */
    LIST(struct row_subject) row_subjects;
    /* A table's cells, row by row. The first `header_rows` are headings; in all but the last of
     * those, a heading spans the empty cells after it. */
    text_list cells;
    const char *alignment; /* 'l' or 'r' for each column */
    size_t header_rows;
};

struct document {
    LIST(struct block) blocks;
};

void document_add(struct document *document, enum block_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void document_table(struct document *document, const char *alignment, size_t header_rows);

/* Appends to the last table. A row ends when it has a cell for every column. nullptr is empty. */
void document_cells(struct document *document, const char *const *cells, size_t count);
#define DOCUMENT_CELLS(document, ...)                              \
    document_cells(document, (const char *const[]){ __VA_ARGS__ }, \
                   sizeof((const char *const[]){ __VA_ARGS__ }) / sizeof(const char *))

/* Says which part of the result (a loop, a point, a host) the last paragraph, or the table's last
 * row, is about. The page links it to the dot that has the same subject. */
void document_about(struct document *document, const void *subject);

/* Wraps paragraphs at 80 columns. `bold` allows terminal escapes. */
GString *document_text(const struct document *document, bool bold);

void document_free(struct document *document);
#define AUTO_DOCUMENT __attribute__((cleanup(document_free))) struct document

#endif
