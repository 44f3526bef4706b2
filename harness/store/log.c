#include "store/log.h"

#include "model/text.h"
#include "model/units.h"

#include <string.h>

/* No line of these tools is that long, even with a prefix. */
enum { LONGEST_LINE = 1000, MOST_CHANNELS = 100000, MOST_THREADS = 100000000 };

/* What changes from line to line in a prefix: dates, times of day, elapsed seconds (but not the
 * parts of an IP address), line numbers, and which output stream it was. */
static const char CHANGING_PARTS[] =
    "\\d{2,4}[-/]\\d\\d[-/]\\d{2,4}T?|\\b[A-Z][a-z]{2} +\\d\\d? (?=\\d\\d:)|"
    "\\d+:\\d\\d:\\d\\d([.,]\\d+)?(Z|[-+]\\d\\d:?\\d\\d)?( \\d\\d[OE]\\b)?|"
    "(?<![\\w.])\\d+\\.\\d+s?(?![\\w.])|^\\s*\\d+\\t|(^|[-:])\\d+[-:]$|<?std(out|err)>?";

/* A terminal's colours, and the no-break spaces of text that was copied from a web page. */
static const char DECORATION[] = "\\x1b\\[[0-9;?]*[A-Za-z]|(\\xc2?\\xa0)";

struct compiled_rule {
    GRegex *regex;
    const struct log_rule *rule;
};

struct patterns {
    GRegex *any_rule, *changing_parts, *decoration;
    LIST(struct compiled_rule) rules;
};

static bool take_other_tool(struct log *log, char **groups, struct error *)
{
    result_warn(log->result,
                text_format("The output of %s was skipped; roofline does not read it.",
                            g_ascii_tolower(*groups[0]) == 't' ? "Intel's LINPACK" : groups[0]));
    return true;
}

static const struct log_rule other_rules[] = {
    { "Timing linear equation system solver|HPL.MxP(?= Result)|HPCG(?=-Benchmark)",
      take_other_tool },
    {},
};

static GRegex *compile(const char *pattern, GRegexCompileFlags flags)
{
    return g_regex_new(pattern, flags | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, nullptr);
}

static void *compile_patterns(void *)
{
    static const struct log_rule *const tools[] = { hpcc_rules, stream_rules, likwid_rules,
                                                    hpl_rules, other_rules };
    struct patterns *patterns = g_new0(struct patterns, 1);
    g_autoptr(GString) any = g_string_new("(?<![a-z0-9_])(?:(?!)");

    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
        for (const struct log_rule *rule = tools[i]; rule->pattern; rule++) {
            g_auto(GStrv) words = g_strsplit(rule->pattern, " ", 0);
            g_autofree char *pattern = g_strjoinv("\\s+", words);
            *LIST_ADD(patterns->rules) =
                (struct compiled_rule){ compile(pattern, G_REGEX_CASELESS | G_REGEX_ANCHORED),
                                        rule };
            g_string_append_printf(any, "|%s", pattern);
        }
    }
    patterns->any_rule = compile(g_string_append_c(any, ')')->str, G_REGEX_CASELESS);
    patterns->changing_parts = compile(CHANGING_PARTS, 0);
    patterns->decoration = compile(DECORATION, 0);
    return patterns;
}

static const struct patterns *get_patterns(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, compile_patterns, nullptr);
}

double log_number(const char *text)
{
    const char *rest;
    double value;
    return units_read_number(text, COMMA_UNKNOWN, &value, &rest, &(struct error){}) && !*rest &&
                   value > 0
               ? value
               : 0;
}

int log_count(const char *text)
{
    return log_number(text) <= MOST_THREADS ? (int)log_number(text) : 0;
}

bool log_is_whole(const struct log *log, const char *figure, const char *ending, struct error *err)
{
    return !log->ends_file || g_regex_match_simple(ending, figure, G_REGEX_RAW, 0) ||
           BAD_INPUT(err, "the file seems to be cut off in this figure");
}

char **log_fields(const char *text, const char *separators)
{
    char **fields = g_strsplit_set(text, separators, 0), **kept = fields;
    for (char **field = fields; *field; field++) {
        if (*g_strstrip(*field))
            *kept++ = *field;
        else
            g_free(*field);
    }
    *kept = nullptr;
    return fields;
}

void log_warn_mixed(struct log *log, const char *tool)
{
    result_warn(log->result,
                text_format("The lines of several %s runs seem to be mixed. They are not added up, "
                            "and if one failed, all are marked. Give each line a prefix, as srun "
                            "--label does.",
                            tool));
}

