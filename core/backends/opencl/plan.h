/* How a device is to be divided and fed. */
#ifndef ENNRING_BACKENDS_OPENCL_PLAN_H
#define ENNRING_BACKENDS_OPENCL_PLAN_H

#include "core/base/error.h"

typedef struct {
    uint32_t units,
        n_parts;     /* with n_parts > 0, that many sub-devices share `units` compute units */
    size_t n_queues; /* one for each sub-device, if there are several */
    bool is_timed;
} OpenclPlan;

#endif
