#include "core/analysis/figures.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void figures_add(FigureList *figures, double value, const char *name, ...) {
    NamedFigure figure = {.value = value};
    Error ignored;
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(figure.name, sizeof figure.name, name, arguments);
    va_end(arguments);
    figures->has_failed |= !ARRAY_PUSH(figures->list, figure, &ignored);
}

bool figures_hand_over(FigureList *figures, bool ok, FigureList **place, Error *error) {
    ok = ok && (!figures->has_failed || FAIL_MEMORY(error)) &&
         (!place || (*place = memory_new(1, sizeof **place, error)));
    if (ok && place)
        **place = *figures;
    else
        free(figures->list.items);
    return ok;
}

const char *ennring_figures_at(const ennring_figures *figures, size_t index, double *value) {
    if (!figures || index >= figures->list.count)
        return NULL;
    if (value)
        *value = figures->list.items[index].value;
    return figures->list.items[index].name;
}

void ennring_figures_free(ennring_figures *figures) {
    if (figures)
        free(figures->list.items);
    free(figures);
}
