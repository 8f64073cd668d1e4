/* The OpenCL devices of all platforms. */
#ifndef ENNRING_OPENCL_DEVICES_H
#define ENNRING_OPENCL_DEVICES_H

#include "core/base/memory.h"

#include <ennring/finder.h>

typedef struct {
    void *id; /* a cl_device_id */
    ennring_device facts;
    void *inline_id; /* of a twin that runs in the calling thread, and is not listed; or NULL */

} Device;

typedef ARRAY(Device) DeviceList;

/* Fills a zeroed list, whose items the caller frees. Having no driver is not an error, and
 * a platform that fails is left out with a warning. Call it between drivers_enter and
 * drivers_leave. */
MUST_USE bool devices_list(DeviceList *list, Error *error);

#endif
