#include "profile/image.h"

#include "model/text.h"
#include "profile/unlisted.h"
#include "profile/unwind.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef DEMANGLER_HEADER
#include DEMANGLER_HEADER
const bool image_can_demangle = true;
static char *demangle(const char *symbol) { return cplus_demangle(symbol, DMGL_AUTO); }
#else
const bool image_can_demangle = false;
static char *demangle(const char *) { return nullptr; }
#endif

enum { LARGEST_READ = 4 << 20 };

static const struct segment *segment_at(const struct image *image, uint64_t address, size_t count)
{
    EACH (segment, image->segments)
        if (segment->span.start <= address && address < segment->span.end &&
            count <= segment->span.end - address)
            return segment;
    return nullptr;
}

const unsigned char *image_bytes(const struct image *image, uint64_t address, size_t count)
{
    const struct segment *segment = segment_at(image, address, count);
    return segment ? segment->bytes + (address - segment->span.start) : nullptr;
}

bool image_is_code(const struct image *image, uint64_t address)
{
    const struct segment *segment = segment_at(image, address, 1);
    return segment && segment->executable;
}

/* Some code depends on the address that it runs at, so a copy of it would misbehave. */
static void note_named_section(struct image *image, Elf_Scn *section, const GElf_Shdr *header)
{
    size_t names = 0;
    elf_getshdrstrndx(image->elf, &names);
    const char *name = elf_strptr(image->elf, names, header->sh_name);

    if (text_equal(name, ".eh_frame"))
        unwind_add_functions(image, elf_rawdata(section, nullptr), header->sh_addr);
    else if (text_equal(name, ".text"))
        image->text = (struct span){ header->sh_addr, header->sh_addr + header->sh_size };
    else if (name && g_str_has_prefix(name, ".plt"))
        *LIST_ADD(image->linkage) =
            (struct span){ header->sh_addr, header->sh_addr + header->sh_size };
    else if (name && g_str_has_suffix(name, ".gopclntab"))
        image->problem = "it is Go code, whose runtime must know every address that runs";
    else if (text_equal(name, "__rseq_cs"))
        image->problem = "its module has restartable sequences, which cannot be moved";
}

static void read_section(struct image *image, Elf_Scn *section)
{
    GElf_Shdr header;
    GElf_Sym symbol;
    GElf_Rela relocation;
    GElf_Dyn dynamic;

    if (!gelf_getshdr(section, &header))
        return;
    note_named_section(image, section, &header);
    if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM &&
        header.sh_type != SHT_RELA && header.sh_type != SHT_DYNAMIC)
        return;
    Elf_Data *data = elf_getdata(section, nullptr);
    for (int i = 0; header.sh_type == SHT_RELA && gelf_getrela(data, i, &relocation); i++)
        if (GELF_R_SYM(relocation.r_info) == STN_UNDEF && relocation.r_addend &&
            image_is_code(image, (uint64_t)relocation.r_addend))
            *LIST_ADD(image->pointers) = (uint64_t)relocation.r_addend;
    for (int i = 0; header.sh_type == SHT_DYNAMIC && gelf_getdyn(data, i, &dynamic); i++)
        if (dynamic.d_tag == DT_TEXTREL)
            image->problem = "its code is relocated when it is loaded";
    for (int i = 0; (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM) &&
                    gelf_getsym(data, i, &symbol);
         i++) {
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF)
            continue;
        *LIST_ADD(image->pointers) = symbol.st_value; /* It may be a second entry into another. */
        *LIST_ADD(image->functions) =
            (struct function){ .span = { symbol.st_value, symbol.st_value + symbol.st_size },
                               .symbol = elf_strptr(image->elf, header.sh_link, symbol.st_name) };
    }
}

static int by_start(const void *a, const void *b)
{
    const struct function *x = a, *y = b;
    return (x->span.start > y->span.start) - (x->span.start < y->span.start);
}

