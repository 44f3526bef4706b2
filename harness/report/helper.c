#include "report/helper.h"

#include <glib.h>

const char *helper_program(const char *name)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", nullptr);
    g_autofree char *folder = g_path_get_dirname(self ? self : "/");
    g_autofree char *path = g_build_filename(folder, "..", "libexec", "roofline", name, nullptr);
    return g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) ? g_intern_string(path) : name;
}
