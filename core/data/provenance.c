#include "core/data/provenance.h"

#include <stdlib.h>
#include <string.h>

#define COPY_TEXT(name) (!from->name || text_copy(&to->name, from->name, error)) &&

bool provenance_copy(Provenance *to, const Provenance *from, Error *error) {
    provenance_free(to);
    memcpy(to->held, from->held, sizeof to->held);
    memcpy(to->divided, from->divided, sizeof to->divided);
    memcpy(to->shard, from->shard, sizeof to->shard);
    to->unit = from->unit;
    bool ok = PROVENANCE_TEXTS(COPY_TEXT) true;
    for (size_t i = 0; ok && i < from->inputs.count; i++)
        ok = texts_add(&to->inputs, from->inputs.items[i], error);
    for (size_t i = 0; ok && i < from->identities.count; i++)
        ok = ARRAY_PUSH(to->identities, from->identities.items[i], error);
    return ok;
}

#define FREE_TEXT(name) free(provenance->name);

void provenance_free(Provenance *provenance) {
    PROVENANCE_TEXTS(FREE_TEXT)
    texts_free(&provenance->inputs);
    free(provenance->identities.items);
    *provenance = (Provenance){0};
}
