#include "config.h"

#include "cli/bench.h"

#include "base/clock.h"

#include <stdlib.h>

enum {
    LONGEST = 256 * 1024,
    OFFSETS = 1024,
    COURSE_MESSAGES = 256,
    ROUNDS = 101,
    ROUND_NANOSECONDS = 100 * 1000,
};

const size_t race_lengths[RACE_LENGTH_COUNT] = {3,   16,   31,   64,   131,   255,
                                                517, 1420, 2041, 8192, 16384, LONGEST};

uint64_t race_engine(const void *context, const struct course *course)
{
    uint64_t sum = 0;
    const struct message *end = course->messages + course->count;
    for (const struct message *message = course->messages; message < end; message++)
        sum += crc_compute(context, message->data, message->size);
    return sum;
}

const uint8_t *race_data(size_t index)
{
    static _Alignas(64) uint8_t data[LONGEST + OFFSETS];
    static uint32_t noise;
    if (noise == 0) {
        for (size_t i = 0; i < sizeof data; i++) {
            noise = noise * 1664525 + 1013904223;
            data[i] = (uint8_t)(noise >> 24);
        }
    }
    return data + index * 37 % OFFSETS;
}

struct course race_course(size_t length)
{
    static struct message messages[COURSE_MESSAGES];
    const size_t count =
        length < LONGEST / COURSE_MESSAGES ? COURSE_MESSAGES : 2 * LONGEST / length;
    const struct course course = {messages, count < COURSE_MESSAGES ? count : COURSE_MESSAGES};
    for (size_t i = 0; i < course.count; i++)
        messages[i] = (struct message){race_data(i), length};
    return course;
}

static double time_laps(struct runner *runner, const struct course *course, size_t laps)
{
    const uint64_t start = clock_nanoseconds();
    for (size_t lap = 0; lap < laps; lap++)
        runner->sum = runner->run(runner->context, course);
    return (double)(clock_nanoseconds() - start + 1) / (double)(laps * course->count);
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double samples[ROUNDS])
{
    qsort(samples, ROUNDS, sizeof *samples, by_size);
    return samples[ROUNDS / 2];
}

void race(struct runner *runners, size_t count, const struct course *course)
{
    size_t laps[RACE_MAX_RUNNERS];
    for (size_t i = 0; i < count; i++) {
        time_laps(&runners[i], course, 1);
        laps[i] =
            1 + (size_t)(ROUND_NANOSECONDS / time_laps(&runners[i], course, 1)) / course->count;
    }

    double samples[RACE_MAX_RUNNERS][ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < count; i++)
            samples[i][round] =
                time_laps(&runners[i], course, laps[i]) / (i > 0 ? samples[0][round] : 1);
    for (size_t i = 0; i < count; i++)
        runners[i].nanoseconds = median(samples[i]) * (i > 0 ? runners[0].nanoseconds : 1);
}
