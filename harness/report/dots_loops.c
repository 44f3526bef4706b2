/* The dots of a profile's loops, in each of the three models. */
#include "model/units.h"
#include "report/dots.h"
#include "report/words.h"

#include <math.h>
#include <string.h>

/* Of the loops that a model cannot place, a note names this many. */
enum { MOST_NAMED = 4 };

struct gathering {
    const struct scene *scene;
    enum precision precision; /* of the chart's roofs */
    bool ranks;
    dot_list *dots;
    GHashTable *identities; /* the number of each, in the order met */
    const char *unplaced;   /* the names of the first few loops that the model cannot place */
    int unplaced_count, without_flops, too_brief;
};

static struct intensity intensity_of(const struct region *region, const struct level_use *use)
{
    if (use->kind != TRAFFIC_VALUE && use->kind != TRAFFIC_RANGE)
        return (struct intensity){ .value = use->kind == TRAFFIC_NEGLIGIBLE ? INFINITY : 0 };
    const double low = region->flops / use->most_bytes, high = region->flops / use->bytes;
    if (use->kind == TRAFFIC_VALUE)
        return (struct intensity){ .value = low };
    return (struct intensity){ isfinite(high) ? sqrt(low * high) : low, low, high };
}

static const char *intensity_in_words(struct intensity intensity, enum level level)
{
    const char *bytes =
        level == LEVEL_L1 ? "byte loaded or stored" : text_format("%s byte", level_names[level]);
    if (isinf(intensity.value))
        return level == LEVEL_L1 ? "no loads or stores"
                                 : text_format("no %s traffic to speak of", level_names[level]);
    if (intensity.low == 0)
        return text_format("%s flops per %s", units_figure(intensity.value), bytes);
    if (isinf(intensity.high))
        return text_format("at least %s flops per %s", units_figure(intensity.low), bytes);
    return text_format("%s to %s flops per %s", units_figure(intensity.low),
                       units_figure(intensity.high), bytes);
}

static const char *hover_of(const struct scene_profile *owner, const struct region *region,
                            const struct limit *limit, const struct dot *dot, enum level level)
{
    const char *share = limit_words(limit);
    const char *hover = text_format(
        "%s: %s%s GFLOP/s, %s; %.3g s on %s.",
        text_append(owner->name, ": ", words_region(region, 400)), dot->rough ? "roughly " : "",
        words_giga(region->flops_per_second, nullptr), intensity_in_words(dot->intensity, level),
        region->seconds, text_count(region->threads, "thread"));

    if (share && !(region->advice && strstr(region->advice, share)))
        hover = text_format("%s It reaches %s.", hover, share);
    if (limit->beaten && !(region->advice && strstr(region->advice, limit->beaten)))
        hover = text_append(hover, " ", limit->beaten);
    return region->advice ? text_append(hover, " ", region->advice) : hover;
}

static size_t count_drawn(const struct profile *profile)
{
    size_t count = 0;
    EACH (region, profile->regions)
        count += scene_draws(profile, region);
    EACH (region, profile->marked)
        count += region->flops_per_second > 0;
    return count;
}

/* A C++ name that is too long loses its scopes, template arguments and parameters first, since its
 * end tells more than its start. */
static const char *name_within(const struct region *region, size_t limit)
{
    g_autoptr(GString) own = g_string_new(nullptr);
    struct region renamed = *region;
    int depth = 0;

    if (text_width(words_region(region, G_MAXINT)) <= limit)
        return words_region(region, limit);
    for (const char *at = region->function; *at; at++) {
        depth += *at == '<' || *at == '(';
        if (depth == 0 && *at == ':')
            g_string_truncate(own, 0);
        else if (depth == 0)
            g_string_append_c(own, *at);
        depth -= depth > 0 && (*at == '>' || *at == ')');
    }
    renamed.function = own->len ? text_of(own->str) : region->function;
    return words_region(&renamed, limit);
}

static void label_dot(const struct gathering *gathering, const struct scene_profile *owner,
                      const struct region *region, const struct limit *limit, struct dot *dot)
{
    const char *name = gathering->ranks ? nullptr : owner->name;
    const bool alone = name && count_drawn(&owner->result->profile) == 1;
    const char *details = nullptr;

    dot->label = alone ? name : text_append(name, ": ", name_within(region, 48));
    dot->short_label = alone ? name : text_append(name, ": ", name_within(region, 22));
    if (region->threads > 1)
        details = text_count(region->threads, "thread");
    if (region->precision && limit_precision(region) != gathering->precision)
        details = text_append(details, ", ", region->precision);
    if (owner->result->profile.mismatch)
        details = text_append(details, ", ", "runs differed");
    if (limit->beaten) {
        details = text_append(details, ", ", "beats its limit");
        dot->short_label = text_format("%s (beats its limit)", dot->short_label);
    }
    if (details)
        dot->label = text_format("%s (%s)", dot->label, details);
}

