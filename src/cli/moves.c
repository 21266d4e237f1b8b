#include "config.h"

#include "cli/moves.h"

#include "cli/output.h"

#include <stdlib.h>

/* The missing entries that have one value, in the order of their lists. */
struct queue {
    struct seeker *first, *last;
};

struct seeker {
    struct stray *missing;
    struct seeker *next_in_queue, *next;
};

/* An engine and a form of value. Most lists need one. */
struct probe {
    const struct crc_engine *engine;
    struct value form;
};

struct note {
    struct stray *new_file;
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

static size_t probe_for(struct moves *moves, const struct crc_engine *engine,
                        const struct value *value)
{
    for (size_t i = 0; i < probe_count(moves); i++)
        if (probe_at(moves, i)->engine == engine && have_one_form(&probe_at(moves, i)->form, value))
            return i;
    const struct probe probe = {engine, *value};
    buffer_add(&moves->probes, &probe, sizeof probe);
    if (moves->probes.failed)
        out_of_memory();
    return probe_count(moves) - 1;
}

void moves_seek(struct moves *moves, struct stray *missing, const struct crc_engine *engine,
                const struct value *value)
{
    const struct key key = key_of(probe_for(moves, engine, value), value);
    struct queue *queue = allocated(table_add(&moves->by_value, &key, sizeof key, sizeof *queue));
    struct seeker *seeker = allocated(malloc(sizeof *seeker));
    *seeker = (struct seeker){missing, .next = moves->seekers};
    moves->seekers = seeker;
    *(queue->first ? &queue->last->next_in_queue : &queue->first) = seeker;
    queue->last = seeker;
}

static void report(void *context, const struct job *job, const struct result *result,
                   const void *opaque_note)
{
    struct moves *moves = context;
    const struct note *note = opaque_note;
    if (result->error && note->probe == 0)
        run_fail_job(moves->run, job->name, result->error);
    if (result->error || result->size == 0 || note->new_file->partner)
        return;
    const struct value found = verify_found(&probe_at(moves, note->probe)->form, job, result, 0);
    const struct key key = key_of(note->probe, &found);
    struct queue *queue = table_find(&moves->by_value, &key, sizeof key);
    while (queue && queue->first && queue->first->missing->partner)
        queue->first = queue->first->next_in_queue;
    if (queue && queue->first) {
        note->new_file->partner = queue->first->missing;
        queue->first->missing->partner = note->new_file;
    }
}

void moves_start_run(struct moves *moves, struct run *run, const struct options *options)
{
    moves->run = run;
    run_start(run, options, (struct reporter){report, NULL, moves, sizeof(struct note)});
}

void moves_offer(struct moves *moves, struct stray *new_file, struct job job)
{
    for (size_t i = 0; i < probe_count(moves); i++) {
        job.engines = (struct engines){{probe_at(moves, i)->engine}, 1};
        pipeline_submit(moves->run->pipeline, &job, &(struct note){new_file, i});
    }
}

void moves_free(struct moves *moves)
{
    for (struct seeker *seeker; (seeker = moves->seekers); free(seeker))
        moves->seekers = seeker->next;
    table_free(&moves->by_value);
    buffer_free(&moves->probes);
}
