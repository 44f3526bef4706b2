#include "measure/guest.h"

#include "judge/guest.h"
#include "judge/thresholds.h"
#include "machine/placement.h"
#include "measure/handover.h"
#include "measure/round.h"
#include "measure/workers.h"

enum { SAMPLES = 6 };
constexpr double WARM_SECONDS = 1e-3;

struct examination {
    const struct team *all, *alone;
    struct guest_cpu *cpus;
    int pass;
};

static void read_multiply_ratio(void *context, size_t thread)
{
    const struct examination *examination = context;
    const struct probe probe = probe_for(examination->all, thread);
    examination->cpus[thread].multiply_ratios[examination->pass] = probe_multiply_ratio(&probe);
}

static struct reading *run_roof_kernel(const struct team *team, struct error *err)
{
    return round_run(
        &(struct round_plan){ .team = team,
                              .workload.compute = kernel_roof(FP64, team->topology->features),
                              .warm_seconds = WARM_SECONDS,
                              .samples = SAMPLES,
                              .may_share_cores = true },
        err);
}

/* Two threads of one core show in their throughput: each gets half of what it gets alone. */
static bool read_rates_together(const struct examination *examination, struct error *err)
{
    const struct team *all = examination->all;
    double alone_per_cycle[PEAK_MAX_PARTS];

    for (int type = 0; type < all->topology->chip.part_count; type++) {
        g_autofree struct reading *alone = run_roof_kernel(&examination->alone[type], err);
        if (!alone)
            return false;
        alone_per_cycle[type] = alone->per_cycle;
    }
    g_autofree struct reading *together = run_roof_kernel(all, err);
    for (size_t t = 0; together && t < all->members.count; t++)
        if (together[t].doubt != REASON_NOT_TOGETHER)
            examination->cpus[t].rates_together[examination->pass] =
                together[t].per_cycle / team_fpu_share(all, t) /
                alone_per_cycle[all->members.items[t].cpu->type];
    return together != nullptr;
}

bool guest_examine(struct topology *topology, const struct team *alone, struct guest *guest,
                   struct error *err)
{
    struct team all = placement_all_cores(topology);
    g_autofree struct guest_cpu *cpus = g_new0(struct guest_cpu, all.members.count);
    struct examination examination = { &all, alone, cpus, 0 };
    struct handover_range handover = {};
    bool ok = true;

    for (; ok && examination.pass < GUEST_PASSES; examination.pass++)
        ok = (all.members.count == 1 || read_rates_together(&examination, err)) &&
             workers_run(&all, read_multiply_ratio, &examination, err);
    ok = ok && handover_add(&all, &handover, err);
    if (ok) {
        *guest = judge_guest(&all, cpus, handover.most_seconds);
        topology->hidden_smt = guest->hidden_smt == FINDING_YES;
        topology->hidden_core_types = guest->hidden_core_types == FINDING_YES;
    }
    /* The probe may have been calibrated on a slow core. The type that is shown is the fast one. */
    if (topology->hidden_core_types || topology->may_hide_core_types)
        topology->multiply_cycles[0] = MIN(topology->multiply_cycles[0], FAST_CORE_MULTIPLY_CYCLES);
    workers_dismiss();
    placement_free(&all);
    return ok;
}
