/* What STREAM prints (in C or Fortran, with OpenMP or MPI, from 1995 on), and what BabelStream
 * prints, as a table or as CSV. */
#include "model/text.h"
#include "store/log.h"

#include <string.h>

#define BLANKS " \t"
#define RATE_UNIT "[kmgt]i?b(?:ytes)?"

/* The first four are those of STREAM and hpcc, in their order. */
static const struct {
    const char *names[4];
    enum pattern pattern;
} kernels[STREAM_KERNEL_COUNT] = {
    { { "Copy", "Assignment" }, PATTERN_COPY },
    { { "Scale", "Scaling", "Mul" }, PATTERN_SCALE },
    { { "Add", "Summing" }, PATTERN_ADD },
    { { "Triad", "SAXPYing" }, PATTERN_TRIAD },
    { { "Dot" }, PATTERN_LOAD },
    { { "Nstream" }, PATTERN_TRIAD },
};

int stream_kernel(const char *name)
{
    for (int i = 0; i < STREAM_KERNEL_COUNT; i++)
        if (text_index(kernels[i].names, name) >= 0)
            return i;
    return -1;
}

struct memory_row *stream_add_row(struct log *log, const char *tool, int kernel, int threads,
                                  double bytes)
{
    /* STREAM's rules ask for arrays of several times the caches, which grow with the cores. */
    const double least_bytes = MAX(300e6, threads * 8e6);
    struct memory_row *row = log_add_memory(log, tool, threads, bytes);

    row->kernel = kernels[kernel].pattern;
    row->label = text_format("%s %s", tool, kernels[kernel].names[0]);
    if (bytes > 0 && bytes < least_bytes)
        result_warn(
            log->result,
            text_format("%s's arrays were small, so its figures may be those of a cache.", tool));
    return row;
}

static const char *tool_of(const struct stream_run *run)
{
    return run->is_babel ? "BabelStream" : "STREAM";
}

static bool is_checked(const struct stream_run *run) { return run->has_passed || run->has_failed; }

void stream_finish(struct log *log)
{
    struct channel *channel = log->channel;
    const struct stream_run run = channel->stream;
    size_list *rows = &channel->unchecked_stream_rows;
    const size_t earlier = rows->count;

    channel->stream = (struct stream_run){};
    if (!run.has_table || channel->hpcc.section)
        return;
    for (int i = 0; i < STREAM_KERNEL_COUNT; i++)
        if (run.rows[i])
            *LIST_ADD(*rows) = run.rows[i] - 1;
    /* BabelStream prints nothing when its check passes. */
    if (!is_checked(&run) && !run.is_babel) {
        log->unchecked_streams += rows->count > earlier;
        channel->streams_are_mixed |= !run.rows[stream_kernel("Triad")];
        return;
    }
    const bool mixed =
        earlier && (channel->streams_are_mixed || (run.has_passed && run.has_failed));
    if (mixed)
        log_warn_mixed(log, tool_of(&run));
    for (size_t i = mixed ? 0 : earlier; run.has_failed && i < rows->count; i++)
        result_disturb(&log->result->memory.items[rows->items[i]].run,
                       text_format("%s's validation failed", tool_of(&run)));
    rows->count = 0;
    channel->streams_are_mixed = false;
}

/* The run that a line above the table describes: a new one, if the last has printed its table. */
static struct stream_run *coming_run(struct log *log)
{
    if (log->channel->stream.has_table)
        stream_finish(log);
    return &log->channel->stream;
}

static bool take_banner(struct log *log, char **groups, struct error *)
{
    stream_finish(log);
    log->channel->stream.has_banner = true;
    log->channel->stream.is_babel = g_ascii_tolower(*groups[0]) == 'b';
    return true;
}

static bool take_implementation(struct log *log, char **groups, struct error *)
{
    if (log->channel->stream.is_babel && !log->channel->stream.has_table)
        log->channel->stream.implementation = text_shorten(text_of(groups[1]), 30);
    return true;
}

static bool take_precision(struct log *log, char **groups, struct error *)
{
    coming_run(log)->precision = strchr("4fF", *groups[1]) ? FP32 : FP64;
    return true;
}

/* STREAM's MB of memory has always been 2^20 bytes, though its MB/s is 10^6. */
static bool take_stream_size(struct log *log, char **groups, struct error *)
{
    const double bytes =
        log_number(groups[1]) * peers_unit(text_format("%ci", g_ascii_tolower(*groups[2])));
    *(log->channel->hpcc.section ? &log->channel->hpcc.bytes : &coming_run(log)->bytes) = bytes;
    return true;
}

