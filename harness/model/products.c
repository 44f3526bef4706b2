#include "model/products.h"

#include "model/product_names.h"
#include "model/text.h"

#include <string.h>

static const char products_text[] = {
#embed "products.csv" suffix(, 0)
};

/* The names, and for each the line that it starts. Only a line that is asked for is parsed. */
struct table {
    text_list names, lines;
};

static const struct table *table(void)
{
    static struct table loaded;
    if (loaded.names.count)
        return &loaded;
    for (const char *line = products_text; *line; line += strspn(line, "\r\n")) {
        if (*line != '#') {
            *LIST_ADD(loaded.names) = text_format("%.*s", (int)strcspn(line, ","), line);
            *LIST_ADD(loaded.lines) = line;
        }
        line += strcspn(line, "\r\n");
    }
    *LIST_ADD(loaded.names) = nullptr;
    return &loaded;
}

const char *const *products_names(void) { return table()->names.items; }

/* Each of these reads the cell at `*at`, and moves on to the next. */
static const char *next_text(const char **at)
{
    const size_t length = strcspn(*at, ",\r\n");
    const char *text = length ? text_format("%.*s", (int)length, *at) : nullptr;
    *at += length + ((*at)[length] == ',');
    return text;
}

static struct product_figure next_figure(const char **at)
{
    const char *text = next_text(at);
    if (!text)
        return (struct product_figure){};
    return (struct product_figure){ g_ascii_strtod(text, nullptr), g_str_has_suffix(text, "?") };
}

struct product products_at(size_t index)
{
    const char *at = table()->lines.items[index];
    struct product product;

    product.name = next_text(&at);
    product.core_type = next_text(&at);
    product.cores = next_figure(&at);
    product.threads = next_figure(&at);
    product.base_ghz = next_figure(&at);
    product.boost_ghz = next_figure(&at);
    product.all_core_ghz = next_figure(&at);
    product.avx512_ghz = next_figure(&at);
    product.e_core_type = next_text(&at);
    product.e_cores = next_figure(&at);
    product.e_base_ghz = next_figure(&at);
    product.e_boost_ghz = next_figure(&at);
    product.low_power_cores = next_figure(&at);
    product.fma512_units = next_figure(&at);
    product.amx = next_figure(&at);
    product.channels = next_figure(&at);
    const char *memory = next_text(&at);
    product.memory_type = memory ? text_format("%.*s", (int)strcspn(memory, "+"), memory) : "DDR";
    product.has_hbm_too = memory && g_str_has_suffix(memory, "+HBM");
    product.memory_mts = next_figure(&at);
    product.max_sockets = next_figure(&at);
    return product;
}

bool products_find(const char *typed, struct product *product, struct error *err)
{
    size_t index;
    if (!product_names_find(products_names(), typed, &index, err))
        return false;
    *product = products_at(index);
    return true;
}

bool products_identify(const char *brand, struct product *product)
{
    size_t index;
    if (!brand || !product_names_identify(products_names(), brand, &index))
        return false;
    *product = products_at(index);
    return true;
}

static const char *source_of(struct product_figure figure)
{
    return figure.unconfirmed ? "datasheet (unconfirmed)" : "datasheet";
}

static void set_clock(struct peak_part *part, enum clock_kind kind, struct product_figure ghz)
{
    part->clock_hz[kind] = ghz.value * 1e9;
    part->clock_source[kind] = source_of(ghz);
}

static bool start_part(const char *core_type, struct product_figure cores, struct peak_part *part,
                       struct error *err)
{
    *part = (struct peak_part){ .cores = (int)cores.value,
                                .cores_source = source_of(cores),
                                .bits_source = "the widest" };
    if (!cores_find(core_type, &part->type, err))
        return false;
    part->vector_bits = cores_widest_bits(&part->type);
    return true;
}

static bool add_efficiency_cores(const struct product *product, struct chip *chip,
                                 struct error *err)
{
    const struct peak_part *fast = &chip->parts[0];
    struct peak_part *part = &chip->parts[chip->part_count++];

    if (!start_part(product->e_core_type, product->e_cores, part, err))
        return false;
    if (text_equal(part->type.name, fast->type.name))
        part->type.name = text_format("%s (E)", part->type.name);
    set_clock(part, CLOCK_BASE, product->e_base_ghz);
    set_clock(part, CLOCK_BOOST, product->e_boost_ghz);
    return true;
}

void products_limit_matrix_unit(const struct product *product, struct core_type *type)
{
    const bool x86 = *type->vendor;
    if (x86 && product->amx.value == 0)
        memset(type->matrix_ops, 0, sizeof type->matrix_ops);
    if (product->amx.unconfirmed)
        type->flags |= CORE_LOW_UNCONFIRMED;
}

bool products_chip(const struct product *product, struct chip *chip, struct error *err)
{
    struct peak_part *part = &chip->parts[0];

    *chip = (struct chip){ .part_count = 1, .sockets = 1 };
    if (!start_part(product->core_type, product->cores, part, err) ||
        (product->e_core_type && !add_efficiency_cores(product, chip, err)))
        return FAILED_IN(err, product->name);
    set_clock(part, CLOCK_BASE, product->base_ghz);
    set_clock(part, CLOCK_BOOST, product->boost_ghz);
    set_clock(part, CLOCK_ALL_CORE, product->all_core_ghz);
    set_clock(part, CLOCK_AVX512, product->avx512_ghz);
    const struct product_figure units = product->fma512_units;
    if (units.value > 0 && (units.unconfirmed || units.value != part->type.rates.fma[WIDTH_512]))
        cores_set_units(&part->type, 512, units.value, source_of(units));
    products_limit_matrix_unit(product, &part->type);
    return true;
}

bool products_dram(const struct product *product, struct dram *dram)
{
    if (product->channels.value == 0 || product->memory_mts.value == 0)
        return false;
    const bool unconfirmed = product->channels.unconfirmed || product->memory_mts.unconfirmed;
    *dram = (struct dram){ .channels = product->channels.value,
                           .transfers_per_second = product->memory_mts.value * 1e6,
                           .source = text_format("the fastest that it supports, %s-%g%s",
                                                 product->memory_type, product->memory_mts.value,
                                                 unconfirmed ? "; unconfirmed" : "") };
    return true;
}

int products_all_cores(const struct product *product)
{
    return (int)(product->cores.value + product->e_cores.value + product->low_power_cores.value);
}
