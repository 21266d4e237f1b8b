/* What a plain list does not say, and its files must tell: its directory and its algorithm. */
#ifndef VERIFY_UPDATE_PROBE_H
#define VERIFY_UPDATE_PROBE_H

#include "read/pipeline.h"
#include "verify/update/kept_list.h"

/* Whether its entries lie in that directory, rather than where their names lead from here. */
bool probe_lies_in(struct kept_list *list, struct list_base *base, struct span directory);

struct model_probe {
    const struct crc_model *model; /* the one that a file has confirmed, or NULL */
    uint64_t files_read;           /* that were not empty */
    bool lacked_engine;            /* as the engine cache explains */
};

/* For a list that names no algorithm: reads its files until one tells. */
struct model_probe probe_model(struct kept_list *list, struct pipeline *pipeline);

#endif
