#include "report/fonts.h"

#include "report/helper.h"

#include <stdlib.h>

enum { CODE_POINTS = 0x110000 };

struct coverage {
    bool *has; /* for each code point; nullptr until needed */
    bool replaced;
};

/* fontconfig comes with gnuplot, and lists ranges such as "20-7e a0". */
static bool *list_characters(void)
{
    const char *const arguments[] = { helper_program("fc-list"), "--format=%{charset} ", nullptr };
    bool *has = g_new0(bool, CODE_POINTS);
    g_autofree char *ranges = nullptr;

    g_spawn_sync(nullptr, (char **)arguments, nullptr,
                 G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, nullptr, nullptr, &ranges,
                 nullptr, nullptr, nullptr);
    for (char *at = ranges; at && g_ascii_isxdigit(*(at += strspn(at, " ")));) {
        const unsigned long first = strtoul(at, &at, 16),
                            last = *at == '-' ? strtoul(at + 1, &at, 16) : first;
        for (unsigned long c = first; c <= last && c < CODE_POINTS; c++)
            has[c] = true;
    }
    return has;
}

static void replace(const char **text, struct coverage *coverage)
{
    if (!*text || g_str_is_ascii(*text))
        return;
    g_autoptr(GString) drawn = g_string_new(nullptr);
    coverage->has = coverage->has ? coverage->has : list_characters();
    for (const char *at = *text; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        const bool missing = c >= 128 && !coverage->has[c];
        if (!missing || !g_unichar_iszerowidth(c))
            g_string_append_unichar(drawn, missing ? '?' : c);
        coverage->replaced |= missing;
    }
    *text = text_of(drawn->str);
}

void fonts_replace_missing(struct chart *chart)
{
    struct coverage coverage = {};

    replace(&chart->title, &coverage);
    replace(&chart->subtitle, &coverage);
    EACH (note, chart->notes)
        replace(note, &coverage);
    EACH (panel, chart->panels)
        EACH (shape, panel->shapes) {
            replace(&shape->label, &coverage);
            replace(&shape->short_label, &coverage);
        }
    EACH (hint, chart->hints)
        replace(hint, &coverage);
    if (coverage.replaced)
        *LIST_ADD(chart->notes) =
            "Characters that no installed font has are shown as ?. An .svg or .html keeps them.";
    g_free(coverage.has);
}
