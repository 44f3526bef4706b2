#include "profile/evidence/places.h"

#include "model/text.h"
#include "profile/evidence/debug_file.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>

/* The code of a compilation unit or of a function. */
struct code_range {
    uint64_t start, end;
    Dwarf_Die die;
};
typedef LIST(struct code_range) range_list;

struct places {
    char *path;
    bool tried_own, tried_separate;
    struct elf_file own, separate;
    Dwarf *dwarf;
    range_list units;
    range_list functions;   /* of the units that have been asked about */
    GHashTable *units_read; /* their DIEs' addresses */
};

struct places *places_new(const char *path)
{
    struct places *places = g_new0(struct places, 1);
    places->path = g_strdup(path);
    places->units_read = g_hash_table_new(nullptr, nullptr);
    return places;
}

void places_free(struct places *places)
{
    if (!places)
        return;
    dwarf_end(places->dwarf);
    elf_file_close(&places->own);
    elf_file_close(&places->separate);
    g_hash_table_unref(places->units_read);
    g_free(places->units.items);
    g_free(places->functions.items);
    g_free(places->path);
    g_free(places);
}

/* Code that the linker dropped is left with a range that starts at 0. */
static void add_ranges(range_list *ranges, Dwarf_Die *die)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
        if (start > 0)
            *LIST_ADD(*ranges) = (struct code_range){ start, end, *die };
}

static struct code_range *range_holding(const range_list *ranges, uint64_t address)
{
    EACH (range, *ranges)
        if (range->start <= address && address < range->end)
            return range;
    return nullptr;
}

/* clang writes no index of addresses, so each unit is asked for its ranges. */
static void read_units(struct places *places, Elf *elf)
{
    Dwarf_Die unit;
    places->dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, nullptr) : nullptr;
    for (Dwarf_CU *next = nullptr;
         places->dwarf &&
         dwarf_get_units(places->dwarf, next, &next, nullptr, nullptr, &unit, nullptr) == 0;)
        add_ranges(&places->units, &unit);
}

static Elf *own_file(struct places *places)
{
    if (!places->tried_own) {
        places->tried_own = true;
        places->own = elf_file_open(places->path);
        read_units(places, places->own.elf);
    }
    return places->own.elf;
}

static Elf *separate_file(struct places *places)
{
    if (own_file(places) && !places->tried_separate) {
        places->tried_separate = true;
        places->separate = debug_file_open(places->path, places->own.elf);
    }
    return places->separate.elf;
}

/* A function may lie inside a namespace, a module, a class or another function. */
static void add_functions(range_list *functions, Dwarf_Die *parent, int depth)
{
    Dwarf_Die child;
    for (int missing = depth < MOST_FRAMES ? dwarf_child(parent, &child) : 1; !missing;
         missing = dwarf_siblingof(&child, &child)) {
        const int tag = dwarf_tag(&child);
        if (tag == DW_TAG_subprogram && dwarf_hasattr(&child, DW_AT_declaration))
            continue;
        if (tag == DW_TAG_subprogram)
            add_ranges(functions, &child);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_namespace || tag == DW_TAG_module ||
            tag == DW_TAG_lexical_block ||
            (dwarf_tag(parent) != DW_TAG_namespace &&
             (tag == DW_TAG_structure_type || tag == DW_TAG_class_type)))
            add_functions(functions, &child, depth + 1);
    }
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

static const char *string_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr(die, name, &attribute));
}

/* Adds the calls that were inlined around the address within `scope`, innermost first. */
static void add_inlined_calls(Dwarf_Die *scope, uint64_t address, Dwarf_Files *files, int depth,
                              struct place *place)
{
    Dwarf_Die child;
    for (int missing = depth < 4 * MOST_FRAMES ? dwarf_child(scope, &child) : 1; !missing;
         missing = dwarf_siblingof(&child, &child)) {
        const int tag = dwarf_tag(&child);
        if ((tag != DW_TAG_inlined_subroutine && tag != DW_TAG_lexical_block) ||
            dwarf_haspc(&child, address) != 1)
            continue;
        add_inlined_calls(&child, address, files, depth + 1, place);
        const char *file =
            dwarf_filesrc(files, number_of(&child, DW_AT_call_file), nullptr, nullptr);
        if (tag == DW_TAG_inlined_subroutine && file) {
            place->frame_count -= place->frame_count == MOST_FRAMES;
            place->frames[place->frame_count++] =
                (struct source_place){ text_of(file), (int)number_of(&child, DW_AT_call_line) };
        }
        return;
    }
}

static char *folder_of(const char *file, const char *directory)
{
    g_autofree char *base = g_canonicalize_filename(directory ? directory : "/", "/");
    g_autofree char *whole = g_canonicalize_filename(file, base);
    return g_path_get_dirname(whole);
}

/* The innermost frame beside the file that was compiled. Failing that, the innermost that is not
 * installed on the system, and failing that, the outermost. */
static int own_frame(const struct place *place, const char *compiled_file)
{
    g_autofree char *own_folder = folder_of(compiled_file ? compiled_file : "", place->directory);
    int fallback = -1;

    for (int frame = 0; frame < place->frame_count; frame++) {
        g_autofree char *folder = folder_of(place->frames[frame].file, place->directory);
        if (strcmp(folder, own_folder) == 0)
            return frame;
        if (fallback < 0 && !g_str_has_prefix(folder, "/usr/") &&
            !g_str_has_prefix(folder, "/opt/"))
            fallback = frame;
    }
    return fallback >= 0 ? fallback : place->frame_count - 1;
}

struct place places_find(struct places *places, uint64_t address, bool matters)
{
    struct place place = {};
    Dwarf_Files *files;

    if (own_file(places) && !places->units.count && matters && separate_file(places)) {
        dwarf_end(places->dwarf);
        read_units(places, places->separate.elf);
    }
    struct code_range *unit = range_holding(&places->units, address);
    Dwarf_Line *line = unit ? dwarf_getsrc_die(&unit->die, address) : nullptr;
    const char *file = line ? dwarf_linesrc(line, nullptr, nullptr) : nullptr;
    if (!file)
        return place;
    place.frames[0].file = text_of(file);
    dwarf_lineno(line, &place.frames[place.frame_count++].line);
    place.directory = string_of(&unit->die, DW_AT_comp_dir);
    place.producer = string_of(&unit->die, DW_AT_producer);

    if (g_hash_table_add(places->units_read, unit->die.addr))
        add_functions(&places->functions, &unit->die, 0);
    struct code_range *function = range_holding(&places->functions, address);
    if (function && dwarf_getsrcfiles(&unit->die, &files, nullptr) == 0)
        add_inlined_calls(&function->die, address, files, 0, &place);
    place.own = place.frame_count > 1 ? own_frame(&place, dwarf_diename(&unit->die)) : 0;
    return place;
}

const char *places_symbol(struct places *places, uint64_t address)
{
    Elf *elf = separate_file(places);
    const char *shortest = nullptr;
    GElf_Shdr header;
    GElf_Sym symbol;

    for (Elf_Scn *section = nullptr; elf && (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
            continue;
        Elf_Data *data = elf_getdata(section, nullptr);
        for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
            if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || address < symbol.st_value ||
                address - symbol.st_value >= symbol.st_size)
                continue;
            const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            if (name && (!shortest || strlen(name) < strlen(shortest)))
                shortest = name;
        }
    }
    return shortest;
}
