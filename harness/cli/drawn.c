#include "cli/drawn.h"

#include "cli/console.h"
#include "report/charts.h"
#include "report/layout.h"
#include "report/page.h"
#include "report/svg.h"

static bool save_chart(const struct chart_kind *kind, const struct scene *scene,
                       const struct folder *folder, const char *name, struct error *err)
{
    AUTO_CHART chart = {};
    if (!chart_build(kind, scene, (struct chart_style){ .canvas = CANVAS_SLIDE }, &chart, err) ||
        !layout_chart(&chart, err))
        return false;
    g_autoptr(GString) picture = svg_file(&chart);
    return folder_save(folder, name, picture, err);
}

const char *drawn_save(const struct result *result, const struct folder *folder, bool with_source)
{
    AUTO_SCENE scene = scene_of_result(result);
    const char *saved = "result.json";
    struct error why;

    scene.with_source = with_source;
    for (const struct chart_kind *kind = chart_kinds; kind->name; kind++) {
        const char *name = text_format("%s.svg", kind->name);
        if (!chart_applies(kind, &scene))
            continue;
        if (save_chart(kind, &scene, folder, name, &why))
            saved = text_append(saved, ", ", name);
        else
            console_say("warning: %s was not saved: %s", name, why.message);
    }
    g_autoptr(GString) page = page_of_scene(&scene, nullptr, (struct chart_style){});
    if (folder_save(folder, "report.html", page, &why))
        return text_append(saved, ", ", "report.html");
    console_say("warning: report.html was not saved: %s", why.message);
    return saved;
}
