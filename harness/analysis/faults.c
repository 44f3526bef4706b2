#include "analysis/faults.h"

#include "analysis/roofs.h"
#include "judge/thresholds.h"
#include "model/text.h"
#include "model/units.h"

static void mark_level(struct result *result, const struct conditions *team, enum level level,
                       struct mark mark)
{
    EACH (row, result->memory)
        if (row->level == level && result_same_team(&row->run, team))
            result_mark(&row->run, mark);
}

/* Judged by loads, since some cores write through L1, or store to DRAM as fast as to L3. */
static void check_order(struct result *result, const struct conditions *team)
{
    const struct roofs roofs = roofs_of_team(result, team, FP64);
    const struct memory_row *nearer = nullptr;

    for (int level = 0; level < LEVEL_COUNT; level++) {
        const struct memory_row *row =
            roofs_memory_row(&roofs, (enum level)level, PATTERN_LOAD, true);
        if (!row)
            continue;
        const double least = level == LEVEL_DRAM ? LEAST_OVER_DRAM : LEAST_OVER_NEXT_CACHE;
        if (nearer && nearer->bytes_per_second < least * row->bytes_per_second) {
            const struct mark mark = { REASON_LEVEL_ORDER,
                                       text_format(
                                           "fault in the measurement: %s came out slower than %s",
                                           level_names[nearer->level], level_names[level]) };
            mark_level(result, team, nearer->level, mark);
            mark_level(result, team, row->level, mark);
        }
        nearer = row;
    }
}

static bool exceeds(const struct memory_row *row, double peak)
{
    return peak > 0 && row->bytes_per_second > MOST_OVER_MEMORY_LIMIT[row->level] * peak;
}

/* Whether CPUs that shared cores at the start later did more than shared cores can. */
static bool pairs_came_apart(const struct result *result)
{
    const struct guest *guest = &result->guest;
    if (guest->hidden_smt != FINDING_YES)
        return false;
    EACH (row, result->compute)
        if (row->run.threads == guest->cpus && row->peak_flops_per_cycle > 0 &&
            row->flops_per_cycle >
                (1 + MOVING_CPUS_TOLERANCE) * guest->rate_together * row->peak_flops_per_cycle)
            return true;
    return false;
}

/* The check for another guest on a core is off while a team's own threads share cores. So once they
 * have come apart, nothing vouches for the rows of several threads. */
static void check_pairs(struct result *result)
{
    const struct mark mark = {
        REASON_SHARED_CORE,
        "the virtual CPUs shared cores at the start, but the host moved them during the run"
    };
    if (!pairs_came_apart(result))
        return;
    EACH (row, result->compute)
        if (row->run.threads > 1)
            result_mark(&row->run, mark);
    EACH (row, result->memory)
        if (row->run.threads > 1)
            result_mark(&row->run, mark);
}

void faults_mark(struct result *result)
{
    check_pairs(result);

    const team_rows teams = roofs_teams(result);
    EACH (team, teams)
        check_order(result, *team);
    g_free(teams.items);

    EACH (row, result->memory) {
        const char *source =
            row->level == LEVEL_DRAM ? "the memory's description" : "the table of core types";
        if (exceeds(row, row->peak_bytes_per_second))
            result_mark(&row->run,
                        (struct mark){ REASON_ABOVE_LIMIT,
                                       text_format("fault in the measurement or %s: %s is faster "
                                                   "than its peak",
                                                   source, level_names[row->level]) });
    }
}

void faults_drop_disproved_pin_rate(struct result *result)
{
    EACH (row, result->memory) {
        if (row->level != LEVEL_DRAM || !exceeds(row, result->dram_peak.bytes_per_second))
            continue;
        result_note(result,
                    text_format("The memory was described as having a pin rate of %s GB/s, but it "
                                "is faster than that. Give its real layout with --memory.",
                                units_figure(result->dram_peak.bytes_per_second / 1e9)));
        result->dram_peak = (struct dram_peak){};
    }
}

/* `warned` has a bit for each reason that has a warning. One is enough for each, though the figures
 * in its sentence differ from row to row. Old results have only the sentences. */
static void warn(struct result *result, const struct conditions *run, unsigned *warned)
{
    if (run->quality != QUALITY_DISTURBED || (run->reason_code && *warned >> run->reason_code & 1))
        return;
    *warned |= 1U << run->reason_code;
    result_warn(result, text_format("Disturbed figures: %s.", result_reason(run)));
}

void faults_warn(struct result *result)
{
    unsigned warned = 0;
    EACH (row, result->compute)
        warn(result, &row->run, &warned);
    EACH (row, result->memory)
        warn(result, &row->run, &warned);
    EACH (row, result->sweep)
        warn(result, &row->run, &warned);
    EACH (row, result->estimate.measured)
        warn(result, &row->run, &warned);
    EACH (row, result->clock)
        warn(result, &row->run, &warned);
}

/* Whether a chart may draw the row, or a loop be judged by it. */
static bool serves_as_roof(const struct result *result, const struct memory_row *row)
{
    return row->level == LEVEL_L1 || roofs_counts_its_traffic(row) ||
           roofs_of_team(result, &row->run, FP64).memory[row->level] == row;
}

void faults_warn_of_saved_roofs(struct result *result)
{
    const char *reason = nullptr;
    EACH (row, result->memory)
        if (row->run.quality == QUALITY_DISTURBED && serves_as_roof(result, row))
            reason = result_reason(&row->run);
    EACH (row, result->compute)
        reason = row->run.quality == QUALITY_DISTURBED ? result_reason(&row->run) : reason;
    if (reason)
        result_warn(result, text_format("Some of the saved roofs were disturbed when they were "
                                        "measured, and may be too low: %s.",
                                        reason));
}
