/*
 * A library that the tests preload into crcsum, to make the system fail or behave oddly. These
 * variables control it:
 *
 *     FAULT=CALL:ACTION[:N]  strikes the first such call, or the Nth; plan.c has the actions.
 *                            The CALL "any" stands for those in calls.c that can fail, "malloc" for
 *                            memory.c's, and "read-big" for a read of the file named "big".
 *     FAULT=hello            says that the library is loaded.
 *     FAULT=every-fchown     refuses each change of owner or group.
 *     GATE=FIFO              is read to its end by the action "wait".
 *     STRUCK=FILE            is made when the fault strikes.
 *     UNREADABLE=NAME        whatever has that base name cannot be opened.
 *     VANISHING=NAME         the same, but as if it had just been removed.
 *     MINUTE_EVERY=N         a minute passes at every Nth look at the clock.
 *     MOUNTED=NAME           a directory with that base name is a mount point.
 *     ANY_CASE=1             paths are looked up in lower case if they do not exist as they are.
 *     FILE_SYSTEM=KIND       see file_system.c.
 *     SHARE=KIND             see smb_share.c.
 *     STORAGE=KIND           see storage.c.
 *     DIRECT=KIND            see direct.c.
 */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <time.h>

/* The name that crcsum's call has in libc: pread64 for pread, and so on. */
#if __GLIBC__ && _FILE_OFFSET_BITS == 64
#define WIDE "64"
#else
#define WIDE ""
#endif

enum {
    MOST_DESCRIPTORS = 256
};

#define REAL(function, suffix) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function suffix))

/* The action, or "" if this call is not the one that FAULT aims at. */
const char *plan_action(const char *call);

/* Returns whether the call is to fail, and has then set errno. */
bool plan_perform(const char *action);

static inline bool plan_fails(const char *call)
{
    return plan_perform(plan_action(call));
}

/* Whether the variable has that value. */
bool variable_is(const char *name, const char *value);

void storage_note_open(int flags);
void storage_adjust_clock(struct timespec *time);

bool direct_refuses_open(int *flags);
bool direct_refuses_read(int fd, size_t size);

void share_note_lock(int fd, int operation);
bool share_refuses_read(int fd);
bool share_refuses_rename(const char *target);

#endif
