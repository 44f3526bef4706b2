#include "encoder/forward.h"

#include "encoder/rowwise.h"
#include "measure/timer.h"
#include "measure/workers.h"
#include "model/geometry.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>

const char *const stage_names[STAGE_COUNT] = { "projections",  "attention", "softmax",
                                               "feed-forward", "GELU",      "layer norm" };

/* A block of scores stays in L2, and a share of a product is tall enough to repay packing.
 * With a sliding window, a smaller block computes fewer scores that lie outside it. */
enum { QUERY_BLOCK = 256, WINDOW_QUERY_BLOCK = 64, TALL_ROWS = 256, ALIGNMENT_FLOATS = 16 };

static size_t part(size_t total, size_t index, size_t parts) { return total * index / parts; }

struct product {
    const struct linear *linear;
    struct matrix x;
    size_t rows, threads;
    float *y;
};

static void multiply_share(void *context, size_t member)
{
    const struct product *product = context;
    const struct linear *linear = product->linear;
    size_t down = CLAMP(product->rows / TALL_ROWS, 1, product->threads);
    while (product->threads % down)
        down--;
    const size_t across = product->threads / down, outputs = (size_t)linear->outputs;
    const size_t top = part(product->rows, member / across, down),
                 bottom = part(product->rows, member / across + 1, down);
    const size_t left = part(outputs, member % across, across),
                 columns = part(outputs, member % across + 1, across) - left;

    blas_multiply((int)(bottom - top), (int)columns, linear->inputs, 1,
                  (struct matrix){ product->x.values + top * product->x.stride, product->x.stride },
                  (struct matrix){ linear->weights + left * linear->inputs, linear->inputs }, true,
                  (struct matrix){ product->y + top * outputs + left, linear->outputs });
    for (size_t row = top; row < bottom; row++)
        rowwise_add(product->y + row * outputs + left, linear->bias + left, (int)columns);
}

bool encoder_apply(const struct team *team, const struct linear *linear, struct matrix x, int rows,
                   float *y, struct error *err)
{
    return workers_run(team, multiply_share,
                       &(struct product){ linear, x, (size_t)rows, team->members.count, y }, err);
}

struct pass {
    struct encoder *encoder;
    const struct layer *layer;
    size_t batch, rows, threads;
    bool windowed;
    double softmax_seconds, last; /* the first member's; and when the last stage ended */
};

/* The first of the `window` keys that a query sees. They lie around it, but inside the document. */
static size_t first_key(size_t query, size_t window, size_t tokens)
{
    return MIN(query - MIN(query, window / 2), tokens - window);
}

/* One head of one block of queries. `keys` and `values` start at the document's first token. */
struct attention_block {
    struct matrix queries, keys, values, scores, output;
    size_t first, count;
    int head_width;
};

/* Gives the seconds that went to the softmax. */
static double attend_block(const struct attention_block *block, size_t window, size_t tokens)
{
    const size_t low = first_key(block->first, window, tokens),
                 seen = first_key(block->first + block->count - 1, window, tokens) + window - low;
    const int stride = block->keys.stride;

    blas_multiply((int)block->count, (int)seen, block->head_width,
                  1 / sqrtf((float)block->head_width), block->queries,
                  (struct matrix){ block->keys.values + low * stride, stride }, true,
                  block->scores);
    const double start = timer_now();
    for (size_t row = 0; row < block->count; row++) {
        float *scores = block->scores.values + row * block->scores.stride;
        const size_t before = first_key(block->first + row, window, tokens) - low;
        memset(scores, 0, before * sizeof(float));
        rowwise_softmax(scores + before, (int)window);
        memset(scores + before + window, 0, (seen - before - window) * sizeof(float));
    }
    const double softmax_seconds = timer_now() - start;
    blas_multiply((int)block->count, block->head_width, (int)seen, 1, block->scores,
                  (struct matrix){ block->values.values + low * stride, stride }, false,
                  block->output);
    return softmax_seconds;
}