static bool take_babel_size(struct log *log, char **groups, struct error *)
{
    if (log->channel->stream.is_babel)
        coming_run(log)->bytes = log_number(groups[1]) * peers_unit(groups[2]);
    return true;
}

/* The count comes after the request, and replaces it. */
static bool take_threads(struct log *log, char **groups, struct error *)
{
    *(log->channel->hpcc.section ? &log->channel->hpcc.threads : &coming_run(log)->threads) =
        log_count(groups[1]);
    return true;
}

static bool take_ranks(struct log *log, char **groups, struct error *)
{
    coming_run(log)->ranks = log_count(groups[1]);
    return true;
}

static bool take_header(struct log *log, char **groups, struct error *)
{
    struct stream_run *run = coming_run(log);
    g_auto(GStrv) before = log_fields(groups[1], BLANKS);

    run->has_table = true;
    run->is_babel |= strstr(groups[3], "(sec)") != nullptr;
    run->unit = peers_unit(groups[2]);
    run->rate_column = 1;
    /* "Avg time" and "Min (sec)" are one column each. */
    for (char **word = before; *word; word++)
        run->rate_column += g_ascii_strcasecmp(*word, "time") != 0 && **word != '(';
    return true;
}

/* An empty cell of CSV keeps its place. For g_strfreev. */
static char **split_row(const char *text, char separator)
{
    if (!separator)
        return log_fields(text, BLANKS);
    char **cells = g_strsplit(text, (char[]){ separator, '\0' }, 0);
    for (char **cell = cells; *cell; cell++)
        g_strstrip(g_strdelimit(*cell, "\"", ' '));
    return cells;
}

static bool take_csv_header(struct log *log, char **groups, struct error *)
{
    struct stream_run *run = coming_run(log);
    g_auto(GStrv) names = split_row(groups[0], *groups[1]);

    run->has_table = run->is_babel = true;
    run->separator = *groups[1];
    run->csv_columns = (int)g_strv_length(names);
    run->unit = peers_unit(groups[2]);
    run->elements_column = text_index((const char *const *)names, "n_elements");
    run->element_column = text_index((const char *const *)names, "sizeof");
    for (int i = 0; names[i] && !run->rate_column; i++)
        run->rate_column = g_str_has_suffix(text_key(names[i]), "persec") ? i : 0;
    return true;
}

static bool add_figure(struct log *log, int kernel, double figure, struct error *err)
{
    static const char *const for_devices[] = {
        "CUDA", "HIP", "OpenCL", "SYCL", "SYCL 2020", nullptr
    };
    struct stream_run *run = &log->channel->stream;
    const double workers = run->ranks ? (double)run->ranks * MAX(run->threads, 1) : run->threads;
    double rate;

    if (!peers_rate(figure, run->unit, &rate, err))
        return false;
    if (log->channel->hpcc.section && kernel < HPCC_KERNEL_COUNT) {
        log->channel->hpcc.section->bytes_per_second[kernel] = rate;
        return true;
    }
    struct memory_row *row =
        stream_add_row(log, tool_of(run), kernel, workers < 1e9 ? (int)workers : 0, run->bytes);
    row->bytes_per_second = rate;
    row->precision = run->precision;
    if (run->is_babel && row->kernel == PATTERN_SCALE)
        row->label = "BabelStream Mul";
    run->rows[kernel] = log->result->memory.count;
    log->last_stream = log->channel;
    if (run->implementation && text_index(for_devices, run->implementation) >= 0) {
        row->label = text_format("%s (%s)", row->label, run->implementation);
        result_warn(log->result, text_format("BabelStream ran with %s, so its figures may be those "
                                             "of a GPU's memory.",
                                             run->implementation));
    }
    return true;
}

/* grep leaves the header out. Only the versions that print times to six decimals are sure to have
 * printed MB/s: hpcc's GB/s look just like the older versions' MB/s. */
static bool assume_header(struct log *log, const char *figures)
{
    if (!g_regex_match_simple("^\\S+(\\s+\\d+\\.\\d{6}){3}$", figures, G_REGEX_RAW, 0)) {
        if (g_regex_match_simple("^\\S+(\\s+\\d+\\.\\d+){3}$", figures, G_REGEX_RAW, 0))
            peers_warn(log->result, log->line,
                       "a row of STREAM's was skipped, since no header above it gives its unit");
        return false;
    }
    struct stream_run *run = coming_run(log);
    run->has_table = true;
    run->unit = 1e6;
    run->rate_column = 1;
    return true;
}

static double column_number(char **fields, int column)
{
    return column >= 1 && (unsigned)column <= g_strv_length(fields) ? log_number(fields[column - 1])
                                                                    : 0;
}

