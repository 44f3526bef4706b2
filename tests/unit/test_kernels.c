#include "kernels/check.h"
#include "kernels/cpu.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>

static bool runs(uint32_t needed) { return cpu_has(cpu_features(), needed); }

TEST(compute_kernels_match_their_reference)
{
    const struct compute_kernel *kernel;
    for (size_t i = 0; (kernel = kernel_compute_at(i)); i++) {
        for (int pace = -1; runs(kernel->features) && pace < KERNEL_PACE_COUNT; pace++)
            for (uint64_t steps = 0; steps < 40; steps = 3 * steps + 1)
                if (!check_compute(kernel, steps, pace < 0 ? 0 : kernel_pace_links[pace]))
                    fail_msg("%s %s %s", op_names[kernel->op], isa_names[kernel->isa],
                             precision_names[kernel->precision]);
        /* The tests of the disassembly and of dispatch read these lines. */
        printf("kernel %s %s %s bits=%d instructions=%d flops=%d per_add=%d ran=%d\n",
               op_names[kernel->op], isa_names[kernel->isa], precision_names[kernel->precision],
               kernel->vector_bits, kernel->instructions_per_step, kernel->flops_per_step,
               kernel->chains_per_add, runs(kernel->features));
    }
}

TEST(operands_stay_normal_far_past_the_length_of_a_sample)
{
    const struct compute_kernel *kernel;
    for (size_t i = 0; (kernel = kernel_compute_at(i)); i++) {
        struct registers in, out = {};
        if (!runs(kernel->features))
            continue;
        check_seed(kernel, &in);
        assert_false(check_live(kernel, &out));
        kernel->run(&(struct compute_args){ &in, &out, getenv("EMULATED") ? 1000 : 1000000, 0 });
        assert_true(check_live(kernel, &out));
    }
}

enum { GUARD = 256, MARK = 0x5a };

/* Cuts `count` elements into slices that start on cache lines, and checks each between guards. */
static void check_slices(const struct memory_kernel *kernel, struct memory_args args, size_t count,
                         size_t slices)
{
    const size_t element = (size_t)precision_bits[kernel->precision] / 8,
                 line = KERNEL_LINE_BYTES / element;
    const size_t bytes = (count * element / KERNEL_LINE_BYTES + 1) * KERNEL_LINE_BYTES + 2 * GUARD;
    unsigned char *memory = aligned_alloc(KERNEL_LINE_BYTES, 3 * bytes);

    for (size_t slice = 0; slice < slices; slice++) {
        const size_t first = count * slice / slices / line * line;
        const size_t end = slice + 1 == slices ? count : count * (slice + 1) / slices / line * line;
        memset(memory, MARK, 3 * bytes);
        for (size_t array = 0; array < 3; array++)
            args.array[array] = memory + array * bytes + GUARD + first * element;
        args.count = end - first;
        if (!check_memory(kernel, &args))
            fail_msg("%s %s, %zu elements, %d streams", pattern_names[kernel->pattern],
                     isa_names[kernel->isa], args.count, args.streams);
        for (int array = 0; array < pattern_costs[kernel->pattern].arrays; array++)
            memset(args.array[array], MARK, args.count * element);
        assert_true(memory[0] == MARK && memcmp(memory, memory + 1, 3 * bytes - 1) == 0);
    }
    free(memory);
}

TEST(memory_kernels_match_their_reference_at_odd_sizes_and_in_slices)
{
    static const size_t cases[][2] = { { 0, 1 },    { 1, 1 },    { 257, 1 }, { 2048, 1 },
                                       { 3001, 3 }, { 4099, 5 }, { 5003, 7 } };
    const struct memory_kernel *kernel;
    for (size_t i = 0; (kernel = kernel_memory_at(i)); i++)
        for (int streams = 1; runs(kernel->features) && streams <= KERNEL_MAX_STREAMS; streams *= 2)
            for (int streamed = 0; streamed <= kernel->has_nontemporal; streamed++)
                for (size_t c = 0; c < sizeof cases / sizeof cases[0]; c++)
                    check_slices(
                        kernel, (struct memory_args){ .streams = streams, .nontemporal = streamed },
                        cases[c][0], cases[c][1]);
}

static const struct compute_kernel *sound_compute;
static const struct memory_kernel *sound_memory;

static void skip_a_step(const struct compute_args *args)
{
    sound_compute->run(&(struct compute_args){ args->in, args->out, args->steps - 1, args->links });
}

static void skip_a_chain(const struct compute_args *args)
{
    sound_compute->run(args);
    memcpy(args->out->chain[1], args->in->chain[1], KERNEL_VECTOR_BYTES);
}

static void skip_an_element(const struct memory_args *args)
{
    struct memory_args fewer = *args;
    fewer.count--;
    sound_memory->run(&fewer);
}

