/*
 * Tries three times as many readers, or a third of them, and keeps the more only if they clearly
 * gain. A stall can only lower a rate, so the fewer readers are judged by the best of several
 * samples. That favours them, since a disk loses more by too many than a server by too few.
 */
#include "read/pace.h"

#include "base/sizes.h"

/* These were chosen from traces of the share and of the disk pool in `make bench-cold`. */
enum {
    /* A file counts as so many bytes, or small files of mixed sizes would seem to vary in speed. */
    FILE_BYTES = 256 * 1024,
    /* A sample spans a few seeks of a disk, and a few answers to each reader of a server. */
    SHORTEST_SAMPLE_NANOSECONDS = 20 * 1000 * 1000,
    STEPS_FOR_EACH_READER = 4,
    /* The first samples after a change suffer from what came before, or from cold directories. */
    SAMPLES_OF_FEWER = 3,
    FACTOR = 3,
    /* After a trial that has lost time, the next such waits so many times as long as was lost. */
    PATIENCE = 50,
};

static const double clear_gain = 1.4;
static const double fading = 0.9; /* of the best rate, with each sample */

static void change_readers(struct pace *pace, size_t readers, uint64_t now)
{
    pace->readers = readers;
    pace->changed = now;
    pace->samples = 0;
    pace->best_rate = 0;
}

static void start_trial(struct pace *pace, enum direction direction, uint64_t now)
{
    const size_t readers = direction == FEWER ? (pace->readers + FACTOR - 1) / FACTOR
                                              : (size_t)smaller(pace->readers * FACTOR, pace->most);
    if (readers == pace->readers || now < pace->next_trial[direction])
        return;
    pace->settled = pace->readers;
    pace->settled_rate = direction == FEWER ? pace->usual_rate : pace->best_rate;
    change_readers(pace, readers, now);
}

static void end_trial(struct pace *pace, enum direction direction, uint64_t now)
{
    const double gain = pace->best_rate / pace->settled_rate;
    const size_t settled = pace->settled;
    pace->settled = 0;
    if (direction == MORE ? gain > clear_gain : gain * clear_gain > 1) {
        /* Going back would lose about what has just been gained. */
        pace->next_trial[direction == MORE ? FEWER : MORE] =
            now + PATIENCE / FACTOR * (now - pace->changed);
        start_trial(pace, direction, now);
        return;
    }
    const double lost_share = gain < 1 ? 1 - gain : 0;
    pace->next_trial[direction] =
        now + (uint64_t)(lost_share * (double)(PATIENCE * (now - pace->changed)));
    change_readers(pace, settled, now);
}

static void take_sample(struct pace *pace, double rate, uint64_t now)
{
    pace->best_rate = rate > fading * pace->best_rate ? rate : fading * pace->best_rate;
    pace->usual_rate = pace->samples++ == 0 ? rate : (pace->usual_rate + rate) / 2;
    if (pace->settled > 0 && pace->readers > pace->settled) {
        end_trial(pace, MORE, now);
    } else if (pace->samples < SAMPLES_OF_FEWER) {
        return;
    } else if (pace->settled > 0) {
        end_trial(pace, FEWER, now);
    } else {
        /* They take turns, so that a trial that costs nothing cannot crowd out the other kind. */
        const bool is_fewer_due =
            pace->readers > 1 &&
            (pace->readers >= pace->most || pace->next_trial[FEWER] < pace->next_trial[MORE]);
        start_trial(pace, is_fewer_due ? FEWER : MORE, now);
    }
}

void pace_count(struct pace *pace, uint64_t bytes, uint64_t now)
{
    if (pace->start == 0) {
        pace->start = now;
        return;
    }
    pace->work += bytes > 0 ? bytes : FILE_BYTES;
    pace->steps++;
    const uint64_t duration = now - pace->start;
    if (duration < SHORTEST_SAMPLE_NANOSECONDS ||
        pace->steps < STEPS_FOR_EACH_READER * pace->readers)
        return;
    const double rate = (double)pace->work / (double)duration;
    pace->start = now;
    pace->work = pace->steps = 0;
    take_sample(pace, rate, now);
}
