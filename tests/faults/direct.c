/*
 * DIRECT says what becomes of O_DIRECT:
 *
 *     refused  asking for it fails
 *     ignored  it is accepted, and reads go through the cache all the same
 *     revoked  the third direct read of a sector or more is refused, and so is each later one
 */
#include "config.h"

#include "faults.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>

#if defined(O_DIRECT)

enum {
    SECTOR = 512,
    READS_BEFORE_REVOKING = 2,
};

bool direct_refuses_open(int *flags)
{
    if (variable_is("DIRECT", "ignored"))
        *flags &= ~O_DIRECT;
    return *flags & O_DIRECT && variable_is("DIRECT", "refused");
}

bool direct_refuses_read(int fd, size_t size)
{
    static atomic_int reads;
    return variable_is("DIRECT", "revoked") && size >= SECTOR && fcntl(fd, F_GETFL) & O_DIRECT &&
           ++reads > READS_BEFORE_REVOKING;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved */

int fcntl(int fd, int command, ...)
{
    va_list rest;
    va_start(rest, command);
    const long argument = va_arg(rest, long);
    va_end(rest);
    int flags = (int)argument;
    if (command == F_SETFL && direct_refuses_open(&flags)) {
        errno = EINVAL;
        return -1;
    }
    return REAL(fcntl, WIDE)(fd, command, command == F_SETFL ? flags : argument);
}

int sync_file_range(int fd, int64_t offset, int64_t size, unsigned flags)
{
    return plan_fails("flush") ? -1 : REAL(sync_file_range, "")(fd, offset, size, flags);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#else

bool direct_refuses_open(int *flags)
{
    (void)flags;
    return false;
}

bool direct_refuses_read(int fd, size_t size)
{
    (void)fd, (void)size;
    return false;
}

#endif
