/* The names that people give to our columns, and the units that they state. */
#ifndef ENNRING_IO_NAMES_H
#define ENNRING_IO_NAMES_H

#include "core/base/units.h"
#include "core/data/columns.h"

typedef struct {
    size_t column; /* COLUMN_COUNT if it is none of ours */
    bool is_exact; /* it is our own name, but for its case */
    char unit[16]; /* as in "x [mm]" or "t_ps", or "" */
} Name;

/* Whether a table of hits or of tracks, as `level` says, may give a column. The event's id counts
 * for any level. */
bool is_table_column(size_t column, Level level);

/* Our own name for such a column. */
const char *column_name(size_t column);

/* The column of `level` that a name stands for. */
Name name_lookup(const char *text, Level level);

/* What a file says of its units. Zero it at first. */
typedef struct {
    Unit length;
    double time;     /* in ps */
    double momentum; /* in GeV/c */
} StatedUnits;

/* Takes the unit that is stated at `place` for a quantity. One that contradicts another is an
 * error; one that is not known gives a warning. */
MUST_USE bool units_state(StatedUnits *units, Quantity quantity, const char *text,
                          const char *place, Error *error);

#endif
