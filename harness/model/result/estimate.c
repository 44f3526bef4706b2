#include "model/result/estimate.h"

#include "model/result/describe.h"

static const char *const efficiency_source_names[] = { "assumed", "given", "measured",
                                                       "lower_limit", nullptr };

int estimate_tokens(const struct estimate *estimate)
{
    return estimate->tokens ? estimate->tokens : estimate->model.tokens;
}

enum precision estimate_weights(const struct estimate *estimate)
{
    return estimate->weights == BF16 || estimate->weights == INT8 ? estimate->weights : FP32;
}

bool estimate_corpus_is_sample(const struct estimate *estimate)
{
    const struct embedding_job *job = &estimate->job;
    const bool is_endless = job->documents_per_second > 0 && job->deadline_seconds == 0;
    return estimate->corpus.documents &&
           (is_endless || job->documents > (double)estimate->corpus.documents);
}

bool estimate_blas_is_slow(const struct estimate *estimate)
{
    /* The right kernel reaches 0.8 to 0.95 of the peak, and one of half the width under 0.5. */
    return estimate->sgemm_flops_per_second > 0 &&
           estimate->sgemm_flops_per_second < 0.6 * estimate->peak_flops_per_second;
}

#define OWNER geometry
static const struct field geometry_fields[] = {
    VALUE(name, OPTIONAL, "The preset or the architecture."),
    VALUE(layers, POSITIVE, "The number of layers."),
    VALUE(width, POSITIVE, "The length of a token's vector."),
    VALUE(ffn, POSITIVE, "The feed-forward's width."),
    VALUE(gated, ALWAYS, "Whether the feed-forward has a third matrix, its gate."),
    VALUE(heads, OPTIONAL, "The number of attention heads."),
    VALUE(kv_heads, OPTIONAL, "The heads of keys and values. If absent, they are as many."),
    VALUE(head_width, OPTIONAL, "The width of a head. If absent, the heads divide the width."),
    VALUE(window, OPTIONAL, "How many tokens each token sees in a layer with a sliding window."),
    VALUE(window_layers, OPTIONAL, "How many layers have that window."),
    VALUE(vocabulary, OPTIONAL, "The rows of the embedding table."),
    VALUE(tokens, POSITIVE, "The tokens in a document; with a corpus, the most that one may have."),
    END,
};
#undef OWNER

#define OWNER assumption
static const struct field assumption_fields[] = {
    VALUE(name, REQUIRED, "What the assumption is about."),
    VALUE(value, REQUIRED, "What is assumed, in words."),
    VALUE(option, OPTIONAL, "The options that change it."),
    END,
};
#undef OWNER

#define OWNER batch_estimate
static const struct field batch_fields[] = {
    VALUE(batch, POSITIVE, "The documents that run at once."),
    CHOICE(weights, precision_names, REQUIRED, "The precision of the weights."),
    VALUE(intensity, POSITIVE, "Flops for each byte of weights."),
    VALUE(documents_per_second, REQUIRED, "The lower of what arithmetic and memory allow."),
    VALUE(memory_bound, ALWAYS, "Whether memory sets that limit."),
    END,
};
#undef OWNER

#define OWNER corpus
static const struct field corpus_fields[] = {
    VALUE(documents, POSITIVE, "The documents in the lengths file."),
    VALUE(tokens, POSITIVE, "Their tokens, after truncation."),
    VALUE(truncated, ALWAYS, "How many were longer than the model's limit."),
    VALUE(longest, OPTIONAL, "The tokens of the longest, after truncation."),
    VALUE(is_histogram, OPTIONAL, "Whether the file counted the documents of each length."),
    VALUE(padded_seconds, POSITIVE,
          "The time for all of them in file order or, for a histogram, in random order."),
    VALUE(sorted_seconds, POSITIVE, "The time if they are sorted by length."),
    VALUE(unpadded_seconds, POSITIVE, "The time if no batch were padded."),
    END,
};
#undef OWNER

#define OWNER stage_share
static const struct field stage_fields[] = {
    VALUE(name, REQUIRED, "A part of a layer."),
    VALUE(fraction, REQUIRED, "Its share of the time."),
    END,
};
#undef OWNER

#define OWNER measured_batch
static const struct field measured_fields[] = {
    VALUE(batch, POSITIVE, "The documents that ran at once."),
    VALUE(layers_timed, POSITIVE, "The time is scaled from this many layers to the model's."),
    VALUE(documents_per_second, POSITIVE, "The measured rate, in fp32."),
    VALUE(tokens_per_second, POSITIVE, "The same rate, in tokens."),
    VALUE(estimated_documents_per_second, OPTIONAL, "The estimate before measuring, in fp32."),
    VALUE(efficiency, POSITIVE, "The measured flop rate over the fp32 peak."),
    VALUE(used, OPTIONAL, "Whether the estimate rests on this row."),
    ROWS(stages, stage_fields, "Where the time went."),
    INLINE(run, conditions_fields),
    END,
};
#undef OWNER

