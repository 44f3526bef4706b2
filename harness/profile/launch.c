#include "profile/launch.h"

#include "model/text.h"
#include "profile/family.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <spawn.h>
#include <sys/stat.h>
#include <unistd.h>

const char *launch_path_of(int descriptor)
{
    return text_format("/proc/%d/fd/%d", getpid(), descriptor);
}

bool launch_check(const char *program, struct error *err)
{
    g_autofree char *path = g_find_program_in_path(program);
    struct stat status;
    bool dynamic = false;
    GElf_Phdr header;

    if (!path || stat(path, &status) != 0)
        return BAD_INPUT(err, "cannot run %s: %s", program,
                         !g_file_test(program, G_FILE_TEST_EXISTS) ? "no such program"
                         : strchr(program, '/') ? "it is not an executable file"
                                                : "it is not on the PATH; put ./ before it");
    if (status.st_mode & (S_ISUID | S_ISGID))
        return BAD_INPUT(
            err, "%s is setuid or setgid, so nothing can be loaded into it; profile a plain copy",
            program);

    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    elf_version(EV_CURRENT);
    Elf *elf = descriptor < 0 ? nullptr : elf_begin(descriptor, ELF_C_READ, nullptr);
    const int class = gelf_getclass(elf);
    for (int i = 0; class != ELFCLASSNONE && gelf_getphdr(elf, i, &header); i++)
        dynamic |= header.p_type == PT_INTERP;
    elf_end(elf);
    if (descriptor >= 0)
        close(descriptor);
    if (class == ELFCLASS32)
        return BAD_INPUT(err, "%s is a 32-bit program; only 64-bit ones can be profiled", program);
    return class == ELFCLASSNONE || dynamic ||
           BAD_INPUT(
               err,
               "%s is statically linked, so nothing can be loaded into it; link it without -static",
               program);
}

static char **prepend(char **environment, const char *name, const char *value)
{
    const char *old = g_environ_getenv(environment, name);
    g_autofree char *joined = g_strjoin(":", value, old && *old ? old : nullptr, nullptr);
    return g_environ_setenv(environment, name, joined, true);
}

static char **environment_for(const struct launch *launch)
{
    char **environment = prepend(g_get_environ(), "LD_PRELOAD", launch->agent_path);
    environment = prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
    return g_environ_setenv(environment, CHANNEL_VARIABLE, launch_path_of(launch->channel), true);
}

bool launch_start(const struct launch *launch, pid_t *program, struct error *err)
{
    g_auto(GStrv) environment = environment_for(launch);
    posix_spawn_file_actions_t actions;

    posix_spawn_file_actions_init(&actions);
    if (launch->output_to_stderr)
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    family_ignore_as_inherited(true);
    const int failure = posix_spawnp(program, launch->arguments[0], &actions, nullptr,
                                     launch->arguments, environment);
    family_ignore_as_inherited(false);
    posix_spawn_file_actions_destroy(&actions);
    return !failure ||
           BAD_INPUT(
               err, "cannot run %s: %s", launch->arguments[0],
               failure == ENOEXEC
                   ? "it is neither a program for this machine nor a script that starts with #!"
                   : g_strerror(failure));
}
