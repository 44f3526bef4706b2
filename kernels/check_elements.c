#include "check_elements.h"

#include <math.h>
#include <string.h>

/* Normal numbers only: the operands are never anything else. */
static double from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 0x1f;
    const double magnitude = exponent == 0      ? 0
                             : exponent == 0x1f ? INFINITY
                                                : ldexp(0x400 + (bits & 0x3ff), exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

static uint16_t to_half(double value)
{
    int exponent;
    const int significand = (int)rint(ldexp(frexp(fabs(value), &exponent), 11));
    return (uint16_t)((value < 0) << 15 | (((exponent + 13) << 10) + significand));
}

union element {
    double fp64;
    float fp32;
    uint16_t half;
    uint32_t word;
    int8_t byte;
};

double element_get(enum precision precision, const unsigned char *vector, size_t index)
{
    const size_t bytes = (size_t)precision_bits[precision] / 8;
    union element element = {};
    memcpy(&element, vector + index * bytes, bytes);
    element.word <<= precision == BF16 ? 16 : 0;
    return precision == FP64   ? element.fp64
           : precision == FP16 ? from_half(element.half)
           : precision == INT8 ? (double)element.byte
                               : element.fp32;
}

void element_put(enum precision precision, unsigned char *vector, size_t index, double value)
{
    const size_t bytes = (size_t)precision_bits[precision] / 8;
    union element element = { .fp64 = value };
    if (precision == FP16)
        element.half = to_half(value);
    else if (precision == INT8)
        element.byte = (int8_t)value;
    else if (precision != FP64)
        element.fp32 = (float)value;
    element.word >>= precision == BF16 ? 16 : 0;
    memcpy(vector + index * bytes, &element, bytes);
}
