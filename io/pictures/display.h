/* The event display. */
#ifndef ENNRING_APP_PLOTS_DISPLAY_H
#define ENNRING_APP_PLOTS_DISPLAY_H

#include "core/base/units.h"
#include "core/data/batch.h"

#include "io/pictures/svg.h"

typedef struct {
    Range x, y;
} Region;

typedef struct {
    const char *name; /* of the input */
    Unit unit;
    EventAt sample;
    EventAt result; /* its batch may be NULL */
    bool has_region;
    Region region;

} Display;

MUST_USE bool write_display(FILE *stream, const Display *display, Error *error);

#endif
