#include "machine/firmware.h"

#include "machine/sysfile.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* Offsets in a Memory Device structure. */
enum {
    MEMORY_DEVICE = 17,
    ARRAY = 0x04,
    DATA_WIDTH = 0x0a,
    SIZE = 0x0c,
    LOCATOR = 0x10,
    BANK = 0x11,
    TYPE = 0x12,
    RATED_SPEED = 0x15,
    CONFIGURED_SPEED = 0x20,
    UNKNOWN = 0xffff
};

static unsigned word(const unsigned char *at) { return at[0] | (unsigned)at[1] << 8; }

/* Strings are numbered from 1, and an empty one ends them. */
static const char *string(const unsigned char *structure, int offset)
{
    const char *text = (const char *)structure + structure[1];
    for (int number = structure[offset]; number > 1 && *text; number--)
        text += strlen(text) + 1;
    return structure[offset] ? text : "";
}

/* "P0 CHANNEL A" from a bank or slot name such as "P0 CHANNEL A" or "Controller0-ChannelA-DIMM1".
 */
static char *channel_of(const unsigned char *structure)
{
    for (int offset = LOCATOR; offset <= BANK; offset++) {
        g_autofree char *name = g_ascii_strdown(string(structure, offset), -1);
        const char *end = strstr(name, "channel");
        if (!end)
            continue;
        end += strlen("channel");
        end += strspn(end, " _-");
        end += g_ascii_isdigit(*end) ? strspn(end, "0123456789") : *end != '\0';
        return g_strdup_printf("%u %.*s", word(structure + ARRAY), (int)(end - name), name);
    }
    return nullptr;
}

/* Before version 3.1, SMBIOS asked for megahertz here, and some firmware still gives the clock. */
static bool may_be_half_the_rate(const unsigned char *structure)
{
    enum { DDR3 = 0x18, DDR4 = 0x1a, DDR5 = 0x22 };
    const unsigned speed = word(structure + CONFIGURED_SPEED),
                   rated = word(structure + RATED_SPEED);
    /* The slowest transfer rate of each standard. */
    const unsigned slowest = structure[TYPE] == DDR5   ? 3200
                             : structure[TYPE] == DDR4 ? 1600
                             : structure[TYPE] == DDR3 ? 800
                                                       : 0;
    return speed < slowest || (rated != UNKNOWN && 2 * speed <= rated + 1);
}

bool firmware_parse_dram(const unsigned char *table, size_t size, struct dram *dram)
{
    g_autoptr(GHashTable) channels =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    double bits = 0, slowest = INFINITY;
    int modules = 0, unnamed = 0;

    for (size_t at = 0; at + 4 <= size && table[at + 1] >= 4 && at + table[at + 1] < size;) {
        const unsigned char *structure = table + at;
        const unsigned char *end =
            memmem(structure + structure[1], size - at - structure[1], "\0", 2);
        if (!end)
            return false;
        at = (size_t)(end - table) + 2;
        if (structure[0] != MEMORY_DEVICE || structure[1] < CONFIGURED_SPEED + 2 ||
            !word(structure + SIZE))
            continue;
        const unsigned width = word(structure + DATA_WIDTH),
                       speed = word(structure + CONFIGURED_SPEED);
        if (!width || width == UNKNOWN || !speed || speed == UNKNOWN ||
            may_be_half_the_rate(structure))
            return false;
        char *channel = channel_of(structure);
        modules++;
        unnamed += !channel;
        slowest = fmin(slowest, speed);
        if (!channel || g_hash_table_add(channels, channel))
            bits += width;
    }
    if (modules == 0 || (unnamed && modules > 1))
        return false;
    *dram = (struct dram){ bits / 64, slowest * 1e6, "the firmware's SMBIOS table" };
    return true;
}

bool firmware_read_dram(struct dram *dram)
{
    g_autofree char *table = nullptr;
    size_t size;
    return g_file_get_contents("/sys/firmware/dmi/tables/DMI", &table, &size, nullptr) &&
           firmware_parse_dram((const unsigned char *)table, size, dram);
}

static bool file_has(const char *root, const char *name, const char *part)
{
    g_autofree char *text = sysfile_text(root, name);
    return text && strstr(text, part);
}

bool firmware_is_virtual(const char *root)
{
    static const char *const files[] = { "sys/class/dmi/id/product_name",
                                         "sys/class/dmi/id/sys_vendor",
                                         "sys/class/dmi/id/bios_vendor" };
    static const char *const hypervisors[] = { "KVM",
                                               "QEMU",
                                               "VMware",
                                               "Xen",
                                               "Parallels",
                                               "VirtualBox",
                                               "BHYVE",
                                               "OpenStack",
                                               "KubeVirt",
                                               "Amazon EC2",
                                               "Google Compute Engine",
                                               "Alibaba Cloud ECS",
                                               "Apple Virtualization",
                                               "Virtual Machine" };

    /* Amazon's bare-metal machines have the same vendor as its guests. */
    if (file_has(root, files[0], ".metal"))
        return false;
    for (size_t f = 0; f < G_N_ELEMENTS(files); f++) {
        g_autofree char *text = sysfile_text(root, files[f]);
        for (size_t h = 0; text && h < G_N_ELEMENTS(hypervisors); h++)
            if (g_str_has_prefix(text, hypervisors[h]))
                return true;
    }
    /* Small guests, such as Firecracker's and WSL 2, have no such firmware. */
    return file_has(root, "proc/device-tree/hypervisor/compatible", "") ||
           file_has(root, "proc/device-tree/compatible", "dummy-virt") ||
           file_has(root, "proc/sys/kernel/osrelease", "microsoft");
}
