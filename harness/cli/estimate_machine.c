#include "cli/estimate_machine.h"

#include "analysis/estimate.h"
#include "analysis/roofs.h"
#include "analysis/sizing.h"
#include "analysis/verdict.h"
#include "cli/described.h"
#include "cli/teams.h"
#include "machine/placement.h"
#include "model/text.h"

enum { MOST_PRODUCTS = 100 };

void estimate_assume(struct estimate *estimate, const char *name, const char *value,
                     const char *option)
{
    *LIST_ADD(estimate->assumptions) = (struct assumption){ name, text_of(value), option };
}

/* A peak, and where it is from. */
struct rate {
    double value;
    const char *source;
};

static struct rate formula_rate(const struct result *result, enum precision precision,
                                enum clock_kind clock)
{
    const struct peak_row *row = peak_find(result, precision, clock);
    if (!row)
        return (struct rate){};
    return (struct rate){ row->flops_per_second,
                          row->op == OP_MATRIX
                              ? text_format("by formula, with %s", peak_matrix_unit(row))
                              : "by formula" };
}

static bool has_instruction_set(const struct machine *machine, enum isa isa)
{
    EACH (name, machine->instruction_sets)
        if (text_equal(*name, isa_names[isa]))
            return true;
    return false;
}

/* A saved result usually has no roofs below fp32. The table of cores gives their ratio to it. */
static struct rate scaled_rate(const struct roofs *fp32, enum precision precision)
{
    const struct machine *machine = &fp32->result->machine;
    const struct compute_row *roof = fp32->compute;
    struct core_type type;

    if (!machine->microarchitecture || !roof->vector_bits ||
        !cores_find(machine->microarchitecture, &type, &(struct error){}))
        return (struct rate){};
    enum op op = cores_roof_op(&type, precision, roof->vector_bits);
    /* A virtual machine may hide AMX. */
    if (op == OP_MATRIX && roof->isa <= ISA_AVX512 && !has_instruction_set(machine, ISA_AMX))
        op = OP_DOT;
    const double per_cycle = cores_flops_per_cycle(&type, roof->op, FP32, roof->vector_bits);
    if (op == OP_COUNT || per_cycle == 0)
        return (struct rate){};
    const double ratio = cores_flops_per_cycle(&type, op, precision, roof->vector_bits) / per_cycle;
    return (struct rate){ ratio * roof->flops_per_second,
                          text_format("%.3g x fp32 on %s", ratio, type.name) };
}

static struct rate measured_rate(const struct roofs *fp32, enum precision precision, bool may_scale)
{
    const struct compute_row *row = roofs_of_team(fp32->result, fp32->team, precision).compute;
    if (row)
        return (struct rate){ row->flops_per_second,
                              row->run.threads ? text_format("measured on %s",
                                                             text_count(row->run.threads, "thread"))
                                               : "measured" };
    return may_scale ? scaled_rate(fp32, precision) : (struct rate){};
}

static void take_peak(struct estimate *estimate, enum precision precision, struct rate rate)
{
    *(precision == FP32   ? &estimate->peak_flops_per_second
      : precision == BF16 ? &estimate->bf16_flops_per_second
                          : &estimate->int8_flops_per_second) = rate.value;
    estimate_assume(estimate, text_format("%s peak", precision_names[precision]),
                    rate.value > 0
                        ? text_format("%s, %s",
                                      units_rate(rate.value, precision == INT8 ? "OP/s" : "FLOP/s"),
                                      rate.source)
                        : "none is known, so the fp32 peak is used",
                    precision == FP32 ? "--machine, --product" : "");
}

/* `load` is nullptr if DRAM was not measured. */
static void take_bandwidth(const struct result *result, const struct memory_row *load,
                           struct estimate *estimate)
{
    estimate->bytes_per_second =
        load ? load->bytes_per_second : PIN_FRACTION * result->dram_peak.bytes_per_second;
    estimate_assume(
        estimate, "DRAM",
        estimate->bytes_per_second == 0
            ? "unknown, so taken never to be the limit"
            : text_format("%s GB/s, %s", units_figure(estimate->bytes_per_second / 1e9),
                          load ? text_format("measured with %s", pattern_names[load->kernel])
                               : text_format("%g%% of the pin rate", 100 * PIN_FRACTION)),
        "--memory");
}

static const enum precision ESTIMATED_PRECISIONS[] = { FP32, BF16, INT8 };

static const char *name_of(const struct result *result)
{
    const struct machine *machine = &result->machine;
    if (machine->product && machine->packages > 1)
        return text_format("%d x %s", machine->packages, machine->product);
    return machine->product ? machine->product : machine->cpu ? machine->cpu : "The machine";
}

/* The clocks that a formula's peak may be for, best first. A datasheet's boost clock is that of one
 * core, so it comes last; one that the user typed is taken as meant. */
static const enum clock_kind *preferred_clocks(const struct result *result)
{
    static const enum clock_kind of_product[] = { CLOCK_GIVEN, CLOCK_ALL_CORE, CLOCK_BASE,
                                                  CLOCK_BOOST, CLOCK_MEASURED, CLOCK_KIND_COUNT },
                                 otherwise[] = { CLOCK_GIVEN, CLOCK_BOOST, CLOCK_BASE,
                                                 CLOCK_MEASURED, CLOCK_KIND_COUNT };
    return result->machine.product ? of_product : otherwise;
}

