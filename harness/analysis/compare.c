#include "analysis/compare.h"

#include "analysis/distance.h"
#include "model/text.h"

#include <math.h>

static struct ratio *add_ratio(struct result *out, const char *figure, const char *unit,
                               double first, double second, const struct conditions *a,
                               const struct conditions *b)
{
    struct ratio *row = LIST_ADD(out->ratios);
    const bool disturbed = a->quality == QUALITY_DISTURBED || b->quality == QUALITY_DISTURBED;
    *row = (struct ratio){ figure,
                           unit,
                           a->threads,
                           b->threads,
                           first,
                           second,
                           second / first,
                           a->spread + b->spread,
                           .disturbed = disturbed,
                           .placed_differently = distance_differs(a, b) == FINDING_YES };
    /* Runs differ by more than the samples of one. */
    row->exceeds_spread = !disturbed && fabs(row->ratio - 1) > fmax(row->spread, 0.01);
    return row;
}

static bool is_far_lower(const struct ratio *row)
{
    const enum figure_kind figure = text_equal(row->unit, "B/s") ? FIGURE_BANDWIDTH : FIGURE_FLOPS;
    return row->is_judged && row->exceeds_spread && row->ratio < 1 - LEAST_SHORTFALL(figure);
}

const struct ratio *compare_regression(const struct result *pair)
{
    EACH (row, pair->ratios)
        if (is_far_lower(row) && !row->placed_differently)
            return row;
    return nullptr;
}

/* Says what the host's placement of a guest's CPUs means for the DRAM roof in `row`. */
static void explain_placement(const struct ratio *row, const struct roofs *a, const struct roofs *b,
                              struct result *out)
{
    const struct conditions *x = &a->memory[LEVEL_DRAM]->run, *y = &b->memory[LEVEL_DRAM]->run;
    const bool are_guests =
        a->result->machine.virtual_machine && b->result->machine.virtual_machine;

    if (row->placed_differently)
        result_note(out, text_format("The host placed the virtual CPUs differently: a cache line "
                                     "passed between them in %s for A and in %s for B. That alone "
                                     "can halve DRAM bandwidth, so it is not counted as a "
                                     "regression.",
                                     distance_text(x), distance_text(y)));
    else if (are_guests && x->threads > 1 && is_far_lower(row) &&
             distance_differs(x, y) == FINDING_UNKNOWN)
        result_note(out, "It is not recorded where the host placed the virtual CPUs, which alone "
                         "can halve DRAM bandwidth. Measure both again to rule that out.");
}

/* Another tool's kernel may only resemble ours. */
static const char *own_kernel(const struct memory_row *row, char letter)
{
    const char *name = row->label ? strstr(row->label, ", ") : nullptr;
    return name && !strstr(text_key(name), pattern_names[row->kernel])
               ? text_format(" (%c: %s)", letter, name + 2)
               : "";
}

static void compare_memory(const struct roofs *a, const struct roofs *b, enum level level,
                           struct result *out)
{
    const size_t before = out->ratios.count;

    for (int kernel = 0; kernel < PATTERN_COUNT; kernel++) {
        const struct memory_row *x = roofs_memory_row(a, level, (enum pattern)kernel, true),
                                *y = roofs_memory_row(b, level, (enum pattern)kernel, true);
        const bool is_roof = x == a->memory[level];
        if (!x || !y ||
            !(is_roof || level == LEVEL_DRAM || kernel == PATTERN_LOAD || y == b->memory[level]))
            continue;
        struct ratio *row =
            add_ratio(out,
                      text_format("%s %s%s%s", level_names[level], pattern_names[kernel],
                                  own_kernel(x, 'A'), own_kernel(y, 'B')),
                      "B/s", x->bytes_per_second, y->bytes_per_second, &x->run, &y->run);
        row->is_judged = is_roof && level == LEVEL_DRAM;
        if (row->is_judged)
            explain_placement(row, a, b, out);
    }
    if (out->ratios.count == before && a->memory[level] && b->memory[level])
        add_ratio(out, text_format("%s roof", level_names[level]), "B/s",
                  a->memory[level]->bytes_per_second, b->memory[level]->bytes_per_second,
                  &a->memory[level]->run, &b->memory[level]->run);
}

