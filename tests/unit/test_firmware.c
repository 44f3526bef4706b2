#include "machine/firmware.h"
#include "machine/platform.h"
#include "tree.h"

static void add_module(GString *table, const char *slot, const char *bank, int megabytes)
{
    const unsigned char fields[0x28] = {
        17,         sizeof fields, [0x0a] = 64,          [0x0d] = megabytes >> 8,
        [0x10] = 1, [0x11] = 2,    [0x20] = 5200 & 0xff, 5200 >> 8
    };
    g_string_append_len(table, (const char *)fields, sizeof fields);
    g_string_append_printf(table, "%s%c%s%c%c", slot, 0, bank, 0, 0);
}

static double channels(const GString *table, size_t size)
{
    g_autofree unsigned char *exact = memcpy(g_malloc(MAX(size, 1)), table->str, size);
    struct dram dram;
    return firmware_parse_dram(exact, size, &dram) ? dram.channels : 0;
}

TEST(two_modules_on_a_channel_count_once)
{
    g_autoptr(GString) table = g_string_new(nullptr);
    add_module(table, "DIMM 0", "P0 CHANNEL A", 8192);
    add_module(table, "DIMM 1", "P0 CHANNEL A", 8192);
    add_module(table, "Controller1-ChannelA-DIMM0", "BANK 0", 8192);
    add_module(table, "Controller1-ChannelB-DIMM0", "BANK 0", 0);
    assert_near(channels(table, table->len), 2, 0);
    for (size_t size = 0; size < table->len; size++)
        assert_true(channels(table, size) <= 2);
}

TEST(modules_without_channels_give_no_peak)
{
    g_autoptr(GString) table = g_string_new(nullptr);
    add_module(table, "A1", "BANK 0", 8192);
    assert_near(channels(table, table->len), 1, 0);
    add_module(table, "A2", "BANK 1", 8192);
    assert_near(channels(table, table->len), 0, 0);
}

TEST(a_speed_that_may_be_the_clock_gives_no_peak)
{
    static const struct {
        int type, rated, configured;
        double channels;
    } cases[] = { { 0x1a, 3200, 2933, 1 }, { 0x1a, 3200, 1600, 0 }, { 0x1a, 1333, 1333, 0 },
                  { 0x22, 5600, 3600, 1 }, { 0x22, 2400, 2400, 0 }, { 0x1a, 2667, 1334, 0 } };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) table = g_string_new(nullptr);
        add_module(table, "A1", "BANK 0", 8192);
        table->str[0x12] = (char)cases[i].type;
        memcpy(table->str + 0x15, &(uint16_t){ (uint16_t)cases[i].rated }, 2);
        memcpy(table->str + 0x20, &(uint16_t){ (uint16_t)cases[i].configured }, 2);
        assert_near(channels(table, table->len), cases[i].channels, 0);
    }
}

TEST(an_arm_guest_is_known_by_its_firmware)
{
    static const struct {
        const char *vendor, *product;
        bool guest;
    } cases[] = { { "Amazon EC2", "c7g.xlarge", true },
                  { "Amazon EC2", "c8g.metal-24xl", false },
                  { "Microsoft Corporation", "Virtual Machine", true },
                  { "Microsoft Corporation", "Windows Dev Kit 2023", false },
                  { "Google", "Google Compute Engine", true },
                  { "QEMU", "KVM Virtual Machine", true },
                  { "Apple Inc.", "Apple Virtualization Generic Platform", true },
                  { "Supermicro", "ARS-111GL-NHR", false } };
    TREE(root);
    assert_false(firmware_is_virtual(root));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        tree_put(root, "sys/class/dmi/id/sys_vendor", cases[i].vendor);
        tree_put(root, "sys/class/dmi/id/product_name", cases[i].product);
        assert_int_equal(firmware_is_virtual(root), cases[i].guest);
    }
    tree_put(root, "proc/device-tree/compatible", "linux,dummy-virt");
    assert_true(firmware_is_virtual(root));
}

TEST(firmware_microcode_and_memory_are_read)
{
    TREE(root);
    struct machine machine = {};

    tree_put(root, "sys/class/dmi/id/sys_vendor", "Maker\n");
    tree_put(root, "sys/class/dmi/id/product_name", "Rack 1\n");
    tree_put(root, "sys/class/dmi/id/bios_vendor", "\n");
    tree_put(root, "sys/class/dmi/id/bios_version", "2.4\n");
    tree_put(root, "sys/class/dmi/id/bios_date", "01/02/2025\n");
    tree_put(root, "proc/cpuinfo", "processor\t: 0\nmicrocode\t: 0xb00211e\n\nprocessor\t: 1\n");
    tree_put(root, "proc/meminfo", "MemTotal:       2048 kB\n");
    platform_describe(root, &machine);
    assert_string_equal(machine.model, "Maker Rack 1");
    assert_string_equal(machine.bios, "2.4 01/02/2025");
    assert_string_equal(machine.microcode, "0xb00211e");
    assert_int_equal(machine.memory_bytes, 2 << 20);
}

TEST(what_the_system_does_not_report_stays_unknown)
{
    TREE(root);
    struct machine machine = {};

    tree_put(root, "proc/cpuinfo", "processor\t: 0\nBogoMIPS\t: 50.00\n\n");
    platform_describe(root, &machine);
    assert_true(!machine.model && !machine.bios && !machine.microcode && !machine.memory_bytes);
}

RUN_TESTS(CASE(firmware_microcode_and_memory_are_read),
          CASE(what_the_system_does_not_report_stays_unknown),
          CASE(a_speed_that_may_be_the_clock_gives_no_peak),
          CASE(an_arm_guest_is_known_by_its_firmware), CASE(two_modules_on_a_channel_count_once),
          CASE(modules_without_channels_give_no_peak))
