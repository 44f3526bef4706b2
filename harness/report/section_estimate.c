/* An embedding model's throughput and what a job needs, with every assumption. */
#include "model/units.h"
#include "report/sections.h"
#include "report/words.h"

static const char *duration(double seconds)
{
    if (seconds >= 2 * 86400)
        return text_format("%s days", units_figure(seconds / 86400));
    return seconds >= 7200  ? text_format("%.1f h", seconds / 3600)
           : seconds >= 120 ? text_format("%.1f min", seconds / 60)
                            : text_format("%.3g s", seconds);
}

static const char *documents(double rate) { return text_format(rate >= 1 ? "%.1f" : "%.3g", rate); }

static const char *millions(double count) { return text_format("%s M", units_figure(count / 1e6)); }

static const char *job_size(const struct embedding_job *job)
{
    if (job->documents >= 1e9)
        return text_format("%.4g billion documents", job->documents / 1e9);
    return job->documents >= 1e6 ? text_format("%.4g million documents", job->documents / 1e6)
                                 : text_count(job->documents, "document");
}

static const char *unsorted_order(const struct corpus *corpus)
{
    return corpus->is_histogram ? "random order" : "file order";
}

static const char *goal(const struct embedding_job *job)
{
    if (job->deadline_seconds > 0)
        return text_format("%s in %s", job_size(job), duration(job->deadline_seconds));
    return text_format("%.6g documents a second", job->documents_per_second);
}

static const char *needs(const struct machine_estimate *machine)
{
    const char *machines = text_count(machine->machines_needed, "machine");
    return machine->cores ? text_format("%s (%s of %s)", text_count(machine->cores_needed, "core"),
                                        machines, text_count(machine->machine_cores, "core"))
                          : machines;
}

/* Gives the kind of the next paragraph, since only the first is the lead. */
static enum block_kind next_kind(const struct document *document, size_t start)
{
    return document->blocks.count == start ? BLOCK_LEAD : BLOCK_TEXT;
}

static void add_machines(const struct estimate *estimate, struct document *document)
{
    const struct embedding_job *job = &estimate->job;
    const bool has_goal = job->documents_per_second > 0, has_size = job->documents > 0;
    const char *clocks = nullptr, *first_clock = estimate->machines.items->clock;
    bool same_clock = true;

    document_add(document, BLOCK_LEAD, "%s with %s weights%s",
                 text_count((double)estimate->machines.count, "processor"),
                 precision_names[estimate_weights(estimate)],
                 has_goal   ? text_format(", for %s", goal(job))
                 : has_size ? text_format(", for %s", job_size(job))
                            : "");
    document_table(document, has_goal ? "lrrrr" : has_size ? "lrrr" : "lrr", 1);
    DOCUMENT_CELLS(document, "Processor", "Cores", "Documents/s");
    if (has_goal)
        DOCUMENT_CELLS(document, "Cores needed", "Machines");
    else if (has_size)
        DOCUMENT_CELLS(document, "Time");
    EACH (row, estimate->machines) {
        DOCUMENT_CELLS(document, row->name, text_format("%d", row->cores),
                       documents(row->documents_per_second));
        if (has_goal)
            DOCUMENT_CELLS(document, text_format("%.0f", row->cores_needed),
                           text_format("%.0f", row->machines_needed));
        else if (has_size)
            DOCUMENT_CELLS(document, duration(row->job_seconds));
        same_clock &= text_equal(row->clock, first_clock);
        clocks = text_append(clocks, "; ",
                             text_format("%s at %s", row->name, row->clock ? row->clock : "?"));
    }
    document_add(document, BLOCK_TEXT, "These follow from the datasheets, at one efficiency: %s.",
                 same_clock && first_clock ? text_format("each at %s", first_clock) : clocks);
    document_add(document, BLOCK_HEADING, "In detail, for the %s", estimate->machines.items->name);
}

static const char *basis(const struct estimate *estimate)
{
    const char *weights = precision_names[estimate_weights(estimate)];
    const char *scaled = estimate_weights(estimate) == FP32
                             ? ""
                             : text_format(" in fp32, and is scaled to %s weights", weights);
    switch (estimate->efficiency_source) {
    case EFFICIENCY_MEASURED:
        return text_format("This rests on the forward passes that were measured%s.%s", scaled,
                           estimate_blas_is_slow(estimate)
                               ? " OpenBLAS was slow in them, so a good runtime will be faster."
                               : "");
    case EFFICIENCY_LOWER_LIMIT:
        return text_format(
            "This rests on a disturbed measurement%s. A quiet machine may be faster.", scaled);
    case EFFICIENCY_GIVEN:
        return text_format("This is for %s weights, at the given efficiency of %g.", weights,
                           estimate->efficiency);
    default:
        return text_format("This is for %s weights, at an assumed efficiency of %g%s.", weights,
                           estimate->efficiency,
                           estimate->measured.count
                               ? ", since the measurement was disturbed and is not used"
                               : "; --measure finds the real one for the machine that it runs on");
    }
}

