/* Draws and erases the progress line. */
#include "config.h"

#include "cli/output/progress.h"

#include "base/clock.h"
#include "base/sizes.h"
#include "os/descriptor.h"
#include "os/resources.h"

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
    ECHO_COLUMNS = 2,     /* the terminal's "^C" */
    ROOM_FOR_THREADS = 3, /* with less, counting could take what the real work needs */
};

/* The signal handlers run on the main thread. Other threads touch only what is atomic. */
static struct {
    uint64_t (*count)(void *context);
    void *count_context;
    atomic_bool has_drawn, has_counter;
    _Atomic uint64_t total; /* 0 if unknown */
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

static void compose(struct line *line)
{
    const uint64_t bytes = progress.bytes;
    const uint64_t files = progress.files;
    const double seconds =
        (double)(clock_nanoseconds() - progress.start) / (double)NANOSECONDS_PER_SECOND;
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

void progress_add_summary(struct buffer *out, uint64_t bytes, uint64_t nanoseconds)
{
    const uint64_t tenths = nanoseconds / (NANOSECONDS_PER_SECOND / 10);
    struct line line = {0};
    put_bytes(&line, (double)bytes);
    put(&line, " in ");
    if (tenths / 10 >= 60) {
        put_duration(&line, tenths / 10);
    } else {
        put_number(&line, tenths / 10, 1);
        put(&line, ".");
        put_number(&line, tenths % 10, 1);
        put(&line, " s");
    }
    buffer_add(out, line.text, line.size);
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

static void erase_and_die(int signal_number)
{
    progress.shown += progress.shown > 0 ? ECHO_COLUMNS : 0;
    progress_suspend();
    raise(signal_number);
}

/* A signal that is ignored, or has a handler, is left alone. */
static void erase_on(int signal_number)
{
    struct sigaction action;
    if (sigaction(signal_number, NULL, &action) != 0 || action.sa_handler != SIG_DFL)
        return;
    action.sa_handler = erase_and_die;
    action.sa_flags = (int)SA_RESETHAND;
    sigaddset(&action.sa_mask, SIGALRM);
    sigaction(signal_number, &action, NULL);
}

static void draw(int signal_number)
{
    (void)signal_number;
    const int saved_errno = errno;
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if (!progress.suspended && (foreground < 0 || foreground == getpgrp())) {
        struct line line = {.text = "\r", .size = 1};
        if (!atomic_exchange(&progress.has_drawn, true)) {
            erase_on(SIGINT);
            erase_on(SIGTERM);
        }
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

void progress_start(uint64_t (*count)(void *context), void *context, bool output_is_data)
{
    progress.is_apart_from_output = output_is_elsewhere(output_is_data);
    progress.count = count;
    progress.count_context = context;
    progress.start = clock_nanoseconds();
    struct sigaction action = {.sa_handler = draw, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(SIGALRM, &action, NULL);
    const struct itimerval timer = {.it_interval = {.tv_usec = REDRAW_MICROSECONDS},
                                    .it_value = {.tv_sec = 1}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

static _Thread_local bool is_counting;

/* Not pthread_exit, which in glibc loads a library and so needs memory. */
void progress_stop_if_counting(void)
{
    while (is_counting)
        pause();
}

static void *count_total(void *unused)
{
    is_counting = true;
    progress.total = progress.count(progress.count_context);
    return unused;
}

/* A signal handler may not start a thread, so whoever next reads something does. */
void progress_count_bytes(uint64_t bytes)
{
    progress.bytes += bytes;
    pthread_t counter;
    if (progress.has_drawn && !progress.has_counter &&
        !atomic_exchange(&progress.has_counter, true) &&
        resources_threads(ROOM_FOR_THREADS) == ROOM_FOR_THREADS &&
        resources_start_thread(&counter, count_total, NULL))
        pthread_detach(counter);
}

void progress_count_file(void)
{
    if (progress.start != 0)
        progress.files++;
}

bool progress_has_appeared(void)
{
    return progress.has_drawn;
}

bool progress_is_apart_from(int fd)
{
    return fd == STDOUT_FILENO && progress.is_apart_from_output;
}

void progress_suspend(void)
{
    progress.suspended = true;
    if (progress.shown > 0)
        show(&(struct line){.text = "\r", .size = 1}, usable_columns());
}

void progress_resume(void)
{
    progress.suspended = false;
}
