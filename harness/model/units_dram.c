/* Main memory, as datasheets and shops describe it. */
#include "model/units.h"

#include "model/text.h"

#include <math.h>
#include <string.h>

enum { CHANNEL_BITS = 64, CHANNEL_BYTES = 8, HBM_STACK_BITS = 1024 };

/* The speeds that are sold, in MT/s, overclocked modules included. Within a type they do not
 * overlap with the modules' rates in MB/s, which are eight times as large. */
static const struct memory_type {
    const char *pattern;
    double slowest, fastest;
    int bits; /* of one channel or stack */
} memory_types[] = {
    { "ddr1|pc", 200, 600, CHANNEL_BITS },
    { "(ddr|pc)2", 400, 1333, CHANNEL_BITS },
    { "(ddr|pc)3[lu]?", 800, 3200, CHANNEL_BITS },
    { "(ddr|pc)4", 1600, 5600, CHANNEL_BITS },
    { "(ddr|pc)5", 3200, 12800, CHANNEL_BITS },
    { "m(r|cr)[ -]?dimms?", 6400, 17600, CHANNEL_BITS },
    { "lpddr([2-6]x?)?", 800, 14400, CHANNEL_BITS },
    { "hbm([23]e?)?", 1000, 10000, HBM_STACK_BITS },
    { "ddr|", 200, 12800, CHANNEL_BITS },
};

/* If the pattern occurs in the text, removes it there, and gives the first of its groups that
 * matched anything. */
static const char *take(const char **text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    int start, end;

    if (!g_regex_match(regex, *text, 0, &match))
        return nullptr;
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    g_match_info_fetch_pos(match, 0, &start, &end);
    *text = text_format("%.*s %s", start, *text, *text + end);
    for (char **group = groups + 1; *group; group++)
        if (**group)
            return text_of(*group);
    return "";
}

/* "12 x", "x12", "12 channels" or "dual-channel". 0 if there is none. */
static double take_count(const char **text)
{
    static const char *const words[] = { "single", "dual", "triple", "quad", nullptr };
    const char *count = take(text, "\\b(\\d{1,3}|single|dual|triple|quad)[ -]*"
                                   "(?:channels?|ch|stacks?)\\b(?:\\s*(?:of|[x×*]))?");
    if (!count)
        count = take(text, "^\\s*(\\d{1,3})\\s*[x×*]|[x×*]\\s*(\\d{1,3})\\s*$");
    if (!count)
        return 0;
    return g_ascii_isdigit(*count) ? g_ascii_strtod(count, nullptr) : text_index(words, count) + 1;
}

static const struct memory_type *type_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(memory_types); i++)
        if (g_regex_match_simple(text_format("^(%s)$", memory_types[i].pattern), name,
                                 G_REGEX_CASELESS, 0))
            return &memory_types[i];
    return nullptr;
}

/* Shops quote a module's rate in MB/s, rounded: PC4-21300 is DDR4-2666. The real speeds are
 * multiples of a third of 100 MT/s. */
static double speed_of_module(double megabytes)
{
    return floor(round(megabytes / CHANNEL_BYTES * 3 / 100) * 100 / 3);
}

static bool refuse_form(const char *text, struct error *err)
{
    return BAD_INPUT(err, "'%s' is not 64-bit channels times a memory type, such as 2xDDR5-5200",
                     text);
}

/* `rest` is what remains of `text` without the count and the type. Gives MT/s. */
static bool read_speed(const char *text, const char *rest, const char *type_name,
                       const struct memory_type *type, double *speed, struct error *err)
{
    const bool in_megahertz = take(&rest, "mhz\\b"), in_giga = take(&rest, "gt/s\\b");
    const bool in_transfers = take(&rest, "mt/?s\\b") || in_giga;
    /* A module's label puts its speed grade after the number, as in PC4-3200AA. */
    const char *number = take(&rest, in_giga ? "\\b(\\d{1,2}(?:\\.\\d+)?)\\b"
                                             : "\\b(\\d{3,6})(?:[abenprstuvwy]{1,2})?\\b");

    if (!number || rest[strspn(rest, " -,@()")] || (!*type_name && !in_transfers))
        return refuse_form(text, err);
    *speed = g_ascii_strtod(number, nullptr) * (in_giga ? 1000 : 1);
    if (*speed > type->fastest && !in_transfers && !in_megahertz && type->bits == CHANNEL_BITS)
        *speed = speed_of_module(*speed);
    if (*speed < type->slowest || *speed > type->fastest)
        return BAD_INPUT(err,
                         "'%s' is not a speed that %s has; give the transfers a second, from %g to "
                         "%g MT/s",
                         number, *type_name ? type_name : "memory", type->slowest, type->fastest);
    /* Shops write MHz for MT/s, but the slowest speed is also the true clock of a common one. */
    if (in_megahertz && *speed == type->slowest)
        return BAD_INPUT(err, "'%s' could mean %g or %g MT/s; give it in MT/s", text, *speed,
                         2 * *speed);
    return true;
}

bool units_parse_dram(const char *text, struct dram *dram, struct error *err)
{
    const char *typed = text_shorten(text_of(text), 100), *rest;
    g_autofree char *spaced = g_strdup(typed);
    double speed;

    rest = text_of(g_strdelimit(spaced, "_", ' '));
    if (take(&rest, "\\d\\s*[gt]i?[bo]\\b(?!/)"))
        return BAD_INPUT(err,
                         "'%s' counts modules and their size, but two modules may share a channel; "
                         "give the channels that are in use, as in 2xDDR5-5200",
                         typed);
    const char *bus_bits = take(&rest, "(?<!\\d)(\\d{2,4})[ -]?bits?\\b");
    const double count = take_count(&rest);
    const char *multiplexed = take(&rest, "\\b(m(?:r|cr)[ -]?dimms?)");
    const char *named = take(&rest, "\\b((?:(?:lp)?ddr|pc|hbm)(?:\\d[xelu]?(?![\\d.]))?)");
    const char *type_name = multiplexed ? multiplexed : named ? named : "";
    const struct memory_type *type = type_named(type_name);

    while (take(&rest, "\\b(ecc|registered|(?:l?r|c?u|so-?)?dimms?|sdram|memory)\\b"))
        continue;
    if (!type)
        return BAD_INPUT(err, "unknown memory type '%s' in '%s'", type_name, typed);
    if (count == 0 && !bus_bits)
        return BAD_INPUT(err, "'%s' lacks the number of channels, as in 2xDDR5-5200", typed);
    if (!read_speed(typed, rest, type_name, type, &speed, err))
        return false;
    /* "Quad-channel 256-bit" gives the whole bus, and "8 x 32-bit" the width of each channel. */
    const double bits = bus_bits ? g_ascii_strtod(bus_bits, nullptr) : type->bits;
    if (bits < 16 || (bus_bits && count > 0 && bits > type->bits))
        return BAD_INPUT(err, "'%s': give either the channels or the width of the whole bus",
                         typed);
    *dram = (struct dram){ .channels = MAX(count, 1) * bits / CHANNEL_BITS,
                           .transfers_per_second = 1e6 * speed,
                           .source = text_format("--memory %s", typed) };
    return true;
}
