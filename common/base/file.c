#include "common/base/file.h"

#include "common/base/machine.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

GBytes *mc_file_read(const char *path, size_t limit, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rbe");
    g_autoptr(GString) text = g_string_new(NULL);
    struct stat status = {0};
    bool too_large = file && fstat(fileno(file), &status) == 0 && (size_t)status.st_size > limit;
    /* The bytes, their cells and the numbers in them are all in memory at one time. */
    if (!too_large &&
        !mc_machine_require(4.0 * (double)status.st_size, path, "use fewer rows or columns", error))
        return NULL;
    char block[1 << 16];
    for (size_t count = 0; file && !too_large && (count = fread(block, 1, sizeof block, file));) {
        g_string_append_len(text, block, (gssize)count);
        too_large = text->len > limit;
    }
    if (!file || ferror(file))
        mc_error_set(error, MC_BAD_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    else if (too_large)
        mc_error_set(error, MC_BAD_INPUT, "%s is larger than the limit of %zu MiB", path,
                     limit >> 20);
    else
        return g_string_free_to_bytes(g_steal_pointer(&text));
    return NULL;
}

const char *mc_file_text(const char *path, GBytes *bytes, size_t *length, GError **error)
{
    const char *text = g_bytes_get_data(bytes, length), *bad = NULL;
    if (*length == 0)
        return "";
    if (!g_utf8_validate_len(text, *length, &bad)) {
        int line = 1;
        for (const char *c = text; c < bad; c++)
            line += *c == '\n';
        mc_error_set(error, MC_BAD_INPUT,
                     "%s:%d: this is not UTF-8 text; save the file as \"CSV UTF-8\"", path, line);
        return NULL;
    }
    size_t mark = *length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *length -= mark;
    return text + mark;
}
