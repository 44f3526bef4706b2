/* Stands in for an instruction set where programs can only be timed. Nothing decodes, so nothing is
 * ever rewritten. */
#include "profile/isa.h"

#ifdef __x86_64__
const char *const isa_obstacle =
    "this roofline was built without Zydis 4, which decodes instructions (use the bundle; or "
    "install "
    "libzydis-dev or zydis-devel and build in a new folder; or let meson download it, with: meson "
    "configure build -Dfetch=true && ninja -C build)";
#else
const char *const isa_obstacle = "automatic counting works only on x86-64";
#endif

const uint32_t isa_counting_registers = 0;

bool isa_decode(const unsigned char *, size_t, uint64_t, struct instruction *) { return false; }

bool isa_read_jump_tables(const struct image *, struct routine *) { return false; }

void isa_find_stray_jumps(const struct image *, struct routine *const *, address_list *) {}

void isa_refine(struct routine *) {}

bool isa_patch_entries(const struct routine *, struct spare_bytes *, struct ways_in *)
{
    return false;
}

void isa_patch_live(const struct image *, const struct routine *, struct ways_in *) {}

struct assembly isa_write_counting(const struct image *, const struct routine *,
                                   struct counting_plan *)
{
    return (struct assembly){};
}

struct assembly isa_write_tracing(const struct routine *, const struct counting_plan *,
                                  struct tracing_plan *)
{
    return (struct assembly){};
}
