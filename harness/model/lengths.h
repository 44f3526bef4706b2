/* The token counts of a corpus's documents. */
#ifndef MODEL_LENGTHS_H
#define MODEL_LENGTHS_H

#include "model/list.h"

struct lengths {
    int_list tokens;  /* in the file's order */
    size_list counts; /* for a histogram, how many documents have each length; otherwise empty */
    const char *heading, *count_heading; /* of their columns; nullptr without one */
    size_t first_line;
};

static inline void lengths_free(struct lengths *lengths)
{
    g_free(lengths->tokens.items);
    g_free(lengths->counts.items);
}

#define AUTO_LENGTHS __attribute__((cleanup(lengths_free))) struct lengths

#endif
