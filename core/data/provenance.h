/* What a file says about where its contents come from. */
#ifndef ENNRING_IO_PROVENANCE_H
#define ENNRING_IO_PROVENANCE_H

#include "core/base/memory.h"
#include "core/base/units.h"

enum { FORMAT_VERSION = 1 };

typedef ARRAY(char *) Texts;

/* The texts of a result: its attributes of the same names. */
#define PROVENANCE_TEXTS(X) X(program_version) X(configuration) X(options) X(device)

/* It owns its texts, which may be NULL. Ranges are of positions, the end excluded. */
#define PROVENANCE_FIELD(name) char *name;
typedef struct {
    Unit unit;
    PROVENANCE_TEXTS(PROVENANCE_FIELD)
    Texts inputs;
    ARRAY(int64_t) fingerprints; /* by input */
    int64_t held[2], divided[2];
    int64_t shard[2]; /* I and N */
} Provenance;

/* Replaces *field by a copy of the text. */
MUST_USE bool text_copy(char **field, const char *text, Error *error);

/* Appends a copy. */
MUST_USE bool texts_add(Texts *texts, const char *text, Error *error);
void texts_free(Texts *texts);

void provenance_free(Provenance *provenance);

#endif
