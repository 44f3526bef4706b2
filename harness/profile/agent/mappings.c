/* Tells roofline which file each sampled address lies in, from /proc/self/maps. */
#include "profile/agent/agent.h"

#include <fcntl.h>
#include <limits.h>

enum { KNOWN_LIMIT = 1024 };

static struct span known[KNOWN_LIMIT];
static _Atomic size_t known_count;

void mappings_forget(void) { known_count = 0; }

struct mapping {
    struct span span;
    uint64_t file_offset;
    const char *path;
};

/* Reads a hexadecimal number, and steps over the character after it. */
static uint64_t read_number(const char **text)
{
    uint64_t value = 0;
    for (char c; (c = *(*text)++) >= '0';)
        value = value * 16 + (uint64_t)(c <= '9' ? c - '0' : c - 'a' + 10);
    return value;
}

static void skip_word(const char **text)
{
    while (**text && **text != ' ')
        ++*text;
    while (**text == ' ')
        ++*text;
}

/* A line is "START-END PERMISSIONS OFFSET DEVICE INODE PATH". */
static struct mapping parse(const char *line)
{
    struct mapping mapping;
    mapping.span.start = read_number(&line);
    mapping.span.end = read_number(&line);
    skip_word(&line);
    mapping.file_offset = read_number(&line);
    skip_word(&line);
    skip_word(&line);
    mapping.path = line;
    return mapping;
}

/* The lock guards the buffers, which are too large for a thread with a small stack. */
static struct mapping find(uint64_t address)
{
    static char block[4096], line[PATH_MAX + 128];
    const long descriptor = SYSTEM_CALL(openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC);
    struct mapping found = { { address, address + 1 }, 0, nullptr };
    size_t length = 0;

    for (long size;
         !found.path && (size = SYSTEM_CALL(read, descriptor, block, sizeof block)) > 0;) {
        for (long i = 0; i < size && !found.path; i++) {
            line[length] = block[i];
            if (block[i] != '\n') {
                length += length + 1 < sizeof line;
                continue;
            }
            line[length] = 0;
            length = 0;
            const struct mapping mapping = parse(line);
            if (mapping.span.start <= address && address < mapping.span.end)
                found = mapping;
        }
    }
    SYSTEM_CALL(close, descriptor);
    return found;
}

static uint64_t put_in_heap(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    const uint64_t offset = heap_reserve(channel, length + 1);
    for (size_t i = 0; offset && i < length; i++)
        channel->heap[offset + i] = text[i];
    return offset;
}

bool mappings_report(uint64_t address)
{
    for (size_t i = 0; i < known_count; i++)
        if (known[i].start <= address && address < known[i].end)
            return true;
    if (!shared_try_lock())
        return false;

    const struct mapping mapping = find(address);
    struct record *record = shared_begin_record();
    if (record) {
        record->mapping.start = mapping.span.start;
        record->mapping.end = mapping.span.end;
        record->mapping.file_offset = mapping.file_offset;
        record->mapping.path = mapping.path && *mapping.path == '/' ? put_in_heap(mapping.path) : 0;
        shared_publish(record, RECORD_MAPPING, false);
        if (known_count == KNOWN_LIMIT)
            mappings_forget();
        known[known_count] = mapping.span;
        known_count++;
    }
    shared_unlock();
    return record != nullptr;
}
