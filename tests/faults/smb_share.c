/*
 * SHARE=smb behaves as Linux's SMB client does before a Samba server. A lock that is held gives
 * EACCES, a file under an exclusive lock cannot be read through another descriptor, and renaming
 * over an open file deletes that file and fails. With SHARE=busy, another process has every file
 * open. SHARE=disguised is the same, but statfs does not tell that it is a share.
 */
#include "config.h"

#include "faults.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static _Atomic ino_t locked_inodes[MOST_DESCRIPTORS];

static ino_t inode_of(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? status.st_ino : 0;
}

void share_note_lock(int fd, int operation)
{
    if (fd < MOST_DESCRIPTORS)
        locked_inodes[fd] = operation & LOCK_EX ? inode_of(fd) : 0;
}

bool share_refuses_read(int fd)
{
    for (int other = 0; getenv("SHARE") && other < MOST_DESCRIPTORS; other++) {
        const ino_t locked = locked_inodes[other];
        if (other != fd && locked != 0 && inode_of(other) == locked && inode_of(fd) == locked)
            return true;
    }
    return false;
}

bool share_refuses_rename(const char *target)
{
    struct stat status;
    if (!getenv("SHARE") || stat(target, &status) != 0)
        return false;
    bool is_open = !variable_is("SHARE", "smb");
    for (int fd = 0; fd < MOST_DESCRIPTORS; fd++)
        is_open |= inode_of(fd) == status.st_ino;
    return is_open && unlink(target) == 0;
}
