#include "cli/geometry.h"

#include "model/text.h"
#include "store/config.h"

#include <math.h>

enum { USUAL_TOKENS = 512, USUAL_HEAD_WIDTH = 64, MOST_LAYERS = 10000 };

static bool read_preset_or_config(const struct options *options, struct geometry *model,
                                  struct error *err)
{
    static const char *const names[] = { "small", "base", "large", nullptr };
    static const int shapes[][3] = { { 12, 384, 12 }, { 12, 768, 12 }, { 24, 1024, 16 } };
    const char *config = option_text(options, OPT_CONFIG);
    int preset = -1;

    if (!option_choice(options, OPT_PRESET, names, &preset, err))
        return false;
    if (preset >= 0 && config)
        return BAD_INPUT(err, "give --preset or --config, not both");
    if (preset >= 0)
        *model = (struct geometry){ .name = names[preset],
                                    .layers = shapes[preset][0],
                                    .width = shapes[preset][1],
                                    .heads = shapes[preset][2] };
    return !config || config_load(config, model, err);
}

static bool read_heads(const struct options *options, struct geometry *model, struct error *err)
{
    if (!option_count(options, OPT_KV_HEADS, GEOMETRY_LIMIT, &model->kv_heads, err) ||
        !option_count(options, OPT_HEAD_WIDTH, GEOMETRY_LIMIT, &model->head_width, err))
        return false;
    /* Without those two, the number of heads changes no size, and may follow the width. */
    const bool heads_matter = model->kv_heads || model->head_width;
    if (option_given(options, OPT_WIDTH) && !heads_matter)
        model->heads = 0;
    if (!option_count(options, OPT_HEADS, GEOMETRY_LIMIT, &model->heads, err))
        return false;
    if (!model->heads && heads_matter)
        return BAD_INPUT(err, "--kv-heads and --head-width need --heads");
    if (!model->heads)
        model->heads = model->width % USUAL_HEAD_WIDTH ? 1 : model->width / USUAL_HEAD_WIDTH;
    if (model->kv_heads && model->heads % model->kv_heads)
        return BAD_INPUT(err, "the %d heads are not a multiple of the %d heads of keys and values",
                         model->heads, model->kv_heads);
    return (double)model->heads * model->head_width <= GEOMETRY_LIMIT ||
           BAD_INPUT(err, "the heads together are wider than the limit of %d", GEOMETRY_LIMIT);
}

/* `share` is that of the config's layers that have a window; 0 if none has. */
static bool read_window(const struct options *options, double share, struct geometry *model,
                        struct error *err)
{
    const char *window = option_text(options, OPT_WINDOW);
    if (window && g_ascii_strcasecmp(window, "none") == 0)
        model->window = 0;
    else if (!option_count(options, OPT_WINDOW, GEOMETRY_LIMIT, &model->window, err))
        return false;
    model->window_layers = model->window ? (int)lround(model->layers * (share > 0 ? share : 1)) : 0;
    return true;
}

bool geometry_from_options(const struct options *options, struct result *result, struct error *err)
{
    struct geometry *model = &result->estimate.model;

    if (!read_preset_or_config(options, model, err))
        return false;
    const int positions = model->tokens;
    const double window_share = (double)model->window_layers / MAX(model->layers, 1);
    if (!option_count(options, OPT_LAYERS, MOST_LAYERS, &model->layers, err) ||
        !option_count(options, OPT_WIDTH, GEOMETRY_LIMIT, &model->width, err) ||
        !option_count(options, OPT_FFN, GEOMETRY_LIMIT, &model->ffn, err) ||
        !option_count(options, OPT_TOKENS, GEOMETRY_LIMIT, &model->tokens, err))
        return false;
    if (!model->layers || !model->width)
        return BAD_INPUT(err,
                         "describe the model with --layers and --width, --preset, or --config");
    if (positions && model->tokens > positions)
        result_warn(result, text_format("--tokens is past the config's limit of %d, so the model "
                                        "may not take such documents.",
                                        positions));
    model->gated |= option_given(options, OPT_GATED);
    model->ffn = model->ffn ? model->ffn : 4 * model->width;
    model->tokens = model->tokens ? model->tokens : USUAL_TOKENS;
    return read_heads(options, model, err) && read_window(options, window_share, model, err);
}
