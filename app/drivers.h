/* The process-wide settings that PoCL needs on a batch farm. The library leaves these alone. */
#ifndef ENNRING_APP_DRIVERS_H
#define ENNRING_APP_DRIVERS_H

#include "core/run/finder.h"

/* Call it before any thread is started. `argv` is kept for drivers_restart. */
MUST_USE bool drivers_prepare(char **argv, Error *error);

/* Gives PoCL this many threads, if it has not started yet. False if that was the limit already. */
bool drivers_limit_threads(uint32_t cores);

void drivers_warn_of_limit(uint32_t cores);

/* For a driver without sub-devices: starts the command again with that limit, and says so.
 * Returns only if that cannot help. */
void drivers_restart(uint32_t cores);

void drivers_clean_up(void);

#endif
