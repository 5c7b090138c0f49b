/* The descriptors on which a runner, or a script that serves, talks with netcarlo. */
#include "json.h"

#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

enum { REQUESTS = 3, ANSWERS, DONE, COLUMNS_IN, COLUMNS_OUT };

/* A process has one channel. */
static struct {
    FILE *requests;
    int answers, done;
    char *line;
    size_t capacity;
} channel;

/* A child that kept the descriptors would hide a crash of its parent. */
static void leave_channel(void)
{
    if (channel.answers < 0)
        return;
    close(fileno(channel.requests));
    close(channel.answers);
    close(channel.done);
    channel.answers = channel.done = -1;
}

/* Each call frees what the next will need again. By default, malloc gives that memory back to the
 * system, which then has to clear it page by page. */
static void keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

static void open_channel(int requests, int answers, int done)
{
    keep_freed_memory();
    channel.requests = fdopen(requests, "r");
    channel.answers = answers;
    channel.done = done;
    if (!channel.requests || pthread_atfork(NULL, NULL, leave_channel) != 0)
        Rf_error("cannot read netcarlo's requests");
}

SEXP r_open_runner_channel(void)
{
    for (int descriptor = REQUESTS; descriptor <= COLUMNS_OUT; descriptor++)
        if (fcntl(descriptor, F_SETFD, FD_CLOEXEC) < 0)
            Rf_error("only netcarlo can start a runner");
    open_channel(REQUESTS, ANSWERS, DONE);
    return R_NilValue;
}

/* Takes over the standard input and output. All further output goes to standard error, even that of
 * C code, which sink() would miss. */
SEXP r_open_standard_channel(void)
{
    int requests = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    int answers = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    int nothing = open("/dev/null", O_RDONLY);
    if (answers < 0 || dup2(nothing, STDIN_FILENO) < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        Rf_error("cannot divert the standard input and output");
    close(nothing);
    open_channel(requests, answers, -1);
    return R_NilValue;
}

/* Returns NULL once the requests end. */
SEXP r_read_request(void)
{
    bool has_line = getline(&channel.line, &channel.capacity, channel.requests) > 0;
    return has_line ? parse_json(channel.line) : R_NilValue;
}

static void write_all(int descriptor, const char *bytes, size_t count)
{
    for (ssize_t written = 0; count > 0; bytes += written, count -= (size_t)written) {
        written = write(descriptor, bytes, count);
        if (written < 0)
            Rf_error("netcarlo is no longer listening");
    }
}

SEXP r_write_answer(SEXP answer)
{
    text line = {0};
    if (channel.done < 0)
        append_text(&line, "\n"); /* The script may have printed half a line before it served. */
    append_json(&line, answer);
    append_text(&line, "\n");
    write_all(channel.answers, line.bytes, line.length);
    return R_NilValue;
}

SEXP r_finish_request(void)
{
    write_all(channel.done, ".", 1);
    return R_NilValue;
}

/* Appends a list of doubles, and returns the byte at which they start. */
SEXP r_write_columns(SEXP columns)
{
    off_t start = lseek(COLUMNS_OUT, 0, SEEK_END);
    for (R_xlen_t c = 0; c < XLENGTH(columns); c++) {
        SEXP column = VECTOR_ELT(columns, c);
        write_all(COLUMNS_OUT, DATAPTR_RO(column), (size_t)XLENGTH(column) * sizeof(double));
    }
    return Rf_ScalarReal((double)start);
}
