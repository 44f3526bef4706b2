#include "analysis/estimate.h"
#include "analysis/faults.h"
#include "analysis/sizing.h"
#include "cli/commands.h"
#include "cli/described.h"
#include "cli/estimate_machine.h"
#include "cli/geometry.h"
#include "encoder/trial.h"
#include "machine/placement.h"
#include "model/amounts.h"
#include "model/geometry.h"
#include "model/text.h"
#include "store/lengths.h"

/* A cautious figure for planning. A tuned runtime reaches 0.6 to 0.8. */
constexpr double ASSUMED_EFFICIENCY = 0.4;

enum { USUAL_BATCH = 32, LONG_DOCUMENT_TOKENS = 512 };

/* Each option is used, or refused. */
static bool check_options(const struct options *options, struct error *err)
{
    static const enum option of_a_machine[] = { OPT_MACHINE, OPT_MEASURE, OPT_THREADS, OPT_CPUS,
                                                OPT_END };
    static const enum option rated_clocks[] = { OPT_BASE_GHZ, OPT_BOOST_GHZ, OPT_END };
    const bool described = described_given(options);

    if (described && !options_refuse(options, of_a_machine,
                                     "cannot go with a processor that is named by --product, or "
                                     "described by options such as --cores",
                                     err))
        return false;
    if (!described &&
        !options_refuse(options, rated_clocks,
                        "cannot change a measured roof; describe the chip with --cores and --uarch",
                        err))
        return false;
    if (option_given(options, OPT_CPUS) && option_given(options, OPT_MACHINE) &&
        !option_given(options, OPT_MEASURE))
        return BAD_INPUT(err, "--cpus cannot narrow a saved result; give --threads");
    if (option_given(options, OPT_COLUMN) && !option_given(options, OPT_LENGTHS))
        return BAD_INPUT(err, "--column goes with --lengths");
    if (option_given(options, OPT_DEADLINE) && option_given(options, OPT_RATE))
        return BAD_INPUT(err, "give --deadline or --rate, not both");
    if (option_given(options, OPT_DEADLINE) && !option_given(options, OPT_LENGTHS) &&
        !option_given(options, OPT_DOCUMENTS))
        return BAD_INPUT(err,
                         "--deadline needs the size of the job; give --documents or --lengths");
    return true;
}

static bool read_amount(const struct options *options, enum option option,
                        bool (*parse)(const char *, double *, struct error *), double *value,
                        struct error *err)
{
    const char *text = option_text(options, option);
    return !text || parse(text, value, err) || FAILED_IN(err, option_name(option));
}

static bool read_settings(const struct options *options, struct estimate *estimate,
                          struct error *err)
{
    static const char *const weights_names[] = { "fp32", "bf16", "int8", nullptr };
    struct embedding_job *job = &estimate->job;
    int weights = 0;

    estimate->batch = USUAL_BATCH;
    estimate->efficiency = ASSUMED_EFFICIENCY;
    estimate->efficiency_source =
        option_given(options, OPT_EFFICIENCY) ? EFFICIENCY_GIVEN : EFFICIENCY_ASSUMED;
    if (!option_choice(options, OPT_WEIGHTS, weights_names, &weights, err))
        return false;
    estimate->weights = (enum precision)text_index(precision_names, weights_names[weights]);
    return option_number(options, OPT_EFFICIENCY, "", 1, &estimate->efficiency, err) &&
           option_count(options, OPT_BATCH, GEOMETRY_LIMIT, &estimate->batch, err) &&
           read_amount(options, OPT_DOCUMENTS, amounts_parse_count, &job->documents, err) &&
           read_amount(options, OPT_DEADLINE, amounts_parse_seconds, &job->deadline_seconds, err) &&
           read_amount(options, OPT_RATE, amounts_parse_per_second, &job->documents_per_second,
                       err);
}

static bool read_lengths(const struct options *options, struct estimate *estimate,
                         struct lengths *lengths, struct error *err)
{
    const char *path = option_text(options, OPT_LENGTHS);
    estimate->tokens = estimate->model.tokens;
    if (path && !lengths_load(path, option_text(options, OPT_COLUMN), lengths, err))
        return false;
    if (path)
        sizing_count_corpus(estimate, lengths);
    return true;
}

static void state_model(struct estimate *estimate)
{
    const struct geometry *model = &estimate->model;
    const char *windows = model->window_layers == model->layers
                              ? "every layer"
                              : text_format("%d layers", model->window_layers);

    estimate_assume(estimate, "Model",
                    text_format("%s of width %d", text_count(model->layers, "layer"), model->width),
                    "--layers, --width");
    estimate_assume(estimate, "Feed-forward",
                    text_format("%d wide, %s", model->ffn, model->gated ? "gated" : "not gated"),
                    "--ffn, --gated");
    if (model->kv_heads || model->head_width)
        estimate_assume(estimate, "Heads",
                        text_format("%d of width %g; %d of keys and values", model->heads,
                                    geometry_query_width(model) / model->heads,
                                    model->kv_heads ? model->kv_heads : model->heads),
                        "--heads, --kv-heads");
    estimate_assume(estimate, "Attention",
                    model->window
                        ? text_format("a window of %d tokens in %s", model->window, windows)
                        : "all pairs of tokens, in every layer",
                    "--window");
}

