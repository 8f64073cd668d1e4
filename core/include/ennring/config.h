/* A configuration: all that the finder and the simulator know of a detector. */
#ifndef ENNRING_PUBLIC_CONFIG_H
#define ENNRING_PUBLIC_CONFIG_H

#include <ennring/common.h>

ENNRING_BEGIN

typedef struct ennring_config ennring_config;

/* `source` is a preset's name, an INI file's path, or NULL for "cbm". Each setting is "key=value".
 */
ENNRING_API ENNRING_MUST_USE int ennring_config_load(const char *source,
                                                     const char *const *settings, size_t n_settings,
                                                     ennring_config **config, ennring_error *error);

/* From the text of an INI file, such as a result's provenance holds. */
ENNRING_API ENNRING_MUST_USE int ennring_config_parse(const char *text, const char *const *settings,
                                                      size_t n_settings, ennring_config **config,
                                                      ennring_error *error);

/* Every key, as the text of an INI file, for ennring_text_free. */
ENNRING_API ENNRING_MUST_USE int ennring_config_text(const ennring_config *config, char **text,
                                                     ennring_error *error);

/* "um", "mm", "cm" or "m". */
ENNRING_API const char *ennring_config_unit(const ennring_config *config);

ENNRING_API void ennring_config_free(ennring_config *config);

ENNRING_END

#endif
