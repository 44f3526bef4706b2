#include "cli/typed.h"

#include "model/text.h"
#include "model/units.h"

#include <string.h>

/* No chart could label more. */
enum { MOST_TYPED = 64 };

/* A bare number is in GFLOP/s or GB/s. */
static bool read_rate(const char *text, bool bandwidth, double *rate, struct error *err)
{
    bool is_bandwidth;
    const bool bare = *text && g_ascii_isdigit(text[strlen(text) - 1]);
    return units_parse_rate(bare ? text_format("%s %s", text, bandwidth ? "GB/s" : "GFLOP/s")
                                 : text,
                            rate, &is_bandwidth, err) &&
           (is_bandwidth == bandwidth ||
            BAD_INPUT(err, "'%s' is not a %s", text, bandwidth ? "bandwidth" : "flop rate"));
}

/* Cuts off the text before `mark`, which may be nullptr, and returns it; nullptr if there is none.
 */
static const char *take_before(char **text, char *mark)
{
    if (!mark)
        return nullptr;
    *mark = '\0';
    const char *before = text_of(g_strstrip(*text));
    *text = mark + 1;
    return *before ? before : nullptr;
}

static bool read_roof(const char *value, struct typed_roof *roof, struct error *err)
{
    g_autofree char *copy = g_strdup(value);
    char *text = copy;

    roof->machine = take_before(&text, strchr(text, ':'));
    roof->name = take_before(&text, strrchr(text, '='));
    roof->is_named = roof->name != nullptr;
    return read_rate(g_strstrip(text), roof->is_slope, &roof->rate, err);
}

/* A slope whose name starts with a level's, such as "L2" or "L2 reads", is that level's. Any other
 * is main memory's. */
static void find_level(struct typed_roof *roof)
{
    const char *name = roof->name ? roof->name : "DRAM";
    const int level = text_index(level_names, text_format("%.*s", (int)strcspn(name, " (,"), name));

    roof->level = level < 0 ? LEVEL_DRAM : (enum level)level;
    roof->name = text_index(level_names, name) < 0 ? name : level_names[roof->level];
}

static void find_machines(typed_list *roofs)
{
    g_autoptr(GHashTable) machines = g_hash_table_new(nullptr, nullptr);
    EACH (a, *roofs) {
        if (a->machine)
            g_hash_table_add(machines, (void *)a->machine);
        EACH (b, *roofs)
            if (a->name && a->name == b->name && a->is_slope != b->is_slope && !a->machine &&
                !b->machine && text_index(level_names, a->name) < 0)
                g_hash_table_add(machines, (void *)a->name);
    }
    EACH (roof, *roofs)
        if (!roof->machine && g_hash_table_contains(machines, roof->name))
            roof->machine = g_steal_pointer(&roof->name);
}

static const char *ceiling_name(const typed_list *roofs, const struct typed_roof *roof)
{
    EACH (other, *roofs)
        if (!other->is_slope && other->machine == roof->machine && other->rate > roof->rate)
            return "ceiling";
    return "peak";
}

bool typed_read(const struct options *options, typed_list *roofs, struct error *err)
{
    for (int slope = 0; slope <= 1; slope++) {
        const enum option option = slope ? OPT_BANDWIDTH : OPT_PEAK;
        for (char **value = options->values[option]; value && *value; value++) {
            struct typed_roof *roof = LIST_ADD(*roofs);
            roof->is_slope = slope;
            if (roofs->count > MOST_TYPED)
                return BAD_INPUT(err, "at most %d roofs can be typed", MOST_TYPED);
            if (!read_roof(*value, roof, err))
                return FAILED_IN(err, option_name(option));
        }
    }
    find_machines(roofs);
    EACH (roof, *roofs) {
        if (roof->is_slope)
            find_level(roof);
        else if (!roof->name)
            roof->name = ceiling_name(roofs, roof);
    }
    return true;
}
