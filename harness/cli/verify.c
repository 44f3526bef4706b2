#include "analysis/datasheet.h"
#include "analysis/faults.h"
#include "cli/claim.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "cli/named.h"
#include "machine/placement.h"
#include "measure/timer.h"

/* Of the time before a bandwidth's window, this much does not count towards --seconds. */
constexpr double FREE_SET_UP_SECONDS = 0.6;

/* The shortfall that is allowed unless --tolerance gives another. */
constexpr double DEFAULT_TOLERANCE = 0.02;

/* A pin rate may be met by any of these kernels. */
enum { FASTEST_PATTERNS = 1U << PATTERN_LOAD | 1U << PATTERN_TRIAD | 1U << PATTERN_UPDATE };

/* Adds the window's rows to the result. */
static bool run_window(struct job *job, const struct sustained_run *window,
                       struct sustained_outcome *outcome, struct error *err)
{
    if (!sustained_measure(window, outcome, err))
        return false;
    if (job_add_clock_row(job, outcome) && outcome->measured.figure.type_clock_hz[0] > 0) {
        /* The report gives one figure for the clock that was held: the mean of the fastest type of
         * core, as in the peak. */
        struct clock_row *row = job->result.clock.items;
        row->sustained_hz = outcome->measured.figure.type_clock_hz[0];
        row->boost_hz = MAX(row->boost_hz, row->sustained_hz);
    }
    if (*job->control->interrupted)
        return INTERRUPTED(err);
    if (!(outcome->measured.figure.rate > 0))
        return UNMEASURABLE(err, "nothing ran in the last third: %s", outcome->measured.mark.text);
    rows_add(&outcome->measured, &job->result);
    faults_warn(&job->result);
    return true;
}

/* Runs the peak's kernel, and adds the peaks at the clock that was held and at the rated ones. */
static bool run_flops(struct job *job, enum precision precision, struct sustained_run *window,
                      struct sustained_outcome *outcome, struct error *err)
{
    window->workload.compute = kernel_roof(precision, job->topology.features);
    if (!run_window(job, window, outcome, err))
        return false;
    rows_note_clocks(&outcome->measured, &job->topology.chip);
    job_add_peaks(job, precision);
    return true;
}

static bool verify_flops(struct job *job, const struct claim_request *request,
                         struct sustained_run window, struct error *err)
{
    struct sustained_outcome outcome;

    if (!run_flops(job, request->precision, &window, &outcome, err))
        return false;
    verdict_on_flops(&job->result, request, job->result.compute.items, &outcome.undisturbed,
                     outcome.seconds);
    return true;
}

/* Follows the vector load at once, while the chip is still hot and its turbo budget spent. */
static bool run_scalar(struct job *job, struct sustained_run window,
                       struct datasheet_evidence *evidence, struct error *err)
{
    struct sustained_outcome outcome;

    window.workload.compute = kernel_roof_among(FP64, job->topology.features, 1U << ISA_SCALAR, 0);
    window.seconds /= 3;
    if (!sustained_measure(&window, &outcome, err))
        return false;
    g_free(outcome.samples.items);
    if (*job->control->interrupted)
        return INTERRUPTED(err);
    rows_add(&outcome.measured, &job->result);
    memcpy(evidence->scalar_hz, outcome.measured.figure.type_clock_hz, sizeof evidence->scalar_hz);
    return true;
}

static bool verify_datasheet(struct job *job, struct sustained_run window, struct error *err)
{
    struct result *result = &job->result;
    struct datasheet_evidence evidence = { .chip = &job->topology.chip,
                                           .modules_stated =
                                               option_given(job->options, OPT_MEMORY) };
    struct burst burst = { .control = job->control,
                           .selection = { .skip_compute = true,
                                          .levels = 1U << LEVEL_DRAM,
                                          .patterns = FASTEST_PATTERNS },
                           .progress_to = 1 };
    struct sustained_outcome outcome;

    const char *name = option_text(job->options, OPT_PRODUCT);
    if (name)
        evidence.sockets = named_sockets(name, &name);
    if (!products_find(result->machine.product, &evidence.product, err) ||
        !products_chip(&evidence.product, &evidence.sheet, err) ||
        !run_flops(job, FP64, &window, &outcome, err))
        return false;
    evidence.seconds = outcome.seconds;
    evidence.vector = result->compute.items;
    const bool needs_scalar = datasheet_needs_scalar_run(&evidence);
    if ((needs_scalar && !run_scalar(job, window, &evidence, err)) ||
        !burst_measure(&burst, window.team, result, err))
        return false;
    job_add_dram_peaks(job);
    evidence.vector = result->compute.items; /* The list may have moved. */
    evidence.scalar = needs_scalar ? &result->compute.items[1].run : nullptr;
    EACH (row, result->memory)
        if (!evidence.memory || row->bytes_per_second > evidence.memory->bytes_per_second)
            evidence.memory = row;
    datasheet_judge(result, &evidence);
    return true;
}

