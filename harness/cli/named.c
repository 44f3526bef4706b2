#include "cli/named.h"

#include "analysis/datasheet.h"
#include "model/text.h"

#include <math.h>
#include <string.h>

/* The number that the pattern's first group finds in the text; 0 if there is none. */
static double number_in(const char *text, const char *pattern)
{
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, G_REGEX_CASELESS, 0);
    return g_strv_length(parts) >= 2 ? g_ascii_strtod(g_strdelimit(parts[1], ",", '.'), nullptr)
                                     : 0;
}

/* "EPYC 9654 64C 3.1GHz" has the cores and the clock of another part, so it may hold a typo. */
static void warn_of_other_figures(const char *name, const struct product *product,
                                  struct result *result)
{
    const double cores = number_in(name, "\\b(\\d{1,3})(?:c\\b|-cores?\\b)");
    const double ghz = number_in(name, "\\b(\\d(?:[.,]\\d+)?) ?ghz");
    const double clocks[] = { product->base_ghz.value, product->boost_ghz.value,
                              product->all_core_ghz.value };
    bool rated = ghz == 0;

    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++)
        rated = rated || fabs(ghz - clocks[i]) < 0.051;
    if (cores > 0 && cores != products_all_cores(product))
        result_warn(result, text_format("The %s has %d cores, not %g. Check the model number.",
                                        product->name, products_all_cores(product), cores));
    if (!rated)
        result_warn(result, text_format("The table does not rate the %s at %g GHz. Check the model "
                                        "number.",
                                        product->name, ghz));
}

int named_sockets(const char *name, const char **rest)
{
    g_auto(GStrv) parts = g_regex_split_simple("^\\s*(?:([1-8])\\s*[x×]|dual(?![ -]core))\\s*(.+)",
                                               text_of(name), G_REGEX_CASELESS, 0);
    const bool counted = g_strv_length(parts) >= 3;

    *rest = text_of(counted ? parts[2] : name);
    return !counted ? 0 : *parts[1] ? g_ascii_digit_value(*parts[1]) : 2;
}

bool named_read(const char *name, const struct options *options, struct product *product,
                struct chip *chip, struct result *result, struct error *err)
{
    const int sockets = named_sockets(name, &name);

    if (option_given(options, OPT_CPUS))
        return BAD_INPUT(err, "--cpus is for this machine; --cores changes a named processor");
    if (sockets && option_given(options, OPT_SOCKETS))
        return BAD_INPUT(err, "give the sockets in the name or with --sockets, not both");
    if (!products_find(name, product, err) || !products_chip(product, chip, err))
        return false;
    chip->sockets = MAX(sockets, 1);
    warn_of_other_figures(text_of(name), product, result);
    return true;
}

static void warn_of_options(const struct product *product, const struct options *options,
                            const struct chip *chip, struct result *result)
{
    const double boost_ghz = product->boost_ghz.value;

    if (boost_ghz > 0 && chip->parts[0].clock_hz[CLOCK_GIVEN] > boost_ghz * 1e9)
        result_warn(result, text_format("--ghz is above the %g GHz that the %s is rated for.",
                                        boost_ghz, product->name));
    if (product->e_core_type && option_given(options, OPT_CORES) &&
        !option_given(options, OPT_E_CORES))
        result_warn(result, text_format("--cores counts only the performance cores. The %g "
                                        "efficiency cores are counted as well.",
                                        product->e_cores.value));
    if (product->has_hbm_too && !option_given(options, OPT_MEMORY))
        result_warn(result, "This processor also has HBM, whose rate the table lacks. Describe it "
                            "with --memory, as in 4xHBM2e-3200.");
}

void named_describe(const struct product *product, const struct options *options,
                    const struct chip *chip, struct result *result)
{
    struct machine *machine = &result->machine;
    struct dram dram;

    machine->cpu = machine->product = product->name;
    machine->packages = chip->sockets;
    for (const struct peak_part *part = chip->parts; part < chip->parts + chip->part_count;
         part++) {
        machine->microarchitecture =
            text_append(machine->microarchitecture, " + ", part->type.name);
        *LIST_ADD(machine->core_types) =
            (struct core_group){ .name = text_of(part->type.name),
                                 .cores = part->cores * chip->sockets,
                                 .base_hz = part->clock_hz[CLOCK_BASE],
                                 .boost_hz = part->clock_hz[CLOCK_BOOST] };
    }
    if (products_dram(product, &dram))
        result->dram_peak = peak_of_dram(&dram, (double)chip->sockets * MAX(chip->nodes, 1));
    if (product->low_power_cores.value > 0)
        result_warn(result, text_format("The peaks leave out %g low-power cores, whose clocks the "
                                        "table lacks.",
                                        product->low_power_cores.value));
    if (product->max_sockets.value > 0 && chip->sockets > product->max_sockets.value)
        result_warn(result,
                    text_format("One node takes at most %s of the %s; --nodes counts the "
                                "nodes of a cluster.",
                                text_count(product->max_sockets.value, "socket"), product->name));
    warn_of_options(product, options, chip, result);
}

bool named_rate_machine(const struct options *options, struct chip *chip, struct result *result,
                        struct error *err)
{
    const char *name = option_text(options, OPT_PRODUCT);
    struct product own, product;
    const bool identified = products_identify(result->machine.cpu, &own);
    struct chip sheet;

    if (!name && !identified)
        return true;
    if (name)
        named_sockets(name, &name);
    if (name && !products_find(name, &product, err))
        return FAILED_IN(err, "--product");
    if (name && identified && own.name != product.name)
        result_warn(result, text_format("This machine's processor is the %s, not the %s.", own.name,
                                        product.name));
    /* Another product's clocks and cores would explain nothing about this machine's rate. */
    if (!name || (identified && option_given(options, OPT_CLAIM)))
        product = own;
    if (!products_chip(&product, &sheet, err))
        return false;
    if (option_given(options, OPT_BOOST_GHZ)) /* The datasheet's may now be above it. */
        sheet.parts[0].clock_hz[CLOCK_ALL_CORE] = 0;
    datasheet_rate_cores(&sheet, chip);
    result->machine.product = product.name;
    return true;
}

bool named_check_memory(const char *text, const struct dram *dram, struct result *result,
                        struct error *err)
{
    struct product product;

    if (strstr(text_key(text), "hbm") || !products_identify(result->machine.product, &product))
        return true;
    if (product.channels.value > 0 && dram->channels > product.channels.value) {
        const char *excess =
            text_format("the %s has %s of 64 bits in each socket, not %g", product.name,
                        text_count(product.channels.value, "channel"), dram->channels);
        if (!product.channels.unconfirmed)
            return BAD_INPUT(err, "%s. Count the channels of one socket, not the modules", excess);
        result_warn(result, text_format("By an unconfirmed figure, %s.", excess));
    }
    if (product.memory_mts.value > 0 &&
        dram->transfers_per_second > 1.001e6 * product.memory_mts.value)
        result_warn(result, text_format("--memory is faster than the %g MT/s that the table gives "
                                        "for the %s.",
                                        product.memory_mts.value, product.name));
    return true;
}
