/* The parts of a configuration that are rows of a table: the map, the mask and the score. */
#ifndef ENNRING_CONFIG_TABLES_H
#define ENNRING_CONFIG_TABLES_H

#include "core/config/config.h"

#include <stdio.h>

/* `key` is in lower case. *is_taken says whether it is a table's. */
MUST_USE bool tables_set(Config *config, const char *key, const char *value, bool *is_taken,
                         Error *error);

/* Whether it is a row of the map, in any case. The dead cells do not count, since they are laid
 * over a map. */
bool is_map_row(const char *key);

void tables_print_mask(const Config *config, FILE *stream);
void tables_print_layer(const Map *map, Layer layer, FILE *stream);
void tables_print_score(const Config *config, FILE *stream);

#endif
