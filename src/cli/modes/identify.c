/* --identify: names the catalogue CRCs that fit some samples. */
#include "config.h"

#include "cli/modes/modes.h"
#include "cli/output/commands.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "cli/sources/frames.h"
#include "list/hex.h"

#include <inttypes.h>

struct identifying {
    struct run *run;
    const char *name; /* of the sample that is being read */
    bool has_read, starts_with_hex;
    struct search search;
};

/* Whether its first line of data is a frame in hex. */
static bool starts_with_hex(struct span block)
{
    struct buffer text = {0};
    struct buffer bytes = {0};
    char *rest;
    char *line = strtok_r(buffer_set(&text, block), "\r\n", &rest);
    while (line && hex_line_has_no_data(line))
        line = strtok_r(NULL, "\r\n", &rest);
    struct span bad_group;
    const bool is_hex = line && !hex_read_line(line, &bytes, &bad_group) && bytes.size > 2;
    buffer_free(&text);
    buffer_free(&bytes);
    return is_hex;
}

static int take_block(void *context, struct span block)
{
    struct identifying *identifying = context;
    if (!identifying->has_read && !identifying->run->settings->hex_lines)
        identifying->starts_with_hex = starts_with_hex(block);
    identifying->has_read = true;
    if (block.size == 0)
        search_add_sample(&identifying->search, identifying->name);
    return all_crcs_write(&identifying->search.crcs, block);
}

static void take_sample(void *context, const struct source *source)
{
    struct identifying *identifying = context;
    identifying->name = source->name;
    all_crcs_start(&identifying->search.crcs);
    stream_source(identifying->run, &identifying->run->read, source,
                  stage_of(take_block, identifying));
}

/*
 * A narrower CRC may truly fit too, if its generator divides that of the wider one, but of one
 * width only one can be right.
 */
static void print_fits(const struct run *run, const struct search *search, const struct fits *fits)
{
    bool has_rivals = false;
    for (size_t i = 0; i < fits->count; i++) {
        has_rivals |= i > 0 && fits->each[i]->model->width == fits->each[i - 1]->model->width;
        if (output_shows(VERBOSITY_QUIET))
            output_printf("%s\n", command_options(fits->each[i], &run->read.range));
    }
    const struct guess *last = fits->each[fits->count - 1];
    if (identify_measure(search, last) < BITS_BEYOND_CHANCE)
        warning("the samples are too few to rule out chance for a CRC of %u bits; give more, and "
                "different ones",
                last->model->width);
    else if (identify_rests_on_one_length(search, fits->each[0]))
        warning("the samples all have one length. That proves the polynomial, but not the initial "
                "value or the final XOR; give some of another length");
    else if (has_rivals)
        warning("the samples are too alike to tell these apart; give more, of other contents and "
                "lengths");
}

static void name_relatives(const struct search *search, const struct crc_model *model)
{
    struct buffer names = {0};
    for (size_t i = 0; i < crc_catalogue_size; i++)
        if (identify_are_relatives(&crc_catalogue[i], model))
            buffer_printf(&names, "%s%s", names.size > 0 ? ", " : "", crc_catalogue[i].name);
    warning("with that polynomial and bit order the catalogue has %s%s", names.data,
            search->lengths_differ
                ? ""
                : "; the samples have one length, so any of those may fit after a "
                  "constant prefix, such as an address that is not sent");
    buffer_free(&names);
}

static void explain_nearest_miss(const struct run *run, struct search *search)
{
    const struct near_miss miss = identify_nearest_miss(search);
    const char *doubt = miss.measure < BITS_BEYOND_CHANCE ? ", though that may be chance" : "";
    if (miss.guess && miss.changes_xorout)
        warning("the nearest miss is %s, which fits but for its final XOR%s: %s",
                miss.guess->model->name, doubt,
                command_options_with_xor(miss.guess, miss.guess->difference, &run->read.range));
    else if (miss.guess)
        warning("the nearest miss is %s, which fits %" PRIu64 " of %" PRIu64
                " samples%s; the first that it misses is %s",
                command_options(miss.guess, &run->read.range), miss.hits, search->sample_count,
                doubt, quoted(buffer_string(&search->missed_names) + miss.guess->missed_name));
    if (miss.guess)
        name_relatives(search, miss.guess->model);
}

static void explain_no_fit(struct run *run, struct search *search)
{
    run_error(run, "no catalogue CRC fits %s",
              search->sample_count > 1 ? "all the samples" : "the sample");
    explain_nearest_miss(run, search);
    if (!search->config.expected_text && search_common_end(search, 0) > 0)
        warning("the samples all end in the same bytes, which is no evidence of a CRC; if those "
                "are padding, leave them out with a negative --length");
    warning("if the CRC covers only a part of each sample, give --offset or --length; for unknown "
            "parameters, CRC RevEng can search: reveng -w WIDTH -s FRAME...");
}

static void conclude(struct run *run, struct search *search, bool is_hex_text)
{
    struct fits fits;
    identify_fits(search, &fits);
    if (search->sample_count == 0)
        run_error(run, "no sample was read");
    else if (search->all_are_blank && !fits.is_beyond_chance)
        run_error(run, "%s blank, all zeros or all ones, which tells nothing of a CRC",
                  search->sample_count > 1 ? "the samples are" : "the sample is");
    else if (fits.count > 0)
        print_fits(run, search, &fits);
    else
        explain_no_fit(run, search);
    if (is_hex_text && !fits.is_beyond_chance)
        warning("the sample is text in hex, and was taken as it is; if each line is a frame, give "
                "--hex-lines");
}

void run_identify(struct run *run)
{
    static struct identifying identifying;
    identifying.run = run;
    struct search *search = &identifying.search;
    const struct settings *settings = run->settings;
    const struct search_config config = {
        .expected_text = settings->verify.expected_text,
        .word_size = run->read.word_size,
        .skips_big_endian = settings->format.little_endian,
        .skips_little_endian = settings->endian_is_chosen && !settings->format.little_endian,
    };
    if (!search_init(search, &run->engines, config))
        exit_without_engine(run);
    search_start(search, 0);
    if (search->guess_count == 0) {
        run_error(run, "--expect: %s is no value of any catalogue CRC, in hex, base64 or decimal",
                  always_quoted(config.expected_text));
    } else {
        (settings->hex_lines ? for_each_frame : for_each_source)(run, take_sample, &identifying);
        conclude(run, search, identifying.starts_with_hex);
    }
    search_free(search);
}
