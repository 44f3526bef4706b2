/* A processor that the user names or describes, in place of the one in this machine. */
#ifndef CLI_DESCRIBED_H
#define CLI_DESCRIBED_H

#include "cli/options.h"
#include "model/peak.h"

#define CHIP_OPTIONS                                                                       \
    OPT_PRODUCT, OPT_CORES, OPT_SOCKETS, OPT_GHZ, OPT_UARCH, OPT_SIMD_BITS, OPT_FMA_UNITS, \
        OPT_NO_FMA, OPT_E_CORES, OPT_E_UARCH, OPT_E_GHZ

/* Whether any of CHIP_OPTIONS was given. */
bool described_given(const struct options *options);

/* Sets the pin rate, if --memory was given. */
bool described_memory(const struct options *options, double sockets, struct result *result,
                      struct error *err);

/* Reads --nodes. */
bool described_nodes(const struct options *options, struct chip *chip, struct error *err);

/* Adds the processor's peaks and its memory's rate to the result. `precisions` has a bit for each
 * one that is wanted; 0 asks for fp64 and fp32, and for a named product every other that is known.
 * `name` is the product's, or nullptr if the options describe the whole processor; otherwise they
 * override single terms. */
bool described_peaks(const char *name, const struct options *options, unsigned precisions,
                     struct chip *chip, struct result *result, struct error *err);

#endif
