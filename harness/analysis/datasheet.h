/* Sets a machine against the datasheet of its processor. */
#ifndef ANALYSIS_DATASHEET_H
#define ANALYSIS_DATASHEET_H

#include "model/products.h"

/* Spread-spectrum clocking takes up to 0.5% off every clock, and the probe is about as exact. */
constexpr double DATASHEET_CLOCK_TOLERANCE = 0.01;

/* With half of its vector units, a core reaches at most 50% of its rated flops a cycle. The line is
 * drawn well above that, and well below what a healthy core reaches. */
constexpr double DATASHEET_SHARE_OF_UNITS = 0.7;

/* Gives the machine's cores the clocks that the datasheet rates them for. `sheet` is the product's
 * chip. A clock that the datasheet lacks stays as the system reported it. */
void datasheet_rate_cores(const struct chip *sheet, struct chip *machine);

/* What was measured on all usable cores. */
struct datasheet_evidence {
    struct product product;
    struct chip sheet;
    int sockets; /* that the user says the machine has; 0 if not stated */
    /* The machine's cores, with their rated clocks and those that they held under `vector`. */
    const struct chip *chip;
    const struct compute_row *vector; /* a long run of the fp64 peak's kernel */
    double seconds;
    /* A run of scalar code straight after that, if datasheet_needs_scalar_run() asked for one. */
    const struct conditions *scalar;
    double scalar_hz[PEAK_MAX_PARTS];
    const struct memory_row *memory; /* the fastest on DRAM; nullptr if none could be measured */
    bool modules_stated;             /* result->dram_peak is what the user says is fitted */
};

/* Whether a measured clock is below a base clock by more than the two can be off. */
bool datasheet_is_below_base(double held_hz, double base_hz);

/* Whether the cores fell below their base clock under a load for which it is not promised. */
bool datasheet_needs_scalar_run(const struct datasheet_evidence *evidence);

/* Fills in result->claim, with one check for each part of the datasheet. */
void datasheet_judge(struct result *result, const struct datasheet_evidence *evidence);

#endif
