#include "analysis/gap.h"

#include "analysis/causes.h"
#include "analysis/datasheet.h"
#include "model/text.h"

#include <math.h>

/* No processor in the table of products is rated higher. */
static const double highest_clock_hz = 6.2e9;

/* The largest of the usual mistakes: the fp32 rate, with the adders counted too. */
static const double largest_mistake = 3;

static void add_factor(struct claim *claim, const char *name, double ratio, const char *detail)
{
    *LIST_ADD(claim->factors) = (struct factor){ name, ratio, text_of(detail) };
}

/* What the factors so far leave of `rate` divided by the claim. */
static double remainder_of(const struct claim *claim, double rate)
{
    double ratio = rate / claim->claimed;
    EACH (factor, claim->factors)
        ratio /= factor->ratio;
    return ratio;
}

/* The cores of the named or matched processor, in as many sockets as are seen. 0 if unknown. */
static int datasheet_cores(const struct machine *machine)
{
    struct product product;
    return products_identify(machine->product, &product)
               ? products_all_cores(&product) * MAX(machine->packages, 1)
               : 0;
}

/* A calculation that gives the claimed figure: a known clock, a known count of cores, and perhaps a
 * mistake. */
struct reading {
    const struct peak_row *peak; /* of the cores that ran; nullptr if no calculation fits */
    double rate, clock_hz;       /* the row's, unless the user stated the clock */
    double cores;
    struct mistakes mistakes;
};

static bool fits(const struct result *result, const struct claim_request *request, double used,
                 bool with_mistake, struct reading *reading)
{
    const struct machine *machine = &result->machine;
    /* A hybrid chip's peak does not scale with the count of its cores. */
    const bool scales = machine->core_types.count <= 1 && !request->cores;
    const double counts[] = { request->cores ? request->cores : used,
                              scales ? machine->cores_present : 0,
                              scales ? datasheet_cores(machine) : 0 };

    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        const double correct = reading->rate * counts[i] / used;
        reading->cores = request->cores ? used : counts[i];
        if (with_mistake)
            reading->mistakes = causes_find(result, reading->peak, correct, request);
        if (with_mistake ? reading->mistakes.text != nullptr : causes_reproduces(request, correct))
            return true;
    }
    return false;
}

/* `held` is the peak at the measured clock. No vendor could have used that clock, so it is not
 * tried. A calculation without a mistake is preferred. */
static struct reading read_claim(const struct result *result, const struct claim_request *request,
                                 const struct peak_row *held, double used)
{
    static const enum clock_kind rated[] = { CLOCK_BASE, CLOCK_AVX512, CLOCK_ALL_CORE,
                                             CLOCK_BOOST };

    for (int with_mistake = 0; with_mistake <= 1; with_mistake++) {
        for (size_t i = 0; i < (request->clock_hz > 0 ? 1 : G_N_ELEMENTS(rated)); i++) {
            const struct peak_row *peak =
                request->clock_hz > 0 ? held : peak_find(result, request->precision, rated[i]);
            if (!peak)
                continue;
            const double own_hz = peak_term(peak, "clock_hz");
            const double hz = request->clock_hz > 0 ? request->clock_hz : own_hz;
            struct reading reading = { .peak = peak,
                                       .rate = peak->flops_per_second * hz / own_hz,
                                       .clock_hz = hz };
            if (fits(result, request, used, with_mistake, &reading))
                return reading;
        }
    }
    return (struct reading){};
}

static void explain_by_reading(struct claim *claim, const struct claim_request *request,
                               const struct reading *reading, const struct peak_row *held,
                               double used)
{
    const double clock_ratio = held->flops_per_second / reading->rate;
    const double held_ghz = peak_term(held, "clock_hz") / 1e9;
    const char *clock = text_format("%s of %.2f GHz",
                                    reading->peak == held ? "the stated clock"
                                                          : peak_clock_name(reading->peak->clock),
                                    reading->clock_hz / 1e9);
    const char *cause = reading->mistakes.text;

    if (reading->cores != used) {
        add_factor(claim, "cores usable", used / reading->cores,
                   text_format("%g ran; the figure fits %g", used, reading->cores));
        cause = text_append(
            cause, ". Also, ",
            text_format("the claim is for more cores than ran here: it fits %g, and %g ran",
                        reading->cores, used));
    }
    add_factor(
        claim, "clock", clock_ratio,
        text_format("%.2f GHz held; the figure fits %.2f GHz", held_ghz, reading->clock_hz / 1e9));
    if (reading->mistakes.text)
        add_factor(claim, reading->mistakes.counts_cores ? "miscount" : "FMA units and width",
                   1 / reading->mistakes.ratio, "the figure fits a usual mistake");
    if (clock_ratio < 1 - request->tolerance)
        cause = text_append(cause, ". Also, ",
                            text_format("the claim needs every core at %s, but they held %.2f GHz",
                                        clock, held_ghz));
    if (claim->verdict == VERDICT_NOT_MET)
        claim->likely_cause = cause;
    else if (reading->mistakes.text)
        *LIST_ADD(claim->remarks) =
            text_format("The claimed figure fits a usual mistake: %s.", reading->mistakes.text);
}

