#include "config.h"

#include "cli/output/progress.h"

#include "base/clock.h"
#include "base/sizes.h"
#include "os/descriptor.h"
#include "os/path.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    REDRAW_MICROSECONDS = 200 * 1000,
    UNKNOWN_WIDTH = 80,
    LINE_ROOM = 160,
};

/* The SIGALRM handler runs on the main thread, between its other steps. Helpers only add bytes. */
static struct {
    const struct source *unsized; /* those that the total does not include yet */
    size_t unsized_count;
    uint64_t total; /* 0 if unknown */
    uint64_t start;
    bool is_apart_from_output;
    _Atomic uint64_t bytes, files;
    atomic_bool suspended;
    atomic_size_t shown; /* columns */
} progress;

/* printf is not safe in a signal handler. */
struct line {
    char text[LINE_ROOM];
    size_t size;
};

static void put(struct line *line, const char *text)
{
    while (*text && line->size < LINE_ROOM)
        line->text[line->size++] = *text++;
}

static void put_number(struct line *line, uint64_t number, size_t least_digits)
{
    char digits[24] = "";
    char *first = digits + sizeof digits - 1;
    for (size_t count = 0; number > 0 || count < least_digits; number /= 10, count++)
        *--first = (char)('0' + number % 10);
    put(line, first);
}

static void put_bytes(struct line *line, double bytes)
{
    static const char *const units[] = {" B", " kB", " MB", " GB", " TB", " PB", " EB"};
    size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1000;
    put_number(line, (uint64_t)bytes, 1);
    if (unit > 0) {
        put(line, ".");
        put_number(line, (uint64_t)(bytes * 10) % 10, 1);
    }
    put(line, units[unit]);
}

static void put_duration(struct line *line, uint64_t seconds)
{
    if (seconds >= 3600) {
        put_number(line, seconds / 3600, 1);
        put(line, ":");
    }
    put_number(line, seconds / 60 % 60, seconds >= 3600 ? 2 : 1);
    put(line, ":");
    put_number(line, seconds % 60, 2);
}

/* Put off until the first drawing, which a quick run never reaches. */
static void find_total(void)
{
    for (; progress.unsized_count > 0; progress.unsized_count--) {
        const char *name = progress.unsized++->name;
        struct stat status;
        if ((path_is_stdin(name) ? fstat(STDIN_FILENO, &status) : stat(name, &status)) != 0)
            continue;
        if (!S_ISREG(status.st_mode)) {
            progress.total = progress.unsized_count = 0;
            return;
        }
        progress.total += (uint64_t)status.st_size;
    }
}

static void compose(struct line *line)
{
    const uint64_t bytes = progress.bytes;
    const uint64_t files = progress.files;
    const double seconds = (double)(clock_nanoseconds() - progress.start) / NANOSECONDS_PER_SECOND;
    const double rate = (double)bytes / seconds;
    put_bytes(line, (double)bytes);
    put(line, ", ");
    put_number(line, files, 1);
    put(line, files == 1 ? " file, " : " files, ");
    put_bytes(line, rate);
    put(line, "/s");
    if (bytes > 0 && bytes <= progress.total) {
        put(line, ", ");
        put_number(line, (uint64_t)(100 * (double)bytes / (double)progress.total), 1);
        put(line, "%, ");
        put_duration(line, (uint64_t)((double)(progress.total - bytes) / rate + 0.5));
        put(line, " left");
    }
}

/* Blanks cover the old line, which needs no escape sequence. */
static void show(struct line *line, size_t columns)
{
    const size_t content = line->size - 1 < columns ? line->size - 1 : columns;
    line->size = 1 + content;
    while (line->size <= progress.shown && line->size <= columns)
        put(line, " ");
    if (content == 0)
        put(line, "\r");
    descriptor_write(STDERR_FILENO, line->text, line->size);
    progress.shown = content;
}

/* The last column would wrap. */
static size_t usable_columns(void)
{
    const size_t columns = descriptor_columns(STDERR_FILENO);
    return (columns > 1 ? columns : (size_t)UNKNOWN_WIDTH) - 1;
}

static void draw(int signal_number)
{
    (void)signal_number;
    const int saved_errno = errno;
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if (!progress.suspended && (foreground < 0 || foreground == getpgrp())) {
        struct line line = {"\r", 1};
        find_total();
        compose(&line);
        show(&line, usable_columns());
    }
    errno = saved_errno;
}

static bool output_is_elsewhere(bool output_is_data)
{
    struct stat output;
    struct stat error;
    return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &error) == 0 &&
           (output.st_ino != error.st_ino || output.st_dev != error.st_dev) &&
           !isatty(STDOUT_FILENO) && (output_is_data || !S_ISFIFO(output.st_mode));
}

_Atomic uint64_t *progress_start(const struct source *sources, size_t count, bool output_is_data)
{
    if (progress.start == 0) {
        progress.is_apart_from_output = output_is_elsewhere(output_is_data);
        progress.unsized = sources;
        progress.unsized_count = count;
        progress.start = clock_nanoseconds();
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = draw, .sa_flags = SA_RESTART}, NULL);
        const struct itimerval timer = {{.tv_usec = REDRAW_MICROSECONDS}, {.tv_sec = 1}};
        setitimer(ITIMER_REAL, &timer, NULL);
    }
    return &progress.bytes;
}

void progress_count_file(void)
{
    if (progress.start != 0)
        progress.files++;
}

bool progress_is_apart_from(int fd)
{
    return fd == STDOUT_FILENO && progress.is_apart_from_output;
}

void progress_suspend(void)
{
    progress.suspended = true;
    if (progress.shown > 0)
        show(&(struct line){"\r", 1}, usable_columns());
}

void progress_resume(void)
{
    progress.suspended = false;
}
