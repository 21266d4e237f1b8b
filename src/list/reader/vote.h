/*
 * Decides a list's layout by a vote of its first lines. The one that fits most of them wins; then
 * the one that names existing files; then that of the list's extension; then digest first. The
 * header of a kept list states its layout, and overrules the vote.
 */
#ifndef LIST_READER_VOTE_H
#define LIST_READER_VOTE_H

#include "list/reader/classifier.h"

enum {
    VOTE_MOST_WAITING = 32
};

struct vote {
    struct classifier *classifier; /* the result is its layout */
    enum layout preferred;         /* it wins a tie */
    struct tally {
        size_t fitting, existing;
    } tallies[LAYOUT_TAGGED];
    size_t waiting; /* lines whose meaning may depend on the result */
    bool is_overruled;
};

void vote_start(struct vote *vote, struct classifier *classifier);

/* For any line. Returns true if it is a header that has set the layout. */
bool vote_take_header(struct vote *vote, const char *text);

/*
 * For each line while the layout is undecided. Returns true if this line and those before it need
 * wait no longer. The layout is then decided, unless no untagged line has fitted any.
 */
bool vote_add(struct vote *vote, struct text_line line);

/* At the end of the text: the layout that leads wins. */
void vote_close(struct vote *vote);

#endif
