#include "core/base/memory.h"

#include <stdlib.h>
#include <string.h>

void *memory_new(size_t count, size_t item_size, Error *error) {
    void *items = calloc(count ? count : 1, item_size);
    if (!items)
        FAIL_MEMORY(error);
    return items;
}

bool memory_reserve(void *array, size_t *capacity, size_t count, size_t item_size, Error *error) {
    if (count <= *capacity && *capacity > 0)
        return true;
    if (count > SIZE_MAX / 2 / item_size)
        return FAIL_MEMORY(error);
    const size_t grown = count + count / 2 + 1;
    void *items = NULL;
    if (*capacity > 0)
        memcpy(&items, array, sizeof items);
    items = realloc(items, grown * item_size);
    if (!items)
        return FAIL_MEMORY(error);
    memcpy(array, &items, sizeof items);
    *capacity = grown;
    return true;
}
