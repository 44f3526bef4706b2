/* Writes a function's tracing copy: each instruction that uses memory or branches first appends an
 * event to its thread's chunk. The copy counts its own blocks, so the totals stay exact. */
#include "profile/x86/assembler.h"

#include <string.h>

enum { SAVED_BYTES = RED_ZONE_BYTES + 2 * sizeof(uint64_t), VECTOR_BYTES = 64 };

struct writer {
    struct assembler assembler;
    const struct routine *routine;
    const struct counting_plan *counting;
    struct tracing_plan *plan;
};

/* The labels that an instruction may have. After those of the last come those of the ways in. */
enum { LABEL_BLOCK, LABEL_INSTRUCTION, LABEL_AGAIN, LABEL_DONE, LABELS_PER_INSTRUCTION };

static size_t label_of(size_t instruction, int which)
{
    return instruction * LABELS_PER_INSTRUCTION + (size_t)which;
}

static size_t label_of_way(const struct writer *writer, const struct way_in *way)
{
    return label_of(writer->routine->instructions.count, 0) +
           (size_t)(way - writer->counting->ways.ways.items);
}

static uint32_t offset_of_way(const struct writer *writer, const struct way_in *way)
{
    return writer->counting->offsets[writer->routine->blocks.count +
                                     (size_t)(way - writer->counting->ways.ways.items)];
}

static unsigned add_site(struct writer *writer, size_t instruction, enum site_kind kind, int bytes)
{
    *LIST_ADD(writer->plan->sites) =
        (struct traced_operand){ { (uint16_t)kind, (uint16_t)bytes }, instruction };
    return writer->plan->first_site + (unsigned)writer->plan->sites.count - 1;
}

static void put_saving(struct assembler *assembler)
{
    put_stack_move(assembler, -RED_ZONE_BYTES);
    put_push(assembler, RAX);
    put_push(assembler, RCX);
}

static void put_restoring(struct assembler *assembler)
{
    put_pop(assembler, RCX);
    put_pop(assembler, RAX);
    put_stack_move(assembler, RED_ZONE_BYTES);
}

/* Appends the value in %rax. It changes %rax and %rcx, but not the flags. */
static void put_event(struct assembler *assembler, unsigned site)
{
    static_assert(CHUNK_BYTES == 1 << 16, "a chunk is full when an offset's low 16 bits are 0");
    put_in_block(assembler, true, LOAD, RCX, IN_BLOCK(next_event));
    PUT(assembler, 0x65, 0x48, 0x89, 0x01);                       /* mov gs:[rcx], rax */
    PUT(assembler, 0xb8, site & 0xff, site >> 8 & 0xff, 0, 0);    /* mov eax, site */
    PUT(assembler, 0x65, 0x66, 0x89, 0x41, EVENT_VALUE_BITS / 8); /* mov gs:[rcx + 6], ax */
    PUT(assembler, 0x48, 0x8d, 0x41, sizeof(uint64_t));           /* lea rax, [rcx + 8] */
    PUT(assembler, 0x0f, 0xb7, 0xc8);                             /* movzx ecx, ax */
    PUT(assembler, 0xe3, 2, 0xeb, 6); /* jrcxz to the call; or else jump over it */
    PUT(assembler, 0xff, 0x15);       /* call through the pointer at the copy's start */
    put_int32(assembler, (uint32_t)-(assembler->out.code.count + sizeof(uint32_t)));
    put_in_block(assembler, true, STORE, RAX, IN_BLOCK(next_event));
}

static enum site_kind kind_of(const struct instruction *instruction,
                              const ZydisDecodedOperand *operand)
{
    if (!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
        return SITE_LOAD;
    if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ)
        return SITE_UPDATE;
    return instruction->is_nontemporal ? SITE_NONTEMPORAL_STORE : SITE_STORE;
}

/* `below` is how far the stack pointer is under the program's. */
static void put_operand_address(struct assembler *assembler, const ZydisDecodedOperand *operand,
                                int below)
{
    const int8_t base = decode_register(operand->mem.base);
    put_address(assembler, RAX, base, decode_register(operand->mem.index), operand->mem.scale,
                (int32_t)operand->mem.disp.value + (base == RSP ? below : 0));
}

