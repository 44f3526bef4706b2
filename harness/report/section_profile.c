/* A program's loops, and the advice on them. */
#include "analysis/limit.h"
#include "model/units.h"
#include "report/sections.h"
#include "report/words.h"

#include <math.h>

enum { SHOWN = 10, ADVISED = 5, SHORT_NAME = 24, LONG_NAME = G_MAXINT };
/* With fewer samples, a loop's time is uncertain by more than a fifth. */
enum { ENOUGH_SAMPLES = 4 * FEWEST_SAMPLES };
/* Shares of the time: of a loop that is listed, and of uncounted code that the headline owns up to.
 */
constexpr double LISTED_SHARE = 0.005;
constexpr double MUCH_UNCOUNTED = 0.1;

/* A compiler often makes several loops of one, such as a vectorised one and a remainder. */
static bool has_namesake(const struct profile *profile, const struct region *region)
{
    for (size_t i = 0; region->file && region->address && i < MIN(profile->regions.count, SHOWN);
         i++) {
        const struct region *other = &profile->regions.items[i];
        if (other->line == region->line && other->samples >= FEWEST_SAMPLES && other->address &&
            !text_equal(other->address, region->address) && text_equal(other->file, region->file) &&
            text_equal(other->function, region->function))
            return true;
    }
    return false;
}

static const char *name_within(const struct profile *profile, const struct region *region,
                               size_t limit)
{
    enum { SHORTEST_FUNCTION = 8 };
    const char *address = has_namesake(profile, region) ? text_format("@%s", region->address) : "";
    const char *slash = region->file ? strrchr(region->file, '/') : nullptr;
    const char *place = text_format(" %s:%d%s",
                                    slash          ? slash + 1
                                    : region->file ? region->file
                                                   : "",
                                    region->line, address);

    /* The file says more than the start of a long name does. */
    if (region->file && text_width(place) + SHORTEST_FUNCTION <= limit)
        return text_format("%s%s", text_shorten(region->function, limit - text_width(place)),
                           place);
    return text_format(
        "%s%s",
        words_region(region, MAX(limit - MIN(strlen(address), limit), 2 * SHORTEST_FUNCTION)),
        address);
}

static const char *name_of(const struct profile *profile, const struct region *region, bool verbose)
{
    return name_within(profile, region, verbose ? LONG_NAME : SHORT_NAME);
}

static bool is_rough(const struct profile *profile, const struct region *region, bool is_sampled)
{
    return region->rough || profile->disturbed || (is_sampled && region->samples < ENOUGH_SAMPLES);
}

static const char *rate_of(const struct region *region, bool rough)
{
    if (region->uncounted || isnan(region->flops))
        return "?";
    if (!(region->flops_per_second > 0))
        return region->seconds > 0 ? "0" : "";
    return text_format("%s%s", rough ? "~" : "", words_giga(region->flops_per_second, nullptr));
}

static const char *percent(double fraction) { return text_format("%.0f%%", 100 * fraction); }

static const char *kind_of(const struct region *region)
{
    if (!region->precision)
        return "";
    return region->vector_bits <= 64
               ? text_format("%s scalar", region->precision)
               : text_format("%s %d-bit", region->precision, region->vector_bits);
}

static size_t listed_count(const struct profile *profile, bool verbose)
{
    size_t count = 0;
    while (count < profile->regions.count &&
           (verbose || count == 0 ||
            (count < SHOWN &&
             profile->regions.items[count].seconds >= LISTED_SHARE * profile->seconds)))
        count++;
    return count;
}

static const char *reason_for(const struct region *region)
{
    return region->uncounted ? region->uncounted : region->flops > 0 ? region->rough : nullptr;
}

/* Why the listed regions were not counted, or have only a rough rate. Each reason is given once. */
static void add_reasons(const region_list *listed, struct document *document)
{
    g_autoptr(GHashTable) said = g_hash_table_new(nullptr, nullptr);
    EACH (region, *listed) {
        const char *reason = reason_for(region);
        int others = 0;
        if (!reason || region->samples < FEWEST_SAMPLES || !g_hash_table_add(said, (void *)reason))
            continue;
        for (const struct region *later = region + 1; later < listed->items + listed->count;
             later++)
            others += text_equal(reason_for(later), reason);
        document_add(document, BLOCK_ITEM, "%s%s: %s: %s.", words_region(region, 70),
                     others ? text_format(", and %d more", others) : "",
                     region->uncounted ? "Not counted" : "The rate is rough", reason);
    }
}

