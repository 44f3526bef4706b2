#include "store/load.h"

#include "store/file.h"
#include "store/peers.h"

#include <math.h>
#include <string.h>

enum { LIMIT_BYTES = 32 << 20 };

static bool is_json(const char *text) { return text[strspn(text, " \t\r\n")] == '{'; }

static bool read_json(const char *text, struct result *result, struct error *err)
{
    json_t *root = tree_parse(text, err);
    const bool ok = root && peers_read_ert(root, result, err) &&
                    (result->source || tree_to_result(root, result, err));
    json_decref(root);
    return ok;
}

static bool read_any(const char *text, struct result *result, struct error *err)
{
    if (!text[strspn(text, " \t\r\n")])
        return BAD_INPUT(err, "the file is empty");
    if (is_json(text))
        return peers_read_carm_records(text, result, err) &&
               (result->source || read_json(text, result, err));
    return peers_read_log(text, result, err) &&
           (result->source || peers_read_carm_table(text, result, err));
}

/* Completes what was read from another tool's file, or says why it is of no use. */
static bool finish_foreign(struct result *result, struct error *err)
{
    const size_t rows = result->compute.count + result->memory.count;

    result->format = RESULT_FORMAT;
    EACH (row, result->memory)
        row->huge_page_fraction = NAN;
    if (rows > MOST_FOREIGN_ROWS)
        return BAD_INPUT(err, "it holds too many figures; the limit is %d", MOST_FOREIGN_ROWS);
    if (rows > 0)
        return true;
    if (result->warnings.count)
        return BAD_INPUT(err, "it holds no figure that can be a roof. %s",
                         result->warnings.items[0]);
    if (result->source)
        return BAD_INPUT(err, "it is from %s, but holds no figure; is it truncated?",
                         result->source);
    return BAD_INPUT(err, "not a roofline result, and it holds no figure from ERT, the CARM tool, "
                          "STREAM, BabelStream, likwid-bench, HPL or hpcc");
}

bool load_text(const char *text, struct result *result, struct error *err)
{
    struct result read = {};
    const bool ok = read_any(text, &read, err) && (read.format || finish_foreign(&read, err));

    if (ok)
        *result = read;
    else
        result_free(&read);
    return ok;
}

/* The end of the string that starts at `at`: its closing quote, or the end of the text. */
static char *string_end(char *at)
{
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return at;
}

static bool holds(const char *start, const char *end, const char *word)
{
    return memmem(start, (size_t)(end - start), word, strlen(word));
}

/* Only what is named here is dropped, so a kind of row that it does not know is merely slower. */
static bool is_detail(const char *row, const char *end, bool has_all)
{
    static const char *const signs[] = { "\"level\": \"L", "\"op\": \"add\"", "\"op\": \"mul\"",
                                         "\"op\": \"fma_add\"" };
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (holds(row, end, signs[i]))
            return true;
    return has_all && holds(row, end, "\"scope\": \"core\"");
}

/* Turns each row of a top-level list that cannot be a roof into a null, in place. Parsing is what
 * costs, and this passes over a row twenty times faster. */
void load_skim(char *text)
{
    const bool has_all = strstr(text, "\"scope\": \"all\"");
    char *to = text, *copied = text, *row = nullptr;
    int depth = 0;

    for (char *at = text; *(at += strcspn(at, "{}[]\"")); at += *at != '\0') {
        if (*at == '"') {
            at = string_end(at);
        } else if (*at == '{' || *at == '[') {
            row = ++depth == 3 ? *at == '{' ? at : nullptr : row;
        } else if (depth-- == 3 && row && holds(row, at, "\"threads\"") &&
                   is_detail(row, at, has_all)) {
            to = (char *)memmove(to, copied, (size_t)(row - copied)) + (row - copied);
            to = mempcpy(to, "null", 4);
            copied = at + 1;
        }
    }
    memmove(to, copied, strlen(copied) + 1);
}

char *load_path(const char *path) { return file_or_in_folder(path, "result.json"); }

static bool load(const char *path, bool roofs_only, struct result *result, struct error *err)
{
    g_autofree char *file = load_path(path);
    g_autofree char *text = nullptr;
    if (!file_read_text(file, LIMIT_BYTES, &text, err))
        return false;
    if (roofs_only && is_json(text) && strstr(text, "\"format\""))
        load_skim(text);
    return load_text(text, result, err) || FAILED_IN(err, file);
}

bool load_result(const char *path, struct result *result, struct error *err)
{
    return load(path, false, result, err);
}

bool load_roofs(const char *path, struct result *result, struct error *err)
{
    return load(path, true, result, err);
}
