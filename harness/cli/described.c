#include "cli/described.h"

#include "cli/named.h"
#include "model/text.h"

enum { MOST_CORES = 100000000, MOST_SOCKETS = 1000000, MOST_NODES = 10000000 };

bool described_given(const struct options *options)
{
    for (const enum option *option = (const enum option[]){ CHIP_OPTIONS, OPT_END }; *option;
         option++)
        if (option_given(options, *option))
            return true;
    return false;
}

static struct core_type typed_core(int bits, double units, bool has_fma)
{
    struct core_type type = { .name = "described core",
                              .low_ratio = { [FP16] = 1, [BF16] = 1, [INT8] = 1 },
                              .rates_source = "--fma-units" };
    const enum width width = cores_width(bits);
    type.rates.fma[width] = has_fma ? units : 0;
    type.rates.add[width] = type.rates.mul[width] = units;
    type.rates.pipes[width] = has_fma ? units : 2 * units;
    return type;
}

/* Like the other readers here, this keeps what `part` has from a datasheet unless an option
 * replaces it. */
static bool read_core(const struct options *options, struct peak_part *part, struct error *err)
{
    const char *name = option_text(options, OPT_UARCH);
    double units = 0;
    int bits = 0;

    if (!option_count(options, OPT_SIMD_BITS, 2048, &bits, err) ||
        !option_number(options, OPT_FMA_UNITS, "", 64, &units, err))
        return false;
    if (bits && (bits < 64 || bits & (bits - 1)))
        return BAD_INPUT(err, "--simd-bits: %d is not 64, 128, 256, 512, 1024 or 2048", bits);
    part->bits_source = bits ? "--simd-bits" : "the widest";
    if (!name && !part->type.name) {
        part->vector_bits = bits;
        part->type = typed_core(bits, units, !option_given(options, OPT_NO_FMA));
        return (bits && units > 0) ||
               BAD_INPUT(err, "name the core with --uarch, or describe it with both --simd-bits "
                              "and --fma-units");
    }
    if (option_given(options, OPT_NO_FMA))
        return BAD_INPUT(err, "--no-fma goes with --simd-bits and --fma-units, not with --uarch "
                              "or a processor's name");
    if (name && !cores_find(name, &part->type, err))
        return FAILED_IN(err, "--uarch");
    if (bits > cores_widest_bits(&part->type))
        return BAD_INPUT(err, "--simd-bits: %s has no vectors wider than %d bits", part->type.name,
                         cores_widest_bits(&part->type));
    part->vector_bits = bits ? bits : cores_widest_bits(&part->type);
    if (units > 0)
        cores_set_units(&part->type, part->vector_bits, units, "--fma-units");
    return true;
}

static bool read_clocks(const struct options *options, struct peak_part *part, struct error *err)
{
    static const enum option clock_options[CLOCK_KIND_COUNT] = { [CLOCK_GIVEN] = OPT_GHZ,
                                                                 [CLOCK_BOOST] = OPT_BOOST_GHZ,
                                                                 [CLOCK_BASE] = OPT_BASE_GHZ };
    bool any = false;

    for (int kind = 0; kind < CLOCK_KIND_COUNT; kind++) {
        const enum option option = clock_options[kind];
        if (option_given(options, OPT_GHZ)) /* It replaces all of a datasheet's clocks. */
            part->clock_hz[kind] = 0;
        if (option && option_given(options, option)) {
            if (!option_clock(options, option, &part->clock_hz[kind], err))
                return false;
            part->clock_source[kind] = option_name(option);
        }
        any = any || part->clock_hz[kind] > 0;
    }
    const double boost_hz = part->clock_hz[CLOCK_BOOST];
    if (boost_hz > 0 && part->clock_hz[CLOCK_ALL_CORE] > boost_hz)
        part->clock_hz[CLOCK_ALL_CORE] = 0;
    if (boost_hz > 0 && part->clock_hz[CLOCK_BASE] > boost_hz)
        return BAD_INPUT(err, "the base clock of %g GHz is above the boost clock of %g GHz",
                         part->clock_hz[CLOCK_BASE] / 1e9, boost_hz / 1e9);
    return any || BAD_INPUT(err, "give the clock with --ghz, --base-ghz or --boost-ghz");
}

