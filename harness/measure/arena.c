#include "measure/arena.h"

#include "kernels/check.h"
#include "machine/allowance.h"
#include "machine/placement.h"
#include "machine/sysfile.h"
#include "measure/workers.h"

#include <errno.h>
#include <math.h>
#include <sys/mman.h>

enum {
    /* Room to round three arrays up and set them apart. */
    SLACK_BYTES = 32 << 10,
    /* More threads than this only wait for each other in the kernel's page allocator. */
    MOST_HELPERS = 8,
};

static size_t whole_pages(size_t bytes, struct page_choice pages)
{
    return (bytes + pages.boundary_bytes - 1) / pages.boundary_bytes * pages.boundary_bytes;
}

static size_t region_bytes(const struct member *member, enum level deepest)
{
    return team_member_bytes(member, deepest) + SLACK_BYTES;
}

static struct page_choice pages_for(const struct team *team, enum level deepest)
{
    size_t smallest = SIZE_MAX;
    EACH (member, team->members)
        smallest = MIN(smallest, region_bytes(member, deepest));
    return pages_choose("/", smallest);
}

static size_t total_bytes(const struct team *team, enum level deepest)
{
    const struct page_choice pages = pages_for(team, deepest);
    size_t total = 0;
    EACH (member, team->members)
        total += whole_pages(region_bytes(member, deepest), pages);
    return total;
}

int arena_deepest_level(const struct team *team, struct error *why)
{
    const struct memory_limit limit = team->scope == SCOPE_REMOTE
                                          ? allowance_node_memory("/", team->memory_node)
                                          : allowance_memory("/");
    int level = LEVEL_DRAM;
    for (; level >= 0 && (double)total_bytes(team, (enum level)level) > limit.bytes / 2; level--)
        error_fill(
            why, STATUS_UNMEASURABLE,
            "%s%s left out: the arrays need %s of memory, over half of the %s available (%s)",
            level_names[level], level == LEVEL_DRAM ? " was" : " and beyond were",
            units_size((double)total_bytes(team, (enum level)level)), units_size(limit.bytes),
            limit.cause);
    return level;
}

struct first_touch {
    const struct member_memory *regions; /* one for each thread */
    enum precision precision;
};

/* Memory that was never written is one shared page of zeros, which always hits the cache. */
static void touch(void *context, size_t thread)
{
    const struct first_touch *job = context;
    const struct member_memory *region = &job->regions[thread];
    check_fill(job->precision, region->base,
               region->bytes * 8 / (size_t)precision_bits[job->precision]);
}

/* A page lands on the NUMA node of the thread that touches it first, so each thread touches its
 * own. But providing pages is slow, above all in a guest whose host must provide them too. So where
 * there is only one node, other cores help a lone thread. */
static bool touch_all(const struct team *team, const struct arena *arena, struct page_choice pages,
                      enum precision precision, struct error *err)
{
    const struct member_memory *own = arena->regions;
    const size_t page_count = whole_pages(own->bytes, pages) / pages.boundary_bytes,
                 count = MIN(MIN((size_t)placement_usable_cores(team->topology), MOST_HELPERS),
                             page_count);

    if (team->members.count > 1 || team->topology->nodes.count > 1 || count == 1)
        return workers_run(team, touch, &(struct first_touch){ own, precision }, err);

    struct team helpers = placement_threads(team->topology, (int)count);
    struct member_memory shares[MOST_HELPERS];
    for (size_t i = 0; i < count; i++) {
        const size_t first = page_count * i / count, end = page_count * (i + 1) / count;
        shares[i] = (struct member_memory){ .base = own->base + first * pages.boundary_bytes,
                                            .bytes = (end - first) * pages.boundary_bytes };
    }
    const bool ok = workers_run(&helpers, touch, &(struct first_touch){ shares, precision }, err);
    workers_dismiss();
    placement_free(&helpers);
    return ok;
}

static double huge_bytes(void)
{
    return 1024 * sysfile_number("/proc/self", "smaps_rollup", "AnonHugePages:");
}

bool arena_open(const struct team *team, enum level deepest, enum precision precision,
                struct arena *arena, struct error *err)
{
    const struct page_choice pages = pages_for(team, deepest);
    const size_t total = total_bytes(team, deepest);
    const double huge_before = huge_bytes();
    char *mapping = mmap(nullptr, total + pages.boundary_bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (mapping == MAP_FAILED)
        return UNMEASURABLE(err, "cannot get %s of memory for the arrays: %s",
                            units_size((double)total), g_strerror(errno));
    *arena = (struct arena){ mapping, total + pages.boundary_bytes,
                             g_new0(struct member_memory, team->members.count), NAN };
    char *next = mapping + (whole_pages((size_t)mapping, pages) - (size_t)mapping);
    madvise(next, total, pages.huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    /* First touch from the other node would not do: the kernel moves pages to their users. */
    if (team->scope == SCOPE_REMOTE &&
        !pages_bind(team->topology, next, total, team->memory_node, err)) {
        arena_close(arena);
        return false;
    }
    for (size_t member = 0; member < team->members.count; member++) {
        arena->regions[member] =
            (struct member_memory){ next, region_bytes(&team->members.items[member], deepest), 0 };
        next += whole_pages(arena->regions[member].bytes, pages);
    }
    if (!touch_all(team, arena, pages, precision, err)) {
        arena_close(arena);
        return false;
    }
    arena->huge_page_fraction = fabs(huge_bytes() - huge_before) / (double)total;
    return true;
}

void arena_close(struct arena *arena)
{
    if (arena->mapping)
        munmap(arena->mapping, arena->mapping_bytes);
    g_free(arena->regions);
    *arena = (struct arena){};
}
