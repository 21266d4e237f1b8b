/* What libcrcsum is measured against: libraries, loaded if installed, and two baselines. */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "cli/bench.h"
#include "lib/crcsum.h"

typedef uint64_t run_fn(const void *context, const struct workload *workload);

struct peer {
    const char *name;
    const char *model;
    const char *library, *symbol; /* NULL for a baseline */
    run_fn *whole, *in_two;       /* their context is the peer */
    void (*function)(void);       /* NULL if it is not installed */
    struct crcsum *handle;        /* only for libcrcsum itself */
};

extern struct peer peers[];
extern const size_t peer_count;

/* Looks in PREFIX/lib, then where the system does. */
void peers_load(const char *prefix);

/*
 * libcrcsum, called as the peers are: by its named call if it has one and the kernel is NULL, else
 * by crcsum_extend. Free the handle, which is NULL if the kernel cannot do the model.
 */
struct peer peer_ourselves(const char *model, const char *kernel);

/* Runs of crcsum_combine and of zlib-ng's, which take each message's size as that of a piece. */
run_fn combine_by_us, combine_by_zlib_ng;

#endif
