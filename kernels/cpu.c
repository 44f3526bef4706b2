#include "cpu.h"

#include <string.h>

static bool bit(uint64_t word, int index) { return word >> index & 1; }

uint32_t cpu_decode(const struct cpuid_dump *dump)
{
    /* Wide registers are usable only if the operating system saves them. */
    const bool saves_ymm = (dump->xcr0 & 0x06) == 0x06, saves_zmm = (dump->xcr0 & 0xe6) == 0xe6;
    const bool saves_tiles = (dump->xcr0 & 0x60000) == 0x60000;
    uint32_t features = 0;

    if (!saves_ymm || !bit(dump->leaf1_ecx, 28))
        return 0;
    features |= CPU_AVX;
    features |= bit(dump->leaf1_ecx, 12) ? CPU_FMA : 0;
    features |= bit(dump->leaf7_ebx, 5) ? CPU_AVX2 : 0;
    features |= bit(dump->leaf7_1_eax, 4) ? CPU_AVX_VNNI : 0;
    if (saves_tiles && bit(dump->leaf7_edx, 24)) {
        features |= bit(dump->leaf7_edx, 25) ? CPU_AMX_INT8 : 0;
        features |= bit(dump->leaf7_edx, 22) ? CPU_AMX_BF16 : 0;
        features |= bit(dump->leaf7_1_eax, 21) ? CPU_AMX_FP16 : 0;
    }
    if (!saves_zmm || !bit(dump->leaf7_ebx, 16))
        return features;
    features |= bit(dump->leaf7_ecx, 11) ? CPU_AVX512_VNNI : 0;
    features |= bit(dump->leaf7_1_eax, 5) ? CPU_AVX512_BF16 : 0;
    features |= bit(dump->leaf7_edx, 23) ? CPU_AVX512_FP16 : 0;
    return features | CPU_AVX512;
}

struct cpu_identity cpu_of_midr(uint64_t midr)
{
    return (struct cpu_identity){ .family = (int)(midr >> 24 & 0xff),
                                  .model = (int)(midr >> 4 & 0xfff) };
}

#ifdef __x86_64__
#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>

struct leaf {
    uint32_t eax, ebx, ecx, edx;
};

/* All zero if the processor has no such leaf. */
static struct leaf cpuid(uint32_t number, uint32_t subleaf)
{
    struct leaf leaf = {};
    __get_cpuid_count(number, subleaf, &leaf.eax, &leaf.ebx, &leaf.ecx, &leaf.edx);
    return leaf;
}

/* Linux ends a process that touches the tiles without having asked. The permission holds for all
 * its threads. Headers before Linux 5.16 lack these two numbers. */
static bool tiles_permitted(void)
{
    enum { REQUEST_PERMISSION = 0x1023, TILE_DATA = 18 };
    return syscall(SYS_arch_prctl, REQUEST_PERMISSION, TILE_DATA) == 0;
}

uint32_t cpu_features(void)
{
    const struct leaf extended = cpuid(7, 0);
    struct cpuid_dump dump = { cpuid(1, 0).ecx,
                               extended.ebx,
                               extended.ecx,
                               extended.edx,
                               extended.eax >= 1 ? cpuid(7, 1).eax : 0,
                               0 };
    if (bit(dump.leaf1_ecx, 27)) { /* XGETBV exists */
        uint32_t low, high;
        __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
        dump.xcr0 = (uint64_t)high << 32 | low;
    }
    const uint32_t features = cpu_decode(&dump);
    return features & CPU_AMX && !tiles_permitted() ? features & ~CPU_AMX : features;
}

struct cpu_identity cpu_identify(void)
{
    const struct leaf first = cpuid(0, 0), version = cpuid(1, 0);
    const struct leaf amd_topology = cpuid(0x80000026, 0);
    const bool amd_hybrid = bit(amd_topology.eax, 30);
    const uint32_t vendor[] = { first.ebx, first.edx, first.ecx };
    struct cpu_identity identity = {
        .family = (int)(version.eax >> 8 & 0xf),
        .model = (int)(version.eax >> 4 & 0xf),
        .hybrid = amd_hybrid || bit(cpuid(7, 0).edx, 15),
        .efficiency_core =
            amd_hybrid ? amd_topology.ebx >> 28 == 1 : cpuid(0x1a, 0).eax >> 24 == 0x20,
        .virtual_machine = bit(version.ecx, 31),
    };
    if (identity.family >= 6)
        identity.model += (int)(version.eax >> 12 & 0xf0);
    if (identity.family == 15)
        identity.family += (int)(version.eax >> 20 & 0xff);
    memcpy(identity.vendor, vendor, sizeof vendor);
    for (uint32_t i = 0; i < 3; i++) {
        const struct leaf part = cpuid(0x80000002 + i, 0);
        memcpy(identity.brand + i * sizeof part, &part, sizeof part);
    }
    return identity;
}
#else
#include <sys/auxv.h>
#include <sys/prctl.h>

uint32_t cpu_features(void)
{
    const unsigned long capabilities = getauxval(AT_HWCAP);
    const int sve_bits =
        capabilities & HWCAP_SVE ? 8 * (prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK) : 0;
    uint32_t features = sve_bits == 128   ? CPU_SVE128
                        : sve_bits == 256 ? CPU_SVE256
                        : sve_bits == 512 ? CPU_SVE512
                                          : 0;

    features |= capabilities & HWCAP_ASIMDDP ? CPU_NEON_DOT : 0;
    features |= capabilities & HWCAP_ASIMDHP ? CPU_NEON_FP16 : 0;
    features |= getauxval(AT_HWCAP2) & HWCAP2_BF16 ? CPU_NEON_BF16 : 0;
    features |= getauxval(AT_HWCAP2) & HWCAP2_I8MM ? CPU_NEON_I8MM : 0;
    return features;
}

struct cpu_identity cpu_identify(void)
{
    uint64_t midr = 0;
    if (getauxval(AT_HWCAP) & HWCAP_CPUID) /* The kernel answers for this register. */
        __asm__ volatile("mrs %0, midr_el1" : "=r"(midr));
    return cpu_of_midr(midr);
}
#endif
