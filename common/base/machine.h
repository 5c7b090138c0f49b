/* The processors and the memory that this process may use. */
#pragma once

#include "common/base/error.h"

int mc_machine_processors(void);

/* The sizes are in bytes, and swap does not count. */
typedef struct {
    double shared;   /* with the host's other ranks: the physical memory, or a cgroup's limit */
    double own;      /* by ulimit; may be infinite */
    double resident; /* what this process has taken of `shared` */
    double reserved; /* and of `own`, with the heaps that its threads may get */
    double stack;    /* what each new thread takes of `own` */
} mc_memory;

mc_memory mc_machine_memory(void);

/* glibc reserves 64 MB for each thread's heap. Under ulimit that uses up the limit, and a thread
 * that gets no heap makes system calls for every allocation. So there this makes threads share a
 * few heaps. */
void mc_machine_ration_heaps(void);

/* Refuses something that cannot fit. `what` starts the message, and `remedy` ends it. */
bool mc_memory_require(double needed, double available, const char *what, const char *remedy,
                       GError **error);

/* Does the same against the memory that this process could use if it were alone. */
bool mc_machine_require(double needed, const char *what, const char *remedy, GError **error);
