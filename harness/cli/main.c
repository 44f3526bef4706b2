#include "cli/commands.h"
#include "cli/console.h"
#include "cli/manual.h"
#include "cli/startup.h"

#include <locale.h>
#include <string.h>

const struct command *const commands[] = { &command_measure, &command_peak,     &command_machine,
                                           &command_verify,  &command_clock,    &command_sweep,
                                           &command_profile, &command_estimate, &command_plot,
                                           &command_show,    &command_compare,  nullptr };

static bool print_help(struct error *err)
{
    g_autoptr(GString) text =
        g_string_new("roofline measures what a CPU can really do, and draws its roofline.\n\n"
                     "Usage: roofline [COMMAND] [OPTION...]\n\n");
    for (const struct command *const *command = commands; *command; command++)
        g_string_append_printf(text, "  %-9s %s\n", (*command)->name, (*command)->summary);
    g_string_append(
        text, "\nWithout a command it measures. 'roofline COMMAND --help' lists the options.\n"
              "Exit status: " EXIT_STATUSES "\n");
    return console_write(text->str, err);
}

static bool dispatch(char **arguments, enum status *status, struct error *err)
{
    const char *first = arguments[0] && arguments[1] ? arguments[1] : "-";
    const bool named = first[0] != '-';
    const struct command *const *command = commands;
    struct options options;

    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
        return print_help(err);
    if (strcmp(first, "--version") == 0)
        return console_write("roofline " VERSION "\n", err);
    if (g_str_has_prefix(first, "--print="))
        return manual_print(strchr(first, '=') + 1, err);
    while (named && *command && strcmp((*command)->name, first) != 0)
        command++;
    if (!*command)
        return BAD_INPUT(err, "unknown command '%s'; see 'roofline --help'", first);
    const bool ok = options_parse(*command, arguments + named, &options, err) &&
                    (*command)->run(&options, status, err);
    options_free(&options);
    return ok;
}

static void carry_on(int) {}

int main(int, char **arguments, char **environment)
{
    enum status status = STATUS_DONE;
    struct error err;

    startup_finish(environment);
    setlocale(LC_CTYPE, "C.UTF-8"); /* Numbers keep their decimal point in every locale. */
    /* Writing then fails with a cause. A handler, unlike SIG_IGN, is not passed on to children. */
    sigaction(SIGPIPE, &(struct sigaction){ .sa_handler = carry_on }, nullptr);
    sigaction(SIGXFSZ, &(struct sigaction){ .sa_handler = carry_on }, nullptr);
    if (dispatch(arguments, &status, &err))
        return (int)status;
    console_say("roofline: %s", err.message);
    return (int)err.status;
}
