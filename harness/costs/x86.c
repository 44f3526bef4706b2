/* The loops are in assembly, so that they hold exactly the instruction that they are named for. */
#include "costs/operations.h"

#include "kernels/cpu.h"
#include "model/result/costs.h"

#include <immintrin.h>

/* The operands have full mantissas, since some dividers are quicker on round numbers. No chain of
 * them reaches zero or infinity. */
static struct {
    double doubles[2][8];
    float floats[2][16];
    double scratch[12][8];
} data __attribute__((aligned(64)));

static void fill_operands(void)
{
    for (int lane = 0; lane < 16; lane++) {
        data.doubles[0][lane / 2] = 1.2345678901234567;
        data.doubles[1][lane / 2] = 1.0000000001234567;
        data.floats[0][lane] = 1.2345678F;
        data.floats[1][lane] = 1.0001234F;
    }
}

/* Registers 0 to 11 take turns as \r. 12 and 13 hold the doubles, and 14 and 15 the floats. */
#define LOOP(name, move, reg, body, finish)                                                     \
    static void name(uint64_t steps)                                                            \
    {                                                                                           \
        if (data.doubles[0][0] == 0)                                                            \
            fill_operands();                                                                    \
        __asm__ volatile(                                                                       \
            ".irp r,0,1,2,3,4,5,6,7,8,9,10,11,12\n" move " (%1),%%" reg "\\r\n.endr\n" move     \
            " 64(%1),%%" reg "13\n" move " 128(%1),%%" reg "14\n" move " 192(%1),%%" reg "15\n" \
            ".p2align 6\n1:\n"                                                                  \
            ".irp r,0,1,2,3,4,5,6,7,8,9,10,11,0,1,2,3,4,5,6,7,8,9,10,11\n" body                 \
            "\n.endr\ndec %0\njnz 1b\n" finish                                                  \
            : "+r"(steps)                                                                       \
            : "r"(&data)                                                                        \
            : "cc", "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",   \
              "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");            \
    }
#define SSE_LOOP(name, body) LOOP(name, "movaps", "xmm", body, "")
#define AVX_LOOP(name, reg, body) LOOP(name, "vmovaps", reg, body, "vzeroupper")

SSE_LOOP(add_chain, "addsd %%xmm13,%%xmm0")
SSE_LOOP(multiply_chain, "mulsd %%xmm13,%%xmm0")
SSE_LOOP(fma_chain, "vfmadd231sd %%xmm12,%%xmm13,%%xmm0")
SSE_LOOP(divide_chain, "divsd %%xmm13,%%xmm0")
SSE_LOOP(square_root_chain, "sqrtsd %%xmm0,%%xmm0\nmulsd %%xmm12,%%xmm0")
SSE_LOOP(shuffle_chain, "shufpd $1,%%xmm0,%%xmm0")
SSE_LOOP(forwarding_chain, "movsd %%xmm0,256(%1)\nmovsd 256(%1),%%xmm0")
SSE_LOOP(jumps, "jmp 2f\n.p2align 5\n2:")

