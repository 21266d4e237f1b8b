/*
 * Tells whether a device is fast, from the rate at which prefetched bytes arrive. What a device
 * claims is no guide: virtual disks say that they rotate. Any thread may call these.
 */
#ifndef READ_SPEED_H
#define READ_SPEED_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Like storage_prefetch, for a file on that device. */
void speed_prefetch(int fd, dev_t device, uint64_t offset, uint64_t size);

/* So many prefetched bytes have been read. */
void speed_note_read(dev_t device, uint64_t size);

bool speed_is_fast(dev_t device);

#endif
