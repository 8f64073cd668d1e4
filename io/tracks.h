/* Tracks from a table of their own, joined to the hits by the ids of the events. */
#ifndef ENNRING_IO_TRACKS_H
#define ENNRING_IO_TRACKS_H

#include "io/reader.h"

#include <limits.h>

/* The table that belongs to a text file: hits.tracks.csv for hits.csv or hits.txt,
 * hits.tracks.tsv.gz for hits.tsv.gz. False if the name has none of those endings. */
bool tracks_companion(const char *path, char companion[PATH_MAX]);

/* Takes over `hits`, also after a failure. `units` are those of a table that names none, and
 * `wanted` the parts that there is a use for. It fails at the end of the hits if tracks are left.
 */
MUST_USE Reader *tracks_join(Reader *hits, const char *path, StatedUnits units, unsigned wanted,
                             Error *error);

#endif
