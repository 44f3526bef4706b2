#include "cli/manual.h"

#include "model/text.h"

#include "cli/commands.h"
#include "cli/console.h"

static const char *replaced(const char *text, const char *from, const char *to)
{
    g_autoptr(GString) copy = g_string_new(text);
    text_replace(copy, from, to);
    return text_of(copy->str);
}

static const char *roff(const char *text) { return replaced(text, "-", "\\-"); }

static void write_man(GString *out)
{
    g_string_append(
        out, ".TH ROOFLINE 1 \"\" \"roofline " VERSION
             "\"\n.SH NAME\nroofline \\- measure what a CPU can really do, and draw its roofline\n"
             ".SH SYNOPSIS\n.B roofline\n[COMMAND] [OPTION...]\n.SH DESCRIPTION\nWithout a "
             "command, it measures. It needs no privileges and no counters.\n"
             "A RESULT is a result file, or the folder that holds a result.json.\n.SH COMMANDS\n");
    for (const struct command *const *command = commands; *command; command++) {
        g_string_append_printf(out, ".SS %s %s\n%s.\n.PP\n.EX\n%s\n.EE\n", (*command)->name,
                               roff((*command)->operands ? (*command)->operands : ""),
                               roff((*command)->summary), roff((*command)->example));
        for (const enum option *id = (*command)->accepted; *id; id++) {
            const struct option_info *info = &option_table[*id];
            g_string_append_printf(
                out, ".TP\n\\fB%s%s\\fR %s\n\\&%s.\n",
                info->letter ? text_format("\\-%c, ", info->letter) : "", roff(option_name(*id)),
                roff(info->argument ? info->argument : ""), roff(option_help(*command, *id)));
        }
    }
    g_string_append(out, ".SH EXIT STATUS\n" EXIT_STATUSES
                         "\n.SH SEE ALSO\nThe manual in share/doc/roofline.\n");
}

static void write_bash(GString *out)
{
    const char *names = nullptr;
    g_string_append(out, "_roofline() {\n    local word=${COMP_WORDS[COMP_CWORD]} words\n    case "
                         "${COMP_WORDS[1]} in\n");
    for (const struct command *const *command = commands; *command; command++) {
        names = text_append(names, " ", (*command)->name);
        g_string_append_printf(out, "    %s%s) words='--help", (*command)->name,
                               command == commands ? " | -*" : "");
        for (const enum option *id = (*command)->accepted; *id; id++)
            g_string_append_printf(out, " %s", option_name(*id));
        g_string_append(out, "' ;;\n");
    }
    g_string_append_printf(out,
                           "    esac\n    if [[ $word != -* ]]; then\n        ((COMP_CWORD == 1)) "
                           "|| return 0\n        words='%s'\n    fi\n"
                           "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- "
                           "\"$word\")\n}\ncomplete -o default -F _roofline roofline\n",
                           names);
}

static void write_zsh(GString *out)
{
    g_string_append(out, "#compdef roofline\nif ((CURRENT == 2)) && [[ $words[2] != -* ]]; then\n  "
                         "  local -a names=(\n");
    for (const struct command *const *command = commands; *command; command++)
        g_string_append_printf(out, "        \"%s:%s\"\n", (*command)->name, (*command)->summary);
    g_string_append(out, "    )\n    _describe command names\n    return\nfi\ncase $words[2] in\n");
    for (const struct command *const *command = commands; *command; command++) {
        g_string_append_printf(out, "%s%s) _arguments", (*command)->name,
                               command == commands ? " | -*" : "");
        for (const enum option *id = (*command)->accepted; *id; id++)
            g_string_append_printf(out, " \\\n    \"%s[%s]%s\"", option_name(*id),
                                   option_help(*command, *id),
                                   option_table[*id].argument ? ":value:_files" : "");
        g_string_append(out, " '*:file:_files' ;;\n");
    }
    g_string_append(out, "esac\n");
}

bool manual_print(const char *kind, struct error *err)
{
    static void (*const writers[])(GString *) = { write_man, write_bash, write_zsh };
    const int index = text_index((const char *const[]){ "man", "bash", "zsh", nullptr }, kind);
    g_autoptr(GString) out = g_string_new(nullptr);

    if (index < 0)
        return BAD_INPUT(err, "--print: '%s' is not man, bash or zsh", kind);
    writers[index](out);
    return console_write(out->str, err);
}
