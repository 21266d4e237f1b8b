#include "config.h"

#include "cli/sources/total.h"

#include "base/sizes.h"
#include "list/records.h"
#include "verify/list_scan.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    NAMES_BLOCK_SIZE = 16 * 1024
};

struct total {
    const struct settings *settings;
    uint64_t stdin_start; /* the main thread moves the offset */
    struct list_source list;
    uint64_t bytes;
    bool is_unknown;
};

void *total_prepare(const struct settings *settings)
{
    static struct total total;
    const off_t start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    total = (struct total){settings, start > 0 ? (uint64_t)start : 0};
    return &total;
}

static int find_status(const char *path, struct stat *status)
{
    return path_is_stdin(path) ? fstat(STDIN_FILENO, status) : path_stat(AT_FDCWD, path, status, 0);
}

/* Only what can be read twice. Close the input in either case. */
static bool open_seekable(struct total *total, const struct source *source, struct input *input)
{
    static const struct read_config whole;
    struct stat status;
    input->fd = -1;
    if (find_status(source->name, &status) != 0 || S_ISDIR(status.st_mode))
        return false;
    const bool is_stdin = source_is_stdin(source);
    if (is_stdin && S_ISREG(status.st_mode))
        *input = (struct input){.fd = STDIN_FILENO, .status = status, .start = total->stdin_start};
    else if (is_stdin || !(S_ISREG(status.st_mode) || S_ISBLK(status.st_mode)) ||
             input_open(input, &whole, source, AT_FDCWD, source->name, NULL) != 0)
        total->is_unknown = true;
    return !total->is_unknown;
}

/* Returns whether the file exists. */
static bool add_file(struct total *total, const char *path)
{
    struct stat status;
    if (find_status(path, &status) != 0)
        return false;
    uint64_t size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    if (!S_ISREG(status.st_mode)) {
        struct input device;
        size = open_seekable(total, &(struct source){path}, &device) ? device.size : 0;
        input_close(&device);
    }
    const struct range *range =
        total->settings->hex_lines ? &(struct range){0} : &total->settings->read.range;
    size -= smaller(size, path_is_stdin(path) ? total->stdin_start : 0);
    if (!total->settings->tee)
        size = range->has_length ? smaller(size, range->length)
                                 : size - smaller(size, range->offset + range->tail);
    total->bytes += size;
    return true;
}

static bool add_entry(void *context, const char *path)
{
    struct total *total = context;
    char *found = NULL;
    if (!add_file(total, path) && name_match(&total->list.base.matcher, path, 0, true, &found) == 0)
        add_file(total, found);
    free(found);
    return !total->is_unknown;
}

static void add_file_or_list(void *context, const struct source *source, struct file_id directory)
{
    (void)directory;
    struct total *total = context;
    const struct settings *settings = total->settings;
    if (settings->mode != MODE_CHECK) {
        add_file(total, source->name);
        return;
    }
    const bool was_walked = source->origin != ORIGIN_NAMED;
    if (was_walked && !settings_take_walked(settings, source->name))
        return;
    struct input input;
    if (open_seekable(total, source, &input)) {
        total->list = (struct list_source){&input, settings_chosen_model(settings),
                                           settings->format.line_end == '\0', was_walked};
        list_base_start(&total->list.base, source->name, true);
        total->is_unknown |= list_scan_paths(&total->list, add_entry, total) != 0;
        list_base_free(&total->list.base);
    }
    input_close(&input);
}

static void pass_over_error(void *context, const char *path, int error)
{
    (void)context, (void)path, (void)error;
}

static void add_source(struct total *total, const struct source *source)
{
    if (total->settings->recursive && source_is_directory(source))
        walk(&total->settings->walk, NULL, source->name,
             (struct walk_visitor){add_file_or_list, pass_over_error, total});
    else if (source->origin == ORIGIN_NAMED)
        add_file_or_list(total, source, (struct file_id){0});
}

static void add_listed_sources(struct total *total, const struct input *names)
{
    struct records records = {'\0', MEBIBYTE};
    struct buffer name = {0};
    char block[NAMES_BLOCK_SIZE];
    struct span record;
    ssize_t count;
    for (off_t offset = (off_t)names->start;
         !total->is_unknown && (count = pread(names->fd, block, sizeof block, offset)) > 0;
         offset += count)
        for (struct span rest = {block, (size_t)count};
             records_next(&records, &rest, &record) == RECORD_FOUND && buffer_set(&name, record);)
            add_source(total, &(struct source){name.data});
    if (records_last(&records, &record))
        add_source(total, &(struct source){record.data});
    records_free(&records);
    buffer_free(&name);
}

uint64_t total_count(void *context)
{
    struct total *total = context;
    const struct settings *settings = total->settings;
    for (size_t i = 0; i < settings->source_count && !total->is_unknown; i++)
        add_source(total, &settings->sources[i]);
    if (settings->names_from) {
        struct input names;
        if (open_seekable(total, &(struct source){settings->names_from}, &names))
            add_listed_sources(total, &names);
        input_close(&names);
    }
    return total->is_unknown ? 0 : total->bytes;
}
