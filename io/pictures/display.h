/* The event display. */
#ifndef ENNRING_APP_PLOTS_DISPLAY_H
#define ENNRING_APP_PLOTS_DISPLAY_H

#include "core/base/texts.h"
#include "io/pictures/overlays.h"

/* Displays on one sheet, two in a row if it is shared. Begin `body`, and zero the rest. */
typedef struct {
    TextStream body;
    bool is_shared;
    size_t count;
    double width, height, row_top;
} Page;

MUST_USE bool page_add(Page *page, const Display *display, Error *error);

/* Writes it as SVG, unless `stream` is NULL, and ends it in every case. */
MUST_USE bool page_end(Page *page, FILE *stream, Error *error);

/* A page of one. */
MUST_USE bool write_display(FILE *stream, const Display *display, Error *error);

#endif
