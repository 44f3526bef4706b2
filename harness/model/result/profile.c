#include "model/result/profile.h"

#include "model/result/by_level.h"
#include "model/text.h"

#include <math.h>

const char *const number_format_names[] = { "fp64", "fp32", "fp16", "bf16", "x87", nullptr };

#define OWNER flop_share
static const struct field flop_share_fields[] = {
    CHOICE(precision, number_format_names, REQUIRED, "The number format."),
    VALUE(vector_bits, REQUIRED, "The vectors' width; for scalar code, that of one number."),
    VALUE(flops, REQUIRED, "The flops in instructions of this format and width."),
    END,
};
#undef OWNER

#define OWNER traffic
static const struct field traffic_fields[] = {
    BY_LEVEL("", bytes, UNLESS_NAN,
             "Lines filled from this level plus dirty lines written back to it, in bytes. Absent "
             "where only a range is known."),
    BY_LEVEL("_low", low, ALWAYS, "The least that this level's traffic can be."),
    BY_LEVEL("_high", high, ALWAYS, "The most that this level's traffic can be."),
    BY_LEVEL("_written", written, ALWAYS, "The part of that most which is writes."),
    VALUE(accesses, ALWAYS, "The number of simulated loads and stores that the figures rest on."),
    END,
};
#undef OWNER

#define OWNER caller
static const struct field caller_fields[] = {
    VALUE(function, OPTIONAL, "The function that holds the calling loop."),
    VALUE(file, OPTIONAL, "Its source file."),
    VALUE(line, OPTIONAL, "The calling loop's line."),
    VALUE(module, OPTIONAL, "Its program or library."),
    VALUE(address, OPTIONAL, "The address of the calling loop's region."),
    VALUE(fraction, OPTIONAL, "The share of this region's time that was called from there."),
    END,
};
#undef OWNER

#define OWNER source_line
static const struct field source_fields[] = {
    VALUE(line, REQUIRED, "The line's number in the region's file."),
    VALUE(samples, OPTIONAL, "The samples that fell on its instructions."),
    VALUE(text, REQUIRED, "The line itself."),
    END,
};
#undef OWNER

#define OWNER assembly_line
static const struct field assembly_fields[] = {
    VALUE(address, REQUIRED, "The instruction's address in its module, in hexadecimal."),
    VALUE(text, REQUIRED, "The instruction."),
    VALUE(line, OPTIONAL, "The line of the region's file that it comes from."),
    VALUE(samples, OPTIONAL, "Samples often fall on the instruction after the slow one."),
    VALUE(executions, OPTIONAL, "How often it ran."),
    END,
};
#undef OWNER

#define OWNER region
static const struct field region_fields[] = {
    VALUE(function, REQUIRED, "The function's or the marker's name."),
    VALUE(file, OPTIONAL, "The source file, from debug information."),
    VALUE(line, OPTIONAL, "The line of the loop, or of the function's start."),
    VALUE(module, OPTIONAL, "The program or library."),
    VALUE(address, OPTIONAL, "Where it starts in that module, in hexadecimal."),
    VALUE(inlined_from, OPTIONAL, "The header's file and line, if the code was inlined from one."),
    VALUE(nest_address, OPTIONAL, "The address of the outermost loop around it."),
    VALUE(nest_line, OPTIONAL, "The line of that loop."),
    VALUE(depth, OPTIONAL, "1 for an outermost loop, 2 for a loop inside that, and so on."),
    OBJECT(caller, caller_fields, "The loop that calls this function most."),
    VALUE(is_loop, ALWAYS, "True for a loop, less the loops inside it; false for code in no loop."),
    VALUE(calls, ALWAYS, "Whether it calls functions, which are regions of their own."),
    VALUE(flops, UNLESS_NAN, "Its floating-point operations. Absent if they were not counted."),
    VALUE(bytes, UNLESS_NAN, "The bytes that its instructions load and store."),
    VALUE(iterations, OPTIONAL, "How often the compiled loop's body ran."),
    VALUE(entries, OPTIONAL, "How often the loop was started."),
    VALUE(seconds, ALWAYS, "Wall time; 0 if it was never sampled."),
    VALUE(cpu_seconds, OPTIONAL, "CPU time, summed over threads."),
    VALUE(samples, ALWAYS, "The number of samples that its time rests on."),
    VALUE(threads, ALWAYS, "The number of threads that ran it at once."),
    VALUE(running_threads, OPTIONAL, "The mean number of threads that were working while it ran."),
    VALUE(least_thread_seconds, OPTIONAL, "The least time that one of its threads spent in it."),
    VALUE(mean_thread_seconds, OPTIONAL, "The mean time that its threads spent in it."),
    VALUE(greatest_thread_seconds, OPTIONAL, "The most time that one of its threads spent in it."),
    VALUE(waiting_seconds, OPTIONAL, "The time that other threads waited or slept for it."),
    VALUE(rough, OPTIONAL, "Why its rate is only rough, if it is."),
    VALUE(uncounted, OPTIONAL, "Why it could not be counted."),
    VALUE(intensity, OPTIONAL, "Flops for each byte that its instructions load and store."),
    VALUE(flops_per_second, OPTIONAL, "Its flops over its wall time."),
    VALUE(precision, OPTIONAL, "The number format of the largest share of its flops."),
    VALUE(vector_bits, OPTIONAL, "The vector width of that share; 64 or less is scalar."),
    ROWS(flops_by, flop_share_fields, "Its flops by format and width, largest first."),
    VALUE(fma_flops, OPTIONAL, "The flops in fused multiply-adds."),
    VALUE(divide_flops, OPTIONAL, "The flops in divides and square roots."),
    VALUE(local_bytes, OPTIONAL, "The bytes at fixed addresses: variables, spills and constants."),
    VALUE(local_stored_bytes, OPTIONAL, "The stores among those."),
    VALUE(stored_bytes, OPTIONAL, "The bytes stored at moving addresses."),
    VALUE(nontemporal_bytes, OPTIONAL, "The part of those that bypasses the caches."),
    VALUE(in_place_bytes, OPTIONAL, "Only in results of 0.1.0: stores to arrays that it loads."),
    VALUE(strided_bytes, OPTIONAL, "Only in results of 0.1.0: accesses a line or more apart."),
    VALUE(footprint_bytes, OPTIONAL, "The memory that its accesses span, as far as samples show."),
    OBJECT(traffic, traffic_fields,
           "The bytes that moved between each level and the one above it over the whole run, from "
           "a cache simulation."),
    VALUE(traffic_unknown, OPTIONAL, "Why it has no traffic figures."),
    OBJECT(evidence, evidence_fields, "What its cause was worked out from."),
    VALUE(bound, OPTIONAL, "The roof that it is nearest to: 'compute', or a level of memory."),
    VALUE(roof_flops_per_second, OPTIONAL, "The flop rate that this roof allows it."),
    VALUE(roof_bytes_per_second, OPTIONAL, "That level's bandwidth for its reads and writes."),
    VALUE(roof_fraction, OPTIONAL, "How much of that roof it reaches; 1 is all."),
    VALUE(cycles_per_iteration, OPTIONAL, "Its CPU time for one iteration, in core cycles."),
    ROWS(needs, need_fields, "What each resource alone would need, largest first."),
    VALUE(cause, OPTIONAL,
          "Why a hot loop is no faster: bandwidth, wasted_traffic, latency, dependency, divide, "
          "branches, short_trips, calls, scalar, narrow, unoptimised, false_sharing, imbalance, "
          "compute or unknown."),
    VALUE(gain, OPTIONAL, "The factor that the advised fix is expected to gain in this loop."),
    VALUE(program_gain, OPTIONAL, "The factor that it is expected to gain in the whole program."),
    VALUE(advice, OPTIONAL, "The evidence, the fix and the gain, in words."),
    ROWS(source, source_fields, "A hot loop's source lines."),
    ROWS(assembly, assembly_fields, "A hot loop's instructions."),
    END,
};
#undef OWNER

