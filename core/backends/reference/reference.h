/* The reference finder: the method in plain scalar C, which every device must match bit for bit. */
#ifndef ENNRING_BACKENDS_REFERENCE_REFERENCE_H
#define ENNRING_BACKENDS_REFERENCE_REFERENCE_H

#include "core/backends/backend.h"

/* It has no state, so it serves any number of queues. */
extern Backend REFERENCE_BACKEND;

#endif
