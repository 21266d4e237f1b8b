#include "list/parse.h"

#include "list/escape.h"
#include "list/value.h"

#define BLANKS " \t"

/* Each of these returns the name, or NULL. */

static char *parse_tagged(char *line, struct entry *entry)
{
    char *open = line + strcspn(line, " (");
    char *close = strrchr(line, ')');
    char tag[32] = "";
    if (open - line >= (ptrdiff_t)sizeof tag)
        return NULL;
    memcpy(tag, line, (size_t)(open - line));
    open += *open == ' ';
    if (*open != '(' || !close || close < open)
        return NULL;
    const char *value = close + 1 + strspn(close + 1, BLANKS);
    if (*value++ != '=')
        return NULL;
    value += strspn(value, BLANKS);
    entry->model = crc_model_find(tag);
    if (!entry->model || !value_read(value, strlen(value), entry->model->width, &entry->crc))
        return NULL;
    *close = '\0';
    return open + 1;
}

static char *parse_digest_first(char *line, struct entry *entry)
{
    const size_t length = strcspn(line, BLANKS);
    if (!line[length] || !value_read(line, length, entry->model->width, &entry->crc))
        return NULL;
    char *name = line + length + 1;
    return name + ((*name == ' ' || *name == '*') && name[1]);
}

bool parse_line(char *line, const struct crc_model *untagged, struct entry *entry)
{
    line += strspn(line, BLANKS);
    const bool escaped = *line == '\\';
    char *name = parse_tagged(line + escaped, entry);
    if (!name) {
        entry->model = untagged;
        name = parse_digest_first(line + escaped, entry);
    }
    entry->name = name;
    return name && *name && (!escaped || escape_undo(name));
}
