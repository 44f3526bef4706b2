#include "profile/cache/predictor.h"

#include "profile/trace.h"

#include <glib.h>

enum { TABLES = 3, INDEX_BITS = 13, STRONGEST = 3 };
static const int HISTORY_LENGTHS[TABLES] = { 10, 26, 64 };

/* A counter predicts "taken" from 0 up. */
struct entry {
    uint16_t tag;
    int8_t counter;
    bool useful;
};

struct predictor {
    int8_t by_site[SITE_LIMIT];
    struct entry tables[TABLES][1 << INDEX_BITS];
};

struct predictor *predictor_new(void) { return g_new0(struct predictor, 1); }

static void train(int8_t *counter, bool taken)
{
    const int next = *counter + 2 * taken - 1;
    *counter = (int8_t)CLAMP(next, -STRONGEST - 1, STRONGEST);
}

bool predictor_misses(struct predictor *predictor, uint64_t *history, unsigned site, bool taken)
{
    struct entry *entries[TABLES];
    uint16_t tags[TABLES];
    int longest = -1;

    for (int table = 0; table < TABLES; table++) {
        const uint64_t recent = *history << (64 - HISTORY_LENGTHS[table]);
        const uint64_t hash =
            (recent ^ recent >> 32 ^ (site + 1) * 0xff51afd7ed558ccd) * 0x9e3779b97f4a7c15;
        entries[table] = &predictor->tables[table][hash >> (64 - INDEX_BITS)];
        tags[table] = (uint16_t)(hash >> 32) | 1;
        longest = entries[table]->tag == tags[table] ? table : longest;
    }
    /* A new entry has seen one outcome, so the site's own bias is the better guess. */
    int8_t *bias = &predictor->by_site[site];
    struct entry *matched = longest >= 0 ? entries[longest] : nullptr;
    const bool guess = (matched && matched->useful ? matched->counter : *bias) >= 0;
    const bool matched_right = matched && (matched->counter >= 0) == taken;

    if (matched) {
        train(&matched->counter, taken);
        matched->useful = matched_right || (matched->useful && (matched->counter >= 0) != taken);
    }
    train(bias, taken);
    /* After a miss, a table with a longer history gets to try. */
    for (int table = longest + 1; guess != taken && !matched_right && table < TABLES; table++) {
        if (!entries[table]->useful) {
            *entries[table] = (struct entry){ tags[table], (int8_t)(taken ? 0 : -1), false };
            break;
        }
        entries[table]->useful = false;
    }
    *history = *history << 1 | taken;
    return guess != taken;
}
