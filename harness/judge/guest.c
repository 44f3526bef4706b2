#include "judge/guest.h"

#include "judge/thresholds.h"
#include "model/stats.h"

#include <math.h>

enum { MOST_MULTIPLY_CYCLES = 16 };

/* Rounded up, since a busy hardware thread on the same core slows only the adds. */
static int whole_cycles(double ratio)
{
    return ratio > 0 ? (int)fmin(ceil(ratio / (1 + LATENCY_SLACK)), MOST_MULTIPLY_CYCLES) : 0;
}

int judge_multiply_cycles(const double *ratios, size_t count)
{
    size_t votes[MOST_MULTIPLY_CYCLES + 1] = {};
    for (size_t i = 0; i < count; i++)
        if (2 * ++votes[whole_cycles(ratios[i])] > count)
            return whole_cycles(ratios[i]);
    return 0;
}

bool judge_is_slower_core(double ratio, int multiply_cycles)
{
    return ratio > multiply_cycles + 0.5;
}

/* Whether CPUs that are shown as one type multiply in two different, whole numbers of cycles. */
static bool has_two_latencies(const struct team *team, const struct guest_cpu *cpus, int type)
{
    size_t votes[MOST_MULTIPLY_CYCLES + 1] = {}, readings = 0;
    int latencies = 0;

    for (size_t t = 0; t < team->members.count; t++) {
        for (int pass = 0; pass < GUEST_PASSES && team->members.items[t].cpu->type == type;
             pass++) {
            const double ratio = cpus[t].multiply_ratios[pass];
            const int cycles = whole_cycles(ratio);
            /* A busy sibling makes a fast core's ratio lower, never higher. */
            votes[cycles] +=
                cycles <= FAST_CORE_MULTIPLY_CYCLES || ratio > cycles * (1 - LATENCY_SLACK);
            readings++;
        }
    }
    const double quorum = MAX(CORE_TYPE_QUORUM * (double)readings, FEWEST_CORE_TYPE_READINGS);
    for (int cycles = FAST_CORE_MULTIPLY_CYCLES; cycles <= MOST_MULTIPLY_CYCLES; cycles++)
        latencies += (double)votes[cycles] >= quorum;
    return latencies > 1;
}

/* The median of a CPU's passes, so that no single bad clock reading decides; 0 if it has none. */
static double rate_together(const struct guest_cpu *cpu)
{
    double rates[GUEST_PASSES];
    size_t count = 0;
    for (int pass = 0; pass < GUEST_PASSES; pass++)
        if (cpu->rates_together[pass] > 0)
            rates[count++] = cpu->rates_together[pass];
    return count ? stats_median(rates, count) : 0;
}

static void judge_pairs(const struct team *team, const struct guest_cpu *cpus, struct guest *guest)
{
    const bool has_smt = team_core_type(team, 0)->least_nops > 0;
    double sum = 0;
    int slowed = 0;

    for (int t = 0; t < guest->cpus; t++) {
        const double rate = rate_together(&cpus[t]);
        if (rate == 0)
            return;
        sum += rate;
        slowed += rate < PAIRED_BELOW;
    }
    guest->rate_together = sum / guest->cpus;
    if (slowed == 0) {
        guest->hidden_smt = FINDING_NO;
    } else if (slowed >= 2 && (has_smt || slowed >= PAIRED_QUORUM * guest->cpus)) {
        guest->hidden_smt = FINDING_YES;
        guest->paired_cpus = slowed;
    } else if (!has_smt && team->topology->may_hide_core_types) {
        /* Apple's two types multiply alike, but one has half of the other's FMA units. */
        guest->hidden_core_types = FINDING_YES;
    }
}

/* Only AMD's chips have such distinct times. On a mesh, they vary within one L3. */
static enum finding judge_l3(const struct team *team, double handover_seconds)
{
    if (handover_seconds == 0 ||
        !g_str_equal(team_core_type(team, 0)->vendor ?: "", "AuthenticAMD"))
        return FINDING_UNKNOWN;
    return handover_seconds < SAME_L3_BELOW_SECONDS    ? FINDING_YES
           : handover_seconds > OTHER_L3_ABOVE_SECONDS ? FINDING_NO
                                                       : FINDING_UNKNOWN;
}

struct guest judge_guest(const struct team *team, const struct guest_cpu *cpus,
                         double handover_seconds)
{
    const struct topology *topology = team->topology;
    /* A few CPUs on a hybrid chip may all have been on fast cores while they were examined. */
    struct guest guest = { .cpus = (int)team->members.count,
                           .hidden_core_types =
                               topology->may_hide_core_types ? FINDING_UNKNOWN : FINDING_NO,
                           .shared_l3 = judge_l3(team, handover_seconds),
                           .handover_seconds = handover_seconds };

    for (int type = 0; type < topology->chip.part_count; type++)
        if (has_two_latencies(team, cpus, type))
            guest.hidden_core_types = FINDING_YES;
    /* A slow core and a shared one give about the same rate, so they cannot be told apart. */
    if (guest.cpus > 1 && guest.hidden_core_types != FINDING_YES)
        judge_pairs(team, cpus, &guest);
    return guest;
}
