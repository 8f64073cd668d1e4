/* What an event display draws besides hits and circles. */
#ifndef ENNRING_IO_PICTURES_OVERLAYS_H
#define ENNRING_IO_PICTURES_OVERLAYS_H

#include "core/model/warp.h"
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
    const Config *config; /* in `unit`; may be NULL */
} Display;

/* Prints the attributes that give an SVG circle its place and its shape. */
void place_ring(const Frame *frame, Disc disc, Shape shape);

/* Dead cells of the map, and masked pixels. */
void draw_camera(const Frame *frame, const Display *display);

void draw_ellipses(const Frame *frame, EventAt result, const uint8_t *hues);

/* A cross for each track and, with radiators, the ring of each species. */
void draw_tracks(const Frame *frame, const Display *display);

/* A line that explains those, or "". */
void explain_overlays(const Display *display, char *text, size_t size);

#endif
