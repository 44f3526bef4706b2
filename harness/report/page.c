#include "report/page.h"

#include "report/charts.h"
#include "report/layout.h"
#include "report/page_code.h"
#include "report/page_text.h"
#include "report/page_views.h"
#include "report/sections.h"
#include "report/svg.h"
#include "report/words.h"

static const char page_style[] = {
#embed "page.css" suffix(, 0)
};
static const char page_script[] = {
#embed "page.js" suffix(, 0)
};

/* Each chart is drawn twice, and page.css shows the one that suits the window. */
static const struct canvas WIDE = { .width = 1120, .height = 540, .grows = true },
                           LOW = { .width = 1120, .height = 360, .grows = true },
                           NARROW = { .width = 460, .height = 420, .grows = true };

struct page {
    struct html html;
    const struct scene *scene;
    const char *main_chart;
    struct chart_style figure;
    struct user_point *points; /* a copy of the result's, which each view judges anew */
};

/* The parts of the page that the switches replace. */
struct parts {
    GString *head, *chart, *points;
};

static bool put_chart(struct page *page, const struct chart_kind *kind, const struct scene *scene,
                      struct error *err)
{
    const struct chart_style own =
        text_equal(kind->name, page->main_chart) ? page->figure : (struct chart_style){};
    /* A verdict's charts are low, so that it prints on two sheets. */
    const struct canvas wide = own.is_sized                       ? own.canvas
                               : scene->result->claim.seconds > 0 ? LOW
                                                                  : WIDE;
    for (int narrow = 0; narrow <= 1; narrow++) {
        AUTO_CHART chart = {};
        struct chart_style figure = own;
        figure.canvas = narrow ? NARROW : wide;
        if (!chart_build(kind, scene, figure, &chart, err) || !layout_chart(&chart, err))
            return false;
        html_put(&page->html, "<div class=%s>", narrow ? "narrow" : "wide");
        svg_put_in_page(page->html.out, &chart, page->html.keys);
        html_put(&page->html, "</div>\n");
    }
    return true;
}

static void put_notices(struct page *page, const struct scene *scene)
{
    const char *doubt = section_points_doubt(scene->result);
    if (doubt)
        html_put(&page->html, "<p class=warning>%s</p>\n", doubt);
    EACH (warning, scene->result->warnings)
        html_put(&page->html, "<p class=warning>%s</p>\n", *warning);
    if (page_has_code(scene))
        html_put(&page->html,
                 "<p class=warning>This page holds parts of the program's source code and "
                 "assembly. To send it on without them, make it with <code>roofline plot "
                 "--no-source</code>.</p>\n");
}

static void put_head(struct page *page, const struct scene *scene)
{
    AUTO_DOCUMENT document = {};
    html_put_blocks(&page->html, &document, 0, page_text(scene, false, &document));
    put_notices(page, scene);
}

static void put_points(struct page *page, const struct scene *scene)
{
    AUTO_DOCUMENT document = {};
    section_points(scene->result, &document);
    html_put_blocks(&page->html, &document, 0, document.blocks.count);
}

/* Fails if a machine or a point lacks the roofs of that view. */
static bool write_view(struct page *page, const struct chart_kind *roofline,
                       const struct page_view *view, const struct parts *parts, struct error *err)
{
    GString *out = page->html.out;
    struct result judged = *page->scene->result;
    struct scene scene = *page->scene;

    scene.result = &judged;
    scene.view = view->view;
    scene.model = view->model;
    judged.points.items = page->points;
    judged.warnings = (text_list){};
    EACH (warning, page->scene->result->warnings)
        *LIST_ADD(judged.warnings) = *warning;

    page->html.out = parts->chart;
    const bool ok = headroom_judge_points(&judged, view->view, view->model, err) &&
                    put_chart(page, roofline, &scene, err);
    if (ok) {
        page->html.out = parts->head;
        put_head(page, &scene);
        page->html.out = parts->points;
        put_points(page, &scene);
    }
    page->html.out = out;
    g_free(judged.warnings.items);
    return ok;
}

static void put_part(struct page *page, const char *name, const GString *part)
{
    html_put(&page->html, "<div data-part=%s>", name);
    g_string_append_len(page->html.out, part->str, (gssize)part->len);
    html_put(&page->html, "</div>\n");
}

/* The first view's parts go into `shown`. Every view gets a template, with its parts unless they
 * are the shown ones. */
