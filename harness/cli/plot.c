#include "cli/commands.h"
#include "cli/console.h"
#include "cli/figure.h"
#include "cli/shown.h"
#include "report/charts.h"
#include "report/fonts.h"
#include "report/gnuplot.h"
#include "report/layout.h"
#include "report/page.h"
#include "report/sections.h"
#include "report/svg.h"
#include "store/file.h"

enum { FORMAT_SCRIPT = FORMAT_PDF + 1, FORMAT_PAGE };
enum { LINES_ON_A_SCREEN = 24 };

static bool read_format(const char *path, int *format, struct error *err)
{
    static const char *const endings[] = { [FORMAT_SVG] = ".svg",   [FORMAT_PNG] = ".png",
                                           [FORMAT_PDF] = ".pdf",   [FORMAT_SCRIPT] = ".gp",
                                           [FORMAT_PAGE] = ".html", nullptr };
    if (!path)
        return BAD_INPUT(err, "name the chart's file with -o");
    *format = text_ending(endings, path);
    return *format >= 0 ||
           BAD_INPUT(err, "-o: '%s' must end in one of %s", path, text_join(endings));
}

/* What the user gave that goes only with the roofline chart; nullptr if nothing. */
static const char *needs_roofline(const struct options *options, const struct shown *shown)
{
    static const enum option only[] = { OPT_POINTS, OPT_BLANK,     OPT_MODEL,   OPT_ROOFS,
                                        OPT_PEAK,   OPT_BANDWIDTH, OPT_PRODUCT, OPT_NAME };
    for (size_t i = 0; i < G_N_ELEMENTS(only); i++)
        if (option_given(options, only[i]))
            return option_name(only[i]);
    return shown->files > 1 ? "a second result" : nullptr;
}

static bool read_scene(const struct options *options, struct shown *shown, struct error *err)
{
    struct scene *scene = &shown->scene;
    g_auto(GStrv) roofs = option_items(options, OPT_ROOFS);

    if (option_given(options, OPT_BLANK) && option_given(options, OPT_POINTS))
        return BAD_INPUT(err, "a blank chart has no points; give --blank or --points");
    if (!option_given(options, OPT_PRODUCT) &&
        !options_refuse(options, (const enum option[]){ OPT_SOCKETS, OPT_MEMORY, OPT_END },
                        "goes only with --product", err))
        return false;
    if (!shown_load(options, true, shown, err))
        return false;
    if (scene->machines.count > MOST_MACHINES)
        return BAD_INPUT(err,
                         "a chart has room for %d machines, not %zu; for more, use roofline "
                         "compare",
                         MOST_MACHINES, scene->machines.count);
    for (char **name = roofs; *name; name++)
        *LIST_ADD(scene->roofs) = text_of(*name);
    scene->blank = option_given(options, OPT_BLANK);
    scene->with_source = !option_given(options, OPT_NO_SOURCE);
    scene->is_asked_for = needs_roofline(options, shown) != nullptr;
    return true;
}

/* The one that --chart names, or else the result's first. */
static bool choose_chart(const struct options *options, const struct shown *shown,
                         const struct chart_kind **chosen, struct error *err)
{
    const char *name = option_text(options, OPT_CHART), *names = nullptr;
    const char *reason = needs_roofline(options, shown);

    if (reason && name && g_ascii_strcasecmp(name, "roofline") != 0)
        return BAD_INPUT(err, "--chart: %s goes only with the roofline chart", reason);
    name = reason ? "roofline" : name;
    for (const struct chart_kind *kind = chart_kinds; kind->name; kind++) {
        if (!chart_applies(kind, &shown->scene))
            continue;
        *chosen = kind;
        if (!name || g_ascii_strcasecmp(name, kind->name) == 0)
            return !kind->build ||
                   options_refuse(options,
                                  (const enum option[]){ OPT_PRECISION, OPT_THREADS, OPT_END },
                                  text_format("chooses the roofs of a roofline, and has no meaning "
                                              "for this %s chart",
                                              kind->name),
                                  err);
        names = text_append(names, ", ", kind->name);
    }
    return names ? BAD_INPUT(err, "--chart: the result has no '%s' chart, only %s", name, names)
                 : BAD_INPUT(err, "the result holds no measurement to draw");
}

static GString *render(const struct scene *scene, const struct chart_kind *kind,
                       struct chart_style figure, int format, struct error *err)
{
    AUTO_CHART chart = {};

    /* The page would only mention a mistake in the options, so its main chart is tried here. */
    if (!chart_build(kind, scene, figure, &chart, err))
        return nullptr;
    if (format == FORMAT_PNG || format == FORMAT_PDF)
        fonts_replace_missing(&chart);
    if (!layout_chart(&chart, err))
        return nullptr;
    if (format == FORMAT_PAGE)
        return page_of_scene(scene, kind->name, figure);
    EACH (sentence, chart.omitted)
        console_say("warning: %s", *sentence);
    if (format == FORMAT_SVG)
        return svg_file(&chart);
    if (format == FORMAT_SCRIPT)
        return script_of_chart(&chart, FORMAT_SVG);
    g_autoptr(GString) picture = g_string_new(nullptr);
    return gnuplot_draw(&chart, (enum chart_format)format, picture, err) ? g_steal_pointer(&picture)
                                                                         : nullptr;
}

static bool run(const struct options *options, enum status *, struct error *err)
{
    const char *path = option_text(options, OPT_OUTPUT);
    const struct chart_kind *kind = nullptr;
    AUTO_SHOWN shown = {};
    AUTO_DOCUMENT table = {};
    struct chart_style figure;
    int format;

    if (!read_format(path, &format, err) ||
        !figure_read(options, format == FORMAT_PDF, &figure, err) ||
        !read_scene(options, &shown, err) || !choose_chart(options, &shown, &kind, err))
        return false;
    g_autoptr(GString) bytes = render(&shown.scene, kind, figure, format, err);
    section_points(shown.scene.result, &table);
    EACH (warning, shown.scene.result->warnings)
        console_say("warning: %s", *warning);
    if (!bytes || !file_write(path, bytes->str, bytes->len, true, err) ||
        !console_print(&table, err))
        return false;
    /* The top of a class's table has scrolled away by now. */
    const char *doubt = section_points_doubt(shown.scene.result);
    if (doubt && shown.scene.result->points.count > LINES_ON_A_SCREEN)
        console_say("warning: %s", doubt);
    return true;
}

const struct command command_plot = {
    .name = "plot",
    .operands = "RESULT... -o FILE",
    .summary = "Draw results as .svg, .png, .pdf, .html or a gnuplot script (.gp)",
    .example = "roofline plot results/node1 --size 9x6cm --roofs DRAM,compute -o figure.pdf",
    .accepted = (const enum option[]){ OPT_OUTPUT, OPT_CHART, OPT_MODEL, SHOWN_OPTIONS, OPT_PRODUCT,
                                       OPT_SOCKETS, OPT_MEMORY, OPT_NAME, OPT_ROOFS, OPT_BLANK,
                                       FIGURE_OPTIONS, OPT_NO_SOURCE, OPT_END },
    .help = { [OPT_OUTPUT] = "The file to write, which replaces any of that name",
              [OPT_PRODUCT] = "Draw the peaks of a processor, such as 'EPYC 9755'",
              SHOWN_HELP },
    .run = run,
};