/* `d` and `s` are the instructions' endings for fp64 and fp32. */
#define SSE_WIDTH(bits, move, d, s)                                                           \
    SSE_LOOP(load_##bits, move " 256+64*\\r(%1),%%xmm\\r")                                    \
    SSE_LOOP(store_##bits, move " %%xmm12,256+" #bits "/8*\\r(%1)")                           \
    SSE_LOOP(add_##bits, "add" d " %%xmm13,%%xmm\\r")                                         \
    SSE_LOOP(multiply_##bits, "mul" d " %%xmm13,%%xmm\\r")                                    \
    SSE_LOOP(fma_##bits, "vfmadd231" d " %%xmm12,%%xmm13,%%xmm\\r")                           \
    SSE_LOOP(add_and_multiply_##bits, "add" d " %%xmm13,%%xmm\\r\nmul" d " %%xmm13,%%xmm\\r") \
    SSE_LOOP(shuffle_##bits, "shufpd $1,%%xmm13,%%xmm\\r")                                    \
    SSE_LOOP(divide_fp64_##bits, "movaps %%xmm12,%%xmm\\r\ndiv" d " %%xmm13,%%xmm\\r")        \
    SSE_LOOP(divide_fp32_##bits, "movaps %%xmm14,%%xmm\\r\ndiv" s " %%xmm15,%%xmm\\r")        \
    SSE_LOOP(square_root_fp64_##bits, "movaps %%xmm12,%%xmm\\r\nsqrt" d " %%xmm12,%%xmm\\r")  \
    SSE_LOOP(square_root_fp32_##bits, "movaps %%xmm14,%%xmm\\r\nsqrt" s " %%xmm14,%%xmm\\r")

#define AVX_WIDTH(bits, reg)                                                         \
    AVX_LOOP(load_##bits, reg, "vmovaps 256+64*\\r(%1),%%" reg "\\r")                \
    AVX_LOOP(store_##bits, reg, "vmovaps %%" reg "12,256+" #bits "/8*\\r(%1)")       \
    AVX_LOOP(add_##bits, reg, "vaddpd %%" reg "12,%%" reg "13,%%" reg "\\r")         \
    AVX_LOOP(multiply_##bits, reg, "vmulpd %%" reg "12,%%" reg "13,%%" reg "\\r")    \
    AVX_LOOP(fma_##bits, reg, "vfmadd231pd %%" reg "12,%%" reg "13,%%" reg "\\r")    \
    AVX_LOOP(add_and_multiply_##bits, reg,                                           \
             "vaddpd %%" reg "12,%%" reg "13,%%" reg "\\r\n"                         \
             "vmulpd %%" reg "12,%%" reg "13,%%" reg "\\r")                          \
    AVX_LOOP(shuffle_##bits, reg, "vshufpd $1,%%" reg "12,%%" reg "13,%%" reg "\\r") \
    AVX_LOOP(divide_fp64_##bits, reg, "vdivpd %%" reg "13,%%" reg "12,%%" reg "\\r") \
    AVX_LOOP(divide_fp32_##bits, reg, "vdivps %%" reg "15,%%" reg "14,%%" reg "\\r") \
    AVX_LOOP(square_root_fp64_##bits, reg, "vsqrtpd %%" reg "12,%%" reg "\\r")       \
    AVX_LOOP(square_root_fp32_##bits, reg, "vsqrtps %%" reg "14,%%" reg "\\r")

SSE_WIDTH(64, "movsd", "sd", "ss")
SSE_WIDTH(128, "movaps", "pd", "ps")
AVX_WIDTH(256, "ymm")
AVX_WIDTH(512, "zmm")

#define AT_WIDTH(member, bits, features) \
    { member##_##bits, features, bits, offsetof(struct width_costs, member) }
#define WIDTH(bits, features)                                                              \
    AT_WIDTH(load, bits, features), AT_WIDTH(store, bits, features),                       \
        AT_WIDTH(add, bits, features), AT_WIDTH(multiply, bits, features),                 \
        AT_WIDTH(fma, bits, (features) | CPU_FMA), AT_WIDTH(shuffle, bits, features),      \
        AT_WIDTH(add_and_multiply, bits, features), AT_WIDTH(divide_fp64, bits, features), \
        AT_WIDTH(divide_fp32, bits, features), AT_WIDTH(square_root_fp64, bits, features), \
        AT_WIDTH(square_root_fp32, bits, features)

const struct operation_loop native_loops[] = {
    { add_chain, 0, 0, offsetof(struct costs, add_latency) },
    { multiply_chain, 0, 0, offsetof(struct costs, multiply_latency) },
    { fma_chain, CPU_FMA, 0, offsetof(struct costs, fma_latency) },
    { divide_chain, 0, 0, offsetof(struct costs, divide_latency) },
    { square_root_chain, 0, 0, offsetof(struct costs, square_root_latency) },
    { shuffle_chain, 0, 0, offsetof(struct costs, shuffle_latency) },
    { forwarding_chain, 0, 0, offsetof(struct costs, forwarding_latency) },
    { jumps, 0, 0, offsetof(struct costs, taken_branch) },
    WIDTH(64, 0),
    WIDTH(128, 0),
    WIDTH(256, CPU_AVX),
    WIDTH(512, CPU_AVX512),
    {},
};

bool operations_flush(void **const *addresses, size_t count)
{
    for (size_t i = 0; i < count; i++)
        _mm_clflush(addresses[i]);
    _mm_mfence();
    return true;
}
