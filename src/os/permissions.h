/* Gives one file the owner, mode and access control list of another. */
#ifndef OS_PERMISSIONS_H
#define OS_PERMISSIONS_H

#include <stdbool.h>

struct permission_losses {
    bool mode, group, acl;
};

/*
 * Copies what the user may set and the file system supports. What is lost narrows the access and
 * never widens it. Returns 0 or an errno value.
 */
int permissions_copy(int from_fd, int to_fd, struct permission_losses *losses);

#endif