static bool take_row(struct log *log, char **groups, struct error *err)
{
    struct stream_run *run = &log->channel->stream;
    const int kernel = stream_kernel(groups[1]);
    const bool is_in_table = run->has_table && !run->has_passed && !run->rows[kernel];

    if (!is_in_table && !assume_header(log, groups[2]))
        return true;
    g_auto(GStrv) fields = split_row(groups[2], run->separator);
    if (run->separator && (int)g_strv_length(fields) + 1 != run->csv_columns) {
        peers_warn(log->result, log->line,
                   "a row of BabelStream's was skipped, since its cells do not match the header");
        return true;
    }
    if (g_strv_length(fields) <= (unsigned)run->rate_column &&
        !log_is_whole(log, groups[2], "\\.\\d+$", err))
        return false;
    if (column_number(fields, run->element_column) > 0) {
        const double element_bytes = column_number(fields, run->element_column);
        run->precision = element_bytes == 4 ? FP32 : FP64;
        run->bytes = 3 * element_bytes * column_number(fields, run->elements_column);
    }
    if (column_number(fields, run->rate_column) > 0)
        return add_figure(log, kernel, column_number(fields, run->rate_column), err);
    peers_warn(log->result, log->line,
               text_format("%s's %s was skipped, since its rate is %s", tool_of(run),
                           kernels[kernel].names[0],
                           *groups[2] == '*' ? "too wide for the Fortran format that printed it"
                                             : "not a plain number above zero"));
    return true;
}

/* BabelStream's --triad-only prints no table. */
static bool take_triad_only(struct log *log, char **groups, struct error *err)
{
    struct stream_run *run = &log->channel->stream;
    if (!run->is_babel || run->has_table)
        return true;
    run->has_table = true;
    run->unit = peers_unit(groups[1]);
    return log_is_whole(log, groups[2], "\\.\\d", err) &&
           add_figure(log, stream_kernel("Triad"), log_number(groups[2]), err);
}

static bool take_passed(struct log *log, char **, struct error *)
{
    log->channel->stream.has_passed = log->channel->stream.has_table;
    return true;
}

static bool take_failed(struct log *log, char **, struct error *)
{
    struct stream_run *run = &log->channel->stream;
    if (log->channel->hpcc.section) {
        log->channel->hpcc.section->has_failed = true;
        return true;
    }
    if (!run->has_table && !run->has_banner && log->last_stream)
        run = &log->last_stream->stream;
    if (!run->has_failed)
        peers_warn(log->result, log->line,
                   text_format("%s's validation failed, so that run is not a roof", tool_of(run)));
    run->has_failed = true;
    return true;
}

/* BabelStream reports a failure on standard error, before its table. If that follows a table, it
 * could be either run's, so both are marked. */
static bool take_babel_failed(struct log *log, char **, struct error *)
{
    log->channel->stream.has_failed |=
        log->channel->stream.is_babel && log->channel->stream.has_table;
    struct stream_run *run = coming_run(log);
    if (!run->has_failed)
        peers_warn(log->result, log->line,
                   "BabelStream's validation failed, so that run is not a roof");
    run->has_failed = true;
    return true;
}

const struct log_rule stream_rules[] = {
    { "STREAM version|BabelStream$", take_banner },
    { "Implementation: (.+)", take_implementation },
    { "(?:This system uses|Assuming) (\\d+) bytes per", take_precision },
    { "Precision: (float|double)$", take_precision },
    { "(?:The )?Total (?:Aggregate )?memory require(?:d =|ment is)\\s*([\\d.,]+)\\s*([mg])i?B",
      take_stream_size },
    { "Total size: ([\\d.,]+) (" RATE_UNIT ")", take_babel_size },
    { "Number of Threads (?:(?:requested|counted) (?:for [^=]*)?)?=\\s*(\\d+)$", take_threads },
    { "(?:Data is distributed across|Number of processors =) (\\d+)", take_ranks },
    { "function\"?\\x20*([,;\\t]).*?(" RATE_UNIT ")_per_sec.*", take_csv_header },
    { "Function (.*?)(?:Best )?(?:Rate\\s*)?\\(?(" RATE_UNIT ")/s(.*)", take_header },

    { "(Copy|Scale|Add|Triad|Mul|Dot|Nstream|Assignment|Scaling|Summing|SAXPYing)"
      "\"?(?:\\s*[:,;]\\s*|\\s+)(\"?(?:[\\d*]|-?inf|-?nan).*)",
      take_row },
    { "Bandwidth \\((" RATE_UNIT ")/s\\): (\\S+)$", take_triad_only },
    { "Solution Validates", take_passed },
    { "Failed Validation on", take_failed },
    { "Validation failed on (?:[abc]\\[|sum)|FAILED validation of (?:[abc]|sum)\\b",
      take_babel_failed },
    {},
};
