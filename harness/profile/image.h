/* An ELF file's code and functions. Addresses are the file's own. */
#ifndef PROFILE_IMAGE_H
#define PROFILE_IMAGE_H

#include "model/error.h"
#include "model/list.h"
#include "profile/copy.h"

struct segment {
    struct span span; /* the part that is in the file */
    const unsigned char *bytes;
    uint64_t file_offset;
    bool executable;
};

struct function {
    struct span span;
    const char *symbol;  /* nullptr if stripped */
    uint64_t exceptions; /* the address of its table of landing pads, or 0 */
    bool is_unlisted;    /* it was found by decoding, so it may be data */
};

typedef LIST(uint64_t) address_list;

struct image {
    const char *path;
    LIST(struct segment) segments;
    struct span addresses;
    LIST(struct function) functions; /* ascending, and apart */
    uint64_t entry;                  /* where a program starts */
    struct span text;                /* the main section of code */
    address_list pointers;           /* into the code, from relocations */
    LIST(struct span) linkage;       /* the stubs through which it calls other modules */
    const char *problem;             /* why none of its code can be copied, or nullptr */
    struct Elf *elf;
};

/* An image without segments if the file cannot be read. */
struct image image_open(const char *path);
void image_close(struct image *image);

/* nullptr unless that many bytes are in the file. */
const unsigned char *image_bytes(const struct image *image, uint64_t address, size_t count);
bool image_is_code(const struct image *image, uint64_t address);

bool image_is_linkage(const struct image *image, uint64_t address);

/* The address of the code at an offset in the file, or 0. */
uint64_t image_address_of(const struct image *image, uint64_t file_offset);

/* -1 if no function holds the address. */
ptrdiff_t image_function_at(const struct image *image, uint64_t address);

/* Demangled where this build can; "libfoo.so+0x1a20" if `symbol` is nullptr. */
const char *image_function_name(const struct image *image, uint64_t address, const char *symbol);
extern const bool image_can_demangle;

#endif
