/* Typed, growable arrays. A zeroed list is empty; g_free(list.items) releases one. */
#ifndef MODEL_LIST_H
#define MODEL_LIST_H

#include <glib.h>
#include <stddef.h>

#define LIST(type)    \
    struct {          \
        type *items;  \
        size_t count; \
    }

/* Appends a zeroed item and gives its address, which holds until the next one is added. */
#define LIST_ADD(list)                                                                    \
    ((list).items = list_grow((list).items, (list).count, sizeof(typeof(*(list).items))), \
     &(list).items[(list).count++])

#define LIST_SORT(list, compare) \
    list_sort((list).items, (list).count, sizeof *(list).items, compare)

#define EACH(item, list)                                                                         \
    for (typeof(*(list).items) *item = (list).items; item && item < (list).items + (list).count; \
         item++)

typedef LIST(int) int_list;
typedef LIST(double) real_list;
typedef LIST(size_t) size_list;
typedef LIST(const char *) text_list;

void *list_grow(void *items, size_t count, size_t item_size);

/* A stable sort. */
void list_sort(void *items, size_t count, size_t item_size,
               int (*compare)(const void *, const void *));

#endif
