#include "io/pictures/svg.h"

#include "core/base/texts.h"

#include <math.h>
#include <string.h>

void range_widen(Range *range, double value) {
    if (isfinite(value))
        *range = (Range){fmin(range->low, value), fmax(range->high, value)};
}

Range range_padded(Range range, double share) {
    if (!(range.low <= range.high))
        return (Range){0, 1};
    const double pad =
        range.high > range.low ? share * (range.high - range.low) : fmax(1, 1e-3 * fabs(range.low));
    return (Range){range.low - pad, range.high + pad};
}

const char *colour(size_t index) {
    static const char *const COLOURS[N_COLOURS] = {"#0072b2", "#d55e00", "#009e73", "#aa3377",
                                                   "#c99700", "#33a8d8", "#6a3d9a", "#e4003a",
                                                   "#6b8e23", "#8c510a"};
    return COLOURS[index % N_COLOURS];
}

/* A document with a byte that is not UTF-8, or with a control character, is not XML. */
void print_escaped(FILE *stream, const char *text) {
    while (*text) {
        const size_t length = (unsigned char)*text < ' ' && *text != '\n' ? 0 : letter_length(text);
        if (strchr("&<>\"'", *text))
            fprintf(stream, "&#%d;", *text);
        else if (length > 0)
            fwrite(text, 1, length, stream);
        else
            fputc('?', stream);
        text += length > 0 ? length : 1;
    }
}

void svg_begin(FILE *stream, double width, double height) {
    fprintf(stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
            "viewBox=\"0 0 %.0f %.0f\" font-family=\"sans-serif\" font-size=\"13\" "
            "style=\"max-width:100%%;height:auto\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            width, height, width, height);
}

void svg_end(FILE *stream) {
    fputs("</svg>\n", stream);
}

void svg_text(FILE *stream, double x, double y, const char *style, const char *text) {
    fprintf(stream, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, style);
    print_escaped(stream, text);
    fputs("</text>\n", stream);
}

double frame_x(const Frame *frame, double x) {
    return frame->left + frame->width * (x - frame->x.low) / (frame->x.high - frame->x.low);
}

double frame_y(const Frame *frame, double y) {
    return frame->top + frame->height * (frame->y.high - y) / (frame->y.high - frame->y.low);
}

static void draw_tick(const Frame *frame, double value, bool is_x) {
    char label[32];
    snprintf(label, sizeof label, "%.8g", value + 0.0);
    const double x = is_x ? frame_x(frame, value) : frame->left;
    const double y = is_x ? frame->top + frame->height : frame_y(frame, value);
    fprintf(frame->stream, "<path d=\"M%.1f %.1f%c%.1f\" stroke=\"#e8e8e8\"/>\n", x, y,
            is_x ? 'v' : 'h', is_x ? -frame->height : frame->width);
    svg_text(frame->stream, is_x ? x : x - 6, is_x ? y + 17 : y + 4,
             is_x ? "text-anchor=\"middle\"" : "text-anchor=\"end\"", label);
}

/* At steps of 1, 2 or 5 times a power of ten. */
static void draw_ticks(const Frame *frame, bool is_x) {
    const Range range = is_x ? frame->x : frame->y;
    const double rough =
        (range.high - range.low) / fmax(is_x ? frame->width / 55 : frame->height / 35, 2);
    const double power = pow(10, floor(log10(rough)));
    const double step = power * (rough > 5 * power   ? 10
                                 : rough > 2 * power ? 5
                                 : rough > power     ? 2
                                                     : 1);
    const double first = ceil(range.low / step);
    for (int i = 0; i < 100 && (first + i) * step <= range.high + 1e-9 * step; i++)
        draw_tick(frame, (first + i) * step, is_x);
}

/* An inner <svg> clips without needing an id, which would have to be unique in a report. */
void frame_begin(const Frame *frame, const char *x_label, const char *y_label) {
    FILE *stream = frame->stream;
    draw_ticks(frame, true);
    draw_ticks(frame, false);
    svg_text(stream, frame->left + frame->width / 2, frame->top + frame->height + 37,
             "text-anchor=\"middle\"", x_label);
    svg_text(stream, -frame->top - frame->height / 2, frame->left - 52,
             "text-anchor=\"middle\" transform=\"rotate(-90)\"", y_label);
    fprintf(stream,
            "<svg x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" viewBox=\"%.1f %.1f %.1f "
            "%.1f\">\n",
            frame->left, frame->top, frame->width, frame->height, frame->left, frame->top,
            frame->width, frame->height);
}

void frame_end(const Frame *frame) {
    fprintf(frame->stream,
            "</svg>\n<path d=\"M%.1f %.1fh%.1fv%.1fH%.1fz\" fill=\"none\" stroke=\"#444\"/>\n",
            frame->left, frame->top, frame->width, frame->height, frame->left);
}

void frame_line(const Frame *frame, const double *x, const double *y, size_t count,
                const char *stroke, bool is_dashed) {
    fprintf(frame->stream, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"1.6\"%s points=\"",
            stroke, is_dashed ? " stroke-dasharray=\"5 4\"" : "");
    for (size_t i = 0; i < count; i++)
        if (isfinite(x[i]) && isfinite(y[i]))
            fprintf(frame->stream, "%.1f,%.1f ", frame_x(frame, x[i]), frame_y(frame, y[i]));
    fputs("\"/>\n", frame->stream);
}

void frame_point(const Frame *frame, double x, double y, Range bar, const char *fill) {
    if (!isfinite(x) || !isfinite(y))
        return;
    fprintf(frame->stream,
            "<path d=\"M%.1f %.1fV%.1f\" stroke=\"%s\"/><circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" "
            "fill=\"%s\"/>\n",
            frame_x(frame, x), frame_y(frame, bar.low), frame_y(frame, bar.high), fill,
            frame_x(frame, x), frame_y(frame, y), fill);
}
