/* The OpenCL 1.2 API, and errors that name the call that failed. */
#ifndef ENNRING_OPENCL_CALLS_H
#define ENNRING_OPENCL_CALLS_H

#include "core/base/error.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* Whether `status` is success. A device short of memory gives ENNRING_ERROR_MEMORY. */
MUST_USE bool cl_succeeded(cl_int status, const char *call, Error *error);

/* For calls that return their status. */
#define CL_CALL(error, function, ...) cl_succeeded(function(__VA_ARGS__), #function, error)

/* For calls that return an object and take the address of a status last. Needs `cl_int status`. */
#define CL_MAKE(error, object, function, ...)                                                      \
    ((object) = function(__VA_ARGS__, &status), cl_succeeded(status, #function, error))

#endif