TEST(a_kernel_broken_on_purpose_fails_validation)
{
    static alignas(KERNEL_LINE_BYTES) double arrays[3][1024];
    for (size_t i = 0; (sound_compute = kernel_compute_at(i)); i++) {
        struct compute_kernel broken = *sound_compute;
        if (!runs(broken.features))
            continue;
        broken.run = skip_a_step;
        assert_false(check_compute(&broken, 3, 0));
        broken.run = skip_a_chain;
        assert_false(check_compute(&broken, 3, 0));
    }
    for (size_t i = 0; (sound_memory = kernel_memory_at(i)); i++) {
        struct memory_kernel broken = *sound_memory;
        broken.run = skip_an_element;
        if (runs(broken.features))
            assert_false(check_memory(
                &broken, &(struct memory_args){ .array = { arrays[0], arrays[1], arrays[2] },
                                                .count = 1000,
                                                .streams = 1 }));
    }
}

TEST(the_mixed_kernel_matches_its_reference)
{
    const struct memory_kernel *kernel;
    for (size_t i = 0; (kernel = kernel_memory_at(i)); i++)
        for (int streams = 1;
             kernel->pattern == PATTERN_UPDATE && runs(kernel->features) && streams <= 4;
             streams *= 2)
            for (int fmas = 1; fmas <= 3; fmas++)
                check_slices(kernel, (struct memory_args){ .streams = streams, .fmas = fmas }, 3001,
                             3);
}

TEST(wide_registers_need_the_operating_system)
{
    const uint32_t avx_fma = 1U << 28 | 1U << 12, avx2_avx512 = 1U << 5 | 1U << 16;
    assert_int_equal(cpu_decode(&(struct cpuid_dump){
                         .leaf1_ecx = avx_fma, .leaf7_ebx = avx2_avx512, .xcr0 = 0x03 }),
                     0);
    assert_int_equal(cpu_decode(&(struct cpuid_dump){
                         .leaf1_ecx = avx_fma, .leaf7_ebx = avx2_avx512, .xcr0 = 0x07 }),
                     CPU_AVX | CPU_FMA | CPU_AVX2);
    assert_true(cpu_decode(&(struct cpuid_dump){
                    .leaf1_ecx = avx_fma, .leaf7_ebx = avx2_avx512, .xcr0 = 0xe7 }) &
                CPU_AVX512);
}

TEST(tiles_need_the_operating_system_too)
{
    /* Sapphire Rapids, and the bit that Granite Rapids adds. */
    struct cpuid_dump dump = { .leaf1_ecx = 0x7ffefbff,
                               .leaf7_ebx = 0xf3bfbffb,
                               .leaf7_edx = 0xffdd4430,
                               .leaf7_1_eax = 0x1c30,
                               .xcr0 = 0x602e7 };
    assert_int_equal(cpu_decode(&dump) & CPU_AMX, CPU_AMX_INT8 | CPU_AMX_BF16);
    dump.leaf7_1_eax |= 1U << 21;
    assert_int_equal(cpu_decode(&dump) & CPU_AMX, CPU_AMX);
    dump.xcr0 = 0x2e7;
    assert_int_equal(cpu_decode(&dump) & CPU_AMX, 0);
}

TEST(the_roof_is_the_widest_fma_or_else_multiply_beside_add)
{
#ifdef __x86_64__
    assert_int_equal(kernel_roof(FP64, 0)->op, OP_MUL_ADD);
    assert_int_equal(kernel_roof(FP64, CPU_AVX)->isa, ISA_AVX);
    assert_int_equal(kernel_roof(FP32, CPU_AVX | CPU_FMA)->vector_bits, 128);
    assert_int_equal(kernel_roof(FP32, CPU_AVX | CPU_FMA | CPU_AVX2)->isa, ISA_AVX2);
    assert_int_equal(kernel_roof(INT8, ~0U)->isa, ISA_AMX);
    assert_int_equal(kernel_roof(INT8, ~(uint32_t)CPU_AMX)->op, OP_DOT);
    assert_int_equal(kernel_roof_among(INT8, ~0U, 1U << ISA_AVX2, 0)->isa, ISA_AVX2);
#else
    assert_int_equal(kernel_roof(BF16, CPU_NEON_BF16)->op, OP_MATRIX);
    assert_int_equal(kernel_roof(FP64, 0)->isa, ISA_NEON);
#endif
}

RUN_TESTS(CASE(compute_kernels_match_their_reference),
          CASE(operands_stay_normal_far_past_the_length_of_a_sample),
          CASE(memory_kernels_match_their_reference_at_odd_sizes_and_in_slices),
          CASE(a_kernel_broken_on_purpose_fails_validation),
          CASE(the_mixed_kernel_matches_its_reference),
          CASE(wide_registers_need_the_operating_system), CASE(tiles_need_the_operating_system_too),
          CASE(the_roof_is_the_widest_fma_or_else_multiply_beside_add))
