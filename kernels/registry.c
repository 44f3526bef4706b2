/* Joins the tables of every compiled template. */
#include "cpu.h"
#include "kernel.h"
#include "tables.h" /* written by meson: COMPUTE_TABLES and MEMORY_TABLES */

const struct pattern_cost pattern_costs[PATTERN_COUNT] = {
    [PATTERN_ADD] = { .arrays = 3, .loads = 2, .stores = 1, .flops = 1 },
    [PATTERN_LOAD] = { .arrays = 1, .loads = 1 },
    [PATTERN_STORE] = { .arrays = 1, .stores = 1 },
    [PATTERN_COPY] = { .arrays = 2, .loads = 1, .stores = 1 },
    [PATTERN_SCALE] = { .arrays = 2, .loads = 1, .stores = 1, .flops = 1 },
    [PATTERN_TRIAD] = { .arrays = 3, .loads = 2, .stores = 1, .flops = 2 },
    [PATTERN_UPDATE] = { .arrays = 1, .loads = 1, .stores = 1, .flops = 1 },
};

#define DECLARE_COMPUTE(table) extern const struct compute_kernel table[];
#define DECLARE_MEMORY(table) extern const struct memory_kernel table[];
#define ELEMENT(table) table,
COMPUTE_TABLES(DECLARE_COMPUTE)
MEMORY_TABLES(DECLARE_MEMORY)

const struct compute_kernel *kernel_compute_at(size_t index)
{
    static const struct compute_kernel *const tables[] = { COMPUTE_TABLES(ELEMENT) nullptr };
    for (size_t t = 0; tables[t]; t++)
        for (const struct compute_kernel *kernel = tables[t]; kernel->run; kernel++)
            if (index-- == 0)
                return kernel;
    return nullptr;
}

const struct memory_kernel *kernel_memory_at(size_t index)
{
    static const struct memory_kernel *const tables[] = { MEMORY_TABLES(ELEMENT) nullptr };
    const struct memory_kernel *table = nullptr;
    if (index / PATTERN_COUNT < sizeof tables / sizeof tables[0])
        table = tables[index / PATTERN_COUNT];
    return table ? &table[index % PATTERN_COUNT] : nullptr;
}

bool kernel_isa_runs(enum isa isa, uint32_t features)
{
    const struct compute_kernel *kernel;
    for (size_t i = 0; (kernel = kernel_compute_at(i)); i++)
        if (kernel->isa == isa && cpu_has(features, kernel->features))
            return true;
    return false;
}

static bool allows(unsigned mask, unsigned value) { return !mask || mask >> value & 1; }

static const struct compute_kernel *widest_among(enum op op, enum precision precision,
                                                 uint32_t features, unsigned isas)
{
    const struct compute_kernel *kernel, *widest = nullptr;
    for (size_t i = 0; (kernel = kernel_compute_at(i)); i++)
        if (kernel->op == op && kernel->precision == precision &&
            cpu_has(features, kernel->features) && allows(isas, kernel->isa))
            widest = kernel;
    return widest;
}

const struct compute_kernel *kernel_widest(enum op op, enum precision precision, uint32_t features)
{
    return widest_among(op, precision, features, 0);
}

const struct compute_kernel *kernel_roof_among(enum precision precision, uint32_t features,
                                               unsigned isas, unsigned ops)
{
    const struct compute_kernel *kernel = nullptr;
    for (int i = 0; !kernel && i < ROOF_OP_COUNT; i++)
        if (allows(ops, roof_ops[i]))
            kernel = widest_among(roof_ops[i], precision, features, isas);
    return kernel;
}

const struct compute_kernel *kernel_roof(enum precision precision, uint32_t features)
{
    return kernel_roof_among(precision, features, 0, 0);
}
