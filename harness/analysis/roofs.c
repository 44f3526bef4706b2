#include "analysis/roofs.h"

#include "model/peak.h"
#include "model/text.h"

#include <math.h>

/* Ceilings that differ by less than this are one and the same to the eye. */
constexpr double DISTINCT = 1.05;

bool roofs_are_the_point(const struct result *result)
{
    return (result->compute.count || result->memory.count) && result->claim.claimed == 0 &&
           !text_equal(result->command, "peak");
}

/* Another tool's row, which has a label, is marked only if that run failed its own check. */
static bool can_be_roof(const char *label, const struct conditions *run)
{
    return !label || run->quality == QUALITY_CLEAN;
}

static guint hash_team(const void *team)
{
    const struct conditions *run = team;
    /* result_same_team does not always compare the threads of SCOPE_ALL. */
    return run->scope == SCOPE_ALL ? 0 : (guint)run->threads;
}

static gboolean same_team(const void *a, const void *b) { return result_same_team(a, b); }

static void add_team(team_rows *teams, GHashTable *seen, const char *label,
                     const struct conditions *run)
{
    if (run->scope == SCOPE_PER_CORE || !can_be_roof(label, run) ||
        g_hash_table_contains(seen, run))
        return;
    g_hash_table_add(seen, (void *)run);
    *LIST_ADD(*teams) = run;
}

team_rows roofs_teams(const struct result *result)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_team, same_team);
    team_rows teams = {};
    EACH (row, result->compute)
        add_team(&teams, seen, row->label, &row->run);
    EACH (row, result->memory)
        add_team(&teams, seen, row->label, &row->run);
    return teams;
}

const struct compute_row *roofs_compute_row(const struct roofs *roofs, enum op op, int vector_bits)
{
    const struct compute_row *best = nullptr;
    EACH (row, roofs->result->compute) {
        if (row->op != op || row->precision != roofs->precision ||
            (vector_bits && row->vector_bits > vector_bits) ||
            !result_same_team(&row->run, roofs->team) || !can_be_roof(row->label, &row->run))
            continue;
        /* The widest vectors, unless narrower ones are really faster: they are on a core with
         * one 512-bit unit that slows down to use it. */
        const double margin = !best || row->isa == best->isa ? 1
                              : row->isa > best->isa         ? 0.97
                                                             : 1 / 0.97;
        if (!best || row->flops_per_second > margin * best->flops_per_second)
            best = row;
    }
    return best;
}

const struct compute_row *roofs_above_fma(const struct roofs *roofs)
{
    const struct compute_row *row = roofs_compute_row(roofs, OP_FMA_ADD, 0);
    if (!row || !roofs->compute)
        return row;
    return row->flops_per_second > DISTINCT * roofs->compute->flops_per_second ? row : nullptr;
}

const struct compute_row *roofs_ceiling(const struct roofs *roofs, int vector_bits)
{
    const struct compute_row *row = nullptr;
    for (int i = 0; !row && i < ROOF_OP_COUNT; i++)
        row = roofs_compute_row(roofs, roof_ops[i], vector_bits);
    return row;
}

const struct memory_row *roofs_memory_row(const struct roofs *roofs, enum level level,
                                          enum pattern kernel, bool any_stores)
{
    const struct memory_row *best = nullptr;
    EACH (row, roofs->result->memory)
        if (row->level == level && row->kernel == kernel && (any_stores || !row->nontemporal) &&
            result_same_team(&row->run, roofs->team) && can_be_roof(row->label, &row->run) &&
            (!best || row->bytes_per_second > best->bytes_per_second))
            best = row;
    return best;
}

struct roofs roofs_of_team(const struct result *result, const struct conditions *team,
                           enum precision precision)
{
    struct roofs roofs = { .result = result, .team = team, .precision = precision };
    roofs.compute = roofs_ceiling(&roofs, 0);
    EACH (row, result->memory) {
        const struct memory_row **best = &roofs.memory[row->level];
        if (result_same_team(&row->run, team) && can_be_roof(row->label, &row->run) &&
            (!*best || row->bytes_per_second > (*best)->bytes_per_second))
            *best = row;
    }
    return roofs;
}

bool roofs_counts_its_traffic(const struct memory_row *row)
{
    return row->kernel == PATTERN_LOAD || row->kernel == PATTERN_UPDATE || row->nontemporal ||
           row->label;
}

struct roofs roofs_for_traffic(struct roofs roofs)
{
    for (int level = LEVEL_L2; level < LEVEL_COUNT; level++)
        roofs.memory[level] = nullptr;
    EACH (row, roofs.result->memory) {
        const struct memory_row **best = &roofs.memory[row->level];
        if (row->level >= LEVEL_L2 && roofs_counts_its_traffic(row) &&
            result_same_team(&row->run, roofs.team) && can_be_roof(row->label, &row->run) &&
            (!*best || row->bytes_per_second > (*best)->bytes_per_second))
            *best = row;
    }
    return roofs;
}

const struct memory_row *roofs_slowest(const struct roofs *roofs)
{
    int level = LEVEL_DRAM;
    while (level > 0 && !roofs->memory[level])
        level--;
    return roofs->memory[level];
}

