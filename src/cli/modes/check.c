/* --check: verifies the entries of lists. */
#include "config.h"

#include "cli/inputs.h"
#include "cli/modes/modes.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "list/reader.h"
#include "tree/list_base.h"
#include "verify/audit.h"

#include <inttypes.h>
#include <unistd.h>

struct list {
    struct source source;
    struct places places;
    struct reader reader;
    enum text_status status;
    struct verifier verifier;
    uint64_t entries, malformed, first_malformed, respelled;
};

struct check {
    struct run run;
    struct audit *audit; /* NULL without --audit */
    struct list list;
};

static void report(void *context, const struct job *job, const struct result *result,
                   const void *claim)
{
    struct check *check = context;
    struct list *list = &check->list;
    const bool missing = path_is_absent(result->error);
    const char *name = job->name + job->search.base_size;
    list->respelled += result->respelled != NULL;
    if (missing)
        places_look_elsewhere(&list->places, name, list->reader.layout);
    if (check->audit && missing) {
        audit_add_missing(check->audit, name, claim);
        return;
    }
    if (check->audit)
        audit_add_listed(check->audit, job_path(job, result));
    verify(&list->verifier, claim, job, result);
}

static void take_malformed(void *context, uint64_t line)
{
    struct list *list = context;
    if (list->malformed++ == 0 || line < list->first_malformed)
        list->first_malformed = line;
    if (given(list->source.run->options, OPTION_WARN)) {
        pipeline_drain(list->source.run->pipeline);
        message("%s: %" PRIu64 ": improperly formatted CRC checksum line",
                quoted(list->source.title), line);
    }
}

static void take_entry(void *context, uint64_t line, const struct entry *entry)
{
    struct list *list = context;
    if (list->source.fd == STDIN_FILENO && path_is_stdin(entry->name)) {
        take_malformed(list, line);
        return;
    }
    list->entries++;
    struct job job = places_job(&list->places, entry->name, list->reader.layout);
    job.engines = verify_engines(&list->verifier, &entry->expected);
    pipeline_submit(list->source.run->pipeline, &job, &entry->expected);
}

static bool exists(void *context, const char *name, enum layout layout)
{
    return places_have(&((struct list *)context)->places, name, layout);
}

static void start_reader(struct list *list, struct listener listener)
{
    const struct options *options = list->source.run->options;
    reader_start(&list->reader, listener, list->source.title, chosen_model(options),
                 given(options, OPTION_ZERO));
}

static bool feed(void *context, struct span block)
{
    struct list *list = context;
    list->status = reader_feed(&list->reader, block);
    return list->status == TEXT_OK;
}

static bool feed_until_decided(void *context, struct span block)
{
    return feed(context, block) && ((struct list *)context)->reader.layout == LAYOUT_TAGGED;
}

/* In an SFV even the tagged lines before its first own one are relative to it. */
static bool look_ahead(struct list *list, enum layout *layout)
{
    const int fd = list->source.fd;
    const off_t start = list->places.list_is_file ? lseek(fd, 0, SEEK_CUR) : -1;
    if (start < 0)
        return true;
    start_reader(list, (struct listener){.exists = exists, .context = list});
    const bool readable = source_feed(&list->source, feed_until_decided, list);
    *layout = list->reader.layout;
    reader_free(&list->reader);
    if (readable && lseek(fd, start, SEEK_SET) != start) {
        run_fail(list->source.run, list->source.title, errno);
        return false;
    }
    return readable;
}

/* Returns whether it got to the end. */
static bool read_list(struct list *list)
{
    enum layout layout = LAYOUT_TAGGED;
    if (!look_ahead(list, &layout))
        return false;
    start_reader(list, (struct listener){take_entry, take_malformed, exists, list});
    list->reader.layout = layout;
    const bool readable = source_feed(&list->source, feed, list);
    if (readable && list->status != TEXT_OK)
        source_refuse(&list->source, list->reader.text.count + 1, text_status_text(list->status));
    pipeline_drain(list->source.run->pipeline);
    reader_free(&list->reader);
    return readable && list->status == TEXT_OK;
}

/* These layouts have no comments to speak of, so a malformed line is a damaged entry. */
static const char *name_if_strict(enum layout layout)
{
    if (layout == LAYOUT_SFV)
        return "an SFV";
    return layout == LAYOUT_DECIMAL ? "a cksum list" : NULL;
}

static void remark_on_foreign_lines(const struct list *list)
{
    if (list->reader.foreign)
        message("%s: it has lines with %s, which crcsum cannot check", quoted(list->source.title),
                list->reader.foreign);
}

static void remark_on(const struct list *list)
{
    const char *title = list->source.title;
    const char *strict_kind = name_if_strict(list->reader.layout);
    if (list->respelled > 0)
        message("%s: %" PRIu64 " listed %s found under another spelling", quoted(title),
                list->respelled, list->respelled == 1 ? "file was" : "files were");
    remark_on_foreign_lines(list);
    if (list->malformed > 0 && strict_kind)
        message("%s:%" PRIu64 ": a malformed line fails %s", quoted(title), list->first_malformed,
                strict_kind);
    warn_of(list->malformed, "line is", "lines are", "improperly formatted");
}

static bool conclude(const struct list *list)
{
    const struct options *options = list->source.run->options;
    if (list->entries == 0) {
        message("%s: no properly formatted checksum lines found", quoted(list->source.title));
        remark_on_foreign_lines(list);
        return false;
    }
    if (!given(options, OPTION_STATUS))
        remark_on(list);
    const bool strict = given(options, OPTION_STRICT) || name_if_strict(list->reader.layout);
    const bool ok = verify_conclude(&list->verifier) && !(strict && list->malformed > 0);
    if ((!ok || given(options, OPTION_AUDIT)) && !given(options, OPTION_STATUS))
        places_hint(&list->places, options, list->reader.layout);
    return ok;
}

static void check_list(void *context, struct job *input)
{
    struct check *check = context;
    struct list *list = &check->list;
    *list = (struct list){0};
    if (!source_open(&list->source, &check->run, input->name)) {
        if (check->audit)
            audit_call_off(check->audit);
        return;
    }
    places_start(&list->places, input->name, list->source.fd);
    list->verifier = (struct verifier){&check->run, list->source.title};

    const bool whole = read_list(list);
    check->run.ok &= whole && conclude(list);
    if (check->audit)
        audit_end_list(check->audit, &list->verifier, list->source.fd);
    if (check->audit && (!whole || (list->entries == 0 && list->malformed > 0)))
        audit_call_off(check->audit);
    places_free(&list->places);
    source_close(&list->source);
}

bool run_check(const struct options *options)
{
    struct check check = {.audit = given(options, OPTION_AUDIT) ? audit_start(options) : NULL};
    run_start(&check.run, options,
              (struct reporter){report, NULL, &check, sizeof(struct expected_crc)});
    for_each_input(&check.run, check_list, &check);
    const bool ok = run_finish(&check.run);
    return (!check.audit || audit_finish(check.audit)) && ok;
}
