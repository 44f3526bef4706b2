/* Chooses where the jumps into a function's copy go. A jump takes five bytes. Where only two can be
 * had, a short jump leads to a relay: five unused bytes nearby that hold the long one. */
#include "profile/x86/decode.h"

#include <string.h>

/* Which bytes in and around a function could hold a relay. */
struct room {
    struct span span;
    bool *is_spare;
};

static struct room room_around(const struct routine *routine)
{
    const struct span span = { routine->function->span.start - RELAY_REACH,
                               routine->function->span.end + RELAY_REACH };
    return (struct room){ span, g_new0(bool, span.end - span.start) };
}

static void set_spare(struct room *room, uint64_t address, size_t count, bool is_spare)
{
    memset(room->is_spare + (address - room->span.start), is_spare, count);
}

/* Gives the address of a relay that a short jump at `from` can reach, or 0. */
static uint64_t take_relay(struct room *room, uint64_t from)
{
    const uint64_t after = from + SHORT_PATCH_BYTES;
    for (uint64_t at = after - RELAY_REACH;
         at < after + RELAY_REACH && at + PATCH_BYTES <= room->span.end; at++) {
        if (!memchr(room->is_spare + (at - room->span.start), false, PATCH_BYTES)) {
            set_spare(room, at, PATCH_BYTES, false);
            return at;
        }
    }
    return 0;
}

/* Before any thread has run the function */

/* The bytes from a block's start to the next entry or call; and whether they could as well be left
 * to run uncounted where they are. */
static size_t bytes_at_entry(const struct routine *routine, size_t first, bool *harmless)
{
    size_t bytes = 0;
    *harmless = true;
    for (size_t b = first; b < routine->blocks.count && bytes < PATCH_BYTES &&
                           (b == first || !routine->blocks.items[b].is_entry);
         b++) {
        for (size_t i = routine->blocks.items[b].first;
             i < routine->blocks.items[b].end && bytes < PATCH_BYTES; i++) {
            const struct instruction *instruction = &routine->instructions.items[i];
            if (instruction->flow == FLOW_CALL)
                return bytes;
            *harmless &= !instruction->flops && !instruction->target;
            bytes += instruction->length;
        }
    }
    return MIN(bytes, PATCH_BYTES);
}

/* Once every entry is patched, all of the original but its calls is unused. A dense switch may need
 * the unused code of the function before it too. */
static struct room unused_once_patched(const struct routine *routine,
                                       const struct spare_bytes *spare)
{
    struct room room = room_around(routine);
    const uint64_t gap = routine->function->span.start - spare->end;
    bool harmless;

    for (uint64_t i = 0; gap < RELAY_REACH && i + gap < RELAY_REACH; i++)
        room.is_spare[i] = spare->is_spare[i + gap];
    EACH (instruction, routine->instructions)
        set_spare(&room, instruction->address, instruction->length, instruction->flow != FLOW_CALL);
    EACH (block, routine->blocks)
        if (block->is_entry)
            set_spare(&room, routine_address(routine, block),
                      bytes_at_entry(routine, (size_t)(block - routine->blocks.items), &harmless),
                      false);
    return room;
}

bool isa_patch_entries(const struct routine *routine, struct spare_bytes *spare,
                       struct ways_in *ways)
{
    struct room room = unused_once_patched(routine, spare);
    bool fits = true, harmless;

    for (size_t b = 0; fits && b < routine->blocks.count; b++) {
        const struct basic_block *block = &routine->blocks.items[b];
        if (!block->is_entry)
            continue;
        const size_t bytes = bytes_at_entry(routine, b, &harmless);
        const uint64_t relay = bytes >= SHORT_PATCH_BYTES && bytes < PATCH_BYTES
                                   ? take_relay(&room, routine_address(routine, block))
                                   : 0;
        if (bytes == PATCH_BYTES || relay)
            *LIST_ADD(ways->ways) = (struct way_in){ WAY_PATCH, (int)b, block->first, relay };
        else if (harmless)
            *LIST_ADD(ways->unpatched) = (int)b;
        else
            fits = false;
    }
    if (fits) {
        spare->end = routine->function->span.end;
        memcpy(spare->is_spare, room.is_spare + (spare->end - RELAY_REACH - room.span.start),
               RELAY_REACH);
    }
    g_free(room.is_spare);
    return fits;
}

