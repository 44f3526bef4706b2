#include "analysis/fleet.h"

#include "analysis/compare.h"
#include "analysis/distance.h"
#include "analysis/series.h"
#include "model/stats.h"
#include "model/text.h"

#include <math.h>

/* The second holds however widely a group varies, as it does when half of it is faulty. */
constexpr double DEVIATIONS = 5;
constexpr double SURE_SHORTFALL = 0.25;

const char *fleet_rule(void)
{
    return text_format("A host is an outlier if it is below its group's median by %g standard "
                       "deviations, estimated from the median absolute deviation, and by at least "
                       "%g%% (%g%% for bandwidth); or else by %g%%.",
                       DEVIATIONS, 100 * LEAST_SHORTFALL(FIGURE_FLOPS),
                       100 * LEAST_SHORTFALL(FIGURE_BANDWIDTH), 100 * SURE_SHORTFALL);
}

/* nullptr unless --isa left out the machine's widest. */
static const char *narrowed_isa(const struct result *result)
{
    int widest = -1, offered = -1;
    /* AMX is left out, as a run in fp64 and fp32 cannot use it. */
    EACH (name, result->machine.instruction_sets)
        if (!text_equal(*name, isa_names[ISA_AMX]))
            offered = MAX(offered, text_index(isa_names, *name));
    EACH (row, result->compute)
        if (row->isa != ISA_AMX)
            widest = MAX(widest, (int)row->isa);
    return widest >= 0 && widest < offered ? isa_names[widest] : nullptr;
}

/* A result of `verify` is not like one of short samples, nor a short window like a long one. */
static const char *window_of(const struct result *result)
{
    if (!text_equal(result->command, "verify"))
        return nullptr;
    return result->claim.seconds >= SUSTAINED_SECONDS ? "sustained" : "verified in a burst";
}

/* Only like is compared with like: the same chip, cores and kernel. */
static const char *group_of(const struct roofs *roofs)
{
    const struct result *result = roofs->result;
    const struct machine *machine = &result->machine;
    const int threads = roofs->team->threads;
    const char *const parts[] = {
        machine->microarchitecture,
        !threads ? nullptr
        : result->source
            ? text_count(threads, "thread")
            : text_format("%d of %d cores", threads, MAX(machine->cores_present, threads)),
        narrowed_isa(result),
        roofs->precision == FP64 ? nullptr : precision_names[roofs->precision],
        window_of(result),
    };
    const char *name = machine->cpu ? machine->cpu : result->source ? result->source : "unnamed";

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        name = parts[i] ? text_append(name, ", ", parts[i]) : name;
    return name;
}

static const char *disturbed(const char *what, const struct conditions *run)
{
    return run->quality == QUALITY_CLEAN ? nullptr
                                         : text_format("%sdisturbed: %s", what, result_reason(run));
}

/* Another tool's row is marked only if that run failed its own check. nullptr if none did. */
static const char *failed_check(const struct result *result)
{
    EACH (row, result->compute)
        if (row->label && row->run.quality != QUALITY_CLEAN)
            return result_reason(&row->run);
    EACH (row, result->memory)
        if (row->label && row->run.quality != QUALITY_CLEAN)
            return result_reason(&row->run);
    return nullptr;
}

struct host fleet_host(const struct result *result, const char *path)
{
    struct host host = { .host = result->machine.host ? result->machine.host : text_of(path),
                         .path = text_of(path) };
    struct roofs roofs;
    struct error why;

    host.skipped = failed_check(result);
    if (host.skipped)
        return host;
    if (!roofs_select(result, VIEW_DEFAULT, &roofs, &why)) {
        host.skipped = text_format("unreadable: %s", why.message);
        return host;
    }
    const struct compute_row *compute = roofs.compute;
    const struct memory_row *dram = roofs.memory[LEVEL_DRAM];
    host.group = group_of(&roofs);
    host.flops_per_second = compute ? compute->flops_per_second : 0;
    host.clock_hz = compute ? compute->run.clock_hz : 0;
    host.bytes_per_second = dram && dram->run.quality == QUALITY_CLEAN ? dram->bytes_per_second : 0;
    host.least_handover_seconds = dram ? dram->run.least_handover_seconds : 0;
    host.most_handover_seconds = dram ? dram->run.most_handover_seconds : 0;
    /* Whatever held the cores back spoils the bandwidth too, but not the other way round. */
    host.skipped = compute ? disturbed("", &compute->run)
                   : dram  ? disturbed("", &dram->run)
                           : "it has neither a compute nor a DRAM roof";
    host.partly_skipped =
        dram && !host.skipped ? disturbed("its DRAM roof is ", &dram->run) : nullptr;
    return host;
}

double fleet_figure(const struct host *host, enum figure_kind figure)
{
    return host->skipped            ? 0
           : figure == FIGURE_FLOPS ? host->flops_per_second
           : figure == FIGURE_CLOCK ? host->clock_hz
                                    : host->bytes_per_second;
}

/* A host that was measured many times has one vote; unless names tell too few apart, as those of
 * cloned virtual machines do. */
static real_list votes_of(const struct host *hosts, size_t count, enum figure_kind figure)
{
    real_list all = {}, each = {};
    for (size_t i = 0, first = 0; i < count; i++) {
        if (fleet_figure(&hosts[i], figure) > 0)
            *LIST_ADD(all) = fleet_figure(&hosts[i], figure);
        if (all.count > first && (i + 1 == count || hosts[i + 1].host != hosts[i].host)) {
            *LIST_ADD(each) = stats_median(all.items + first, all.count - first);
            first = all.count;
        }
    }
    g_free(each.count < FEWEST_IN_GROUP ? each.items : all.items);
    return each.count < FEWEST_IN_GROUP ? all : each;
}

