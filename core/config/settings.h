/* Sets a key from what a person typed. */
#ifndef ENNRING_CONFIG_SETTINGS_H
#define ENNRING_CONFIG_SETTINGS_H

#include "core/config/config.h"

/* The key is in any case, such as "rounds" or "class.gas.photons". length_unit converts the lengths
 * that are already there. */
MUST_USE bool config_set(Config *config, const char *key, const char *value, Error *error);

/* Whether a key of that name in that section is "section.name". Other sections only group keys. */
bool config_is_in_section(const char *section, const char *name);

bool config_is_length(const char *key);

#endif