bool log_is_past_caches(double bytes, int threads)
{
    /* Two sockets of AMD's Genoa-X have 2.4 GB of L3. No few cores reach more than Intel's 504 MB.
     */
    return bytes >= 3.5e9 || (bytes >= 0.99e9 && threads >= 1 && threads <= 8);
}

static struct conditions start_row(struct log *log, const char *tool, int threads)
{
    struct result *result = log->result;
    const char *known = text_format(" and %s and ", result->source ? result->source : "");
    if (!strstr(known, text_format(" and %s and ", tool)))
        result->source = text_append(result->source, " and ", tool);
    return (struct conditions){ .threads = threads, .scope = threads ? SCOPE_THREADS : SCOPE_ALL };
}

struct compute_row *log_add_compute(struct log *log, const char *tool, int threads)
{
    struct compute_row *row = LIST_ADD(log->result->compute);
    *LIST_ADD(log->compute_channels) = log->channel->name;
    row->run = start_row(log, tool, threads);
    return row;
}

struct memory_row *log_add_memory(struct log *log, const char *tool, int threads, double bytes)
{
    struct memory_row *row = LIST_ADD(log->result->memory);
    *LIST_ADD(log->memory_channels) = log->channel->name;
    *row = (struct memory_row){ .level = LEVEL_DRAM,
                                .working_set_bytes = (size_t)MIN(bytes, 1e18),
                                .run = start_row(log, tool, threads) };
    return row;
}

/* The channels in the order of their first lines, and by name. */
struct channels {
    GPtrArray *all;
    GHashTable *by_name;
};

static void free_channel(void *pointer)
{
    struct channel *channel = pointer;
    g_free(channel->unchecked_stream_rows.items);
    g_free(channel->unchecked_hpl_rows.items);
    g_free(channel);
}

static struct channel *find_channel(struct channels *channels, const char *line, int length)
{
    g_autofree char *prefix = g_strndup(line, (size_t)length);
    g_autofree char *steady =
        g_regex_replace_literal(get_patterns()->changing_parts, prefix, -1, 0, "", 0, nullptr);
    g_auto(GStrv) words = log_fields(steady, " \t:|[]()<>=-*#`\"");
    g_autofree char *name = g_strjoinv("-", words);
    struct channel *channel = g_hash_table_lookup(channels->by_name, text_of(name));

    if (!channel) {
        channel = g_new0(struct channel, 1);
        channel->name = text_of(name);
        g_hash_table_insert(channels->by_name, (char *)channel->name, channel);
        g_ptr_array_add(channels->all, channel);
    }
    return channel;
}

static gboolean undecorate(const GMatchInfo *match, GString *plain, void *)
{
    if (g_match_info_get_match_count(match) > 1)
        g_string_append_c(plain, ' ');
    return false;
}

static bool read_line(struct log *log, struct channels *channels, const char *text, size_t length,
                      struct error *err)
{
    const struct patterns *patterns = get_patterns();
    g_autofree char *line = memchr(text, '\x1b', length) || memchr(text, '\xa0', length)
                                ? g_regex_replace_eval(patterns->decoration, text, (gssize)length,
                                                       0, 0, undecorate, nullptr, nullptr)
                                : g_strndup(text, length);
    g_autoptr(GMatchInfo) any = nullptr;
    int start = 0;

    if (!g_regex_match(patterns->any_rule, g_strchomp(line), 0, &any))
        return true;
    g_match_info_fetch_pos(any, 0, &start, nullptr);
    log->channel = find_channel(channels, line, start);
    EACH (rule, patterns->rules) {
        g_autoptr(GMatchInfo) match = nullptr;
        if (!g_regex_match(rule->regex, line + start, 0, &match))
            continue;
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        return rule->rule->take(log, groups, err);
    }
    return true;
}

static bool read_lines(struct log *log, struct channels *channels, const char *text,
                       struct error *err)
{
    for (log->line = 1; *text; log->line++) {
        const size_t length = strcspn(text, "\r\n");
        log->ends_file = !text[length];
        if (length && length <= LONGEST_LINE && !read_line(log, channels, text, length, err))
            return FAILED_IN(err, text_format("line %zu", log->line));
        if (log->result->compute.count + log->result->memory.count > MOST_FOREIGN_ROWS ||
            channels->all->len > MOST_CHANNELS)
            return BAD_INPUT(err, "it holds too many figures; the limit is %d", MOST_FOREIGN_ROWS);
        text += length + (g_str_has_prefix(text + length, "\r\n") ? 2 : text[length] != '\0');
    }
    return true;
}

