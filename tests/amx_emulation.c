/* Runs the compiled AMX loops on a processor that lacks AMX. Each of their instructions raises
 * SIGILL, and the handler does what Intel's manual says that the instruction does. This shows that
 * the loops are well formed and agree with their reference. It says nothing of their speed. */
#include "kernels/check.h"
#include "kernels/cpu.h"
#include "unit/unit.h"

#include <cpuid.h>
#include <signal.h>
#include <ucontext.h>

enum { TILES = 8, ROWS = 16, WORDS = 16 };

union word {
    int8_t bytes[4];
    uint16_t halves[2];
    uint32_t whole;
    float real;
};

static struct {
    bool configured;
    union word tile[TILES][ROWS][WORDS];
    long products, zero_operands, faults;
} unit;

static float from_bf16(uint16_t bits) { return (union word){ .whole = (uint32_t)bits << 16 }.real; }

static float from_fp16(uint16_t bits)
{
    const uint32_t sign = (uint32_t)(bits >> 15) << 31, rest = (uint32_t)(bits & 0x7fff) << 13;
    return (union word){ .whole = sign | rest }.real * 0x1p112F; /* the difference of the biases */
}

/* Only tiles of the full size are emulated. A real unit faults on any reserved byte that is set. */
static void configure(const unsigned char *bytes)
{
    unsigned char expected[64] = { 1 };
    for (int tile = 0; tile < TILES; tile++) {
        expected[16 + 2 * tile] = WORDS * sizeof(union word);
        expected[48 + tile] = ROWS;
    }
    unit.configured = memcmp(bytes, expected, sizeof expected) == 0;
    memset(unit.tile, 0, sizeof unit.tile);
}

static void add_products(int opcode, int variant, union word *sum, union word a, union word b)
{
    if (opcode == 0x5e) { /* tdpbssd */
        for (int i = 0; i < 4; i++) {
            sum->whole += (uint32_t)(a.bytes[i] * b.bytes[i]);
            unit.zero_operands += !a.bytes[i] || !b.bytes[i];
        }
        return;
    }
    float (*widen)(uint16_t) = variant == 2 ? from_bf16 : from_fp16;
    for (int i = 0; i < 2; i++) {
        sum->real += widen(a.halves[i]) * widen(b.halves[i]);
        unit.zero_operands += !a.halves[i] || !b.halves[i];
    }
}

static void multiply(int opcode, int variant, int sum, int left, int right)
{
    unit.faults += sum == left || sum == right || left == right;
    unit.products++;
    for (int m = 0; m < ROWS; m++)
        for (int k = 0; k < WORDS; k++)
            for (int n = 0; n < WORDS; n++)
                add_products(opcode, variant, &unit.tile[sum][m][n], unit.tile[left][m][k],
                             unit.tile[right][k][n]);
}

/* Returns the instruction's length, or 0 if it is not one that is emulated. */
static int execute(const unsigned char *code, unsigned char *rax, size_t rcx)
{
    const int variant = code[2] & 3, right = ~code[2] >> 3 & 15, opcode = code[3];
    const int tile = code[4] >> 3 & 7;

    if (code[0] != 0xc4 || code[1] != 0xe2 || code[2] & 0x84 || right >= TILES)
        return 0;
    if (opcode == 0x49 && code[2] == 0x78 && (code[4] == 0 || code[4] == 0xc0)) {
        unit.configured = false; /* tilerelease, or ldtilecfg */
        if (code[4] == 0)
            configure(rax);
        return 5;
    }
    unit.faults += !unit.configured;
    if (opcode == 0x4b && variant >= 2 && (code[4] & 0xc7) == 4 && code[5] == 0x08) {
        for (size_t row = 0; row < ROWS; row++) {
            void *memory = rax + row * rcx, *held = unit.tile[tile][row];
            memcpy(variant == 3 ? held : memory, variant == 3 ? memory : held,
                   sizeof unit.tile[0][0]);
        }
        return 6;
    }
    if (code[4] < 0xc0 || !((opcode == 0x5e && variant == 3) || (opcode == 0x5c && variant >= 2)))
        return 0;
    multiply(opcode, variant, tile, code[4] & 7, right);
    return 5;
}

static void emulate(int number, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    unsigned char *rax;

    memcpy(&rax, &registers[REG_RAX], sizeof rax);
    const int length = execute(info->si_addr, rax, (size_t)registers[REG_RCX]);
    registers[REG_RIP] += length;
    if (length == 0)
        signal(number, SIG_DFL);
}

/* A processor with AMX would run some of the instructions itself. There, test_kernels runs all. */
static bool start_emulating(void)
{
    unsigned eax, ebx, ecx, edx;
    if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && edx >> 24 & 1)
        return false;
    return sigaction(SIGILL, &(struct sigaction){ .sa_sigaction = emulate, .sa_flags = SA_SIGINFO },
                     nullptr) == 0;
}

static const struct compute_kernel *amx(enum precision precision)
{
    if (!start_emulating())
        skip();
    const struct compute_kernel *kernel = kernel_roof(precision, CPU_AMX);
    assert_int_equal(kernel->isa, ISA_AMX);
    return kernel;
}

TEST(every_loop_matches_its_reference_with_the_declared_instructions)
{
    for (enum precision precision = FP16; precision < PRECISION_COUNT; precision++) {
        const struct compute_kernel *kernel = amx(precision);
        for (int pace = -1; pace < KERNEL_PACE_COUNT; pace++) {
            const int steps = pace < 0 ? 40 : pace % 4;
            unit.products = 0;
            assert_true(
                check_compute(kernel, (uint64_t)steps, pace < 0 ? 0 : kernel_pace_links[pace]));
            assert_int_equal(unit.products, steps * kernel->instructions_per_step);
            assert_false(unit.configured);
        }
    }
    assert_int_equal(unit.faults, 0);
    assert_int_equal(unit.zero_operands, 0);
}

static const struct compute_kernel *sound;

static void lose_the_last_sum(const struct compute_args *args)
{
    sound->run(args);
    memset(&args->out->tile_sum[sound->chains - 1][KERNEL_TILE_BYTES - 4], 0, 4);
}

TEST(one_wrong_sum_fails_the_check)
{
    for (enum precision precision = FP16; precision < PRECISION_COUNT; precision++) {
        sound = amx(precision);
        struct compute_kernel broken = *sound;
        struct registers in, out = {};

        check_seed(sound, &in);
        assert_false(check_live(sound, &out));
        sound->run(&(struct compute_args){ &in, &out, 3, 0 });
        assert_true(check_live(sound, &out));
        broken.run = lose_the_last_sum;
        assert_false(check_compute(&broken, 3, 0));
    }
}

RUN_TESTS(CASE(every_loop_matches_its_reference_with_the_declared_instructions),
          CASE(one_wrong_sum_fails_the_check))
