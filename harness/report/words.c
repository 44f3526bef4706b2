#include "report/words.h"

#include "analysis/series.h"
#include "model/text.h"
#include "model/units.h"

const char *words_machine(const struct machine *machine)
{
    const char *name = machine->cpu    ? machine->cpu
                       : machine->host ? machine->host
                                       : "Unnamed processor";
    return machine->microarchitecture ? text_format("%s (%s)", name, machine->microarchitecture)
                                      : name;
}

const char *words_team(const struct conditions *run)
{
    static const char *const parts[SCOPE_PER_CORE + 1] = {
        [SCOPE_L3] = " (one L3)",
        [SCOPE_NUMA] = " (one node)",
        [SCOPE_SOCKET] = " (one socket)",
    };
    if (run->threads == 0)
        return "all its threads";
    if (run->memory_nodes.count)
        return text_format("%s (remote node %s)", text_count(run->threads, "core"),
                           text_cpus(&run->memory_nodes));
    if (run->cores != run->threads)
        return text_format("%s%s", text_count(run->threads, "thread"), run->cores ? " (SMT)" : "");
    const char *noun = run->core_type ? text_format("%s core", run->core_type) : "core";
    return text_format("%s%s", text_count(run->threads, noun),
                       parts[run->scope] ? parts[run->scope] : "");
}

const char *words_isa(enum isa isa) { return isa_titles[isa]; }

const char *words_compute(const struct compute_row *row)
{
    return row->label ? row->label : text_format("%s %s", op_titles[row->op], isa_titles[row->isa]);
}

const char *words_kernel(const struct memory_row *row)
{
    return text_format("%s%s", pattern_names[row->kernel], row->nontemporal ? " NT" : "");
}

const char *words_rate_unit(enum precision precision)
{
    return precision == INT8 ? "GOP/s" : "GFLOP/s";
}

const char *words_giga(double value, const struct conditions *run)
{
    return text_format("%s%s", units_figure(value / 1e9),
                       run && run->quality == QUALITY_DISTURBED ? "*" : "");
}

const char *words_ghz(double hz) { return hz > 0 ? text_format("%.2f", hz / 1e9) : ""; }

const char *words_percent(double part, double whole)
{
    return part > 0 && whole > 0 ? text_format("%.1f", 100 * part / whole) : "";
}

const char *words_load(const struct clock_row *row)
{
    const int isa = text_index(isa_names, row->load);
    return isa < 0 ? row->load : words_isa((enum isa)isa);
}

const char *words_clock(const struct clock_row *row)
{
    return text_format(
        "%s GHz %s under %s load on %s; the highest was %s GHz%s", words_ghz(row->sustained_hz),
        row->seconds >= SUSTAINED_SECONDS ? "sustained"
                                          : text_format("in a %.3g s burst", row->seconds),
        words_load(row), words_team(&row->run), words_ghz(row->boost_hz),
        row->run.quality == QUALITY_DISTURBED ? " (disturbed)" : "");
}

const char *words_region(const struct region *region, size_t limit)
{
    if (!region->file && region->address && strlen(region->address) + 8 < limit) {
        /* A function without a name is called "libfoo.so+0x1a20", and one address is enough. */
        const char *offset = strstr(region->function, "+0x");
        const char *name =
            offset ? text_format("%.*s", (int)(offset - region->function), region->function)
                   : region->function;
        return text_format("%s@%s", text_shorten(name, limit - strlen(region->address) - 1),
                           region->address);
    }
    if (!region->file)
        return text_shorten(region->function, limit);
    const char *slash = strrchr(region->file, '/'), *line = text_format(":%d", region->line);
    const char *whole =
        text_format("%s %s%s", region->function, slash ? slash + 1 : region->file, line);
    return text_width(whole) <= limit
               ? whole
               : text_format("%s%s", text_shorten(region->function, limit - strlen(line)), line);
}

const char *words_program(const struct profile *profile)
{
    const char *start = profile->program;
    for (const char *at = start; *at && *at != ' '; at++)
        start = *at == '/' ? at + 1 : start;
    return text_shorten(start, 28);
}

const char *words_saturation(const struct result *result, int most_threads)
{
    if (result->saturating_threads >= most_threads)
        return "It took every thread to reach 90% of the best bandwidth, so more cores might get "
               "more";
    return text_format("Memory saturates at %s, which is enough for 90%% of the best bandwidth",
                       text_count(result->saturating_threads, "thread"));
}

const char *words_subject(const struct result *result)
{
    if (!result->source)
        return words_machine(&result->machine);
    return result->machine.host ? text_format("%s on %s", result->source, result->machine.host)
                                : result->source;
}

const char *words_threads(int threads) { return threads ? text_format("%d", threads) : "?"; }

const char *words_headroom(double fraction, const char *roof, const char *which)
{
    return text_format("%s%% of the %s roof%s%s", words_percent(fraction, 1), roof, which,
                       fraction < 1 ? text_format("; headroom %.2fx", 1 / fraction) : "");
}

const char *words_stated(const struct user_point *point)
{
    const char *stated =
        point->threads ? text_append(point->precision, ", ", text_count(point->threads, "thread"))
                       : point->precision;
    return stated ? text_format(" (%s)", stated) : "";
}
