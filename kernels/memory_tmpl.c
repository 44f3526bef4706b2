/* The bandwidth loops, compiled once for each instruction set and precision. */
#include "template.h"

enum { VECS_PER_LINE = KERNEL_LINE_BYTES * 8 / VEC_BITS };

/* How a loop treats the vectors that it produces. */
enum sink { SINK_STORE, SINK_STREAM, SINK_DROP, SINK_SUM };

INLINE vec produce(enum pattern pattern, const real *a, const real *b, const real *c, vec scalar)
{
    switch (pattern) {
    case PATTERN_ADD: return vec_add(vec_load(b), vec_load(c));
    case PATTERN_STORE: return scalar;
    case PATTERN_COPY: return vec_load(b);
    case PATTERN_SCALE: return vec_mul(vec_load(b), scalar);
    case PATTERN_TRIAD: return vec_fma(vec_load(c), scalar, vec_load(b));
    case PATTERN_UPDATE: return vec_mul(vec_load(a), scalar);
    default: return vec_load(a);
    }
}

static double sum_lanes(vec value, size_t lanes)
{
    alignas(KERNEL_VECTOR_BYTES) real lane[VEC_LANES];
    double sum = 0;
    vec_store(lane, value);
    for (size_t i = 0; i < lanes; i++)
        sum += lane[i];
    return sum;
}

/* The elements from `first` on, which do not fill a whole step of the unrolled loop. */
static __attribute__((noinline)) void finish(const struct memory_args *args, enum pattern pattern,
                                             size_t first)
{
    const struct pattern_cost *cost = &pattern_costs[pattern];
    for (size_t i = first; i < args->count; i += VEC_LANES) {
        const size_t lanes = args->count - i < VEC_LANES ? args->count - i : VEC_LANES;
        alignas(KERNEL_VECTOR_BYTES) real part[3][VEC_LANES] = {};
        for (int array = 0; array < cost->arrays; array++)
            __builtin_memcpy(part[array], (real *)args->array[array] + i, lanes * sizeof(real));
        const vec value =
            vec_opaque(produce(pattern, part[0], part[1], part[2], vec_splat((real)args->scalar)));
        vec_store(part[0], value);
        if (cost->stores)
            __builtin_memcpy((real *)args->array[0] + i, part[0], lanes * sizeof(real));
        else if (args->sum)
            *args->sum += sum_lanes(value, lanes);
    }
}

INLINE void loop(const struct memory_args *args, enum pattern pattern, enum sink sink, int streams)
{
    /* A stream advances by whole cache lines, or non-temporal stores would leave partial ones. */
    const int wanted = streams == 1 ? 16 : 8 / streams;
    const int run = wanted > VECS_PER_LINE ? wanted : VECS_PER_LINE;
    const size_t advance = (size_t)run * VEC_LANES;
    const size_t length = args->count / (advance * streams) * advance;
    const bool ragged = length * streams < args->count;
    const bool has_b =
        pattern != PATTERN_LOAD && pattern != PATTERN_STORE && pattern != PATTERN_UPDATE;
    const bool has_c = pattern == PATTERN_ADD || pattern == PATTERN_TRIAD;
    real *const first_a = args->array[0];
    const real *const first_b = args->array[has_b ? 1 : 0], *const first_c =
                                                                args->array[has_c ? 2 : 0];
    const vec scalar = vec_opaque(vec_splat((real)args->scalar));

    ROLLED for (uint64_t left = args->passes; left > 0; left--)
    {
        real *a = first_a;
        const real *b = first_b, *c = first_c;
        ROLLED for (const real *end = a + length; a < end; a += advance, b += advance, c += advance)
        {
            /* Separate pointers give plain base + offset addresses, which some store units need. */
            OPAQUE(a);
            if (has_b)
                OPAQUE(b);
            if (has_c)
                OPAQUE(c);
            size_t stream = 0;
            UNROLL for (int v = 0; v < streams * run; v++)
            {
                if (v > 0 && v % run == 0) {
                    stream += length;
                    if (run > 1) /* Or every offset gets a register of its own, and they spill. */
                        OPAQUE(stream);
                }
                const size_t i = stream + (size_t)(v % run) * VEC_LANES;
                vec value = produce(pattern, a + i, b + i, c + i, scalar);
                if (pattern != PATTERN_STORE || VEC_LANES == 1)
                    value = vec_opaque(value);
                if (sink == SINK_STORE)
                    vec_store(a + i, value);
                else if (sink == SINK_STREAM)
                    vec_stream(a + i, value);
                else if (sink == SINK_SUM)
                    *args->sum += sum_lanes(value, VEC_LANES);
            }
        }
        if (__builtin_expect(ragged, 0))
            finish(args, pattern, length * streams);
        __asm__ volatile("" ::: "memory"); /* Every pass really reads and writes. */
    }
    if (sink == SINK_STREAM)
        vec_fence();
}

