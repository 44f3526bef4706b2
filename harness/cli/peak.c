#include "analysis/arithmetic.h"
#include "cli/claim.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/described.h"
#include "cli/job.h"
#include "machine/placement.h"
#include "model/product_names.h"
#include "model/products.h"

static bool list_core_types(struct error *err)
{
    AUTO_DOCUMENT document = {};
    document_table(&document, "lrrrl", 1);
    DOCUMENT_CELLS(&document, "Core type", "Bits", "FMAs", "fp64/cycle", "Also");
    for (const struct core_type *type = core_table; type->name; type++) {
        const int bits = cores_widest_bits(type);
        const double fmas = cores_instructions_per_cycle(type, OP_FMA, FP64, bits);
        DOCUMENT_CELLS(&document, type->name, text_format("%d", bits), text_format("%g", fmas),
                       text_format("%g", cores_flops_per_cycle(type, fmas > 0 ? OP_FMA : OP_MUL_ADD,
                                                               FP64, bits)),
                       type->aliases);
    }
    return console_print(&document, err);
}

static const char *figure_text(struct product_figure figure)
{
    return figure.value > 0 ? text_format("%g%s", figure.value, figure.unconfirmed ? "?" : "") : "";
}

static bool list_products(const char *words, struct error *err)
{
    AUTO_DOCUMENT document = {};
    struct product product;
    bool any = false;

    document_table(&document, "lrrrl", 1);
    DOCUMENT_CELLS(&document, "Processor", "Cores", "Base GHz", "Boost GHz", "Core type");
    for (const char *const *name = products_names(); *name; name++) {
        if (!product_names_contain(*name, words))
            continue;
        product = products_at((size_t)(name - products_names()));
        DOCUMENT_CELLS(&document, product.name, text_format("%d", products_all_cores(&product)),
                       figure_text(product.base_ghz), figure_text(product.boost_ghz),
                       product.core_type);
        any = true;
    }
    return any ? console_print(&document, err)
               : BAD_INPUT(err, "no processor's name contains '%s'", text_of(words));
}

/* A moment of the roof kernel on all cores gives the measured clock. */
static bool this_machine(struct job *job, unsigned precisions, struct error *err)
{
    const struct selection selection = { .precisions = precisions,
                                         .skip_memory = true,
                                         .roofs_only = true };
    AUTO_TEAMS teams = {};

    if (!job_detect(job, err) || !described_nodes(job->options, &job->topology.chip, err) ||
        !tasks_check(&selection, job->topology.features, err) || !job_open_folder(job, false, err))
        return false;
    *LIST_ADD(teams) = placement_all_cores(&job->topology);
    return job_survey(job, err) && job_measure(job, &selection, &teams, err);
}

static bool check_claim(struct result *result, const struct claim_request *request,
                        enum status *status, struct error *err)
{
    if (claim_is_bandwidth(request->kind) && result->dram_peak.bytes_per_second == 0)
        return BAD_INPUT(err, "to check a bandwidth claim, describe the memory with --memory");
    if (!claim_is_bandwidth(request->kind) && result->peak.count == 0)
        return UNMEASURABLE(err, "no clock of this machine is known; give one with --boost-ghz");
    arithmetic_check(result, request);
    *status = claim_status(&result->claim);
    return true;
}

static bool run(const struct options *options, enum status *status, struct error *err)
{
    static const enum option of_a_claim[] = { OPT_CLAIM_KIND, OPT_CLAIM_SOURCE, OPT_TOLERANCE,
                                              OPT_END };
    AUTO_JOB job = job_start("peak", options);
    /* A name need not be quoted. */
    g_autofree char *operands = options->operands ? g_strjoinv(" ", options->operands) : nullptr;
    const char *name = operands ? operands : option_text(options, OPT_PRODUCT);
    const bool claims = option_given(options, OPT_CLAIM);
    unsigned precisions = 0;
    struct claim_request request;
    struct chip chip;

    if (operands && option_given(options, OPT_PRODUCT))
        return BAD_INPUT(err, "name one processor; if its name has spaces, put it in quotes");
    if (option_given(options, OPT_LIST))
        return name ? list_products(name, err) : list_core_types(err);
    if (!option_choices(options, OPT_PRECISION, precision_names, &precisions, err) ||
        !(claims ? claim_from_options(options, ARITHMETIC_TOLERANCE, &request, err)
                 : options_refuse(options, of_a_claim, "needs --claim", err)))
        return false;
    if (claims && request.kind == CLAIM_MEASURED)
        return BAD_INPUT(err, "only 'roofline verify' can check a measured bandwidth");
    if (claims && !claim_is_bandwidth(request.kind))
        precisions = 1U << request.precision;
    if (name || described_given(options)
            ? !described_peaks(name, options, precisions, &chip, &job.result, err) ||
                  !job_open_folder(&job, false, err)
            : !this_machine(&job, precisions, err))
        return false;
    if (claims && !check_claim(&job.result, &request, status, err))
        return false;
    if (claims)
        claim_record(options, &job.result);
    return job_finish(&job, status, err);
}

const struct command command_peak = {
    .name = "peak",
    .operands = "[PROCESSOR]",
    .summary = "Work out the theoretical peak of this machine or a named processor",
    .example = "roofline peak 'EPYC 9755' --claim '11.06 TFLOPS FP64'",
    .accepted = (const enum option[]){ CHIP_OPTIONS, OPT_NODES, OPT_PRECISION, OPT_CLAIM,
                                       OPT_CLAIM_KIND, OPT_CLAIM_SOURCE, OPT_TOLERANCE, OPT_LIST,
                                       MACHINE_OPTIONS, OUTPUT_OPTIONS, OPT_END },
    .help = { [OPT_TOLERANCE] = "How far from the peak a claim may be (default 0.5%)" },
    .run = run,
};
