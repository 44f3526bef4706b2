#include "measure/survey.h"

#include "judge/guest.h"
#include "judge/row.h"
#include "measure/guest.h"
#include "measure/round.h"
#include "measure/timer.h"
#include "measure/workers.h"

#include <math.h>

enum { SAMPLES = 6, CALIBRATIONS = 7, MOST_CALIBRATION_ATTEMPTS = 5 };
constexpr double WARM_SECONDS = 1e-3;

/* With two 512-bit units the rate is that of 256-bit FMAs, and with one it is half. */
constexpr double TWO_UNITS_ABOVE = 0.75;
/* A loop may fall this far short of a design rate, or pass it by this much through noise. */
constexpr double DESIGN_RATE_SLACK = 0.1;
constexpr double FULL_REACH = 0.985;

static void calibrate(void *context, size_t thread G_GNUC_UNUSED)
{
    int *multiply_cycles = context;
    const struct probe probe = { .overhead_seconds = timer_overhead() };
    double ratios[CALIBRATIONS];

    for (int attempt = 0; attempt < MOST_CALIBRATION_ATTEMPTS && !*multiply_cycles; attempt++) {
        for (int i = 0; i < CALIBRATIONS; i++)
            ratios[i] = probe_multiply_ratio(&probe);
        *multiply_cycles = judge_multiply_cycles(ratios, CALIBRATIONS);
    }
}

/* The limit is what is being found, so a figure that is off it needs no more rounds. Only what the
 * host does is worth a long wait. */
static size_t rounds_wanted(enum reason doubt)
{
    if (doubt == REASON_NONE || doubt == REASON_ABOVE_LIMIT)
        return ROUNDS_TO_SETTLE;
    return doubt == REASON_SHARED_CORE || doubt == REASON_SLOWER_CORE ? MOST_ROUNDS
                                                                      : ROUNDS_WITHOUT_A_MARK;
}

/* Instructions per cycle on one core. */
static bool measure_rate(const struct team *team, const struct compute_kernel *kernel, double *rate,
                         struct error *err)
{
    struct round_plan plan = {
        .team = team, .workload.compute = kernel, .warm_seconds = WARM_SECONDS, .samples = SAMPLES
    };
    struct rounds rounds = {};
    struct reading *readings;
    enum reason doubt = REASON_NONE;

    while (rounds.taken.count < rounds_wanted(doubt)) {
        if (!(readings = round_run(&plan, err))) {
            rounds_free(&rounds);
            return false;
        }
        *LIST_ADD(rounds.taken) = readings;
        const struct figure figure = judge_rounds(team, &plan.workload, &rounds).figure;
        *rate = figure.per_cycle * kernel->instructions_per_step / kernel->flops_per_step;
        doubt = figure.doubt;
        plan.waits = true;
        /* A core that the host has swapped for a slower one is waited for, for up to a second. */
        plan.warm_seconds = doubt == REASON_SLOWER_CORE ? 1.0 / MOST_ROUNDS : WARM_SECONDS;
    }
    rounds_free(&rounds);
    return true;
}

static bool count_wide_units(const struct team *team, struct core_type *type, struct error *err)
{
    const uint32_t features = team->topology->features;
    double wide, narrow;
    if (!measure_rate(team, kernel_widest(OP_FMA, FP64, features), &wide, err) ||
        !measure_rate(team, kernel_widest(OP_FMA, FP64, features & ~CPU_AVX512), &narrow, err))
        return false;
    cores_set_units(type, 512, wide > TWO_UNITS_ABOVE * narrow ? 2 : 1,
                    "measured: 512-bit against 256-bit FMA");
    return true;
}

/* Design rates are whole numbers, or halves and quarters of one; a loop may fall short of them. */
static double design_rate(double measured)
{
    if (measured <= 0)
        return 0;
    return measured > 0.5 + DESIGN_RATE_SLACK ? ceil(measured - DESIGN_RATE_SLACK)
                                              : exp2(ceil(log2(measured) - DESIGN_RATE_SLACK));
}

static bool measure_all_rates(const struct team *team, struct core_type *type, struct error *err)
{
    struct core_rates rates[2] = {};
    const struct compute_kernel *kernel;

    for (size_t i = 0; (kernel = kernel_compute_at(i)); i++) {
        double measured;
        if (kernel->precision > FP32 || !cpu_has(team->topology->features, kernel->features))
            continue;
        if (!measure_rate(team, kernel, &measured, err))
            return false;
        struct core_rates *into = &rates[kernel->precision];
        const enum width width = cores_width(kernel->vector_bits);
        const double rate = design_rate(measured);
        double *own = kernel->op == OP_FMA   ? into->fma
                      : kernel->op == OP_ADD ? into->add
                      : kernel->op == OP_MUL ? into->mul
                                             : into->pipes;
        own[width] = fmax(own[width], rate);
        into->pipes[width] = fmax(into->pipes[width], rate);
        if (kernel->op == OP_FMA && measured < FULL_REACH * rate)
            type->flags |= CORE_FALLS_SHORT;
    }
    type->rates = rates[FP64];
    type->fp32_rates = rates[FP32];
    type->rates_source = "measured, as the table does not know this core";
    return true;
}

static bool measure_low_rates(const struct team *team, struct core_type *type, struct error *err)
{
    const uint32_t features = team->topology->features;
    const struct compute_kernel *kernel;

    for (size_t i = 0; (kernel = kernel_compute_at(i)); i++) {
        double measured;
        if (kernel->precision <= FP32 ||
            kernel != kernel_widest(kernel->op, kernel->precision, features) ||
            !cores_low_rate_is_unknown(type, kernel))
            continue;
        if (!measure_rate(team, kernel, &measured, err))
            return false;
        cores_set_low_rate(type, kernel, design_rate(measured));
    }
    return true;
}

static bool survey_type(const struct team *team, struct peak_part *part, struct error *err)
{
    const struct compute_kernel *roof = kernel_roof(FP64, team->topology->features);
    bool ok = true;

    part->vector_bits = roof->vector_bits;
    part->bits_source = "the widest here";
    /* A hypervisor may give the model number of a narrower core than the one it offers. */
    if (part->type.flags & CORE_UNCONFIRMED ||
        cores_flops_per_cycle(&part->type, roof->op, FP64, roof->vector_bits) == 0)
        ok = measure_all_rates(team, &part->type, err);
    else if (part->type.flags & CORE_UNITS_VARY && roof->vector_bits == 512)
        ok = count_wide_units(team, &part->type, err);
    return ok && measure_low_rates(team, &part->type, err);
}

bool survey_chip(struct topology *topology, struct guest *guest, struct error *err)
{
    const int types = topology->chip.part_count;
    struct member members[PEAK_MAX_PARTS];
    struct team teams[PEAK_MAX_PARTS] = {}; /* of one core of each type */
    bool ok = true;

    for (int p = 0; p < types; p++) {
        for (members[p] = (struct member){ .cpu = topology->cpus.items };
             members[p].cpu->type != p;)
            members[p].cpu++;
        teams[p] = (struct team){
            .topology = topology, .members = { &members[p], 1 }, .cores = 1, .type = p
        };
        ok = ok && workers_run(&teams[p], calibrate, &topology->multiply_cycles[p], err);
    }
    ok = ok && (!topology->virtual_machine || guest_examine(topology, teams, guest, err));
    for (int p = 0; ok && p < types; p++)
        ok = survey_type(&teams[p], &topology->chip.parts[p], err);
    workers_dismiss();
    return ok;
}
