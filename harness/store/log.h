/* A job's log, which may hold many runs of several tools. Private to the store module.
 *
 * Each tool has a list of rules: a pattern for one of its lines, and a function that takes that
 * line. Whatever stands before the match is a prefix, such as the "node01: " that pdsh adds. The
 * lines under one prefix form a channel, which has its own state, so that the interleaved output of
 * several hosts is read as separate runs. */
#ifndef STORE_LOG_H
#define STORE_LOG_H

#include "store/peers.h"

enum { STREAM_KERNEL_COUNT = 6, HPCC_KERNEL_COUNT = 4 };

/* A run of STREAM or BabelStream. An unknown number is 0. */
struct stream_run {
    bool is_babel, has_banner, has_table, has_passed, has_failed;
    const char *implementation;
    int ranks, threads;
    double bytes, unit;
    enum precision precision;
    char separator; /* of CSV; 0 if blanks separate the table's columns */
    int csv_columns;
    int rate_column, elements_column, element_column; /* the kernel's name is column 0 */
    size_t rows[STREAM_KERNEL_COUNT];                 /* each row's index in the result, plus 1 */
};

struct likwid_run {
    const char *test;
    int threads;
    double bytes, megaflops;
};

struct hpl_run {
    int columns, size_column, rate_column, p_column,
        q_column; /* by the last header; 0 without one */
    double unit;
    size_t row; /* the index in the result, plus 1, of the run whose check comes next */
    bool is_checked;
};

/* hpcc runs STREAM in every process at once ("Star"), and then in a single one. */
enum hpcc_mode { HPCC_STAR, HPCC_SINGLE, HPCC_MODE_COUNT };

struct hpcc_run {
    struct hpcc_stream {
        double bytes_per_second[HPCC_KERNEL_COUNT]; /* of one process */
        bool has_section, has_failed;
    } streams[HPCC_MODE_COUNT];
    struct hpcc_stream *section; /* the one that is being printed, or nullptr */
    int processes, threads;
    double bytes, hpl_flops_per_second, hpl_size;
    bool has_hpl_section, has_failed;
};

struct channel {
    const char *name; /* its prefix, without the time */
    struct stream_run stream;
    struct likwid_run likwid;
    struct hpl_run hpl;
    struct hpcc_run hpcc;
    /* The rows of the last few runs, if no check followed them. When several programs print at once
     * without a prefix, a failure that comes later may be theirs. */
    size_list unchecked_stream_rows, unchecked_hpl_rows;
    bool streams_are_mixed, hpls_are_mixed;
};

struct log {
    struct result *result;
    /* The line that is being read. */
    struct channel *channel;
    size_t line;
    bool ends_file; /* and has no line end, so that it may have been cut off */
    /* Where each tool's last figure came from. A failure under an unknown prefix is put on it. */
    struct channel *last_stream, *last_hpl;
    size_t unchecked_streams, unchecked_hpls;
    double most_hpl_processes;
    text_list compute_channels, memory_channels; /* the name for each row of the result */
};

struct log_rule {
    const char *pattern; /* in any letter case; a space matches any run of blanks */
    /* `groups` holds the whole match and then each group, up to the last one that matched. */
    bool (*take)(struct log *log, char **groups, struct error *err);
};

/* Each ends with an empty rule. */
extern const struct log_rule stream_rules[], likwid_rules[], hpl_rules[], hpcc_rules[];

/* Each adds a row to the result, and names `tool` as a source. A count of 0 threads is unknown. */
struct compute_row *log_add_compute(struct log *log, const char *tool, int threads);
struct memory_row *log_add_memory(struct log *log, const char *tool, int threads, double bytes);

/* The number that `text` holds, with a decimal point or comma; 0 if it holds anything else. */
double log_number(const char *text);

/* Likewise a count of threads or processes. */
int log_count(const char *text);

/* Fails if `figure` ends the file without matching `ending`, as the tool's whole figures do. */
bool log_is_whole(const struct log *log, const char *figure, const char *ending, struct error *err);

/* The fields of `text` between any of the separators. For g_strfreev. */
char **log_fields(const char *text, const char *separators);

/* Warns that the lines of several runs are mixed, so that a failure counts for all of them. */
void log_warn_mixed(struct log *log, const char *tool);

/* Whether arrays of that size are too large for the caches of any processor. */
bool log_is_past_caches(double bytes, int threads);

/* The index of one of STREAM's kernels by any name that a version gives it, or -1. */
int stream_kernel(const char *name);

/* Adds a row for that kernel, from the channel's current run. */
struct memory_row *stream_add_row(struct log *log, const char *tool, int kernel, int threads,
                                  double bytes);

/* Each completes the current channel's run. */
void stream_finish(struct log *log);
void hpcc_finish(struct log *log);

#endif
