/* Frames with axes, and marks in them, as SVG. */
#ifndef ENNRING_APP_PLOTS_SVG_H
#define ENNRING_APP_PLOTS_SVG_H

#include "core/base/error.h"

#include <stdio.h>

typedef struct {
    double low, high;
} Range;

#define NO_RANGE ((Range){INFINITY, -INFINITY})

/* Takes in a value, if it is finite. */
void range_widen(Range *range, double value);

/* With a share of its length added at each end; never empty. */
Range range_padded(Range range, double share);

/* A rectangle in pixels, and the values that it spans. */
typedef struct {
    FILE *stream;
    double left, top, width, height;
    Range x, y;
} Frame;

/* Room that a frame needs around it, for ticks and labels. */
enum { MARGIN_LEFT = 68, MARGIN_RIGHT = 18, MARGIN_TOP = 12, MARGIN_BOTTOM = 46 };

enum { N_COLOURS = 10 };

/* Distinct for most colour-blind readers too. It repeats. */
const char *colour(size_t index);

/* Text from a user, safe in XML and HTML. */
void print_escaped(FILE *stream, const char *text);

void svg_begin(FILE *stream, double width, double height);
void svg_end(FILE *stream);

/* The text is escaped. `style` holds attributes. */
void svg_text(FILE *stream, double x, double y, const char *style, const char *text);

double frame_x(const Frame *frame, double x);
double frame_y(const Frame *frame, double y);

/* Draws the axes. What is drawn until frame_end is cut off at the frame. */
void frame_begin(const Frame *frame, const char *x_label, const char *y_label);
void frame_end(const Frame *frame);

/* Points that are not finite are left out. */
void frame_line(const Frame *frame, const double *x, const double *y, size_t count,
                const char *stroke, bool is_dashed);

/* A dot with an error bar. */
void frame_point(const Frame *frame, double x, double y, Range bar, const char *fill);

#endif
