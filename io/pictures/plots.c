#include "io/pictures/plots.h"

enum { PLOT_WIDTH = 430, PLOT_HEIGHT = 290, HISTOGRAM_BINS = 50 };

double value_at(Values values, size_t index) {
    return *(const float *)(values.first + index * values.stride);
}

Range range_of(Values values) {
    Range range = NO_RANGE;
    for (size_t i = 0; i < values.count; i++)
        range_widen(&range, value_at(values, i));
    return range;
}

int bin_of(double value, Range range, int n_bins) {
    const double place = (value - range.low) / (range.high - range.low) * n_bins;
    return place >= 0 && place <= n_bins ? (int)fmin(place, n_bins - 1) : -1;
}

Frame begin_plot(FILE *stream, Range x, Range y, const char *x_label, const char *unit,
                 const char *y_label) {
    const Frame frame = {stream,
                         MARGIN_LEFT,
                         MARGIN_TOP,
                         PLOT_WIDTH - MARGIN_LEFT - MARGIN_RIGHT,
                         PLOT_HEIGHT - MARGIN_TOP - MARGIN_BOTTOM,
                         x,
                         y};
    char label[96];
    snprintf(label, sizeof label, "%s%s%s%s", x_label, unit ? " (" : "", unit ? unit : "",
             unit ? ")" : "");
    fputs("<figure>", stream);
    svg_begin(stream, PLOT_WIDTH, PLOT_HEIGHT);
    frame_begin(&frame, label, y_label);
    return frame;
}

void end_plot(const Frame *frame, const char *caption) {
    frame_end(frame);
    svg_end(frame->stream);
    fprintf(frame->stream, "<figcaption>%s</figcaption></figure>\n", caption);
}

void plot_histogram(FILE *stream, Values values, Range range, const char *label, const char *unit,
                    const char *things) {
    double n = 0;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < values.count; i++) {
        const double value = value_at(values, i);
        if (isfinite(value))
            n++, sum += value, squares += value * value;
    }
    if (n == 0) {
        fprintf(stream, "<p>No values for the %s.</p>\n", label);
        return;
    }
    if (range.low == range.high)
        range = range_padded((Range){-sqrt(squares / n), sqrt(squares / n)}, 1.5);
    double counts[HISTOGRAM_BINS] = {0};
    double tallest = 1;
    for (size_t i = 0; i < values.count; i++) {
        const int bin = bin_of(value_at(values, i), range, HISTOGRAM_BINS);
        if (bin >= 0)
            tallest = fmax(tallest, ++counts[bin]);
    }
    double x[2 * HISTOGRAM_BINS];
    double y[2 * HISTOGRAM_BINS];
    for (int i = 0; i < 2 * HISTOGRAM_BINS; i++) {
        const int edge = (i + 1) / 2;
        x[i] = range.low + edge * (range.high - range.low) / HISTOGRAM_BINS;
        y[i] = counts[i / 2];
    }
    const Frame frame = begin_plot(stream, range, (Range){0, 1.08 * tallest}, label, unit, things);
    frame_line(&frame, x, y, LENGTH_OF(x), colour(0), false);
    char caption[128];
    snprintf(caption, sizeof caption, "%.0f %s, mean %.3g, standard deviation %.3g", n, things,
             sum / n, sqrt(fmax(squares / n - sum * sum / n / n, 0)));
    end_plot(&frame, caption);
}

void begin_section(FILE *stream, const char *title, const char *text) {
    fprintf(stream, "</div>\n<h2>%s</h2>\n<p>%s</p>\n<div>\n", title, text);
}

void begin_page(FILE *stream, const char *title) {
    fprintf(stream,
            "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>%s</title>\n"
            "<style>body{font:15px/1.45 sans-serif;max-width:1330px;margin:2em auto;padding:0 1em}"
            "div{display:flex;flex-wrap:wrap;gap:8px;align-items:start}figure{margin:0}"
            "figcaption{text-align:center;color:#555;font-size:13px}table{border-collapse:collapse}"
            "td,th{padding:0 12px;text-align:left;border-bottom:1px solid #ddd}"
            "code{overflow-wrap:anywhere}.findable{color:%s}.reference{color:%s}</style>\n"
            "<h1>%s</h1>\n",
            title, colour(0), colour(1), title);
}

void plot_share(const Frame *frame, double x, double part, double whole, const char *fill) {
    const double share = part / whole;
    const double middle = 100 * (part + 0.5) / (whole + 1);
    const double error = 100 * sqrt(whole * share * (1 - share) + 0.25) / (whole + 1);
    frame_point(frame, x, 100 * share, (Range){middle - error, middle + error}, fill);
}
