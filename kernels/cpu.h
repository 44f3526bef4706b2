/* What the processor can run, and what it calls itself. */
#ifndef KERNELS_CPU_H
#define KERNELS_CPU_H

#include <stdint.h>

enum {
    CPU_AVX = 1 << 0,
    CPU_FMA = 1 << 1,
    CPU_AVX2 = 1 << 2,
    CPU_AVX512 = 1 << 3,
    CPU_AVX_VNNI = 1 << 4,
    CPU_AVX512_VNNI = 1 << 5,
    CPU_AVX512_BF16 = 1 << 6,
    CPU_AVX512_FP16 = 1 << 7,
    CPU_NEON_DOT = 1 << 8,
    CPU_NEON_BF16 = 1 << 9,
    CPU_NEON_FP16 = 1 << 10,
    CPU_SVE128 = 1 << 11, /* at exactly this length */
    CPU_SVE256 = 1 << 12,
    CPU_SVE512 = 1 << 13,
    CPU_NEON_I8MM = 1 << 14,
    CPU_AMX_INT8 = 1 << 15,
    CPU_AMX_BF16 = 1 << 16,
    CPU_AMX_FP16 = 1 << 17,
    CPU_AMX = CPU_AMX_INT8 | CPU_AMX_BF16 | CPU_AMX_FP16,
};

/* The CPU_* bits that both the processor and the operating system support. Where there is AMX,
 * this asks Linux to let the process use it. */
uint32_t cpu_features(void);

static inline bool cpu_has(uint32_t features, uint32_t needed)
{
    return (features & needed) == needed;
}

/* The x86 registers that decide the features, so that saved values can be decoded anywhere. */
struct cpuid_dump {
    uint32_t leaf1_ecx, leaf7_ebx, leaf7_ecx, leaf7_edx, leaf7_1_eax;
    uint64_t xcr0;
};
uint32_t cpu_decode(const struct cpuid_dump *dump);

struct cpu_identity {
    char vendor[16];   /* CPUID's vendor string; empty on AArch64 */
    char brand[52];    /* empty if the processor has none */
    int family, model; /* on AArch64, MIDR's implementer and part */
    bool hybrid;       /* the chip says that it has more than one kind of core */
    bool efficiency_core;
    bool outside_l3; /* an efficiency core that lies apart from the others, to save power */
    bool virtual_machine;
};

struct cpu_identity cpu_of_midr(uint64_t midr);

/* Describes the core that the calling thread is on. */
struct cpu_identity cpu_identify(void);

#endif
