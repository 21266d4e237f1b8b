#include "config.h"

#include "verify/list_scan.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    SCAN_BLOCK_SIZE = 16 * 1024
};

struct scan {
    struct list_source *source;
    bool (*take)(void *context, const char *path);
    void *context;
    struct reader reader;
    struct buffer path;
    bool is_stopped;
};

struct name_rules list_rules_for(const struct list_source *source, enum layout layout,
                                 const struct entry *entry)
{
    const bool is_sfv = layout == LAYOUT_SFV;
    return (struct name_rules){is_sfv || source->was_walked || (entry && entry->lacks_name),
                               is_sfv};
}

static bool exists(void *context, const char *name, enum layout layout)
{
    struct list_source *source = context;
    return list_base_has(&source->base, name, list_rules_for(source, layout, NULL));
}

void list_start_reader(struct list_source *source, struct reader *reader,
                       void (*line)(void *context, const struct list_line *line), void *context)
{
    reader_start(reader, (struct listener){line, context, exists, source}, source->base.list_name,
                 source->model, source->ends_in_nul);
    reader->parser.little_endian = source->little_endian;
}

static void take_line(void *context, const struct list_line *line)
{
    struct scan *scan = context;
    if (line->kind != LINE_ENTRY || scan->is_stopped)
        return;
    list_base_path(&scan->source->base, line->entry.name,
                   list_rules_for(scan->source, scan->reader.layout, &line->entry), &scan->path);
    scan->is_stopped = !buffer_string(&scan->path) || !scan->take(scan->context, scan->path.data);
}

/* Without a `take`, it stops once the layout is decided. */
static int run_scan(struct scan *scan, enum layout *layout)
{
    const struct input *input = scan->source->input;
    list_start_reader(scan->source, &scan->reader, scan->take ? take_line : NULL, scan);
    scan->reader.layout = *layout;
    char *block = malloc(SCAN_BLOCK_SIZE);
    int error = block ? 0 : ENOMEM;
    for (uint64_t offset = input->start; !error && !scan->is_stopped;) {
        const ssize_t count = pread(input->fd, block, SCAN_BLOCK_SIZE, (off_t)offset);
        if (count < 0) {
            error = errno == EINTR ? 0 : errno;
            continue;
        }
        offset += (size_t)count;
        const enum text_status status =
            reader_feed(&scan->reader, (struct span){block, (size_t)count});
        error = status == TEXT_NO_MEMORY || scan->path.failed ? ENOMEM : 0;
        scan->is_stopped |= count == 0 || status != TEXT_OK ||
                            (!scan->take && scan->reader.layout != LAYOUT_UNDECIDED);
    }
    *layout = scan->reader.layout;
    free(block);
    reader_free(&scan->reader);
    buffer_free(&scan->path);
    return error;
}

enum layout list_scan_layout(struct list_source *source)
{
    enum layout layout = LAYOUT_UNDECIDED;
    if (S_ISREG(source->input->status.st_mode))
        run_scan(&(struct scan){source}, &layout);
    return layout;
}

int list_scan_paths(struct list_source *source, bool (*take)(void *context, const char *path),
                    void *context)
{
    enum layout layout = list_scan_layout(source);
    return run_scan(&(struct scan){source, take, context}, &layout);
}