static void put_vector_on_stack(struct assembler *assembler, ZydisRegister vector)
{
    const ZydisRegisterWidth bits = ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, vector);
    const bool needs_evex = bits == 512 || ZydisRegisterGetId(vector) >= 16;
    const ZydisEncoderOperand memory = { .type = ZYDIS_OPERAND_TYPE_MEMORY,
                                         .mem = { .base = ZYDIS_REGISTER_RSP, .size = bits / 8 } },
                              no_mask = { .type = ZYDIS_OPERAND_TYPE_REGISTER,
                                          .reg.value = ZYDIS_REGISTER_K0 },
                              source = { .type = ZYDIS_OPERAND_TYPE_REGISTER, .reg.value = vector };
    const ZydisEncoderRequest request = {
        .machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
        .mnemonic = needs_evex ? ZYDIS_MNEMONIC_VMOVDQU64 : ZYDIS_MNEMONIC_VMOVDQU,
        .operand_count = needs_evex ? 3 : 2,
        .operands = { memory, needs_evex ? no_mask : source, source },
    };
    unsigned char bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
    ZyanUSize length = sizeof bytes;

    if (ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(&request, bytes, &length)))
        put_bytes(assembler, bytes, length);
}

/* One event for each element of a gather or a scatter, whether or not its mask lets it through. */
static void put_element_events(struct writer *writer, size_t i, const struct decoded *decoded,
                               const ZydisDecodedOperand *operand)
{
    struct assembler *assembler = &writer->assembler;
    const int elements = decode_elements(decoded, operand);
    const bool has_wide_indices = decoded->head.opcode & 1;
    const unsigned site = add_site(
        writer, i, kind_of(&writer->routine->instructions.items[i], operand), operand->size / 8);

    put_stack_move(assembler, -RED_ZONE_BYTES - VECTOR_BYTES);
    put_vector_on_stack(assembler, operand->mem.index);
    for (int element = 0; element < elements; element++) {
        put_saving(assembler);
        put_operand_address(assembler, operand, RED_ZONE_BYTES + VECTOR_BYTES + SAVED_BYTES);
        PUT(assembler, 0x48, has_wide_indices ? 0x8b : 0x63, 0x8c, 0x24); /* mov or movsxd rcx */
        put_int32(assembler, (uint32_t)(SAVED_BYTES + element * (has_wide_indices ? 8 : 4)));
        put_address(assembler, RAX, RAX, RCX, operand->mem.scale, 0);
        put_event(assembler, site);
        put_restoring(assembler);
    }
    put_stack_move(assembler, RED_ZONE_BYTES + VECTOR_BYTES);
}

/* One event for each cache line of a repeated move or store, until the window closes. */
static void put_string_events(struct writer *writer, size_t i)
{
    struct assembler *assembler = &writer->assembler;
    const struct instruction *instruction = &writer->routine->instructions.items[i];

    put_saving(assembler);
    PUT(assembler, 0x9c); /* pushfq */
    put_push(assembler, RDX);
    put_push(assembler, RBX);
    put_address(assembler, RBX, NO_REGISTER, RCX, instruction->stored, 0);
    PUT(assembler, 0x31, 0xd2); /* xor edx, edx */
    put_label(assembler, label_of(i, LABEL_AGAIN));
    if (instruction->loaded) {
        put_address(assembler, RAX, RSI, RDX, 1, 0);
        put_event(assembler, add_site(writer, i, SITE_LOAD, CACHE_LINE_BYTES));
    }
    put_address(assembler, RAX, RDI, RDX, 1, 0);
    put_event(assembler, add_site(writer, i, SITE_STORE, CACHE_LINE_BYTES));
    put_in_block(assembler, false, 0x80, 7, IN_BLOCK(tracing)); /* cmp byte, 0 */
    PUT(assembler, 0);
    put_jump(assembler, IF_EQUAL, label_of(i, LABEL_DONE), false);
    PUT(assembler, 0x48, 0x83, 0xc2, CACHE_LINE_BYTES); /* add rdx, 64 */
    PUT(assembler, 0x48, 0x39, 0xda);                   /* cmp rdx, rbx */
    put_jump(assembler, IF_BELOW, label_of(i, LABEL_AGAIN), false);
    put_label(assembler, label_of(i, LABEL_DONE));
    put_pop(assembler, RBX);
    put_pop(assembler, RDX);
    PUT(assembler, 0x9d); /* popfq */
    put_restoring(assembler);
}

