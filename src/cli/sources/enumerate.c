/* Turns operands, walks and lists of names into sources. */
#include "config.h"

#include "cli/sources/enumerate.h"

#include "base/sizes.h"
#include "list/records.h"
#include "read/stream.h"

#include <unistd.h>

enum {
    LONGEST_LISTED_NAME = MEBIBYTE /* only against a list that has no NULs at all */
};

struct walked_operand {
    const struct enumeration *all;
    uint64_t count;
};

/* With --check, only the lists below a directory are inputs. */
static void take_walked(void *context, const struct source *file, struct file_id directory)
{
    (void)directory;
    struct walked_operand *operand = context;
    enum layout layout;
    if (operand->all->settings->mode != MODE_CHECK || layout_of_extension(file->name, &layout)) {
        operand->count++;
        operand->all->take(operand->all->context, file);
    }
}

static void fail_absent_list(void *context, const char *path)
{
    static const struct problem problem = {
        .text = "only a working file of this list is here, so an update is running or was killed; "
                "run the update again, and then this check",
    };
    struct walked_operand *operand = context;
    enum layout layout;
    if (layout_of_extension(path, &layout)) {
        operand->count++;
        operand->all->fail(operand->all->fail_context, path, problem);
    }
}

static void fail_walk(void *context, const char *path, int error)
{
    const struct enumeration *all = ((const struct walked_operand *)context)->all;
    all->fail(all->fail_context, path, (struct problem){.error = error});
}

void enumerate_source(struct enumeration *enumeration, const struct source *source)
{
    if (!enumeration->walk || !source_is_directory(source)) {
        enumeration->take(enumeration->context, source);
        return;
    }
    struct walked_operand operand = {.all = enumeration};
    const bool seeks_lists = enumeration->settings->mode == MODE_CHECK;
    const struct walk_visitor visitor = {
        .file = take_walked,
        .error = fail_walk,
        .absent_list = seeks_lists ? fail_absent_list : NULL,
        .context = &operand,
    };
    enumeration->skipped_links += walk(enumeration->walk, enumeration->pool, source->name, visitor);
    const char *no_list = "no list lies below it: no .sfv, .crc, .crc32, .crc32c or .cksum";
    if (seeks_lists && operand.count == 0)
        enumeration->fail(enumeration->fail_context, source->name,
                          (struct problem){.text = no_list});
}

void enumerate_operands(struct enumeration *enumeration)
{
    for (size_t i = 0; i < enumeration->settings->source_count; i++)
        enumerate_source(enumeration, &enumeration->settings->sources[i]);
}

struct name_list {
    struct enumeration *all;
    const char *title;
    bool is_stdin;
    struct records records;
    struct buffer name;
    uint64_t count;
};

static void fail_line(const struct name_list *list, uint64_t line, const char *text)
{
    list->all->fail(list->all->fail_context, list->title,
                    (struct problem){.text = text, .line = line});
}

static void take_name(struct name_list *list, struct span record)
{
    list->count++;
    const char *name = buffer_set(&list->name, record);
    if (!*name)
        fail_line(list, list->count, "invalid zero-length file name");
    else if (list->is_stdin && path_is_stdin(name))
        fail_line(list, list->count, "when the names come from standard input, none may be '-'");
    else
        enumerate_source(list->all, &(struct source){.name = name});
}

static bool is_many_lines(struct name_list *list, struct span record)
{
    struct stat status;
    const char *name = buffer_set(&list->name, record);
    return strchr(name, '\n') && path_stat(AT_FDCWD, name, &status, AT_SYMLINK_NOFOLLOW) != 0;
}

/* It has no NUL after it. */
static void take_last_name(struct name_list *list, struct span record)
{
    if (list->count == 0 && is_many_lines(list, record))
        fail_line(list, 0,
                  "its names are on lines, but each must end in NUL; give find -print0, or convert "
                  "them with tr '\\n' '\\0'");
    else
        take_name(list, record);
}

static int take_block(void *context, struct span block)
{
    struct name_list *list = context;
    struct span record;
    if (block.size == 0 && records_last(&list->records, &record))
        take_last_name(list, record);
    enum record_status status;
    while ((status = records_next(&list->records, &block, &record)) == RECORD_FOUND)
        take_name(list, record);
    if (status == RECORD_TOO_LONG)
        fail_line(list, list->count + 1, "a name is longer than 1 MiB; each must end in NUL");
    return status == RECORD_NEEDS_MORE ? 0 : ERROR_STOPPED;
}

void enumerate_names(struct enumeration *enumeration, struct input *names, const char *title)
{
    struct name_list list = {
        .all = enumeration,
        .title = title,
        .is_stdin = names->fd == STDIN_FILENO,
        .records = {.end = '\0', .limit = LONGEST_LISTED_NAME},
    };
    const int error = stream_read_small(names, stage_of(take_block, &list));
    if (error && error != ERROR_STOPPED)
        fail_line(&list, 0, error_text(error));
    records_free(&list.records);
    buffer_free(&list.name);
}