/* The median, and the ratio to it below which a host is an outlier; 0 if too few have the figure.
 */
static double judge_figure(struct result *fleet, const struct host *hosts, size_t count,
                           enum figure_kind figure, double *least_ratio)
{
    const real_list votes = votes_of(hosts, count, figure);
    const double median = fmax(stats_median(votes.items, votes.count), 0);
    size_t far_above = 0;

    EACH (vote, votes) {
        far_above += median < (1 - SURE_SHORTFALL) * *vote;
        *vote = fabs(*vote / median - 1);
    }
    /* 1.4826 median absolute deviations are one standard deviation of a normal distribution. */
    const double shortfall = DEVIATIONS * 1.4826 * stats_median(votes.items, votes.count);
    *least_ratio = votes.count < FEWEST_IN_GROUP
                       ? 0
                       : 1 - CLAMP(shortfall, LEAST_SHORTFALL(figure), SURE_SHORTFALL);
    if (*least_ratio > 0 && 10 * far_above > votes.count)
        result_warn(fleet, text_format("In %s, %zu of %zu hosts are far above the median, so most "
                                       "of the group may be faulty (%s).",
                                       figure_names[figure], far_above, votes.count, hosts->group));
    g_free(votes.items);
    return median;
}

static void judge_host(struct result *fleet, struct host *host, const double *medians,
                       const double *least)
{
    double ratios[FIGURE_COUNT];
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        const double value = fleet_figure(host, (enum figure_kind)figure);
        ratios[figure] = value > 0 ? value / medians[figure] : 1;
        if (value == 0 && least[figure] > 0 && !host->partly_skipped)
            host->partly_skipped =
                text_format("it lacks the %s that others have", figure_names[figure]);
    }
    /* A slow clock is the one fault, if it explains the flop rate. */
    if (ratios[FIGURE_CLOCK] < least[FIGURE_CLOCK] &&
        ratios[FIGURE_FLOPS] / ratios[FIGURE_CLOCK] >= least[FIGURE_FLOPS])
        ratios[FIGURE_FLOPS] = 1;
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        if (ratios[figure] < least[figure])
            *LIST_ADD(fleet->outliers) =
                (struct outlier){ host->host, host->path, (enum figure_kind)figure,
                                  ratios[figure] };
}

/* A guest's bandwidth is judged only if its CPUs were as far apart as is usual in its group. */
static void leave_out_unlike_bandwidths(struct host *hosts, size_t count)
{
    real_list times = {};
    for (size_t i = 0; i < count; i++)
        if (hosts[i].least_handover_seconds > 0)
            *LIST_ADD(times) = hosts[i].least_handover_seconds;
    /* One of the times itself, since the mean of two placements would be like neither. */
    stats_median(times.items, times.count);
    const double usual_seconds = times.count ? times.items[times.count / 2] : 0;
    const struct conditions usual = { .least_handover_seconds = usual_seconds,
                                      .most_handover_seconds = usual_seconds };
    g_free(times.items);

    for (struct host *host = hosts; host < hosts + count; host++) {
        const struct conditions own = { .least_handover_seconds = host->least_handover_seconds,
                                        .most_handover_seconds = host->most_handover_seconds };
        if (host->bytes_per_second == 0 || distance_differs(&own, &usual) != FINDING_YES)
            continue;
        host->bytes_per_second = 0;
        host->partly_skipped = text_format("its DRAM roof is not comparable: a cache line passed "
                                           "between its virtual CPUs in %s, and usually in %s",
                                           distance_text(&own), distance_text(&usual));
    }
}

static void judge_group(struct result *fleet, struct host *hosts, size_t count)
{
    double medians[FIGURE_COUNT], least[FIGURE_COUNT];

    leave_out_unlike_bandwidths(hosts, count);
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        medians[figure] =
            judge_figure(fleet, hosts, count, (enum figure_kind)figure, &least[figure]);
    *LIST_ADD(fleet->groups) =
        (struct host_group){ hosts->group, (int)count, medians[FIGURE_FLOPS], medians[FIGURE_CLOCK],
                             medians[FIGURE_BANDWIDTH] };
    for (struct host *host = hosts; host < hosts + count; host++) {
        if (least[FIGURE_FLOPS] > 0 || least[FIGURE_BANDWIDTH] > 0)
            judge_host(fleet, host, medians, least);
        else
            host->skipped = text_format("too few are like it: %s", host->group);
    }
}

static int by_group(const struct host *x, const struct host *y)
{
    return !x->skipped != !y->skipped ? !y->skipped - !x->skipped : g_strcmp0(x->group, y->group);
}

static int by_group_and_name(const void *a, const void *b)
{
    const struct host *x = a, *y = b;
    const int order = by_group(x, y);
    return order ? order : strcmp(x->host, y->host);
}

void fleet_judge(struct result *fleet)
{
    struct host *hosts = fleet->hosts.items;
    const size_t count = fleet->hosts.count;

    LIST_SORT(fleet->hosts, by_group_and_name);
    for (size_t first = 0, end = 0; first < count && !hosts[first].skipped; first = end) {
        while (end < count && by_group(&hosts[first], &hosts[end]) == 0)
            end++;
        judge_group(fleet, &hosts[first], end - first);
    }
}

bool fleet_has_judged_host(const struct result *fleet)
{
    EACH (host, fleet->hosts)
        if (!host->skipped)
            return true;
    return false;
}
