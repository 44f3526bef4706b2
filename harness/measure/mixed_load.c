#include "measure/mixed_load.h"

#include "kernels/check.h"
#include "measure/execute.h"
#include "measure/timer.h"

#include <math.h>

enum {
    /* Both are whole numbers of vectors, so that no element is left to a scalar loop. */
    PIECE_BYTES = 384 << 10,
    CACHED_UNIT_BYTES = 24 << 10,
    /* With eight FMAs on each vector, L2 just keeps up with two FMA units. */
    CACHED_FMAS = 8,
    FEWEST_FMAS = 4,
    FIRST_FMAS = 32,
    MOST_FMAS = 512,
    TURNS_PER_CHECK = 61, /* a prime, so that the checks come round to every piece */
};

/* Passes multiply by this and by its inverse in turn. It has no pattern in its bits, and even
 * MOST_FMAS multiplications by it stay far from overflow. */
constexpr double GROWTH = 1.0012345678912345;

/* In DRAM, the number of FMAs on each element is steered so that they take this share of what the
 * FMA units can do. The memory then sets the pace, and both are kept busy. */
constexpr double WANTED_FMA_SHARE = 0.75;

static const struct memory_kernel *update_kernel(const struct compute_kernel *compute,
                                                 uint32_t features)
{
    const struct memory_kernel *widest = nullptr, *kernel;
    for (size_t i = 0; (kernel = kernel_memory_at(i)); i++)
        if (kernel->pattern == PATTERN_UPDATE && kernel->precision == compute->precision &&
            (kernel->features & features) == kernel->features)
            widest = kernel;
    g_assert(widest); /* The scalar kernels run on every CPU. */
    return widest;
}

static struct memory_args args_for(const struct mixed_load *load, char *array, size_t bytes)
{
    return (struct memory_args){ .array[0] = array,
                                 .count =
                                     bytes * 8 / (size_t)precision_bits[load->kernel->precision],
                                 .passes = 1,
                                 .streams = 1,
                                 .fmas = CACHED_FMAS };
}

void mixed_load_start(struct mixed_load *load, const struct compute_kernel *compute,
                      const struct team *team, size_t thread, const struct arena *arena)
{
    const struct member *member = &team->members.items[thread];
    const size_t cached_bytes =
        MAX(member->bytes[LEVEL_L2] / CACHED_UNIT_BYTES, 1) * CACHED_UNIT_BYTES;
    char *base = arena->regions[thread].base;

    *load = (struct mixed_load){ .kernel = update_kernel(compute, team->topology->features),
                                 .cached = base,
                                 .pieces = base + cached_bytes,
                                 .cached_bytes = cached_bytes,
                                 .piece_count =
                                     (member->bytes[LEVEL_DRAM] - cached_bytes) / PIECE_BYTES,
                                 .fmas = FIRST_FMAS };
    /* Equal results could be equally wrong, so the kernel is first compared with plain C. */
    const struct memory_args args = args_for(load, load->cached, cached_bytes);
    load->is_wrong = !check_memory(load->kernel, &args);
    check_fill(compute->precision, load->cached, args.count);
}

static void check_array(struct mixed_load *load, char *array, size_t bytes)
{
    if (!check_repeats(load->kernel->precision, array, args_for(load, array, bytes).count))
        load->is_wrong = true;
}

static double run_cached(struct mixed_load *load)
{
    struct memory_args args = args_for(load, load->cached, load->cached_bytes);

    args.scalar = GROWTH;
    execute_memory(load->kernel, &args, load->cached_bytes);
    args.scalar = 1 / GROWTH;
    execute_memory(load->kernel, &args, load->cached_bytes);
    return 2 * 2.0 * args.fmas * (double)args.count;
}

static void steer_fmas(struct mixed_load *load)
{
    if (load->register_rate > 0 && load->summed_rates > 0) {
        /* A mean of rates, unlike one of times, is hardly moved by a pause of the thread. */
        const double rate = load->summed_rates / (2 * (double)load->piece_count);
        const double share = rate / load->register_rate;
        load->fmas =
            (int)CLAMP(round(load->fmas * WANTED_FMA_SHARE / share), FEWEST_FMAS, MOST_FMAS);
    }
    load->summed_rates = 0;
}

static double run_piece(struct mixed_load *load, char *piece, bool grows)
{
    struct memory_args args = args_for(load, piece, PIECE_BYTES);
    const double start = timer_now(), flops = 2.0 * load->fmas * (double)args.count;

    args.fmas = load->fmas;
    args.scalar = grows ? GROWTH : 1 / GROWTH;
    execute_memory(load->kernel, &args, load->piece_count * PIECE_BYTES);
    load->summed_rates += flops / MAX(timer_now() - start, timer_step());
    load->dram_bytes += 2 * PIECE_BYTES;
    return flops;
}

static double take_turn(struct mixed_load *load)
{
    const uint64_t place = load->turns++ % (2 * load->piece_count);
    char *piece = load->pieces + place % load->piece_count * PIECE_BYTES;

    if (place == 0) /* Every piece has grown and shrunk again by the same number of FMAs. */
        steer_fmas(load);
    const double flops = run_cached(load) + run_piece(load, piece, place < load->piece_count);
    if (load->turns % TURNS_PER_CHECK == 0) {
        check_array(load, load->cached, load->cached_bytes);
        check_array(load, piece, PIECE_BYTES);
    }
    return flops;
}

double mixed_load_run_for(struct mixed_load *load, double seconds)
{
    const double until = timer_now() + seconds;
    double flops = 0;
    do
        flops += take_turn(load);
    while (timer_now() < until);
    return flops;
}

bool mixed_load_check(struct mixed_load *load)
{
    check_array(load, load->cached, load->cached_bytes);
    for (size_t i = 0; i < load->piece_count; i++)
        check_array(load, load->pieces + i * PIECE_BYTES, PIECE_BYTES);
    return !load->is_wrong;
}
