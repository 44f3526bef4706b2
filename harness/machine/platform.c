#include "machine/platform.h"

#include "machine/sysfile.h"
#include "model/text.h"

#include <stdio.h>
#include <string.h>

/* The contents of the firmware's files with these names, joined by spaces. */
static const char *firmware_words(const char *root, const char *const *names)
{
    const char *words = nullptr;
    for (; *names; names++) {
        g_autofree char *text = sysfile_text(root, text_format("sys/class/dmi/id/%s", *names));
        if (text && *text)
            words = text_append(words, " ", text);
    }
    return words;
}

/* Only the first processor's lines are read, because Linux takes a while over each. */
static const char *microcode(const char *root)
{
    g_autofree char *path = g_build_filename(root, "proc/cpuinfo", nullptr);
    FILE *file = fopen(path, "re");
    const char *revision = nullptr;
    char line[256];

    if (!file)
        return nullptr;
    while (!revision && fgets(line, sizeof line, file) && *line != '\n')
        if (g_str_has_prefix(line, "microcode") && strchr(line, ':'))
            revision = text_of(g_strstrip(strchr(line, ':') + 1));
    fclose(file);
    return revision;
}

void platform_describe(const char *root, struct machine *machine)
{
    static const char *const model[] = { "sys_vendor", "product_name", nullptr };
    static const char *const bios[] = { "bios_vendor", "bios_version", "bios_date", nullptr };
    const double kibibytes = sysfile_number(root, "proc/meminfo", "MemTotal:");

    machine->model = firmware_words(root, model);
    machine->bios = firmware_words(root, bios);
    machine->microcode = microcode(root);
    if (kibibytes > 0)
        machine->memory_bytes = (size_t)kibibytes * 1024;
}
