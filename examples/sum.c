/* Adds up 6144 floats, which stay in L1. With -DSEPARATE_SUMS it keeps 64 partial sums.
 * Usage: sum [REPETITIONS] */
#include "lab.h"

#ifdef SEPARATE_SUMS
enum { N = 6144, SUMS = 64 };
#else
enum { N = 6144, SUMS = 1 };
#endif

_Alignas(64) float numbers[N];
_Alignas(64) float sums[SUMS];

NOINLINE void sum(void)
{
    float partial[SUMS] = { 0 };
    for (int i = 0; i < N; i += SUMS)
#pragma GCC unroll 64 /* Or the partial sums may be kept in memory, not in registers. */
        for (int s = 0; s < SUMS; s++)
            partial[s] += numbers[i + s];
    for (int s = 0; s < SUMS; s++)
        sums[s] = partial[s];
}

int main(int count, char **arguments)
{
    const long repetitions = lab_argument(count, arguments, 150000);
    float total = 0;
    for (int i = 0; i < N; i++)
        numbers[i] = 1;
    const double start = lab_seconds();
    for (long r = 0; r < repetitions; r++)
        sum();
    for (int s = 0; s < SUMS; s++)
        total += sums[s];
    return lab_report((double)repetitions * N, start, total == N);
}
