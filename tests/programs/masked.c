/* Multiplies and adds in three of a vector's eight lanes, or in all of them without a mask. */
#include <immintrin.h>

__attribute__((target("avx512f"))) int main(int count, char **)
{
    const __m512d half = _mm512_set1_pd(0.5);
    __m512d value = _mm512_set1_pd(count);

    for (long i = 0; i < 100'000'000; i++) {
#ifdef MASKED
        value = _mm512_mask_fmadd_pd(value, 0x7, half, half);
#else
        value = _mm512_fmadd_pd(value, half, half);
#endif
    }
    return _mm512_reduce_add_pd(value) < 0;
}
