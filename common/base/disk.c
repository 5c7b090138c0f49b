#include "common/base/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool mc_disk_holds_something(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (status.st_size > 0 || !S_ISREG(status.st_mode));
}

char *mc_disk_draft_path(const char *path)
{
    return g_strconcat(path, MC_DRAFT_SUFFIX, NULL);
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

char *mc_disk_follow_link(const char *path)
{
    g_autofree char *real = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? realpath(path, NULL) : NULL;
    return g_strdup(real ? real : path);
}

static bool write_all(const char *path, const void *bytes, size_t length)
{
    FILE *file = fopen(path, "we");
    bool written = file && fwrite(bytes, 1, length, file) == length;
    return file && fclose(file) == 0 && written;
}

bool mc_disk_write(const char *path, const void *bytes, size_t length, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return write_all(path, bytes, length) || mc_disk_refuse(error, "write", path);
    g_autofree char *real = mc_disk_follow_link(path);
    g_autofree char *draft = mc_disk_draft_path(real);
    bool written = (write_all(draft, bytes, length) || mc_disk_refuse(error, "write", path)) &&
                   mc_disk_publish(draft, real, error);
    if (!written)
        unlink(draft);
    return written;
}

bool mc_disk_copy(const char *from, const char *to, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(from, FALSE, &cause);
    if (!file)
        return mc_fail(error, "%s", cause->message);
    size_t length = g_mapped_file_get_length(file);
    return mc_disk_write(to, length ? g_mapped_file_get_contents(file) : "", length, error);
}
