#include "report/scene.h"

#include "report/words.h"

#include <string.h>

struct scene scene_of_result(const struct result *result)
{
    struct scene scene = { .result = result,
                           .view = VIEW_DEFAULT,
                           .model = limit_default_model(&result->profile) };
    LIST_ADD(scene.machines)->result = result;
    if (result->profile.program)
        LIST_ADD(scene.profiles)->result = result;
    return scene;
}

bool scene_is_theoretical(const struct scene_machine *machine)
{
    return machine->is_given && machine->result->peak.count;
}

bool scene_is_ranks(const struct scene *scene)
{
    g_autoptr(GHashTable) ranks = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (each, scene->profiles) {
        const char *rank = each->result->profile.rank;
        if (!rank || !g_hash_table_add(ranks, (void *)rank))
            return false;
    }
    return scene->profiles.count > 1;
}

bool scene_has_traffic(const struct scene *scene)
{
    EACH (each, scene->profiles)
        if (limit_default_model(&each->result->profile) == MODEL_LEVELS)
            return true;
    return false;
}

bool scene_draws(const struct profile *profile, const struct region *region)
{
    return region->flops_per_second > 0 && profile_is_hot(profile, region);
}

/* Each count goes up for code of that kind, and down for other code. */
struct votes {
    int fp32, one_thread;
};

static void vote(struct votes *votes, bool fp32, int threads)
{
    votes->fp32 += fp32 ? 1 : -1;
    votes->one_thread += threads == 1 ? 1 : -1;
}

static struct votes count_votes(const struct scene *scene)
{
    struct votes code = {}, points = {};
    bool all_say_precision = true, all_say_threads = true;

    EACH (each, scene->profiles) {
        const struct profile *profile = &each->result->profile;
        EACH (region, profile->regions)
            if (scene_draws(profile, region))
                vote(&code, limit_precision(region) == FP32, region->threads);
        EACH (region, profile->marked)
            code.one_thread += region->threads == 1 ? 1 : -1;
    }
    EACH (row, scene->result->sweep)
        if (row->series == SERIES_MIXED)
            vote(&code, false, row->run.threads);
    EACH (point, scene->result->points) {
        vote(&points, text_equal(point->precision, "fp32"), point->threads);
        all_say_precision &= point->precision != nullptr;
        all_say_threads &= point->threads > 0;
    }
    /* Points have a say only if all of them speak, or one file would move another's roofs. */
    code.fp32 += all_say_precision ? points.fp32 : 0;
    code.one_thread += all_say_threads ? points.one_thread : 0;
    return code;
}

static bool has_roofs(const struct scene *scene, int precision, int threads)
{
    return roofs_select(scene->machines.items->result,
                        (struct view){ .precision = precision, .threads = threads },
                        &(struct roofs){}, &(struct error){});
}

struct view scene_view(const struct scene *scene)
{
    const struct votes votes = count_votes(scene);
    struct view view = scene->view;

    if (view.threads == 0 && votes.one_thread > 0 && has_roofs(scene, view.precision, 1))
        view.threads = 1;
    if (view.precision < 0 && votes.fp32 > 0 && has_roofs(scene, FP32, view.threads))
        view.precision = FP32;
    return view;
}

/* The last `parts` parts of a result's path, without result.json or the ending .json. */
static const char *end_of_path(const char *path, int parts)
{
    g_autofree char *whole = g_canonicalize_filename(path, nullptr);
    if (g_str_has_suffix(whole, "/result.json"))
        *strrchr(whole, '/') = '\0';
    if (g_str_has_suffix(whole, ".json"))
        *strrchr(whole, '.') = '\0';
    const char *start = whole + strlen(whole);
    while (start > whole && (start[-1] != '/' || --parts > 0))
        start--;
    return text_of(start);
}

void scene_name_paths(const char **paths, size_t count)
{
    enum { MOST_PARTS = 4 };
    int parts = 1;

    for (; parts <= MOST_PARTS; parts++) {
        g_autoptr(GHashTable) names = g_hash_table_new(nullptr, nullptr);
        for (size_t i = 0; i < count; i++)
            g_hash_table_add(names, (void *)end_of_path(paths[i], parts));
        if (g_hash_table_size(names) == count)
            break;
    }
    for (size_t i = 0; i < count; i++)
        paths[i] = parts <= MOST_PARTS ? end_of_path(paths[i], parts)
                                       : text_format("%s (%zu)", end_of_path(paths[i], 1), i + 1);
}

const char *scene_conditions(const struct roofs *roofs)
{
    const char *precision = precision_names[roofs->precision];
    return roofs->team->threads ? text_format("%s on %s", precision, words_team(roofs->team))
                                : precision;
}

void scene_free(struct scene *scene)
{
    g_free(scene->machines.items);
    g_free(scene->profiles.items);
    g_free(scene->roofs.items);
    *scene = (struct scene){};
}