/* Efficiency cores whose clock is unknown get that of the other cores, which they never exceed. */
static void complete_clocks(struct chip *chip, bool from_datasheet, struct result *result)
{
    const struct peak_part *fast = &chip->parts[0];
    struct peak_part *part = &chip->parts[1];
    const double limit_hz = part->clock_hz[CLOCK_BOOST];

    for (int kind = 0; kind < CLOCK_KIND_COUNT; kind++) {
        if (part->clock_hz[kind] > 0 || fast->clock_hz[kind] == 0)
            continue;
        part->clock_hz[kind] = fast->clock_hz[kind];
        part->clock_source[kind] = fast->clock_source[kind];
        if (kind == CLOCK_GIVEN && limit_hz > 0 && limit_hz < fast->clock_hz[kind]) {
            part->clock_hz[kind] = limit_hz;
            part->clock_source[kind] = "their boost clock, which is below --ghz";
        }
        if (!from_datasheet || kind == CLOCK_GIVEN)
            continue;
        part->clock_source[kind] = "unconfirmed: taken to be that of the other cores";
        result_warn(result, text_format("The table lacks %s of the efficiency cores, so the peak "
                                        "at that clock is an upper limit.",
                                        peak_clock_name((enum clock_kind)kind)));
    }
}

static bool read_efficiency_cores(const struct options *options, struct chip *chip,
                                  struct error *err)
{
    const char *name = option_text(options, OPT_E_UARCH);
    const bool counted = option_given(options, OPT_E_CORES);
    struct peak_part *part = &chip->parts[1];
    double hz = 0;

    if (!name && !counted && !option_given(options, OPT_E_GHZ))
        return true;
    if (chip->part_count == 1 && (!name || !counted))
        return BAD_INPUT(err, "efficiency cores need both --e-cores and --e-uarch");
    if (!option_count(options, OPT_E_CORES, MOST_CORES, &part->cores, err) ||
        !option_clock(options, OPT_E_GHZ, &hz, err))
        return false;
    if (name && !cores_find(name, &part->type, err))
        return FAILED_IN(err, "--e-uarch");
    part->vector_bits = cores_widest_bits(&part->type);
    part->bits_source = "the widest";
    if (text_equal(part->type.name, chip->parts[0].type.name))
        part->type.name = text_format("%s (E)", part->type.name);
    if (counted)
        part->cores_source = "--e-cores";
    for (int kind = 0; hz > 0 && kind < CLOCK_KIND_COUNT; kind++) {
        part->clock_hz[kind] = hz;
        part->clock_source[kind] = "--e-ghz";
    }
    chip->part_count = 2;
    return true;
}

bool described_memory(const struct options *options, double sockets, struct result *result,
                      struct error *err)
{
    const char *memory = option_text(options, OPT_MEMORY);
    struct dram dram;

    if (!memory)
        return true;
    if (!units_parse_dram(memory, &dram, err) || !named_check_memory(memory, &dram, result, err))
        return FAILED_IN(err, "--memory");
    result->dram_peak = peak_of_dram(&dram, sockets);
    return true;
}

bool described_nodes(const struct options *options, struct chip *chip, struct error *err)
{
    return option_count(options, OPT_NODES, MOST_NODES, &chip->nodes, err);
}

static bool add_peaks(const struct chip *chip, unsigned precisions, bool named,
                      struct result *result, struct error *err)
{
    for (int precision = 0; precision < PRECISION_COUNT; precision++) {
        const bool required = precisions ? precisions >> precision & 1 : precision <= FP32;
        const size_t before = result->peak.count;

        if (required || (named && !precisions))
            peak_add_rows(chip, (enum precision)precision, result);
        if (required && result->peak.count == before)
            return BAD_INPUT(err,
                             "no %s rate is known for %s, which may have no such instructions. "
                             "Without a claim or --precision, a processor's name shows the rates "
                             "that are known",
                             precision_names[precision], chip->parts[0].type.name);
    }
    return true;
}

bool described_peaks(const char *name, const struct options *options, unsigned precisions,
                     struct chip *chip, struct result *result, struct error *err)
{
    struct peak_part *part = &chip->parts[0];
    struct product product;

    *chip = (struct chip){ .part_count = 1, .sockets = 1 };
    if ((name && !named_read(name, options, &product, chip, result, err)) ||
        !option_count(options, OPT_CORES, MOST_CORES, &part->cores, err) ||
        !option_count(options, OPT_SOCKETS, MOST_SOCKETS, &chip->sockets, err) ||
        !described_nodes(options, chip, err))
        return false;
    if (!part->cores)
        return BAD_INPUT(err, "name a processor, or give the number of cores with --cores");
    if (option_given(options, OPT_CORES))
        part->cores_source = "--cores";
    if (!read_clocks(options, part, err) || !read_core(options, part, err) ||
        !read_efficiency_cores(options, chip, err))
        return false;
    if (((double)part->cores + chip->parts[1].cores) * chip->sockets > G_MAXINT)
        return BAD_INPUT(err, "--cores times --sockets is more than any machine has");
    if (chip->part_count > 1)
        complete_clocks(chip, name != nullptr, result);
    if (name)
        named_describe(&product, options, chip, result);
    return described_memory(options, (double)chip->sockets * MAX(chip->nodes, 1), result, err) &&
           add_peaks(chip, precisions, name != nullptr, result, err);
}
