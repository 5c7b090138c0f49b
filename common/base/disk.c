#include "common/base/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool mc_disk_holds_something(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (status.st_size > 0 || !S_ISREG(status.st_mode));
}

char *mc_disk_draft_path(const char *path)
{
    return g_strconcat(path, ".tmp", NULL);
}

bool mc_disk_refuse(GError **error, const char *verb, const char *path)
{
    return mc_fail(error, "cannot %s %s: %s", verb, path,
                   errno ? g_strerror(errno) : "unknown cause");
}

static bool sync_path(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool synced = descriptor >= 0 && fsync(descriptor) == 0;
    int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    errno = cause;
    return synced;
}

bool mc_disk_publish(const char *draft, const char *path, GError **error)
{
    struct stat replaced;
    if (stat(path, &replaced) == 0)
        chmod(draft, replaced.st_mode & 0777);
    if (!sync_path(draft) || rename(draft, path) != 0)
        return mc_disk_refuse(error, "write", path);
    g_autofree char *folder = g_path_get_dirname(path);
    sync_path(folder); /* not every filesystem can */
    return true;
}
