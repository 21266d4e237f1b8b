#include "config.h"

#include "verify/audit.h"

#include "cli/output/output.h"
#include "os/path.h"
#include "tree/walk.h"
#include "verify/moves.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

struct strays {
    struct unmatched_file *first, **end;
};

/* A missing entry of the list that is being read. */
struct unsettled {
    struct unmatched_file *missing;
    struct expected_crc expected;
};

struct identity {
    uint64_t device, inode;
};

struct audit {
    const struct options *options;
    struct run run;
    bool called_off;
    uint64_t matched, failed;

    /*
     * An entry is known by its directory's inode and its own name, so every path to it is one,
     * while a new hard link is new.
     */
    struct table known;
    struct table spared; /* the identities of the lists and of our own output */
    struct buffer key;
    struct buffer last_directory;
    struct stat last_directory_status;

    struct strays missing, new_files;
    struct buffer unsettled;
    struct moves moves;
};

/* Returns whether it was known already. */
static bool learn(struct audit *audit, dev_t device, ino_t inode, const char *name)
{
    audit->key.size = 0;
    buffer_add(&audit->key, &device, sizeof device);
    buffer_add(&audit->key, &inode, sizeof inode);
    buffer_add_string(&audit->key, name);
    const size_t count = audit->known.count;
    allocated(table_add(&audit->known, allocated(buffer_string(&audit->key)), audit->key.size, 0));
    return audit->known.count == count;
}

static void spare(struct audit *audit, int fd)
{
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        allocated(table_add(&audit->spared, &(struct identity){status.st_dev, status.st_ino},
                            sizeof(struct identity), 0));
}

struct audit *audit_start(const struct options *options)
{
    struct audit *audit = allocated(calloc(1, sizeof *audit));
    audit->options = options;
    audit->missing.end = &audit->missing.first;
    audit->new_files.end = &audit->new_files.first;
    spare(audit, STDOUT_FILENO);
    spare(audit, STDERR_FILENO);
    return audit;
}

void audit_add_listed(struct audit *audit, const char *path)
{
    struct buffer *directory = &audit->last_directory;
    struct stat *status = &audit->last_directory_status;
    const size_t size = path_directory_size(path);
    if (directory->size != size + 1 || memcmp(directory->data, path, size) != 0) {
        directory->size = 0;
        buffer_add(directory, path, size);
        buffer_add_char(directory, '.');
        if (path_stat(AT_FDCWD, allocated(buffer_string(directory)), status, 0) != 0) {
            directory->size = 0;
            return;
        }
    }
    learn(audit, status->st_dev, status->st_ino, path + size);
}

static struct unmatched_file *add_stray(struct strays *strays, const char *name)
{
    const size_t size = strlen(name) + 1;
    struct unmatched_file *stray = allocated(calloc(1, sizeof *stray + size));
    memcpy(stray->name, name, size);
    *strays->end = stray;
    strays->end = &stray->next;
    return stray;
}

void audit_add_missing(struct audit *audit, const char *name, const struct expected_crc *claim)
{
    const struct unsettled entry = {add_stray(&audit->missing, name), *claim};
    buffer_add(&audit->unsettled, &entry, sizeof entry);
    if (audit->unsettled.failed)
        out_of_memory();
}

void audit_end_list(struct audit *audit, struct verifier *verifier, int list_fd)
{
    spare(audit, list_fd);
    audit->matched += verifier->matched;
    audit->failed += verifier->mismatched + verifier->unreadable;
    for (size_t at = 0; at < audit->unsettled.size; at += sizeof(struct unsettled)) {
        struct unsettled entry;
        memcpy(&entry, audit->unsettled.data + at, sizeof entry);
        moves_seek(&audit->moves, entry.missing, verify_engines(verifier, &entry.expected),
                   &entry.expected.value);
    }
    buffer_free(&audit->unsettled);
}

void audit_call_off(struct audit *audit)
{
    audit->called_off = true;
}

static bool is_spared(const struct audit *audit, const char *path)
{
    struct stat status;
    return path_stat(AT_FDCWD, path, &status, 0) == 0 &&
           table_find(&audit->spared, &(struct identity){status.st_dev, status.st_ino},
                      sizeof(struct identity));
}

static const char *without_dots(const char *path)
{
    while (path[0] == '.' && path[1] == '/')
        path += 1 + strspn(path + 1, "/");
    return path;
}

static void visit(void *context, const struct walk_file *file)
{
    struct audit *audit = context;
    if (learn(audit, file->directory->device, file->directory->inode, file->name) ||
        is_spared(audit, file->path))
        return;
    moves_offer(&audit->moves, add_stray(&audit->new_files, without_dots(file->path)),
                (struct job){file->path, file->origin});
}

static void fail_walk(void *context, const char *path, int error)
{
    run_fail(&((struct audit *)context)->run, path, error);
}

static bool walk_trees(struct audit *audit)
{
    const struct options *options = audit->options;
    const struct walker walker = {given(options, OPTION_DEREFERENCE), visit, fail_walk, audit};
    moves_start_run(&audit->moves, &audit->run, options);
    for (const struct argument *tree = NULL; next_argument(options, ONLY(AUDIT), &tree);)
        walk(&walker, tree->text);
    return run_finish(&audit->run);
}

/* Returns whether there were none to give. */
static bool give_verdicts(const struct audit *audit)
{
    const struct options *options = audit->options;
    uint64_t missing = 0;
    uint64_t moved = 0;
    uint64_t new_files = 0;
    for (const struct unmatched_file *entry = audit->missing.first; entry; entry = entry->next) {
        if (entry->partner)
            print_verdict(options, entry->name, "MOVED to ", entry->partner->name);
        else
            print_verdict(options, entry->name, "MISSING", NULL);
        ++*(entry->partner ? &moved : &missing);
    }
    for (const struct unmatched_file *file = audit->new_files.first; file; file = file->next) {
        if (!file->partner)
            print_verdict(options, file->name, "NEW", NULL);
        new_files += !file->partner;
    }

    const bool same = audit->failed + missing + moved + new_files == 0;
    if (given(options, OPTION_STATUS) || (same && given(options, OPTION_QUIET)))
        return same;
    if (audit->called_off)
        message("audit: called off, since a list could not be read");
    else
        message("audit: %" PRIu64 " OK, %" PRIu64 " failed, %" PRIu64 " missing, %" PRIu64
                " moved, %" PRIu64 " new",
                audit->matched, audit->failed, missing, moved, new_files);
    return same;
}

static void free_strays(struct strays *strays)
{
    for (struct unmatched_file *stray; (stray = strays->first); free(stray))
        strays->first = stray->next;
}

bool audit_finish(struct audit *audit)
{
    const bool walked = !audit->called_off && walk_trees(audit);
    const bool same = give_verdicts(audit);
    moves_free(&audit->moves);
    free_strays(&audit->missing);
    free_strays(&audit->new_files);
    table_free(&audit->known);
    table_free(&audit->spared);
    buffer_free(&audit->key);
    buffer_free(&audit->last_directory);
    free(audit);
    return walked && same;
}
