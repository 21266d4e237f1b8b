/*
 * Usage: tool ACTION ARGUMENT...
 *
 * What the tests need and no command does on every system. tools.sh describes the actions.
 */
#include "config.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

enum {
    /* No status of crcsum, so that a test cannot take it for the failure that it expects. */
    TROUBLE = 125,
    LONGEST_LINE = 24,
};

static unsigned long parse_number(const char *text)
{
    char *end = NULL;
    const unsigned long number = strtoul(text, &end, 10);
    if (end == text || *end != '\0')
        errx(TROUBLE, "not a number: %s", text);
    return number;
}

/* Counts in the text itself, since printf is several times slower. */
static void count_to(unsigned long last)
{
    char line[LONGEST_LINE];
    memset(line, '0', sizeof line);
    char *const newline = &line[sizeof line - 1];
    *newline = '\n';
    const char *start = newline;
    for (unsigned long number = 0; number < last; number++) {
        char *digit = newline - 1;
        while (*digit == '9')
            *digit-- = '0';
        ++*digit;
        if (digit < start)
            start = digit;
        fwrite(start, 1, (size_t)(newline + 1 - start), stdout);
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        err(TROUBLE, "standard output");
}

static struct timespec parse_time(const char *text)
{
    struct tm fields = {0};
    const char *rest = strptime(text, "%Y-%m-%d %H:%M:%S", &fields);
    if (rest == NULL)
        errx(TROUBLE, "not a time: %s", text);
    struct timespec moment = {.tv_sec = timegm(&fields)};
    if (*rest == '.') {
        char nanoseconds[] = "000000000";
        memcpy(nanoseconds, rest + 1, strnlen(rest + 1, strlen(nanoseconds)));
        moment.tv_nsec = (long)parse_number(nanoseconds);
    } else if (*rest != '\0') {
        errx(TROUBLE, "not a time: %s", text);
    }
    return moment;
}

static void set_time(struct timespec moment, char **files)
{
    const struct timespec times[] = {moment, moment};
    for (; *files != NULL; files++) {
        if (utimensat(AT_FDCWD, *files, times, 0) != 0)
            err(TROUBLE, "%s", *files);
    }
}

static void enter(const char *directory)
{
    if (chdir(directory) != 0)
        err(TROUBLE, "%s", directory);
}

/* Empties the working directory, unless it meets a directory with contents, which it enters. */
static bool empty_or_descend(void)
{
    DIR *directory = opendir(".");
    if (directory == NULL)
        err(TROUBLE, "cannot list a directory");
    bool descended = false;
    const struct dirent *entry = NULL;
    while (!descended && (entry = readdir(directory)) != NULL) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || remove(name) == 0)
            continue;
        if (errno != ENOTEMPTY)
            err(TROUBLE, "%s", name);
        enter(name);
        descended = true;
    }
    closedir(directory);
    return descended;
}

static void empty_tree(const char *top)
{
    enter(top);
    for (size_t depth = 1; depth > 0;) {
        if (empty_or_descend()) {
            depth++;
        } else {
            enter("..");
            depth--;
        }
    }
}

static void evict(const char *file)
{
#ifdef __linux__
    const int fd = open(file, O_RDONLY);
    if (fd < 0 || posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED) != 0)
        errx(TROUBLE, "cannot evict %s", file);
#else
    errx(TROUBLE, "only Linux can evict %s", file);
#endif
}

/* The descriptor stays open, and the command inherits the lock with it. */
static void lock(const char *file)
{
    const int fd = open(file, O_RDONLY | O_CREAT, 0666);
    if (fd < 0 || flock(fd, LOCK_EX) != 0)
        err(TROUBLE, "%s", file);
}

static void drop_rights_over_files(void)
{
#ifdef __linux__
    /* CAP_CHOWN to CAP_FOWNER, by number, since their header is not the C library's. */
    for (unsigned long capability = 0; capability <= 3; capability++) {
        if (prctl(PR_CAPBSET_DROP, capability, 0UL, 0UL, 0UL) != 0)
            err(TROUBLE, "cannot drop a capability");
    }
#else
    errx(TROUBLE, "only Linux can take rights from root");
#endif
}

static void become(char **command)
{
    execvp(command[0], command);
    err(TROUBLE, "%s", command[0]);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(TROUBLE, "usage: tool ACTION ARGUMENT...");
    const char *action = argv[1];
    char **arguments = &argv[2];
    if (strcmp(action, "count-to") == 0) {
        count_to(parse_number(arguments[0]));
    } else if (strcmp(action, "set-time") == 0 && argc > 3) {
        set_time(parse_time(arguments[0]), &arguments[1]);
    } else if (strcmp(action, "empty-tree") == 0) {
        empty_tree(arguments[0]);
    } else if (strcmp(action, "evict") == 0) {
        evict(arguments[0]);
    } else if (strcmp(action, "time-limit") == 0 && argc > 3) {
        alarm((unsigned)parse_number(arguments[0]));
        become(&arguments[1]);
    } else if (strcmp(action, "lock") == 0 && argc > 3) {
        lock(arguments[0]);
        become(&arguments[1]);
    } else if (strcmp(action, "hangups") == 0) {
        signal(SIGHUP, SIG_DFL);
        become(arguments);
    } else if (strcmp(action, "unprivileged") == 0) {
        if (geteuid() == 0)
            drop_rights_over_files();
        become(arguments);
    } else {
        errx(TROUBLE, "no such action, or too few arguments: %s", action);
    }
    return 0;
}
