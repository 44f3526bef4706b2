#include "machine/allowance.h"

#include "machine/sysfile.h"
#include "model/text.h"

#include <glib.h>
#include <math.h>
#include <string.h>
#include <sys/resource.h>

/* The folders of this process's cgroup and of its ancestors, for v1 and v2 alike. Inside a
 * container only the top one may exist, and is then the container's own. */
static GPtrArray *cgroup_folders(const char *root, const char *controller)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = sysfile_text(root, "proc/self/cgroup");
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", 0);

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, ":", 3);
        if (g_strv_length(parts) < 3)
            continue;
        g_auto(GStrv) controllers = g_strsplit(parts[1], ",", 0);
        if (*parts[1] && !g_strv_contains((const char *const *)controllers, controller))
            continue;
        if (strcmp(parts[2], "/") == 0)
            *parts[2] = '\0';
        for (char *end = strchr(parts[2], '\0'); end; end = strrchr(parts[2], '/')) {
            *end = '\0';
            g_ptr_array_add(folders,
                            g_build_filename(root, "sys/fs/cgroup", *parts[1] ? controller : "",
                                             parts[2], nullptr));
        }
    }
    return folders;
}

/* Comparing with NaN is false, so a limit that is absent or "max" changes nothing. */
static void tighten(struct memory_limit *limit, double bytes, const char *cause)
{
    if (bytes < limit->bytes)
        *limit = (struct memory_limit){ fmax(bytes, 0), cause };
}

static void tighten_by_cgroup(struct memory_limit *limit, const char *folder, const char *maximum,
                              const char *usage, const char *prefix)
{
    g_autofree char *inactive = g_strconcat(prefix, "inactive_file ", nullptr);
    g_autofree char *active = g_strconcat(prefix, "active_file ", nullptr);
    /* The page cache counts as used, but gives way. */
    const double cached = fmax(sysfile_number(folder, "memory.stat", inactive), 0) +
                          fmax(sysfile_number(folder, "memory.stat", active), 0);
    const double used = fmax(sysfile_number(folder, usage, "") - cached, 0);
    tighten(limit, sysfile_number(folder, maximum, "") - used, "the cgroup's memory limit");
}

static void tighten_by_rlimit(struct memory_limit *limit, const char *root, int resource,
                              const char *usage, const char *cause)
{
    struct rlimit rlimit;
    if (getrlimit(resource, &rlimit) == 0 && rlimit.rlim_cur != RLIM_INFINITY)
        tighten(limit,
                (double)rlimit.rlim_cur - 1024 * sysfile_number(root, "proc/self/status", usage),
                cause);
}

struct memory_limit allowance_memory(const char *root)
{
    g_autoptr(GPtrArray) folders = cgroup_folders(root, "memory");
    struct memory_limit limit = { INFINITY, "" };

    tighten(&limit, 1024 * sysfile_number(root, "proc/meminfo", "MemAvailable:"), "free memory");
    for (unsigned i = 0; i < folders->len; i++) {
        tighten_by_cgroup(&limit, folders->pdata[i], "memory.max", "memory.current", "");
        tighten_by_cgroup(&limit, folders->pdata[i], "memory.high", "memory.current", "");
        tighten_by_cgroup(&limit, folders->pdata[i], "memory.limit_in_bytes",
                          "memory.usage_in_bytes", "total_");
    }
    tighten_by_rlimit(&limit, root, RLIMIT_AS, "VmSize:", "ulimit -v");
    tighten_by_rlimit(&limit, root, RLIMIT_DATA, "VmData:", "ulimit -d");
    return limit;
}

struct memory_limit allowance_node_memory(const char *root, int node)
{
    /* A node has no MemAvailable, so add the page cache, which gives way, to what is free. */
    static const char *const parts[] = { "MemFree", "Inactive(file)", "Active(file)" };
    g_autofree char *name = g_strdup_printf("sys/devices/system/node/node%d/meminfo", node);
    struct memory_limit limit = allowance_memory(root);
    double kibibytes = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *key = g_strdup_printf("Node %d %s:", node, parts[i]);
        kibibytes += sysfile_number(root, name, key);
    }
    tighten(&limit, 1024 * kibibytes, text_format("free memory on NUMA node %d", node));
    return limit;
}

static double quota_of(const char *folder)
{
    g_autofree char *v2 = sysfile_text(folder, "cpu.max");
    char *period;
    if (!v2)
        return sysfile_number(folder, "cpu.cfs_quota_us", "") /
               sysfile_number(folder, "cpu.cfs_period_us", "");
    const double quota = g_ascii_strtod(v2, &period);
    return quota / g_ascii_strtod(period, nullptr);
}

double allowance_cpu_quota(const char *root)
{
    g_autoptr(GPtrArray) folders = cgroup_folders(root, "cpu");
    double tightest = 0;
    for (unsigned i = 0; i < folders->len; i++) {
        const double quota = quota_of(folders->pdata[i]);
        if (quota > 0 && (tightest == 0 || quota < tightest))
            tightest = quota;
    }
    return tightest;
}

double allowance_throttle_count(const char *root)
{
    g_autoptr(GPtrArray) folders = cgroup_folders(root, "cpu");
    double count = 0;
    for (unsigned i = 0; i < folders->len; i++)
        count += fmax(sysfile_number(folders->pdata[i], "cpu.stat", "nr_throttled "), 0);
    return count;
}
