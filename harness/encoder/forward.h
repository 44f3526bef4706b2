/* A transformer's layers, with random weights. They are BERT's, in any model's sizes: grouped
 * queries, a gate and sliding windows, but always GELU, layer norm and no rotary positions. */
#ifndef ENCODER_FORWARD_H
#define ENCODER_FORWARD_H

#include "encoder/blas.h"
#include "model/team.h"

enum stage {
    STAGE_PROJECTIONS,
    STAGE_ATTENTION,
    STAGE_SOFTMAX,
    STAGE_FEED_FORWARD,
    STAGE_GELU,
    STAGE_NORM,
    STAGE_COUNT
};
extern const char *const stage_names[STAGE_COUNT];

/* y = x w' + bias, with w stored as outputs x inputs. */
struct linear {
    float *weights, *bias;
    int inputs, outputs;
};

/* Queries, keys and values lie side by side in one product; so do a gate's two halves. */
struct layer {
    struct linear qkv, out, up, down;
    float *gain;
};

struct encoder {
    const struct team *team;
    struct geometry model;
    struct layer *layers;
    int layer_count;
    float *x; /* batch x tokens rows: each layer's input, and then its output */
    float *qkv, *context, *hidden, *scores;
    double seconds[STAGE_COUNT]; /* of wall time, so far */
    void *mapping;
    size_t mapping_bytes;
};

double encoder_bytes(const struct geometry *model, int layers, int batch, size_t threads);

/* With that many distinct layers, and room for that batch. */
bool encoder_open(const struct team *team, const struct geometry *model, int layers, int batch,
                  struct encoder *encoder, struct error *err);
void encoder_close(struct encoder *encoder);

/* If `windowed`, each token sees only the model's sliding window. */
bool encoder_run_layer(struct encoder *encoder, int index, int batch, bool windowed,
                       struct error *err);

/* y = x w' + bias over the team, for `rows` rows. */
bool encoder_apply(const struct team *team, const struct linear *linear, struct matrix x, int rows,
                   float *y, struct error *err);

#endif
