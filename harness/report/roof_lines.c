#include "report/roof_lines.h"

#include "report/words.h"

#include <math.h>

struct collection {
    const struct roofs *roofs;
    size_t machine;
    bool alone; /* no other machine is on the chart */
    roof_list *lines;
};

static struct roof_line *add(struct collection *collection, struct roof_line line)
{
    struct roof_line *added = LIST_ADD(*collection->lines);
    *added = line;
    added->machine = collection->machine;
    added->short_title = line.short_title ? line.short_title : line.title;
    added->is_usual = line.is_main || line.is_given || (line.is_usual && collection->alone);
    return added;
}

static struct roof_line *add_ceiling(struct collection *collection, const struct compute_row *row,
                                     const char *name, const char *short_title)
{
    const bool is_main = row == collection->roofs->compute;
    return add(collection,
               (struct roof_line){ is_main ? ROOF_COMPUTE : ROOF_CEILING,
                                   .name = is_main ? "compute" : name, .title = words_compute(row),
                                   .short_title = row->label ? nullptr : short_title,
                                   .rate = row->flops_per_second / 1e9, .is_main = is_main,
                                   .is_usual = true, .run = &row->run });
}

static struct roof_line *add_slope(struct collection *collection, const struct memory_row *row)
{
    const char *level = level_names[row->level];
    return add(collection,
               (struct roof_line){
                   ROOF_SLOPE, .name = level,
                   .title = row->label     ? row->label
                            : row->streams ? text_format("%s (%s)", level, words_kernel(row))
                                           : level,
                   .short_title = row->label ? nullptr : level, .rate = row->bytes_per_second / 1e9,
                   .level = row->level, .is_main = row == roofs_slowest(collection->roofs),
                   .is_usual = true, .run = &row->run });
}

static void add_fma_beside_add(struct collection *collection)
{
    const struct compute_row *row = roofs_compute_row(collection->roofs, OP_FMA_ADD, 0);
    if (!row || !collection->roofs->compute)
        return;
    struct roof_line *line = add_ceiling(collection, row, "FMA+add", "FMA+add");
    line->is_usual &= row == roofs_above_fma(collection->roofs);
    line->hint = text_format(
        "The FMA+add ceiling has %s. It can exceed the peak, which counts only the FMA units.",
        row->fmas_per_add == 0   ? "separate adds running beside the FMAs"
        : row->fmas_per_add == 1 ? "one add beside each FMA"
                                 : text_format("one add beside every %d FMAs", row->fmas_per_add));
}

static void add_peaks(struct collection *collection)
{
    for (int clock = 0; clock < CLOCK_KIND_COUNT; clock++) {
        double hz = 0;
        const double peak = roofs_peak(collection->roofs, (enum clock_kind)clock, &hz);
        if (peak == 0)
            continue;
        const char *kind = roofs_clock_name((enum clock_kind)clock);
        const char *at = hz ? text_format("%s GHz", words_ghz(hz)) : "clocks";
        add(collection,
            (struct roof_line){
                ROOF_PEAK, .name = "peak", .title = text_format("peak at %s %s", kind, at),
                .short_title =
                    text_format("%s %s", clock == CLOCK_MEASURED && hz ? "peak at" : kind, at),
                .rate = peak / 1e9, .is_usual = clock != CLOCK_ALL_CORE && clock != CLOCK_AVX512 });
    }
}

static void add_measured(struct collection *collection, enum model model)
{
    const struct roofs *roofs = collection->roofs;
    const struct compute_row *scalar_add = roofs_compute_row(roofs, OP_ADD, 64),
                             *widest_add = roofs_compute_row(roofs, OP_ADD, 0);
    const double no_ilp = costs_no_ilp_flops_per_second(&roofs->result->costs, roofs->team->cores);

    for (const struct compute_row *row = roofs->compute; row;
         row = row->vector_bits <= 64 ? nullptr : roofs_ceiling(roofs, row->vector_bits - 1)) {
        add_ceiling(collection, row, isa_names[row->isa], words_isa(row->isa));
        if (row == roofs->compute)
            add_fma_beside_add(collection);
    }
    if (no_ilp > 0)
        add(collection,
            (struct roof_line){
                ROOF_CEILING, .name = "no-ILP", .title = "no ILP",
                .hint = "No ILP (instruction-level parallelism) is scalar adds that each wait for "
                        "the last, measured on one core and multiplied by the cores.",
                .rate = no_ilp / 1e9, .is_usual = model == MODEL_CLASSIC });
    if (scalar_add)
        add_ceiling(collection, scalar_add, "scalar-add", "scalar add");
    if (widest_add && widest_add != scalar_add)
        add_ceiling(collection, widest_add, "add", "add")->is_usual &=
            roofs->compute && widest_add->flops_per_second < roofs->compute->flops_per_second;
    for (int level = 0; level < LEVEL_COUNT; level++)
        if (roofs->memory[level])
            add_slope(collection, roofs->memory[level]);
    add_peaks(collection);
}

