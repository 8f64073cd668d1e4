/* The reference finder: the method in plain scalar C, which every device must match bit for bit. */
#ifndef ENNRING_REFERENCE_H
#define ENNRING_REFERENCE_H

#include "core/data/batch.h"
#include "kernels/method.h"

/* Fills the ring columns of a batch that has PART_RINGS and no rings yet, and flags bad events. */
MUST_USE bool reference_find(const Method *method, Batch *batch, Error *error);

#endif
