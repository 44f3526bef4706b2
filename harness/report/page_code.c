#include "report/page_code.h"

#include "report/svg.h"
#include "report/words.h"

static bool has_listing(const struct region *region)
{
    return region->source.count || region->assembly.count;
}

bool page_has_code(const struct scene *scene)
{
    EACH (each, scene->profiles)
        EACH (region, each->result->profile.regions)
            if (scene->with_source && has_listing(region))
                return true;
    return false;
}

/* Starts a row with its samples, over a bar that shows their share of the loop's. */
static void start_row(struct html *html, const struct region *region, int samples)
{
    if (samples <= 0)
        html_put(html, "\n<tr><td>");
    else
        html_put(html, "\n<tr><td class=samples style=\"--share:%.0f%%\">%d",
                 100.0 * samples / MAX(region->samples, samples), samples);
}

static void put_source(struct html *html, const struct region *region)
{
    html_put(html, "<table class=code><thead><tr><th>Samples<th>Line<th>Source<tbody>");
    EACH (line, region->source) {
        if (line > region->source.items && line->line != line[-1].line + 1)
            html_put(html, "\n<tr><td><td>⋮<td>");
        start_row(html, region, line->samples);
        html_put(html, "<td>%d<td>%s</td>", line->line, line->text);
    }
    html_put(html, "</table>\n");
}

static void put_assembly(struct html *html, const struct region *region)
{
    html_put(html,
             "<table class=code><thead><tr><th>Samples<th>Line<th>Address<th>Instruction<tbody>");
    EACH (line, region->assembly) {
        start_row(html, region, line->samples);
        html_put(html, "<td>%s<td>%s<td>%s</td>", line->line ? text_format("%d", line->line) : "",
                 line->address, line->text);
    }
    html_put(html, "</table>\n");
}

static void put_listing(struct html *html, const struct scene_profile *owner,
                        const struct region *region)
{
    html_put(html, "<details open><summary>%s: %s, %.0f%% of the time</summary>",
             text_append(owner->name, ": ", words_region(region, G_MAXINT)),
             text_count(region->samples, "sample"),
             100 * profile_share(&owner->result->profile, region));
    if (region->source.count == 0)
        html_put(html, "<p>Its source was not saved. That needs a build with -g, and the source "
                       "file as it was then.</p>");
    html_put(html, "<div class=listing>");
    if (region->source.count)
        put_source(html, region);
    if (region->assembly.count)
        put_assembly(html, region);
    html_put(html, "</div></details>\n");
}

void page_put_code(struct html *html, const struct scene *scene)
{
    /* Ranks run the same code, so each loop is listed for the first rank that has it. */
    g_autoptr(GHashTable) listed = g_hash_table_new(nullptr, nullptr);
    const bool ranks = scene_is_ranks(scene);

    if (!page_has_code(scene))
        return;
    html_put(html, "<h2>Source and assembly</h2>\n<p>A sample is one look at where the program "
                   "was. It often falls on the instruction after the slow one.</p>\n");
    EACH (owner, scene->profiles)
        EACH (region, owner->result->profile.regions)
            if (has_listing(region) &&
                (!ranks || g_hash_table_add(listed, (void *)words_region(region, G_MAXINT))))
                put_listing(html, owner, region);
}
