/* Finds the separate debug file of a program or library, where debuggers look for it. */
#ifndef PROFILE_EVIDENCE_DEBUG_FILE_H
#define PROFILE_EVIDENCE_DEBUG_FILE_H

#include <libelf.h>

struct elf_file {
    int descriptor;
    Elf *elf; /* nullptr if it could not be opened */
};

struct elf_file elf_file_open(const char *path);
void elf_file_close(struct elf_file *file);

/* By the build's identifier under /usr/lib/debug, or by the name that .gnu_debuglink gives. A file
 * from another build is not taken. Nothing is downloaded. */
struct elf_file debug_file_open(const char *path, Elf *stripped);

#endif
