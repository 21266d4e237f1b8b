/* The number of readers that suits a made-up storage. Time is only counted, so no clock is read. */
#include "config.h"

#include "base/sizes.h"
#include "read/pace.h"
#include "suites.h"

enum {
    MILLISECOND = 1000 * 1000,
    MOST_READERS = 40,
    READ_SIZE = 256 * 1024,
    STEPS = 20 * 1000,
};

/* How long it takes until the next of so many readers has its answer. */
typedef uint64_t storage_fn(size_t readers);

static uint64_t server(size_t readers)
{
    return (uint64_t)4 * MILLISECOND / readers;
}

/* Its line is full with nine readers. */
static uint64_t narrow_server(size_t readers)
{
    return server((size_t)smaller(readers, 9));
}

/* With several readers, each read needs a seek. */
static uint64_t hard_disk(size_t readers)
{
    return (uint64_t)(readers == 1 ? 2 : 12) * MILLISECOND;
}

static uint64_t memory(size_t readers)
{
    (void)readers;
    return MILLISECOND / 10;
}

static struct pace pace;
static uint64_t now;

static void start(void)
{
    pace = (struct pace){.readers = 1, .most = MOST_READERS};
    now = 1;
}

/* Returns the time that it took. */
static uint64_t run(storage_fn *storage, uint64_t bytes, size_t steps)
{
    const uint64_t began = now;
    for (size_t i = 0; i < steps; i++) {
        ck_assert(pace.readers >= 1 && pace.readers <= pace.most);
        now += storage(pace.readers);
        pace_count(&pace, bytes, now);
    }
    return now - began;
}

static const struct {
    storage_fn *storage;
    uint64_t bytes;
    size_t best_readers;
} storages[] = {
    {.storage = server, .bytes = READ_SIZE, .best_readers = MOST_READERS},
    {.storage = server, .bytes = 0, .best_readers = MOST_READERS},
    {.storage = narrow_server, .bytes = READ_SIZE, .best_readers = 9},
    {.storage = hard_disk, .bytes = READ_SIZE, .best_readers = 1},
    {.storage = hard_disk, .bytes = 0, .best_readers = 1},
};

START_TEST(a_run_is_nearly_as_fast_as_with_the_best_number_of_readers)
{
    const uint64_t best = STEPS * storages[_i].storage(storages[_i].best_readers);
    const uint64_t took = run(storages[_i].storage, storages[_i].bytes, STEPS);
    ck_assert_double_lt((double)took / (double)best, 1.1);
}
END_TEST

START_TEST(more_readers_are_not_kept_without_a_gain)
{
    for (size_t i = 0; i < STEPS; i++) {
        run(memory, READ_SIZE, 1);
        ck_assert_uint_le(pace.readers, 3);
    }
}
END_TEST

START_TEST(the_readers_follow_from_a_server_to_a_disk)
{
    run(server, READ_SIZE, STEPS);
    run(hard_disk, READ_SIZE, STEPS);
    ck_assert_double_lt((double)run(hard_disk, READ_SIZE, STEPS) / STEPS,
                        1.1 * (double)hard_disk(1));
}
END_TEST

START_TEST(the_readers_follow_from_a_disk_to_a_server)
{
    run(hard_disk, READ_SIZE, STEPS);
    run(server, READ_SIZE, STEPS);
    ck_assert_double_lt((double)run(server, READ_SIZE, STEPS) / STEPS, (double)server(27));
}
END_TEST

START_TEST(a_stall_of_a_disk_is_not_taken_for_a_gain_from_more_readers)
{
    run(hard_disk, READ_SIZE, (size_t)_i);
    now += (uint64_t)500 * MILLISECOND;
    ck_assert_double_lt((double)run(hard_disk, READ_SIZE, 2000) / 2000,
                        1.15 * (double)hard_disk(1));
}
END_TEST

START_TEST(one_thread_is_never_exceeded_if_that_is_the_most)
{
    pace.most = 1;
    ck_assert_uint_eq(run(server, READ_SIZE, STEPS), STEPS * server(1));
}
END_TEST

void add_pace_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "pace");
    tcase_add_checked_fixture(tests, start, NULL);
    ADD_LOOP_TEST(tests, a_run_is_nearly_as_fast_as_with_the_best_number_of_readers, storages);
    tcase_add_test(tests, more_readers_are_not_kept_without_a_gain);
    tcase_add_test(tests, the_readers_follow_from_a_server_to_a_disk);
    tcase_add_test(tests, the_readers_follow_from_a_disk_to_a_server);
    tcase_add_loop_test(tests, a_stall_of_a_disk_is_not_taken_for_a_gain_from_more_readers, 0, 40);
    tcase_add_test(tests, one_thread_is_never_exceeded_if_that_is_the_most);
}
