#include "encoder/trial.h"

#include "encoder/forward.h"
#include "judge/thresholds.h"
#include "machine/allowance.h"
#include "measure/sibling.h"
#include "measure/timer.h"
#include "measure/watch.h"
#include "model/text.h"

#include <math.h>

/* For each batch size; and the longest that one layer of any but the first may be expected to take.
 */
constexpr double BUDGET_SECONDS = 2;
constexpr double LONGEST_LAYER_SECONDS = 10;
/* A look at the cores takes 30 microseconds, so this interval costs under 0.2%. */
constexpr double LOOK_INTERVAL_SECONDS = 20e-3;

struct trial {
    const struct team *team;
    const struct control *control;
    struct result *result;
    struct geometry model; /* with the length that is to be timed */
    struct encoder encoder;
    int next_layer;
    struct core_checks *looks; /* for each member, in the current batch */
    double next_look;
};

static bool fits(const struct geometry *model, int layers, int batch, size_t threads,
                 struct error *err)
{
    const struct memory_limit limit = allowance_memory("/");
    const double bytes = encoder_bytes(model, layers, batch, threads);
    return (bytes <= 0.8 * limit.bytes && (double)batch * model->tokens < 1e9) ||
           UNMEASURABLE(err,
                        "the model is too large for memory: at batch %d it needs %s, and %s is "
                        "available (%s)",
                        batch, units_size(bytes), units_size(limit.bytes), limit.cause);
}

static struct geometry timed_model(const struct estimate *estimate)
{
    struct geometry model = estimate->model;
    model.tokens = estimate->tokens;
    return model;
}

bool trial_check(const struct estimate *estimate, struct error *err)
{
    const struct geometry model = timed_model(estimate);
    if (!model.head_width && model.width % model.heads)
        return BAD_INPUT(err, "the width, %d, is not a multiple of the %d heads", model.width,
                         model.heads);
    /* Of a large model, only two layers are held. */
    return fits(&model, MIN(model.layers, 2), 1, 1, err);
}

/* A square product, large enough for each thread to have as much as on a machine of two cores. */
static bool time_sgemm(struct trial *trial, struct error *err)
{
    const int n = 256 * (int)lround(8 * cbrt((double)trial->team->members.count / 2));
    const struct geometry square = { .layers = 1, .width = n, .ffn = 1, .heads = 1, .tokens = n };
    struct encoder encoder = {};
    double least = INFINITY;

    bool ok = fits(&square, 1, 1, trial->team->members.count, err) &&
              encoder_open(trial->team, &square, 1, 1, &encoder, err);
    for (int i = 0; ok && i < 4; i++) {
        const double start = timer_now();
        ok = encoder_apply(trial->team, &encoder.layers->out, (struct matrix){ encoder.x, n }, n,
                           encoder.context, err);
        least = fmin(least, timer_now() - start);
    }
    encoder_close(&encoder);
    trial->result->estimate.sgemm_flops_per_second = 2.0 * n * n * n / least;
    return ok;
}

static void look(void *context, size_t member)
{
    struct trial *trial = context;
    sibling_check(trial->team, member, &trial->looks[member]);
}

static bool look_if_due(struct trial *trial, struct error *err)
{
    if (timer_now() < trial->next_look)
        return true;
    trial->next_look = timer_now() + LOOK_INTERVAL_SECONDS;
    return workers_run(trial->team, look, trial, err);
}

/* The work is split evenly, so one shared core holds back all. A large batch may have timed a
 * single layer, and then needs more looks. */
static bool judge_members(struct trial *trial, struct conditions *run, struct error *err)
{
    while (trial->looks->all < FEWEST_CHECKS)
        if (!look_if_due(trial, err))
            return false;
    for (size_t member = 0; member < trial->team->members.count; member++) {
        result_mark(run, judge_core_checks(&trial->looks[member]));
        trial->looks[member] = (struct core_checks){};
    }
    return true;
}

/* The layers of one kind, with a sliding window or without, and the time of those that ran. */
struct layer_kind {
    int in_model, timed;
    double stage_seconds[STAGE_COUNT];
};
enum { FULL_LAYERS, WINDOW_LAYERS, LAYER_KINDS };

/* The kind that is furthest behind its share, so that each is timed at least once. */
static int next_kind(const struct layer_kind *kinds)
{
    const struct layer_kind *full = &kinds[FULL_LAYERS], *window = &kinds[WINDOW_LAYERS];
    const bool window_is_behind =
        (double)window->timed * full->in_model < (double)full->timed * window->in_model;
    return !full->in_model || window_is_behind ? WINDOW_LAYERS : FULL_LAYERS;
}

static bool time_layer(struct trial *trial, int batch, struct layer_kind *kinds, struct error *err)
{
    struct encoder *encoder = &trial->encoder;
    const int kind = next_kind(kinds);

    memset(encoder->seconds, 0, sizeof encoder->seconds);
    if (!encoder_run_layer(encoder, trial->next_layer++ % encoder->layer_count, batch,
                           kind == WINDOW_LAYERS, err))
        return false;
    kinds[kind].timed++;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        kinds[kind].stage_seconds[stage] += fmax(encoder->seconds[stage], 0);
    return true;
}

