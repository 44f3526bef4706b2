/* Intel's Advanced Matrix Extensions: eight tile registers, each of 16 rows of 64 bytes.
 *
 * These are written in assembly because GCC's intrinsic for a load does not tell the compiler that
 * it reads memory, and because tests/amx_emulation.c expects every address in the same registers.
 */
#include "../kernel.h"

static inline void tiles_configure(void)
{
    static const struct {
        alignas(64) uint8_t palette;
        uint8_t start_row, reserved[14];
        uint16_t row_bytes[16];
        uint8_t rows[16];
    } whole_tiles = { .palette = 1,
                      .row_bytes = { 64, 64, 64, 64, 64, 64, 64, 64 },
                      .rows = { 16, 16, 16, 16, 16, 16, 16, 16 } };
    __asm__ volatile("ldtilecfg (%0)" : : "a"(&whole_tiles) : "memory");
}

/* Without this, the kernel would save 8 KiB more at every switch of threads. */
static inline void tiles_release(void) { __asm__ volatile("tilerelease" :::); }

/* A tile's number is a part of the instruction, so these are macros. The rows lie at %rax, %rcx
 * bytes apart. */
#define TILE_MOVE(instruction, tile, memory)                                      \
    __asm__ volatile(instruction                                                  \
                     :                                                            \
                     : "i"(tile), "a"(memory), "c"((uint64_t)KERNEL_VECTOR_BYTES) \
                     : "memory")
#define TILE_LOAD(tile, from) TILE_MOVE("tileloadd (%1,%2), %%tmm%c0", tile, from)
#define TILE_STORE(tile, to) TILE_MOVE("tilestored %%tmm%c0, (%1,%2)", tile, to)

/* sum += left x right. */
#define TILE_PRODUCT(mnemonic, sum, left, right) \
    __asm__ volatile(mnemonic " %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "i"(sum), "i"(left), "i"(right))
#define TILE_INT8(sum, left, right) TILE_PRODUCT("tdpbssd", sum, left, right)
#define TILE_BF16(sum, left, right) TILE_PRODUCT("tdpbf16ps", sum, left, right)
#define TILE_FP16(sum, left, right) TILE_PRODUCT("tdpfp16ps", sum, left, right)