static void state_lengths(const struct options *options, const struct lengths *lengths,
                          struct result *result)
{
    struct estimate *estimate = &result->estimate;
    const bool is_limit = option_given(options, OPT_CONFIG) && !option_given(options, OPT_TOKENS);
    if (!lengths->tokens.count && is_limit && estimate->tokens > LONG_DOCUMENT_TOKENS)
        result_warn(result,
                    text_format("Every document is taken to have the model's limit of %d tokens, "
                                "which few have. Give --lengths or --tokens.",
                                estimate->tokens));
    if (!lengths->tokens.count) {
        estimate_assume(estimate, "Length",
                        text_format("every document has %d tokens", estimate->tokens),
                        "--tokens, --lengths");
        return;
    }
    const char *source = lengths->heading
                             ? text_format("column '%s'", text_shorten(lengths->heading, 20))
                             : "one a line";
    estimate_assume(
        estimate, "Length",
        text_format("%d tokens on average, at most %d", estimate->tokens, estimate->model.tokens),
        "--lengths, --tokens");
    estimate_assume(estimate, "Corpus",
                    text_format("%s, from line %zu", source, lengths->first_line), "--column");
    if (lengths->count_heading)
        estimate_assume(estimate, "Histogram",
                        text_format("column '%s' counts the documents",
                                    text_shorten(lengths->count_heading, 20)),
                        "");
}

static void state_running(struct estimate *estimate)
{
    static const char *const sources[] = { [EFFICIENCY_ASSUMED] = "assumed",
                                           [EFFICIENCY_GIVEN] = "as given",
                                           [EFFICIENCY_MEASURED] = "measured",
                                           [EFFICIENCY_LOWER_LIMIT] = "or more" };
    estimate_assume(estimate, "Weights",
                    estimate->weights == FP32 ? "fp32"
                                              : text_format("%s; attention stays in fp32",
                                                            precision_names[estimate->weights]),
                    "--weights");
    estimate_assume(estimate, "Not sped up",
                    text_format("%g%% of the weights' time, as on Zen 5", 100 * UNSHORTENED_SHARE),
                    "");
    estimate_assume(estimate, "Batch", text_count(estimate->batch, "document"), "--batch");
    estimate_assume(estimate, "Efficiency",
                    text_format("%.3g of the fp32 peak, %s", estimate->efficiency,
                                sources[estimate->efficiency_source]),
                    "--efficiency");
    estimate_assume(estimate, "Left out", "tokenising, input and output", "");
}

static bool run(const struct options *options, enum status *status, struct error *err)
{
    AUTO_JOB job = job_start("estimate", options);
    AUTO_TEAMS teams = {};
    AUTO_LENGTHS lengths = {};
    struct estimate *estimate = &job.result.estimate;
    const bool measures = option_given(options, OPT_MEASURE);
    struct estimated_machine machine;

    if (!check_options(options, err) || !geometry_from_options(options, &job.result, err) ||
        !read_settings(options, estimate, err) || !read_lengths(options, estimate, &lengths, err) ||
        (measures && !trial_check(estimate, err)))
        return false;
    state_model(estimate);
    state_lengths(options, &lengths, &job.result);
    if (!estimate_machine_find(&job, &teams, &machine, err))
        return false;
    estimate_complete(estimate);
    if (measures && !trial_run(teams.items, job.control, &job.result, err))
        return false;
    estimate_adopt_measured(estimate);
    state_running(estimate);
    if (estimate->corpus.documents)
        sizing_time_corpus(estimate, &lengths);
    sizing_complete_job(estimate);
    faults_warn(&job.result);
    return estimate_machine_add_rows(&job, &machine, &lengths, err) &&
           job_finish(&job, status, err);
}

const struct command command_estimate = {
    .name = "estimate",
    .summary = "Estimate an embedding model's speed, and the cores that a job needs",
    .example =
        "roofline estimate --config config.json --lengths tokens.txt --deadline 8h --measure",
    .accepted = (const enum option[]){ GEOMETRY_OPTIONS, OPT_LENGTHS, OPT_COLUMN, OPT_DOCUMENTS,
                                       OPT_DEADLINE, OPT_RATE, OPT_WEIGHTS, OPT_BATCH,
                                       OPT_EFFICIENCY, OPT_MEASURE, OPT_MACHINE, OPT_THREADS,
                                       CHIP_OPTIONS, MACHINE_OPTIONS, OUTPUT_OPTIONS, OPT_END },
    .run = run,
};
