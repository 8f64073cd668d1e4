#include "core/backends/opencl/calls.h"

#define NAMED(code) [-(code)] = #code

static const char *status_name(cl_int status) {
    static const char *const NAMES[] = {NAMED(CL_DEVICE_NOT_FOUND),
                                        NAMED(CL_DEVICE_NOT_AVAILABLE),
                                        NAMED(CL_COMPILER_NOT_AVAILABLE),
                                        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                                        NAMED(CL_OUT_OF_RESOURCES),
                                        NAMED(CL_OUT_OF_HOST_MEMORY),
                                        NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
                                        NAMED(CL_BUILD_PROGRAM_FAILURE),
                                        NAMED(CL_MAP_FAILURE),
                                        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
                                        NAMED(CL_DEVICE_PARTITION_FAILED),
                                        NAMED(CL_INVALID_VALUE),
                                        NAMED(CL_INVALID_DEVICE_TYPE),
                                        NAMED(CL_INVALID_PLATFORM),
                                        NAMED(CL_INVALID_DEVICE),
                                        NAMED(CL_INVALID_CONTEXT),
                                        NAMED(CL_INVALID_QUEUE_PROPERTIES),
                                        NAMED(CL_INVALID_COMMAND_QUEUE),
                                        NAMED(CL_INVALID_HOST_PTR),
                                        NAMED(CL_INVALID_MEM_OBJECT),
                                        NAMED(CL_INVALID_BINARY),
                                        NAMED(CL_INVALID_BUILD_OPTIONS),
                                        NAMED(CL_INVALID_PROGRAM),
                                        NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
                                        NAMED(CL_INVALID_KERNEL_NAME),
                                        NAMED(CL_INVALID_KERNEL_DEFINITION),
                                        NAMED(CL_INVALID_KERNEL),
                                        NAMED(CL_INVALID_ARG_INDEX),
                                        NAMED(CL_INVALID_ARG_VALUE),
                                        NAMED(CL_INVALID_ARG_SIZE),
                                        NAMED(CL_INVALID_KERNEL_ARGS),
                                        NAMED(CL_INVALID_WORK_DIMENSION),
                                        NAMED(CL_INVALID_WORK_GROUP_SIZE),
                                        NAMED(CL_INVALID_WORK_ITEM_SIZE),
                                        NAMED(CL_INVALID_GLOBAL_OFFSET),
                                        NAMED(CL_INVALID_EVENT_WAIT_LIST),
                                        NAMED(CL_INVALID_EVENT),
                                        NAMED(CL_INVALID_OPERATION),
                                        NAMED(CL_INVALID_BUFFER_SIZE),
                                        NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
                                        NAMED(CL_INVALID_PROPERTY),
                                        NAMED(CL_INVALID_DEVICE_PARTITION_COUNT)};
    const bool is_known = status < 0 && status > -(cl_int)LENGTH_OF(NAMES) && NAMES[-status];
    return is_known ? NAMES[-status] : "the driver's own error";
}

bool cl_succeeded(cl_int status, const char *call, Error *error) {
    if (status == CL_SUCCESS)
        return true;
    const bool is_short = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                          status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY ||
                          status == CL_INVALID_BUFFER_SIZE;
    return FAIL(error, is_short ? ENNRING_ERROR_MEMORY : ENNRING_ERROR_DEVICE,
                "%s failed with %s (%d)", call, status_name(status), status);
}
