#include "model/launcher.h"

#include "model/text.h"

#include <stdlib.h>

/* The number that the first of these variables begins with, or -1. */
static long first_number(const char *const *names)
{
    for (; *names; names++) {
        const char *value = g_getenv(*names);
        if (value && g_ascii_isdigit(*value))
            return strtol(value, nullptr, 10);
    }
    return -1;
}

/* Slurm's variables come last, since mpirun may run inside a batch job that has set them. */
const char *launcher_rank(void)
{
    const long rank = first_number((const char *const[]){
        "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID", "SLURM_PROCID", nullptr });
    return rank < 0 ? nullptr : text_format("%ld", rank);
}

/* Slurm writes "4(x2),3" for four tasks on each of two hosts and three on a third. */
int launcher_local_ranks(void)
{
    const long ranks = first_number((const char *const[]){ "OMPI_COMM_WORLD_LOCAL_SIZE",
                                                           "MPI_LOCALNRANKS", "PALS_LOCAL_SIZE",
                                                           "SLURM_STEP_TASKS_PER_NODE", nullptr });
    return (int)CLAMP(ranks, 1, G_MAXINT);
}
