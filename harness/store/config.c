#include "store/config.h"

#include "model/text.h"
#include "store/file.h"
#include "store/tree.h"

#include <math.h>
#include <string.h>

enum { LIMIT_BYTES = 16 << 20 };

/* What an architecture calls its sizes. */
struct keys {
    const char *layers, *width, *ffn, *heads, *positions, *head_width;
};

static const struct keys
    usual_keys = { "num_hidden_layers",       "hidden_size",
                   "intermediate_size",       "num_attention_heads",
                   "max_position_embeddings", "head_dim" },
    distilbert_keys = { "n_layers", "dim", "hidden_dim", "n_heads", "max_position_embeddings", "" },
    gpt_keys = { "n_layer", "n_embd", "n_inner", "n_head", "n_positions", "" },
    t5_keys = { "num_layers", "d_model", "d_ff", "num_heads", "n_positions", "d_kv" };

/* Which layers have a sliding window, if the config has no list of layer types. */
enum windows {
    WINDOWS_NONE,
    WINDOWS_ALL,       /* Mistral */
    WINDOWS_LATER,     /* Qwen: those from max_window_layers on, if use_sliding_window */
    WINDOWS_BUT_LAST,  /* Gemma: all but the last of each group of layers */
    WINDOWS_BUT_FIRST, /* ModernBERT: all but the first of each group */
};

/* The defaults are those of the architecture's configuration class in Hugging Face's transformers.
 * They apply where a key is missing; one that is null means that the feature is off. */
struct family {
    const char *type;
    const struct keys *keys;
    int reserved_positions; /* for padding, before the first token */
    bool gated;
    const char *gate_key; /* whose value may name a gated activation */
    int ffn_multiple;     /* that a gated feed-forward's width is rounded up to */
    bool groups_queries;  /* so that the config says how many heads the keys and values have */
    int heads, kv_heads, head_width;
    enum windows windows;
    int window, group_layers;
};

#define DECODER &usual_keys, .gated = true, .groups_queries = true

static const struct family families[] = {
    { "bert", &usual_keys, .gate_key = "feed_forward_type" }, /* Jina's models have that key. */
    { "roberta", &usual_keys, .reserved_positions = 2 },
    { "xlm-roberta", &usual_keys, .reserved_positions = 2 },
    { "camembert", &usual_keys, .reserved_positions = 2 },
    { "mpnet", &usual_keys, .reserved_positions = 2 },
    { "jina_embeddings_v3", &usual_keys, .reserved_positions = 2 },
    { "distilbert", .keys = &distilbert_keys },
    { "modernbert", &usual_keys, .gated = true, .windows = WINDOWS_BUT_FIRST, .window = 128,
      .group_layers = 3 },
    { "new", &usual_keys, .gated = true }, /* GTE 1.5 */
    { "gte", &usual_keys, .gated = true },
    { "nomic_bert", &usual_keys, .gated = true },
    { "nomic_bert", &gpt_keys, .gate_key = "activation_function", .ffn_multiple = 256 },
    { "t5", &t5_keys, .gate_key = "feed_forward_proj", .heads = 8, .head_width = 64 },
    { "eurobert", DECODER },
    { "llama", DECODER },
    { "mistral", DECODER, .kv_heads = 8, .windows = WINDOWS_ALL, .window = 4096 },
    { "qwen2", DECODER, .kv_heads = 32, .windows = WINDOWS_LATER, .window = 4096 },
    { "qwen3", DECODER, .kv_heads = 32, .head_width = 128, .windows = WINDOWS_LATER,
      .window = 4096 },
    { "gemma2", DECODER, .heads = 8, .kv_heads = 4, .head_width = 256, .windows = WINDOWS_BUT_LAST,
      .window = 4096, .group_layers = 2 },
    { "gemma3_text", DECODER, .heads = 8, .kv_heads = 4, .head_width = 256,
      .windows = WINDOWS_BUT_LAST, .window = 4096, .group_layers = 6 },
};