/* While threads may be running the function */

/* Any instruction of the original may still run, so only padding is unused: inside the function,
 * and between it and the next. */
static struct room padding_of(const struct image *image, const struct routine *routine)
{
    struct room room = room_around(routine);
    const struct instruction *last = &routine->instructions.items[routine->instructions.count - 1];
    const struct function *next = routine->function + 1;
    const uint64_t limit = next < image->functions.items + image->functions.count
                               ? MIN(next->span.start, room.span.end)
                               : 0;
    struct instruction filler;

    EACH (block, routine->blocks)
        for (size_t i = block->first; block->is_unused && i < block->end; i++)
            set_spare(&room, routine->instructions.items[i].address,
                      routine->instructions.items[i].length, true);
    for (uint64_t at = routine->function->span.end; !instruction_falls_through(last) && at < limit;
         at += filler.length) {
        const unsigned char *bytes = image_bytes(image, at, limit - at);
        if (!bytes || !isa_decode(bytes, limit - at, at, &filler) ||
            !(filler.is_padding || bytes[0] == 0xcc /* int3 */))
            break;
        set_spare(&room, at, filler.length, true);
    }
    return room;
}

/* One store can replace an instruction's first bytes only if they lie in one cache line. */
static bool can_replace(const struct instruction *instruction, int bytes)
{
    return instruction->flow != FLOW_CALL && instruction->length >= bytes &&
           instruction->address % CACHE_LINE_BYTES + (uint64_t)bytes <= CACHE_LINE_BYTES;
}

static bool patch_block(const struct routine *routine, int b, struct room *room,
                        struct ways_in *ways)
{
    const struct basic_block *block = &routine->blocks.items[b];
    struct way_in way = { .kind = WAY_PATCH, .block = b, .instruction = block->end };

    for (size_t i = block->first; way.instruction == block->end && i < block->end; i++)
        if (can_replace(&routine->instructions.items[i], PATCH_BYTES))
            way.instruction = i;
    for (size_t i = block->first; way.instruction == block->end && i < block->end; i++)
        if (can_replace(&routine->instructions.items[i], SHORT_PATCH_BYTES) &&
            (way.relay = take_relay(room, routine->instructions.items[i].address)))
            way.instruction = i;
    if (way.instruction < block->end)
        *LIST_ADD(ways->ways) = way;
    return way.instruction < block->end;
}

void isa_patch_live(const struct image *image, const struct routine *routine, struct ways_in *ways)
{
    struct room room = padding_of(image, routine);
    g_autofree bool *is_queued = g_new0(bool, routine->blocks.count);
    int_list queue = {};

    ways->are_live = true;
    for (size_t b = 0; b < routine->blocks.count; b++)
        if ((is_queued[b] = routine->blocks.items[b].is_entry))
            *LIST_ADD(queue) = (int)b;
    for (size_t i = 0; i < queue.count; i++) {
        const struct basic_block *block = &routine->blocks.items[queue.items[i]];
        if (patch_block(routine, queue.items[i], &room, ways))
            continue;
        *LIST_ADD(ways->unpatched) = queue.items[i];
        for (int side = 0; side < 2; side++) {
            const int successor = side ? block->taken : block->next;
            if (successor != NO_BLOCK && !is_queued[successor]) {
                is_queued[successor] = true;
                *LIST_ADD(queue) = successor;
            }
        }
    }
    g_free(queue.items);
    g_free(room.is_spare);
}
