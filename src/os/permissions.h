/* Gives one file the owner, mode and access control list of another. */
#ifndef OS_PERMISSIONS_H
#define OS_PERMISSIONS_H

/* As far as the user may, and the file system has them. Returns an error or 0. */
int permissions_copy(int from_fd, int to_fd);

#endif