/* `any_precision` is for typed ceilings, which stay when the page's precision is switched. */
static void add_given(struct collection *collection, const struct result *given, bool any_precision)
{
    const size_t first = collection->lines->count;
    EACH (row, given->compute)
        if (any_precision || row->precision == collection->roofs->precision)
            add_ceiling(collection, row, row->label, nullptr);
    EACH (row, given->memory)
        add_slope(collection, row);
    /* Beside other machines, a product shows only its highest peak. */
    for (size_t i = first;
         i < collection->lines->count && (collection->alone || !given->peak.count); i++)
        collection->lines->items[i].is_usual = collection->lines->items[i].is_given = true;
}

void roof_lines_add(const struct scene *scene, size_t machine, const struct roofs *roofs,
                    roof_list *lines)
{
    const struct scene_machine *own = &scene->machines.items[machine];
    struct collection collection = { roofs, machine, scene->machines.count == 1, lines };

    if (own->is_given)
        add_given(&collection, own->result, false);
    else
        add_measured(&collection, scene->model);
    if (own->added)
        add_given(&collection, own->added, true);
}

static bool is_called(const struct roof_line *line, const char *name)
{
    const char *key = text_key(name);
    return text_equal(key, "all") || key == text_key(line->name) || key == text_key(line->title) ||
           key == text_key(line->short_title);
}

bool roof_lines_want_ridge(const struct scene *scene)
{
    EACH (name, scene->roofs)
        if (text_equal(text_key(*name), "ridge") || text_equal(text_key(*name), "all"))
            return true;
    return scene->roofs.count == 0;
}

static bool check_name(const roof_list *lines, const char *name, struct error *err)
{
    text_list known = {};
    const char *names = "all, ridge";

    EACH (line, *lines)
        if (is_called(line, name))
            return true;
    EACH (line, *lines)
        chart_say(&known, line->name);
    EACH (each, known)
        names = text_append(names, ", ", *each);
    g_free(known.items);
    if (text_equal(text_key(name), "noilp"))
        return BAD_INPUT(
            err, "--roofs: this result lacks the ceiling with no ILP; a new measurement has it");
    return text_equal(text_key(name), "ridge") ||
           BAD_INPUT(err, "--roofs: this chart has no roof called '%s'; choose from %s", name,
                     names);
}

/* Whether the chart has room for a line's label, beside those of the lines that are kept. */
static bool has_room(const struct scene *scene, const struct chart *chart, const roof_list *kept,
                     const struct roof_line *line)
{
    /* The ratio that one line of text spans on a vertical axis of about three powers of ten. */
    const double spacing = fmax(1.3, pow(1e3, 18 / (0.7 * chart->figure.canvas.height)));

    if (line->is_main || line->is_given || line->kind == ROOF_SLOPE)
        return true;
    /* In a small chart, the loops and points need the room under the main ceiling. */
    const bool has_dots = scene->profiles.count || scene->result->points.count;
    if (line->kind == ROOF_PEAK || (has_dots && chart_is_terse(chart)))
        return !chart_is_terse(chart);
    EACH (other, *kept) {
        /* A ceiling above the main one has its label above it, but needs explaining. */
        const bool on_top = other->kind == ROOF_COMPUTE && line->rate > other->rate;
        if (on_top
                ? chart_is_terse(chart)
                : other->kind != ROOF_SLOPE && fabs(log(line->rate / other->rate)) < log(spacing))
            return false;
    }
    return true;
}

bool roof_lines_choose(const struct scene *scene, const struct chart *chart, roof_list *lines,
                       struct error *err)
{
    roof_list kept = {};

    EACH (name, scene->roofs)
        if (!check_name(lines, *name, err))
            return false;
    EACH (line, *lines) {
        bool wanted =
            scene->roofs.count == 0 && line->is_usual && has_room(scene, chart, &kept, line);
        EACH (name, scene->roofs)
            wanted = wanted || is_called(line, *name);
        if (wanted)
            *LIST_ADD(kept) = *line;
    }
    g_free(lines->items);
    *lines = kept;
    return kept.count > 0 || BAD_INPUT(err, "there is no roof to draw");
}
