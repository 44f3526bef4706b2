/* Matches what a person types, or what a processor calls itself, with a list of products' names.
 * Each list ends with nullptr. */
#ifndef MODEL_PRODUCT_NAMES_H
#define MODEL_PRODUCT_NAMES_H

#include "model/error.h"

#include <stddef.h>

/* Letter case, spaces, hyphens and trademarks do not matter. The words before the model number may
 * be left out, so "8480+" finds "Intel Xeon Platinum 8480+", but "8480" does not. */
bool product_names_find(const char *const *names, const char *typed, size_t *index,
                        struct error *err);

/* Like that, but no word may be left out. */
bool product_names_identify(const char *const *names, const char *brand, size_t *index);

/* Whether each word of `typed` occurs somewhere in the name. */
bool product_names_contain(const char *name, const char *typed);

#endif
