/* What mpirun, srun and their like tell a process about its place in a parallel job. */
#ifndef MODEL_LAUNCHER_H
#define MODEL_LAUNCHER_H

/* The process's rank, as a text; nullptr if no launcher started it. */
const char *launcher_rank(void);

/* How many of the job's processes run on this host; 1 if that is not known. */
int launcher_local_ranks(void);

#endif
