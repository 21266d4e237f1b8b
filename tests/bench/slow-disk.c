/*
 * Serves an image as the file MOUNT/disk, read-only, at the pace of a modelled device.
 *
 *     slow-disk hdd|cloud IMAGE MOUNT
 *
 * hdd    One head, 7200 rpm, 200 MB/s. Of the oldest 32 requests it serves the nearest, as a
 *        SATA disk does. A short gap ahead passes under the head; any other costs a seek.
 * cloud  Network block storage: every request takes 1 ms, any number at once, 400 MB/s in all.
 */
#define FUSE_USE_VERSION 34
#include <errno.h>
#include <fcntl.h>
#include <fuse_lowlevel.h>
#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>

enum {
    DISK_INODE = 2,
    MOST_QUEUED = 4096,
    COMMAND_QUEUE = 32,
    TRACK = 1 << 20
};
static const double hdd_rate = 200e6, half_turn = 4.17e-3, settle = 1e-3, longest_seek = 8e-3;
static const double cloud_rate = 400e6, cloud_latency = 1e-3;

struct request {
    fuse_req_t reply;
    off_t offset;
    size_t size;
    double arrival;
};

static bool is_hdd;
static const char *image;
static off_t image_size;
static struct request queue[MOST_QUEUED];
static size_t queued;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t arrived = PTHREAD_COND_INITIALIZER;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double positioning(off_t from, off_t to)
{
    if (to >= from && to - from < TRACK)
        return (double)(to - from) / hdd_rate;
    return settle + longest_seek * sqrt(fabs((double)(to - from)) / (double)image_size) + half_turn;
}

static struct request take_next(off_t head)
{
    pthread_mutex_lock(&mutex);
    while (queued == 0)
        pthread_cond_wait(&arrived, &mutex);
    size_t best = 0;
    for (size_t i = 1; is_hdd && i < queued && i < COMMAND_QUEUE; i++)
        if (positioning(head, queue[i].offset) < positioning(head, queue[best].offset))
            best = i;
    const struct request request = queue[best];
    memmove(queue + best, queue + best + 1, (--queued - best) * sizeof *queue);
    pthread_mutex_unlock(&mutex);
    return request;
}

static void *serve(void *unused)
{
    prctl(PR_SET_TIMERSLACK, 1);
    off_t head = 0;
    for (double busy_until = 0;;) {
        const struct request r = take_next(head);
        if (is_hdd)
            busy_until = fmax(busy_until, r.arrival) + positioning(head, r.offset) +
                         (double)r.size / hdd_rate;
        else
            busy_until = fmax(busy_until, r.arrival + cloud_latency) + (double)r.size / cloud_rate;
        head = r.offset + (off_t)r.size;
        const struct timespec due = {.tv_sec = (time_t)busy_until,
                                     .tv_nsec = (long)(fmod(busy_until, 1) * 1e9)};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
        fuse_reply_buf(r.reply, image + r.offset, r.size);
    }
    return unused;
}

static struct stat status_of(fuse_ino_t inode)
{
    return (struct stat){.st_ino = inode,
                         .st_nlink = 1,
                         .st_size = image_size,
                         .st_mode = inode == DISK_INODE ? S_IFREG | 0400 : S_IFDIR | 0500};
}

static void on_init(void *unused, struct fuse_conn_info *connection)
{
    (void)unused;
    connection->max_background = connection->congestion_threshold = MOST_QUEUED / 2;
}

static void on_lookup(fuse_req_t reply, fuse_ino_t parent, const char *name)
{
    (void)parent;
    if (strcmp(name, "disk") != 0)
        fuse_reply_err(reply, ENOENT);
    else
        fuse_reply_entry(reply, &(struct fuse_entry_param){.ino = DISK_INODE,
                                                           .attr = status_of(DISK_INODE),
                                                           .attr_timeout = 1e6,
                                                           .entry_timeout = 1e6});
}

static void on_getattr(fuse_req_t reply, fuse_ino_t inode, struct fuse_file_info *file)
{
    (void)file;
    const struct stat status = status_of(inode);
    fuse_reply_attr(reply, &status, 1e6);
}

static void on_read(fuse_req_t reply, fuse_ino_t inode, size_t size, off_t offset,
                    struct fuse_file_info *file)
{
    (void)inode, (void)file;
    pthread_mutex_lock(&mutex);
    if (offset + (off_t)size > image_size || queued == MOST_QUEUED)
        fuse_reply_err(reply, EIO);
    else
        queue[queued++] = (struct request){
            .reply = reply,
            .offset = offset,
            .size = size,
            .arrival = now(),
        };
    pthread_cond_signal(&arrived);
    pthread_mutex_unlock(&mutex);
}

int main(int argc, char **argv)
{
    struct stat status;
    const int fd = argc == 4 ? open(argv[2], O_RDONLY) : -1;
    if (fd < 0 || fstat(fd, &status) != 0) {
        fputs("usage: slow-disk hdd|cloud IMAGE MOUNT\n", stderr);
        return 2;
    }
    is_hdd = strcmp(argv[1], "hdd") == 0;
    image_size = status.st_size;
    image = mmap(NULL, (size_t)image_size, PROT_READ, MAP_SHARED, fd, 0);

    const struct fuse_lowlevel_ops operations = {
        .init = on_init, .lookup = on_lookup, .getattr = on_getattr, .read = on_read};
    struct fuse_args arguments = FUSE_ARGS_INIT(1, argv);
    struct fuse_session *session =
        fuse_session_new(&arguments, &operations, sizeof operations, NULL);
    if (image == MAP_FAILED || !session || fuse_session_mount(session, argv[3]) != 0)
        return 1;
    fuse_daemonize(0);
    pthread_t server;
    pthread_create(&server, NULL, serve, NULL);
    return fuse_session_loop(session) != 0;
}