static int cores_of(const struct peak_row *row)
{
    double cores = 0;
    EACH (term, row->terms)
        cores += text_equal(term->name, "cores") ? term->value : 0;
    return (int)MIN(cores * peak_term(row, "sockets") * peak_term(row, "nodes"), 1e9);
}

/* Uses `clock` if the result has a peak at it. */
static bool take_formula(const struct result *result, enum clock_kind clock,
                         struct estimate *estimate, struct estimated_machine *machine,
                         struct error *err)
{
    const struct peak_row *peak = peak_find(result, FP32, clock);
    for (const enum clock_kind *kind = preferred_clocks(result); !peak && *kind != CLOCK_KIND_COUNT;
         kind++)
        peak = peak_find(result, FP32, *kind);
    if (!peak)
        return BAD_INPUT(err, "the result has no fp32 peak");
    *machine = (struct estimated_machine){ .name = name_of(result),
                                           .clock = peak_clock_name(peak->clock),
                                           .cores = cores_of(peak) };
    const struct peak_row *products = peak_find(result, estimate->weights, peak->clock);
    if (products && products->op == OP_MATRIX)
        machine->matrix_unit = peak_matrix_unit(products);
    estimate_assume(estimate, "Clock",
                    text_format("%s, %.3g GHz", machine->clock, peak_term(peak, "clock_hz") / 1e9),
                    "--ghz");
    for (size_t i = 0; i < G_N_ELEMENTS(ESTIMATED_PRECISIONS); i++)
        take_peak(estimate, ESTIMATED_PRECISIONS[i],
                  formula_rate(result, ESTIMATED_PRECISIONS[i], peak->clock));
    take_bandwidth(result, nullptr, estimate);
    return true;
}

/* Measured roofs where there are any, and otherwise the formula's. */
static bool take_roofs(struct job *job, int threads, struct estimated_machine *machine,
                       struct error *err)
{
    const struct result *result = &job->result;
    struct estimate *estimate = &job->result.estimate;
    struct roofs roofs = {};

    if (result->compute.count &&
        !roofs_select(result, (struct view){ .precision = FP32, .threads = threads }, &roofs, err))
        return false;
    if (!roofs.compute && threads)
        return BAD_INPUT(err, "the result has only the formula's peak for a whole chip; --threads "
                              "and --measure need a measured fp32 roof");
    if (!roofs.compute)
        return take_formula(result, CLOCK_GIVEN, estimate, machine, err);

    const struct conditions *run = &roofs.compute->run;
    const struct memory_row *load = roofs_memory_row(&roofs, LEVEL_DRAM, PATTERN_LOAD, false);
    *machine = (struct estimated_machine){ .name = result->machine.cpu ? result->machine.cpu
                                                                       : "The machine",
                                           .cores = run->cores ? run->cores : run->threads,
                                           .machine_cores = result->machine.cores };
    const struct compute_row *products =
        roofs_of_team(result, roofs.team, estimate->weights).compute;
    if (products && products->op == OP_MATRIX)
        machine->matrix_unit = "its matrix unit";
    estimate->peak_disturbed = run->quality == QUALITY_DISTURBED;
    for (size_t i = 0; i < G_N_ELEMENTS(ESTIMATED_PRECISIONS); i++)
        take_peak(estimate, ESTIMATED_PRECISIONS[i],
                  measured_rate(&roofs, ESTIMATED_PRECISIONS[i],
                                option_given(job->options, OPT_MACHINE)));
    load = load ? load : roofs.memory[LEVEL_DRAM];
    take_bandwidth(result, option_given(job->options, OPT_MEMORY) ? nullptr : load, estimate);
    return true;
}

/* `name` is nullptr for a chip that is only described. */
static bool describe(const char *name, const struct options *options, struct result *result,
                     struct error *err)
{
    struct chip chip;
    if (!described_peaks(name, options, 1U << FP32, &chip, result, err))
        return false;
    peak_add_rows(&chip, BF16, result);
    peak_add_rows(&chip, INT8, result);
    return true;
}

/* Processors are compared at one kind of clock, if there is one that all their datasheets give. */
static bool common_clock(const struct options *options, enum clock_kind *clock, struct error *err)
{
    char **names = options->values[OPT_PRODUCT];
    bool all_have[CLOCK_KIND_COUNT];

    *clock = CLOCK_GIVEN;
    if (!names || !names[1])
        return true;
    if (g_strv_length(names) > MOST_PRODUCTS)
        return BAD_INPUT(err, "--product: the limit is %d processors", MOST_PRODUCTS);
    for (int kind = 0; kind < CLOCK_KIND_COUNT; kind++)
        all_have[kind] = true;
    for (char **name = names; *name; name++) {
        AUTO_RESULT result = {};
        if (!describe(*name, options, &result, err))
            return false;
        for (int kind = 0; kind < CLOCK_KIND_COUNT; kind++)
            all_have[kind] &= peak_find(&result, FP32, (enum clock_kind)kind) != nullptr;
    }
    if (all_have[CLOCK_ALL_CORE] || all_have[CLOCK_BASE])
        *clock = all_have[CLOCK_ALL_CORE] ? CLOCK_ALL_CORE : CLOCK_BASE;
    return true;
}