static void add_headline(const struct estimate *estimate, struct document *document)
{
    const struct corpus *corpus = &estimate->corpus;
    const struct embedding_job *job = &estimate->job;
    const struct machine_estimate *machine = estimate->machines.items;
    const size_t start = document->blocks.count;

    if (estimate->machines.count > 1)
        add_machines(estimate, document);
    else if (machine && job->documents_per_second > 0)
        document_add(document, BLOCK_LEAD, "%s need %s", goal(job), needs(machine));
    if (machine && job->documents > 0 && job->documents != (double)corpus->documents)
        document_add(document, next_kind(document, start), "%s take %s on %s%s", job_size(job),
                     duration(machine->job_seconds),
                     machine->cores < machine->machine_cores ? text_count(machine->cores, "core")
                                                             : "one machine",
                     corpus->documents ? ", sorted by length" : "");
    else if (corpus->documents)
        document_add(document, next_kind(document, start),
                     "The corpus takes %s in %s, and %s sorted by length",
                     duration(corpus->padded_seconds), unsorted_order(corpus),
                     duration(corpus->sorted_seconds));
    document_add(document, next_kind(document, start),
                 "%s%s documents a second of %d tokens; %.0f tokens a second",
                 !corpus->documents ? ""
                 : estimate->tokens ? "At the mean length: "
                                    : "At the length limit: ",
                 documents(estimate->documents_per_second), estimate_tokens(estimate),
                 estimate->tokens_per_second);
    document_add(document, BLOCK_TEXT, "%s", basis(estimate));
    if (estimate_corpus_is_sample(estimate))
        document_add(document, BLOCK_TEXT,
                     "The lengths are taken as a sample of a job so large that sorting leaves no "
                     "padding, which gives %s documents a second.",
                     documents((double)corpus->documents / corpus->unpadded_seconds));
    if (job->documents_per_second > 0)
        document_add(document, BLOCK_TEXT,
                     "The count of cores takes the rate to grow in step with them%s. On many "
                     "cores, that needs several processes, each with its own batches.",
                     corpus->documents ? ", and the documents to be sorted by length" : "");
}

static void add_model(const struct estimate *estimate, struct document *document)
{
    const struct embedding_job *job = &estimate->job;

    document_add(document, BLOCK_HEADING, "The model");
    document_add(document, BLOCK_TEXT,
                 "%s parameters take part in matrix products. A model's card also counts the "
                 "embedding table%s, which is only looked up.",
                 millions(estimate->parameters),
                 estimate->embedding_parameters > 0
                     ? text_format(" (%s more)", millions(estimate->embedding_parameters))
                     : "");
    document_add(
        document, BLOCK_TEXT,
        "A document takes %s GFLOP: %s with the weights, and %s in attention.%s",
        words_giga(estimate->weights_flops + estimate->attention_flops, nullptr),
        words_giga(estimate->weights_flops, nullptr),
        words_giga(estimate->attention_flops, nullptr),
        estimate->crossover_tokens > 0
            ? text_format(
                  " In documents of over %.0f tokens, attention takes more than the weights.",
                  estimate->crossover_tokens)
            : "");
    if (job->weights_bytes == 0)
        return;
    document_add(
        document, BLOCK_TEXT,
        "Each process needs about %s of memory: %s for the weights%s, and %s for a batch%s. "
        "A runtime that stores whole attention matrices needs %s more.",
        units_size(job->weights_bytes + job->activations_bytes), units_size(job->weights_bytes),
        estimate->embedding_parameters > 0 ? "" : " without the embedding table",
        units_size(job->activations_bytes),
        estimate->corpus.documents
            ? text_format(
                  " of the longest documents (%d tokens; --tokens or --batch makes it smaller)",
                  estimate->corpus.longest)
            : "",
        units_size(job->scores_bytes));
}

static void add_corpus(const struct estimate *estimate, struct document *document)
{
    const struct corpus *corpus = &estimate->corpus;
    const struct {
        const char *name;
        double seconds;
    } orders[] = { { text_format("In %s", unsorted_order(corpus)), corpus->padded_seconds },
                   { "Sorted by length", corpus->sorted_seconds },
                   { "Without padding", corpus->unpadded_seconds } };

    document_add(document, BLOCK_HEADING, "The corpus: %s, %s; %zu truncated to %d",
                 text_count((double)corpus->documents, "document"),
                 text_count((double)corpus->tokens, "token"), corpus->truncated,
                 estimate->model.tokens);
    document_table(document, "lrrrr", 1);
    DOCUMENT_CELLS(document, text_format("Batches of %d", estimate->batch), "Time", "Padding",
                   "Documents/s", "Tokens/s");
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        DOCUMENT_CELLS(
            document, orders[i].name, duration(orders[i].seconds),
            text_format("%.0f%%", MAX(0, 100 * (1 - corpus->unpadded_seconds / orders[i].seconds))),
            documents((double)corpus->documents / orders[i].seconds),
            text_format("%.0f", (double)corpus->tokens / orders[i].seconds));
    if (corpus->padded_seconds > 1.001 * corpus->sorted_seconds)
        document_add(document, BLOCK_TEXT,
                     "Each document is padded to the longest of its batch. Sorting by length saves "
                     "%s, which is %.0f%% of the time.",
                     duration(corpus->padded_seconds - corpus->sorted_seconds),
                     100 * (1 - corpus->sorted_seconds / corpus->padded_seconds));
}

