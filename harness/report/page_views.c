#include "report/page_views.h"

#include "report/words.h"

/* Each view holds every dot and every point's row, so a page with many of those has fewer. A loop,
 * with its marks and its advice, weighs as much as several points. */
enum { MOST_TEAMS = 8, MOST_DOTS_IN_ALL_VIEWS = 40000, LOOP_WEIGHT = 8 };

static bool is_listed(const view_list *views, const struct page_view *view)
{
    EACH (other, *views)
        if (other->view.precision == view->view.precision && other->threads == view->threads)
            return true;
    return false;
}

static void offer(const struct scene *scene, struct view view, view_list *views)
{
    const struct result *first = scene->machines.items->result;
    struct roofs roofs;

    if (!roofs_select(first, view, &roofs, &(struct error){}) ||
        (views->count && !roofs.compute &&
         (first->compute.count || roofs.precision != (enum precision)views->items->view.precision)))
        return;
    view.precision = (int)roofs.precision;
    const struct page_view found = { view, scene->model,
                                     scene->machines.count > 1 && view.threads == 0
                                         ? text_of("all cores")
                                         : text_of(words_team(roofs.team)) };
    if (!is_listed(views, &found))
        *LIST_ADD(*views) = found;
}

/* Several machines have only one core and all their cores in common. */
static int_list thread_counts(const struct scene *scene, bool *left_out)
{
    const team_rows teams = roofs_teams(scene->machines.items->result);
    const size_t step = (teams.count + MOST_TEAMS - 1) / MOST_TEAMS;
    int_list counts = {};

    *LIST_ADD(counts) = 0;
    for (size_t i = 0; scene->machines.count == 1 && i < teams.count; i += step)
        *LIST_ADD(counts) = teams.items[teams.count - 1 - i]->threads;
    *LIST_ADD(counts) = 1;
    *left_out = scene->machines.count == 1 && step > 1;
    g_free(teams.items);
    return counts;
}

/* Loops need their traffic for the models that count it. Points and roofs suit any model, but the
 * levels model would show them nothing new. */
static bool suits(const struct scene *scene, enum model model)
{
    if (scene->profiles.count)
        return scene_has_traffic(scene);
    return model != MODEL_LEVELS && scene->machines.count == 1 && !scene->result->source;
}

/* If the list must be cut short, loops should keep their models, and points their precisions and
 * threads. So for a profile, the first view's other models come straight after it. */
static void add_other_models(const struct scene *scene, view_list *views)
{
    view_list all = {}, later = {};

    EACH (view, *views) {
        *LIST_ADD(all) = *view;
        view_list *list = scene->profiles.count && view == views->items ? &all : &later;
        for (enum model model = MODEL_LEVELS; model <= MODEL_CACHE_AWARE; model++)
            if (model != scene->model && suits(scene, model))
                *LIST_ADD(*list) = (struct page_view){ view->view, model, view->threads };
    }
    EACH (view, later)
        *LIST_ADD(all) = *view;
    g_free(later.items);
    g_free(views->items);
    *views = all;
}

view_list page_views(const struct scene *scene, bool *left_out)
{
    const struct view own = scene_view(scene);
    const int_list counts = thread_counts(scene, left_out);
    size_t dots = 1 + scene->result->points.count;
    view_list views = {};

    EACH (each, scene->profiles)
        EACH (region, each->result->profile.regions)
            dots += scene_draws(&each->result->profile, region) ? LOOP_WEIGHT : 0;
    const size_t most = MAX((MOST_DOTS_IN_ALL_VIEWS + dots / 2) / dots, 1);

    offer(scene, own, &views);
    for (size_t i = 0; views.count && i <= counts.count; i++)
        for (int precision = 0; precision < PRECISION_COUNT; precision++)
            offer(scene, (struct view){ precision, i ? counts.items[i - 1] : own.threads }, &views);
    add_other_models(scene, &views);
    *left_out = *left_out || views.count > most;
    views.count = MIN(views.count, most);
    g_free(counts.items);
    return views;
}
