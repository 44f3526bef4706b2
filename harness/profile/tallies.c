#include "profile/tallies.h"

#include "profile/cache/lru.h"

int tallies_loop_of(const struct unit *unit, size_t site)
{
    const struct routine *routine = unit->routine;
    const struct instruction *instruction =
        &routine->instructions.items[unit->tracing.sites.items[site].instruction];
    return routine->blocks.items[routine_block_holding(routine, instruction->address)].loop;
}

static struct progress progress_of(const struct part *part, const struct loop_counts *counts)
{
    return (struct progress){ counts->instructions - counts->traced_instructions,
                              part->counted_seconds + part->uncounted_seconds };
}

static struct observation observation_of(const struct site_tally *tally)
{
    struct observation seen = { .accesses = tally->accesses,
                                .misses = level_tally_filled(&tally->levels[LEVEL_L2]),
                                .bytes = tally->bytes };
    for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++) {
        seen.high[level] = LINE_BYTES * level_tally_moved(&tally->levels[level]);
        seen.low[level] = seen.high[level] - LINE_BYTES * level_tally_unsure(&tally->levels[level]);
    }
    return seen;
}

void tallies_note_window(const struct simulation *simulation, const uint64_t *totals,
                         size_t traced_functions, struct unit *unit)
{
    g_autofree struct site_tally *loops = g_new0(struct site_tally, unit->routine->loops.count);
    struct executions so_far = executions_of(unit, totals);

    for (size_t site = 0; site < unit->tracing.sites.count; site++) {
        const struct site_tally tally =
            simulation_last_window(simulation, unit->tracing.first_site + (unsigned)site);
        site_tally_add(&loops[tallies_loop_of(unit, site)], &tally);
    }
    for (size_t loop = 0; loop < unit->routine->loops.count; loop++) {
        if (loops[loop].bytes == 0)
            continue;
        struct observation seen = observation_of(&loops[loop]);
        seen.traced_functions = traced_functions;
        seen.window = simulation_windows(simulation) - 1;
        seen.progress = progress_of(&unit->parts[loop], &so_far.loops[loop]);
        history_add(&unit->parts[loop].history, seen);
    }
    executions_free(&so_far);
}

void tallies_check_speeds(const uint64_t *totals, struct unit *unit)
{
    struct executions so_far = executions_of(unit, totals);

    for (size_t loop = 0; loop < unit->routine->loops.count; loop++) {
        struct part *part = &unit->parts[loop];
        if (history_check_speed(&part->history, progress_of(part, &so_far.loops[loop])))
            part->samples_due = MIN(part->samples_due, part->times.samples);
    }
    executions_free(&so_far);
}

void tallies_combine(const struct simulation *simulation, const struct unit *unit,
                     struct executions *executions)
{
    const size_t windows = simulation_windows(simulation), loops = unit->routine->loops.count;
    g_autofree double *weights = g_new(double, loops *windows + 1);

    /* A window in which a loop only branched is not in its history, and keeps the weight 1. */
    for (size_t i = 0; i < loops * windows; i++)
        weights[i] = 1;
    for (size_t loop = 0; loop < loops; loop++) {
        const struct loop_history *history = &unit->parts[loop].history;
        struct loop_counts *counts = &executions->loops[loop];
        const struct progress end = progress_of(&unit->parts[loop], counts);

        history_weights(history, end, &weights[loop * windows]);
        for (enum level level = LEVEL_L2; level < LEVEL_COUNT; level++)
            counts->traffic_variation[level] = history_variation(history, end, level);
        counts->changed_unseen = history_misses_a_change(history, end);
    }
    for (size_t site = 0; site < unit->tracing.sites.count; site++) {
        struct site_tally **sum = &executions->tallies[unit->tracing.sites.items[site].instruction];
        const struct site_tally tally =
            simulation_tally(simulation, unit->tracing.first_site + (unsigned)site,
                             &weights[(size_t)tallies_loop_of(unit, site) * windows]);
        if (!*sum)
            *sum = g_new0(struct site_tally, 1);
        site_tally_add(*sum, &tally);
    }
}