static void put_memory_events(struct writer *writer, size_t i)
{
    struct assembler *assembler = &writer->assembler;
    const struct instruction *instruction = &writer->routine->instructions.items[i];
    struct decoded decoded;

    if (!decode_operands(routine_bytes(writer->routine, instruction), instruction->length,
                         &decoded))
        return;
    for (const ZydisDecodedOperand *operand = decoded.operands;
         operand < decoded.operands + decoded.head.operand_count_visible; operand++) {
        if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || operand->mem.segment == ZYDIS_REGISTER_FS)
            continue;
        if (operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB) {
            put_element_events(writer, i, &decoded, operand);
            continue;
        }
        put_saving(assembler);
        put_operand_address(assembler, operand, SAVED_BYTES);
        put_event(assembler, add_site(writer, i, kind_of(instruction, operand), operand->size / 8));
        put_restoring(assembler);
    }
}

static void put_events(struct writer *writer, size_t i, bool traces_branch)
{
    struct assembler *assembler = &writer->assembler;
    const struct instruction *instruction = &writer->routine->instructions.items[i];

    if (instruction->repeats && instruction->stored) {
        put_string_events(writer, i);
    } else if (instruction->loaded + instruction->stored > 0 && !instruction->is_local) {
        put_memory_events(writer, i);
    } else if (traces_branch && instruction->flow == FLOW_BRANCH && !branches_on_rcx(instruction)) {
        put_saving(assembler);
        PUT(assembler, 0xb8, 0, 0, 0, 0);                               /* mov eax, 0 */
        PUT(assembler, 0x0f, 0x90 | (instruction->opcode & 0xf), 0xc0); /* setcc al */
        put_event(assembler, add_site(writer, i, SITE_BRANCH, 0));
        put_restoring(assembler);
    }
}

/* Goes back to the counting copy if the thread has seen the window close. */
static void put_exit(struct assembler *assembler, uint32_t offset, bool keep_flags)
{
    if (!keep_flags) {
        put_in_block(assembler, false, 0x80, 7, IN_BLOCK(tracing)); /* cmp byte, 0 */
        PUT(assembler, 0);
        put_jump_out(assembler, IF_EQUAL, offset, true);
        return;
    }
    put_saving(assembler);
    PUT(assembler, 0x65, 0x0f, 0xb6, 0x0c, 0x25); /* movzx ecx, byte gs:[tracing] */
    put_int32(assembler, IN_BLOCK(tracing));
    PUT(assembler, 0xe3, 2, 0xeb, 0); /* jrcxz to the exit; or else jump over it */
    const size_t exit_start = assembler->out.code.count;
    put_restoring(assembler);
    put_jump_out(assembler, ALWAYS_JUMP, offset, true);
    assembler->out.code.items[exit_start - 1] =
        (unsigned char)(assembler->out.code.count - exit_start);
    put_restoring(assembler);
}

static uint32_t counter_of(const struct writer *writer, int block)
{
    return writer->plan->first_counter + 2 * (uint32_t)block;
}

/* The branch of a loop of one block tells nothing that the counts do not. But a loop without other
 * events needs it, since a thread sees that the window has closed when its chunk is full. */
static bool only_closes_loop(const struct routine *routine, int b)
{
    const struct basic_block *block = &routine->blocks.items[b];
    for (size_t i = block->first; block->taken == b && i < block->end; i++)
        if (routine->instructions.items[i].loaded + routine->instructions.items[i].stored > 0 &&
            !routine->instructions.items[i].is_local)
            return true;
    return false;
}

