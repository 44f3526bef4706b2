/* A small branch predictor of the kind that current cores use (TAGE: Seznec and Michaud, 2006). It
 * learns patterns of up to 64 branches, and so tells repeating branches from random ones. */
#ifndef PROFILE_CACHE_PREDICTOR_H
#define PROFILE_CACHE_PREDICTOR_H

#include <stdint.h>

struct predictor *predictor_new(void); /* g_free releases it */

/* Whether it would have predicted the branch wrongly. Learns the outcome, and adds it to `history`,
 * of which each thread has its own. */
bool predictor_misses(struct predictor *predictor, uint64_t *history, unsigned site, bool taken);

#endif