/* Whether the log itself shows that `row` came from a cache: larger arrays were much slower. */
static bool is_shown_to_be_cache(const struct result *result, const struct memory_row *row)
{
    const double same_kernel_ratio = 1.3, other_kernel_ratio = 2;
    if (row->level != LEVEL_DRAM || row->working_set_bytes == 0 ||
        log_is_past_caches((double)row->working_set_bytes, row->run.threads))
        return false;
    EACH (larger, result->memory)
        if (larger->working_set_bytes / 2 >= row->working_set_bytes &&
            larger->run.threads == row->run.threads && larger->run.quality == QUALITY_CLEAN &&
            row->bytes_per_second / larger->bytes_per_second >
                (larger->kernel == row->kernel ? same_kernel_ratio : other_kernel_ratio))
            return true;
    return false;
}

static void name_levels(struct result *result)
{
    EACH (row, result->memory) {
        if (is_shown_to_be_cache(result, row)) {
            row->level = LEVEL_L3;
            result_warn(result, "A run was much faster than one with larger arrays, so it was "
                                "inferred to be from L3, not from DRAM.");
        }
        row->label = text_format("%s, %s", level_names[row->level], row->label);
    }
}

static bool has_several(const text_list *names)
{
    EACH (name, *names)
        if (*name != names->items[0])
            return true;
    return false;
}

static const char *with_channel(const char *label, const char *name)
{
    return *name ? text_format("%s [%s]", label, text_shorten(name, 40)) : label;
}

static void name_channels(struct log *log)
{
    struct result *result = log->result;
    if (!has_several(&log->compute_channels) && !has_several(&log->memory_channels))
        return;
    for (size_t i = 0; i < log->compute_channels.count; i++)
        result->compute.items[i].label =
            with_channel(result->compute.items[i].label, log->compute_channels.items[i]);
    for (size_t i = 0; i < log->memory_channels.count; i++)
        result->memory.items[i].label =
            with_channel(result->memory.items[i].label, log->memory_channels.items[i]);
    result_warn(result, "The log holds runs from several hosts or tasks. They are not added up: "
                        "the fastest one is the roof.");
}

/* A run that states no thread count, as HPL's never does, is drawn with the largest runs. */
static void join_largest_team(struct result *result)
{
    LIST(struct conditions *) runs = {};
    bool any_unknown = false;
    int most = 0;

    EACH (row, result->compute)
        *LIST_ADD(runs) = &row->run;
    EACH (row, result->memory)
        *LIST_ADD(runs) = &row->run;
    EACH (run, runs) {
        if ((*run)->quality != QUALITY_CLEAN)
            continue;
        any_unknown |= (*run)->threads == 0;
        most = MAX(most, (*run)->threads);
    }
    EACH (run, runs)
        if (any_unknown && (*run)->threads == most)
            (*run)->scope = SCOPE_ALL;
    g_free(runs.items);
}

static void warn_unchecked(struct result *result, size_t runs, const char *tool)
{
    if (runs)
        result_warn(
            result,
            text_format("The file lacks %s's own check of its answers for at least one run.",
                        tool));
}

static void warn_of_nodes(const struct log *log)
{
    int threads = 0;
    EACH (row, log->result->memory)
        threads = MAX(threads, row->run.threads);
    if (threads && log->most_hpl_processes > threads)
        result_warn(
            log->result,
            text_format("HPL ran in %.0f processes, but the bandwidth was measured with %s. "
                        "If HPL used more nodes, the two roofs do not belong together.",
                        log->most_hpl_processes, text_count(threads, "thread")));
}

bool peers_read_log(const char *text, struct result *result, struct error *err)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(free_channel);
    g_autoptr(GHashTable) by_name = g_hash_table_new(nullptr, nullptr);
    struct log log = { .result = result };

    const bool ok = read_lines(&log, &(struct channels){ all, by_name }, text, err);
    if (ok) {
        for (unsigned i = 0; i < all->len; i++) {
            log.channel = all->pdata[i];
            stream_finish(&log);
            hpcc_finish(&log);
        }
        warn_unchecked(result, log.unchecked_streams, "STREAM");
        warn_unchecked(result, log.unchecked_hpls, "HPL");
        warn_of_nodes(&log);
        name_levels(result);
        name_channels(&log);
        join_largest_team(result);
    }
    g_free(log.compute_channels.items);
    g_free(log.memory_channels.items);
    return ok;
}