static bool whole_machine_would_pass(const struct result *result,
                                     const struct claim_request *request, double used)
{
    const double present = result->machine.cores_present;
    return !request->cores && present > used &&
           result->claim.measured * present / used >= result->claim.required;
}

/* States what the claim would take, without saying how its author arrived at it. */
static void remark_on_needs(struct result *result, const struct claim_request *request,
                            const struct peak_row *held, double used)
{
    struct claim *claim = &result->claim;
    const struct peak_row *boost = peak_find(result, request->precision, CLOCK_BOOST);
    const double shortfall = claim->claimed / held->flops_per_second;
    const double needed_hz = peak_term(held, "clock_hz") * claim->claimed / claim->measured;
    const double limit_hz = boost ? peak_term(boost, "clock_hz") : highest_clock_hz;

    if (whole_machine_would_pass(result, request, used))
        return;
    if (result->guest.hidden_smt == FINDING_YES && claim->required <= held->flops_per_second) {
        *LIST_ADD(claim->remarks) = "These virtual CPUs share their cores in pairs, so they do "
                                    "less than as many whole cores would.";
        return;
    }
    if (claim->required <= held->flops_per_second) {
        *LIST_ADD(claim->remarks) =
            "At the clock that they held, these cores should have reached "
            "the claim, but they did less in each cycle than their type can.";
        return;
    }
    const bool needs_more_cores =
        peak_term(held, "clock_hz") * shortfall > largest_mistake * limit_hz && !request->cores;
    if (!needs_more_cores)
        *LIST_ADD(claim->remarks) = causes_none_fits(request);
    if (needed_hz <= limit_hz)
        *LIST_ADD(claim->remarks) = text_format(
            "To reach the claim, these cores would have to hold %.2f GHz.", needed_hz / 1e9);
    else if (needs_more_cores)
        *LIST_ADD(claim->remarks) =
            text_format("The claim is for more cores than are here: it would take about %.0f cores "
                        "like these, and %g ran. The count and the clock that it was worked out "
                        "from are unknown.",
                        ceil(used * shortfall), used);
    else
        *LIST_ADD(claim->remarks) =
            text_format("These cores cannot reach the claim %s.",
                        boost ? "even at their boost clock" : "at any clock that is sold");
}

/* The factors that hold whatever the claim's author had in mind. */
static void explain_by_facts(struct result *result, const struct claim_request *request,
                             const struct peak_row *held, double used)
{
    struct claim *claim = &result->claim;
    const double present = result->machine.cores_present, held_hz = peak_term(held, "clock_hz");

    if (!request->cores && present > used)
        add_factor(claim, "cores usable", used / present,
                   text_format("%g of the machine's %g ran", used, present));
    if (request->clock_hz > 0)
        add_factor(claim, "clock", held_hz / request->clock_hz,
                   text_format("%.2f GHz held; %.2f GHz was stated", held_hz / 1e9,
                               request->clock_hz / 1e9));
    const double ratio = remainder_of(claim, held->flops_per_second);
    add_factor(claim, ratio < 1 ? "unexplained" : "margin", ratio,
               text_format("the peak at the %s held is %s",
                           result->machine.core_types.count > 1
                               ? "clocks"
                               : text_format("%.2f GHz", held_hz / 1e9),
                           units_rate(held->flops_per_second,
                                      request->precision == INT8 ? "OP/s" : "FLOP/s")));
    if (claim->verdict == VERDICT_NOT_MET)
        remark_on_needs(result, request, held, used);
}

static void advise_on_doubt(struct claim *claim, const struct conditions *run)
{
    if (claim->verdict == VERDICT_INCONCLUSIVE)
        *LIST_ADD(claim->remarks) =
            run->quality == QUALITY_DISTURBED
                ? "To decide it, repeat the check while nothing else runs on the machine."
                : "The machine is very near the pass mark. A longer run may decide it.";
}

static void remark_on_clock(struct result *result, const struct peak_row *held)
{
    const struct peak_row *base = peak_find(result, held->precision, CLOCK_BASE);
    const double held_hz = peak_term(held, "clock_hz");

    EACH (row, result->clock)
        if (row->fell_seconds > 0)
            *LIST_ADD(result->claim.remarks) =
                text_format("The clock fell from %.2f to %.2f GHz after %.0f s of load.",
                            row->boost_hz / 1e9, row->sustained_hz / 1e9, row->fell_seconds);
    if (base && datasheet_is_below_base(held_hz, peak_term(base, "clock_hz")))
        *LIST_ADD(result->claim.remarks) =
            text_format("The %.2f GHz that was held is below the rated base clock of %.2f GHz.",
                        held_hz / 1e9, peak_term(base, "clock_hz") / 1e9);
}

