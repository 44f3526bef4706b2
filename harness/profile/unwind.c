#include "profile/unwind.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

/* libdw splits the section into entries, and leaves their encoded pointers to its caller. */
struct reader {
    const unsigned char *at, *end;
    uint64_t bias; /* gives a byte's address when added to its place in our memory */
    bool failed;
};

static uint64_t read_fixed(struct reader *reader, size_t bytes, bool is_signed)
{
    const unsigned unused_bits = 64 - 8 * (unsigned)bytes;
    uint64_t value = 0;

    reader->failed |= reader->end - reader->at < (ptrdiff_t)bytes;
    if (reader->failed)
        return 0;
    memcpy(&value, reader->at, bytes);
    reader->at += bytes;
    return is_signed ? (uint64_t)((int64_t)(value << unused_bits) >> unused_bits) : value;
}

static unsigned read_byte(struct reader *reader) { return (unsigned)read_fixed(reader, 1, false); }

static uint64_t read_uleb128(struct reader *reader)
{
    uint64_t value = 0;
    for (unsigned shift = 0, byte = 0x80; byte & 0x80 && shift < 64; shift += 7) {
        byte = read_byte(reader);
        value |= (uint64_t)(byte & 0x7f) << shift;
    }
    return value;
}

static uint64_t read_encoded(struct reader *reader, unsigned encoding)
{
    enum { SIZE_MASK = 0x07, BASE_MASK = 0x70 };
    const uint64_t address = (uint64_t)reader->at + reader->bias;
    const bool is_signed = encoding & DW_EH_PE_signed;
    uint64_t value = 0;

    switch (encoding & SIZE_MASK) {
    case DW_EH_PE_uleb128: value = read_uleb128(reader); break;
    case DW_EH_PE_udata2: value = read_fixed(reader, 2, is_signed); break;
    case DW_EH_PE_udata4: value = read_fixed(reader, 4, is_signed); break;
    case DW_EH_PE_udata8:
    case DW_EH_PE_absptr: value = read_fixed(reader, 8, is_signed); break;
    default: reader->failed = true;
    }
    if ((encoding & BASE_MASK) == DW_EH_PE_pcrel)
        return value ? value + address : 0;
    reader->failed |= (encoding & BASE_MASK) != DW_EH_PE_absptr;
    return value;
}

/* What a common information entry says about the entries that refer to it. */
struct encodings {
    unsigned address, exceptions;
    bool is_usable;
};

static struct encodings read_encodings(const Dwarf_CIE *common)
{
    struct encodings encodings = { DW_EH_PE_absptr, DW_EH_PE_omit, true };
    struct reader reader = { .at = common->augmentation_data };

    if (reader.at)
        reader.end = reader.at + common->augmentation_data_size;
    for (const char *letter = common->augmentation; *letter; letter++) {
        if (*letter == 'R')
            encodings.address = read_byte(&reader);
        else if (*letter == 'L')
            encodings.exceptions = read_byte(&reader);
        else if (*letter == 'P')
            read_encoded(&reader, read_byte(&reader));
        else if (*letter == 'S') /* The return from a signal, which unwinders know by its bytes. */
            encodings.is_usable = false;
    }
    encodings.is_usable &= !reader.failed;
    return encodings;
}

static void add_function(struct image *image, struct reader reader, struct encodings encodings)
{
    enum { FORMAT_MASK = 0x0f };
    struct function function = {};

    function.span.start = read_encoded(&reader, encodings.address);
    function.span.end =
        function.span.start + read_encoded(&reader, encodings.address & FORMAT_MASK);
    if (encodings.exceptions != DW_EH_PE_omit && read_uleb128(&reader) > 0)
        function.exceptions = read_encoded(&reader, encodings.exceptions);
    if (!reader.failed)
        *LIST_ADD(image->functions) = function;
}

void unwind_add_functions(struct image *image, Elf_Data *section, uint64_t address)
{
    const unsigned char *identity = (const unsigned char *)elf_getident(image->elf, nullptr);
    struct encodings encodings = {};
    Dwarf_Off common_offset = (Dwarf_Off)-1, unused;
    Dwarf_CFI_Entry entry, common;

    for (Dwarf_Off offset = 0;
         section && section->d_buf &&
         dwarf_next_cfi(identity, section, true, offset, &offset, &entry) == 0;) {
        if (dwarf_cfi_cie_p(&entry))
            continue;
        if (entry.fde.CIE_pointer != common_offset) {
            common_offset = entry.fde.CIE_pointer;
            encodings.is_usable =
                dwarf_next_cfi(identity, section, true, common_offset, &unused, &common) == 0 &&
                dwarf_cfi_cie_p(&common);
            if (encodings.is_usable)
                encodings = read_encodings(&common.cie);
        }
        if (encodings.is_usable)
            add_function(image,
                         (struct reader){ entry.fde.start, entry.fde.end,
                                          address - (uint64_t)section->d_buf, false },
                         encodings);
    }
}

static struct reader reader_at(const struct image *image, uint64_t address)
{
    EACH (segment, image->segments)
        if (span_holds(&segment->span, address))
            return (struct reader){ segment->bytes + (address - segment->span.start),
                                    segment->bytes + (segment->span.end - segment->span.start),
                                    segment->span.start - (uint64_t)segment->bytes, false };
    return (struct reader){ .failed = true };
}

bool unwind_landing_pads(const struct image *image, const struct function *function,
                         address_list *pads)
{
    if (!function->exceptions)
        return true;
    struct reader reader = reader_at(image, function->exceptions);
    if (reader.failed || read_byte(&reader) != DW_EH_PE_omit) /* The pads have their own base. */
        return false;
    if (read_byte(&reader) != DW_EH_PE_omit) /* The types that are caught. */
        read_uleb128(&reader);
    const unsigned encoding = read_byte(&reader);
    const uint64_t length = read_uleb128(&reader);
    if (reader.failed || length > (uint64_t)(reader.end - reader.at))
        return false;
    for (reader.end = reader.at + length; reader.at < reader.end && !reader.failed;) {
        read_encoded(&reader, encoding); /* The calls' start and length. */
        read_encoded(&reader, encoding);
        *LIST_ADD(*pads) = function->span.start + read_encoded(&reader, encoding);
        read_uleb128(&reader); /* The action. */
    }
    return !reader.failed;
}
