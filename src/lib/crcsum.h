/*
 * libcrcsum: every CRC of up to 64 bits, on the fastest kernel that the CPU has. See crcsum(3).
 *
 * No set-up call is needed, and every function is safe in threads. A CRC goes in and comes out as
 * people print it, so calls chain. `data` may be NULL when `size` is 0.
 */
#ifndef CRCSUM_H
#define CRCSUM_H

#include <stddef.h>
#include <stdint.h>

/* The version of this header. crcsum_version gives that of the library. */
#define CRCSUM_VERSION "2.2"
#define CRCSUM_VERSION_MAJOR 2
#define CRCSUM_VERSION_MINOR 2

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* As zlib's crc32: start at 0, and pass each result to the next call. */
uint32_t crcsum_crc32(uint32_t crc, const void *data, size_t size);
uint32_t crcsum_crc32c(uint32_t crc, const void *data, size_t size);
uint16_t crcsum_crc16_xmodem(uint16_t crc, const void *data, size_t size);

/* Any one CRC. It never changes, so threads may share it. */
struct crcsum;

/*
 * `algorithm` is what crcsum -a takes: "crc64-nvme", "crc32c xorout=0", "width=8 poly=0x07".
 * `kernel` is what -k takes, or NULL for the best. A failure returns NULL. Unless `error` is NULL,
 * it is set to a static message, or to NULL on success.
 */
struct crcsum *crcsum_new(const char *algorithm, const char *kernel, const char **error);

/* NULL is allowed. */
void crcsum_free(struct crcsum *handle);

/* The CRC of no bytes, which starts a chain of crcsum_extend. It is not always 0. */
uint64_t crcsum_initial(const struct crcsum *handle);

/* The CRC of the bytes that gave `crc`, followed by these. */
uint64_t crcsum_extend(const struct crcsum *handle, uint64_t crc, const void *data, size_t size);

/* The CRC of A followed by B, from the CRC of each and the size of B. */
uint64_t crcsum_combine(const struct crcsum *handle, uint64_t a, uint64_t b, uint64_t size_b);

/* In bits. */
unsigned crcsum_width(const struct crcsum *handle);

/* Both strings are static. */
const char *crcsum_kernel(const struct crcsum *handle);
const char *crcsum_version(void);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
