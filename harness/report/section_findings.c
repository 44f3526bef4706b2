/* What was found out about the machine along the way. */
#include "model/text.h"
#include "report/sections.h"

static const char *cores_of(const struct guest *guest)
{
    const int pairs = guest->paired_cpus / 2;

    if (guest->hidden_core_types == FINDING_YES)
        return "run on both fast and slow cores, although the guest is shown one type. The "
               "theoretical peak counts every core as a fast one, so it is too high";
    if (guest->hidden_smt == FINDING_YES)
        return text_format("are really about %s: %s are SMT threads in pairs. The theoretical peak "
                           "counts each as a core, so it is too high",
                           text_count(guest->cpus - pairs, "core"),
                           guest->paired_cpus == guest->cpus
                               ? "they"
                               : text_format("%d of them", guest->paired_cpus));
    return guest->hidden_smt == FINDING_NO ? "are separate cores" : "may or may not share cores";
}

static const char *l3_of(const struct guest *guest)
{
    if (guest->handover_seconds == 0)
        return "";
    return text_format(" %s: a cache line took %.0f ns to pass between them.",
                       guest->shared_l3 == FINDING_YES
                           ? "They shared an L3 cache, and its one link to DRAM"
                       : guest->shared_l3 == FINDING_NO ? "They did not all share an L3 cache"
                                                        : "Whether they share an L3 is unknown",
                       1e9 * guest->handover_seconds);
}

void section_findings(const struct result *result, struct document *document)
{
    const struct guest *guest = &result->guest;

    if (guest->cpus > 1)
        document_add(document, BLOCK_TEXT, "These %d virtual CPUs %s.%s", guest->cpus,
                     cores_of(guest), l3_of(guest));
    else if (guest->hidden_core_types == FINDING_YES)
        document_add(document, BLOCK_TEXT, "This virtual CPU moves between fast and slow cores.");
    EACH (note, result->notes)
        document_add(document, BLOCK_TEXT, "%s", *note);
    if (result->machine.simulated)
        document_add(document, BLOCK_TEXT, "This machine is simulated: nothing was measured.");
}
