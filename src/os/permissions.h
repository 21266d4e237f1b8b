/* Gives one file the owner, mode and access control list of another. */
#ifndef OS_PERMISSIONS_H
#define OS_PERMISSIONS_H

/* Copies what the user may set and the file system supports. Returns 0 or an errno value. */
int permissions_copy(int from_fd, int to_fd);

#endif
