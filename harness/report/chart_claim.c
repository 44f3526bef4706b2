/* A waterfall from the claim to the measurement. */
#include "report/charts.h"
#include "report/claim_words.h"
#include "report/words.h"

#include <math.h>

static void add_bar(struct panel *panel, const char *name, double from, double to,
                    const char *colour, const char *label)
{
    const double x = (double)panel->x.tics.count;
    *LIST_ADD(panel->x.tics) = (struct tic){ x, name };
    CHART_ADD(panel,
              ((struct shape){ .kind = SHAPE_BAR,
                               .colour = colour,
                               .label = label,
                               .hover = text_format("%s: %s", name, label) }),
              { x - 0.32, from / 1e9 }, { x + 0.32, to / 1e9 });
    if (x > 0) {
        const double level = (from > 0 ? from : to) / 1e9;
        CHART_ADD(panel, ((struct shape){ .colour = GREY, .size = 1 }), { x - 0.68, level },
                  { fabs(to / from - 1) < 1e-3 ? x + 0.32 : x - 0.32, level });
    }
    panel->x.high = x + 0.6;
    panel->y.high = fmax(panel->y.high, 1.15 * to / 1e9);
}

bool chart_claim(const struct result *result, struct view, struct chart *chart, struct error *)
{
    const struct claim *claim = &result->claim;
    struct panel *panel = LIST_ADD(chart->panels);
    double level = claim->claimed;

    chart->title = claim_words_verdict(claim);
    chart->subtitle = words_machine(&result->machine);
    if (claim->likely_cause)
        *LIST_ADD(chart->notes) = text_format("Likely cause: %s", claim->likely_cause);
    if (claim->reason)
        *LIST_ADD(chart->notes) = text_format("No verdict: %s", claim->reason);
    panel->x = (struct axis){ .low = -0.6 };
    panel->y = (struct axis){ .title = claim_words_giga_unit(claim) };

    add_bar(panel, "claimed", 0, level, GREY, words_giga(level, nullptr));
    EACH (factor, claim->factors) {
        add_bar(panel, factor->name, level, level * factor->ratio,
                factor->ratio < 0.9995 ? RED : GREEN, text_format("× %.3f", factor->ratio));
        level *= factor->ratio;
    }
    add_bar(panel, "measured", 0, claim->measured, BLUE, words_giga(claim->measured, nullptr));
    return true;
}
