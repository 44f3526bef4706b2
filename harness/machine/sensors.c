#include "machine/sensors.h"

#include "machine/sysfile.h"
#include "model/text.h"

#include <glob.h>
#include <math.h>

static text_list folders_named(const char *root, const char *pattern, const char *name_pattern)
{
    g_autofree char *path = g_build_filename(root, pattern, nullptr);
    text_list folders = {};
    glob_t found = {};

    glob(path, 0, nullptr, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        g_autofree char *name = sysfile_text(found.gl_pathv[i], "name");
        if (name && g_regex_match_simple(name_pattern, text_of(name), 0, 0))
            *LIST_ADD(folders) = text_of(found.gl_pathv[i]);
    }
    globfree(&found);
    return folders;
}

struct sensors sensors_open(const char *root)
{
    /* The first input of each of these drivers is the package. */
    struct sensors sensors = { .thermometers =
                                   folders_named(root, "sys/class/hwmon/*",
                                                 "^(coretemp|k10temp|zenpower|cpu_thermal)$") };
    const text_list packages = folders_named(root, "sys/class/powercap/intel-rapl:*", "^package");

    EACH (folder, packages)
        *LIST_ADD(sensors.packages) =
            (struct energy_counter){ *folder,
                                     sysfile_number(*folder, "max_energy_range_uj", "") / 1e6, 0 };
    g_free(packages.items);
    sensors_joules(&sensors);
    return sensors;
}

double sensors_celsius(const struct sensors *sensors)
{
    double hottest = 0;
    EACH (folder, sensors->thermometers)
        hottest = fmax(hottest, sysfile_number(*folder, "temp1_input", "") / 1e3);
    return hottest;
}

double sensors_joules(struct sensors *sensors)
{
    double total = 0;
    EACH (package, sensors->packages) {
        const double now = sysfile_number(package->folder, "energy_uj", "") / 1e6;
        total +=
            now - package->last_joules + (now < package->last_joules ? package->range_joules : 0);
        package->last_joules = now;
    }
    return fmax(total, 0); /* NaN if a package is unreadable */
}

void sensors_close(struct sensors *sensors)
{
    g_free(sensors->thermometers.items);
    g_free(sensors->packages.items);
}
