/* Which drivers are known to compute the kernels rightly, and a check of any other. */
#ifndef ENNRING_RUN_TRUST_H
#define ENNRING_RUN_TRUST_H

#include "core/run/finder.h"

bool is_tested_driver(const ennring_device *device);

/* Before the kernels are built, which takes Mesa's llvmpipe many minutes. */
MUST_USE bool check_known_faults(const ennring_device *device, Error *error);

/* Fails unless the back end finds the reference finder's rings in a few simulated events. */
MUST_USE bool check_driver(const Finder *finder, const ennring_device *device, Backend *backend,
                           Error *error);

#endif
