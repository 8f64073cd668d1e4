#include "io/text/ids.h"

#include "core/base/memory.h"

#include <search.h>
#include <stdlib.h>

/* Consecutive ids, both ends included. */
typedef struct IdRun {
    int64_t first, last;
} IdRun;

static int compare_runs(const void *first, const void *second) {
    const IdRun *one = first;
    const IdRun *other = second;
    return (one->first > other->last) - (one->last < other->first);
}

bool ids_add(IdSet *ids, int64_t id, bool *is_repeat, Error *error) {
    const IdRun alone = {id, id};
    *is_repeat = tfind(&alone, &ids->runs, compare_runs);
    if (*is_repeat)
        return true;
    if (ids->latest && id > INT64_MIN && ids->latest->last == id - 1) {
        ids->latest->last = id;
        return true;
    }
    IdRun *run = memory_new(1, sizeof *run, error);
    if (!run)
        return false;
    *run = alone;
    if (!tsearch(run, &ids->runs, compare_runs)) {
        free(run);
        return FAIL_MEMORY(error);
    }
    ids->latest = run;
    return true;
}

void ids_free(IdSet *ids) {
    tdestroy(ids->runs, free);
}
