/* JSON trees. Private to the store module. */
#ifndef STORE_TREE_H
#define STORE_TREE_H

#include "model/error.h"
#include "model/result.h"

#include <jansson.h>

/* nullptr, with the cause, if the text is not JSON. */
json_t *tree_parse(const char *text, struct error *err);

json_t *tree_of_result(const struct result *result);

/* Keys that this version does not know are passed over. The caller frees the result, even after a
 * failure. */
bool tree_to_result(const json_t *root, struct result *result, struct error *err);

#endif
