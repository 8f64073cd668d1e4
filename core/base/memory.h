/* Allocation that reports its failure. */
#ifndef ENNRING_MEMORY_H
#define ENNRING_MEMORY_H

#include "core/base/error.h"

/* Zeroed room for `count` items, or NULL and an error. A count of 0 is allowed. */
MUST_USE void *memory_new(size_t count, size_t item_size, Error *error);

/* Makes room for `count` items in the array whose pointer is at `array`, keeping its contents.
 * While *capacity is 0, the pointer is taken to be borrowed and is not freed. */
MUST_USE bool memory_reserve(void *array, size_t *capacity, size_t count, size_t item_size,
                             Error *error);

/* A growing array, to be zeroed at first and ended by free(array.items). */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define ARRAY_RESERVE(array, wanted, error)                                                        \
    memory_reserve(&(array).items, &(array).capacity, wanted, sizeof *(array).items, error)

#define ARRAY_PUSH(array, value, error)                                                            \
    (ARRAY_RESERVE(array, (array).count + 1, error) &&                                             \
     ((array).items[(array).count++] = (value), true))

#endif
