#include "store/flat.h"

#include "model/text.h"
#include "store/table.h"
#include "store/tree.h"

/* Every object becomes a line, named for the keys that lead to it. */
static void collect(json_t *value, const char *section, json_t *lines, json_t *columns)
{
    const char *key;
    json_t *child;
    size_t i;

    json_array_foreach (value, i, child)
        collect(child, section, lines, columns);
    if (!json_is_object(value))
        return;
    json_t *line = json_pack("{s:s}", "section", section);
    json_array_append_new(lines, line);
    json_object_foreach (value, key, child) {
        if (json_is_object(child) || json_is_object(json_array_get(child, 0))) {
            collect(child, text_format("%s.%s", section, key), lines, columns);
        } else if (!json_is_array(child)) {
            json_object_set(line, key, child);
            json_object_set_new(columns, key, json_null());
        }
    }
}

static void write_cell(GString *out, const json_t *value)
{
    if (json_is_string(value))
        table_write_text(out, json_string_value(value));
    else if (json_is_number(value))
        g_string_append_printf(out, "%.15g", json_number_value(value));
    else if (json_is_boolean(value))
        g_string_append(out, json_is_true(value) ? "true" : "false");
}

GString *flat_csv(const struct result *result)
{
    json_t *root = tree_of_result(result), *lines = json_array(),
           *columns = json_pack("{s:n}", "section"), *value, *line;
    GString *out = g_string_new(nullptr);
    const char *key;
    size_t i;

    json_object_foreach (root, key, value)
        if (!text_equal(key, "machine"))
            collect(value, key, lines, columns);
    json_object_foreach (columns, key, value)
        g_string_append_printf(out, "%s,", key);
    out->str[out->len - 1] = '\n';
    json_array_foreach (lines, i, line) {
        json_object_foreach (columns, key, value) {
            write_cell(out, json_object_get(line, key));
            g_string_append_c(out, ',');
        }
        out->str[out->len - 1] = '\n';
    }
    json_decref(root);
    json_decref(lines);
    json_decref(columns);
    return out;
}
