/* Ends the process with a message when memory or threads run out.
 *
 * Left to themselves, GLib, GMP and ZeroMQ abort, and HDF5 and GSL may crash. They all ask the C
 * library, so the executable defines the functions that they ask, and passes each call on. Ending
 * at once is safe, as stored results survive a kill at any moment. Only the executable has this
 * file: libnetcarlo leaves its host's allocator alone, and the sanitizers bring their own. */
#include "common/base/error.h"
#include "common/base/thread_pool.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    int (*pthread_create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
} next;

/* Libraries allocate before `main`, so the first call looks these up, while there is one thread. */
static void find_next(void)
{
    static bool has_begun;
    if (has_begun)
        return;
    has_begun = true;
    next.malloc = dlsym(RTLD_NEXT, "malloc");
    next.calloc = dlsym(RTLD_NEXT, "calloc");
    next.realloc = dlsym(RTLD_NEXT, "realloc");
    next.posix_memalign = dlsym(RTLD_NEXT, "posix_memalign");
    next.pthread_create = dlsym(RTLD_NEXT, "pthread_create");
}

/* It allocates nothing. Of several threads that run out together, one speaks. */
static _Noreturn void end_with(const char *message)
{
    static atomic_flag is_ending = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_ending))
        pause();
    fputs(message, stderr);
    _exit(MC_FAILED);
}

static void require_memory(bool was_given)
{
    if (!was_given)
        end_with("netcarlo: out of memory; allow more (`ulimit -v`, or Slurm's --mem), or use "
                 "fewer --threads or ranks on each host. A run resumes from what it has stored\n");
}

void *malloc(size_t size)
{
    find_next();
    void *memory = next.malloc(size);
    require_memory(memory || size == 0);
    return memory;
}

void *calloc(size_t nmemb, size_t size)
{
    find_next();
    if (!next.calloc) /* Before glibc 2.34, dlsym itself asks, and can do without. */
        return NULL;
    void *memory = next.calloc(nmemb, size);
    require_memory(memory || nmemb == 0 || size == 0);
    return memory;
}

void *realloc(void *ptr, size_t size)
{
    find_next();
    void *memory = next.realloc(ptr, size);
    require_memory(memory || size == 0);
    return memory;
}

int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    find_next();
    int failure = next.posix_memalign(memptr, alignment, size);
    require_memory(failure != ENOMEM);
    return failure;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attr, void *(*start_routine)(void *),
                   void *arg)
{
    find_next();
    int failure = next.pthread_create(thread, attr, start_routine, arg);
    if (failure == EAGAIN && !mc_thread_pool_is_adding_spare())
        end_with("netcarlo: cannot start a thread; use fewer --threads, or allow more threads "
                 "(`ulimit -u`) or more memory for their stacks (`ulimit -v`)\n");
    return failure;
}
