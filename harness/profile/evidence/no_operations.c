/* Stands in for x86/operation.c in a build that has no decoder. Such a build counts nothing, so it
 * has no instructions to ask about. */
#include "profile/operation.h"

const register_set general_registers = 0;

bool operation_decode(const unsigned char *, size_t, uint64_t, struct operation *) { return false; }

const char *operation_text(const unsigned char *, size_t, uint64_t) { return nullptr; }