INLINE void split(const struct memory_args *args, enum pattern pattern, enum sink sink)
{
    switch (args->streams) {
    case 2: loop(args, pattern, sink, 2); break;
    case 4: loop(args, pattern, sink, 4); break;
    case 8: loop(args, pattern, sink, 8); break;
    default: loop(args, pattern, sink, 1);
    }
}

INLINE void overwrite(const struct memory_args *args, enum pattern pattern)
{
    if (VEC_HAS_STREAM && args->nontemporal)
        split(args, pattern, SINK_STREAM);
    else
        split(args, pattern, SINK_STORE);
}

static void memory_add(const struct memory_args *args) { overwrite(args, PATTERN_ADD); }
static void memory_store(const struct memory_args *args) { overwrite(args, PATTERN_STORE); }
static void memory_copy(const struct memory_args *args) { overwrite(args, PATTERN_COPY); }
static void memory_scale(const struct memory_args *args) { overwrite(args, PATTERN_SCALE); }
static void memory_triad(const struct memory_args *args) { overwrite(args, PATTERN_TRIAD); }
/* An update with `fmas` dependent FMAs on each element, twelve vectors at a time. */
INLINE size_t mix(const struct memory_args *args, size_t first, int streams, int vectors)
{
    enum { MOST = 12, AHEAD_BYTES = 1024 };
    const int run = vectors / streams, fmas = args->fmas;
    const size_t advance = (size_t)run * VEC_LANES,
                 length = (args->count - first) / (advance * streams) * advance;
    const vec growth = vec_opaque(vec_splat((real)(args->scalar - 1)));

    ROLLED for (real *a = (real *)args->array[0] + first, *end = a + length; a < end; a += advance)
    {
        vec value[MOST];
        UNROLL for (int v = 0; v < vectors; v++)
        {
            const real *from = a + v / run * length + (size_t)(v % run) * VEC_LANES;
            value[v] = vec_load(from);
            /* The core cannot look past a long run of FMAs to the next loads. */
            if (fmas > 8)
                __builtin_prefetch((const char *)from + AHEAD_BYTES);
        }
        ROLLED for (int left = fmas; left > 0; left--) UNROLL for (int v = 0; v < vectors; v++)
            value[v] = in_place(vec_fma(value[v], growth, value[v]), v);
        UNROLL for (int v = 0; v < vectors; v++)
            vec_store(a + v / run * length + (size_t)(v % run) * VEC_LANES, value[v]);
    }
    return first + length * streams;
}

static void memory_update(const struct memory_args *args)
{
    for (uint64_t left = args->fmas ? args->passes : 0; left > 0; left--) {
        const size_t done = args->streams == 1   ? mix(args, 0, 1, 12)
                            : args->streams == 2 ? mix(args, 0, 2, 12)
                                                 : mix(args, 0, 4, 12);
        const size_t whole = mix(args, done, 1, 1);
        for (int i = 0; i < args->fmas && whole < args->count; i++)
            finish(args, PATTERN_UPDATE, whole);
    }
    if (!args->fmas)
        split(args, PATTERN_UPDATE, SINK_STORE);
}

static __attribute__((noinline)) void sum_loads(const struct memory_args *args)
{
    split(args, PATTERN_LOAD, SINK_SUM);
}

static void memory_load(const struct memory_args *args)
{
    if (args->sum)
        sum_loads(args);
    else
        split(args, PATTERN_LOAD, SINK_DROP);
}

#define DESCRIBE(function, which, streamed) \
    { .run = (function),                    \
      .pattern = (which),                   \
      .isa = VEC_ISA,                       \
      .precision = REAL_PRECISION,          \
      .features = VEC_FEATURES,             \
      .vector_bits = VEC_BITS,              \
      .has_nontemporal = (streamed) }

const struct memory_kernel KERNEL_TABLE[] = {
    DESCRIBE(memory_add, PATTERN_ADD, VEC_HAS_STREAM),
    DESCRIBE(memory_load, PATTERN_LOAD, false),
    DESCRIBE(memory_store, PATTERN_STORE, VEC_HAS_STREAM),
    DESCRIBE(memory_copy, PATTERN_COPY, VEC_HAS_STREAM),
    DESCRIBE(memory_scale, PATTERN_SCALE, VEC_HAS_STREAM),
    DESCRIBE(memory_triad, PATTERN_TRIAD, VEC_HAS_STREAM),
    DESCRIBE(memory_update, PATTERN_UPDATE, false),
    { .run = nullptr },
};