/* Leaves `size` alone if the key is missing, and makes it 0 if the key is null. */
static bool read_count(const json_t *root, const char *key, int least, int *size, struct error *err)
{
    const json_t *json = json_object_get(root, key);
    const double value = json_number_value(json);
    if (json && !json_is_null(json) &&
        (!json_is_number(json) || value < least || value > GEOMETRY_LIMIT || value != floor(value)))
        return BAD_INPUT(err, "'%s' is not a whole number from %d to %d", key, least,
                         GEOMETRY_LIMIT);
    *size = json ? (int)value : *size;
    return true;
}

static bool read_size(const json_t *root, const char *key, int *size, struct error *err)
{
    return read_count(root, key, 1, size, err);
}

static bool read_needed(const json_t *root, const char *key, int *size, struct error *err)
{
    return read_size(root, key, size, err) && (*size || BAD_INPUT(err, "it lacks '%s'", key));
}

static const char *text_at(const json_t *root, const char *key)
{
    return json_string_value(json_object_get(root, key));
}

/* A class is named for its family, as in XLMRobertaModel or Qwen3ForCausalLM. */
static bool is_class_of(const char *class, const struct family *family)
{
    const char *name = text_key(class), *type = text_key(family->type);
    return g_str_has_prefix(name, type) && (g_str_has_prefix(name + strlen(type), "model") ||
                                            g_str_has_prefix(name + strlen(type), "for") ||
                                            g_str_has_prefix(name + strlen(type), "encodermodel"));
}

static bool find_family(const json_t *root, const struct family **found, struct error *err)
{
    const char *type = text_at(root, "model_type"), *known = nullptr,
               *class =
                   json_string_value(json_array_get(json_object_get(root, "architectures"), 0));

    *found = nullptr;
    for (const struct family *family = families; family < families + G_N_ELEMENTS(families);
         family++) {
        const bool fits = type ? text_equal(text_key(type), text_key(family->type))
                               : class && is_class_of(class, family);
        if (fits && (!*found || json_object_get(root, family->keys->layers)))
            *found = family;
        if (family == families || !text_equal(family->type, family[-1].type))
            known = text_append(known, ", ", family->type);
    }
    if (!type && !class)
        return BAD_INPUT(err, "it lacks 'model_type' and 'architectures'");
    return *found ||
           BAD_INPUT(err,
                     "unknown architecture '%.60s'; the known ones are %s. If it is a plain "
                     "transformer, give --layers, --width and --ffn instead and, where they apply, "
                     "--gated, --heads, --kv-heads, --head-width and --window",
                     type ? type : class, known);
}

static bool read_heads(const json_t *root, const struct family *family, struct geometry *model,
                       struct error *err)
{
    model->heads = family->heads;
    model->kv_heads = family->kv_heads;
    model->head_width = family->head_width;
    if (!family->groups_queries && !family->head_width)
        return read_size(root, family->keys->heads, &model->heads, err);
    return read_needed(root, family->keys->heads, &model->heads, err) &&
           read_size(root, family->keys->head_width, &model->head_width, err) &&
           (!family->groups_queries ||
            read_size(root, "num_key_value_heads", &model->kv_heads, err));
}

static bool count_listed_windows(const json_t *types, struct geometry *model, struct error *err)
{
    const json_t *type;
    size_t i;

    if (json_array_size(types) != (size_t)model->layers)
        return BAD_INPUT(err, "'layer_types' does not have an entry for each of the %d layers",
                         model->layers);
    json_array_foreach (types, i, type) {
        if (text_equal(json_string_value(type), "sliding_attention"))
            model->window_layers++;
        else if (!text_equal(json_string_value(type), "full_attention"))
            return BAD_INPUT(err, "entry %zu of 'layer_types' is an unknown kind of layer", i + 1);
    }
    return true;
}

static bool count_windows(const json_t *root, const struct family *family, struct geometry *model,
                          struct error *err)
{
    const json_t *types = json_object_get(root, "layer_types");
    int group = family->group_layers, first_window_layer = 28;

