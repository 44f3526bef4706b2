/* An embedding model's throughput, by arithmetic. */
#ifndef ANALYSIS_ESTIMATE_H
#define ANALYSIS_ESTIMATE_H

#include "model/result.h"

/* The share of the weights' time in fp32 that faster products do not shorten: the activation, the
 * norms, and converting to and from the lower precision. It is fitted to ONNX Runtime's int8 models
 * on Zen 5; docs/benchmarks.md has the figures. */
constexpr double UNSHORTENED_SHARE = 0.16;

/* The peak of the products with weights of that precision: its own if known, or else fp32's. */
double estimate_products_peak(const struct estimate *estimate, enum precision weights);

/* One batch, which reads every weight from DRAM once. */
struct batch_estimate estimate_batch(const struct estimate *estimate, int batch, double tokens,
                                     enum precision weights);

/* Fills in all that follows from the model, length, peaks, bandwidth, efficiency and batch. */
void estimate_complete(struct estimate *estimate);

/* Lets the measured rows replace an assumed efficiency, and completes the estimate again. */
void estimate_adopt_measured(struct estimate *estimate);

#endif
