#include "report/chart_headings.h"

#include "report/words.h"

static const char *title_of(const struct scene *scene)
{
    const struct scene_machine *first = scene->machines.items;
    const char *names = nullptr;

    if (scene->machines.count > 1) {
        EACH (machine, scene->machines)
            names =
                text_append(names, machine == first + scene->machines.count - 1 ? " and " : ", ",
                            machine->name);
        return text_format("Rooflines of %s", names);
    }
    const char *machine = first->name ? first->name : words_subject(first->result);
    if (scene_is_ranks(scene))
        return text_format("%s, %s, on %s", words_program(&scene->profiles.items->result->profile),
                           text_count((double)scene->profiles.count, "rank"), machine);
    if (scene->profiles.count == 1)
        return text_format("%s on %s", words_program(&scene->profiles.items->result->profile),
                           machine);
    return text_format("Roofline %s %s", first->result->source && !first->name ? "from" : "of",
                       machine);
}

/* Even a small chart must say which roofs were not measured, and which are for fewer threads. */
static void describe_machines(const struct scene *scene, const struct roofs *roofs,
                              struct chart *chart)
{
    const bool on_some_threads = scene_view(scene).threads > 0;
    const char *typed = nullptr;

    for (size_t i = 0; i < scene->machines.count; i++) {
        const struct scene_machine *machine = &scene->machines.items[i];
        const struct result *result = machine->result;
        if (text_equal(result->source, SOURCE_TYPED))
            typed = text_append(typed, ", ", machine->name);
        else if (machine->is_given)
            chart_say(scene_is_theoretical(machine) ? &chart->notes : &chart->hints,
                      text_format("%s: %s.", machine->name, result->source));
        else
            chart_say(on_some_threads ? &chart->notes : &chart->hints,
                      text_format("%s: %s, %s.", machine->name, words_subject(result),
                                  scene_conditions(&roofs[i])));
    }
    if (typed)
        chart_say(&chart->notes, text_format("Typed, not measured: %s.", typed));
    if (scene->result->points.count)
        chart_say(&chart->notes, text_format("The points are judged by the roofs of %s.",
                                             scene->machines.items->name));
}

void chart_headings(const struct scene *scene, const struct roofs *roofs, struct chart *chart)
{
    const bool alone = scene->machines.count == 1;
    const struct result *result = roofs->result;

    chart->title = title_of(scene);
    chart->subtitle = alone ? scene_conditions(roofs) : precision_names[roofs->precision];
    if (alone && scene->machines.items->is_given)
        chart->subtitle = text_format("%s; %s, not measured", chart->subtitle, result->source);
    else if (alone && result->version && result->date && !chart_is_small(chart))
        chart->subtitle =
            text_format("%s; burst figures, measured %.10s by roofline %s", chart->subtitle,
                        result->roofs_date ? result->roofs_date : result->date, result->version);
    if (!alone)
        describe_machines(scene, roofs, chart);
    else if (scene->model == MODEL_CLASSIC && result->version && !scene->machines.items->is_given &&
             result->costs.clock_hz == 0)
        chart_say(&chart->hints,
                  "This result lacks the ceiling with no ILP; a new measurement has it.");
}
