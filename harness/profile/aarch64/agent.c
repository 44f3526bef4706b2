/* The agent's AArch64 side. Programs are sampled here, but roofline orders no copies yet, and a
 * thread has no register for its block. */
#include "profile/agent/cpu.h"

long cpu_system_call(long number, long a, long b, long c, long d, long e, long f)
{
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b,
                     x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e,
                     x5 __asm__("x5") = f;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
}

uint64_t *cpu_instruction_pointer(const ucontext_t *context)
{
    return (uint64_t *)&context->uc_mcontext.pc;
}

uint64_t *cpu_stack_pointer(const ucontext_t *context)
{
    return (uint64_t *)&context->uc_mcontext.sp;
}

uint64_t *cpu_register(const ucontext_t *context, int number)
{
    return (uint64_t *)&context->uc_mcontext.regs[number];
}

bool cpu_follows_system_call(uint64_t address)
{
    static const uint32_t SVC_0 = 0xd4000001;
    return address % 4096 >= 4 && ((const uint32_t *)address)[-1] == SVC_0;
}

void cpu_use_block(struct thread_block *) {}

struct thread_block *cpu_block(void) { return nullptr; }

/* Only a copy would lead to these. */

int cpu_encode_patch(enum patch_kind, uint64_t, uint64_t, uint8_t *) { __builtin_trap(); }

void cpu_write_code(char *, const uint8_t *, int) { __builtin_trap(); }

void cpu_apply_fixup(char *, int64_t) { __builtin_trap(); }

void cpu_link_tracing(char *) { __builtin_trap(); }