static void add_batches(const struct estimate *estimate, struct document *document)
{
    document_add(document, BLOCK_HEADING,
                 "Documents a second at %d tokens, by the weights' precision (and what limits it)",
                 estimate_tokens(estimate));
    document_table(document, "rrlll", 1);
    DOCUMENT_CELLS(document, "Batch", "fp32 flops/byte", "fp32", "bf16", "int8");
    EACH (row, estimate->batches) {
        if (row->weights == FP32)
            DOCUMENT_CELLS(document, text_format("%d", row->batch), units_figure(row->intensity));
        DOCUMENT_CELLS(document, text_format("%s (%s)", documents(row->documents_per_second),
                                             row->memory_bound ? "memory" : "compute"));
    }
}

static const char *advice(const struct estimate *estimate, const struct measured_batch *row)
{
    if (row->run.quality == QUALITY_DISTURBED || estimate->peak_disturbed || row->efficiency > 1)
        return "The run was disturbed, so do not carry its efficiency over to other estimates; "
               "measure again when the machine is quiet.";
    if (estimate_blas_is_slow(estimate))
        return "OpenBLAS was slow, so do not carry this efficiency over to other estimates.";
    return text_format("To estimate batches of %d on a similar processor, give --efficiency %.2f.",
                       row->batch, row->efficiency);
}

static void add_measured(const struct estimate *estimate, struct document *document)
{
    const struct measured_batch *chosen = estimate->measured.items;
    const char *stages = nullptr;
    bool scaled = false, any_disturbed = false;

    if (!chosen)
        return;
    document_add(document, BLOCK_HEADING, "Measured in fp32 at %d tokens, on %s",
                 estimate_tokens(estimate), words_team(&chosen->run));
    document_table(document, "rrrrr", 1);
    DOCUMENT_CELLS(document, "Batch", "Documents/s", "First estimate", "Efficiency",
                   "Passes timed");
    EACH (row, estimate->measured) {
        const char *mark = row->run.quality == QUALITY_DISTURBED ? "*" : "";
        DOCUMENT_CELLS(document, text_format("%d", row->batch),
                       text_format("%s%s", documents(row->documents_per_second), mark),
                       documents(row->estimated_documents_per_second),
                       text_format("%.2f%s", row->efficiency, mark),
                       units_figure((double)row->layers_timed / estimate->model.layers));
        chosen = row->batch <= estimate->batch ? row : chosen;
        any_disturbed |= *mark != '\0';
        scaled |= row->layers_timed < estimate->model.layers;
    }
    EACH (stage, chosen->stages)
        stages =
            text_append(stages, ", ", text_format("%s %.0f%%", stage->name, 100 * stage->fraction));
    if (any_disturbed)
        document_add(document, BLOCK_TEXT,
                     "* Disturbed: a quiet machine would be at least this fast.");
    document_add(document, BLOCK_TEXT, "%s", advice(estimate, chosen));
    document_add(document, BLOCK_TEXT, "At batch %d, the time went to %s.%s", chosen->batch,
                 stages ? stages : "?",
                 scaled ? " Where less than one pass was timed, the time is scaled from its layers."
                        : "");
    document_add(
        document, BLOCK_TEXT,
        "One large matrix product reaches %s GFLOP/s, %s%% of the peak, with OpenBLAS's %s "
        "kernel.",
        words_giga(estimate->sgemm_flops_per_second, nullptr),
        words_percent(estimate->sgemm_flops_per_second, estimate->peak_flops_per_second),
        estimate->blas_kernel ? estimate->blas_kernel : "unnamed");
}

void section_estimate(const struct result *result, struct document *document)
{
    const struct estimate *estimate = &result->estimate;

    add_headline(estimate, document);
    add_model(estimate, document);
    if (estimate->corpus.documents)
        add_corpus(estimate, document);
    add_measured(estimate, document);
    add_batches(estimate, document);
    document_table(document, "lll", 1);
    DOCUMENT_CELLS(document, "Assumption", "", "Change it with");
    EACH (assumption, estimate->assumptions)
        DOCUMENT_CELLS(document, assumption->name, assumption->value, assumption->option);
}
