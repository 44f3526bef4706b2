#include "model/cores.h"

#include "model/nearest.h"
#include "model/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool has_id(const char *ids, int family, int model)
{
    for (char *at = (char *)ids; *at;) {
        const long listed = strtol(at, &at, 0), first = strtol(at + 1, &at, 0);
        const long last = *at == '-' ? strtol(at + 1, &at, 0) : first;
        if (listed == family && first <= model && model <= last)
            return true;
    }
    return false;
}

static bool is_efficiency(const struct core_type *type) { return type->flags & CORE_EFFICIENCY; }

const struct core_type *cores_identify(const struct cpu_identity *identity)
{
    const struct core_type *found = nullptr;
    for (const struct core_type *type = core_table; type->name; type++) {
        if (strcmp(type->vendor, identity->vendor) != 0)
            continue;
        if (identity->outside_l3 && type->ids_outside_l3 &&
            has_id(type->ids_outside_l3, identity->family, identity->model))
            return type;
        if (has_id(type->ids, identity->family, identity->model) &&
            (!found || (is_efficiency(type) == identity->efficiency_core &&
                        is_efficiency(found) != identity->efficiency_core)))
            found = type;
    }
    return found;
}

bool cores_model_is_hybrid(struct cpu_identity identity)
{
    const struct core_type *one = cores_identify(&identity);
    identity.efficiency_core = !identity.efficiency_core;
    return cores_identify(&identity) != one;
}

static bool answers_to(const struct core_type *type, const char *key)
{
    g_auto(GStrv) aliases = g_strsplit(type->aliases, " ", 0);
    return text_key(type->name) == key || g_strv_contains((const char *const *)aliases, key);
}

static const char *nearest_types(const char *key)
{
    candidate_list types = {};
    for (const struct core_type *type = core_table; type->name; type++) {
        g_auto(GStrv) aliases = g_strsplit(type->aliases, " ", 0);
        int distance = nearest_distance(key, text_key(type->name));
        for (char **alias = aliases; *alias; alias++)
            distance = MIN(distance, nearest_distance(key, *alias));
        *LIST_ADD(types) = (struct candidate){ type->name, distance };
    }
    const char *names = nearest_names(&types, 3);
    g_free(types.items);
    return names;
}

bool cores_find(const char *name, struct core_type *type, struct error *err)
{
    const char *key = text_key(name), *fitting = nullptr, *similar = nullptr;
    const struct core_type *found = nullptr;
    int count = 0;

    for (const struct core_type *listed = core_table; listed->name && *key; listed++) {
        if (answers_to(listed, key)) {
            found = listed;
            count++;
            fitting = text_append(fitting, " or ", text_format("'%s'", listed->name));
        } else if (g_str_has_prefix(text_key(listed->name), key)) {
            similar = text_append(similar, " or ", text_format("'%s'", listed->name));
        }
    }
    if (count > 1)
        return BAD_INPUT(err, "'%s' fits several core types; do you mean %s?", name, fitting);
    if (found) {
        *type = *found;
        return true;
    }
    if (similar)
        return BAD_INPUT(err, "'%s' is not a whole core type; do you mean %s?", name, similar);
    return BAD_INPUT(err,
                     "unknown core type '%s'; the nearest are %s, and 'roofline peak --list' names "
                     "them all",
                     name, nearest_types(key));
}

enum width cores_width(int vector_bits)
{
    return vector_bits >= 512   ? WIDTH_512
           : vector_bits >= 256 ? WIDTH_256
           : vector_bits >= 128 ? WIDTH_128
                                : WIDTH_SCALAR;
}

int cores_widest_bits(const struct core_type *type)
{
    int bits = 512;
    while (bits > 64 && type->rates.mul[cores_width(bits)] == 0)
        bits /= 2;
    return bits;
}

void cores_set_units(struct core_type *type, int vector_bits, double units, const char *source)
{
    const enum width width = cores_width(vector_bits);
    struct core_rates *rates = &type->rates;
    const double ratio = units / (rates->fma[width] ? rates->fma[width] : rates->mul[width]);
    struct core_type twin;
    struct error unused;

    if (type->twin && cores_find(type->twin, &twin, &unused) && ratio != 1 &&
        twin.rates.fma[width] == units) {
        /* Keep what tells this group of cores from others of its design, such as " (slower)". */
        const char *remark = strstr(type->name, " (");
        twin.name = text_format("%s%s", twin.name, remark ? remark : "");
        *type = twin;
    } else if (rates->fma[WIDTH_128] > 0 && rates->pipes[WIDTH_128] > rates->fma[WIDTH_128]) {
        /* This core has adders of its own, which stay when an FMA unit is missing. */
        rates->pipes[width] =
            fmax(fmax(units, rates->add[width]), rates->pipes[width] + units - rates->fma[width]);
        rates->fma[width] = rates->mul[width] = units;
    } else {
        rates->fma[width] *= ratio;
        rates->add[width] *= ratio;
        rates->mul[width] *= ratio;
        rates->pipes[width] *= ratio;
    }
    type->rates_source = source;
}

