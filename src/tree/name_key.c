#include "config.h"

#include "tree/name_key.h"

#include "base/utf8.h"

#include <errno.h>
#include <stdlib.h>

#if HAVE_UTF8PROC
#include <utf8proc.h>
#endif

/* A name that is not Windows-1252 either, or where iconv lacks that, stays as it is. */
static int make_utf8(struct key_maker *maker, struct span *name)
{
    if (utf8_is_valid(name->data, name->size))
        return 0;
    if (!maker->has_converter) {
        const int error = recode_open(&maker->converter, "WINDOWS-1252");
        if (error)
            return error == EINVAL ? 0 : error;
        maker->has_converter = true;
    }
    struct span rest = *name;
    maker->utf8.size = 0;
    const int error = recode(maker->converter, &rest, &maker->utf8);
    if (!error)
        *name = (struct span){maker->utf8.data, maker->utf8.size};
    return error == ENOMEM ? error : 0;
}

/* False if it leaves the name to the caller. */
static bool add_decomposed(struct span name, bool fold_case, struct buffer *key)
{
#if HAVE_UTF8PROC
    if (utf8_is_ascii(name.data, name.size))
        return false;
    utf8proc_uint8_t *mapped = NULL;
    const utf8proc_ssize_t size =
        utf8proc_map((const utf8proc_uint8_t *)name.data, (utf8proc_ssize_t)name.size, &mapped,
                     UTF8PROC_DECOMPOSE | (fold_case ? UTF8PROC_CASEFOLD : 0));
    buffer_add(key, mapped, size > 0 ? (size_t)size : 0);
    key->failed |= size == UTF8PROC_ERROR_NOMEM;
    free(mapped);
    return size >= 0;
#else
    (void)name, (void)fold_case, (void)key;
    return false;
#endif
}

int name_key(struct key_maker *maker, struct span name, bool fold_case, struct buffer *key)
{
    key->size = 0;
    const int error = make_utf8(maker, &name);
    if (error)
        return error;
    if (!add_decomposed(name, fold_case, key))
        for (const char *c = name.data; c < name.data + name.size; c++)
            buffer_add_char(key, (char)(fold_case && *c >= 'A' && *c <= 'Z' ? *c | ' ' : *c));
    return buffer_string(key) ? 0 : ENOMEM;
}

void key_maker_free(struct key_maker *maker)
{
    if (maker->has_converter)
        iconv_close(maker->converter);
    buffer_free(&maker->utf8);
}
