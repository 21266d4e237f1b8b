/* Keeps the latest stamp until its entry comes. */
#include "config.h"

#include "list/reader/stamp_binder.h"

void stamp_binder_close(struct stamp_binder *binder)
{
    if (binder->unclaimed_line > 0 && binder->strays.count++ == 0)
        binder->strays.first_line = binder->unclaimed_line;
    binder->unclaimed_line = 0;
}

bool stamp_binder_take(struct stamp_binder *binder, const char *comment, uint64_t line)
{
    if (!stamp_read(comment, &binder->latest))
        return false;
    stamp_binder_close(binder);
    binder->has_latest = true;
    binder->unclaimed_line = line;
    return true;
}

struct stamp stamp_binder_claim(struct stamp_binder *binder, struct span entry_line)
{
    if (!binder->has_latest || !stamp_fits_entry(&binder->latest, entry_line))
        return (struct stamp){.kind = STAMP_NONE};
    binder->unclaimed_line = 0;
    return binder->latest.stamp;
}