static void attend(void *context, size_t member)
{
    struct pass *pass = context;
    const struct encoder *encoder = pass->encoder;
    const struct geometry *model = &encoder->model;
    const size_t tokens = (size_t)model->tokens, heads = (size_t)model->heads,
                 query_width = (size_t)geometry_query_width(model),
                 key_width = (size_t)geometry_key_width(model), head_width = query_width / heads,
                 window = pass->windowed ? MIN((size_t)model->window, tokens) : tokens,
                 block_size = window < tokens ? WINDOW_QUERY_BLOCK : QUERY_BLOCK,
                 blocks = (tokens + block_size - 1) / block_size,
                 jobs = pass->batch * heads * blocks;
    const int stride = pass->layer->qkv.outputs;

    for (size_t job = part(jobs, member, pass->threads);
         job < part(jobs, member + 1, pass->threads); job++) {
        const size_t first_row = job / blocks / heads * tokens, head = job / blocks % heads,
                     key_head = head / (query_width / key_width), first = job % blocks * block_size;
        float *document = encoder->qkv + first_row * stride,
              *keys = document + query_width + key_head * head_width;
        const struct attention_block block = {
            .queries = { document + first * stride + head * head_width, stride },
            .keys = { keys, stride },
            .values = { keys + key_width, stride },
            .scores = { encoder->scores + member * QUERY_BLOCK * tokens, (int)tokens },
            .output = { encoder->context + (first_row + first) * query_width + head * head_width,
                        (int)query_width },
            .first = first,
            .count = MIN(block_size, tokens - first),
            .head_width = (int)head_width,
        };
        const double softmax_seconds = attend_block(&block, window, tokens);
        if (member == 0)
            pass->softmax_seconds += softmax_seconds;
    }
}

static void activate(void *context, size_t member)
{
    const struct pass *pass = context;
    const int ffn = pass->encoder->model.ffn;
    for (size_t row = part(pass->rows, member, pass->threads);
         row < part(pass->rows, member + 1, pass->threads); row++) {
        float *values = pass->encoder->hidden + row * pass->layer->up.outputs;
        rowwise_gelu(values, ffn);
        if (pass->encoder->model.gated)
            rowwise_multiply(values, values + ffn, ffn);
    }
}

/* The sublayer's output is at the start of qkv, which is free by then. */
static void normalise(void *context, size_t member)
{
    const struct pass *pass = context;
    const size_t width = (size_t)pass->encoder->model.width;
    for (size_t row = part(pass->rows, member, pass->threads);
         row < part(pass->rows, member + 1, pass->threads); row++)
        rowwise_norm(pass->encoder->x + row * width, pass->encoder->qkv + row * width,
                     pass->layer->gain, (int)width);
}

static bool ended(struct pass *pass, enum stage stage, bool ok)
{
    const double now = timer_now();
    pass->encoder->seconds[stage] += now - pass->last;
    pass->last = now;
    return ok;
}

bool encoder_run_layer(struct encoder *encoder, int index, int batch, bool windowed,
                       struct error *err)
{
    const struct team *team = encoder->team;
    const struct layer *layer = &encoder->layers[index];
    const int rows = batch * encoder->model.tokens, width = encoder->model.width;
    const struct matrix x = { encoder->x, width };
    struct pass pass = { encoder,  layer, (size_t)batch, (size_t)rows, team->members.count,
                         windowed, 0,     timer_now() };

    const bool ok = ended(&pass, STAGE_PROJECTIONS,
                          encoder_apply(team, &layer->qkv, x, rows, encoder->qkv, err)) &&
                    ended(&pass, STAGE_ATTENTION, workers_run(team, attend, &pass, err)) &&
                    ended(&pass, STAGE_PROJECTIONS,
                          encoder_apply(team, &layer->out,
                                        (struct matrix){ encoder->context, layer->out.inputs },
                                        rows, encoder->qkv, err)) &&
                    ended(&pass, STAGE_NORM, workers_run(team, normalise, &pass, err)) &&
                    ended(&pass, STAGE_FEED_FORWARD,
                          encoder_apply(team, &layer->up, x, rows, encoder->hidden, err)) &&
                    ended(&pass, STAGE_GELU, workers_run(team, activate, &pass, err)) &&
                    ended(&pass, STAGE_FEED_FORWARD,
                          encoder_apply(team, &layer->down,
                                        (struct matrix){ encoder->hidden, layer->up.outputs }, rows,
                                        encoder->qkv, err)) &&
                    ended(&pass, STAGE_NORM, workers_run(team, normalise, &pass, err));
    encoder->seconds[STAGE_ATTENTION] -= pass.softmax_seconds;
    encoder->seconds[STAGE_SOFTMAX] += pass.softmax_seconds;
    return ok;
}

