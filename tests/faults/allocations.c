/* The allocations of our own code and of jansson. Those inside HDF5 and the driver are theirs. */
#include "tests/faults/fault.h"

#include <errno.h>
#include <gsl/gsl_rng.h>
#include <jansson.h>
#include <pthread.h>
#include <stdlib.h>

#define ALLOCATOR(type, name, parameters, arguments)                                               \
    WRAP("allocation", type, name, parameters, arguments, (errno = ENOMEM, NULL))

ALLOCATOR(void *, malloc, (size_t size), (size))
ALLOCATOR(void *, calloc, (size_t count, size_t size), (count, size))
ALLOCATOR(void *, realloc, (void *old, size_t size), (old, size))
ALLOCATOR(char *, strdup, (const char *text), (text))
ALLOCATOR(FILE *, open_memstream, (char **text, size_t *size), (text, size))
ALLOCATOR(gsl_rng *, gsl_rng_alloc, (const gsl_rng_type *type), (type))
WRAP("allocation", int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *how, void *(*start)(void *), void *context),
     (thread, how, start, context), EAGAIN)

__attribute__((constructor)) static void take_over_jansson(void) {
    json_set_alloc_funcs(__wrap_malloc, free);
}
