/* A configuration as the text of an INI file. */
#ifndef ENNRING_CONFIG_PRINTING_H
#define ENNRING_CONFIG_PRINTING_H

#include "core/config/config.h"

#include <stdio.h>

/* Every key, section by section. The caller frees the text. */
void config_print(const Config *config, int digits, FILE *stream);
MUST_USE bool config_text(const Config *config, char **text, Error *error);

/* The same, but as ambiguous about its unit as its source was. */
MUST_USE bool config_text_for_copy(const Config *config, char **text, Error *error);

/* The keys without the tables, each below its meaning. */
void config_explain(const Config *config, FILE *stream);

#endif
