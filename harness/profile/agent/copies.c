/* Installs the copies that roofline orders, and keeps the table of them. */
#include "profile/agent/agent.h"

#include <linux/membarrier.h>
#include <sys/auxv.h>
#include <sys/mman.h>

enum {
    INSTALLED_LIMIT = 1 << 16,
    AREA_LIMIT = 256,
    AREA_BYTES = 2 << 20,
    REACH_BYTES = 1 << 29, /* Any two copies of a module stay within a 32-bit displacement. */
};

/* Entries are only ever added, so a signal handler can search the table without the lock. */
static struct installed table[INSTALLED_LIMIT];
static _Atomic size_t installed_count;

static struct span areas[AREA_LIMIT]; /* the unused parts of the memory that holds copies */
static size_t area_count;

static uint64_t page_bytes;
static uint32_t orders_seen;
static bool can_patch_live;
static atomic_bool given_up, tracing_is_on;
static _Atomic int threads_unloading;
_Atomic uint32_t unloads;

bool copies_are_allowed(void) { return channel->counts && !given_up; }

static bool holds(const struct installed *entry, uint64_t address)
{
    return (entry->original.start <= address && address < entry->original.end &&
            !entry->copy->traces) ||
           (address - (uint64_t)entry->code < entry->copy->code.count && entry->original.end);
}

const struct installed *copies_find(uint64_t address)
{
    static PER_THREAD const struct installed *latest;
    if (latest && holds(latest, address))
        return latest;
    for (size_t i = installed_count; i-- > 0;)
        if (holds(&table[i], address))
            return latest = &table[i];
    return nullptr;
}

static bool is_near(uint64_t address, struct span module)
{
    return address + REACH_BYTES > module.start && address <= module.end + REACH_BYTES;
}

