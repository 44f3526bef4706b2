/* The agent's x86-64 side. Copies reach their thread's block through %gs, which Linux leaves free.
 */
#include "profile/agent/agent.h"

#include <asm/prctl.h>
#include <stdarg.h>
#include <unistd.h>

long cpu_system_call(long number, long a, long b, long c, long d, long e, long f)
{
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

uint64_t *cpu_instruction_pointer(const ucontext_t *context)
{
    return (uint64_t *)&context->uc_mcontext.gregs[REG_RIP];
}

uint64_t *cpu_stack_pointer(const ucontext_t *context)
{
    return (uint64_t *)&context->uc_mcontext.gregs[REG_RSP];
}

uint64_t *cpu_register(const ucontext_t *context, int number)
{
    static const int order[REGISTER_COUNT] = { REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                               REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                               REG_R12, REG_R13, REG_R14, REG_R15 };
    return (uint64_t *)&context->uc_mcontext.gregs[order[number]];
}

bool cpu_follows_system_call(uint64_t address)
{
    const unsigned char *next = (const unsigned char *)address;
    return address % 4096 >= 2 && next[-2] == 0x0f && next[-1] == 0x05;
}

void cpu_use_block(struct thread_block *block) { SYSTEM_CALL(arch_prctl, ARCH_SET_GS, block); }

struct thread_block *cpu_block(void)
{
    struct thread_block *block = nullptr;
    SYSTEM_CALL(arch_prctl, ARCH_GET_GS, &block);
    return block;
}

/* A program that sets %gs gets it, once nothing of ours uses it. */
EXPORT long syscall(long sysno, ...)
{
    long values[6];
    va_list arguments;
    va_start(arguments, sysno);
    for (int i = 0; i < 6; i++)
        /* The analyzer does not know the form that va_start takes in C23. */
        values[i] = va_arg(arguments, long); /* NOLINT(clang-analyzer-security.VAList) */
    va_end(arguments);
    if (sysno == SYS_arch_prctl && (int)values[0] == ARCH_SET_GS)
        copies_give_up();
    return NEXT(syscall)(sysno, values[0], values[1], values[2], values[3], values[4], values[5]);
}

EXPORT int arch_prctl(int code, unsigned long address);
EXPORT int arch_prctl(int code, unsigned long address)
{
    return (int)syscall(SYS_arch_prctl, code, address);
}

int cpu_encode_patch(enum patch_kind kind, uint64_t at, uint64_t target, uint8_t *bytes)
{
    const int length = patch_bytes(kind);
    const uint64_t distance = target - (at + (uint64_t)length);
    bytes[0] = kind == PATCH_SHORT ? 0xeb : 0xe9;
    for (int i = 1; i < length; i++)
        bytes[i] = (uint8_t)(distance >> 8 * (i - 1));
    return length;
}

void cpu_write_code(char *at, const uint8_t *bytes, int count)
{
    while (count > 0) {
        /* The eight bytes from here on, or else the last eight of the line. */
        const int to_line_end = CACHE_LINE_BYTES - (int)((uintptr_t)at % CACHE_LINE_BYTES),
                  skipped = to_line_end < 8 ? 8 - to_line_end : 0,
                  taken = count < to_line_end ? count : to_line_end;
        union {
            uint64_t whole;
            uint8_t bytes[8];
        } word;
        for (int i = 0; i < 8; i++)
            word.bytes[i] =
                i >= skipped && i < skipped + taken ? bytes[i - skipped] : (uint8_t)at[i - skipped];
        __asm__ volatile("xchg %0, (%1)" : "+r"(word.whole) : "r"(at - skipped) : "memory");
        at += taken;
        bytes += taken;
        count -= taken;
    }
}

void cpu_apply_fixup(char *at, int64_t amount)
{
    __asm__ volatile("addl %0, (%1)" : : "r"((uint32_t)amount), "r"(at) : "memory", "cc");
}

/* Calls tracing_next_chunk from the middle of a function, keeping all but %rax and %rcx. The agent
 * is built without AVX, so the upper parts of the vector registers stay as they are. */
void enter_from_copy(void);
__asm__(".pushsection .text\n"
        ".hidden enter_from_copy\n"
        ".globl enter_from_copy\n"
        "enter_from_copy:\n"
        "    pushfq\n"
        "    .irp name, rbp, rdx, rsi, rdi, r8, r9, r10, r11\n"
        "    push %\\name\n"
        "    .endr\n"
        "    mov %rsp, %rbp\n"
        "    sub $512, %rsp\n"
        "    and $-16, %rsp\n"
        "    fxsave64 (%rsp)\n"
        "    cld\n"
        "    call tracing_next_chunk\n"
        "    fxrstor64 (%rsp)\n"
        "    mov %rbp, %rsp\n"
        "    .irp name, r11, r10, r9, r8, rdi, rsi, rdx, rbp\n"
        "    pop %\\name\n"
        "    .endr\n"
        "    popfq\n"
        "    ret\n"
        ".popsection\n");

/* A tracing copy begins with room for this address. */
void cpu_link_tracing(char *code) { *(void (**)(void))code = enter_from_copy; }
