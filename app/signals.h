/* Ends the program cleanly when it is told to stop. */
#ifndef ENNRING_APP_SIGNALS_H
#define ENNRING_APP_SIGNALS_H

#include "core/base/error.h"

/* Call it before any thread is started, and again in the child of a fork. */
MUST_USE bool signals_watch(Error *error);

#endif