/* Scales the layers that were timed to a whole pass. */
static struct measured_batch whole_pass(const struct estimate *estimate, int batch,
                                        const struct layer_kind *kinds)
{
    struct measured_batch row = { .batch = batch };
    double stage_seconds[STAGE_COUNT] = {}, seconds = 0;

    for (const struct layer_kind *kind = kinds; kind < kinds + LAYER_KINDS; kind++) {
        row.layers_timed += kind->timed;
        for (int stage = 0; kind->timed && stage < STAGE_COUNT; stage++) {
            const double scaled = kind->stage_seconds[stage] / kind->timed * kind->in_model;
            stage_seconds[stage] += scaled;
            seconds += scaled;
        }
    }
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        *LIST_ADD(row.stages) =
            (struct stage_share){ stage_names[stage], stage_seconds[stage] / seconds };
    row.documents_per_second = batch / seconds;
    row.tokens_per_second = row.documents_per_second * estimate->tokens;
    row.efficiency = row.documents_per_second *
                     (estimate->weights_flops + estimate->attention_flops) /
                     estimate->peak_flops_per_second;
    return row;
}

static bool time_batch(struct trial *trial, int batch, double progress, double share,
                       struct error *err)
{
    struct estimate *estimate = &trial->result->estimate;
    struct encoder *encoder = &trial->encoder;
    AUTO_WATCH watch = watch_read("/", trial->team);
    const struct geometry *model = &trial->model;
    const int window_layers = model->window < model->tokens ? model->window_layers : 0;
    struct layer_kind kinds[LAYER_KINDS] = { [FULL_LAYERS].in_model = model->layers - window_layers,
                                             [WINDOW_LAYERS].in_model = window_layers };
    double seconds = 0;
    int layers = 0;

    for (const double start = timer_now();
         kinds[next_kind(kinds)].timed == 0 || seconds * (layers + 1) / layers < BUDGET_SECONDS;
         seconds = timer_now() - start) {
        control_report(trial->control, text_format("Running batch %d", batch),
                       progress + share * seconds / BUDGET_SECONDS);
        if (*trial->control->interrupted)
            return INTERRUPTED(err);
        if (!time_layer(trial, batch, kinds, err) || !look_if_due(trial, err))
            return false;
        layers++;
    }
    if (!isnormal(encoder->x[0]) && encoder->model.width > 1)
        return UNMEASURABLE(
            err, "the forward pass gave no number; this OpenBLAS may be faulty on this processor");

    const struct evidence evidence = watch_since(&watch, trial->team);
    struct measured_batch *row = LIST_ADD(estimate->measured);
    *row = whole_pass(estimate, batch, kinds);
    row->run = team_conditions(trial->team);
    result_mark(&row->run, judge_evidence(&evidence, trial->team, true));
    return judge_members(trial, &row->run, err);
}

/* Enough that each layer's weights have left the caches by its next turn, as in a whole pass. */
static int distinct_layers(const struct trial *trial)
{
    const struct estimate *estimate = &trial->result->estimate;
    const double layer_bytes = estimate->parameters / estimate->model.layers * sizeof(float);
    return (int)fmin(estimate->model.layers,
                     ceil((double)team_bytes(trial->team, LEVEL_DRAM) / 2 / layer_bytes) + 1);
}

static int_list affordable_batches(struct trial *trial, int layers)
{
    const struct estimate *estimate = &trial->result->estimate;
    const double layer_seconds = (estimate->weights_flops + estimate->attention_flops) /
                                 estimate->model.layers / (0.8 * estimate->sgemm_flops_per_second);
    int_list batches = {};
    struct error why;

    EACH (row, estimate->batches) {
        if (row->weights != FP32)
            continue;
        if (!fits(&trial->model, layers, row->batch, trial->team->members.count, &why))
            result_warn(trial->result, text_format("Not measured: %s.", why.message));
        else if (batches.count && row->batch * layer_seconds > LONGEST_LAYER_SECONDS)
            result_warn(trial->result,
                        text_format("Batch %d was not measured: one layer would take %.0f s.",
                                    row->batch, row->batch * layer_seconds));
        else
            *LIST_ADD(batches) = row->batch;
    }
    return batches;
}

bool trial_run(const struct team *team, const struct control *control, struct result *result,
               struct error *err)
{
    g_autofree struct core_checks *looks = g_new0(struct core_checks, team->members.count);
    struct trial trial = { .team = team,
                           .control = control,
                           .result = result,
                           .model = timed_model(&result->estimate),
                           .looks = looks };
    struct estimate *estimate = &result->estimate;
    const int layers = distinct_layers(&trial);
    int largest = 1;

    bool ok = blas_load(&estimate->blas_kernel, err) && time_sgemm(&trial, err);
    const int_list batches = ok ? affordable_batches(&trial, layers) : (int_list){};
    EACH (batch, batches)
        largest = MAX(largest, *batch);
    ok = ok && encoder_open(team, &trial.model, layers, largest, &trial.encoder, err) &&
         encoder_run_layer(&trial.encoder, layers - 1, 1, trial.model.window > 0, err);
    for (size_t i = 0; ok && i < batches.count; i++)
        ok = time_batch(&trial, batches.items[i], (double)i / (double)batches.count,
                        1 / (double)batches.count, err);
    workers_dismiss();
    encoder_close(&trial.encoder);
    g_free(batches.items);
    if (ok && estimate_blas_is_slow(estimate))
        result_warn(
            result,
            text_format("OpenBLAS's %s kernel reaches only %.0f%% of the peak. %s",
                        estimate->blas_kernel,
                        100 * estimate->sgemm_flops_per_second / estimate->peak_flops_per_second,
                        g_getenv("OPENBLAS_CORETYPE")
                            ? "OPENBLAS_CORETYPE chose it; try without that variable."
                            : "The machine may be busy, or this OpenBLAS too old for it."));
    return ok;
}
