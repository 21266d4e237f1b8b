/*
 * The order in which the cold queue prefetches files and hands them out. The files are made up.
 * Their descriptors are not open, so the queue takes their inode numbers for their disk positions.
 */
#include "config.h"

#include "base/sizes.h"
#include "read/cold_queue.h"
#include "suites.h"

#include <stdlib.h>

#ifdef __linux__

enum {
    FIRST_FD = 1000 * 1000, /* a file's descriptor is this plus its index */
    MOST_FILES = 300,
    WINDOW_FILES = 256,
    SMALL = 100,
    LARGEST_WHOLE = 32 * MEBIBYTE, /* 16 of these fill a window, and 2 may be ahead */
    HUGE_SIZE = LARGEST_WHOLE + 1,
};

static struct pool pool;
static struct task task;
static struct schedule schedule;
static struct cold_queue queue;
static int prefetched[MOST_FILES]; /* the indexes of the files, in the order of their prefetches */
static size_t prefetched_count;

/* This replaces the C library's for the whole test program, where no hint needs to take effect. */
int posix_fadvise(int fd, off_t offset, off_t len, int advise)
{
    (void)len;
    if (fd >= FIRST_FD && offset == 0 && advise == POSIX_FADV_WILLNEED &&
        prefetched_count < MOST_FILES)
        prefetched[prefetched_count++] = fd - FIRST_FD;
    return 0;
}

/* A pool of one job starts no thread. */
static void make_queue(void)
{
    const bool is_always_cold = true;
    pool_init(&pool, 1);
    schedule_init(&schedule, &pool, &task, is_always_cold);
    cold_queue_init(&queue, &schedule);
    schedule.most_held = MOST_FILES; /* whatever this process's limit on descriptors is */
    prefetched_count = 0;
}

static void free_queue(void)
{
    pool_destroy(&pool);
}

/* As if so many threads were each opening a file. Each must be followed by add_file. */
static void start_opening(size_t count)
{
    const bool has_job = true;
    struct cold_file *file = NULL;
    for (size_t i = 0; i < count; i++)
        ck_assert_int_eq(cold_queue_next(&queue, has_job, &file), COLD_OPEN);
}

static void add_file(size_t index, size_t job_number, uint64_t size, ino_t disk_position)
{
    static const struct read_config config;
    struct cold_file *file = malloc(sizeof *file);
    ck_assert_ptr_nonnull(file);
    *file = (struct cold_file){
        .input = {.config = &config,
                  .fd = FIRST_FD + (int)index,
                  .size = size,
                  .fetch.direct_fd = -1},
        .number = job_number,
    };
    file->input.status.st_ino = disk_position;
    cold_queue_add(&queue, file, 0);
}

static void expect_to_read(size_t job_number)
{
    const bool has_job = false;
    struct cold_file *file = NULL;
    ck_assert_int_eq(cold_queue_next(&queue, has_job, &file), COLD_READ);
    ck_assert_uint_eq(file->number, job_number);
    cold_queue_release(&queue, file);
}

static const size_t first_job_numbers[] = {0, SIZE_MAX - 1, SIZE_MAX / 2 - 1};

START_TEST(files_are_prefetched_and_read_in_disk_order)
{
    static const ino_t disk_positions[] = {30, 10, 40, 20};
    static const size_t opening_order[] = {2, 0, 3, 1};
    static const int disk_order[] = {1, 3, 0, 2};
    const size_t count = COUNT_OF(disk_positions);
    const size_t first = first_job_numbers[_i];
    start_opening(count);
    for (size_t i = 0; i < count; i++) {
        const size_t index = opening_order[i];
        add_file(index, first + index, SMALL, disk_positions[index]);
    }

    for (size_t i = 0; i < count; i++)
        expect_to_read(first + (size_t)disk_order[i]);
    ck_assert_uint_eq(prefetched_count, count);
    for (size_t i = 0; i < count; i++)
        ck_assert_int_eq(prefetched[i], disk_order[i]);
}
END_TEST

START_TEST(a_huge_file_ends_its_window_and_is_left_to_prefetch_for_itself)
{
    start_opening(4);
    add_file(0, 0, SMALL, 40);
    add_file(1, 1, SMALL, 30);
    add_file(2, 2, HUGE_SIZE, 10);
    add_file(3, 3, SMALL, 20);

    expect_to_read(2);
    expect_to_read(1);
    expect_to_read(0);
    expect_to_read(3);
    ck_assert_uint_eq(prefetched_count, 3);
    ck_assert_int_eq(prefetched[0], 1);
    ck_assert_int_eq(prefetched[1], 0);
    ck_assert_int_eq(prefetched[2], 3);
}
END_TEST

static const struct {
    size_t count;
    uint64_t size; /* of each file */
    size_t in_first_window;
} windows[] = {
    {3, SMALL, 3},
    {WINDOW_FILES, SMALL, WINDOW_FILES},
    {WINDOW_FILES + 1, SMALL, WINDOW_FILES},
    {17, LARGEST_WHOLE, 16},
    {18, LARGEST_WHOLE - 1, 17},
};

START_TEST(a_window_ends_at_its_limit_of_files_or_of_bytes)
{
    const size_t count = windows[_i].count;
    start_opening(count);
    for (size_t i = 0; i < count; i++)
        add_file(i, i, windows[_i].size, count - i);

    /* The last file of a window lies first on the disk. */
    expect_to_read(windows[_i].in_first_window - 1);
}
END_TEST

START_TEST(only_so_much_is_prefetched_before_it_is_read)
{
    start_opening(4);
    for (size_t i = 0; i < 4; i++)
        add_file(i, i, LARGEST_WHOLE, i + 1);

    expect_to_read(0);
    ck_assert_uint_eq(prefetched_count, 2);
    expect_to_read(1);
    ck_assert_uint_eq(prefetched_count, 3);
}
END_TEST

void add_cold_queue_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "cold queue");
    tcase_add_checked_fixture(tests, make_queue, free_queue);
    ADD_LOOP_TEST(tests, files_are_prefetched_and_read_in_disk_order, first_job_numbers);
    tcase_add_test(tests, a_huge_file_ends_its_window_and_is_left_to_prefetch_for_itself);
    tcase_add_test(tests, only_so_much_is_prefetched_before_it_is_read);
    ADD_LOOP_TEST(tests, a_window_ends_at_its_limit_of_files_or_of_bytes, windows);
}

#else

void add_cold_queue_tests(Suite *suite)
{
    (void)suite;
    skip_case("cold queue", "prefetches can be recorded only on Linux");
}

#endif
