#include "encoder/forward.h"
#include "machine/detect.h"
#include "machine/placement.h"
#include "measure/workers.h"
#include "unit.h"

/* Odd sizes, and more tokens than one block of queries. */
enum { TOKENS = 261, BATCH = 2, ROWS = TOKENS * BATCH, WIDTH = 30, MOST_QKV = 3 * WIDTH, FFN = 37 };

static void apply(const struct linear *linear, const double *x, double *y)
{
    for (int o = 0; o < linear->outputs; o++) {
        y[o] = linear->bias[o];
        for (int i = 0; i < linear->inputs; i++)
            y[o] += x[i] * linear->weights[o * linear->inputs + i];
    }
}

static void add_and_normalise(double *x, const double *addend, const float *gain)
{
    double mean = 0, variance = 0;
    for (int i = 0; i < WIDTH; i++)
        mean += (x[i] += addend[i]) / WIDTH;
    for (int i = 0; i < WIDTH; i++)
        variance += pow(x[i] - mean, 2) / WIDTH;
    for (int i = 0; i < WIDTH; i++)
        x[i] = (x[i] - mean) / sqrt(variance) * gain[i];
}

static void reference_attention(const struct geometry *model, double qkv[ROWS][MOST_QKV], int row,
                                double *context)
{
    const int head_width = model->head_width ? model->head_width : WIDTH / model->heads,
              kv_heads = model->kv_heads ? model->kv_heads : model->heads,
              window = model->window ? model->window : TOKENS,
              first = row - row % TOKENS + CLAMP(row % TOKENS - window / 2, 0, TOKENS - window);

    for (int head = 0; head < model->heads; head++) {
        const int query = head * head_width,
                  key = (model->heads + head / (model->heads / kv_heads)) * head_width,
                  value = key + kv_heads * head_width;
        double sum = 0;
        for (int other = first; other < first + window; other++) {
            double score = 0;
            for (int i = 0; i < head_width; i++)
                score += qkv[row][query + i] * qkv[other][key + i];
            const double weight = exp(score / sqrt(head_width));
            for (int i = 0; i < head_width; i++)
                context[query + i] += weight * qkv[other][value + i];
            sum += weight;
        }
        for (int i = 0; i < head_width; i++)
            context[query + i] /= sum;
    }
}

static void reference_layer(const struct layer *layer, const struct geometry *model,
                            double x[ROWS][WIDTH])
{
    static double qkv[ROWS][MOST_QKV];
    for (int row = 0; row < ROWS; row++)
        apply(&layer->qkv, x[row], qkv[row]);
    for (int row = 0; row < ROWS; row++) {
        double context[MOST_QKV] = {}, out[WIDTH] = {}, hidden[2 * FFN] = {};
        reference_attention(model, qkv, row, context);
        apply(&layer->out, context, out);
        add_and_normalise(x[row], out, layer->gain);
        apply(&layer->up, x[row], hidden);
        for (int i = 0; i < FFN; i++)
            hidden[i] *= (1 + erf(hidden[i] / sqrt(2))) / 2 * (model->gated ? hidden[FFN + i] : 1);
        apply(&layer->down, hidden, out);
        add_and_normalise(x[row], out, layer->gain);
    }
}

TEST(the_forward_pass_matches_a_plain_reference)
{
    static const struct geometry models[] = {
        { nullptr, 3, WIDTH, FFN, .heads = 3, .tokens = TOKENS },
        { nullptr, 3, WIDTH, FFN, .heads = 4, .tokens = TOKENS, .gated = true, .kv_heads = 2,
          .head_width = 11 },
        { nullptr, 3, WIDTH, FFN, .heads = 2, .tokens = TOKENS, .kv_heads = 1, .head_width = 5,
          .window = 41 },
    };
    static double x[ROWS][WIDTH];
    AUTO_RESULT result = {};
    struct topology topology;
    const char *kernel;
    struct error err;

    assert_true(blas_load(&kernel, &err) &&
                detect_machine(&(struct detect_request){}, &topology, &result.machine, &err));
    struct team team = placement_all_cores(&topology);
    for (const struct geometry *model = models; model < models + G_N_ELEMENTS(models); model++) {
        struct encoder encoder;
        assert_true(encoder_open(&team, model, 3, BATCH, &encoder, &err));
        for (int i = 0; i < ROWS * WIDTH; i++)
            x[i / WIDTH][i % WIDTH] = encoder.x[i];
        for (int layer = 0; layer < 3; layer++) {
            assert_true(encoder_run_layer(&encoder, layer, BATCH, model->window > 0, &err));
            reference_layer(&encoder.layers[layer], model, x);
        }
        for (int i = 0; i < ROWS * WIDTH; i++)
            assert_true(fabs(encoder.x[i] - x[i / WIDTH][i % WIDTH]) < 1e-4);
        encoder_close(&encoder);
    }
    workers_dismiss();
    placement_free(&team);
    detect_free(&topology);
}

RUN_TESTS(CASE(the_forward_pass_matches_a_plain_reference))
