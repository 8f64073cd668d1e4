/* Units of length and time. */
#ifndef ENNRING_UNITS_H
#define ENNRING_UNITS_H

#include "core/base/error.h"

typedef enum { UNIT_UNKNOWN, UNIT_UM, UNIT_MM, UNIT_CM, UNIT_M } Unit;

/* Takes a symbol or a name, in any case. */
MUST_USE bool unit_parse(const char *text, Unit *unit, Error *error);

const char *unit_symbol(Unit unit);

double unit_convert(double length, Unit from, Unit to);

/* A unit of time in ps, or 0 if the text names none. */
double time_unit_named(const char *text);

#endif
