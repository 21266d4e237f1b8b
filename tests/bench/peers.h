/* What crcsum's engine is measured against: libraries, loaded if installed, and two baselines. */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "cli/bench.h"

typedef uint64_t run_fn(const void *context, const struct workload *workload);

struct peer {
    const char *name;
    const char *model;
    const char *library, *symbol; /* NULL for a baseline */
    run_fn *whole, *in_two;       /* their context is the peer */
    void (*function)(void);       /* NULL if it is not installed */
};

extern struct peer peers[];
extern const size_t peer_count;

/* Looks in PREFIX/lib, then where the system does. */
void peers_load(const char *prefix);

/* Like bench_engine, with each message in two fragments. */
run_fn engine_in_two;

#endif
