#include "profile/evidence/debug_file.h"

#include "model/text.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <unistd.h>

static const char SYSTEM_FOLDER[] = "/usr/lib/debug";

struct elf_file elf_file_open(const char *path)
{
    struct elf_file file = { open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), nullptr };
    elf_version(EV_CURRENT);
    if (file.descriptor >= 0)
        file.elf = elf_begin(file.descriptor, ELF_C_READ_MMAP, nullptr);
    if (file.descriptor >= 0 && !file.elf)
        close(file.descriptor);
    return file;
}

void elf_file_close(struct elf_file *file)
{
    if (!file->elf)
        return;
    elf_end(file->elf);
    close(file->descriptor);
    file->elf = nullptr;
}

/* In hexadecimal; empty if the file has none. */
static const char *build_id(Elf *elf)
{
    const void *bytes;
    const ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    const char *digits = "";
    for (ssize_t i = 0; i < length; i++)
        digits = text_format("%s%02x", digits, ((const unsigned char *)bytes)[i]);
    return digits;
}

struct elf_file debug_file_open(const char *path, Elf *stripped)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = g_path_get_dirname(path);
    GElf_Word checksum;
    const char *id = build_id(stripped), *name = dwelf_elf_gnu_debuglink(stripped, &checksum);

    if (*id)
        g_ptr_array_add(paths,
                        g_strdup_printf("%s/.build-id/%.2s/%s.debug", SYSTEM_FOLDER, id, id + 2));
    if (name) {
        g_ptr_array_add(paths, g_build_filename(folder, name, nullptr));
        g_ptr_array_add(paths, g_build_filename(folder, ".debug", name, nullptr));
        g_ptr_array_add(paths, g_build_filename(SYSTEM_FOLDER, folder, name, nullptr));
    }
    for (guint i = 0; i < paths->len; i++) {
        struct elf_file file = elf_file_open(paths->pdata[i]);
        if (file.elf && text_equal(build_id(file.elf), id))
            return file;
        elf_file_close(&file);
    }
    return (struct elf_file){};
}
