/*
 * Chooses how an input's bytes are fetched, and fetches them. input.h names the methods.
 *
 *     READ, MAPPED --data is not cached--> PREFETCHED --the storage is fast--> DIRECT
 *     DIRECT --the system refuses--> PREFETCHED
 *
 * With no_cache an input starts as DIRECT. If that would not reach the device, or is refused later,
 * the input is evicted from the cache and PREFETCHED. An input that was opened as IN_ORDER stays
 * so, and no_cache evicts it.
 */
#ifndef READ_METHOD_H
#define READ_METHOD_H

#include "read/input.h"

enum {
    READ_AHEAD_DISTANCE = 16 * 1024 * 1024
};

/* Call these before and after reading. If the first returns an error, just close the input. */
int method_start(struct input *input);
void method_finish(struct input *input);

/* Whether a probe is allowed, and shows that the byte at that offset is not cached. */
bool method_finds_uncached(const struct input *input, uint64_t offset);

/* The byte at that offset has been found not to be cached. All that follows is taken for cold. */
void method_note_cold(struct input *input, uint64_t offset);

/* Whether the input is cold: this byte is not cached, or one that was probed earlier was not. */
bool method_probe(struct input *input, uint64_t offset);

/* For a cold input whose bytes may be read in any order: it turns DIRECT if that pays. */
void method_revise(struct input *input);

/*
 * For an input that is likely to be cold, and will be read soon: prefetches it, or turns it DIRECT.
 */
void method_prepare(struct input *input);

/* Where to read to, aligned to BLOCK_ALIGNMENT. */
struct block {
    char *data;
    size_t room;
};

/* The block to read so many bytes with: the caller's own, or a larger one. Give it back. */
struct block method_take_block(const struct input *input, uint64_t size, struct block own);
void method_give_block(struct block block, struct block own);

struct request {
    uint64_t offset, size; /* fewer bytes may come, and none at the end of the input */
    uint64_t data_end;     /* nothing past this is prefetched */
};

/* Comes before method_read_at. It is for one thread at a time, in the order of the offsets. */
void method_read_ahead(struct input *input, struct request request);

/*
 * Both return an error or 0. Several threads may call the first at once. The second is for a
 * request at the input's position, which it moves. It reads ahead by itself.
 */
int method_read_at(struct input *input, struct block block, struct request request,
                   struct span *bytes);
int method_read_next(struct input *input, struct block block, struct request request,
                     struct span *bytes);

/* In words, for --debug. */
const char *method_name(enum fetch_method method);

#endif
