#include "config.h"

#include "tree/list_base.h"

#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "os/path.h"

#include <stdlib.h>

enum {
    MOST_LOOKS_ELSEWHERE = 32
};

/* Such a name says nothing of where the list lies. */
static bool names_a_descriptor(const char *name)
{
    return strcmp(name, "/dev/stdin") == 0 || strncmp(name, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           (strncmp(name, "/proc/", strlen("/proc/")) == 0 &&
            strstr(name, "/fd/") == name + path_directory_size(name) - strlen("/fd/"));
}

void places_start(struct places *places, const char *list_name, int list_fd)
{
    struct stat status;
    *places = (struct places){list_name, .finder = FINDER_INITIALIZER};
    places->list_is_file = fstat(list_fd, &status) == 0 && S_ISREG(status.st_mode);
    if (places->list_is_file && !names_a_descriptor(list_name))
        places->directory_size = path_directory_size(list_name);
}

static struct job job_in(struct places *places, struct buffer *path, const char *name,
                         enum layout layout, bool elsewhere)
{
    const bool sfv = layout == LAYOUT_SFV;
    const bool beside = sfv != elsewhere && *name != '/' && !path_is_stdin(name);
    const struct search search = {&places->finder, beside ? places->directory_size : 0, sfv};
    if (search.base_size > 0) {
        path->size = 0;
        buffer_add(path, places->list_name, search.base_size);
        buffer_add_string(path, name);
        name = allocated(buffer_string(path));
    }
    return (struct job){name, .search = search};
}

struct job places_job(struct places *places, const char *name, enum layout layout)
{
    return job_in(places, &places->job_path, name, layout, false);
}

static bool is_there(struct places *places, const char *name, enum layout layout, bool elsewhere)
{
    const struct job job = job_in(places, &places->probe_path, name, layout, elsewhere);
    struct stat status;
    if (path_stat(AT_FDCWD, job.name, &status, 0) == 0)
        return !S_ISDIR(status.st_mode);
    char *found = NULL;
    const int error = finder_find(job.search, job.name, &found);
    free(found);
    return error == 0 || error == JOB_AMBIGUOUS;
}

bool places_have(struct places *places, const char *name, enum layout layout)
{
    return is_there(places, name, layout, false);
}

void places_look_elsewhere(struct places *places, const char *name, enum layout layout)
{
    if (places->directory_size == 0 || places->found_elsewhere ||
        places->looks_elsewhere == MOST_LOOKS_ELSEWHERE)
        return;
    places->looks_elsewhere++;
    places->found_elsewhere = is_there(places, name, layout, true);
}

static void add_word(struct buffer *command, const char *before, const char *word)
{
    buffer_add_string(command, before);
    buffer_add_string(command, quoted(word));
}

/* The list as the user's shell finds it, which has not followed -C. */
static char *path_from_shell(const struct places *places, const struct options *options,
                             struct buffer *path)
{
    for (const struct argument *directory = NULL;
         next_argument(options, ONLY(DIRECTORY), &directory);)
        if (*directory->text)
            path_append(path, directory->text);
    path_append(path, places->list_name);
    return allocated(buffer_string(path));
}

void places_hint(const struct places *places, const struct options *options, enum layout layout)
{
    if (!places->found_elsewhere)
        return;
    const bool sfv = layout == LAYOUT_SFV;
    struct buffer command = {0};
    struct buffer path = {0};
    char *list = path_from_shell(places, options, &path);
    const option_set kept =
        ONLY(ALGORITHM) | ONLY(PART_SIZE) | RANGE_OPTIONS | (sfv ? ONLY(DIRECTORY) : 0);
    for (const struct argument *argument = NULL; next_argument(options, kept, &argument);) {
        buffer_add_string(&command, " --");
        buffer_add_string(&command, option_specs[argument->option].name);
        add_word(&command, "=", argument->text);
    }
    buffer_add_string(&command, given(options, OPTION_ZERO) ? " -z" : "");
    if (sfv) {
        add_word(&command, " -c < ", list);
    } else {
        const size_t size = path_directory_size(list);
        list[size - 1] = '\0';
        add_word(&command, " -C ", size > 1 ? list : "/");
        add_word(&command, list[size] == '-' ? " -c ./" : " -c ", list + size);
    }
    message("%s: missing files lie %s; to check those: crcsum%s", quoted(places->list_name),
            sfv ? "in the working directory, not beside the SFV"
                : "beside the list, not in the working directory",
            (const char *)allocated(buffer_string(&command)));
    buffer_free(&command);
    buffer_free(&path);
}

void places_free(struct places *places)
{
    finder_free(&places->finder);
    buffer_free(&places->job_path);
    buffer_free(&places->probe_path);
}