    if (family->windows == WINDOWS_ALL) {
        model->window_layers = model->layers;
    } else if (json_is_array(types)) {
        return count_listed_windows(types, model, err);
    } else if (family->windows == WINDOWS_LATER) {
        if (!read_count(root, "max_window_layers", 0, &first_window_layer, err))
            return false;
        model->window_layers = MAX(model->layers - first_window_layer, 0);
    } else if (family->windows == WINDOWS_BUT_LAST) {
        if (!read_needed(root, "sliding_window_pattern", &group, err))
            return false;
        model->window_layers = model->layers - model->layers / group;
    } else {
        if (!read_needed(root, "global_attn_every_n_layers", &group, err))
            return false;
        model->window_layers = model->layers - (model->layers + group - 1) / group;
    }
    return true;
}

static bool read_windows(const json_t *root, const struct family *family, struct geometry *model,
                         struct error *err)
{
    if (family->windows == WINDOWS_NONE ||
        (family->windows == WINDOWS_LATER &&
         !json_is_true(json_object_get(root, "use_sliding_window"))))
        return true;
    model->window = family->window;
    if (!read_size(root,
                   family->windows == WINDOWS_BUT_FIRST ? "local_attention" : "sliding_window",
                   &model->window, err) ||
        (model->window && !count_windows(root, family, model, err)))
        return false;
    model->window = model->window_layers ? model->window : 0;
    return true;
}

static bool read_geometry(const json_t *root, struct geometry *model, struct error *err)
{
    const struct family *family;
    int alibi_tokens = 0;

    if (!find_family(root, &family, err))
        return false;
    if (json_number_value(json_object_get(root, "num_experts")) > 1 ||
        json_number_value(json_object_get(root, "num_local_experts")) > 1)
        return BAD_INPUT(err, "a mixture of experts is an unknown architecture");
    *model = (struct geometry){ .name = family->type };
    if (!read_needed(root, family->keys->layers, &model->layers, err) ||
        !read_needed(root, family->keys->width, &model->width, err) ||
        !read_needed(root, family->keys->ffn, &model->ffn, err) ||
        !read_size(root, family->keys->positions, &model->tokens, err) ||
        !read_size(root, "alibi_starting_size", &alibi_tokens, err) ||
        !read_size(root, "vocab_size", &model->vocabulary, err) ||
        !read_heads(root, family, model, err) || !read_windows(root, family, model, err))
        return false;

    const char *gate = family->gate_key ? text_at(root, family->gate_key) : nullptr;
    /* MosaicBERT calls itself a BERT. It is gated, and has ALiBi in place of positions. */
    model->gated = family->gated || alibi_tokens ||
                   (gate && (strstr(text_key(gate), "glu") || strstr(text_key(gate), "gated")));
    if (model->gated && family->ffn_multiple)
        model->ffn +=
            (family->ffn_multiple - model->ffn % family->ffn_multiple) % family->ffn_multiple;
    if (model->tokens > family->reserved_positions)
        model->tokens -= family->reserved_positions;
    model->tokens = MAX(model->tokens, alibi_tokens);
    return true;
}

/* Python writes Infinity and NaN, which JSON lacks. They become a string, which is no size. */
static char *without_python_numbers(const char *text)
{
    g_autoptr(GRegex) outside_strings = g_regex_new(
        "\"(?:[^\"\\\\]++|\\\\.)*+(?:\"|$)(*SKIP)(*FAIL)|-?Infinity|NaN", G_REGEX_RAW, 0, nullptr);
    char *replaced = g_regex_replace_literal(outside_strings, text, -1, 0, "\"\"", 0, nullptr);
    return replaced ? replaced : g_strdup(text);
}

bool config_parse(const char *text, struct geometry *geometry, struct error *err)
{
    g_autofree char *json = without_python_numbers(text);
    json_t *root = tree_parse(json, err);
    /* A model that also takes images keeps its text model's sizes apart. */
    const json_t *text_model = json_object_get(root, "text_config");
    const bool ok =
        root && read_geometry(text_at(text_model, "model_type") ? text_model : root, geometry, err);
    json_decref(root);
    return ok;
}

bool config_load(const char *path, struct geometry *geometry, struct error *err)
{
    g_autofree char *file = file_or_in_folder(path, "config.json");
    g_autofree char *text = nullptr;
    return file_read_text(file, LIMIT_BYTES, &text, err) &&
           (config_parse(text, geometry, err) || FAILED_IN(err, file));
}
