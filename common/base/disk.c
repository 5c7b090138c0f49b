#include "common/base/disk.h"

#include "common/base/file.h"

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

static bool write_all(const char *path, FILE *source)
{
    FILE *file = fopen(path, "we");
    char buffer[1 << 16];
    bool written = file;
    while (written && !feof(source)) {
        size_t length = fread(buffer, 1, sizeof buffer, source);
        written = !ferror(source) && fwrite(buffer, 1, length, file) == length;
    }
    return file && fclose(file) == 0 && written;
}

bool mc_disk_write(const char *path, FILE *source, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return write_all(path, source) || mc_disk_refuse(error, "write", path);
    g_autofree char *real = mc_disk_follow_link(path);
    g_autofree char *draft = mc_disk_draft_path(real);
    bool written = (write_all(draft, source) || mc_disk_refuse(error, "write", path)) &&
                   mc_disk_publish(draft, real, error);
    if (!written)
        unlink(draft);
    return written;
}

bool mc_disk_copy(const char *from, const char *to, GError **error)
{
    g_autoptr(FILE) file = fopen(from, "rbe");
    return file ? mc_disk_write(to, file, error) : mc_disk_refuse(error, "read", from);
}