/* A function is listed by its frame and by each of its names. */
static void merge_functions(struct image *image)
{
    size_t kept = 0;
    LIST_SORT(image->functions, by_start);
    EACH (function, image->functions) {
        struct function *last = kept ? &image->functions.items[kept - 1] : nullptr;
        if (last && function->span.start == last->span.start) {
            last->span.end = MAX(last->span.end, function->span.end);
            last->exceptions = MAX(last->exceptions, function->exceptions);
            if (function->symbol &&
                (!last->symbol || strlen(function->symbol) < strlen(last->symbol)))
                last->symbol = function->symbol;
        } else if (function->span.end > function->span.start &&
                   (!last || function->span.start >= last->span.end) &&
                   image_is_code(image, function->span.start)) {
            image->functions.items[kept++] = *function;
        }
    }
    image->functions.count = kept;
}

struct image image_open(const char *path)
{
    struct image image = { .path = path, .addresses.start = UINT64_MAX };
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    size_t size = 0;
    GElf_Ehdr file_header;
    GElf_Phdr header;

    elf_version(EV_CURRENT);
    /* A small file is read whole, since a script may overwrite a program that it has run. */
    if (descriptor >= 0 && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        image.elf = elf_begin(
            descriptor, status.st_size > LARGEST_READ ? ELF_C_READ_MMAP : ELF_C_READ, nullptr);
    const unsigned char *file = (const unsigned char *)elf_rawfile(image.elf, &size);
    for (int i = 0; file && gelf_getphdr(image.elf, i, &header); i++) {
        if (header.p_type != PT_LOAD || header.p_offset > size ||
            header.p_filesz > size - header.p_offset)
            continue;
        *LIST_ADD(image.segments) =
            (struct segment){ { header.p_vaddr, header.p_vaddr + header.p_filesz },
                              file + header.p_offset,
                              header.p_offset,
                              header.p_flags & PF_X };
        if (header.p_flags & PF_X && header.p_flags & PF_W)
            image.problem = "its code is writable, so the program may change it";
        image.addresses =
            (struct span){ MIN(image.addresses.start, header.p_vaddr),
                           MAX(image.addresses.end, header.p_vaddr + header.p_memsz) };
    }
    image.entry = file && gelf_getehdr(image.elf, &file_header) ? file_header.e_entry : 0;
    for (Elf_Scn *section = nullptr; file && (section = elf_nextscn(image.elf, section));)
        read_section(&image, section);
    merge_functions(&image);
    unlisted_add_functions(&image, image.text);
    LIST_SORT(image.functions, by_start);
    if (descriptor >= 0)
        close(descriptor);
    return image;
}

void image_close(struct image *image)
{
    elf_end(image->elf);
    g_free(image->segments.items);
    g_free(image->functions.items);
    g_free(image->pointers.items);
    g_free(image->linkage.items);
}

uint64_t image_address_of(const struct image *image, uint64_t file_offset)
{
    EACH (segment, image->segments)
        if (segment->executable &&
            file_offset - segment->file_offset < segment->span.end - segment->span.start)
            return segment->span.start + (file_offset - segment->file_offset);
    return 0;
}

bool image_is_linkage(const struct image *image, uint64_t address)
{
    EACH (span, image->linkage)
        if (span_holds(span, address))
            return true;
    return false;
}

ptrdiff_t image_function_at(const struct image *image, uint64_t address)
{
    size_t low = 0, high = image->functions.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (address >= image->functions.items[middle].span.end)
            low = middle + 1;
        else
            high = middle;
    }
    return low < image->functions.count && image->functions.items[low].span.start <= address
               ? (ptrdiff_t)low
               : -1;
}

const char *image_function_name(const struct image *image, uint64_t address, const char *symbol)
{
    g_autofree char *file = g_path_get_basename(image->path);
    if (!symbol)
        return text_format("%s+0x%" G_GINT64_MODIFIER "x", file, address);
    /* Without parameters, the demangler takes no suffix such as ._omp_fn.0 or .cold. */
    g_autofree char *stem = g_strndup(symbol, strcspn(symbol, "."));
    char *demangled = demangle(stem);
    const char *name =
        demangled ? text_format("%s%s", demangled, symbol + strlen(stem)) : text_of(symbol);
    free(demangled);
    return name;
}