void gap_explain_flops(struct result *result, const struct claim_request *request,
                       const struct compute_row *row)
{
    struct claim *claim = &result->claim;
    const struct peak_row *held = peak_find(result, request->precision, CLOCK_MEASURED);
    const double used = row->run.cores;

    advise_on_doubt(claim, &row->run);
    if (!held || result->guest.hidden_core_types == FINDING_YES) {
        add_factor(claim, "unexplained", remainder_of(claim, claim->measured),
                   "the clock or the core's limit is unknown");
        return;
    }
    const struct reading reading = read_claim(result, request, held, used);
    if (reading.peak)
        explain_by_reading(claim, request, &reading, held, used);
    else
        explain_by_facts(result, request, held, used);
    if (claim->verdict != VERDICT_MET && whole_machine_would_pass(result, request, used))
        *LIST_ADD(claim->remarks) =
            text_format("This verdict is on the %g cores that ran, not on the machine. All %d, at "
                        "the same rate each, would meet the claim.",
                        used, result->machine.cores_present);
    if (claim->verdict != VERDICT_MET)
        remark_on_clock(result, held);
    add_factor(claim, "the rest", remainder_of(claim, claim->measured),
               text_format("the loop reached %.1f%% of the peak at that clock",
                           100 * claim->measured / held->flops_per_second));
}

/* Bandwidth does not grow in step with the cores: a few of them get far more than their share. So
 * a claim can be scaled only by whole sockets. Gives the cores that the claim is for, or 0 if the
 * cores that ran can judge it. */
static int mismatched_cores(const struct machine *machine, const struct claim_request *request,
                            int used)
{
    if (request->cores) {
        const bool per_socket =
            used >= machine->cores_present && (double)request->cores * machine->packages == used;
        return request->cores == used || per_socket ? 0 : request->cores;
    }
    const int whole = MAX(machine->cores_present, datasheet_cores(machine));
    return whole > used ? whole : 0;
}

static void judge_unscaled(struct claim *claim, int used, int claim_cores)
{
    claim->required *= claim->stated / claim->claimed;
    claim->claimed = claim->stated;
    if (used < claim_cores && claim->measured >= claim->required) {
        claim->verdict = VERDICT_MET;
        claim->reason = nullptr;
        return;
    }
    claim->verdict = VERDICT_INCONCLUSIVE;
    claim->reason = text_format("the claim is for %s and %d ran. Memory bandwidth does not grow in "
                                "step with the cores, so one cannot be worked out from the other",
                                text_count(claim_cores, "core"), used);
    *LIST_ADD(claim->remarks) = "To decide it, run the check on all of those cores.";
}

static const char *bandwidth_cause(const struct result *result, const struct claim_request *request)
{
    const struct dram_peak *dram = &result->dram_peak;

    if (dram->bytes_per_second == 0)
        return nullptr;
    if (request->kind == CLAIM_MEASURED && causes_reproduces(request, dram->bytes_per_second))
        return "the memory's pin rate quoted as a measured figure";
    if (result->claim.claimed * (1 - request->tolerance) > dram->bytes_per_second)
        return text_format("the memory's pin rate is only %s, from %s at %g MT/s (%s)",
                           units_rate(dram->bytes_per_second, "B/s"),
                           text_count(dram->channels, "channel"), dram->transfers_per_second / 1e6,
                           dram->source);
    return nullptr;
}

/* No machine exceeds its own pin rate, and datasheets give that of one socket. */
static bool may_be_for_one_socket(const struct result *result, const struct claim_request *request)
{
    struct product product;
    struct dram dram;

    if (request->kind != CLAIM_PIN || request->cores || result->machine.packages < 2)
        return false;
    return result->claim.measured > request->value ||
           (products_identify(result->machine.product, &product) &&
            products_dram(&product, &dram) &&
            causes_reproduces(request, peak_of_dram(&dram, 1).bytes_per_second));
}

void gap_explain_bandwidth(struct result *result, const struct claim_request *request,
                           const struct memory_row *row)
{
    struct claim *claim = &result->claim;
    const int claim_cores = mismatched_cores(&result->machine, request, row->run.cores);

    if (claim_cores)
        judge_unscaled(claim, row->run.cores, claim_cores);
    else
        advise_on_doubt(claim, &row->run);
    if (request->kind == CLAIM_PIN)
        add_factor(claim, "usable share of pins", PIN_FRACTION,
                   "refresh and bus turnaround take the remainder");
    add_factor(claim, "the rest", remainder_of(claim, claim->measured),
               "what remains of the difference");
    if (may_be_for_one_socket(result, request))
        *LIST_ADD(claim->remarks) =
            text_format("The claim looks like the rate of one socket, but it was judged as that of "
                        "all %d. For one socket, the claim is for %d cores (--claim-cores).",
                        result->machine.packages, result->machine.cores / result->machine.packages);
    if (claim->verdict != VERDICT_NOT_MET)
        return;
    claim->likely_cause = bandwidth_cause(result, request);
    if (!claim->likely_cause)
        *LIST_ADD(claim->remarks) = "The cause is unknown: a bandwidth alone does not tell empty "
                                    "channels from slow modules, or from too few cores.";
    if (result->machine.virtual_machine && !request->cores)
        *LIST_ADD(claim->remarks) = "This is a virtual machine. If it has only a share of its "
                                    "host, this says nothing about the whole host's bandwidth.";
}
