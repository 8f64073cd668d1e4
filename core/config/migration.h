/* Configurations of format 1, which state no version. Releases 1.0.0 and 1.1.0 wrote them. */
#ifndef ENNRING_CONFIG_MIGRATION_H
#define ENNRING_CONFIG_MIGRATION_H

#include "core/config/config.h"

/* What a file says of the search that format 1 was made for. Zero it at first. */
typedef struct {
    bool has_retired_keys, has_cut, had_network;
    double last_gain, ring_width, narrowing; /* or 0 */
} Migration;

/* Whether only format 1 has that key. */
bool is_retired(const char *key);

/* Fails, and names what took its place, if it is. */
MUST_USE bool refuse_retired(const char *key, Error *error);

/* A first pass over a file of format 1 shows each of its keys to this. */
void migration_note(Migration *migration, const char *key, const char *value);

/* Whether the second pass leaves a key out. */
bool migration_drops(const Migration *migration, const char *key);

/* After the second pass. */
void migration_finish(const Migration *migration, Config *config);

#endif
