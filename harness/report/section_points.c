/* The table of users' points. */
#include "model/units.h"
#include "report/sections.h"
#include "report/words.h"

/* A point in the wrong unit has a share that is neither 0.0 nor worth eleven digits. */
static const char *percent_of(const struct user_point *point)
{
    const bool extreme = point->fraction > 1000 || (point->fraction > 0 && point->fraction < 0.001);
    return extreme ? text_format("%.2g", 100 * point->fraction) : words_percent(point->fraction, 1);
}

static void add_row(const struct user_point *point, struct document *document)
{
    DOCUMENT_CELLS(document, point->file, point->name, units_figure(point->intensity),
                   words_giga(point->flops_per_second, nullptr),
                   point->roof ? text_format("%s%s", point->roof, words_stated(point)) : "",
                   percent_of(point), point->above_roofs ? "above the roofs?" : "");
    document_about(document, point);
}

const char *section_points_doubt(const struct result *result)
{
    size_t above = 0;
    EACH (point, result->points)
        above += point->above_roofs;
    if (above == 0)
        return nullptr;
    return text_format("%zu of %s %s above the roofs, and listed first. Check the units, counts, "
                       "precision and threads of each.",
                       above, text_count((double)result->points.count, "point"),
                       above == 1 ? "is" : "are");
}

void section_points(const struct result *result, struct document *document)
{
    const char *doubt = section_points_doubt(result);
    if (result->points.count == 0)
        return;
    document_add(document, BLOCK_HEADING, "%s", text_count((double)result->points.count, "point"));
    if (doubt)
        document_add(document, BLOCK_TEXT, "%s", doubt);
    document_table(document, "llrrlrl", 1);
    DOCUMENT_CELLS(document, "File", "Name", "Flops/byte", "GFLOP/s", "Roof", "% of roof",
                   doubt ? "Note" : "");
    for (int above = 1; above >= 0; above--)
        EACH (point, result->points)
            if (point->above_roofs == above)
                add_row(point, document);
}