static void show_levels(const struct region *region, const struct limit *limit, struct dot *dot)
{
    dot->colour = !limit->bound ? GREY : limit->is_compute ? INK : dots_level_colour(limit->level);
    for (enum level level = LEVEL_L1; level < LEVEL_COUNT; level++)
        if (level != limit->level)
            dot->other_levels[level] = intensity_of(region, &limit->levels[level]);
}

/* A marked region has its time from a clock, and a loop from samples. */
static bool is_rough(const struct profile *profile, const struct region *region, bool marked)
{
    return region->rough || profile->disturbed || (!marked && region->samples < 4 * FEWEST_SAMPLES);
}

static void add_region(struct gathering *gathering, const struct scene_profile *owner,
                       const struct region *region, bool marked)
{
    const struct limit limit = limit_of(owner->result, region);
    const enum level level = limit_level_drawn(&limit, gathering->scene->model);
    /* A compiler's clones and outlined OpenMP bodies are versions of the same function. */
    const char *identity =
        marked ? text_format("marked %s", region->function)
               : text_format("%.*s", (int)strcspn(region->function, "."), region->function);
    const size_t series = (size_t)(owner - gathering->scene->profiles.items);
    struct dot dot = { .subject = region,
                       .intensity = intensity_of(region, &limit.levels[level]),
                       .flops_per_second = region->flops_per_second,
                       .seconds = region->seconds,
                       .threads = region->threads,
                       .series = series,
                       .rough = is_rough(&owner->result->profile, region, marked),
                       .limit = limit.flops_per_second,
                       .identity = gathering->ranks ? nullptr : identity };

    label_dot(gathering, owner, region, &limit, &dot);
    if (dot.intensity.value == 0) {
        if (gathering->unplaced_count++ < MOST_NAMED)
            gathering->unplaced = text_append(gathering->unplaced, "; ", dot.short_label);
        return;
    }
    dot.hover = hover_of(owner, region, &limit, &dot, level);
    if (gathering->ranks) {
        /* Every rank's copy of a loop looks the same, and one label does for all. */
        const char *loop = words_region(region, 400);
        size_t number = GPOINTER_TO_UINT(g_hash_table_lookup(gathering->identities, loop));
        if (number > 0)
            dot.label = dot.short_label = nullptr;
        else
            number = g_hash_table_size(gathering->identities) + 1;
        g_hash_table_insert(gathering->identities, (void *)loop, GUINT_TO_POINTER(number));
        dots_style(&dot, number - 1);
    } else {
        dots_style(&dot, owner->name ? series : gathering->dots->count);
    }
    if (gathering->scene->model == MODEL_LEVELS)
        show_levels(region, &limit, &dot);
    *LIST_ADD(*gathering->dots) = dot;
}

static void add_profile(struct gathering *gathering, const struct scene_profile *owner)
{
    const struct profile *profile = &owner->result->profile;
    EACH (region, profile->regions) {
        if (scene_draws(profile, region))
            add_region(gathering, owner, region, false);
        else if (profile_is_hot(profile, region))
            gathering->without_flops++;
        else
            gathering->too_brief += region->flops > 0.05 * profile->flops;
    }
    EACH (region, profile->marked)
        if (region->flops_per_second > 0)
            add_region(gathering, owner, region, true);
}

void dots_add_loops(const struct scene *scene, enum precision precision, dot_list *dots,
                    struct chart *chart)
{
    g_autoptr(GHashTable) identities = g_hash_table_new(g_str_hash, g_str_equal);
    struct gathering gathering = { scene, precision,  scene_is_ranks(scene),
                                   dots,  identities, .unplaced = nullptr };

    EACH (owner, scene->profiles)
        add_profile(&gathering, owner);
    if (gathering.unplaced)
        chart_say(
            &chart->notes,
            text_format("Not drawn: %s%s (%s unknown).", gathering.unplaced,
                        gathering.unplaced_count > MOST_NAMED
                            ? text_format(" and %d more", gathering.unplaced_count - MOST_NAMED)
                            : "",
                        scene->model == MODEL_CLASSIC ? "DRAM traffic" : "bytes"));
    if (gathering.without_flops)
        chart_say(&chart->notes,
                  text_format("Not drawn: %s with no flops, or none that were counted.",
                              text_count(gathering.without_flops, "hot loop")));
    if (gathering.too_brief)
        chart_say(&chart->notes,
                  text_format("Not drawn, as too brief to time: %s with much of the work.",
                              text_count(gathering.too_brief, "loop")));
    if (gathering.ranks)
        chart_say(&chart->hints, "Each dot is one loop of one rank. The ranks on a node share its "
                                 "L3 and DRAM bandwidth.");
}
