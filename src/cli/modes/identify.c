/* --identify: names the catalogue CRCs that fit some samples. */
#include "config.h"

#include "cli/modes/modes.h"
#include "cli/output/hints.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "cli/sources/frames.h"

#include <inttypes.h>

struct identifying {
    struct run *run;
    const char *name; /* of the sample that is being read */
    struct identify identify;
};

static int take_block(void *context, struct span block)
{
    struct identifying *identifying = context;
    if (block.size == 0)
        identify_add_sample(&identifying->identify, identifying->name);
    return all_crcs_write(&identifying->identify.crcs, block);
}

static void take_sample(void *context, const struct source *source)
{
    struct identifying *identifying = context;
    identifying->name = source->name;
    all_crcs_start(&identifying->identify.crcs);
    stream_source(identifying->run, &identifying->run->read, source,
                  (struct stage){take_block, identifying});
}

/*
 * Returns whether there was any. A narrower CRC may truly fit too, if its generator divides that of
 * the wider one, but of one width only one can be right.
 */
static bool print_fits(const struct identify *identify)
{
    const struct guess *narrowest = NULL;
    bool has_rivals = false;
    for (const struct guess *guess = identify->guesses;
         guess < identify->guesses + identify->guess_count; guess++) {
        if (!identify_fits(identify, guess))
            continue;
        has_rivals |= narrowest && narrowest->engine->model.width == guess->engine->model.width;
        narrowest = guess;
        if (output_shows(VERBOSITY_QUIET))
            output_printf("%s\n", hint_options(guess, NULL));
    }
    if (narrowest && identify_evidence(identify, narrowest) < BITS_BEYOND_CHANCE)
        warning("the samples are too few to rule out chance for a CRC of %u bits; give more, and "
                "different ones",
                narrowest->engine->model.width);
    else if (has_rivals)
        warning("the samples are too alike to tell these apart; give more, of other contents and "
                "lengths");
    return narrowest;
}

static void explain_no_fit(struct run *run, const struct identify *identify)
{
    run_error(run, NULL, 0, "no catalogue CRC fits %s",
              identify->sample_count > 1 ? "all the samples" : "the sample");
    const struct near_miss miss = identify_nearest_miss(identify);
    const char *doubt = miss.evidence < BITS_BEYOND_CHANCE ? ", though that may be chance" : "";
    if (miss.guess && miss.changes_xorout)
        warning("the nearest miss is %s, which fits but for its final XOR%s: %s",
                miss.guess->engine->model.name, doubt, hint_options(miss.guess, &miss.xorout));
    else if (miss.guess)
        warning("the nearest miss is %s, which fits all samples but %s%s",
                hint_options(miss.guess, NULL), quoted(allocated(miss.guess->missed)), doubt);
    warning("if the CRC covers only a part of each sample, give --offset or --length; for unknown "
            "parameters, CRC RevEng can search: reveng -w WIDTH -s FRAME...");
}

void run_identify(struct run *run)
{
    static struct identifying identifying;
    identifying.run = run;
    struct identify *identify = &identifying.identify;
    const struct settings *settings = run->settings;
    const bool little_endian = settings->format.little_endian;
    const struct identify_config config = {settings->verify.expected_text, run->read.word_size,
                                           little_endian,
                                           settings->endian_is_chosen && !little_endian};
    if (!identify_init(identify, &run->engines, config))
        run_require(run, NULL);
    if (identify->guess_count == 0) {
        run_error(run, NULL, 0,
                  "--expect: %s is no value of any catalogue CRC, in hex, base64 or decimal",
                  always_quoted(config.expected_text));
        return;
    }
    (settings->hex_lines ? for_each_frame : for_each_source)(run, take_sample, &identifying);
    if (identify->sample_count == 0)
        run_error(run, NULL, 0, "no sample was read");
    else if (!print_fits(identify))
        explain_no_fit(run, identify);
    identify_reset(identify);
}
