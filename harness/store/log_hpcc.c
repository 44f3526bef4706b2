/* What the HPC Challenge suite writes to hpccoutf.txt. Its STREAM tables are read by log_stream.c
 * and its HPL table by log_hpl.c. STREAM's rates are those of one process, and the number of
 * processes is only given in the summary at the end, so the rows are added there. */
#include "model/text.h"
#include "store/log.h"

#include <string.h>

static enum hpcc_mode mode_of(const char *name)
{
    return g_ascii_strncasecmp(name, "Star", 4) == 0 ? HPCC_STAR : HPCC_SINGLE;
}

/* A summary that says "Success=0" does not say which test failed, but a test's section does. */
static void mark_if_failed(struct log *log, struct conditions *run, bool failed)
{
    if (!failed)
        return;
    result_disturb(run, "hpcc's own check failed");
    result_warn(log->result, "hpcc's own check failed, so the marked figures are not roofs.");
}

static void add_stream(struct log *log, enum hpcc_mode mode)
{
    const struct hpcc_run *run = &log->channel->hpcc;
    const struct hpcc_stream *stream = &run->streams[mode];
    const int processes = mode == HPCC_STAR ? run->processes : 1;
    const double threads = (double)processes * run->threads;

    for (int kernel = 0; kernel < HPCC_KERNEL_COUNT; kernel++) {
        if (stream->bytes_per_second[kernel] == 0)
            continue;
        if (processes == 0) {
            result_warn(log->result, "hpcc's StarSTREAM was skipped: it gives one process's rate, "
                                     "and the summary that counts the processes is missing.");
            return;
        }
        struct memory_row *row = stream_add_row(
            log, "hpcc", kernel, threads < 1e9 ? (int)threads : 0, processes * run->bytes);
        row->bytes_per_second = processes * stream->bytes_per_second[kernel];
        row->label = text_format("%s, %s", row->label,
                                 processes == 1 ? "one process"
                                                : text_format("sum of %d processes", processes));
        mark_if_failed(log, &row->run, stream->has_section ? stream->has_failed : run->has_failed);
    }
}

void hpcc_finish(struct log *log)
{
    struct hpcc_run *run = &log->channel->hpcc;
    add_stream(log, HPCC_STAR);
    add_stream(log, HPCC_SINGLE);
    if (run->hpl_flops_per_second > 0 && !run->has_hpl_section) {
        struct compute_row *row = log_add_compute(log, "HPL", 0);
        row->label = run->hpl_size > 0 ? text_format("HPL, N = %.0f", run->hpl_size) : "HPL";
        row->flops_per_second = run->hpl_flops_per_second;
        mark_if_failed(log, &row->run, run->has_failed);
    }
    *run = (struct hpcc_run){};
}

static bool take_boundary(struct log *log, char **, struct error *)
{
    hpcc_finish(log);
    return true;
}

static bool take_section(struct log *log, char **groups, struct error *)
{
    struct hpcc_run *run = &log->channel->hpcc;
    const char *name = text_key(groups[2]);

    stream_finish(log);
    run->section = nullptr;
    if (g_ascii_tolower(*groups[1]) == 'e')
        return true;
    if (g_str_has_suffix(name, "stream")) {
        if (run->streams[mode_of(name)].has_section)
            hpcc_finish(log);
        run->section = &run->streams[mode_of(name)];
        run->section->has_section = true;
    } else if (text_equal(name, "hpl")) {
        run->has_hpl_section = true;
    } else if (strstr(name, "dgemm")) {
        result_warn(log->result, "Of hpcc's tests, only HPL and STREAM were read. DGEMM, FFT, "
                                 "PTRANS, RandomAccess and the network's were skipped.");
    }
    return true;
}

static bool take_errors(struct log *log, char **groups, struct error *)
{
    if (log->channel->hpcc.section)
        log->channel->hpcc.section->has_failed |= log_number(groups[1]) > 0;
    return true;
}

/* A test that did not run has a rate of -1 or 0. */
static bool take_figure(const char *text, double unit, double *rate, struct error *err)
{
    return log_number(text) == 0 || peers_rate(log_number(text), unit, rate, err);
}

static bool take_section_rate(struct log *log, char **groups, struct error *err)
{
    struct hpcc_stream *section = log->channel->hpcc.section;
    return !section ||
           (log_is_whole(log, groups[2], "\\.\\d", err) &&
            take_figure(groups[2], 1e9, &section->bytes_per_second[stream_kernel(groups[1])], err));
}

static bool take_summary_rate(struct log *log, char **groups, struct error *err)
{
    struct hpcc_stream *stream = &log->channel->hpcc.streams[mode_of(groups[1])];
    return log_is_whole(log, groups[3], "\\.\\d", err) &&
           take_figure(groups[3], 1e9, &stream->bytes_per_second[stream_kernel(groups[2])], err);
}

static bool take_summary_key(struct log *log, char **groups, struct error *err)
{
    struct hpcc_run *run = &log->channel->hpcc;
    const char *key = text_key(groups[1]), *value = groups[2];

    if (text_equal(key, "success"))
        run->has_failed = log_number(value) == 0;
    else if (text_equal(key, "commworldprocs"))
        run->processes = log_count(value);
    else if (text_equal(key, "streamthreads"))
        run->threads = log_count(value);
    else if (text_equal(key, "streamvectorsize"))
        run->bytes = 3 * sizeof(double) * log_number(value);
    else if (text_equal(key, "hpln"))
        run->hpl_size = log_number(value);
    else
        return log_is_whole(log, value, "\\.\\d", err) &&
               take_figure(value, 1e12, &run->hpl_flops_per_second, err);
    return true;
}

#define KERNEL "(Copy|Scale|Add|Triad)"

const struct log_rule hpcc_rules[] = {
    { "This is the DARPA/DOE HPC Challenge|End of Summary section", take_boundary },
    { "(Begin|End) of (\\w+) section", take_section },
    { "Node\\(s\\) with error (\\d+)", take_errors },
    { "(?:Average|Single STREAM) " KERNEL " GB/s (\\S+)", take_section_rate },
    { "(Star|Single)STREAM_" KERNEL "=(\\S+)", take_summary_rate },
    { "(Success|CommWorldProcs|STREAM_Threads|STREAM_VectorSize|HPL_N|HPL_Tflops)=(\\S+)",
      take_summary_key },
    {},
};
