#include "machine/sysfile.h"

#include <glib.h>
#include <math.h>
#include <string.h>

char *sysfile_text(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    char *text;
    return g_file_get_contents(path, &text, nullptr, nullptr) ? g_strstrip(text) : nullptr;
}

double sysfile_number(const char *folder, const char *name, const char *key)
{
    g_autofree char *text = sysfile_text(folder, name);
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (g_str_has_prefix(line, key)) {
            char *end;
            const double value = g_ascii_strtod(line + strlen(key), &end);
            return end > line + strlen(key) ? value : NAN;
        }
    }
    return NAN;
}
