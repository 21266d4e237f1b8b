/* Messages that guess what the user meant. */
#include "config.h"

#include "cli/output/hints.h"

#include "base/error.h"
#include "base/sizes.h"
#include "cli/output/commands.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "tree/exclude.h"

enum {
    LONGEST_EXCERPT = 72
};

void hint_working_file(const struct replacement *list, int error)
{
    if (list->survivor)
        message("%s: what an update last wrote of the list is in %s; put that back: mv %s %s",
                quoted(list->name), quoted(list->survivor), quoted(list->survivor),
                quoted(list->path.data));
    else if (error == ERROR_LEFT_OVER)
        message("%s: have its owner remove %s", quoted(list->name), quoted(list->lock.data));
}

static bool reaches_a_walk(const struct settings *settings, const char *glob)
{
    bool reaches = settings->names_from || settings->mode == MODE_UPDATE;
    for (size_t i = 0; settings->recursive && i < settings->source_count; i++)
        reaches |= exclude_reaches_below(glob, settings->sources[i].name);
    for (size_t i = 0; i < settings->verify.audit_roots.count; i++)
        reaches |= exclude_reaches_below(glob, settings->verify.audit_roots.each[i]);
    return reaches;
}

void hint_unmatchable_excludes(const struct settings *settings)
{
    const struct string_list *globs = &settings->walk.excludes.globs;
    for (size_t i = 0; i < globs->count; i++)
        if (*globs->each[i] == '/' && !reaches_a_walk(settings, globs->each[i]))
            remark("--exclude=%s matches nothing, since it is an absolute path; to start it at the "
                   "directory that you gave, put a dot before it",
                   quoted(globs->each[i]));
}

/* Hadoop keeps a hidden .NAME.crc beside every file. */
void hint_exclude_binary(const char *path)
{
    const char *name = path + path_directory_size(path);
    struct buffer glob = {0};
    if (*name == '.' && strrchr(name, '.') > name)
        buffer_printf(&glob, ".*%s", strrchr(name, '.'));
    else
        exclude_add_literal(&glob, name);
    message("%s: it is not text, so it is no list; to pass over it: --exclude=%s", quoted(path),
            quoted(buffer_string(&glob)));
    buffer_free(&glob);
}

const char *hint_excerpt(const char *line)
{
    static struct buffer excerpt;
    const size_t size = strlen(line);
    buffer_set(&excerpt,
               span_of(span_quoted(span_at(line, (size_t)smaller(size, LONGEST_EXCERPT)))));
    buffer_add_string(&excerpt, size > LONGEST_EXCERPT ? "..." : "");
    return buffer_string(&excerpt);
}

void hint_expect(const char *title, const struct value *value)
{
    char text[LONGEST_VALUE + 1];
    *value_put(text, value) = '\0';
    warning("%s: it has a value and no name; to check a file by it: crcsum --expect=%s FILE",
            quoted(title), text);
}

void hint_standard_input(const char *title, const char *event)
{
    warning("%s: an entry is for standard input, and %s; to check a file by that entry, add "
            "< FILE to the command",
            quoted(title), event);
}

void hint_directories(const struct settings *settings)
{
    const char *trees[2] = {NULL, "OTHER"};
    size_t count = 0;
    for (size_t i = 0; i < settings->source_count && count < COUNT_OF(trees); i++)
        if (source_is_directory(&settings->sources[i]))
            trees[count++] = settings->sources[i].name;
    if (count > 0)
        warning(
            "-c checks lists, and -rc checks the lists in a directory; to compare two trees: %s",
            command_compare_trees(settings, trees[0], trees[1]));
}

void hint_list_beside_shell(const struct settings *settings, const char *name)
{
    struct stat status;
    if (!settings->shell_directory || path_stat(AT_FDCWD, name, &status, 0) == 0)
        return;
    struct buffer path = {0};
    path_append(&path, settings->shell_directory);
    path_append(&path, name);
    if (path_stat(AT_FDCWD, buffer_string(&path), &status, 0) == 0 && S_ISREG(status.st_mode))
        message("%s: -C applies to the list too; to check that directory by the list here: %s < %s",
                quoted(name), command_check_from_input(settings, "-"), quoted(name));
    buffer_free(&path);
}

void hint_other_algorithm(const char *title, const struct engine_list *tried)
{
    struct buffer names = {0};
    for (size_t i = 0; i < tried->count; i++)
        buffer_printf(&names, "%s%s", i > 0 ? " or " : "", model_title(&tried->each[i]->model));
    warning("%s: no entry matches %s; the list may be of other files, or of another algorithm, as "
            "xxhsum's are",
            quoted(title), buffer_string(&names));
    buffer_free(&names);
}

void hint_column(struct kept_list *list)
{
    for (size_t i = 0; i < list->entries.count; i++) {
        const struct kept_entry *entry = list->entries.each[i];
        if (entry->may_have_column && entry->decision.action != ACTION_DROP) {
            warning("%s: %s", quoted(kept_list_parse(list, entry).name),
                    error_text(ERROR_EXTRA_COLUMN));
            return;
        }
    }
}

void hint_layouts(const char *title, const char *first_line)
{
    warning("%s: its first line is %s, but the layouts are 'CRC  name', 'name CRC', "
            "'CRC32 (name) = CRC' and cksum's 'CRC SIZE name'",
            quoted(title), hint_excerpt(first_line));
}

void hint_encoding(const char *title, const char *list_name)
{
    warning("%s: a name that was not found is not UTF-8; if the list is in another code page, such "
            "as CP1251, convert it: iconv -f CP1251 -t UTF-8 %s",
            quoted(title), quoted(list_name));
}
