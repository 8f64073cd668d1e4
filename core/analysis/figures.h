/* A list of named numbers, as a piece of work reports them. */
#ifndef ENNRING_ANALYSIS_FIGURES_H
#define ENNRING_ANALYSIS_FIGURES_H

#include "core/base/memory.h"

#include <ennring/analysis.h>

typedef struct {
    char name[64];
    double value;
} NamedFigure;

typedef struct ennring_figures {
    ARRAY(NamedFigure) list;
    bool has_failed; /* memory ran out */
} FigureList;

void figures_add(FigureList *figures, double value, const char *name, ...) PRINTF_LIKE(3, 4);

/* Gives the caller the list if `ok` and it is whole, and otherwise frees it. `place` may be NULL.
 */
MUST_USE bool figures_hand_over(FigureList *figures, bool ok, FigureList **place, Error *error);

#endif