/* A measured figure must be met by its own kind of kernel. */
static bool verify_bandwidth(struct job *job, const struct claim_request *request, int pattern,
                             struct sustained_run window, struct error *err)
{
    struct burst burst = { .control = job->control,
                           .selection = { .skip_compute = true,
                                          .levels = 1U << LEVEL_DRAM,
                                          .patterns = pattern >= 0 ? 1U << pattern
                                                      : request->kind == CLAIM_PIN
                                                          ? FASTEST_PATTERNS
                                                          : 1U << PATTERN_TRIAD } };
    struct arena arena = {};
    struct sustained_outcome outcome;

    bool ok = burst_fastest(&burst, window.team, &arena, &window.workload, err);
    /* Finding the fastest variant loads the memory too, so most of that time is in the budget. */
    window.seconds -=
        CLAMP(timer_now() - job->started - FREE_SET_UP_SECONDS, 0, window.seconds / 2);
    window.arena = &arena;
    ok = ok && run_window(job, &window, &outcome, err);
    if (ok) {
        job_add_dram_peaks(job);
        verdict_on_bandwidth(&job->result, request, job->result.memory.items, &outcome.undisturbed,
                             outcome.seconds);
    }
    arena_close(&arena);
    return ok;
}

/* Without --claim, the request is for the datasheet. `pattern` is --kernel's, or stays as it is. */
static bool read_request(const struct options *options, struct claim_request *request, int *pattern,
                         struct error *err)
{
    static const enum option of_a_claim[] = { OPT_PRECISION, OPT_CLAIM_KIND, OPT_CLAIM_CORES,
                                              OPT_CLAIM_GHZ, OPT_TOLERANCE,  OPT_KERNEL,
                                              OPT_END };

    if (!option_given(options, OPT_CLAIM)) {
        *request = (struct claim_request){ .kind = CLAIM_DATASHEET, .precision = FP64 };
        return options_refuse(options, of_a_claim, "needs --claim", err);
    }
    if (!claim_from_options(options, DEFAULT_TOLERANCE, request, err) ||
        !option_choice(options, OPT_KERNEL, pattern_names, pattern, err))
        return false;
    if (request->kind == CLAIM_HPL)
        return BAD_INPUT(err,
                         "verify does not run HPL. 'roofline peak --claim-kind hpl' judges an "
                         "Rmax, and 'roofline compare' sets HPL's log against verify's result");
    if (request->kind != CLAIM_FLOPS && !option_given(options, OPT_CLAIM_KIND))
        return BAD_INPUT(err, "a bandwidth claim needs --claim-kind: 'pin' for channels times "
                              "their speed, or 'measured' for a figure such as STREAM's");
    return request->kind != CLAIM_FLOPS || *pattern < 0 ||
           BAD_INPUT(err, "--kernel is for a bandwidth claim");
}

static bool verify(struct job *job, const struct claim_request *request, int pattern,
                   struct sustained_run window, struct error *err)
{
    switch (request->kind) {
    case CLAIM_DATASHEET: return verify_datasheet(job, window, err);
    case CLAIM_FLOPS: return verify_flops(job, request, window, err);
    default: return verify_bandwidth(job, request, pattern, window, err);
    }
}

static bool run(const struct options *options, enum status *status, struct error *err)
{
    AUTO_JOB job = job_start("verify", options);
    AUTO_TEAMS teams = {};
    const struct machine *machine = &job.result.machine;
    struct claim_request request;
    struct sustained_run window = { .control = job.control, .progress_to = 1 };
    int pattern = -1;

    if (!read_request(options, &request, &pattern, err) ||
        !job_read_seconds(&job, &window.seconds, err) || !job_detect(&job, err))
        return false;
    if (request.kind == CLAIM_DATASHEET && !machine->product)
        return BAD_INPUT(err,
                         "the table has no datasheet for this processor (%s). "
                         "Name it with --product, or give a figure with --claim, such as --claim "
                         "'1305.6 GFLOP/s fp32'",
                         machine->cpu ? machine->cpu : "it gives no name");
    if (!tasks_check(&(struct selection){ .precisions = 1U << request.precision },
                     job.topology.features, err) ||
        !job_open_folder(&job, true, err) || !job_survey(&job, err))
        return false;
    *LIST_ADD(teams) = placement_all_cores(&job.topology);
    window.team = teams.items;
    if (!verify(&job, &request, pattern, window, err))
        return false;
    claim_record(options, &job.result);
    *status = claim_status(&job.result.claim);
    return job_finish(&job, status, err);
}

const struct command command_verify = {
    .name = "verify",
    .summary = "Check this machine against a vendor's claim, or against its datasheet",
    .example = "roofline verify --claim 1305.6GFLOP/s --precision fp32",
    .accepted = (const enum option[]){ OPT_CLAIM, OPT_PRODUCT, OPT_PRECISION, OPT_CLAIM_SOURCE,
                                       OPT_CLAIM_KIND, OPT_KERNEL, OPT_CLAIM_CORES, OPT_CLAIM_GHZ,
                                       OPT_TOLERANCE, OPT_SECONDS, MACHINE_OPTIONS, OUTPUT_OPTIONS,
                                       OPT_END },
    .help = { [OPT_CLAIM_KIND] = "For a bandwidth: pin (a datasheet's), or measured (as by STREAM)",
              [OPT_PRODUCT] = "The processor that this should be, such as 'EPYC 9755'" },
    .run = run,
};