static const struct conditions *choose_team(const struct result *result, int threads)
{
    const team_rows teams = roofs_teams(result);
    const struct conditions *chosen = nullptr;
    EACH (team, teams) {
        if ((*team)->scope == SCOPE_REMOTE)
            continue;
        if (threads
                ? (*team)->threads == threads && !chosen
                : !chosen || (chosen->scope != SCOPE_ALL &&
                              ((*team)->scope == SCOPE_ALL || (*team)->threads > chosen->threads)))
            chosen = *team;
    }
    g_free(teams.items);
    return chosen;
}

/* Says which numbers of threads the result does have. */
static bool refuse_threads(const struct result *result, int threads, struct error *err)
{
    const team_rows teams = roofs_teams(result);
    g_autoptr(GString) counts = g_string_new(nullptr);
    EACH (team, teams)
        if ((*team)->scope != SCOPE_REMOTE)
            g_string_append_printf(counts, "%s%d", counts->len ? ", " : "", (*team)->threads);
    g_free(teams.items);
    if (text_equal(counts->str, "0"))
        return BAD_INPUT(err, "these roofs are for a whole machine, so leave out --threads");
    if (counts->len == 0)
        return BAD_INPUT(err, result->source
                                  ? "every run in it failed its own check, so it has no roofs"
                                  : "the result holds no measured roofs");
    return BAD_INPUT(err, "the result has no roofs for %s, only for %s",
                     text_count(threads, "thread"), counts->str);
}

bool roofs_select(const struct result *result, struct view view, struct roofs *roofs,
                  struct error *err)
{
    const struct conditions *team = choose_team(result, view.threads);
    int first = PRECISION_COUNT;

    if (!team)
        return refuse_threads(result, view.threads, err);
    EACH (row, result->compute)
        if (can_be_roof(row->label, &row->run) && result_same_team(&row->run, team))
            first = MIN(first, (int)row->precision);
    const int otherwise =
        first < PRECISION_COUNT
            ? first
            : (int)(result->memory.count ? result->memory.items[0].precision : FP64);
    *roofs = roofs_of_team(result, team,
                           (enum precision)(view.precision >= 0 ? view.precision : otherwise));
    if (!roofs->compute && view.precision >= 0 && first < PRECISION_COUNT)
        return BAD_INPUT(err, "the result has no %s roof", precision_names[view.precision]);
    return true;
}

double roofs_peak(const struct roofs *roofs, enum clock_kind clock, double *clock_hz)
{
    const struct compute_row *row = roofs->compute;
    if (!row || row->peak_flops_per_cycle == 0)
        return 0;
    const struct peak_row *rated = peak_find(roofs->result, roofs->precision, clock);
    /* A hybrid chip has no one clock, so only the whole of it has a rated peak. */
    const bool uniform = roofs->result->machine.core_types.count <= 1;

    *clock_hz = clock == CLOCK_MEASURED ? row->run.clock_hz
                : rated && uniform      ? peak_term(rated, "clock_hz")
                                        : 0;
    if (*clock_hz > 0)
        return row->peak_flops_per_cycle * row->run.cores * *clock_hz;
    return rated && row->run.scope == SCOPE_ALL ? rated->flops_per_second : 0;
}

const char *roofs_clock_name(enum clock_kind clock)
{
    return clock == CLOCK_ALL_CORE ? "all-core boost"
           : clock == CLOCK_AVX512 ? "AVX-512 boost"
                                   : clock_kind_names[clock];
}

void roofs_add_ceiling(struct result *result, const char *name, enum precision precision,
                       double flops_per_second)
{
    *LIST_ADD(result->compute) = (struct compute_row){ .precision = precision,
                                                       .flops_per_second = flops_per_second,
                                                       .label = name,
                                                       .run.scope = SCOPE_ALL };
}

void roofs_add_slope(struct result *result, const char *name, enum level level,
                     double bytes_per_second)
{
    *LIST_ADD(result->memory) = (struct memory_row){ .kernel = PATTERN_LOAD,
                                                     .level = level,
                                                     .bytes_per_second = bytes_per_second,
                                                     .huge_page_fraction = NAN,
                                                     .label = name,
                                                     .run.scope = SCOPE_ALL };
}

void roofs_from_peaks(struct result *result)
{
    AUTO_RESULT replaced = {};
    replaced.compute.items = g_steal_pointer(&result->compute.items);
    replaced.memory.items = g_steal_pointer(&result->memory.items);
    replaced.compute.count = result->compute.count;
    replaced.memory.count = result->memory.count;
    result->compute.count = result->memory.count = 0;

    EACH (row, result->peak) {
        const bool uniform =
            row->terms.count && text_equal(row->terms.items->core_type,
                                           row->terms.items[row->terms.count - 1].core_type);
        bool is_new = true;
        EACH (other, result->compute)
            is_new = is_new && (other->precision != row->precision ||
                                other->flops_per_second != row->flops_per_second);
        if (!is_new)
            continue;
        roofs_add_ceiling(
            result,
            text_format("%s%speak at %s %s", row->op == OP_FMA ? "" : op_titles[row->op],
                        row->op == OP_FMA ? "" : " ", roofs_clock_name(row->clock),
                        uniform ? text_format("%.2f GHz", peak_term(row, "clock_hz") / 1e9)
                                : "clocks"),
            row->precision, row->flops_per_second);
    }
    if (result->dram_peak.bytes_per_second > 0)
        roofs_add_slope(result, "DRAM peak", LEVEL_DRAM, result->dram_peak.bytes_per_second);
}
