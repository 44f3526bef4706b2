#include "report/charts.h"

#include "analysis/fleet.h"
#include "model/text.h"
#include "report/chart_roofline.h"

static bool has_verdict(const struct result *result)
{
    return result->claim.seconds > 0 && result->claim.kind != CLAIM_DATASHEET;
}

static bool has_clock(const struct result *result) { return result->clock.count > 0; }

static bool has_sweep(const struct result *result) { return result->sweep.count > 0; }

static bool has_estimate(const struct result *result) { return result->estimate.batch > 0; }

static bool has_ratios(const struct result *result) { return result->ratios.count > 0; }

static bool has_estimated_roofs(const struct result *result)
{
    return has_estimate(result) && result->estimate.bytes_per_second > 0;
}

static bool has_roofs(const struct result *result)
{
    return !has_estimate(result) && roofs_are_the_point(result);
}

const struct chart_kind chart_kinds[] = {
    { "claim", has_verdict, chart_claim, "verify" },
    { "clock", has_clock, chart_clock, "verify clock" },
    { "sweep", has_sweep, chart_sweep, "sweep" },
    { "scaling", has_sweep, chart_scaling, "sweep" },
    { "estimate", has_estimate, chart_estimate, "estimate" },
    { "compare", has_ratios, chart_pair, "compare" },
    { "fleet", fleet_has_judged_host, chart_fleet, "compare" },
    { "roofline", has_estimated_roofs, chart_estimate_roofline, "estimate" },
    { "roofline", has_roofs, nullptr, "measure sweep profile compare" },
    { .name = nullptr },
};

text_list chart_files_of(const char *command)
{
    text_list files = {};
    for (const struct chart_kind *kind = chart_kinds; kind->name; kind++) {
        g_auto(GStrv) commands = g_strsplit(kind->commands, " ", 0);
        if (g_strv_contains((const char *const *)commands, command))
            *LIST_ADD(files) = text_format("%s.svg", kind->name);
    }
    return files;
}

bool chart_applies(const struct chart_kind *kind, const struct scene *scene)
{
    return scene->is_asked_for && text_equal(kind->name, "roofline") ? !kind->build
                                                                     : kind->applies(scene->result);
}

bool chart_build(const struct chart_kind *kind, const struct scene *scene,
                 struct chart_style figure, struct chart *chart, struct error *err)
{
    chart->figure = figure;
    if (!(kind->build ? kind->build(scene->result, scene->view, chart, err)
                      : chart_roofline(scene, nullptr, chart, err)))
        return false;
    EACH (machine, scene->machines)
        if (machine->result->machine.simulated)
            chart_say(&chart->notes, "These figures come from a simulated machine.");
    chart->title = figure.title ? figure.title : chart->title;
    chart->subtitle = figure.subtitle ? figure.subtitle : chart->subtitle;
    return true;
}
