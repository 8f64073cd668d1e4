/* An output that appears only when it is whole: made beside its place, synced, then renamed. */
#ifndef ENNRING_IO_PENDING_H
#define ENNRING_IO_PENDING_H

#include "core/base/error.h"
#include "core/base/folders.h"

#include <limits.h>

typedef struct Pending {
    char path[PATH_MAX];
    char temporary[PATH_MAX]; /* write here; "" when there is none */
    bool may_replace;
    struct Pending *next;
} Pending;

/* Makes an empty temporary file, or a folder if the path ends in a slash. The struct must stay in
 * place until pending_discard, which ends it in every case. */
MUST_USE bool pending_open(Pending *pending, const char *path, bool may_replace, Error *error);

/* The file must be closed. */
MUST_USE bool pending_commit(Pending *pending, Error *error);

void pending_discard(Pending *pending);

/* For a process about to end: removes every temporary, and blocks the functions above for good. */
void pending_abandon_all(void);

#endif
