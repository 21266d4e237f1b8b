/* Which call FAULT strikes, and what it does then. */
#include "config.h"

#include "faults.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_WORD = 31
};

/* Constant once the library is loaded. */
static char planned_call[LONGEST_WORD + 1], planned_action[LONGEST_WORD + 1];
static long planned_number = 1;

bool variable_is(const char *name, const char *value)
{
    const char *actual = getenv(name);
    return actual && strcmp(actual, value) == 0;
}

__attribute__((constructor)) static void read_plan(void)
{
    const char *fault = getenv("FAULT");
    if (variable_is("FAULT", "hello"))
        fputs("faults loaded\n", stderr);
    int end = 0;
    if (fault && sscanf(fault, "%31[^:]:%31[^:]%n", planned_call, planned_action, &end) == 2 &&
        fault[end] == ':')
        planned_number = strtol(fault + end + 1, NULL, 10);
}

const char *plan_action(const char *call)
{
    static atomic_long calls;
    const bool is_any = strcmp(planned_call, "any") == 0 && strcmp(call, "malloc") != 0 &&
                        strcmp(call, "closedir") != 0 && strcmp(call, "read-big") != 0 &&
                        strcmp(call, "wait") != 0;
    if ((!is_any && strcmp(planned_call, call) != 0) || ++calls != planned_number)
        return "";
    const char *mark = getenv("STRUCK");
    if (mark)
        close(creat(mark, 0666));
    return planned_action;
}

/* These act on the file named "big". */

static void resize_big(off_t size)
{
    if (truncate("big", size) != 0)
        abort();
}

static void cut(void)
{
    resize_big(10);
}

static void trim(void)
{
    struct stat status;
    resize_big(stat("big", &status) == 0 ? status.st_size - 1 : -1);
}

static void write_big(const char *mode, const char *text)
{
    FILE *file = fopen("big", mode);
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        abort();
}

static void grow(void)
{
    write_big("a", "more\n");
}

static void rewrite(void)
{
    write_big("w", "another and longer version\n");
}

static void replace_with_link(void)
{
    if (rename("big", "../outside") != 0 || symlink("../outside", "big") != 0)
        abort();
}

static void replace_with_fifo(void)
{
    if (unlink("big") != 0 || mkfifo("big", 0666) != 0)
        abort();
}

/* As another update would save its list. */
static void supersede_list(void)
{
    if (renameat(AT_FDCWD, "newer", AT_FDCWD, "list") != 0)
        abort();
}

/* As an editor would change its first byte, in place. */
static void edit_list(void)
{
    FILE *file = fopen("list", "r+");
    if (!file || fputc(';', file) < 0 || fclose(file) != 0)
        abort();
}

static void terminate(void)
{
    raise(SIGTERM);
}

static void hang_up(void)
{
    raise(SIGHUP);
}

/* timeout(1) signals the process, and at once its group too. */
static void time_out(void)
{
    raise(SIGTERM);
    raise(SIGTERM);
}

static void terminate_again(void)
{
    raise(SIGTERM);
    usleep(300 * 1000);
    raise(SIGTERM);
}

static void kill_process(void)
{
    raise(SIGKILL);
}

static void wait_at_gate(void)
{
    const char *name = getenv("GATE");
    FILE *gate = name ? fopen(name, "r") : NULL;
    if (!gate || fgetc(gate) != EOF || fclose(gate) != 0)
        abort();
}

bool plan_perform(const char *action)
{
    static const struct {
        const char *name;
        void (*perform)(void);
        int error;
    } actions[] = {
        {.name = "cut", .perform = cut},
        {.name = "trim", .perform = trim},
        {.name = "grow", .perform = grow},
        {.name = "rewrite", .perform = rewrite},
        {.name = "link", .perform = replace_with_link},
        {.name = "fifo", .perform = replace_with_fifo},
        {.name = "supersede", .perform = supersede_list},
        {.name = "edit", .perform = edit_list},
        {.name = "TERM", .perform = terminate},
        {.name = "HUP", .perform = hang_up},
        {.name = "timeout", .perform = time_out},
        {.name = "TERM-again", .perform = terminate_again},
        {.name = "KILL", .perform = kill_process},
        {.name = "wait", .perform = wait_at_gate},
        {.name = "abort", .perform = abort},
        {.name = "EAGAIN", .error = EAGAIN},
        {.name = "EINTR", .error = EINTR},
        {.name = "EINVAL", .error = EINVAL},
        {.name = "EIO", .error = EIO},
        {.name = "ENOMEM", .error = ENOMEM},
        {.name = "ENOSPC", .error = ENOSPC},
        {.name = "ENOSYS", .error = ENOSYS},
        {.name = "EPERM", .error = EPERM},
    };
    for (size_t i = 0; *action && i < sizeof actions / sizeof *actions; i++) {
        if (strcmp(action, actions[i].name) != 0)
            continue;
        if (actions[i].perform)
            actions[i].perform();
        else
            errno = actions[i].error;
        return actions[i].error != 0;
    }
    return false;
}
