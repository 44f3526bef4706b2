/* The small text files under /proc and /sys. */
#ifndef MACHINE_SYSFILE_H
#define MACHINE_SYSFILE_H

/* The contents without surrounding blanks, for g_free; nullptr if they cannot be read. */
char *sysfile_text(const char *folder, const char *name);

/* The number after `key` at the start of a line, or the file's first number if `key` is "". NaN
 * if there is none. */
double sysfile_number(const char *folder, const char *name, const char *key);

#endif
