#include "machine/cpu_times.h"

#include "machine/sysfile.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct cpu_times parse_times(char *text)
{
    enum { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL, COLUMNS };
    const double tick = 1 / (double)sysconf(_SC_CLK_TCK);
    double seconds[COLUMNS];

    for (int column = 0; column < COLUMNS; column++)
        seconds[column] = tick * (double)strtoull(text, &text, 10);
    return (struct cpu_times){ seconds[USER] + seconds[NICE] + seconds[SYSTEM] + seconds[IRQ] +
                                   seconds[SOFTIRQ],
                               seconds[IDLE] + seconds[IOWAIT], seconds[STEAL] };
}

struct system_times cpu_times_read(const char *root)
{
    g_autofree char *text = sysfile_text(root, "proc/stat");
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", 0);
    struct system_times times = {};

    for (char **line = lines; *line && g_str_has_prefix(*line, "cpu"); line++) {
        char *rest = *line + strlen("cpu");
        if (!g_ascii_isdigit(*rest)) {
            times.all = parse_times(rest);
            continue;
        }
        const size_t number = strtoul(rest, &rest, 10);
        while (times.by_number.count <= number)
            LIST_ADD(times.by_number);
        times.by_number.items[number] = parse_times(rest);
        times.cpus++;
    }
    return times;
}
