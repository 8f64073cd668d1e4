/* The plots and the sections of a report in HTML. */
#ifndef ENNRING_IO_PICTURES_PLOTS_H
#define ENNRING_IO_PICTURES_PLOTS_H

#include "io/pictures/svg.h"

/* One float field of an array of structs. */
typedef struct {
    const char *first;
    size_t stride, count;
} Values;

#define FIELD_OF(array, type, field)                                                               \
    ((Values){(array).count ? (const char *)(array).items + offsetof(type, field) : NULL,          \
              sizeof(type), (array).count})
#define FLOATS(values, count) ((Values){(const char *)(values), sizeof(float), count})

double value_at(Values values, size_t index);
Range range_of(Values values);

/* Outside the range, or for NaN, -1. */
int bin_of(double value, Range range, int n_bins);

void begin_page(FILE *stream, const char *title);

/* A section's plots flow in a <div>, which the next section closes. */
void begin_section(FILE *stream, const char *title, const char *text);

/* `unit` may be NULL. */
Frame begin_plot(FILE *stream, Range x, Range y, const char *x_label, const char *unit,
                 const char *y_label);
void end_plot(const Frame *frame, const char *caption);

/* An empty range stands for four times the RMS to each side. `things` are what is counted. */
void plot_histogram(FILE *stream, Values values, Range range, const char *label, const char *unit,
                    const char *things);

/* A point in percent, with Wilson's interval of one sigma. */
void plot_share(const Frame *frame, double x, double part, double whole, const char *fill);

#endif
