/* Reads presets: the built-in ones, INI files, and overrides. */
#ifndef ENNRING_PRESET_H
#define ENNRING_PRESET_H

#include "core/config/config.h"

/* `source` is a preset's name, a file's path, or NULL for cbm. Keys that it leaves out have their
 * defaults. Each override is "key=value". */
MUST_USE bool preset_load(Config *config, const char *source, const char *const *overrides,
                          size_t n_overrides, Error *error);

/* After a failure, the configuration is as it was. */
MUST_USE bool preset_override(Config *config, const char *const *overrides, size_t n_overrides,
                              Error *error);

/* As preset_load, for INI text of `length` bytes and a final zero, without overrides. */
MUST_USE bool preset_from_text(Config *config, const char *text, size_t length, Error *error);

#endif