struct matrix_unit cores_matrix_unit(const struct core_type *type, enum precision precision)
{
    /* AMX makes 16 x 16 sums from rows of 512 bits, and Arm 2 x 2 sums from rows of 64 bits. */
    const bool x86 = type->vendor && *type->vendor;
    const double rows = x86 ? KERNEL_TILE_ROWS : 2, row_bits = x86 ? 512 : 64;
    const char *arm_name = precision == INT8 ? "SMMLA" : "BFMMLA";
    return (struct matrix_unit){ .name = x86 ? "AMX" : arm_name,
                                 .ops_per_instruction =
                                     2 * rows * rows * row_bits / precision_bits[precision],
                                 .ops_per_cycle = type->matrix_ops[precision] };
}

enum op cores_roof_op(const struct core_type *type, enum precision precision, int vector_bits)
{
    enum op fastest = OP_COUNT;
    double most = 0;
    for (int i = 0; i < ROOF_OP_COUNT; i++) {
        const double flops = cores_flops_per_cycle(type, roof_ops[i], precision, vector_bits);
        if (flops > most && (roof_ops[i] != OP_MUL_ADD || most == 0)) {
            fastest = roof_ops[i];
            most = flops;
        }
    }
    return fastest;
}

bool cores_low_rate_is_unknown(const struct core_type *type, const struct compute_kernel *kernel)
{
    return type->flags & (CORE_UNCONFIRMED | CORE_LOW_UNCONFIRMED) ||
           cores_instructions_per_cycle(type, kernel->op, kernel->precision, kernel->vector_bits) ==
               0;
}

void cores_set_low_rate(struct core_type *type, const struct compute_kernel *kernel, double rate)
{
    const double fmas = type->rates.fma[cores_width(kernel->vector_bits)];
    if (kernel->op == OP_MATRIX)
        type->matrix_ops[kernel->precision] =
            rate * kernel->flops_per_step / kernel->instructions_per_step;
    else if (fmas > 0)
        type->low_ratio[kernel->precision] = rate / fmas;
    type->low_source = "measured, as the table is not sure of this precision";
}

static const struct core_rates *rates_for(const struct core_type *type, enum precision precision)
{
    return precision == FP32 && type->fp32_rates.mul[WIDTH_SCALAR] ? &type->fp32_rates
                                                                   : &type->rates;
}

double cores_instructions_per_cycle(const struct core_type *type, enum op op,
                                    enum precision precision, int vector_bits)
{
    const struct core_rates *rates = rates_for(type, precision);
    const enum width width = cores_width(vector_bits);
    if (op == OP_MATRIX)
        return type->matrix_ops[precision] / cores_matrix_unit(type, precision).ops_per_instruction;
    if (precision > FP32)
        return op == (precision == FP16 ? OP_FMA : OP_DOT)
                   ? type->low_ratio[precision] * rates->fma[width]
                   : 0;
    switch (op) {
    case OP_FMA: return rates->fma[width];
    case OP_ADD: return rates->add[width];
    case OP_MUL: return rates->mul[width];
    case OP_MUL_ADD: return fmin(rates->mul[width] + rates->add[width], rates->pipes[width]);
    case OP_FMA_ADD: return rates->fma[width] ? rates->pipes[width] : 0;
    default: return 0;
    }
}

double cores_flops_per_cycle(const struct core_type *type, enum op op, enum precision precision,
                             int vector_bits)
{
    if (op == OP_MATRIX)
        return type->matrix_ops[precision];
    double per_lane = cores_instructions_per_cycle(type, op, precision, vector_bits);
    if (op == OP_FMA || op == OP_FMA_ADD) /* Each FMA is worth one flop more. */
        per_lane += cores_instructions_per_cycle(type, OP_FMA, precision, vector_bits);
    per_lane *= op == OP_DOT ? 2 : 1;
    return per_lane * vector_bits / precision_bits[precision];
}

double cores_bytes_per_cycle(const struct core_type *type, enum pattern pattern, int cache)
{
    const struct pattern_cost *cost = &pattern_costs[pattern];
    if (!type->load_bytes || cache > 2 || (cache == 2 && !type->fill_bytes))
        return 0;
    double cycles =
        fmax((double)cost->loads / type->load_bytes, (double)cost->stores / type->store_bytes);
    if (cache == 2) /* A line that is written is fetched first. */
        cycles = fmax(cycles, (double)cost->arrays / type->fill_bytes);
    return (cost->loads + cost->stores) / cycles;
}
