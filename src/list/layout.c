/* Tells a list's usual layout from its name. */
#include "list/layout.h"

#include "base/sizes.h"

#include <string.h>
#include <strings.h>

bool layout_of_extension(const char *name, enum layout *layout)
{
    static const struct {
        const char *extension;
        enum layout layout;
    } extensions[] = {
        {".sfv", LAYOUT_SFV},
        {".cksum", LAYOUT_DECIMAL},
        {".crc", LAYOUT_DIGEST_FIRST},
        {".crc32", LAYOUT_DIGEST_FIRST},
        {".crc32c", LAYOUT_DIGEST_FIRST},
    };
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < COUNT_OF(extensions); i++) {
        if (strcasecmp(dot, extensions[i].extension) == 0) {
            *layout = extensions[i].layout;
            return true;
        }
    }
    return false;
}
