#include "analysis/causes.h"

#include "model/products.h"
#include "model/text.h"

#include <math.h>

/* What is known about the processor, as far as it makes a mistake possible. */
struct facts {
    bool listed, uniform;
    struct core_type type; /* of the fastest cores, if it is listed */
    int vector_bits;
    double sockets;
    bool fits_two_sockets;
    double threads_per_core; /* of the fastest cores */
    /* Over the true peak: the fastest cores' part; the peak if all cores were of that type; and the
     * peak if all ran at that type's clock. */
    double fastest_share, all_as_fastest, all_at_fastest_clock;
};

static void weigh_core_types(const struct peak_row *peak, struct facts *facts)
{
    double all_cores = 0, fastest = 0, at_fastest_clock = 0, part = 1, clock_hz = 1;

    EACH (term, peak->terms) {
        part *= term->value;
        if (text_equal(term->name, "cores"))
            all_cores += term->value;
        if (text_equal(term->name, "clock_hz"))
            clock_hz = term->value;
        const bool ends_type = term + 1 == peak->terms.items + peak->terms.count ||
                               !text_equal(term[1].core_type, term->core_type);
        if (!ends_type)
            continue;
        fastest = fastest > 0 ? fastest : part;
        at_fastest_clock += part * peak_term(peak, "clock_hz") / clock_hz;
        part = 1;
    }
    facts->uniform = all_cores == peak_term(peak, "cores");
    facts->fastest_share = fastest / peak->flops_per_second;
    facts->all_as_fastest = facts->fastest_share * all_cores / peak_term(peak, "cores");
    facts->all_at_fastest_clock = at_fastest_clock / peak->flops_per_second;
}

static struct facts gather_facts(const struct result *result, const struct peak_row *peak)
{
    const struct machine *machine = &result->machine;
    const char *type_name = peak->terms.count ? peak->terms.items[0].core_type : nullptr;
    struct facts facts = {
        .vector_bits = (int)(peak_term(peak, "lanes") * precision_bits[peak->precision]),
        .sockets = machine->cores ? machine->packages : peak_term(peak, "sockets"),
        .fits_two_sockets = true,
    };
    struct product product;
    struct error unlisted;

    facts.listed = type_name && cores_find(type_name, &facts.type, &unlisted);
    if (facts.listed && peak->op == OP_MATRIX)
        facts.vector_bits = cores_widest_bits(&facts.type);
    weigh_core_types(peak, &facts);
    if (products_identify(machine->product, &product)) {
        const double others = products_all_cores(&product) - product.cores.value;
        const bool all_have_smt = product.threads.value == 2 * products_all_cores(&product);
        facts.threads_per_core =
            all_have_smt ? 2 : (product.threads.value - others) / product.cores.value;
        facts.fits_two_sockets = product.max_sockets.value != 1;
        if (facts.listed)
            products_limit_matrix_unit(&product, &facts.type);
    } else if (machine->hardware_threads > machine->cores) {
        facts.threads_per_core = ceil((double)machine->hardware_threads / machine->cores);
    } else { /* SMT may be switched off here, and still be on the vendor's datasheet. */
        facts.threads_per_core = !facts.listed || facts.type.least_nops > 0 ? 2 : 1;
    }
    return facts;
}

/* The rate of other instructions or another precision, over that of the peak. */
static double relative_rate(const struct facts *facts, const struct peak_row *peak, enum op op,
                            enum precision precision)
{
    const double own =
        cores_flops_per_cycle(&facts->type, peak->op, peak->precision, facts->vector_bits);
    if (!facts->listed || own == 0)
        return op == peak->op ? (double)precision_bits[peak->precision] / precision_bits[precision]
                              : 0;
    return cores_flops_per_cycle(&facts->type, op, precision, facts->vector_bits) / own;
}

/* The peak in a lower precision, over this one. 0 if it is unknown, or is this very precision. */
static double as_low_precision(const struct facts *facts, const struct peak_row *peak,
                               enum precision low)
{
    if (!facts->listed || !facts->uniform || low == peak->precision || peak->precision == FP64)
        return 0;
    const enum op op = cores_roof_op(&facts->type, low, facts->vector_bits);
    return op == OP_COUNT ? 0 : relative_rate(facts, peak, op, low);
}

