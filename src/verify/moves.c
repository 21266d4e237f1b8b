#include "config.h"

#include "verify/moves.h"

#include "cli/output/output.h"

/* The missing entries that have one value, in the order of their lists. */
struct queue {
    struct unmatched_file *first, *last;
};

/* Engines and a form of value. Most lists need one. */
struct probe {
    struct engines engines;
    struct value form;
};

struct note {
    struct unmatched_file *new_file;
    size_t probe;
};

struct key {
    uint64_t probe, crc, parts, size;
};

static struct key key_of(size_t probe, const struct value *value)
{
    return (struct key){probe, value->crc, value->parts, value->size};
}

static size_t probe_count(const struct moves *moves)
{
    return moves->probes.size / sizeof(struct probe);
}

static const struct probe *probe_at(const struct moves *moves, size_t index)
{
    return (const struct probe *)(const void *)moves->probes.data + index;
}

static bool have_one_form(const struct value *a, const struct value *b)
{
    return (a->notation == NOTATION_DECIMAL) == (b->notation == NOTATION_DECIMAL) &&
           (a->parts > 0) == (b->parts > 0) && a->has_size == b->has_size;
}

static size_t probe_for(struct moves *moves, struct engines engines, const struct value *value)
{
    for (size_t i = 0; i < probe_count(moves); i++)
        if (memcmp(probe_at(moves, i)->engines.each, engines.each, sizeof engines.each) == 0 &&
            have_one_form(&probe_at(moves, i)->form, value))
            return i;
    const struct probe probe = {engines, *value};
    buffer_add(&moves->probes, &probe, sizeof probe);
    if (moves->probes.failed)
        out_of_memory();
    return probe_count(moves) - 1;
}

void moves_seek(struct moves *moves, struct unmatched_file *missing, struct engines engines,
                const struct value *value)
{
    const struct key key = key_of(probe_for(moves, engines, value), value);
    struct queue *queue = allocated(table_add(&moves->by_value, &key, sizeof key, sizeof *queue));
    *(queue->first ? &queue->last->next_alike : &queue->first) = missing;
    queue->last = missing;
}

static void pair_with_first(struct queue *queue, struct unmatched_file *new_file)
{
    new_file->partner = queue->first;
    queue->first->partner = new_file;
    queue->first = queue->first->next_alike;
}

static void report(void *context, const struct job *job, const struct result *result,
                   const void *opaque_note)
{
    struct moves *moves = context;
    const struct note *note = opaque_note;
    if (result->error && note->probe == 0)
        run_fail_job(moves->run, job->name, result->error);
    if (result->error || result->size == 0)
        return;
    for (size_t i = 0; i < job->engines.count && !note->new_file->partner; i++) {
        const struct value found =
            verify_found(&probe_at(moves, note->probe)->form, job, result, i);
        const struct key key = key_of(note->probe, &found);
        struct queue *queue = table_find(&moves->by_value, &key, sizeof key);
        if (queue && queue->first)
            pair_with_first(queue, note->new_file);
    }
}

void moves_start_run(struct moves *moves, struct run *run, const struct options *options)
{
    moves->run = run;
    run_start(run, options, (struct reporter){report, NULL, moves, sizeof(struct note)});
}

void moves_offer(struct moves *moves, struct unmatched_file *new_file, struct job job)
{
    for (size_t i = 0; i < probe_count(moves); i++) {
        job.engines = probe_at(moves, i)->engines;
        pipeline_submit(moves->run->pipeline, &job, &(struct note){new_file, i});
    }
}

void moves_free(struct moves *moves)
{
    table_free(&moves->by_value);
    buffer_free(&moves->probes);
}
