#include "cli/commands.h"
#include "cli/job.h"
#include "machine/placement.h"
#include "measure/schedule.h"
#include "model/text.h"

static void add_plan(struct job *job)
{
    AUTO_TEAMS teams = placement_default(&job->topology);
    EACH (team, teams) {
        const struct selection selection = tasks_narrow(&(struct selection){}, team->scope);
        size_t bytes[LEVEL_COUNT];
        for (int level = 0; level < LEVEL_COUNT; level++)
            bytes[level] = !selection.levels || selection.levels >> level & 1
                               ? team_bytes(team, (enum level)level)
                               : 0;
        *LIST_ADD(job->result.plan) = (struct plan_step){ bytes[LEVEL_L1],
                                                          bytes[LEVEL_L2],
                                                          bytes[LEVEL_L3],
                                                          bytes[LEVEL_DRAM],
                                                          schedule_seconds(&selection, team),
                                                          team_conditions(team) };
    }
}

/* Skylake-SP has one model number, whether it has one 512-bit FMA unit or two. */
static void warn_of_assumed_units(struct job *job)
{
    const struct core_type *type = &job->topology.chip.parts[0].type;
    if (type->twin && !type->rates_source && text_equal(type->vendor, "GenuineIntel"))
        result_warn(&job->result, "Two 512-bit FMA units are assumed. Some of these processors "
                                  "have one, and a topology file does not say.");
}

static bool run(const struct options *options, enum status *status, struct error *err)
{
    AUTO_JOB job = job_start("machine", options);

    if (!job_detect(&job, err) || !job_open_folder(&job, false, err))
        return false;
    if (option_given(options, OPT_TOPOLOGY)) {
        placement_describe(&job.topology, &job.result.machine);
        warn_of_assumed_units(&job);
        job.topology.features = ~0U; /* So that the plan is as long as any could be. */
    } else if (!job_survey(&job, err)) {
        return false;
    }
    add_plan(&job);
    return job_finish(&job, status, err);
}

const struct command command_machine = {
    .name = "machine",
    .summary = "Show what was detected, and where threads would go",
    .example = "roofline machine --topology node.xml --cpus 0-15",
    .accepted =
        (const enum option[]){ OPT_TOPOLOGY, OPT_CPUS, OPT_OUTPUT, OPT_FORCE, OPT_JSON, OPT_END },
    .run = run,
};
