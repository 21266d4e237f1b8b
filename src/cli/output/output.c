/* Writes whole lines and messages, in order. */
#include "config.h"

#include "cli/output/output.h"

#include "cli/output/progress.h"
#include "os/descriptor.h"
#include "os/working_file.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static struct buffer pending;
static size_t whole_lines; /* the bytes of `pending` that precede the line being made */
static int line_fd = STDOUT_FILENO;
static enum verbosity verbosity = VERBOSITY_NORMAL;
static bool has_colour;
static bool wrote_stdout;
static bool message_failed;
static _Thread_local bool is_main_thread;

static int write_clear_of_progress(int fd, const char *text, size_t size)
{
    if (progress_is_apart_from(fd))
        return descriptor_write(fd, text, size);
    progress_suspend();
    const int error = descriptor_write(fd, text, size);
    progress_resume();
    return error;
}

static void write_message(const char *text, size_t size)
{
    if (write_clear_of_progress(STDERR_FILENO, text, size) != 0)
        message_failed = true;
}

/* Ends the run at once, from any thread. A list that is being updated stays as last saved. */
static _Noreturn void die(const char *text)
{
    working_files_abandon(); /* a second thread that comes here waits in this call */
    progress_suspend();
    descriptor_write(STDERR_FILENO, text, strlen(text));
    _exit(EXIT_FAILURE);
}

static _Noreturn void write_failed(int error)
{
    char text[128];
    snprintf(text, sizeof text, "crcsum: write error: %.100s\n", strerror(error));
    die(text);
}

static void write_output(int fd, struct span bytes)
{
    const int error = write_clear_of_progress(fd, bytes.data, bytes.size);
    if (error)
        write_failed(error);
    wrote_stdout |= fd == STDOUT_FILENO;
}

void output_flush(void)
{
    if (whole_lines == 0)
        return;
    write_output(line_fd, span_at(pending.data, whole_lines));
    buffer_consume(&pending, whole_lines);
    whole_lines = 0;
}

/* As many whole lines as fit PIPE_BUF, or else the first. */
static size_t first_write_size(struct span lines, char line_end, size_t fixed_size)
{
    if (lines.size <= PIPE_BUF)
        return lines.size;
    if (fixed_size > 0)
        return PIPE_BUF - PIPE_BUF % fixed_size;
    size_t size = PIPE_BUF;
    while (size > 0 && lines.data[size - 1] != line_end)
        size--;
    return size > 0
               ? size
               : (size_t)((const char *)memchr(lines.data, line_end, lines.size) + 1 - lines.data);
}

void output_many(const struct buffer *lines, char line_end, size_t fixed_size)
{
    output_flush();
    for (size_t done = 0, size = 0; done < lines->size; done += size) {
        size =
            first_write_size(span_at(lines->data + done, lines->size - done), line_end, fixed_size);
        write_output(line_fd, span_at(lines->data + done, size));
    }
}

void output_start(const struct settings *settings)
{
    verbosity = settings->verbosity;
    if (settings->tee) {
        line_fd = STDERR_FILENO;
        /* A copy that is cut short must get a message, not end the process in silence. */
        signal(SIGPIPE, SIG_IGN);
    }
    const char *terminal = getenv("TERM");
    const char *refusal = getenv("NO_COLOR");
    has_colour = settings->mode != MODE_SUM && terminal && strcmp(terminal, "dumb") != 0 &&
                 !(refusal && *refusal) && isatty(line_fd);
}

bool output_has_colour(void)
{
    return has_colour;
}

bool output_shows(enum verbosity level)
{
    return verbosity >= level;
}

void output_copy(struct span bytes)
{
    write_output(STDOUT_FILENO, bytes);
}

enum escaping output_escaping(enum escaping usual)
{
    static int terminal = -1;
    if (terminal < 0)
        terminal = isatty(line_fd);
    return terminal ? ESCAPE_CONTROLS : usual;
}

struct buffer *output_begin(void)
{
    return &pending;
}

/* Writes of up to PIPE_BUF bytes are atomic, so lines of parallel runs do not interleave. */
void output_end(void)
{
    if (pending.size > PIPE_BUF)
        output_flush();
    whole_lines = pending.size;
}

void output_printf(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    buffer_vprintf(output_begin(), format, values);
    va_end(values);
    output_end();
}

void output_exit(int status)
{
    output_flush();
    progress_suspend();
    /* A network file system may report a full disk only now. */
    if (wrote_stdout && close(STDOUT_FILENO) != 0)
        write_failed(errno);
    exit(message_failed ? EXIT_FAILURE : status);
}

void message_at(enum verbosity level, const char *format, ...)
{
    if (!output_shows(level))
        return;
    struct buffer line = {0};
    buffer_add_string(&line, "crcsum: ");
    va_list values;
    va_start(values, format);
    buffer_vprintf(&line, format, values);
    va_end(values);
    buffer_add_char(&line, '\n');
    output_flush();
    write_message(line.data, line.size);
    buffer_free(&line);
}

static void die_for_lack_of_memory(void)
{
    progress_stop_if_counting();
    if (is_main_thread)
        output_flush();
    die("crcsum: memory exhausted\n");
}

void output_catch_lack_of_memory(void)
{
    is_main_thread = true;
    memory_set_handler(die_for_lack_of_memory);
}
