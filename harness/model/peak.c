#include "model/peak.h"

#include "model/text.h"

static double add_term(struct peak_row *row, const struct peak_part *part, const char *name,
                       double value, const char *source)
{
    *LIST_ADD(row->terms) =
        (struct peak_term){ text_of(name), value, text_of(source), text_of(part->type.name) };
    return value;
}

static const char *table_source(const struct core_type *type, bool unconfirmed)
{
    return text_format("table of core types: %s%s", type->name,
                       unconfirmed ? " (unconfirmed)" : "");
}

static const char *rate_source(const struct core_type *type, const struct peak_row *row)
{
    const bool low = row->precision > FP32;
    if (low && type->low_source)
        return type->low_source;
    if (type->rates_source && row->op != OP_MATRIX && !(low && type->flags & CORE_LOW_UNCONFIRMED))
        return type->rates_source;
    return table_source(type, type->flags & (CORE_UNCONFIRMED | (low ? CORE_LOW_UNCONFIRMED : 0)));
}

/* The terms that give what one core does in a cycle. */
static double add_core_terms(struct peak_row *row, const struct peak_part *part)
{
    const struct core_type *type = &part->type;
    const int element_bits = precision_bits[row->precision];
    const double instructions =
        cores_instructions_per_cycle(type, row->op, row->precision, part->vector_bits);
    const double flops = cores_flops_per_cycle(type, row->op, row->precision, part->vector_bits);
    const double lanes = row->op == OP_MATRIX ? 1 : (double)part->vector_bits / element_bits;
    const char *instruction = "a multiply and an add";

    if (row->op == OP_MATRIX)
        instruction =
            text_format("one matrix product of %s", cores_matrix_unit(type, row->precision).name);
    else if (row->op == OP_MUL)
        instruction = "no FMA: multiplies alone";
    else if (row->op == OP_MUL_ADD)
        instruction = "no FMA: adds beside the multiplies";
    if (row->op != OP_MATRIX)
        add_term(
            row, part, "lanes", lanes,
            text_format("%d bits (%s) / %d", part->vector_bits, part->bits_source, element_bits));
    add_term(row, part, "instructions_per_cycle", instructions, rate_source(type, row));
    add_term(row, part, "flops_per_instruction", flops / lanes / instructions, instruction);
    return flops;
}

static double add_part(struct peak_row *row, const struct chip *chip, const struct peak_part *part)
{
    double product = 1;

    if (chip->nodes > 1)
        product *= add_term(row, part, "nodes", chip->nodes, "--nodes");
    if (chip->sockets > 1)
        product *= add_term(row, part, "sockets", chip->sockets, "as given");
    product *= add_term(row, part, "cores", part->cores, part->cores_source);
    if (part->type.flags & CORE_SHARED_FPU && part->cores > 1)
        product *= add_term(row, part, "fpus_per_core", 0.5, table_source(&part->type, false));
    product *=
        add_term(row, part, "clock_hz", part->clock_hz[row->clock], part->clock_source[row->clock]);
    return product * add_core_terms(row, part);
}

static bool add_rows(const struct chip *chip, enum precision precision, enum op op,
                     struct result *result)
{
    for (int p = 0; p < chip->part_count; p++)
        if (cores_instructions_per_cycle(&chip->parts[p].type, op, precision,
                                         chip->parts[p].vector_bits) == 0)
            return false;
    for (int clock = 0; clock < CLOCK_KIND_COUNT; clock++) {
        bool known = true;
        for (int p = 0; p < chip->part_count; p++)
            known = known && chip->parts[p].clock_hz[clock] > 0;
        if (!known)
            continue;
        struct peak_row *row = LIST_ADD(result->peak);
        *row =
            (struct peak_row){ .precision = precision, .op = op, .clock = (enum clock_kind)clock };
        for (int p = 0; p < chip->part_count; p++)
            row->flops_per_second += add_part(row, chip, &chip->parts[p]);
    }
    return true;
}

void peak_add_rows(const struct chip *chip, enum precision precision, struct result *result)
{
    const struct peak_part *fastest = &chip->parts[0];

    if (cores_roof_op(&fastest->type, precision, fastest->vector_bits) == OP_MATRIX)
        add_rows(chip, precision, OP_MATRIX, result);
    if (!add_rows(chip, precision, OP_FMA, result) && !add_rows(chip, precision, OP_DOT, result)) {
        add_rows(chip, precision, OP_MUL, result);
        add_rows(chip, precision, OP_MUL_ADD, result);
    }
}

double peak_term(const struct peak_row *row, const char *name)
{
    EACH (term, row->terms)
        if (text_equal(term->name, name) &&
            text_equal(term->core_type, row->terms.items[0].core_type))
            return term->value;
    return 1;
}

const struct peak_row *peak_find(const struct result *result, enum precision precision,
                                 enum clock_kind clock)
{
    EACH (row, result->peak)
        if (row->precision == precision && row->clock == clock && row->op != OP_MUL)
            return row;
    return nullptr;
}

const char *peak_matrix_unit(const struct peak_row *row)
{
    struct core_type type;
    struct error unlisted;
    const char *type_name = row->terms.count ? row->terms.items[0].core_type : nullptr;
    return type_name && cores_find(type_name, &type, &unlisted)
               ? cores_matrix_unit(&type, row->precision).name
               : "matrix instructions";
}

const char *peak_clock_name(enum clock_kind clock)
{
    static const char *const names[CLOCK_KIND_COUNT] = {
        [CLOCK_GIVEN] = "the given clock",
        [CLOCK_BOOST] = "the boost clock",
        [CLOCK_BASE] = "the base clock",
        [CLOCK_ALL_CORE] = "the all-core boost clock",
        [CLOCK_AVX512] = "the all-core AVX-512 clock",
        [CLOCK_MEASURED] = "the measured clock",
    };
    return names[clock];
}

struct dram_peak peak_of_dram(const struct dram *dram, double sockets)
{
    const double channels = dram->channels * MAX(sockets, 1);
    return (struct dram_peak){ .bytes_per_second = channels * dram->transfers_per_second * 8,
                               .channels = channels,
                               .transfers_per_second = dram->transfers_per_second,
                               .source = dram->source };
}
