/* The table of processors: what the datasheet of each product says. Its data is products.csv. */
#ifndef MODEL_PRODUCTS_H
#define MODEL_PRODUCTS_H

#include "model/peak.h"

/* One cell of the table. The value is 0 where it is unknown. */
struct product_figure {
    double value;
    bool unconfirmed;
};

/* The figures are for one socket. `cores` leaves out the efficiency and low-power cores, and
 * `threads` counts those of all three kinds. */
struct product {
    const char *name, *core_type, *e_core_type, *memory_type;
    struct product_figure cores, threads, base_ghz, boost_ghz, all_core_ghz, avx512_ghz;
    struct product_figure e_cores, e_base_ghz, e_boost_ghz, low_power_cores;
    struct product_figure fma512_units, amx, channels, memory_mts, max_sockets;
    bool has_hbm_too; /* in the package, beside the channels; the table lacks its rate */
};

/* Every name in the table, followed by nullptr. */
const char *const *products_names(void);

/* The processor at that place in the list of names. */
struct product products_at(size_t index);

/* Finds a processor by its name as a person types it. An ambiguous or unknown name is an error
 * that lists the candidates. */
bool products_find(const char *typed, struct product *product, struct error *err);

/* Finds the processor that a brand string, or a name from the table, names in full. Anything less
 * than an exact match is no match. `brand` may be nullptr. */
bool products_identify(const char *brand, struct product *product);

/* Some Xeons are sold with their AMX switched off. This takes it from their core type. */
void products_limit_matrix_unit(const struct product *product, struct core_type *type);

/* The cores and the clocks of one socket. Fails if the table names a core type that is unknown. */
bool products_chip(const struct product *product, struct chip *chip, struct error *err);

/* The fastest memory that one socket supports. False if the table does not know it. */
bool products_dram(const struct product *product, struct dram *dram);

/* Cores of every kind in one socket. */
int products_all_cores(const struct product *product);

#endif
