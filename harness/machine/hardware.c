#include "machine/hardware.h"

#include "model/bytes.h"

#include <errno.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGEST_XML_BYTES = 64 << 20 };

/* No cache is a thousandth of this, and the sizes of arrays are multiples of the caches'. */
constexpr uint64_t LARGEST_CACHE_BYTES = 1ULL << 40;

static int cores_below(const struct hwloc_obj *object)
{
    int count = object->type == HWLOC_OBJ_CORE || object->type == HWLOC_OBJ_PU;
    for (unsigned i = 0; object->type != HWLOC_OBJ_CORE && i < object->arity; i++)
        count += cores_below(object->children[i]);
    return count;
}

int hardware_cores_in(const struct hwloc_obj *object)
{
    for (const struct hwloc_obj *above = object->parent; above; above = above->parent)
        if (above->type == HWLOC_OBJ_CORE)
            return 1;
    return cores_below(object);
}

static bool start(hwloc_topology_t *topology, unsigned long flags, struct error *err)
{
    if (hwloc_topology_init(topology) != 0)
        return UNMEASURABLE(err, "cannot start hwloc: %s", g_strerror(errno));
    hwloc_topology_set_flags(*topology, flags);
    return true;
}

static bool may_use_every_cpu(void)
{
    cpu_set_t mask[HARDWARE_MOST_CPUS / CPU_SETSIZE];
    return sched_getaffinity(0, sizeof mask, mask) == 0 &&
           CPU_COUNT_S(sizeof mask, mask) >= sysconf(_SC_NPROCESSORS_ONLN);
}

static bool load_this_machine(hwloc_topology_t topology, const struct detect_request *request,
                              struct error *err)
{
    /* hwloc's x86 component runs on every CPU in turn, even on those that were left to others. */
    if (request->cpus || !may_use_every_cpu())
        hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    if (hwloc_topology_load(topology) != 0)
        return UNMEASURABLE(err, "hwloc cannot read this machine: %s", g_strerror(errno));
    /* Pinning would succeed there and do nothing. */
    return hwloc_topology_is_thissystem(topology) ||
           UNMEASURABLE(err, "hwloc is replaying another machine; unset HWLOC_XMLFILE, "
                             "HWLOC_SYNTHETIC and HWLOC_FSROOT");
}

static bool read_xml(const char *path, GString *xml, struct error *err)
{
    if (!bytes_read(path, LARGEST_XML_BYTES, xml, err))
        return false;

    /* Editors on Windows add a byte-order mark and carriage returns. hwloc's own parser of XML
     * accepts neither. */
    size_t kept = 0;
    for (size_t i = g_str_has_prefix(xml->str, "\xef\xbb\xbf") ? 3 : 0; i < xml->len; i++)
        if (xml->str[i] != '\r')
            xml->str[kept++] = xml->str[i];
    g_string_truncate(xml, kept);
    return true;
}

/* hwloc crashes on some damaged files, so a child process tries first. */
static bool survives_loading(hwloc_topology_t topology)
{
    int status = 0;
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, _exit);
        signal(SIGABRT, _exit);
        close(STDERR_FILENO);
        _exit(hwloc_topology_load(topology) != 0);
    }
    return child < 0 || (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0);
}

static bool explain_refusal(const char *path, const GString *xml, struct error *err)
{
    static const char opening[] = "<topology version=";
    const char *version = strstr(xml->str, opening);
    const long format =
        version && version[strlen(opening)] ? strtol(version + sizeof opening, nullptr, 10) : 0;
    const long own = (long)(hwloc_get_api_version() >> 16);

    if (format > own)
        return BAD_INPUT(
            err,
            "%s is in hwloc's format %ld, which is too new for the hwloc %ld that "
            "roofline uses; save it again with 'lstopo --export-xml-flags v%ld FILE.xml'",
            path, format, own, own);
    return BAD_INPUT(
        err, "%s is malformed, or not a topology that hwloc reads; make one with 'lstopo FILE.xml'",
        path);
}

/* hwloc accepts some files that describe no possible machine. */
static bool check_object(const struct hwloc_obj *object, hwloc_bitmap_t seen, struct error *err)
{
    if (hwloc_obj_type_is_cache(object->type) && object->attr->cache.size > LARGEST_CACHE_BYTES)
        return BAD_INPUT(err, "the file is damaged: it has a cache of %s",
                         units_size((double)object->attr->cache.size));
    if (object->type == HWLOC_OBJ_PU) {
        if (object->os_index >= HARDWARE_MOST_CPUS)
            return BAD_INPUT(err, "it has a CPU number of %u, past the limit of %d",
                             object->os_index, HARDWARE_MOST_CPUS - 1);
        if (hwloc_bitmap_isset(seen, object->os_index))
            return BAD_INPUT(err, "it has two CPUs with the number %u", object->os_index);
        hwloc_bitmap_set(seen, object->os_index);
    }
    for (unsigned i = 0; i < object->arity; i++)
        if (!check_object(object->children[i], seen, err))
            return false;
    return true;
}

static bool load_xml(hwloc_topology_t topology, const char *path, const GString *xml,
                     struct error *err)
{
    if (hwloc_topology_set_xmlbuffer(topology, xml->str, (int)xml->len + 1) != 0 ||
        !survives_loading(topology) || hwloc_topology_load(topology) != 0)
        return explain_refusal(path, xml, err);

    hwloc_bitmap_t seen = hwloc_bitmap_alloc();
    const bool ok = check_object(hwloc_get_root_obj(topology), seen, err) || FAILED_IN(err, path);
    hwloc_bitmap_free(seen);
    return ok;
}

static bool load(const struct detect_request *request, const GString *xml, unsigned long flags,
                 hwloc_topology_t *topology, struct error *err)
{
    return start(topology, flags, err) &&
           (request->xml_path ? load_xml(*topology, request->xml_path, xml, err)
                              : load_this_machine(*topology, request, err));
}

bool hardware_load(const struct detect_request *request, struct hardware *hardware,
                   struct error *err)
{
    g_autoptr(GString) xml = g_string_new(nullptr);

    *hardware = (struct hardware){};
    if ((request->xml_path && !read_xml(request->xml_path, xml, err)) ||
        !load(request, xml, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED, &hardware->whole, err))
        return false;
    return hwloc_bitmap_isequal(hwloc_topology_get_allowed_cpuset(hardware->whole),
                                hwloc_topology_get_topology_cpuset(hardware->whole)) ||
           load(request, xml, 0, &hardware->allowed, err);
}
