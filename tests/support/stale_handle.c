/* Preloaded, this fails one read of a file in the way that NFS does once the file is replaced. */
#include <errno.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
ssize_t pread(int descriptor, void *buffer, size_t count, off_t offset)
{
    static int calls;
    if (++calls != 9)
        return syscall(SYS_pread64, descriptor, buffer, count, offset);
    fputs("stale\n", stderr);
    errno = ESTALE;
    return -1;
}
