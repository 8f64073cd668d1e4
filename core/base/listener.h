/* Warnings and progress, for the listener of the present thread. */
#ifndef ENNRING_BASE_LISTENER_H
#define ENNRING_BASE_LISTENER_H

#include "core/base/error.h"

/* A thread that the library starts takes over its parent's, by ennring_listen. */
ennring_listener listener_now(void);

void warn(const char *format, ...) PRINTF_LIKE(1, 2);

/* Fails if the listener asks to stop. */
MUST_USE bool report_progress(double share, int64_t n_events, Error *error);

#endif
