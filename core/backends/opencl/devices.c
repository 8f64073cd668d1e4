#include "core/backends/opencl/devices.h"

#include "core/backends/opencl/calls.h"
#include "core/backends/opencl/drivers.h"
#include "core/base/listener.h"

#include <CL/cl_ext.h>
#include <string.h>

enum { MOST_PLATFORMS = 64, MOST_DEVICES = 256 };

#define QUERY(name, value) CL_CALL(error, clGetDeviceInfo, id, name, sizeof(value), &(value), NULL)

static bool describe(cl_platform_id platform, cl_device_id id, ennring_device *device,
                     Error *error) {
    cl_device_type type;
    cl_device_fp_config rounding;
    cl_device_partition_property partitions[16] = {0};

    if (!CL_CALL(error, clGetPlatformInfo, platform, CL_PLATFORM_NAME, sizeof device->platform,
                 device->platform, NULL) ||
        !QUERY(CL_DEVICE_NAME, device->name) || !QUERY(CL_DRIVER_VERSION, device->driver) ||
        !QUERY(CL_DEVICE_TYPE, type) || !QUERY(CL_DEVICE_SINGLE_FP_CONFIG, rounding) ||
        !QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, device->units) ||
        !QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, device->memory) ||
        !QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->largest_buffer) ||
        !QUERY(CL_DEVICE_PARTITION_PROPERTIES, partitions))
        return false;
    device->is_cpu = (type & CL_DEVICE_TYPE_CPU) && !(type & CL_DEVICE_TYPE_GPU);
    device->is_exact = (rounding & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    /* GPUs report a number of sub-devices although they have no way to make them. */
    for (size_t i = 0; i < LENGTH_OF(partitions); i++)
        device->can_split |= partitions[i] == CL_DEVICE_PARTITION_BY_COUNTS;
    return true;
}

static void leave_out(cl_platform_id platform, const char *part, const Error *cause) {
    char name[256] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    warn("%sthe OpenCL platform '%s' is left out: %s", part, name, cause->message);
}

/* PoCL's name for it changed in version 4. */
static bool is_inline(const ennring_device *device) {
    return drivers_have_inline_device() && (strstr(device->name, "basic-") == device->name ||
                                            strstr(device->name, "cpu-minimal-") == device->name);
}

static bool list_platform(cl_platform_id platform, DeviceList *list, Error *error) {
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    const cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count);
    Error cause;
    if (status == CL_DEVICE_NOT_FOUND)
        return true;
    if (!cl_succeeded(status, "clGetDeviceIDs", &cause)) {
        leave_out(platform, "", &cause);
        return true;
    }
    const size_t first = list->count;
    void *inline_id = NULL;
    for (cl_uint i = 0; i < count && i < MOST_DEVICES; i++) {
        Device device = {.id = ids[i], .facts.size = sizeof device.facts};
        if (!describe(platform, ids[i], &device.facts, &cause))
            leave_out(platform, "a device of ", &cause);
        else if (count > 1 && is_inline(&device.facts))
            inline_id = device.id;
        else if (!ARRAY_PUSH(*list, device, error))
            return false;
    }
    for (size_t i = first; i < list->count; i++)
        list->items[i].inline_id = inline_id;
    return true;
}

bool devices_list(DeviceList *list, Error *error) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    const cl_int status = clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    if (status == CL_PLATFORM_NOT_FOUND_KHR)
        return true;
    if (!cl_succeeded(status, "clGetPlatformIDs", error))
        return false;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
        if (!list_platform(platforms[i], list, error))
            return false;
    return true;
}
