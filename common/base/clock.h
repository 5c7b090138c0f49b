#pragma once

#include <sys/resource.h>
#include <time.h>

static inline double mc_clock_read(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Seconds since some fixed moment. */
static inline double mc_clock_wall(void)
{
    return mc_clock_read(CLOCK_MONOTONIC);
}

/* The same to a few milliseconds, at a fraction of the cost. */
static inline double mc_clock_coarse(void)
{
    return mc_clock_read(CLOCK_MONOTONIC_COARSE);
}

/* Seconds of processor time that the calling thread has used. */
static inline double mc_clock_thread(void)
{
    return mc_clock_read(CLOCK_THREAD_CPUTIME_ID);
}

/* Seconds of processor time that this process has used, with its children that have ended. */
static inline double mc_clock_process(void)
{
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    return mc_clock_read(CLOCK_PROCESS_CPUTIME_ID) +
           (double)(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
           1e-6 * (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec);
}
