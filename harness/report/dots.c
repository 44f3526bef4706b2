#include "report/dots.h"

#include "model/stats.h"
#include "model/units.h"
#include "report/words.h"

#include <string.h>

void dots_style(struct dot *dot, size_t nth)
{
    /* Blue comes last, as it is the colour of the DRAM roof. A cross is for a queried point. */
    dot->colour = chart_colour(nth + 1);
    dot->marker = (enum marker)((nth + nth / 12) % MARKER_CROSS);
}

const char *dots_level_colour(enum level level)
{
    static const char *const colours[LEVEL_COUNT] = { PURPLE, ORANGE, GREEN, BLUE };
    return colours[level];
}

static void add_mixed(const struct result *result, dot_list *dots)
{
    bool named = false;
    EACH (row, result->sweep) {
        if (row->series != SERIES_MIXED || row->flops_per_second == 0)
            continue;
        *LIST_ADD(*dots) = (struct dot){
            .label = row->run.reason ? "disturbed"
                     : named         ? nullptr
                                     : "mixed kernel, from DRAM",
            .hover = text_format("Mixed kernel: %s GFLOP/s, %s%% of its roof.",
                                 words_giga(row->flops_per_second, &row->run),
                                 words_percent(row->flops_per_second, row->roof_flops_per_second)),
            .subject = row,
            .intensity.value = row->intensity,
            .flops_per_second = row->flops_per_second,
            .threads = row->run.threads,
            .colour = RED
        };
        named = named || !row->run.reason;
    }
}

/* The length of the folders that all the points' files are in. */
static size_t common_folders(const struct result *result)
{
    const char *first = result->points.count ? result->points.items->file : nullptr;
    size_t length = first ? strlen(first) : 0;
    EACH (point, result->points)
        while (length > 0 && (first[length - 1] != '/' || !point->file ||
                              strncmp(first, point->file, length) != 0))
            length--;
    return length;
}

/* A file's name without the start and the end that it shares with the class's other files, such
 * as the course's name. What is left is usually the student's. */
struct own_parts {
    size_t start, end;
};

static bool is_break(char c) { return strchr("/_- .", c) != nullptr; }

static struct own_parts find_own_parts(const struct result *result)
{
    const char *first = result->points.items->file;
    const size_t length = first ? strlen(first) : 0;
    struct own_parts shared = { length, length };

    EACH (point, result->points) {
        const char *file = point->file ? point->file : "";
        const size_t own = strlen(file);
        size_t start = 0, end = 0;
        if (!first || (point > result->points.items && point[-1].file == point->file))
            continue;
        while (start < shared.start && file[start] == first[start])
            start++;
        while (end < MIN(shared.end, own) && file[own - 1 - end] == first[length - 1 - end])
            end++;
        shared = (struct own_parts){ start, end };
    }
    while (shared.start > 0 && !is_break(first[shared.start - 1]))
        shared.start--;
    while (shared.end > 0 && !is_break(first[length - shared.end]))
        shared.end--;
    return shared;
}

/* What tells a point's file from the others: its whole name if that is short. */
static const char *file_label(const char *file, size_t folders, struct own_parts shared)
{
    enum { LONGEST = 24 };
    const size_t length = strlen(file);
    if (length - folders <= LONGEST || shared.start + shared.end >= length)
        return text_shorten(file + folders, LONGEST);
    return text_shorten(
        text_format("%.*s", (int)(length - shared.start - shared.end), file + shared.start),
        LONGEST);
}

static const char *hover_of(const struct user_point *point, const char *file)
{
    return text_format(
        "%s (%s): %s GFLOP/s at %s flops/byte%s%s.", point->name, file,
        words_giga(point->flops_per_second, nullptr), units_figure(point->intensity),
        point->roof ? "; " : "",
        point->roof ? words_headroom(point->fraction, point->roof, words_stated(point)) : "");
}

/* The rates and intensities that are within ten times those of nine points in ten. */
struct crowd {
    double least_intensity, most_intensity, least_rate;
};

static struct crowd find_crowd(const struct result *result)
{
    const size_t count = result->points.count;
    const double tail = count < 20 ? 0 : 0.05;
    real_list x = {}, y = {};

    EACH (point, result->points) {
        *LIST_ADD(x) = point->intensity;
        *LIST_ADD(y) = point->flops_per_second;
    }
    const struct crowd crowd = { stats_quantile(x.items, count, tail) / 10,
                                 stats_quantile(x.items, count, 1 - tail) * 10,
                                 stats_quantile(y.items, count, tail) / 10 };
    g_free(x.items);
    g_free(y.items);
    return crowd;
}

static bool is_stray(const struct crowd *crowd, const struct user_point *point)
{
    return point->intensity < crowd->least_intensity || point->intensity > crowd->most_intensity ||
           point->flops_per_second < crowd->least_rate;
}

/* A class's files hold the same few kernels many times over. Then a colour is a name, and only the
 * first of each has a label; so has every point that is queried or far from the rest. */
static void add_users_points(const struct result *result, dot_list *dots)
{
    enum { FEW = 16, MOST_LABELS = 60, SURELY_NAMED = 6 };
    g_autoptr(GHashTable) series = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) named = g_hash_table_new(nullptr, nullptr);
    const bool crowded = result->points.count > FEW;
    const bool one_file =
        result->points.items->file == result->points.items[result->points.count - 1].file;
    const size_t folders = common_folders(result);
    const struct own_parts shared = find_own_parts(result);
    const struct crowd crowd = find_crowd(result);
    int labels[2] = {}; /* of ordinary points, and of odd ones */

    EACH (point, result->points) {
        void *key = (void *)(crowded ? text_key(point->name) : point->file);
        const bool is_new = !g_hash_table_contains(series, key);
        const char *file = point->file ? point->file : "";
        struct dot *dot = LIST_ADD(*dots);

        if (is_new)
            g_hash_table_insert(series, key, GUINT_TO_POINTER(g_hash_table_size(series)));
        *dot = (struct dot){ .hover = hover_of(point, file + folders),
                             .subject = point,
                             .intensity.value = point->intensity,
                             .flops_per_second = point->flops_per_second,
                             .threads = point->threads,
                             .queried = point->above_roofs,
                             .is_stray = is_stray(&crowd, point) };
        const bool odd = dot->queried || dot->is_stray;
        dots_style(dot, GPOINTER_TO_UINT(g_hash_table_lookup(series, key)));
        dot->shares_label = crowded && !odd && !g_hash_table_add(named, key);
        dot->lacks_label = !dot->shares_label && labels[odd]++ >= MOST_LABELS;
        if (dot->shares_label || dot->lacks_label)
            continue;
        dot->must_be_named = labels[odd] <= SURELY_NAMED;
        dot->label = dot->short_label = text_shorten(point->name, 48);
        if (crowded && !odd)
            continue;
        dot->label = text_format("%s%s", dot->label, words_stated(point));
        if (!one_file)
            dot->short_label = dot->label =
                text_format("%s (%s)", dot->label, file_label(file, folders, shared));
        if (dot->queried)
            dot->label = text_format("%s: %s GFLOP/s?", dot->label,
                                     words_giga(point->flops_per_second, nullptr));
    }
}

void dots_add_points(const struct result *result, dot_list *dots)
{
    add_mixed(result, dots);
    if (result->points.count)
        add_users_points(result, dots);
}
