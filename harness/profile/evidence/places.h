/* Says where in the source an address comes from, using a file's debug information or the separate
 * debug file that is installed for it. Addresses are the file's own. */
#ifndef PROFILE_EVIDENCE_PLACES_H
#define PROFILE_EVIDENCE_PLACES_H

#include <stdint.h>

struct source_place {
    const char *file; /* nullptr if unknown */
    int line;
};

enum { MOST_FRAMES = 48 };

struct place {
    /* The code's own line, then the call that it was inlined into, and so on outwards. */
    struct source_place frames[MOST_FRAMES];
    int frame_count;
    int own; /* the frame that the program's author would recognise */
    const char
        *directory;       /* where it was compiled, which a relative file starts from; or nullptr */
    const char *producer; /* the compiler, and its options if it recorded them; or nullptr */
};

/* Reads nothing until it is asked. */
struct places *places_new(const char *path);
void places_free(struct places *places); /* accepts nullptr */

/* Has no frames where nothing is known. A separate debug file is slow to open, and is only looked
 * for once a call says that the code `matters`. */
struct place places_find(struct places *places, uint64_t address, bool matters);

/* The symbol that the separate debug file has for the function at this address, or nullptr. */
const char *places_symbol(struct places *places, uint64_t address);

#endif
