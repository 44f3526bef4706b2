#include "check.h"

#include <math.h>
#include <string.h>

/* With values of ten bits and this scalar every result is exact, in fp32 too, fused or not. */
constexpr double SCALAR = 1.5;
enum { PASSES = 2, MOST_FMAS = 3 };

/* The period is prime, so a kernel that is off by any whole number of vectors reads other values.
 */
enum { PERIOD = 1021 };

static double value_at(size_t phase, int array)
{
    return 1 + (double)((phase * 389 + (size_t)array * 337) % 1024) / 1024;
}

static double reference(enum pattern pattern, int fmas, size_t phase)
{
    const double a = value_at(phase, 0), b = value_at(phase, 1), c = value_at(phase, 2);
    switch (pattern) {
    case PATTERN_ADD: return b + c;
    case PATTERN_STORE: return SCALAR;
    case PATTERN_COPY: return b;
    case PATTERN_SCALE: return SCALAR * b;
    case PATTERN_TRIAD: return b + SCALAR * c;
    case PATTERN_UPDATE: return a * pow(SCALAR, PASSES * (fmas ? fmas : 1));
    default: return a;
    }
}

/* One period of an array, so that whole arrays are written and compared at the speed of memory. */
struct period {
    size_t element_bytes;
    union {
        double wide[PERIOD];
        float narrow[PERIOD];
    } values;
};

static void tabulate(struct period *period, enum precision precision, enum pattern pattern,
                     int fmas, int array)
{
    period->element_bytes = (size_t)precision_bits[precision] / 8;
    for (size_t i = 0; i < PERIOD; i++) {
        const double value = array == 0 ? reference(pattern, fmas, i) : value_at(i, array);
        if (precision == FP64)
            period->values.wide[i] = value;
        else
            period->values.narrow[i] = (float)value;
    }
}

static size_t bytes_from(const struct period *period, size_t first, size_t count)
{
    return (count - first < PERIOD ? count - first : PERIOD) * period->element_bytes;
}

static void fill(enum precision precision, int array, char *to, size_t count)
{
    struct period period;
    tabulate(&period, precision, PATTERN_LOAD, 0, array);
    for (size_t i = 0; i < count; i += PERIOD)
        memcpy(to + i * period.element_bytes, &period.values, bytes_from(&period, i, count));
}

static bool matches(const struct memory_kernel *kernel, int fmas, int array, const char *at,
                    size_t count)
{
    struct period period;
    tabulate(&period, kernel->precision, kernel->pattern, fmas, array);
    for (size_t i = 0; i < count; i += PERIOD)
        if (memcmp(at + i * period.element_bytes, &period.values, bytes_from(&period, i, count)) !=
            0)
            return false;
    return true;
}

void check_fill(enum precision precision, void *array, size_t count)
{
    fill(precision, 0, array, count);
}

bool check_repeats(enum precision precision, const void *array, size_t count)
{
    const size_t element_bytes = (size_t)precision_bits[precision] / 8;
    const bool is_live =
        precision == FP64 ? isnormal(*(const double *)array) : isnormal(*(const float *)array);

    return is_live &&
           (count <= PERIOD || memcmp(array, (const char *)array + PERIOD * element_bytes,
                                      (count - PERIOD) * element_bytes) == 0);
}

bool check_memory(const struct memory_kernel *kernel, const struct memory_args *args)
{
    const int arrays = pattern_costs[kernel->pattern].arrays;
    struct memory_args trial = *args;
    double sum = 0, expected_sum = 0;

    trial.passes = PASSES;
    trial.scalar = SCALAR;
    trial.sum = &sum;
    trial.fmas = args->fmas < MOST_FMAS ? args->fmas : MOST_FMAS;
    for (int array = 0; array < arrays; array++)
        fill(kernel->precision, array, args->array[array], args->count);
    kernel->run(&trial);
    for (int array = 0; array < arrays; array++)
        if (!matches(kernel, trial.fmas, array, args->array[array], args->count))
            return false;
    if (kernel->pattern == PATTERN_LOAD)
        for (size_t i = 0; i < args->count; i++)
            expected_sum += PASSES * value_at(i % PERIOD, 0);
    return sum == expected_sum;
}
