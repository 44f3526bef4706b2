#include "analysis/datasheet.h"

#include "analysis/request.h"
#include "model/text.h"

#include <math.h>
#include <string.h>

/* The datasheet's cores that correspond to one of the machine's types. nullptr if there are none.
 */
static const struct peak_part *rated_part(const struct chip *sheet, const struct chip *machine,
                                          int index)
{
    const struct core_type *type = &machine->parts[index].type;
    if (sheet->part_count == 1)
        return &sheet->parts[0];
    if (strstr(type->name, "(no L3)")) /* The table has no clocks for low-power cores. */
        return nullptr;
    const bool fastest = index == 0 && !(type->flags & CORE_EFFICIENCY);
    return fastest ? &sheet->parts[0] : index <= 1 ? &sheet->parts[1] : nullptr;
}

void datasheet_rate_cores(const struct chip *sheet, struct chip *machine)
{
    for (int p = 0; p < machine->part_count; p++) {
        const struct peak_part *rated = rated_part(sheet, machine, p);
        for (int kind = 0; rated && kind < CLOCK_KIND_COUNT; kind++) {
            if (rated->clock_hz[kind] == 0)
                continue;
            machine->parts[p].clock_hz[kind] = rated->clock_hz[kind];
            machine->parts[p].clock_source[kind] = rated->clock_source[kind];
        }
    }
}

static struct check *add_check(struct result *result, const char *name, const char *rated,
                               const char *found)
{
    struct check *check = LIST_ADD(result->claim.checks);
    *check = (struct check){ .name = name, .rated = text_of(rated), .found = text_of(found) };
    return check;
}

static void settle(struct check *check, enum check_outcome outcome, const char *detail)
{
    check->outcome = outcome;
    check->detail = text_of(detail);
}

/* A shortfall fails the check, unless the measurement or the datasheet is in doubt. */
static void settle_shortfall(struct check *check, const struct conditions *run, bool unconfirmed,
                             const char *detail)
{
    if (run && run->quality == QUALITY_DISTURBED)
        settle(
            check, CHECK_INCONCLUSIVE,
            text_format("%s But the measurement was disturbed: %s.", detail, result_reason(run)));
    else if (unconfirmed)
        settle(check, CHECK_INCONCLUSIVE,
               text_format("%s But the table's figure is unconfirmed.", detail));
    else
        settle(check, CHECK_FAILED, detail);
}

/* Many cloud and Arm processors do not give their model. Their cores still tell their maker. */
static void check_name(struct result *result, const struct datasheet_evidence *evidence)
{
    const struct core_type *found = &evidence->chip->parts[0].type,
                           *rated = &evidence->sheet.parts[0].type;
    const char *name = evidence->product.name;
    struct product own;

    if (products_identify(result->machine.cpu, &own)) {
        if (own.name != name)
            settle(add_check(result, "processor model", name, own.name), CHECK_FAILED,
                   text_format("This is the %s, not the %s.", own.name, name));
        return;
    }
    struct check *check = add_check(result, "processor model", name, "unknown");
    if (found->vendor && rated->vendor && !text_equal(found->vendor, rated->vendor))
        settle(check, CHECK_FAILED,
               text_format("This processor has %s cores, and the %s has %s cores.", found->name,
                           name, rated->name));
    else
        settle(check, CHECK_NOT_JUDGED,
               "The processor gives no model name that is in the table, so --product was taken on "
               "trust.");
}

static void check_cores(struct result *result, const struct product *product, int stated_sockets)
{
    const struct machine *machine = &result->machine;
    const int each = products_all_cores(product), present = machine->cores_present;
    /* A cpuset may hide whole sockets. */
    const int hidden_sockets = present > machine->cores ? (present + each - 1) / each : 0;
    const int seen_sockets = MAX(MAX(machine->packages, hidden_sockets), 1);
    const int sockets = stated_sockets ? stated_sockets : seen_sockets;
    struct check *check = add_check(
        result, "cores",
        sockets > 1 ? text_format("%d x %d", sockets, each) : text_format("%d", each),
        machine->cores_used < present ? text_format("%d (%d ran)", present, machine->cores_used)
                                      : text_format("%d", present));

    if (present == sockets * each && result->guest.hidden_smt != FINDING_YES)
        return;
    if (machine->virtual_machine)
        settle(check, CHECK_NOT_JUDGED,
               "A virtual machine sees only the cores that its host gives it.");
    else
        settle_shortfall(check, nullptr, product->cores.unconfirmed || product->e_cores.unconfirmed,
                         text_format("The system shows %s, where the datasheet has %d.",
                                     text_count(present, "core"), sockets * each));
}

