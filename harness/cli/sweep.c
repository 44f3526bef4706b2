#include "analysis/faults.h"
#include "analysis/knees.h"
#include "analysis/roofs.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "cli/teams.h"
#include "machine/placement.h"
#include "measure/latency.h"

#include <math.h>

/* Four to the octave, from 4 KiB to well past the last cache. */
static size_list sizes_for(const struct team *team)
{
    size_t largest = G_MAXSIZE;
    size_list sizes = {};

    EACH (member, team->members)
        largest =
            MIN(largest, MIN(member->bytes[LEVEL_DRAM],
                             MAX(4 * member->cache_bytes, (256 << 20) / team->members.count)));
    for (int step = 0; 4096 * exp2(step / 4.0) <= (double)largest; step++)
        *LIST_ADD(sizes) = (size_t)lround(4 * exp2(step / 4.0)) << 10;
    return sizes;
}

static bool sweep_team(struct job *job, const struct selection *selection, const struct team *team,
                       struct error *err)
{
    struct burst burst = { .control = job->control, .selection = *selection, .progress_to = 1 };
    const bool ok = burst_measure(&burst, team, &job->result, err);
    job->incomplete |= burst.incomplete;
    return ok;
}

static bool sweep_sizes(struct job *job, struct selection selection, const struct team *team,
                        struct error *err)
{
    struct team one = placement_threads(&job->topology, 1);
    const size_list sizes = sizes_for(team), own_sizes = sizes_for(&one);

    selection.series = SERIES_SIZE;
    selection.sizes = &sizes;
    const bool ok =
        sweep_team(job, &selection, team, err) &&
        (job->incomplete || latency_sweep(&one, &own_sizes, job->control, &job->result, err));
    g_free(sizes.items);
    g_free(own_sizes.items);
    placement_free(&one);
    return ok;
}

static bool sweep_threads(struct job *job, struct selection selection, struct error *err)
{
    AUTO_TEAMS ladder = placement_ladder(&job->topology, 9);
    selection.series = SERIES_THREADS;
    selection.levels = 1U << LEVEL_DRAM;
    EACH (team, ladder)
        if (!sweep_team(job, &selection, team, err))
            return false;
    return true;
}

/* In one burst with the roofs, since DRAM's rate drifts from second to second. */
static bool sweep_intensity(struct job *job, unsigned isas, struct error *err)
{
    AUTO_TEAMS all = {};
    *LIST_ADD(all) = placement_all_cores(&job->topology);
    if (!job_measure(
            job,
            &(struct selection){ .isas = isas, .precisions = 1U << FP64, .series = SERIES_MIXED },
            &all, err))
        return false;
    EACH (row, job->result.sweep) {
        const struct roofs roofs = roofs_of_team(&job->result, &row->run, FP64);
        const struct memory_row *update =
            roofs_memory_row(&roofs, LEVEL_DRAM, PATTERN_UPDATE, false);
        if (row->series == SERIES_MIXED && update && roofs.compute)
            row->roof_flops_per_second =
                fmin(roofs.compute->flops_per_second, row->intensity * update->bytes_per_second);
    }
    return true;
}

static bool run(const struct options *options, enum status *status, struct error *err)
{
    AUTO_JOB job = job_start("sweep", options);
    AUTO_TEAMS teams = {};
    struct selection selection = { .skip_compute = true,
                                   .nontemporal = option_given(options, OPT_NONTEMPORAL) };
    int pattern = PATTERN_LOAD;

    if (!option_choice(options, OPT_KERNEL, pattern_names, &pattern, err) ||
        !option_choices(options, OPT_ISA, isa_names, &selection.isas, err))
        return false;
    selection.patterns = 1U << pattern;
    if (!job_detect(&job, err) || !teams_from_option(options, &job.topology, &teams, err) ||
        !tasks_check(&selection, job.topology.features, err))
        return false;
    if (teams.count > 1)
        return BAD_INPUT(
            err,
            "--threads: a sweep by size takes one count; the sweep by threads covers the rest");
    if (teams.count == 0)
        *LIST_ADD(teams) = placement_threads(&job.topology, 1);
    if (!job_open_folder(&job, true, err) || !job_survey(&job, err) ||
        !sweep_sizes(&job, selection, teams.items, err) || !sweep_threads(&job, selection, err) ||
        !sweep_intensity(&job, selection.isas, err))
        return false;
    knees_find(&job.result);
    return job_finish(&job, status, err);
}

const struct command command_sweep = {
    .name = "sweep",
    .summary = "Chart bandwidth and latency by size, by threads and by intensity",
    .example = "roofline sweep --kernel triad --threads all",
    .accepted = (const enum option[]){ OPT_KERNEL, OPT_NONTEMPORAL, OPT_ISA, OPT_THREADS, OPT_CPUS,
                                       OUTPUT_OPTIONS, OPT_END },
    .run = run,
};