/* Hands out aligned floats from `base`; without one, only counts them. */
struct carver {
    float *base;
    double used;
};

static float *carve(struct carver *carver, double count)
{
    float *start = carver->base ? carver->base + (size_t)carver->used : nullptr;
    carver->used += ceil(count / ALIGNMENT_FLOATS) * ALIGNMENT_FLOATS;
    return start;
}

static struct linear carve_linear(struct carver *carver, int inputs, int outputs)
{
    float *weights = carve(carver, (double)inputs * outputs);
    return (struct linear){ weights, carve(carver, outputs), inputs, outputs };
}

static double lay_out(struct encoder *encoder, int batch, size_t threads)
{
    const struct geometry *model = &encoder->model;
    const double rows = (double)batch * model->tokens;
    const int hidden = model->gated ? 2 * model->ffn : model->ffn,
              query_width = (int)geometry_query_width(model),
              qkv_width = query_width + 2 * (int)geometry_key_width(model);
    struct carver carver = { encoder->mapping, 0 };

    for (int i = 0; i < encoder->layer_count; i++) {
        struct layer layer = { .qkv = carve_linear(&carver, model->width, qkv_width) };
        layer.out = carve_linear(&carver, query_width, model->width);
        layer.up = carve_linear(&carver, model->width, hidden);
        layer.down = carve_linear(&carver, model->ffn, model->width);
        layer.gain = carve(&carver, model->width);
        if (encoder->layers)
            encoder->layers[i] = layer;
    }
    encoder->x = carve(&carver, rows * model->width);
    encoder->qkv = carve(&carver, rows * MAX(qkv_width, model->width));
    encoder->context = carve(&carver, rows * query_width);
    encoder->hidden = carve(&carver, rows * hidden);
    encoder->scores = carve(&carver, (double)threads * QUERY_BLOCK * model->tokens);
    return carver.used * sizeof(float);
}

double encoder_bytes(const struct geometry *model, int layers, int batch, size_t threads)
{
    return lay_out(&(struct encoder){ .model = *model, .layer_count = layers }, batch, threads);
}

/* Small enough that a product's outputs are about as large as its inputs, as in a trained model. */
static void randomise(void *context, size_t member)
{
    const struct encoder *encoder = context;
    const size_t count = encoder->mapping_bytes / sizeof(float),
                 threads = encoder->team->members.count, end = part(count, member + 1, threads);
    const float scale = 1.7F / sqrtf((float)encoder->model.width) / 0x1p31F;
    float *values = encoder->mapping;

    for (size_t i = part(count, member, threads); i < end; i++) {
        const uint32_t hash = (uint32_t)i * 0x9e3779b1U;
        values[i] = scale * (float)(int32_t)((hash ^ hash >> 15) * 0x85ebca6bU);
    }
}

bool encoder_open(const struct team *team, const struct geometry *model, int layers, int batch,
                  struct encoder *encoder, struct error *err)
{
    const size_t bytes = (size_t)encoder_bytes(model, layers, batch, team->members.count);
    void *mapping =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (mapping == MAP_FAILED)
        return UNMEASURABLE(err, "the model is too large for memory: %s", g_strerror(errno));
    madvise(mapping, bytes, MADV_HUGEPAGE);
    *encoder = (struct encoder){ team,
                                 *model,
                                 g_new0(struct layer, layers),
                                 layers,
                                 .mapping = mapping,
                                 .mapping_bytes = bytes };
    lay_out(encoder, batch, team->members.count);
    if (!workers_run(team, randomise, encoder, err))
        return false;
    for (int i = 0; i < layers; i++)
        for (int column = 0; column < model->width; column++)
            encoder->layers[i].gain[column] += 1;
    return true;
}

void encoder_close(struct encoder *encoder)
{
    if (encoder->mapping)
        munmap(encoder->mapping, encoder->mapping_bytes);
    g_free(encoder->layers);
    *encoder = (struct encoder){};
}