/* The mean over the cores that ran. */
static double rated_flops_per_cycle(const struct datasheet_evidence *evidence)
{
    const struct chip *chip = evidence->chip, *sheet = &evidence->sheet;
    double flops = 0, cores = 0;

    for (int p = 0; p < chip->part_count; p++) {
        const struct peak_part *rated = rated_part(sheet, chip, p);
        rated = rated ? rated : &sheet->parts[sheet->part_count - 1];
        const enum op op = cores_roof_op(&rated->type, FP64, rated->vector_bits);
        flops += chip->parts[p].cores *
                 cores_flops_per_cycle(&rated->type, op, FP64, rated->vector_bits);
        cores += chip->parts[p].cores;
    }
    return flops / cores;
}

static void check_vector_units(struct result *result, const struct datasheet_evidence *evidence)
{
    const double rated = rated_flops_per_cycle(evidence), found = evidence->vector->flops_per_cycle;
    struct check *check = add_check(
        result, "vector units",
        text_format("%.3g flops a cycle%s", rated, evidence->chip->part_count > 1 ? " (mean)" : ""),
        found > 0 ? text_format("%.3g", found) : "unknown");

    if (found >= DATASHEET_SHARE_OF_UNITS * rated)
        return;
    if (found == 0)
        settle(check, CHECK_INCONCLUSIVE, "The cycles could not be counted.");
    else if (result->guest.hidden_smt == FINDING_YES ||
             result->guest.hidden_core_types == FINDING_YES)
        settle(check, CHECK_NOT_JUDGED,
               "The virtual CPUs are not whole cores of one type, so they do not show what a core "
               "can do.");
    else
        settle_shortfall(
            check, &evidence->vector->run,
            evidence->product.fma512_units.unconfirmed ||
                evidence->sheet.parts[0].type.flags & CORE_UNCONFIRMED,
            text_format("With %d-bit vectors, a core did %.0f%% of the fp64 flops that "
                        "it is rated for in each cycle.",
                        evidence->vector->vector_bits, 100 * found / rated));
}

static void check_matrix_unit(struct result *result, const struct product *product)
{
    bool usable = false;

    if (product->amx.value == 0)
        return;
    EACH (set, result->machine.instruction_sets)
        usable = usable || text_equal(*set, isa_names[ISA_AMX]);
    struct check *check = add_check(result, "matrix unit", "AMX", usable ? "AMX" : "not usable");
    if (!usable && result->machine.virtual_machine)
        settle(check, CHECK_NOT_JUDGED, "A virtual machine's host may hide AMX from it.");
    else if (!usable)
        settle_shortfall(check, nullptr, product->amx.unconfirmed,
                         "AMX cannot be used here. It needs Linux 5.16 or later.");
}

/* The type of core that came lowest against its base clock. `part` is nullptr if none has one. */
struct lowest_clock {
    const struct peak_part *part;
    double hz;
};

static struct lowest_clock lowest_clock(const struct datasheet_evidence *evidence, bool scalar)
{
    struct lowest_clock lowest = {};
    double least = INFINITY;

    for (int p = 0; p < evidence->chip->part_count; p++) {
        const struct peak_part *part = &evidence->chip->parts[p];
        const double hz = scalar ? evidence->scalar_hz[p] : part->clock_hz[CLOCK_MEASURED];
        if (hz == 0 || part->clock_hz[CLOCK_BASE] == 0 || hz / part->clock_hz[CLOCK_BASE] >= least)
            continue;
        least = hz / part->clock_hz[CLOCK_BASE];
        lowest = (struct lowest_clock){ part, hz };
    }
    return lowest;
}

bool datasheet_is_below_base(double held_hz, double base_hz)
{
    return held_hz < (1 - DATASHEET_CLOCK_TOLERANCE) * base_hz;
}

static bool is_below_base(struct lowest_clock clock)
{
    return clock.part && datasheet_is_below_base(clock.hz, clock.part->clock_hz[CLOCK_BASE]);
}

/* Intel rates lower base clocks for AVX2 and AVX-512, and the table lacks them. */
bool datasheet_needs_scalar_run(const struct datasheet_evidence *evidence)
{
    return text_equal(evidence->sheet.parts[0].type.vendor, "GenuineIntel") &&
           evidence->vector->vector_bits > 128 && is_below_base(lowest_clock(evidence, false));
}

