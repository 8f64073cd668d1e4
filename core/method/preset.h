/* Reads presets: the built-in ones, INI files, and overrides. */
#ifndef ENNRING_PRESET_H
#define ENNRING_PRESET_H

#include "core/method/params.h"

/* `config` is a preset's name, a file's path, or NULL. Keys that it leaves out are those of `cbm`.
 * Each override is "key=value". */
MUST_USE bool preset_load(Params *params, const char *config, const char *const *overrides,
                          size_t n_overrides, Error *error);

/* The same for INI text of `length` bytes, without overrides. */
MUST_USE bool preset_from_text(Params *params, const char *text, size_t length, Error *error);

#endif
