/* The OpenCL back end: the kernels, built for one device or its sub-devices, and queues that run
 * them. */
#ifndef ENNRING_BACKENDS_OPENCL_OPENCL_H
#define ENNRING_BACKENDS_OPENCL_OPENCL_H

#include "core/backends/backend.h"
#include "core/backends/opencl/devices.h"
#include "core/backends/opencl/plan.h"

/* Call it between drivers_enter and drivers_leave. */
MUST_USE Backend *opencl_open(const Device *device, OpenclPlan plan, const Model *model,
                              Error *error);

#endif
