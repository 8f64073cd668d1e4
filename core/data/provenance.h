/* What a file says about where its contents come from. */
#ifndef ENNRING_PROVENANCE_H
#define ENNRING_PROVENANCE_H

#include "core/base/texts.h"
#include "core/base/units.h"

enum { FORMAT_VERSION = 1 };

/* The texts of a result: its attributes of the same names. */
#define PROVENANCE_TEXTS(X) X(program_version) X(configuration) X(options) X(device)

/* What tells an input from others: field, attribute. 0 is not known. A fingerprint sums sizes and
 * samples, and a checksum all the content; both are the same for a copy. A place stands for the
 * files themselves, and a stamp for when they last changed. */
#define IDENTITY_FIELDS(X)                                                                         \
    X(fingerprint, "input_fingerprints")                                                           \
    X(checksum, "input_checksums") X(place, "input_places") X(stamp, "input_stamps")

#define IDENTITY_FIELD(name, attribute) int64_t name;
typedef struct {
    IDENTITY_FIELDS(IDENTITY_FIELD)
} Identity;

/* It owns its texts, which may be NULL. Ranges are of positions, the end excluded. */
#define PROVENANCE_FIELD(name) char *name;
typedef struct {
    Unit unit;
    PROVENANCE_TEXTS(PROVENANCE_FIELD)
    Texts inputs;
    ARRAY(Identity) identities; /* by input */
    int64_t held[2], divided[2];
    int64_t shard[2]; /* I and N */
} Provenance;

/* Replaces all that `to` holds. */
MUST_USE bool provenance_copy(Provenance *to, const Provenance *from, Error *error);

void provenance_free(Provenance *provenance);

#endif
