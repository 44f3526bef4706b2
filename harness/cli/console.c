#include "cli/console.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;
static bool progress_shown;

static void interrupt(int number) { interrupted = number; }

static bool is_terminal(int descriptor)
{
    return isatty(descriptor) && !text_equal(g_getenv("TERM"), "dumb");
}

static void show_progress(const char *what, double fraction)
{
    static const char full[] = "##############################";
    const int width = sizeof full - 1;
    fprintf(stderr, "\r[%-*.*s] %3.0f%% %.40s\033[K", width, (int)(fraction * width), full,
            100 * fraction, what);
    progress_shown = true;
}

void console_clear_progress(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

const struct control *console_control(void)
{
    static struct control control = { .interrupted = &interrupted };
    const struct sigaction action = { .sa_handler = interrupt, .sa_flags = SA_RESTART };
    struct sigaction hangup;

    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    if (sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* nohup */
        sigaction(SIGHUP, &action, nullptr);
    control.progress = is_terminal(STDERR_FILENO) ? show_progress : nullptr;
    return &control;
}

void console_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    console_clear_progress();
    fprintf(stderr, "%s\n", text_of(text));
}

bool console_write(const char *text, struct error *err)
{
    console_clear_progress();
    /* A reader such as head may stop early, and that is no failure. */
    return (fputs(text, stdout) != EOF && fflush(stdout) == 0) || errno == EPIPE ||
           BAD_INPUT(err, "cannot write to standard output: %s", g_strerror(errno));
}

bool console_print(const struct document *document, struct error *err)
{
    const char *no_colour = g_getenv("NO_COLOR");
    g_autoptr(GString) text =
        document_text(document, is_terminal(STDOUT_FILENO) && !(no_colour && *no_colour));
    return console_write(text->str, err);
}
