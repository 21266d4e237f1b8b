/* Says why an input does not have its expected CRC, if it can tell. It never changes a verdict. */
#ifndef CLI_EXPLAIN_EXPLAINER_H
#define CLI_EXPLAIN_EXPLAINER_H

#include "cli/explain/causes.h"
#include "verify/candidates.h"

void explainer_start_list(struct explainer *explainer);

/* Call it after any verdict of candidates_judge has been reported. */
void explain_verdict(struct explainer *explainer, const struct verdict *verdict,
                     const struct candidates *candidates, const struct job *job,
                     const struct result *result);

void explainer_free(struct explainer *explainer);

#endif
