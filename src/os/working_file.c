/* Names, locks and removes working files. */
#include "config.h"

#include "os/working_file.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/number.h"
#include "os/descriptor.h"

#include <inttypes.h>
#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>

#define MARK ".crcsum-"

enum {
    MOST_TRIES = 10 /* each means that another process has just made or removed the file */
};

static const char *const endings[WORKING_KIND_COUNT] = {
    [WORKING_LOCK] = "lock",        [WORKING_FIRST_VERSION] = "first",
    [WORKING_NEXT_VERSION] = "new", [WORKING_OLD_VERSION] = "old",
    [WORKING_CACHE] = "cache",
};

/* The mutex is held while a working file is made, renamed or removed. It guards the array. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct disposable {
    const char *path; /* or NULL */
    const int *fd;    /* which is -1 once the file is closed */
} disposables[WORKING_KIND_COUNT];

void working_file_add_path(struct buffer *out, const char *list_path, enum working_kind kind)
{
    const int size = (int)path_directory_size(list_path);
    buffer_printf(out, "%.*s.%.200s" MARK "%s", size, list_path, list_path + size, endings[kind]);
}

/* Processes on several machines may share an id, but not a count of nanoseconds too. */
void working_file_make_unique(struct buffer *path)
{
    buffer_printf(path, "-%x-%" PRIx64, (unsigned)getpid(), clock_nanoseconds());
}

static bool is_ending(enum working_kind kind, struct span rest)
{
    if (!span_take_word(&rest, MARK) || !span_take_word(&rest, endings[kind]))
        return false;
    if (kind == WORKING_OLD_VERSION)
        return rest.size == 1 && strchr(DECIMAL_DIGITS, *rest.data);
    return rest.size == 0 || (*rest.data == '-' && strspn(rest.data, "-" HEX_DIGITS) == rest.size);
}

struct span working_file_list_name(const char *name)
{
    const char *mark = *name == '.' ? strrchr(name + 1, '.') : NULL;
    for (enum working_kind kind = 0; mark && kind < WORKING_KIND_COUNT; kind++)
        if (is_ending(kind, span_of(mark)))
            return span_at(name + 1, (size_t)(mark - name - 1));
    return span_of("");
}

int working_file_check_path(int fd, const char *path)
{
    struct stat opened;
    struct stat named;
    if (fstat(fd, &opened) != 0)
        return errno == ESTALE || errno == ENOENT ? EAGAIN : errno;
    if (!S_ISREG(opened.st_mode))
        return ERROR_NOT_REGULAR;
    const bool is_named = path_stat(AT_FDCWD, path, &named, AT_SYMLINK_NOFOLLOW) == 0 &&
                          file_id_equal(file_id_of(&named), file_id_of(&opened));
    return is_named ? 0 : EAGAIN;
}

/* A system without locks is no error. SMB gives EACCES for a lock that is held. */
static int lock_opened(int fd, const char *path)
{
    int result;
    RETRY_AFTER_EINTR(result, flock(fd, LOCK_EX | LOCK_NB));
    const bool is_held = result != 0 && (errno == EWOULDBLOCK || errno == EACCES);
    return is_held ? ERROR_LOCKED : working_file_check_path(fd, path);
}

#define OPEN_FLAGS (O_NOFOLLOW | O_NONBLOCK | O_NOCTTY)

/*
 * NFS gives an exclusive lock only to what is open for writing, and a cloud drive opens an existing
 * file only for reading. A lock that is in use can be opened by anyone.
 */
static int remove_lock_if_stale(const char *path)
{
    int fd;
    RETRY_AFTER_EINTR(fd, open(path, O_WRONLY | OPEN_FLAGS));
    if (fd < 0)
        RETRY_AFTER_EINTR(fd, open(path, O_RDONLY | OPEN_FLAGS));
    if (fd < 0 && errno != EACCES)
        return errno == ENOENT ? 0 : errno;
    int error = fd < 0 ? 0 : lock_opened(fd, path);
    if (!error && path_remove(path) != 0 && errno != ENOENT)
        error = ERROR_LEFT_OVER;
    descriptor_close(&fd);
    return error;
}

/* Otherwise a cloud drive would make the file only at its last close, after it was removed. */
static void publish(int fd)
{
    int copy = dup(fd);
    descriptor_write(copy, "\n", 1);
    descriptor_close(&copy);
}

static int create_new(enum working_kind kind, const char *path, mode_t mode, int *fd)
{
    RETRY_AFTER_EINTR(*fd, open(path, O_WRONLY | O_CREAT | O_EXCL | OPEN_FLAGS, mode));
    if (*fd < 0)
        return errno;
    if (kind != WORKING_LOCK)
        return 0;
    fchmod(*fd, mode); /* whatever the umask, so that another user can tell if it is stale */
    const int error = lock_opened(*fd, path);
    if (error)
        descriptor_close(fd);
    else
        publish(*fd);
    return error;
}

int working_file_create(enum working_kind kind, const char *path, mode_t mode, int *fd)
{
    pthread_mutex_lock(&mutex);
    const int error = create_new(kind, path, mode, fd);
    disposables[kind] = (struct disposable){.path = error ? NULL : path, .fd = fd};
    pthread_mutex_unlock(&mutex);
    return error;
}

int working_file_lock(const char *path, int *fd, bool *was_taken_over)
{
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        int error = working_file_create(WORKING_LOCK, path, 0666, fd);
        if (!error)
            return 0;
        if (error == EEXIST) {
            error = remove_lock_if_stale(path);
            *was_taken_over = true;
        }
        if (error && error != EAGAIN)
            return error;
    }
    return ERROR_LOCKED;
}

/* A process that cannot see the lock may have put a file of its own in this one's place. */
static void dispose_of(enum working_kind kind)
{
    const struct disposable *file = &disposables[kind];
    if (file->path && (*file->fd < 0 || working_file_check_path(*file->fd, file->path) != EAGAIN))
        path_remove(file->path);
    working_file_spare(kind);
}

void working_file_close(enum working_kind kind, int *fd)
{
    pthread_mutex_lock(&mutex);
    dispose_of(kind);
    pthread_mutex_unlock(&mutex);
    descriptor_close(fd);
}

void working_files_hold(void)
{
    pthread_mutex_lock(&mutex);
}

void working_file_spare(enum working_kind kind)
{
    disposables[kind].path = NULL;
}

void working_files_release(void)
{
    pthread_mutex_unlock(&mutex);
}

/* The lock goes last. */
void working_files_abandon(void)
{
    pthread_mutex_lock(&mutex);
    for (size_t kind = WORKING_KIND_COUNT; kind-- > 0;)
        dispose_of((enum working_kind)kind);
}