#define OWNER embedding_job
static const struct field job_fields[] = {
    VALUE(documents, OPTIONAL, "How many are to be embedded, from --documents or --lengths."),
    VALUE(deadline_seconds, OPTIONAL, "From --deadline."),
    VALUE(documents_per_second, OPTIONAL, "The rate that --deadline or --rate asks for."),
    VALUE(weights_bytes, OPTIONAL, "One copy of the weights, and of the embedding table if known."),
    VALUE(activations_bytes, OPTIONAL, "One layer's values for a batch of the longest documents."),
    VALUE(scores_bytes, OPTIONAL, "More, in a runtime that stores whole attention matrices."),
    END,
};
#undef OWNER

#define OWNER machine_estimate
static const struct field machine_estimate_fields[] = {
    VALUE(name, REQUIRED, "The processor."),
    VALUE(cores, OPTIONAL, "The cores that its rate is for."),
    VALUE(machine_cores, OPTIONAL, "The cores of one machine; with --threads, they may be more."),
    VALUE(clock, OPTIONAL, "Which clock its peak is for, unless that was measured."),
    VALUE(peak_flops_per_second, OPTIONAL, "The peak that the weights' products use."),
    VALUE(bytes_per_second, OPTIONAL, "The rate at which weights come from DRAM."),
    VALUE(documents_per_second, POSITIVE, "Of those cores; a corpus is sorted by length."),
    VALUE(job_seconds, OPTIONAL, "The time that those cores take for the job."),
    VALUE(cores_needed, OPTIONAL, "The fewest cores that reach the job's rate."),
    VALUE(machines_needed, OPTIONAL, "The fewest machines that reach it."),
    END,
};
#undef OWNER

#define OWNER estimate
const struct field estimate_fields[] = {
    { AT(model, REQUIRED, "The model's sizes."), .type = FIELD_OBJECT, .members = geometry_fields },
    VALUE(tokens, OPTIONAL,
          "The length that the rates are for: a corpus's mean. If absent, it is the model's."),
    CHOICE(weights, precision_names, OPTIONAL, "The precision of the weights; fp32 if absent."),
    VALUE(peak_flops_per_second, POSITIVE, "The machine's peak in fp32."),
    VALUE(bf16_flops_per_second, OPTIONAL, "Its peak in bf16. If absent, the fp32 one is used."),
    VALUE(int8_flops_per_second, OPTIONAL, "Its peak in int8. If absent, the fp32 one is used."),
    VALUE(peak_disturbed, OPTIONAL, "Whether the measurement of the fp32 peak was disturbed."),
    VALUE(bytes_per_second, OPTIONAL, "The rate at which weights come from DRAM."),
    VALUE(efficiency, POSITIVE, "The share of the fp32 peak that an fp32 pass reaches."),
    CHOICE(efficiency_source, efficiency_source_names, OPTIONAL,
           "Where that is from; assumed if absent. A disturbed run gives a lower limit."),
    VALUE(batch, POSITIVE, "The documents that run at once."),
    VALUE(parameters, POSITIVE, "The parameters that take part in matrix products."),
    VALUE(embedding_parameters, OPTIONAL, "Those of the embedding table, which is only looked up."),
    VALUE(weights_flops, POSITIVE, "One document's flops in products with the weights."),
    VALUE(attention_flops, POSITIVE, "One document's flops in attention."),
    VALUE(crossover_tokens, OPTIONAL, "The length at which the two are equal, if there is one."),
    VALUE(documents_per_second, REQUIRED, "At that batch, length and precision."),
    VALUE(tokens_per_second, REQUIRED, "The same rate, in tokens."),
    OBJECT(job, job_fields, "The work that is to be done, and the memory that it needs."),
    ROWS(machines, machine_estimate_fields, "The machine, or each one that --product names."),
    ROWS(assumptions, assumption_fields, "All that the estimate rests on."),
    ROWS(batches, batch_fields, "The rate for each batch size and precision."),
    OBJECT(corpus, corpus_fields, "From --lengths."),
    ROWS(measured, measured_fields, "From --measure."),
    VALUE(blas_kernel, OPTIONAL, "OpenBLAS's name for the kernel that it used."),
    VALUE(sgemm_flops_per_second, OPTIONAL, "The rate of one large matrix product."),
    END,
};
#undef OWNER
