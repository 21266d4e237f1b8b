/* Looks whether the files of some entries are gone or changed, without reading them. */
#include "config.h"

#include "verify/update/outside.h"

#include "list/kept/file_time.h"

/* One table holds both, since a size that equals a CRC by chance costs only a look. */
static void add_sizes_and_crcs(struct table *numbers, const struct entry_array *entries)
{
    for (size_t i = 0; i < entries->count; i++) {
        if (entries->each[i]->finding == FOUND_NEW) {
            table_add(numbers, &entries->each[i]->stamp.size, sizeof(uint64_t), 0);
            table_add(numbers, &entries->each[i]->crc, sizeof(uint64_t), 0);
        }
    }
}

void outside_look_at(struct kept_list *list, struct kept_entry *kept)
{
    const char *path =
        kept_list_path(list, kept, buffer_set(&list->name, kept->subpath), &list->line);
    struct stat status;
    if (path_stat(AT_FDCWD, path, &status, 0) != 0) {
        kept->finding = path_is_absent(errno) ? FOUND_OUTSIDE_GONE : FOUND_OUTSIDE_PRESENT;
        return;
    }
    const struct stamp file = stamp_of((uint64_t)status.st_size, status.st_mtim);
    const bool has_changed =
        stamp_is_good(&kept->stamp) &&
        (file.size != kept->stamp.size || time_compare(&kept->stamp, &file) == TIME_OTHER);
    kept->finding = has_changed ? FOUND_OUTSIDE_CHANGED : FOUND_OUTSIDE_PRESENT;
}

void outside_look_at_originals(struct kept_list *list)
{
    const struct entry_array *old = &list->old;
    if (!list->has_outsiders)
        return;
    struct table numbers = {0};
    add_sizes_and_crcs(&numbers, old);
    add_sizes_and_crcs(&numbers, &list->added);
    add_sizes_and_crcs(&numbers, &list->changed);
    for (size_t i = 0; numbers.count > 0 && i < old->count; i++) {
        struct kept_entry *kept = old->each[i];
        const uint64_t *number = stamp_is_good(&kept->stamp) ? &kept->stamp.size : &kept->crc;
        if (kept->finding == FOUND_OUTSIDE && table_find(&numbers, number, sizeof *number))
            outside_look_at(list, kept);
    }
    table_free(&numbers);
}