static void check_clock(struct result *result, const struct datasheet_evidence *evidence)
{
    const struct lowest_clock vector = lowest_clock(evidence, false);
    const struct lowest_clock judged = evidence->scalar ? lowest_clock(evidence, true) : vector;
    const char *vector_load = isa_titles[evidence->vector->isa];

    if (!judged.part) {
        const bool rated = evidence->chip->parts[0].clock_hz[CLOCK_BASE] > 0;
        settle(add_check(result, "clock", rated ? "a base clock" : "unknown", nullptr),
               rated ? CHECK_INCONCLUSIVE : CHECK_NOT_JUDGED,
               rated ? "The clock could not be measured."
                     : "The table has no base clock for this processor.");
        return;
    }
    const double base_ghz = judged.part->clock_hz[CLOCK_BASE] / 1e9;
    const char *load = evidence->scalar ? "scalar" : vector_load;
    const char *cores =
        evidence->chip->part_count > 1 ? text_format("%s cores", judged.part->type.name) : "cores";
    const char *source = judged.part->clock_source[CLOCK_BASE];
    const char *origin =
        g_str_has_prefix(source, "datasheet") ? "" : text_format(" (from %s)", source);
    struct check *check =
        add_check(result, "clock", text_format("base %.2f GHz%s", base_ghz, origin),
                  text_format("%.2f GHz (mean, %s load)", judged.hz / 1e9, load));

    if (is_below_base(judged) && result->guest.hidden_core_types == FINDING_YES)
        settle(check, CHECK_NOT_JUDGED,
               "The virtual CPUs move between types of core that have different base clocks.");
    else if (is_below_base(judged))
        settle_shortfall(check, evidence->scalar ? evidence->scalar : &evidence->vector->run,
                         strstr(source, "unconfirmed") != nullptr,
                         text_format("The clock fell below its base: the %s held %.2f GHz "
                                     "under %s load, and are rated for %.2f GHz%s.",
                                     cores, judged.hz / 1e9, load, base_ghz, origin));
    else if (evidence->scalar)
        settle(check, CHECK_PASSED,
               text_format("Under %s load the clock was %.2f GHz. Intel does not promise its base "
                           "clock for that load, so a scalar one was judged.",
                           vector_load, vector.hz / 1e9));
}

static void check_memory(struct result *result, const struct datasheet_evidence *evidence)
{
    const struct machine *machine = &result->machine;
    const bool whole = !machine->virtual_machine && machine->cores_used >= machine->cores_present;
    double ceiling = evidence->modules_stated ? result->dram_peak.bytes_per_second : 0;
    struct dram dram;

    if (ceiling == 0 && products_dram(&evidence->product, &dram))
        ceiling = peak_of_dram(&dram, machine->packages).bytes_per_second;
    const double found = evidence->memory ? evidence->memory->bytes_per_second : 0;
    struct check *check =
        add_check(result, "memory",
                  ceiling > 0 ? text_format("at most %s%s", units_rate(ceiling, "B/s"),
                                            evidence->modules_stated ? " (from --memory)" : "")
                              : "unknown",
                  found > 0 ? units_rate(found, "B/s") : "not measured");

    if (ceiling == 0 || !evidence->memory) {
        settle(check, CHECK_NOT_JUDGED, nullptr);
        return;
    }
    if (found > ceiling) {
        settle(check, CHECK_NOT_JUDGED,
               "The memory is faster than that ceiling allows, so other modules must be fitted.");
        return;
    }
    if (found >= PIN_FRACTION * ceiling)
        return;
    const char *share =
        text_format("The memory reached %.0f%% of its ceiling.", 100 * found / ceiling);
    if (!whole)
        settle(check, CHECK_NOT_JUDGED,
               text_format("%s A share of a machine cannot show its whole bandwidth.", share));
    else if (evidence->modules_stated)
        settle_shortfall(check, &evidence->memory->run, false,
                         text_format("%s Healthy memory reaches %g%%.", share, 100 * PIN_FRACTION));
    else
        settle(check, CHECK_NOT_JUDGED,
               text_format("%s That ceiling is no promise: it needs the fastest modules in every "
                           "channel.",
                           share));
}

void datasheet_judge(struct result *result, const struct datasheet_evidence *evidence)
{
    struct claim *claim = &result->claim;
    const struct peak_row *peak = peak_find(result, FP64, CLOCK_BASE);

    peak = peak ? peak : peak_find(result, FP64, CLOCK_BOOST);
    *claim = (struct claim){ .kind = CLAIM_DATASHEET,
                             .precision = precision_names[FP64],
                             .claimed =
                                 peak ? peak->flops_per_second : evidence->vector->flops_per_second,
                             .measured = evidence->vector->flops_per_second,
                             .seconds = evidence->seconds };
    check_name(result, evidence);
    check_cores(result, &evidence->product, evidence->sockets);
    check_vector_units(result, evidence);
    check_matrix_unit(result, &evidence->product);
    check_clock(result, evidence);
    check_memory(result, evidence);
    bool any[CHECK_NOT_JUDGED + 1] = { false };
    EACH (check, claim->checks)
        any[check->outcome] = true;
    claim->verdict = any[CHECK_FAILED]                               ? VERDICT_NOT_MET
                     : any[CHECK_INCONCLUSIVE] || !any[CHECK_PASSED] ? VERDICT_INCONCLUSIVE
                                                                     : VERDICT_MET;
}
