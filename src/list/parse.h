/* One line -> one entry. Pure: the line is all that it sees. */
#ifndef LIST_PARSE_H
#define LIST_PARSE_H

#include "crc/crc.h"

struct entry {
    const char *name;
    const struct crc_model *model;
    uint64_t crc;
};

/* Untagged lines are of the given model. The name is left in the line, which is changed. */
bool parse_line(char *line, const struct crc_model *untagged, struct entry *entry);

#endif
