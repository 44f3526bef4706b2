/* Does some work, then whatever its argument names. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static volatile double value = 1;
static volatile sig_atomic_t handled;

static void work(long steps)
{
    for (long i = 0; i < steps; i++)
        value = value * 0.5 + 1;
}

static void handle(int number) { handled = number; }

static void run_made_code(void)
{
    /* mov ecx, 0x40000000; dec ecx; jnz back; ret */
    static const unsigned char code[] = { 0xb9, 0, 0, 0, 0x40, 0xff, 0xc9, 0x75, 0xfc, 0xc3 };
    void *page =
        /* NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): a JIT compiler does this. */
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ((void (*)(void))memcpy(page, code, sizeof code))();
}

int main(int count, char **arguments)
{
    const char *what = count > 1 ? arguments[1] : "";
    sigset_t all;

    sigfillset(&all);
    if (strcmp(what, "blocks") == 0)
        sigprocmask(SIG_BLOCK, &all, NULL);
    for (int number = 1;
         number <= SIGRTMAX && (strcmp(what, "handles") == 0 || strcmp(what, "resets") == 0);
         number++)
        signal(number, *what == 'h' ? handle : SIG_DFL);
#ifdef SYS_arch_prctl
    if (strcmp(what, "gs") == 0)
        syscall(SYS_arch_prctl, 0x1001 /* ARCH_SET_GS */, &all);
#endif
    static char stack[2048];
    if (strcmp(what, "small stack") == 0)
        sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
    work(strcmp(what, "brief") == 0 ? 1000 : 60000000);
    if (strcmp(what, "jit") == 0)
        run_made_code();
    if (strcmp(what, "crashes") == 0)
        raise(SIGSEGV);
    printf("slept %d, handled %d\n", usleep(20000), handled);
    return strcmp(what, "fails") == 0 ? 7 : 0;
}
