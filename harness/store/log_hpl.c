/* What HPL prints, in Netlib's build and in the vendors', which add columns. */
#include "model/text.h"
#include "store/log.h"

#include <math.h>
#include <string.h>

/* Every known build ends a row with these, in this order. */
enum { USUAL_N, USUAL_NB, USUAL_P, USUAL_Q, USUAL_TIME, USUAL_RATE, USUAL_COLUMNS };

static bool take_header(struct log *log, char **groups, struct error *)
{
    g_auto(GStrv) names = log_fields(groups[0], " \t");
    struct hpl_run *run = &log->channel->hpl;

    *run = (struct hpl_run){ .columns = (int)g_strv_length(names),
                             .size_column = text_index((const char *const *)names, "N"),
                             .p_column = text_index((const char *const *)names, "P"),
                             .q_column = text_index((const char *const *)names, "Q") };
    for (int i = 0; names[i] && !run->rate_column; i++) {
        if (strstr(text_key(names[i]), "flop")) {
            run->rate_column = i;
            run->unit = peers_unit(names[i]);
        }
    }
    return true;
}

/* HPL's own formula ties the size, the time and the rate together, which shows whether a row
 * without a fitting header has the usual columns. The time is printed to 0.01 s. */
static bool has_usual_columns(char **last_fields)
{
    const double n = log_number(last_fields[USUAL_N]),
                 seconds = log_number(last_fields[USUAL_TIME]),
                 rate = 1e9 * log_number(last_fields[USUAL_RATE]);
    const double flops = 2 * n * n * n / 3 + 3 * n * n / 2;
    return n > 0 && rate > 0 && fabs(flops / rate - seconds) <= 0.006 + 0.01 * seconds;
}

static bool take_row(struct log *log, char **groups, struct error *err)
{
    g_auto(GStrv) fields = log_fields(groups[1], " \t");
    const int count = (int)g_strv_length(fields);
    struct hpl_run *run = &log->channel->hpl, layout = *run;

    run->row = 0;
    if (!log_is_whole(log, groups[0], "[eE][-+]\\d\\d", err))
        return false;
    if (count != layout.columns || layout.size_column <= 0 || !layout.rate_column) {
        if (count <= USUAL_COLUMNS || !has_usual_columns(fields + count - USUAL_COLUMNS)) {
            peers_warn(log->result, log->line,
                       "a row of HPL's was skipped, since no header above it fits its columns");
            return true;
        }
        layout = (struct hpl_run){ .size_column = count - USUAL_COLUMNS + USUAL_N,
                                   .rate_column = count - USUAL_COLUMNS + USUAL_RATE,
                                   .p_column = count - USUAL_COLUMNS + USUAL_P,
                                   .q_column = count - USUAL_COLUMNS + USUAL_Q,
                                   .unit = 1e9 };
    }
    if (log_number(fields[layout.rate_column]) == 0) {
        peers_warn(log->result, log->line,
                   "a row of HPL's was skipped, since its rate is not a plain number above zero");
        return true;
    }
    struct compute_row *row = log_add_compute(log, "HPL", 0);
    row->label = text_format("HPL, N = %.20s", fields[layout.size_column]);
    run->row = log->result->compute.count;
    run->is_checked = false;
    *LIST_ADD(log->channel->unchecked_hpl_rows) = run->row - 1;
    log->unchecked_hpls++;
    if (layout.p_column > 0 && layout.q_column > 0)
        log->most_hpl_processes =
            fmax(log->most_hpl_processes,
                 log_number(fields[layout.p_column]) * log_number(fields[layout.q_column]));
    log->last_hpl = log->channel;
    return peers_rate(log_number(fields[layout.rate_column]), layout.unit, &row->flops_per_second,
                      err);
}

static void mark_failed(struct log *log, size_t row)
{
    struct conditions *run = &log->result->compute.items[row].run;
    if (run->quality == QUALITY_CLEAN)
        peers_warn(log->result, log->line,
                   "HPL's residual check failed, so that run is not a roof");
    result_disturb(run, "HPL's residual check failed");
}

/* Gives one verdict to the rows that have had none. */
static void settle_unchecked(struct log *log, struct channel *channel, bool failed)
{
    EACH (row, channel->unchecked_hpl_rows)
        if (failed)
            mark_failed(log, *row);
    log->unchecked_hpls -= channel->unchecked_hpl_rows.count;
    channel->unchecked_hpl_rows.count = 0;
}

/* HPL 1.0 prints three checks for each run. A residual that is not a number has not passed,
 * whatever the line says. */
static bool take_check(struct log *log, char **groups, struct error *)
{
    const bool failed = g_ascii_tolower(*groups[2]) == 'f' || strstr(text_key(groups[1]), "nan");
    struct channel *channel = log->channel;

    if (!channel->hpl.row && !channel->hpl.columns && log->last_hpl &&
        !log->last_hpl->hpl.is_checked)
        channel = log->last_hpl;
    struct hpl_run *run = &channel->hpl;
    if (!run->row)
        return true;
    if (failed)
        mark_failed(log, run->row - 1);
    if (!run->is_checked) {
        run->is_checked = true;
        channel->unchecked_hpl_rows.count--;
        log->unchecked_hpls--;
    } else if (channel->unchecked_hpl_rows.count) {
        log_warn_mixed(log, "HPL");
        channel->hpls_are_mixed = true;
    }
    if (channel->hpls_are_mixed &&
        log->result->compute.items[run->row - 1].run.quality != QUALITY_CLEAN)
        settle_unchecked(log, channel, true);
    return true;
}

/* The closing summary counts the failures, but does not say which runs they were. */
static bool take_failure_count(struct log *log, char **groups, struct error *)
{
    settle_unchecked(log, log->channel, log_number(groups[1]) > 0);
    log->channel->hpl.row = 0;
    return true;
}

static bool take_end(struct log *log, char **, struct error *)
{
    log->channel->hpl = (struct hpl_run){};
    log->channel->unchecked_hpl_rows.count = 0;
    log->channel->hpls_are_mixed = false;
    return true;
}

/* A row starts with the code of its variant, such as WR11C2R4 or AMD's WRC06R8C30c. What stands in
 * parentheses, such as the rate for each GPU, is left out. */
const struct log_rule hpl_rules[] = {
    { "T/V [^(:]*flop[^(]*", take_header },
    { "(W(?:[RC][A-Z]?|\\d)\\d\\w*(?: \\d[^\\s(]*){5}[^(]*).*", take_row },
    { "\\|\\|Ax-b\\|\\|(.*)(PASSED|FAILED)", take_check },
    { "(\\d+) tests completed and failed residual checks", take_failure_count },
    { "End of Tests|HPLinpack \\d", take_end },
    {},
};