static void put_block(struct writer *writer, int b, const struct way_in *resume)
{
    struct assembler *assembler = &writer->assembler;
    const struct routine *routine = writer->routine;
    const struct basic_block *block = &routine->blocks.items[b];

    put_label(assembler, label_of(block->first, LABEL_BLOCK));
    put_point(assembler, block->first, 0, 0);
    if (resume)
        put_exit(assembler, offset_of_way(writer, resume), block->needed & STATE_FLAGS);
    put_count(assembler, counter_of(writer, b), NO_REGISTER, block->needed & STATE_FLAGS);
    for (size_t i = block->first; i < block->end; i++) {
        const struct instruction *instruction = &routine->instructions.items[i];
        put_label(assembler, label_of(i, LABEL_INSTRUCTION));
        /* A string instruction that was interrupted has had its repetitions counted. */
        put_point(assembler, i, 0, instruction->repeats ? 0 : POINT_LANDING);
        if (instruction->repeats)
            put_count(assembler, counter_of(writer, b) + 1, RCX, true);
        if (!writer->plan->is_silent[block->loop])
            put_events(writer, i, !only_closes_loop(routine, b));
        put_point(assembler, i, 0, POINT_EXACT);
        if (instruction->flow == FLOW_JUMP || instruction->flow == FLOW_BRANCH)
            put_branch(assembler, instruction,
                       block->taken == NO_BLOCK
                           ? NO_NODE
                           : (int)label_of(routine->blocks.items[block->taken].first, LABEL_BLOCK));
        else
            put_original(assembler, instruction);
    }
}

/* Where the counting copy's way in leads while a window is open. */
static void put_way(struct writer *writer, const struct way_in *way)
{
    struct assembler *assembler = &writer->assembler;

    put_label(assembler, label_of_way(writer, way));
    put_point(assembler, way->instruction, 0, 0);
    put_in_block(assembler, false, 0xc6, 0, IN_BLOCK(tracing)); /* mov byte, 1 */
    PUT(assembler, 1);
    put_count(assembler, counter_of(writer, way->block), NO_REGISTER, true);
    put_jump(assembler, ALWAYS_JUMP, label_of(way->instruction, LABEL_INSTRUCTION), true);
}

static void put_copy(struct writer *writer)
{
    const struct routine *routine = writer->routine;
    g_autofree const struct way_in **resume = g_new0(const struct way_in *, routine->blocks.count);

    writer->plan->sites.count = 0;
    PUT(&writer->assembler, 0, 0, 0, 0, 0, 0, 0, 0); /* The agent puts a function's address here. */
    EACH (way, writer->counting->ways.ways)
        if (way->kind == WAY_RESUME)
            resume[way->block] = way;
    for (size_t b = 0; b < routine->blocks.count; b++)
        put_block(writer, (int)b, resume[b]);
    put_jump_out(&writer->assembler, ALWAYS_JUMP, routine->function->span.end, false);
    EACH (way, writer->counting->ways.ways)
        if (way->kind == WAY_PATCH)
            put_way(writer, way);
}

struct assembly isa_write_tracing(const struct routine *routine,
                                  const struct counting_plan *counting, struct tracing_plan *plan)
{
    struct writer writer = { assembler_new(routine, label_of(routine->instructions.count, 0) +
                                                        counting->ways.ways.count),
                             routine, counting, plan };

    while (assembler_needs_pass(&writer.assembler))
        put_copy(&writer);
    EACH (way, counting->ways.ways)
        if (way->kind == WAY_PATCH)
            *LIST_ADD(writer.assembler.out.patches) =
                (struct patch){ offset_of_way(&writer, way),
                                writer.assembler.labels[label_of_way(&writer, way)],
                                PATCH_TO_COPY,
                                { 0x0f, 0x1f, 0x44, 0, 0 } };
    assembler_free(&writer.assembler);
    return writer.assembler.out;
}
