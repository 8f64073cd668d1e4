/* What an event display draws besides hits and circles. */
#ifndef ENNRING_IO_PICTURES_OVERLAYS_H
#define ENNRING_IO_PICTURES_OVERLAYS_H

#include "io/pictures/display.h"

/* Dead cells of the map, and masked pixels. */
void draw_camera(const Frame *frame, const Display *display);

void draw_ellipses(const Frame *frame, EventAt result, const uint8_t *hues);

/* A cross for each track and, with radiators, the ring of each species. */
void draw_tracks(const Frame *frame, const Display *display);

/* A line that explains those, or "". */
void explain_overlays(const Display *display, char *text, size_t size);

#endif
