#include "analysis/estimate.h"

#include "model/geometry.h"

#include <math.h>

double estimate_products_peak(const struct estimate *estimate, enum precision weights)
{
    const double own = weights == INT8   ? estimate->int8_flops_per_second
                       : weights == BF16 ? estimate->bf16_flops_per_second
                                         : 0;
    return own > 0 ? own : estimate->peak_flops_per_second;
}

/* The used row whose batch is nearest to that one, by their ratio; nullptr if none is used. */
static const struct measured_batch *nearest_used(const struct estimate *estimate, int batch)
{
    const struct measured_batch *nearest = nullptr;
    EACH (row, estimate->measured)
        if (row->used && (!nearest || fabs(log((double)row->batch / batch)) <
                                          fabs(log((double)nearest->batch / batch))))
            nearest = row;
    return nearest;
}

static double efficiency_at(const struct estimate *estimate, int batch)
{
    const struct measured_batch *row = nearest_used(estimate, batch);
    return row ? row->efficiency : estimate->efficiency;
}

/* Weights that fit in a cache come faster than DRAM allows, and a measurement may show that. */
static double weights_bytes_per_second(const struct estimate *estimate)
{
    const double bytes = geometry_parameters(&estimate->model) * sizeof(float);
    double rate = estimate->bytes_per_second > 0 ? estimate->bytes_per_second : INFINITY;
    EACH (row, estimate->measured)
        if (row->used)
            rate = fmax(rate, bytes * row->documents_per_second / row->batch);
    return rate;
}

struct batch_estimate estimate_batch(const struct estimate *estimate, int batch, double tokens,
                                     enum precision weights)
{
    const double weights_flops = batch * geometry_weights_flops(&estimate->model, tokens),
                 attention_flops = batch * geometry_attention_flops(&estimate->model, tokens),
                 bytes = geometry_parameters(&estimate->model) * precision_bits[weights] / 8;
    const double speedup =
        estimate_products_peak(estimate, weights) / estimate->peak_flops_per_second;
    /* Attention multiplies values by values, not by weights, so it stays in fp32. */
    const double as_fp32_flops =
        weights_flops * (UNSHORTENED_SHARE + (1 - UNSHORTENED_SHARE) / speedup) + attention_flops;
    const double compute_seconds = as_fp32_flops / (efficiency_at(estimate, batch) *
                                                    estimate->peak_flops_per_second),
                 memory_seconds = bytes / weights_bytes_per_second(estimate);

    return (struct batch_estimate){
        .batch = batch,
        .weights = weights,
        .intensity = (weights_flops + attention_flops) / bytes,
        .documents_per_second = batch / fmax(compute_seconds, memory_seconds),
        .memory_bound = memory_seconds > compute_seconds,
    };
}

static void add_batch(struct estimate *estimate, int batch)
{
    static const enum precision formats[] = { FP32, BF16, INT8 };
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        *LIST_ADD(estimate->batches) =
            estimate_batch(estimate, batch, estimate->tokens, formats[i]);
}

static int compare_batches(const void *first, const void *second)
{
    const struct batch_estimate *a = first, *b = second;
    return (a->batch > b->batch) - (a->batch < b->batch);
}

void estimate_complete(struct estimate *estimate)
{
    static const int usual_batches[] = { ESTIMATE_BATCHES };
    const struct geometry *model = &estimate->model;

    estimate->parameters = geometry_parameters(model);
    estimate->embedding_parameters = (double)model->vocabulary * model->width;
    estimate->weights_flops = geometry_weights_flops(model, estimate->tokens);
    estimate->attention_flops = geometry_attention_flops(model, estimate->tokens);
    estimate->crossover_tokens = geometry_crossover_tokens(model);
    estimate->documents_per_second =
        estimate_batch(estimate, estimate->batch, estimate->tokens, estimate->weights)
            .documents_per_second;
    estimate->tokens_per_second = estimate->documents_per_second * estimate->tokens;

    g_free(estimate->batches.items);
    estimate->batches.items = nullptr;
    estimate->batches.count = 0;
    add_batch(estimate, estimate->batch);
    for (size_t i = 0; i < G_N_ELEMENTS(usual_batches); i++)
        if (usual_batches[i] != estimate->batch)
            add_batch(estimate, usual_batches[i]);
    LIST_SORT(estimate->batches, compare_batches);
}

void estimate_adopt_measured(struct estimate *estimate)
{
    EACH (row, estimate->measured)
        row->estimated_documents_per_second =
            estimate_batch(estimate, row->batch, estimate->tokens, FP32).documents_per_second;
    if (estimate->efficiency_source == EFFICIENCY_GIVEN)
        return;
    EACH (row, estimate->measured)
        row->used = row->run.quality == QUALITY_CLEAN;

    /* Interference only lowers a rate. So a disturbed row says nothing if it is below what would be
     * estimated without it, and otherwise is a lower limit. */
    g_autofree bool *is_limit = g_new0(bool, estimate->measured.count);
    EACH (row, estimate->measured)
        is_limit[row - estimate->measured.items] =
            row->efficiency > efficiency_at(estimate, row->batch);
    EACH (row, estimate->measured)
        row->used |= is_limit[row - estimate->measured.items];

    const struct measured_batch *chosen = nearest_used(estimate, estimate->batch);
    if (!chosen)
        return;
    estimate->efficiency = chosen->efficiency;
    estimate->efficiency_source =
        chosen->run.quality == QUALITY_CLEAN ? EFFICIENCY_MEASURED : EFFICIENCY_LOWER_LIMIT;
    estimate_complete(estimate);
}
