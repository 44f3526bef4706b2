/* What likwid-bench prints: one "Key: value" a line. */
#include "model/text.h"
#include "store/log.h"

#include <string.h>

static bool take_test(struct log *log, char **groups, struct error *)
{
    g_autofree char *test = g_ascii_strdown(groups[1], -1);
    log->channel->likwid = (struct likwid_run){ .test = text_shorten(text_of(test), 60) };
    return true;
}

static bool take_threads(struct log *log, char **groups, struct error *)
{
    log->channel->likwid.threads = log_count(groups[1]);
    return true;
}

static bool take_size(struct log *log, char **groups, struct error *)
{
    log->channel->likwid.bytes = log_number(groups[1]);
    return true;
}

static bool take_flops(struct log *log, char **groups, struct error *)
{
    log->channel->likwid.megaflops = log_number(groups[1]);
    return true;
}

/* likwid-bench does not name the level, so the usual sizes of caches decide. */
static enum level usual_level(const struct likwid_run *run)
{
    const double kib = 1024, mib = 1024 * kib, each = run->bytes / MAX(run->threads, 1);
    if (run->bytes == 0)
        return LEVEL_DRAM;
    if (each <= mib)
        return each <= 48 * kib ? LEVEL_L1 : LEVEL_L2;
    return run->bytes <= 32 * mib || (each <= 4 * mib && run->bytes <= 512 * mib) ? LEVEL_L3
                                                                                  : LEVEL_DRAM;
}

static enum pattern pattern_of(const char *test)
{
    static const struct {
        const char *word;
        enum pattern pattern;
    } kinds[] = {
        { "load", PATTERN_LOAD },   { "sum", PATTERN_LOAD },  { "ddot", PATTERN_LOAD },
        { "store", PATTERN_STORE }, { "copy", PATTERN_COPY }, { "update", PATTERN_UPDATE }
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (strstr(test, kinds[i].word))
            return kinds[i].pattern;
    return PATTERN_TRIAD;
}

/* Why a test's bandwidth is no roof; nullptr if it is one. */
static const char *why_no_roof(const char *test)
{
    if (g_str_has_prefix(test, "cl"))
        return "touches one element of each cache line but counts the whole line";
    return g_str_has_prefix(test, "divide") ? "is bound by the divider" : nullptr;
}

/* The bandwidth is a run's last figure. */
static bool take_bandwidth(struct log *log, char **groups, struct error *err)
{
    const struct likwid_run run = log->channel->likwid;

    log->channel->likwid = (struct likwid_run){};
    if (!run.test || why_no_roof(run.test)) {
        peers_warn(log->result, log->line,
                   run.test ? text_format("likwid-bench's %s was skipped: it %s, so it is no roof",
                                          run.test, why_no_roof(run.test))
                            : "a figure of likwid-bench's was skipped, since no 'Test:' line above "
                              "it names the kernel");
        return true;
    }
    if (!log_is_whole(log, groups[1], "[.,]\\d", err))
        return false;
    const enum precision precision = strstr(run.test, "_sp") ? FP32 : FP64;
    /* Only peakflops gives a compute roof, and its bandwidth is no memory roof. */
    if (strstr(run.test, "peakflops")) {
        struct compute_row *row = log_add_compute(log, "likwid-bench", run.threads);
        row->op = strstr(run.test, "fma") ? OP_FMA : OP_MUL_ADD;
        row->precision = precision;
        row->label = run.test;
        if (run.bytes > 0 && usual_level(&run) > LEVEL_L2)
            peers_warn(log->result, log->line,
                       "peakflops ran on arrays too large for L2, so memory may have held it below "
                       "the compute roof");
        return peers_rate(run.megaflops, 1e6, &row->flops_per_second, err);
    }
    struct memory_row *row = log_add_memory(log, "likwid-bench", run.threads, run.bytes);
    row->kernel = pattern_of(run.test);
    row->level = usual_level(&run);
    row->precision = precision;
    row->nontemporal = strstr(run.test, "_mem") && row->kernel != PATTERN_LOAD;
    row->label = run.test;
    if (!log_is_past_caches(run.bytes, run.threads))
        result_warn(log->result, "likwid-bench does not name the level of memory; it was inferred "
                                 "from the size, and may be wrong.");
    return peers_rate(log_number(groups[1]), 1e6, &row->bytes_per_second, err);
}

const struct log_rule likwid_rules[] = {
    { "Test:\\s*(\\w+)$", take_test },         { "Using (\\d+) threads$", take_threads },
    { "Size \\(Byte\\):\\s*(.+)", take_size }, { "MFlops/s:\\s*(.+)", take_flops },
    { "MByte/s:\\s*(.+)", take_bandwidth },    {},
};