/* Below the module first, since a program's heap grows above it. */
static uint64_t map_near(struct span module, uint64_t bytes)
{
    for (int above = 0; above <= 1; above++) {
        for (uint64_t away = bytes; away < REACH_BYTES / 2; away += AREA_BYTES) {
            if (!above && module.start < away + LARGEST_PAGE_BYTES)
                break;
            const uint64_t wanted = above ? module.end + REACH_BYTES - away : module.start - away;
            const long mapping =
                SYSTEM_CALL(mmap, wanted & -page_bytes, bytes, PROT_READ | PROT_WRITE | PROT_EXEC,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            if (mapping < 0)
                return 0;
            if (is_near((uint64_t)mapping, module))
                return (uint64_t)mapping;
            SYSTEM_CALL(munmap, mapping, bytes);
        }
    }
    return 0;
}

static char *allocate_near(struct span module, uint64_t bytes)
{
    struct span *area = areas;
    bytes = (bytes + CACHE_LINE_BYTES - 1) & -(uint64_t)CACHE_LINE_BYTES;
    while (area < areas + area_count &&
           (area->end - area->start < bytes || !is_near(area->start, module)))
        area++;
    if (area == areas + area_count) {
        const uint64_t size = bytes > AREA_BYTES ? whole_pages(bytes) : AREA_BYTES,
                       start = area_count < AREA_LIMIT ? map_near(module, size) : 0;
        if (!start)
            return nullptr;
        areas[area_count++] = (struct span){ start, start + size };
    }
    area->start += bytes;
    return (char *)(area->start - bytes);
}

static uint64_t bias_of(const struct installed *entry)
{
    return entry->original.start - entry->copy->function.start;
}

uint64_t copies_behind_relay(uint64_t address)
{
    for (size_t i = 0; i < installed_count; i++) {
        const struct span near = { table[i].original.start - RELAY_REACH,
                                   table[i].original.end + RELAY_REACH };
        if (!span_holds(&near, address))
            continue;
        const struct patch *patches = COPY_ARRAY(struct patch, table[i].copy, patches);
        for (uint32_t p = 0; p < table[i].copy->patches.count; p++)
            if (patches[p].kind == PATCH_SHORT && patches[p].target + bias_of(&table[i]) == address)
                return patches[p].at + bias_of(&table[i]);
    }
    return address;
}

/* Makes every thread drop the instructions that it has fetched ahead. */
static void synchronise_threads(void)
{
    SYSTEM_CALL(membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE);
}

static void write_patch(const struct installed *entry, const struct patch *patch, bool on)
{
    const uint64_t at =
        patch->at + (entry->copy->traces ? (uint64_t)entry->counting->code : bias_of(entry));
    const uint64_t target =
        patch->target + (patch->kind == PATCH_SHORT ? bias_of(entry) : (uint64_t)entry->code);
    uint8_t bytes[PATCH_BYTES];
    const int length = cpu_encode_patch(patch->kind, at, target, bytes);
    cpu_write_code((char *)at, on ? bytes : patch->replaced, length);
}

static void write_patches(const struct installed *entry, bool relays, bool on)
{
    const struct patch *patches = COPY_ARRAY(struct patch, entry->copy, patches);
    for (uint32_t i = 0; i < entry->copy->patches.count; i++)
        if ((patches[i].kind == PATCH_RELAY) == relays)
            write_patch(entry, &patches[i], on);
}

static bool protect_patches(const struct installed *entry, int protection)
{
    const struct patch *patches = COPY_ARRAY(struct patch, entry->copy, patches);
    uint64_t low = entry->copy->function.start, high = entry->copy->function.end;
    for (uint32_t i = 0; i < entry->copy->patches.count; i++) {
        low = patches[i].at < low ? patches[i].at : low;
        high = patches[i].at + PATCH_BYTES > high ? patches[i].at + PATCH_BYTES : high;
    }
    low = (low + bias_of(entry)) & -page_bytes;
    return SYSTEM_CALL(mprotect, low, high + bias_of(entry) - low, protection) == 0;
}

static bool is_mapped(struct span span)
{
    const uint64_t start = span.start & -page_bytes;
    return SYSTEM_CALL(msync, start, span.end - start, MS_ASYNC) == 0;
}

static bool place_code(struct installed *entry)
{
    const struct copy *copy = entry->copy;
    const struct fixup *fixups = COPY_ARRAY(struct fixup, copy, fixups);
    const uint64_t bias = bias_of(entry);

    entry->code = allocate_near((struct span){ copy->module.start + bias, copy->module.end + bias },
                                copy->code.count);
    for (uint32_t i = 0; entry->code && i < copy->code.count; i++)
        entry->code[i] = COPY_ARRAY(char, copy, code)[i];
    for (uint32_t i = 0; entry->code && i < copy->fixups.count; i++) {
        const uint64_t base = fixups[i].into_counting_copy ? (uint64_t)entry->counting->code : bias;
        cpu_apply_fixup(entry->code + fixups[i].offset, (int64_t)(base - (uint64_t)entry->code));
    }
    return entry->code != nullptr;
}

static void install_tracing(struct installed *entry)
{
    entry->counting = (struct installed *)copies_find(entry->original.start);
    if (!entry->counting || entry->counting->tracing ||
        entry->counting->copy->checksum != entry->copy->checksum || !place_code(entry))
        return;
    cpu_link_tracing(entry->code);
    installed_count++;
    synchronise_threads();
    entry->counting->tracing = entry;
    if (tracing_is_on)
        write_patches(entry, false, true);
}

/* The relays and the copy must be in place in every thread's eyes before anything leads to them. */
static bool install_counting(struct installed *entry)
{
    const struct span original = entry->original;
    if (!is_mapped(original) ||
        copy_checksum((const unsigned char *)original.start, original.end - original.start) !=
            entry->copy->checksum)
        return false;
    if ((entry->copy->is_live && !can_patch_live) || !place_code(entry) ||
        !protect_patches(entry, PROT_READ | PROT_WRITE | PROT_EXEC)) {
        channel->troubles |= TROUBLE_PATCH;
        return false;
    }
    write_patches(entry, true, true);
    if (entry->copy->is_live)
        synchronise_threads();
    installed_count++;
    write_patches(entry, false, true);
    if (entry->copy->is_live)
        synchronise_threads();
    protect_patches(entry, PROT_READ | PROT_EXEC);
    return true;
}

static bool install(const struct order *order)
{
    const struct copy *copy = (const struct copy *)(channel->heap + order->copy);
    if (installed_count == INSTALLED_LIMIT)
        return false;
    struct installed *entry = &table[installed_count];
    entry->copy = copy;
    entry->original =
        (struct span){ copy->function.start + order->bias, copy->function.end + order->bias };
    if (!copy->traces)
        return install_counting(entry);
    install_tracing(entry);
    return true;
}

void copies_follow_orders(void)
{
    if (orders_seen == channel->orders_given || !shared_try_lock())
        return;
    for (; orders_seen < channel->orders_given && !threads_unloading && !given_up; orders_seen++) {
        const struct order *order = &channel->orders[orders_seen];
        if (order->process == process_number && order->unloads == unloads && order->copy &&
            (((const struct copy *)(channel->heap + order->copy))->is_live))
            install(order);
    }
    shared_unlock();
}

void copies_after_fork(void)
{
    orders_seen = channel->orders_given;
    threads_unloading = 0;
}

/* One copy may put a relay into the code that the one before it made unused. So after a failure,
 * only copies that are safe by themselves are installed. */
static void await_own_copies(void)
{
    for (bool all_installed = true;; orders_seen++) {
        while (orders_seen == channel->orders_given)
            if (orders_seen == ORDER_LIMIT || !shared_wait(&channel->orders_given, orders_seen))
                return;
        const struct order *order = &channel->orders[orders_seen];
        if (order->process != process_number)
            continue;
        if (!order->copy)
            return;
        if (all_installed || ((const struct copy *)(channel->heap + order->copy))->is_live)
            all_installed &= install(order);
    }
}

void copies_start(void)
{
    const uint64_t entry_address = getauxval(AT_ENTRY);

    page_bytes = getauxval(AT_PAGESZ);
    orders_seen = channel->orders_given;
    given_up |= !cpu_block();
    if (!copies_are_allowed() || !mappings_report(entry_address))
        return;
    can_patch_live =
        SYSTEM_CALL(membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE) == 0;
    shared_lock();
    struct record *record = shared_begin_record();
    if (record) {
        record->entry_address = entry_address;
        shared_publish(record, RECORD_START, true);
        await_own_copies();
    }
    shared_unlock();
}

void copies_set_tracing(bool on)
{
    if (on == tracing_is_on || !shared_try_lock())
        return;
    tracing_is_on = on;
    for (size_t i = 0; i < installed_count; i++)
        if (table[i].counting && table[i].original.end)
            write_patches(&table[i], false, on);
    shared_unlock();
}

void copies_give_up(void)
{
    if (!channel || !channel->counts || atomic_exchange(&given_up, true))
        return;
    channel->troubles |= TROUBLE_REGISTER;
    shared_lock();
    for (size_t i = installed_count; i-- > 0;) {
        if (table[i].copy->traces || !table[i].original.end ||
            !protect_patches(&table[i], PROT_READ | PROT_WRITE | PROT_EXEC))
            continue;
        write_patches(&table[i], false, false);
        synchronise_threads();
        if (!table[i].copy->is_live) /* Its relays lie over real instructions. */
            write_patches(&table[i], true, false);
        protect_patches(&table[i], PROT_READ | PROT_EXEC);
    }
    shared_unlock();
}

/* Nothing is patched while a library may be going away, and its copies are forgotten after it. */
EXPORT int dlclose(void *handle)
{
    if (!channel)
        return NEXT(dlclose)(handle);
    shared_lock();
    threads_unloading++;
    shared_unlock();

    const int failure = NEXT(dlclose)(handle);

    shared_lock();
    for (size_t i = 0; i < installed_count; i++)
        if (table[i].original.end && table[i].copy->is_live && !is_mapped(table[i].original))
            table[i].original.end = 0;
    mappings_forget();
    unloads++;
    threads_unloading--;
    shared_unlock();
    return failure;
}
