#include "model/text.h"

#include <string.h>

static const char *intern(const char *text)
{
    static GStringChunk *chunk;
    static GMutex lock;
    if (!text)
        return nullptr;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    chunk = chunk ? chunk : g_string_chunk_new(1 << 14);
    return g_string_chunk_insert_const(chunk, text);
}

static bool is_plain(const char *bytes)
{
    for (; *bytes; bytes++)
        if (!g_ascii_isprint(*bytes))
            return false;
    return true;
}

const char *text_of(const char *bytes)
{
    if (!bytes || is_plain(bytes))
        return intern(bytes);

    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    g_autoptr(GString) clean = g_string_new(nullptr);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        const bool breaks_line = g_unichar_iscntrl(c) || c == 0x2028 || c == 0x2029;
        const bool outside_xml = c == 0xfffe || c == 0xffff;
        g_string_append_unichar(clean, breaks_line ? ' ' : outside_xml ? 0xfffd : c);
    }
    return intern(clean->str);
}

const char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *bytes = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return text_of(bytes);
}

const char *text_count(double count, const char *noun)
{
    return text_format("%.10g %s%s", count, noun, count == 1 ? "" : "s");
}

const char *text_shorten(const char *text, size_t limit)
{
    if ((size_t)g_utf8_strlen(text, -1) <= limit)
        return text;
    return text_format("%.*s…", (int)(g_utf8_offset_to_pointer(text, (long)limit - 1) - text),
                       text);
}

const char *text_append(const char *list, const char *separator, const char *item)
{
    return list ? text_format("%s%s%s", list, separator, item) : text_of(item);
}

void text_replace(GString *text, const char *from, const char *to)
{
    g_auto(GStrv) pieces = g_strsplit(text->str, from, -1);
    g_autofree char *joined = g_strjoinv(to, pieces);
    g_string_assign(text, joined);
}

const char *text_join(const char *const *names)
{
    const char *list = nullptr;
    for (; *names; names++)
        list = text_append(list, ", ", *names);
    return list;
}

int text_index(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (g_ascii_strcasecmp(names[i], name) == 0)
            return i;
    return -1;
}

int text_ending(const char *const *endings, const char *path)
{
    const char *point = strrchr(path, '.');
    return point ? text_index(endings, point) : -1;
}

const char *text_key(const char *text)
{
    g_autoptr(GString) key = g_string_new(nullptr);
    for (text = text_of(text); *text; text = g_utf8_next_char(text)) {
        const gunichar c = g_utf8_get_char(text);
        if (c < 128 ? g_ascii_isalnum(*text) : !g_unichar_isspace(c) && !g_unichar_iszerowidth(c))
            g_string_append_unichar(key, g_unichar_tolower(c));
    }
    return text_of(key->str);
}

const char *text_cpus(const int_list *cpus)
{
    g_autoptr(GString) list = g_string_new(nullptr);
    for (size_t first = 0, last; first < cpus->count; first = last + 1) {
        for (last = first;
             last + 1 < cpus->count && cpus->items[last + 1] - 1 == cpus->items[last];)
            last++;
        g_string_append_printf(list, "%s%d", first ? "," : "", cpus->items[first]);
        if (last > first)
            g_string_append_printf(list, "-%d", cpus->items[last]);
    }
    return text_of(list->str);
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar c = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

bool text_equal(const char *a, const char *b) { return g_strcmp0(a, b) == 0; }
