/* The OpenCL devices of all platforms. */
#ifndef ENNRING_OPENCL_DEVICES_H
#define ENNRING_OPENCL_DEVICES_H

#include "core/base/memory.h"

typedef struct {
    void *id; /* a cl_device_id */
    char name[256], platform[256], driver[256];
    bool is_cpu;    /* all others are used as GPUs are */
    bool is_exact;  /* it rounds as IEEE 754 asks, so it gives the reference finder's bits */
    bool can_split; /* into sub-devices */
    uint32_t units;
    uint64_t memory, largest_buffer;
} Device;

typedef ARRAY(Device) DeviceList;

/* Fills a zeroed list, whose items the caller frees. Having no driver is not an error. */
MUST_USE bool devices_list(DeviceList *list, Error *error);

#endif