bool causes_reproduces(const struct claim_request *request, double value)
{
    const double as_three_digits = 0.005 * request->value;
    const double slack = request->digits > 1 ? request->rounding : as_three_digits;
    return fabs(value - request->value) <= slack + 1e-12 * request->value;
}

struct mistakes causes_find(const struct result *result, const struct peak_row *peak,
                            double correct, const struct claim_request *request)
{
    const struct facts facts = gather_facts(result, peak);
    const bool fused = peak->op == OP_FMA, fp64 = peak->precision == FP64;
    const bool one_unit =
        peak_term(peak, "instructions_per_cycle") == 1 && facts.vector_bits >= 256;
    const bool x86_without_avx512 =
        facts.listed && *facts.type.vendor && cores_widest_bits(&facts.type) == 256;
    const double adders = relative_rate(&facts, peak, OP_FMA_ADD, peak->precision);
    const bool has_adders = fused && facts.uniform && adders > 1;
    const double as_fp32 = relative_rate(&facts, peak, peak->op, FP32);
    const char *precision = precision_names[peak->precision];
    const double smt = facts.threads_per_core;
    const struct {
        bool possible;
        double ratio;
        bool counts_cores;
        const char *text;
    } usual[] = {
        { facts.all_as_fastest > 1.001, facts.all_as_fastest, false, "E cores counted as P cores" },
        { facts.all_at_fastest_clock > 1.001, facts.all_at_fastest_clock, false,
          "E cores counted at the clock of the P cores" },
        { !facts.uniform, facts.fastest_share, true, "E cores left out" },
        { fused && one_unit, 2, false, "two FMA units where there is one" },
        { peak_term(peak, "fpus_per_core") < 1, 2, true,
          "an FPU for each core, where two cores share one" },
        { fp64, as_fp32, false, "the fp32 rate quoted as fp64" },
        { true, as_low_precision(&facts, peak, INT8), false,
          text_format("the int8 rate quoted as %s", precision) },
        { true, as_low_precision(&facts, peak, BF16), false,
          text_format("the bf16 rate quoted as %s", precision) },
        { smt > 1 && facts.uniform, smt, true, "SMT threads counted as cores" },
        { smt > 1 && !facts.uniform, 1 + facts.fastest_share * (smt - 1), true,
          "SMT threads counted as cores" },
        { smt > 1 && !facts.uniform, facts.all_as_fastest + facts.fastest_share * (smt - 1), true,
          "all SMT threads and E cores counted as P cores" },
        { facts.sockets == 1 && facts.fits_two_sockets, 2, true,
          "a two-socket node quoted as one socket" },
        { facts.sockets > 1, 1 / fmax(facts.sockets, 1), true,
          "one socket quoted as the whole node" },
        { fused && facts.uniform && x86_without_avx512, 2, false,
          "AVX-512 counted on a core that lacks it" },
        { has_adders, adders, false, "the adders counted beside the FMA units" },
        { has_adders && fp64, as_fp32 * adders, false,
          "the fp32 rate quoted as fp64, with the adders counted beside the FMA units" },
        { peak->precision == FP32, relative_rate(&facts, peak, peak->op, FP64), false,
          "the fp64 rate quoted as fp32" },
        { fused, 0.5, false, "an FMA counted as one flop, or only half of the FMA units" },
        { fused && peak_term(peak, "lanes") >= 4, 0.25, false,
          "the flops a cycle of a much older core" },
        { true, 1e3, false, "a unit that is a thousand times too large" },
        { true, 1e-3, false,
          "a unit that is a thousand times too small, or a point that was meant to mark "
          "thousands" },
    };
    struct mistakes found = {};

    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
        if (!usual[i].possible || !causes_reproduces(request, correct * usual[i].ratio))
            continue;
        found.ratio = found.text ? found.ratio : usual[i].ratio;
        found.text = text_append(found.text, "; or ", usual[i].text);
        found.counts_cores = found.counts_cores || usual[i].counts_cores;
    }
    return found;
}

const char *causes_none_fits(const struct claim_request *request)
{
    return request->digits > 1
               ? "No usual mistake reproduces this figure, so its cause is unknown."
               : "The claim has only one significant digit, which is too few to show a cause.";
}
