/* Reads a corpus's token counts: one a line, a column of a table, or a histogram. */
#ifndef STORE_LENGTHS_H
#define STORE_LENGTHS_H

#include "model/error.h"
#include "model/lengths.h"

/* `column` names the heading; nullptr looks for the usual ones. The caller frees the lengths, even
 * after a failure. */
bool lengths_parse(const char *text, const char *column, struct lengths *lengths,
                   struct error *err);
bool lengths_load(const char *path, const char *column, struct lengths *lengths, struct error *err);

#endif
