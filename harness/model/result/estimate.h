/* The estimated throughput of an embedding model. */
#ifndef MODEL_RESULT_ESTIMATE_H
#define MODEL_RESULT_ESTIMATE_H

#include "kernels/names.h"
#include "model/fields.h"
#include "model/list.h"
#include "model/result/rows.h"

enum { GEOMETRY_LIMIT = 1 << 22, ESTIMATE_BATCH_COUNT = 4 };
#define ESTIMATE_BATCHES 1, 8, 32, 64

/* A transformer's sizes. model/geometry.h has the arithmetic on them. */
struct geometry {
    const char *name;
    int layers, width, ffn, heads, tokens;
    bool gated;
    int kv_heads, head_width; /* 0 where they follow from `heads` and `width` */
    int window, window_layers, vocabulary;
};

struct assumption {
    const char *name, *value, *option;
};

struct batch_estimate {
    int batch;
    enum precision weights;
    double intensity, documents_per_second;
    bool memory_bound;
};

struct corpus {
    size_t documents, tokens, truncated;
    int longest;
    bool is_histogram;
    double padded_seconds, sorted_seconds, unpadded_seconds;
};

struct stage_share {
    const char *name;
    double fraction;
};

struct measured_batch {
    int batch, layers_timed;
    double documents_per_second, tokens_per_second, estimated_documents_per_second, efficiency;
    bool used;
    LIST(struct stage_share) stages;
    struct conditions run;
};

enum efficiency_source {
    EFFICIENCY_ASSUMED,
    EFFICIENCY_GIVEN,
    EFFICIENCY_MEASURED,
    EFFICIENCY_LOWER_LIMIT, /* measured in a disturbed run */
};

/* The work that is to be done. */
struct embedding_job {
    double documents, deadline_seconds, documents_per_second;
    double weights_bytes, activations_bytes, scores_bytes;
};

/* How one kind of machine does that work. */
struct machine_estimate {
    const char *name, *clock;
    int cores, machine_cores;
    double peak_flops_per_second, bytes_per_second, documents_per_second, job_seconds;
    double cores_needed, machines_needed;
};

struct estimate {
    struct geometry model;
    int tokens;
    enum precision weights;
    double peak_flops_per_second, bf16_flops_per_second, int8_flops_per_second;
    bool peak_disturbed;
    double bytes_per_second, efficiency;
    enum efficiency_source efficiency_source;
    int batch;
    double parameters, embedding_parameters, weights_flops, attention_flops, crossover_tokens;
    double documents_per_second, tokens_per_second;
    struct embedding_job job;
    LIST(struct machine_estimate) machines;
    LIST(struct assumption) assumptions;
    LIST(struct batch_estimate) batches;
    struct corpus corpus;
    LIST(struct measured_batch) measured;
    const char *blas_kernel;
    double sgemm_flops_per_second;
};

extern const struct field estimate_fields[];

/* These two read `tokens` and `weights`, and give what a result without those keys meant. */
int estimate_tokens(const struct estimate *estimate);
enum precision estimate_weights(const struct estimate *estimate);

/* Whether the lengths file only stands for a larger job, or for an endless one. */
bool estimate_corpus_is_sample(const struct estimate *estimate);

/* Whether OpenBLAS was so far below the peak that a real runtime would beat the measured rows. */
bool estimate_blas_is_slow(const struct estimate *estimate);

#endif