#define OWNER profile
const struct field profile_fields[] = {
    VALUE(program, REQUIRED, "The command."),
    VALUE(rank, OPTIONAL, "The MPI rank, if each rank has a profile of its own."),
    VALUE(flops, UNLESS_NAN, "The flops in all code that was counted."),
    VALUE(bytes, UNLESS_NAN, "The bytes that this code loaded and stored."),
    VALUE(seconds, ALWAYS, "The program's wall time."),
    VALUE(counting_seconds, OPTIONAL,
          "The wall time of the counted run, with the profiler's own work."),
    VALUE(cpu_seconds, OPTIONAL, "The CPU time of all its processes."),
    VALUE(waiting_seconds, OPTIONAL, "CPU time spent spinning, or in OpenMP's and MPI's runtimes."),
    VALUE(unsampled_seconds, OPTIONAL, "CPU time that no sample covers."),
    VALUE(uncounted_time_fraction, ALWAYS, "The share of the working time that was not counted."),
    VALUE(stolen_fraction, OPTIONAL, "The share of its time that other programs took from it."),
    VALUE(disturbed, OPTIONAL, "Why its rates are unreliable, if other programs got in its way."),
    VALUE(samples, ALWAYS, "The number of samples, over all threads."),
    VALUE(mismatch, OPTIONAL, "How two runs differed, if by too much to trust the rates."),
    ITEMS(regions, ALWAYS, "Its loops and functions, longest first. No flop is in two.",
          .type = FIELD_OBJECT, .members = region_fields),
    ROWS(marked, region_fields,
         "The regions named with roofline.h. They hold work of the regions above."),
    END,
};
#undef OWNER

bool region_has_traffic(const struct region *region)
{
    return region->traffic.accesses > 0 || region->traffic.bytes[LEVEL_L2] > 0;
}

struct region *profile_caller(const struct profile *profile, const struct region *region)
{
    if (!region->caller.address)
        return nullptr;
    EACH (other, profile->regions)
        if (other != region && other->is_loop &&
            text_equal(other->address, region->caller.address) &&
            text_equal(other->module, region->caller.module))
            return other;
    return nullptr;
}

double profile_share(const struct profile *profile, const struct region *region)
{
    const double working = profile->cpu_seconds - profile->waiting_seconds;
    return region->cpu_seconds > 0 ? region->cpu_seconds / fmax(working, region->cpu_seconds) : 0;
}

bool profile_is_hot(const struct profile *profile, const struct region *region)
{
    constexpr double LEAST_SHARE = 0.02;
    const bool has_most_samples = region->samples > profile->samples / 2;
    return region->seconds > 0 && region->samples >= FEWEST_SAMPLES * (has_most_samples ? 1 : 2) &&
           profile_share(profile, region) >= LEAST_SHARE;
}
