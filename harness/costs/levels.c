/* DRAM is reached by flushing a few lines, not by an array larger than L3, which would take too
 * long to set up. So its latency leaves out the TLB misses that a large array adds. */
#include "costs/levels.h"

#include "costs/operations.h"
#include "kernels/kernel.h"
#include "measure/timer.h"

#include <math.h>
#include <sys/mman.h>

enum { ROUNDS = 4, FEWEST_LOADS = 1 << 14, FLUSHED_LINES = 2048, HUGE_PAGE_BYTES = 2 << 20 };

/* One line in each `spacing` of them, in random order, each pointing to the next. */
static void ***link_lines(char *memory, size_t count, size_t spacing, GRand *random)
{
    void ***lines = g_new0(void **, count);
    for (size_t i = 0; i < count; i++) {
        const size_t other = g_rand_int(random) % (i + 1);
        const size_t line = i * spacing + (spacing > 1 ? g_rand_int(random) % (spacing / 2) : 0);
        lines[i] = lines[other];
        lines[other] = (void **)(memory + line * KERNEL_LINE_BYTES);
    }
    for (size_t i = 0; i < count; i++)
        *lines[i] = lines[(i + 1) % count];
    return lines;
}

static void load_each(void **const *lines, size_t count, size_t passes)
{
    for (; passes > 0; passes--)
        for (size_t i = 0; i < count; i++)
            (void)*(void *volatile *)lines[i];
}

static void measure_level(char *memory, size_t bytes, enum level level, struct costs *costs)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(level);
    const bool flushes = level == LEVEL_DRAM;
    const size_t all = bytes / KERNEL_LINE_BYTES, count = flushes ? MIN(FLUSHED_LINES, all) : all;
    const size_t passes = flushes ? 1 : MAX(FEWEST_LOADS / count, 1);
    g_autofree void ***lines = link_lines(memory, count, all / count, random);
    double chased = INFINITY, overlapped = INFINITY;

    for (int round = 0; round < ROUNDS; round++) {
        if (flushes && !operations_flush(lines, count))
            return;
        double started = timer_now();
        load_each(lines, count, passes);
        overlapped = fmin(overlapped, timer_now() - started);
        if (flushes)
            operations_flush(lines, count);
        started = timer_now();
        kernel_chase(lines[0], count * passes);
        chased = fmin(chased, timer_now() - started);
    }
    costs->latency[level] = chased * costs->clock_hz / (double)(count * passes);
    costs->overlapped[level] =
        level == LEVEL_L1 ? 0 : overlapped * costs->clock_hz / (double)(count * passes);
}

void levels_measure(const struct cpu *cpu, struct costs *costs)
{
    const size_t *caches = cpu->cache_bytes;
    /* Each array is several times the level above, and well within its own. */
    const size_t bytes[LEVEL_COUNT] = {
        caches[LEVEL_L1] / 4,
        MIN(6 * caches[LEVEL_L1], caches[LEVEL_L2] / 2),
        MIN(4 * caches[LEVEL_L2], caches[LEVEL_L3] / 2),
        2 * HUGE_PAGE_BYTES,
    };
    const size_t mapped = MAX(bytes[LEVEL_L3], bytes[LEVEL_DRAM]) + 2 * HUGE_PAGE_BYTES;
    char *mapping =
        mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return;
    char *memory = mapping + (HUGE_PAGE_BYTES - (uintptr_t)mapping % HUGE_PAGE_BYTES);

    madvise(mapping, mapped, MADV_HUGEPAGE);
    for (enum level level = LEVEL_L1; level < LEVEL_COUNT; level++)
        if (bytes[level] >= KERNEL_LINE_BYTES && bytes[level] <= mapped - HUGE_PAGE_BYTES)
            measure_level(memory, bytes[level], level, costs);
    munmap(mapping, mapped);
}
