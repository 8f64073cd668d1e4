/* Tells an input from others, and from its own earlier self. */
#ifndef ENNRING_IO_IDENTITY_H
#define ENNRING_IO_IDENTITY_H

#include "io/input.h"

/* Lists the files that an input needs, and notes their place and stamp. */
MUST_USE bool identity_begin(Input *input, Error *error);

/* Fails if they have changed since. */
MUST_USE bool identity_check(const Input *input, Error *error);

int64_t identity_bytes(const Input *input);

MUST_USE bool identity_add_fingerprint(Input *input, Error *error);

/* It reads every byte. */
MUST_USE bool identity_add_checksum(Input *input, Error *error);

#endif
