/* Leaves the hits of masked pixels out of the search. */
#ifndef ENNRING_RUN_MASKING_H
#define ENNRING_RUN_MASKING_H

#include "core/model/mask.h"
#include "core/run/pieces.h"

/* Makes a piece of each good event, with its other hits and their times. */
MUST_USE bool take_unmasked(Pieces *pieces, const Batch *events, const Mask *mask, Error *error);

#endif
