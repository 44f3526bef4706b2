/* Every string in the model comes from here. Such a string lives as long as the program, equal
 * ones share an address, and each is one line of valid UTF-8 that XML and terminals accept. */
#ifndef MODEL_TEXT_H
#define MODEL_TEXT_H

#include "model/list.h"

/* Invalid bytes become U+FFFD and control characters spaces. nullptr gives nullptr. */
const char *text_of(const char *bytes);

const char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* "1 core", "2 cores". */
const char *text_count(double count, const char *noun);

/* At most `limit` characters, ending in an ellipsis if it was cut. */
const char *text_shorten(const char *text, size_t limit);

/* `list` and `item` joined by `separator`; just `item` if `list` is nullptr. */
const char *text_append(const char *list, const char *separator, const char *item);

/* Replaces each `from`, which is not empty, by `to`. GLib has this only since version 2.68. */
void text_replace(GString *text, const char *from, const char *to);

/* "a, b, c" from names that end with nullptr. */
const char *text_join(const char *const *names);

/* The index of `name` among `names` in any letter case, or -1. */
int text_index(const char *const *names, const char *name);

/* Likewise of a path's last point and what follows it, among endings such as ".csv". */
int text_ending(const char *const *endings, const char *path);

/* In lower case, without spaces or ASCII punctuation, for comparing names as people type them. */
const char *text_key(const char *text);

/* "0-3,8". */
const char *text_cpus(const int_list *cpus);

/* Columns on a terminal. */
size_t text_width(const char *text);

bool text_equal(const char *a, const char *b); /* either may be nullptr */

#endif
