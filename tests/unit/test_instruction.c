#include "profile/isa.h"
#include "unit.h"

#define COSTS(code, expected_flops, expected_loaded, expected_stored)                       \
    do {                                                                                    \
        struct instruction decoded;                                                         \
        assert_true(                                                                        \
            isa_decode((const unsigned char *)(code), sizeof(code) - 1, 0x1000, &decoded)); \
        assert_int_equal(decoded.length, sizeof(code) - 1);                                 \
        assert_int_equal(decoded.flops, expected_flops);                                    \
        assert_int_equal(decoded.loaded, expected_loaded);                                  \
        assert_int_equal(decoded.stored, expected_stored);                                  \
    } while (0)

TEST(arithmetic_counts_its_lanes)
{
    COSTS("\xc5\xf3\x58\xc2", 1, 0, 0);          /* vaddsd */
    COSTS("\xc4\xe2\xf1\xb9\x00", 2, 8, 0);      /* vfmadd231sd, from memory */
    COSTS("\x0f\x59\xc1", 4, 0, 0);              /* mulps */
    COSTS("\xc5\xfd\x51\xc1", 4, 0, 0);          /* vsqrtpd ymm */
    COSTS("\x62\xf2\x75\x49\xb8\xc2", 32, 0, 0); /* vfmadd231ps zmm, masked */
    COSTS("\x62\xf1\xf5\x58\x58\x00", 8, 8, 0);  /* vaddpd zmm, one element broadcast */
    COSTS("\x62\xf2\x76\x48\x52\xc2", 64, 0, 0); /* vdpbf16ps zmm */
    COSTS("\xdc\x08", 1, 8, 0);                  /* fmul qword */
    COSTS("\xc5\xf4\x57\xc2", 0, 0, 0);          /* vxorps */
    COSTS("\x66\x0f\x2f\xc1", 0, 0, 0);          /* comisd */
    COSTS("\x66\x0f\x38\x39\xc1", 0, 0, 0);      /* pminsd, an integer minimum */
}

TEST(each_jump_of_a_linkage_table_has_one_target)
{
    enum { JUMPS = 500, JUMP_BYTES = 6, CODE = 0x1000, POINTERS = 0x4000 };
    unsigned char code[JUMPS * JUMP_BYTES];
    uint64_t pointers[JUMPS];

    for (size_t i = 0; i < JUMPS; i++) {
        pointers[i] = CODE + (i + 1) % JUMPS * JUMP_BYTES;
        const int32_t distance = (int32_t)(POINTERS + 8 * i - CODE - (i + 1) * JUMP_BYTES);
        code[i * JUMP_BYTES] = 0xff; /* jmp [rip + distance] */
        code[i * JUMP_BYTES + 1] = 0x25;
        memcpy(&code[i * JUMP_BYTES + 2], &distance, sizeof distance);
    }
    struct segment segments[] = {
        { { CODE, CODE + sizeof code }, code, 0, true },
        { { POINTERS, POINTERS + sizeof pointers }, (unsigned char *)pointers, 0, false }
    };
    const struct function function = { .span = segments[0].span };
    struct routine *routine =
        routine_read(&(struct image){ .segments = { segments, 2 } }, &function);

    assert_int_equal(routine->instructions.count, JUMPS);
    assert_int_equal(routine->table_targets.count, JUMPS);
    routine_free(routine);
}

TEST(bytes_are_those_that_really_move)
{
    COSTS("\x48\x01\x08", 0, 8, 8);                  /* add [rax], rcx */
    COSTS("\x50", 0, 0, 8);                          /* push */
    COSTS("\x48\x8d\x04\x08", 0, 0, 0);              /* lea */
    COSTS("\x0f\x1f\x40\x00", 0, 0, 0);              /* a long nop */
    COSTS("\x0f\x18\x08", 0, 0, 0);                  /* prefetcht0 */
    COSTS("\xc4\xe2\xed\x92\x04\xc8", 0, 32, 0);     /* vgatherdpd ymm */
    COSTS("\xc4\xe2\x6d\x93\x04\x88", 0, 16, 0);     /* vgatherqps xmm, ymm */
    COSTS("\x62\xf2\x7d\x49\xa2\x04\x88", 0, 0, 64); /* vscatterdps zmm */
}

TEST(arithmetic_without_a_rule_is_not_taken_for_zero)
{
    struct instruction decoded;
    assert_true(
        isa_decode((const unsigned char *)"\xc4\xe2\x6a\x5c\xc1", 5, 0, &decoded)); /* tdpbf16ps */
    assert_true(decoded.has_no_rule);
}

RUN_TESTS(CASE(arithmetic_counts_its_lanes), CASE(bytes_are_those_that_really_move),
          CASE(each_jump_of_a_linkage_table_has_one_target),
          CASE(arithmetic_without_a_rule_is_not_taken_for_zero))