static void add_regions(const struct result *result, bool verbose, struct document *document)
{
    const struct profile *profile = &result->profile;
    const region_list listed = { profile->regions.items, listed_count(profile, verbose) };
    bool has_address = false, has_rough = false, has_uncounted = false;

    document_table(document, verbose ? "lrrrrlllrrr" : "lrrrrll", 1);
    DOCUMENT_CELLS(document, "Loop or function", "Share", "Seconds", "GFLOP/s", "Flop/B", "Roof",
                   "Cause");
    if (verbose)
        DOCUMENT_CELLS(document, "Arithmetic", "GFLOP", "GB", "Samples");
    EACH (region, listed) {
        const struct limit limit = region->bound ? limit_of(result, region) : (struct limit){};
        const bool has_rate = region->samples >= FEWEST_SAMPLES || !(region->flops > 0);
        const char *rate = has_rate ? rate_of(region, is_rough(profile, region, true)) : "";
        has_address |= strstr(name_of(profile, region, verbose), "@0x") != nullptr;
        has_rough |= *rate == '~';
        has_uncounted |= *rate == '?';
        DOCUMENT_CELLS(
            document, name_of(profile, region, verbose), percent(profile_share(profile, region)),
            text_format("%.3f", region->seconds), rate,
            region->intensity ? units_figure(region->intensity) : "",
            limit.bound ? text_format("%s %s", limit.bound, percent(limit.fraction)) : "",
            region->cause);
        if (verbose)
            DOCUMENT_CELLS(document, kind_of(region),
                           isnan(region->flops) ? "" : words_giga(region->flops, nullptr),
                           isnan(region->bytes) ? "" : words_giga(region->bytes, nullptr),
                           text_format("%d", region->samples));
        document_about(document, region);
    }
    document_add(
        document, BLOCK_TEXT,
        "Share: of the CPU time. Flop/B: flops for each byte that instructions load and store. "
        "Roof: the one that the loop is nearest to, and how much of it the loop reaches.%s%s%s%s",
        has_address ? " @: the address of its machine code." : "",
        verbose ? " Arithmetic: the kind that has most of its flops. GFLOP and GB: its totals. "
                  "Samples: those that its time rests on."
                : "",
        has_rough ? " ~: the rate is rough, from few samples or for a reason given below." : "",
        has_uncounted ? " ?: its work was not counted." : "");
    add_reasons(&listed, document);
}

static const char *traffic_cell(const struct level_use *use, double seconds)
{
    switch (use->kind) {
    case TRAFFIC_VALUE: return words_giga(use->bytes / seconds, nullptr);
    case TRAFFIC_RANGE:
        return text_format("%.1f-%.1f", floor(use->bytes / seconds / 1e8) / 10,
                           ceil(use->most_bytes / seconds / 1e8) / 10);
    case TRAFFIC_NEGLIGIBLE: return "none";
    default: return "?";
    }
}

static const char *dram_intensity_cell(const struct region *region, const struct level_use *dram)
{
    if (!(region->flops > 0) || dram->kind == TRAFFIC_NEGLIGIBLE || dram->most_bytes == 0)
        return "";
    return text_format("%s%s", dram->kind == TRAFFIC_RANGE ? ">" : "",
                       units_figure(region->flops / dram->most_bytes));
}

static const char *count_cell(double count)
{
    return count >= 99999.5 ? text_format("%.*fM", count < 1e6 ? 2 : 1, count / 1e6)
                            : text_format("%.*f", count < 99.5, count);
}

