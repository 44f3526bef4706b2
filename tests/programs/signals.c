/* Takes signals in the middle of a counted loop, and checks what its handlers are shown.
 * Usage: signals faults|escapes|waits */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>

enum { PAGE = 4096, PAGES = 64, COUNT = PAGES * PAGE / sizeof(double), ROUNDS = 2000 };

static double *values;
static sigjmp_buf escape;
static volatile sig_atomic_t handled, misplaced;
extern const char __executable_start[], etext[];

/* The condition makes it need a counter besides its induction register. */
__attribute__((noinline)) double sum_up(const volatile double *array, long count)
{
    double sum = 0;
    for (long i = 0; i < count; i++)
        if (array[i] >= 0)
            sum += array[i];
    return sum;
}

static void check_place(const ucontext_t *context)
{
#ifdef __x86_64__
    const char *address = (const char *)context->uc_mcontext.gregs[REG_RIP];
    misplaced += address < __executable_start || address >= etext;
#endif
    handled++;
}

static void open_page(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    check_place(context);
    mprotect(values, PAGES * PAGE, PROT_READ);
}

static void jump_out(int number, siginfo_t *info, void *context)
{
    (void)info;
    check_place(context);
    siglongjmp(escape, number);
}

static void note(int number) { handled += number > 0; }

/* Stays for a while after the first signal, in case the same one comes again. */
static void wait_for_signals(void)
{
    signal(SIGINT, note);
    signal(SIGUSR1, note);
    FILE *started = fopen("started", "w");
    if (started)
        fclose(started);
    while (!handled)
        sum_up(values, COUNT);
    for (const clock_t end = clock() + CLOCKS_PER_SEC * 7 / 10; clock() < end;)
        sum_up(values, COUNT);
}

int main(int count, char **arguments)
{
    const char *what = count > 1 ? arguments[1] : "";
    struct sigaction action = { .sa_sigaction = *what == 'f' ? open_page : jump_out,
                                .sa_flags = SA_SIGINFO },
                     shown;

    values = mmap(NULL, PAGES * PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGSEGV, NULL, &shown);
    if (strcmp(what, "waits") == 0)
        wait_for_signals();
    for (volatile int round = 0; *what != 'w' && round < ROUNDS; round++) {
        mprotect(values + COUNT / 2, PAGE, PROT_NONE);
        if (!sigsetjmp(escape, 1))
            sum_up(values, COUNT);
    }
    printf("handled %d, misplaced %d\n", handled, misplaced);
    return shown.sa_sigaction != action.sa_sigaction;
}