static void compare_teams(const struct roofs *first, const struct roofs *second, int only,
                          struct result *out)
{
    for (int precision = 0; precision < PRECISION_COUNT; precision++) {
        const struct compute_row *x =
            roofs_of_team(first->result, first->team, (enum precision)precision).compute;
        const struct compute_row *y =
            roofs_of_team(second->result, second->team, (enum precision)precision).compute;
        if (!x || !y || (only >= 0 && precision != only))
            continue;
        add_ratio(out, text_format("%s compute", precision_names[precision]), "FLOP/s",
                  x->flops_per_second, y->flops_per_second, &x->run, &y->run)
            ->is_judged = true;
        if (x == first->compute && x->run.clock_hz && y->run.clock_hz)
            add_ratio(out, "clock", "Hz", x->run.clock_hz, y->run.clock_hz, &x->run, &y->run);
    }
    for (int level = 0; level < LEVEL_COUNT; level++)
        compare_memory(first, second, (enum level)level, out);
}

/* Leaves `roofs` alone if the result has no such team. */
static bool select_threads(const struct result *result, struct view view, int threads,
                           struct roofs *roofs)
{
    struct roofs found;
    view.threads = threads;
    if (!threads || !roofs_select(result, view, &found, &(struct error){}))
        return false;
    *roofs = found;
    return true;
}

static void pass_on_warnings(const struct result *from, char letter, struct result *out)
{
    EACH (warning, from->warnings)
        result_warn(out, text_format("%c: %s", letter, *warning));
}

bool compare_pair(const struct result *first, const struct result *second, struct view view,
                  struct result *out, struct error *err)
{
    struct roofs a, b;
    if (!roofs_select(first, view, &a, err))
        return FAILED_IN(err, "the first");
    if (!roofs_select(second, view, &b, err))
        return FAILED_IN(err, "the second");
    /* Another tool's run is set beside ours on as many threads, if we have such a team. */
    if (!(second->source && select_threads(first, view, b.team->threads, &a)) && first->source)
        select_threads(second, view, a.team->threads, &b);
    const bool alike =
        first->machine.cpu && text_equal(first->machine.cpu, second->machine.cpu) &&
        a.team->threads == b.team->threads &&
        text_equal(first->machine.microarchitecture, second->machine.microarchitecture);
    compare_teams(&a, &b, view.precision, out);
    const size_t main_team = out->ratios.count;
    if (!view.threads && (a.team->threads != 1 || b.team->threads != 1) &&
        select_threads(first, view, 1, &a) && select_threads(second, view, 1, &b))
        compare_teams(&a, &b, view.precision, out);
    for (size_t i = alike ? main_team : 0; i < out->ratios.count; i++)
        out->ratios.items[i].is_judged = false;
    out->regressed = compare_regression(out) != nullptr;
    if (first->profile.program && second->profile.program)
        result_warn(out, text_format("This compares the machines' roofs, not the programs, which "
                                     "took %.3g s (A) and %.3g s (B). To see both programs' loops, "
                                     "give the same two results to 'roofline plot'.",
                                     first->profile.seconds, second->profile.seconds));
    pass_on_warnings(first, 'A', out);
    pass_on_warnings(second, 'B', out);
    return out->ratios.count > 0 || BAD_INPUT(err, "the two results have no figure in common");
}

const struct ratio *compare_in_doubt(const struct result *pair)
{
    EACH (row, pair->ratios)
        if (!pair->regressed && ((row->disturbed && row->is_judged) || is_far_lower(row)))
            return row;
    return nullptr;
}

bool compare_is_inconclusive(const struct result *pair)
{
    return compare_in_doubt(pair) != nullptr;
}
