#include "io/pictures/maps.h"

#include <math.h>
#include <string.h>

enum { MAP_SIDE = 330, SCALE_HEIGHT = 44, SCALE_WIDTH = 200, SCALE_STEPS = 40 };

static double longest_side(const Bins *bins) {
    return fmax(bins->x.high - bins->x.low, bins->y.high - bins->y.low);
}

void bins_begin(Bins *bins, Range x, Range y, double count, double pitch) {
    memset(bins, 0, sizeof *bins);
    bins->x = x, bins->y = y;
    const double wanted = longest_side(bins) / fmin(count, MAP_BINS - 1);
    bins->side = pitch > 0 ? pitch * ceil(wanted / pitch) : wanted;
}

void bins_add(Bins *bins, double x, double y, double value) {
    const Range whole = {0, MAP_BINS * bins->side};
    const int column = bin_of(x - bins->x.low, whole, MAP_BINS);
    const int row = bin_of(y - bins->y.low, whole, MAP_BINS);
    if (column >= 0 && row >= 0 && isfinite(value))
        bins->sums[row][column] += (float)value, bins->counts[row][column]++;
}

double bins_extreme(const Bins *bins, double fewest) {
    double extreme = 0;
    for (int row = 0; row < MAP_BINS; row++)
        for (int column = 0; column < MAP_BINS; column++)
            if (bins->counts[row][column] >= fewest)
                extreme = fmax(extreme, fabsf(bins->sums[row][column] / bins->counts[row][column]));
    return extreme;
}

/* Means are blue below zero and orange above. Counts are blue by their root, so that quiet places
 * still show. */
typedef struct {
    bool is_mean;
    double extreme, fewest;
} Colours;

/* `place` runs from 0 to 1 along the scale. */
static void fill_box(FILE *stream, const double box[4], Colours colours, double place) {
    const double depth = fmin(colours.is_mean ? fabs(2 * place - 1) : place, 1);
    fprintf(stream,
            "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" "
            "fill=\"hsl(%d,70%%,%.0f%%)\"/>\n",
            box[0], box[1], box[2] + 0.4, box[3] + 0.4, colours.is_mean && place > 0.5 ? 25 : 205,
            94 - (colours.is_mean ? 60 : 78) * depth);
}

static void draw_scale(FILE *stream, double top, Colours colours, const char *label) {
    const double step = (double)SCALE_WIDTH / SCALE_STEPS;
    for (int i = 0; i < SCALE_STEPS; i++)
        fill_box(stream, (double[]){MARGIN_LEFT + i * step, top, step, 10}, colours,
                 (i + 0.5) / SCALE_STEPS);
    for (int tick = 0; tick <= 2; tick++) {
        char text[32];
        snprintf(text, sizeof text, colours.is_mean ? "%.2g" : "%.0f",
                 colours.extreme * (colours.is_mean ? tick - 1 : tick * tick / 4.0));
        svg_text(stream, MARGIN_LEFT + tick * SCALE_WIDTH / 2.0, top + 25,
                 "class=\"scale\" text-anchor=\"middle\"", text);
    }
    svg_text(stream, MARGIN_LEFT + SCALE_WIDTH + 10, top + 10, "", label);
}

static Frame draw_bins(FILE *stream, const Bins *bins, Colours colours, const char *unit,
                       const char *label) {
    const double scale = MAP_SIDE / longest_side(bins);
    const Frame frame = {stream,
                         MARGIN_LEFT,
                         MARGIN_TOP,
                         scale * (bins->x.high - bins->x.low),
                         scale * (bins->y.high - bins->y.low),
                         bins->x,
                         bins->y};
    char labels[2][16];
    for (int axis = 0; axis < 2; axis++)
        snprintf(labels[axis], sizeof *labels, "%c (%s)", 'x' + axis, unit);
    const double bottom = MARGIN_TOP + frame.height + MARGIN_BOTTOM;
    fputs("<figure>", stream);
    svg_begin(stream, MARGIN_LEFT + MAP_SIDE + MARGIN_RIGHT, bottom + SCALE_HEIGHT);
    draw_scale(stream, bottom + 6, colours, label);
    frame_begin(&frame, labels[0], labels[1]);
    for (int row = 0; row < MAP_BINS; row++) {
        for (int column = 0; column < MAP_BINS; column++) {
            const double count = bins->counts[row][column];
            if (count < colours.fewest)
                continue;
            const double box[4] = {frame_x(&frame, bins->x.low + column * bins->side),
                                   frame_y(&frame, bins->y.low + (row + 1) * bins->side),
                                   bins->side * scale, bins->side * scale};
            fill_box(stream, box, colours,
                     colours.is_mean ? 0.5 + bins->sums[row][column] / count / (2 * colours.extreme)
                                     : sqrt(count / colours.extreme));
        }
    }
    return frame;
}

Frame begin_mean_map(FILE *stream, const Bins *bins, double fewest, double extreme,
                     const char *unit, const char *label) {
    return draw_bins(stream, bins, (Colours){true, extreme > 0 ? extreme : 1, fewest}, unit, label);
}

Frame begin_map(FILE *stream, Values x, Values y, Range x_range, Range y_range, double pitch,
                const char *unit) {
    Bins bins;
    bins_begin(&bins, x_range, y_range, 8 + sqrt((double)x.count) / 2, pitch);
    for (size_t i = 0; i < x.count; i++)
        bins_add(&bins, value_at(x, i), value_at(y, i), 0);
    double most = 1;
    for (int row = 0; row < MAP_BINS; row++)
        for (int column = 0; column < MAP_BINS; column++)
            most = fmax(most, bins.counts[row][column]);
    return draw_bins(stream, &bins, (Colours){false, most, 1}, unit, "in a bin");
}
