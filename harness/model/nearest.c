#include "model/nearest.h"

#include "model/text.h"

#include <string.h>

enum { LONGEST = 63 };

int nearest_distance(const char *a, const char *b)
{
    const int a_length = (int)strnlen(a, LONGEST), b_length = (int)strnlen(b, LONGEST);
    int row[LONGEST + 1] = {};

    for (int j = 0; j <= b_length; j++)
        row[j] = j;
    for (int i = 1; i <= a_length; i++) {
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            const int replaced = diagonal + (a[i - 1] != b[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, 1 + MIN(row[j], row[j - 1]));
        }
    }
    return row[b_length];
}

static int nearest_first(const void *a, const void *b)
{
    return ((const struct candidate *)a)->distance - ((const struct candidate *)b)->distance;
}

const char *nearest_names(candidate_list *candidates, size_t limit)
{
    const size_t count = MIN(limit, candidates->count);
    const char *text = nullptr;

    LIST_SORT(*candidates, nearest_first);
    for (size_t i = 0; i < count; i++)
        text = text_append(text, i + 1 < count ? ", " : " or ",
                           text_format("'%s'", candidates->items[i].name));
    return text;
}
