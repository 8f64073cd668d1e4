/* Chooses the devices of a finder, and the threads for each. */
#ifndef ENNRING_RUN_CHOICE_H
#define ENNRING_RUN_CHOICE_H

#include "core/run/finder.h"

/* Gives a finder that has its configuration and options the back ends for `device`, which is as
 * --device. After a failure too, it is ended by finder_close. */
MUST_USE bool choose_devices(Finder *finder, const char *device, Error *error);

#endif