static void add_hot_loops(const struct result *result, bool verbose, struct document *document)
{
    const struct profile *profile = &result->profile;
    int shown = 0;

    EACH (region, profile->regions) {
        const bool has_figures = region->entries > 0 || region_has_traffic(region);
        if (!profile_is_hot(profile, region) || !has_figures || (!verbose && shown == SHOWN))
            continue;
        if (shown++ == 0) {
            document_table(document, "lrrrrrrr", 2);
            DOCUMENT_CELLS(document, "", "", "", "", "Traffic, GB/s", "", "", "DRAM");
            DOCUMENT_CELLS(document, "Hot loop", "Threads", "Trips", "Cycles", "L2", "L3", "DRAM",
                           "flop/B");
        }
        const struct limit limit = limit_of(result, region);
        const bool has_trips = region->is_loop && region->entries > 0;
        DOCUMENT_CELLS(document, name_of(profile, region, verbose),
                       text_format("%d", region->threads),
                       has_trips ? count_cell(region->iterations / region->entries) : "",
                       region->cycles_per_iteration ? count_cell(region->cycles_per_iteration) : "",
                       traffic_cell(&limit.levels[LEVEL_L2], region->seconds),
                       traffic_cell(&limit.levels[LEVEL_L3], region->seconds),
                       traffic_cell(&limit.levels[LEVEL_DRAM], region->seconds),
                       dram_intensity_cell(region, &limit.levels[LEVEL_DRAM]));
        document_about(document, region);
    }
    if (shown)
        document_add(document, BLOCK_TEXT,
                     "Trips: iterations each time that the loop starts. Cycles: for one iteration "
                     "of the compiled loop, which may do several of the source's, without the "
                     "functions that it calls. Traffic: lines filled and written back, from a "
                     "cache simulation; ? is unknown. DRAM flop/B: the classic intensity.");
}

/* The loops within one outermost loop. */
struct nest {
    struct region sum; /* named after the outermost loop */
    int loops;
    double longest_seconds;
};

static void add_nests(const struct profile *profile, bool verbose, struct document *document)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(nullptr, nullptr);
    LIST(struct nest) nests = {};
    int shown = 0;

    EACH (region, profile->regions) {
        if (!region->nest_address || !region->module)
            continue;
        void *key = (void *)text_format("%s %s", region->module, region->nest_address);
        size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, key)); /* from 1 */
        if (number == 0 || number > nests.count) {
            number = nests.count + 1;
            g_hash_table_insert(numbers, key, GSIZE_TO_POINTER(number));
            LIST_ADD(nests)->sum =
                (struct region){ .function = region->function,
                                 .file = region->nest_line ? region->file : nullptr,
                                 .line = region->nest_line,
                                 .address = region->nest_address,
                                 .is_loop = true };
        }
        struct nest *nest = &nests.items[number - 1];
        nest->loops++;
        nest->longest_seconds = fmax(nest->longest_seconds, region->seconds);
        nest->sum.seconds += region->seconds;
        nest->sum.cpu_seconds += region->cpu_seconds;
        nest->sum.samples += region->samples;
        nest->sum.flops += region->flops;
        nest->sum.bytes += region->bytes;
    }
    EACH (nest, nests) {
        struct region *sum = &nest->sum;
        /* A nest whose time is all in one loop would repeat that loop's row. */
        if (!profile_is_hot(profile, sum) || nest->longest_seconds > 0.9 * sum->seconds ||
            (!verbose && shown == ADVISED))
            continue;
        if (shown++ == 0) {
            document_table(document, "lrrrrr", 1);
            DOCUMENT_CELLS(document, "Whole loop nest", "Share", "Seconds", "GFLOP/s", "Flop/B",
                           "Loops");
        }
        sum->flops_per_second = sum->flops / sum->seconds;
        DOCUMENT_CELLS(document, words_region(sum, verbose ? LONG_NAME : SHORT_NAME),
                       percent(profile_share(profile, sum)), text_format("%.3f", sum->seconds),
                       rate_of(sum, is_rough(profile, sum, true)),
                       sum->flops > 0 && sum->bytes > 0 ? units_figure(sum->flops / sum->bytes)
                                                        : "",
                       text_format("%d", nest->loops));
    }
    g_free(nests.items);
}

static void add_marked(const struct profile *profile, struct document *document)
{
    document_table(document, "lrrrrr", 1);
    DOCUMENT_CELLS(document, "Marked region", "Seconds", "Threads", "GFLOP/s", "Flop/B", "GB/s");
    EACH (region, profile->marked) {
        DOCUMENT_CELLS(document, words_region(region, 36), text_format("%.3f", region->seconds),
                       text_format("%d", region->threads),
                       rate_of(region, is_rough(profile, region, false)),
                       region->intensity ? units_figure(region->intensity) : "",
                       region->bytes > 0 && region->seconds > 0
                           ? words_giga(region->bytes / region->seconds, nullptr)
                           : "");
        document_about(document, region);
    }
}

