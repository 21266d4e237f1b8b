/* --check: verifies the entries of lists. */
#include "config.h"

#include "cli/engines.h"
#include "cli/modes.h"
#include "cli/output.h"
#include "cli/quote.h"
#include "io/descriptor.h"
#include "io/job.h"
#include "list/escape.h"
#include "list/parse.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

enum {
    LINE_LIMIT = 65536
};

struct check {
    const struct options *options;
    const char *title;
    bool on_stdin;
    uint64_t line_number, entries, malformed, unreadable, mismatched, matched;
};

static void print_verdict(const struct check *check, const char *name, const char *verdict)
{
    if (given(check->options, OPTION_STATUS))
        return;
    struct buffer *out = output_begin();
    const bool escaped = strpbrk(name, "\n\r");
    buffer_add_string(out, escaped ? "\\" : "");
    escape_add(out, name, strlen(name), escaped ? ESCAPE_LINE_ENDS : ESCAPE_NOTHING);
    output_printf(": %s\n", verdict);
    output_flush();
}

static void check_entry(struct check *check, const struct entry *entry)
{
    const struct job job = {entry->name, engine_for(check->options, entry->model)};
    struct result result;
    job_run(&job, &result);
    check->entries++;
    if (result.error == ENOENT && given(check->options, OPTION_IGNORE_MISSING))
        return;
    if (result.error) {
        check->unreadable++;
        message("%s: %s", quoted(job.name), strerror(result.error));
        print_verdict(check, job.name, "FAILED open or read");
    } else if (result.value != entry->crc) {
        check->mismatched++;
        print_verdict(check, job.name, "FAILED");
    } else {
        check->matched++;
        if (!given(check->options, OPTION_QUIET))
            print_verdict(check, job.name, "OK");
    }
}

static void check_line(struct check *check, char *line, size_t size)
{
    check->line_number++;
    size -= size > 0 && line[size - 1] == '\r';
    line[size] = '\0';
    if (size == 0 || *line == '#')
        return;
    struct entry entry;
    if (strlen(line) == size && parse_line(line, check->options->model, &entry) &&
        !(check->on_stdin && strcmp(entry.name, "-") == 0)) {
        check_entry(check, &entry);
        return;
    }
    check->malformed++;
    if (given(check->options, OPTION_WARN))
        message("%s: %" PRIu64 ": improperly formatted CRC checksum line", quoted(check->title),
                check->line_number);
}

/* Returns 0 or an errno value. */
static int check_lines(struct check *check, int fd)
{
    static char text[LINE_LIMIT + 2];
    size_t size = 0;
    for (ssize_t count; (count = descriptor_read(fd, text + size, LINE_LIMIT + 1 - size)) != 0;) {
        if (count < 0)
            return errno;
        char *line = text;
        const char *end = text + size + count;
        for (char *next; (next = memchr(line, '\n', (size_t)(end - line))); line = next + 1)
            check_line(check, line, (size_t)(next - line));
        size = (size_t)(end - line);
        if (size > LINE_LIMIT)
            return EMSGSIZE;
        memmove(text, line, size);
    }
    check_line(check, text, size);
    return 0;
}

static void warn_of(uint64_t count, const char *one, const char *many, const char *rest)
{
    if (count > 0)
        message("WARNING: %" PRIu64 " %s %s", count, count == 1 ? one : many, rest);
}

static bool check_list(const struct options *options, const char *name)
{
    const bool on_stdin = strcmp(name, "-") == 0;
    struct check check = {options, on_stdin ? "standard input" : name, .on_stdin = on_stdin};
    const int fd = on_stdin ? STDIN_FILENO : open(name, O_RDONLY | O_NOCTTY);
    const int error = fd < 0 ? errno : check_lines(&check, fd);
    if (fd > STDIN_FILENO)
        close(fd);
    if (error || check.entries == 0) {
        message("%s: %s", quoted(check.title),
                error ? strerror(error) : "no properly formatted checksum lines found");
        return false;
    }
    if (!given(options, OPTION_STATUS)) {
        warn_of(check.malformed, "line is", "lines are", "improperly formatted");
        warn_of(check.unreadable, "listed file", "listed files", "could not be read");
        warn_of(check.mismatched, "computed checksum", "computed checksums", "did NOT match");
        if (given(options, OPTION_IGNORE_MISSING) && check.matched == 0)
            message("%s: no file was verified", quoted(check.title));
    }
    return check.matched > 0 && check.unreadable == 0 && check.mismatched == 0 &&
           !(check.malformed > 0 && given(options, OPTION_STRICT));
}

bool run_check(const struct options *options)
{
    bool ok = true;
    for (size_t i = 0; i < options->operand_count; i++)
        ok &= check_list(options, options->operands[i]);
    return ok;
}