static bool find_described(struct job *job, struct estimated_machine *machine, struct error *err)
{
    char **names = job->options->values[OPT_PRODUCT];
    enum clock_kind clock;
    return common_clock(job->options, &clock, err) &&
           describe(names ? names[0] : nullptr, job->options, &job->result, err) &&
           job_open_folder(job, false, err) &&
           take_formula(&job->result, clock, &job->result.estimate, machine, err);
}

static bool load_own_roofs(struct job *job, struct error *err)
{
    const char *here = job->result.machine.cpu;
    return job_load_machine(job, err) &&
           (text_equal(here, job->result.machine.cpu) ||
            BAD_INPUT(err, "--measure needs this processor's roofs, and --machine has another's"));
}

static bool measure_roofs(struct job *job, const team_list *teams, struct error *err)
{
    struct selection quick = { .patterns = 1U << PATTERN_LOAD,
                               .levels = 1U << LEVEL_DRAM,
                               .roofs_only = true };
    for (size_t i = 0; i < G_N_ELEMENTS(ESTIMATED_PRECISIONS); i++)
        if (kernel_roof(ESTIMATED_PRECISIONS[i], job->topology.features))
            quick.precisions |= 1U << ESTIMATED_PRECISIONS[i];
    return job_survey(job, err) && job_measure(job, &quick, teams, err);
}

bool estimate_machine_find(struct job *job, team_list *teams, struct estimated_machine *machine,
                           struct error *err)
{
    const struct options *options = job->options;
    const bool saved = option_given(options, OPT_MACHINE),
               measures = option_given(options, OPT_MEASURE);
    int threads = 0;

    if (described_given(options))
        return find_described(job, machine, err);
    if (saved && !measures)
        return option_threads(options, &threads, err) && job_load_machine(job, err) &&
               job_open_folder(job, false, err) && take_roofs(job, threads, machine, err);
    if (!job_detect(job, err) || !teams_from_option(options, &job->topology, teams, err))
        return false;
    if (teams->count > 1)
        return BAD_INPUT(err, "--threads: give one count");
    if (teams->count == 0)
        *LIST_ADD(*teams) = placement_all_cores(&job->topology);
    return job_open_folder(job, measures, err) &&
           (saved ? load_own_roofs(job, err) : measure_roofs(job, teams, err)) &&
           take_roofs(job, (int)teams->items->members.count, machine, err);
}

static void add_row(const struct estimate *estimate, const struct estimated_machine *machine,
                    struct result *into)
{
    struct machine_estimate row =
        sizing_machine(estimate, machine->name, machine->cores, machine->machine_cores);
    row.clock = machine->clock;
    *LIST_ADD(into->estimate.machines) = row;
    if (machine->matrix_unit)
        result_warn(into, text_format("The %s figure of the %s counts on %s. What a runtime gains "
                                      "from that has not been checked.",
                                      precision_names[estimate->weights], machine->name,
                                      machine->matrix_unit));
    if (estimate->weights != FP32 &&
        (estimate->weights == BF16 ? estimate->bf16_flops_per_second
                                   : estimate->int8_flops_per_second) == 0)
        result_warn(into, text_format("%s has no known %s peak, so its products are taken to run "
                                      "at the fp32 rate. A runtime may do better.",
                                      machine->name, precision_names[estimate->weights]));
}

bool estimate_machine_add_rows(struct job *job, const struct estimated_machine *machine,
                               const struct lengths *lengths, struct error *err)
{
    const struct estimate *first = &job->result.estimate;
    char **names = job->options->values[OPT_PRODUCT];
    enum clock_kind clock;

    add_row(first, machine, &job->result);
    if (!common_clock(job->options, &clock, err))
        return false;
    if (clock == CLOCK_BASE)
        result_warn(
            &job->result,
            "Not every datasheet gives an all-core boost clock, so all are compared at their base "
            "clocks. "
            "Some run much faster than that, so a small gap does not show which is better.");
    for (char **name = names ? names + 1 : nullptr; name && *name; name++) {
        AUTO_RESULT other = { .estimate = { .model = first->model,
                                            .tokens = first->tokens,
                                            .weights = first->weights,
                                            .efficiency = first->efficiency,
                                            .batch = first->batch,
                                            .job = first->job,
                                            .corpus = first->corpus } };
        struct estimated_machine described;
        if (!describe(*name, job->options, &other, err) ||
            !take_formula(&other, clock, &other.estimate, &described, err))
            return false;
        estimate_complete(&other.estimate);
        if (first->corpus.documents)
            sizing_time_corpus(&other.estimate, lengths);
        add_row(&other.estimate, &described, &job->result);
        EACH (warning, other.warnings)
            result_warn(&job->result, text_format("%s: %s", described.name, *warning));
    }
    return true;
}