/* "main solve.c:40, through memset": the loop that gets the advice comes first. */
static const char *advised_place(const struct profile *profile, const struct region *region,
                                 const struct region *caller, size_t limit)
{
    const char *own = name_within(profile, region, limit);
    if (region->inlined_from)
        own = text_format("%s (inlined from %s)", own, region->inlined_from);
    if (!region->caller.function || region->caller.fraction < 0.5)
        return own;
    const struct region place = { .function = region->caller.function,
                                  .file = region->caller.file,
                                  .line = region->caller.line,
                                  .address = region->caller.address,
                                  .is_loop = true };
    if (caller && text_equal(caller->advice, region->advice))
        return text_format("%s, through %s", words_region(&place, limit),
                           text_shorten(region->function, limit));
    return place.file ? text_format("%s, called from %s", own, words_region(&place, limit)) : own;
}

static void add_advice(const struct profile *profile, bool verbose, struct document *document)
{
    /* A calling loop and its callees share one text, which is printed once. */
    g_autoptr(GHashTable) said = g_hash_table_new(nullptr, nullptr);
    int given = 0;

    EACH (region, profile->regions) {
        if (!region->advice || (!verbose && given == ADVISED))
            continue;
        const struct region *caller = profile_caller(profile, region);
        const bool shares = caller && text_equal(caller->advice, region->advice);
        if (!g_hash_table_add(said, (void *)(shares ? caller : region)))
            continue;
        if (given++ == 0)
            document_add(document, BLOCK_HEADING, "Advice");
        document_add(document, BLOCK_ITEM, "%s: %s",
                     advised_place(profile, region, caller, verbose ? LONG_NAME : 70),
                     region->advice);
        document_about(document, region);
    }
}

constexpr double NOTICEABLY_LONGER = 1.1;

static void add_headline(const struct profile *profile, struct document *document)
{
    const char *program = profile->rank
                              ? text_format("%s, rank %s", words_program(profile), profile->rank)
                              : words_program(profile);
    const double uncounted = profile->uncounted_time_fraction;
    const bool is_partial = uncounted > MUCH_UNCOUNTED;

    if (isnan(profile->flops) || isnan(profile->bytes) || profile->seconds == 0)
        document_add(document, BLOCK_LEAD, "%s: %.3g s; its work was not counted", program,
                     profile->seconds);
    else if (uncounted > 1 - MUCH_UNCOUNTED || (is_partial && profile->flops < 1e6))
        document_add(document, BLOCK_LEAD, "%s: %.3g s; %s of its work was not counted", program,
                     profile->seconds, uncounted > 0.5 ? "most" : "part");
    else if (is_partial)
        document_add(document, BLOCK_LEAD,
                     "%s: %.3g s; about %s GFLOP and %s GB in the code that was counted", program,
                     profile->seconds, words_giga(profile->flops, nullptr),
                     words_giga(profile->bytes, nullptr));
    else
        document_add(document, BLOCK_LEAD, "%s: %s GFLOP and %s GB in %.3g s; %s GFLOP/s", program,
                     words_giga(profile->flops, nullptr), words_giga(profile->bytes, nullptr),
                     profile->seconds, words_giga(profile->flops / profile->seconds, nullptr));
    document_add(document, BLOCK_TEXT, "%s; the counts cover %.0f%% of the CPU time%s.%s",
                 text_count(profile->samples, "sample"), 100 * (1 - uncounted),
                 profile->waiting_seconds > 0.01 * profile->cpu_seconds
                     ? text_format(", apart from %.2g s of waiting", profile->waiting_seconds)
                     : "",
                 profile->disturbed
                     ? text_format(" The rates are unreliable: %s.", profile->disturbed)
                     : "");
    if (profile->counting_seconds > NOTICEABLY_LONGER * profile->seconds)
        document_add(document, BLOCK_TEXT,
                     "With the profiler's own work, which is left out here, the run took %.3g s.",
                     profile->counting_seconds);
}

void section_profile(const struct result *result, bool verbose, struct document *document)
{
    const struct profile *profile = &result->profile;

    add_headline(profile, document);
    if (profile->regions.count) {
        add_regions(result, verbose, document);
        add_hot_loops(result, verbose, document);
        add_nests(profile, verbose, document);
    }
    if (profile->marked.count)
        add_marked(profile, document);
    add_advice(profile, verbose, document);
}