static void write_views(struct page *page, const struct chart_kind *roofline,
                        const struct parts *shown)
{
    bool left_out;
    const view_list views = page_views(page->scene, &left_out);
    struct error why;

    EACH (view, views) {
        g_autoptr(GString) head = g_string_new(nullptr), chart = g_string_new(nullptr),
                           points = g_string_new(nullptr);
        const bool is_shown = view == views.items;
        if (!write_view(page, roofline, view,
                        is_shown ? shown : &(struct parts){ head, chart, points }, &why)) {
            if (is_shown)
                break;
            continue;
        }
        html_put(&page->html,
                 "<template data-model=\"%s\" data-precision=\"%s\" data-threads=\"%s\">",
                 model_names[view->model], precision_names[view->view.precision], view->threads);
        if (!is_shown) {
            put_part(page, "head", head);
            put_part(page, "chart", chart);
            put_part(page, "points", points);
        }
        html_put(&page->html, "</template>\n");
    }
    if (left_out)
        html_put(&page->html, "<p class=screen>To keep this page small, its switches offer only "
                              "some views. <code>roofline plot</code> draws any other, with "
                              "--model, --precision and --threads.</p>\n");
    g_free(views.items);
}

static void put_charts(struct page *page, const GString *roofline)
{
    for (const struct chart_kind *kind = chart_kinds; kind->name; kind++) {
        struct error why;
        if (!chart_applies(kind, page->scene))
            continue;
        html_put(&page->html, "<figure>");
        if (!kind->build && roofline->len) {
            html_put(&page->html, "<form id=controls class=screen autocomplete=off></form>");
            put_part(page, "chart", roofline);
        } else if (!put_chart(page, kind, page->scene, &why)) {
            html_put(&page->html, "<p class=warning>No chart: %s</p>", why.message);
        }
        html_put(&page->html, "</figure>\n");
    }
}

/* What tells this page from the others in a row of tabs. */
static const char *title_of(const struct page *page, const struct document *text)
{
    const struct result *result = page->scene->result;
    const char *title = page->figure.title && *page->figure.title ? page->figure.title : nullptr;

    if (!title && result->points.count)
        title =
            text_format("%s on the roofline of %s",
                        text_count((double)result->points.count, "point"), words_subject(result));
    EACH (block, text->blocks)
        if (!title && block->kind == BLOCK_LEAD)
            title = block->text;
    if (result->machine.host)
        title = text_append(title, " — ", result->machine.host);
    return result->date ? text_append(title, ", ", result->date) : title ? title : "roofline";
}

static void put_body(struct page *page, const struct document *text, size_t before_charts)
{
    g_autoptr(GString) head = g_string_new(nullptr), chart = g_string_new(nullptr),
                       points = g_string_new(nullptr), templates = g_string_new(nullptr);
    GString *out = page->html.out;
    AUTO_DOCUMENT appendix = {};

    page->html.out = templates;
    for (const struct chart_kind *kind = chart_kinds; kind->name; kind++)
        if (!kind->build && chart_applies(kind, page->scene))
            write_views(page, kind, &(struct parts){ head, chart, points });
    page->html.out = out;

    if (head->len) {
        put_part(page, "head", head);
    } else {
        html_put_blocks(&page->html, text, 0, before_charts);
        put_notices(page, page->scene);
    }
    put_charts(page, chart);
    html_put(&page->html,
             "<p id=search hidden><label>Find <input type=search autocomplete=off "
             "placeholder=\"a name, a file or a host\"></label> <output></output> "
             "<button type=button class=screen></button></p>\n"
             "<noscript><style>.more { display: table-row !important }</style></noscript>\n");
    put_part(page, "points", points);
    html_put_blocks(&page->html, text, before_charts, text->blocks.count);
    page_put_code(&page->html, page->scene);
    page_text_appendix(page->scene, &appendix);
    html_put_blocks(&page->html, &appendix, 0, appendix.blocks.count);
    g_string_append_len(out, templates->str, (gssize)templates->len);
}

GString *page_of_scene(const struct scene *scene, const char *main_chart, struct chart_style figure)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(nullptr, nullptr);
    g_autofree struct user_point *points = g_new(struct user_point, scene->result->points.count);
    struct page page = { { g_string_new(nullptr), keys }, scene, main_chart, figure, points };
    AUTO_DOCUMENT text = {};
    const size_t before_charts = page_text(scene, true, &text);

    for (size_t i = 0; i < scene->result->points.count; i++)
        points[i] = scene->result->points.items[i];
    html_put(&page.html,
             "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
             "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
             "<title>%s</title>\n",
             title_of(&page, &text));
    g_string_append_printf(page.html.out, "<style>\n%s</style>\n<body>\n", page_style);
    put_body(&page, &text, before_charts);
    g_string_append_printf(
        page.html.out, "<div id=tip role=tooltip hidden></div>\n<script>\n%s</script>\n</html>\n",
        page_script);
    return page.html.out;
}
