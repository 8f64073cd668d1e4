#include "app/bench/scaling.h"

#include "io/pictures/svg.h"

enum { WIDTH = 960, PANEL = WIDTH / 2, HEADING = 56, PLOT_HEIGHT = 330, LEGEND_LINE = 20 };

/* A point's rate, in the panel's measure: thousands of events a second, or speed-up. */
static double measure(const Point *point, bool is_speed_up, double rate) {
    return is_speed_up ? rate / point->base->rate : rate / 1000;
}

static void draw_panel(FILE *stream, const Study *study, bool is_speed_up) {
    const Point *end = study->points.items + study->points.count;
    Range cores = {0, 1};
    Range values = {0, 0};
    for (const Point *point = study->points.items; point < end; point++) {
        range_widen(&cores, 1.05 * point->cores);
        range_widen(&values, 1.08 * measure(point, is_speed_up, point->highest_rate));
        range_widen(&values, is_speed_up ? 1.05 * point->cores / point->base->cores : 0);
    }
    const Frame frame = {stream,
                         MARGIN_LEFT + (is_speed_up ? PANEL : 0),
                         HEADING + MARGIN_TOP,
                         PANEL - MARGIN_LEFT - MARGIN_RIGHT,
                         PLOT_HEIGHT,
                         cores,
                         range_padded(values, 0)};
    frame_begin(&frame, "cores", is_speed_up ? "speed-up" : "thousand events per second");
    size_t series = 0;
    for (const Point *point = study->points.items; point < end; point++) {
        const double rate = measure(point, is_speed_up, point->rate);
        const Point *before = point == point->base ? point : point - 1;
        series += point == point->base && point > study->points.items;
        const double x[] = {0, cores.high, before->cores, point->cores};
        const double y[] = {0, rate * cores.high / point->cores,
                            measure(before, is_speed_up, before->rate), rate};
        if (point == point->base && !point->hardware.has_gpu)
            frame_line(&frame, x, y, 2, "#888", true);
        frame_line(&frame, x + 2, y + 2, 2, colour(series), false);
        frame_point(&frame, point->cores, rate,
                    (Range){measure(point, is_speed_up, point->lowest_rate),
                            measure(point, is_speed_up, point->highest_rate)},
                    colour(series));
    }
    frame_end(&frame);
}

void write_scaling_plot(FILE *stream, const Study *study, const char *record) {
    const Point *end = study->points.items + study->points.count;
    double line = HEADING + MARGIN_TOP + PLOT_HEIGHT + MARGIN_BOTTOM + LEGEND_LINE;
    size_t series = 0;
    for (const Point *point = study->points.items; point < end; point++)
        series += point == point->base;
    svg_begin(stream, WIDTH, line + LEGEND_LINE * (double)series);
    fputs("<desc>", stream);
    print_escaped(stream, record);
    fputs("</desc>\n", stream);
    char text[2048];
    snprintf(text, sizeof text, "ennring: %s scaling, %s", study->is_weak ? "weak" : "strong",
             study->is_file_to_file ? "file to file" : "memory to memory");
    svg_text(stream, MARGIN_LEFT, 24, "font-size=\"16\" font-weight=\"bold\"", text);
    snprintf(text, sizeof text,
             "%s. Medians of %d runs; bars span all runs; dashed lines are ideal.",
             study->processor, (int)study->repeats);
    svg_text(stream, MARGIN_LEFT, 46, "", text);
    draw_panel(stream, study, false);
    draw_panel(stream, study, true);
    series = 0;
    for (const Point *point = study->points.items; point < end; point++) {
        if (point != point->base)
            continue;
        char style[32];
        snprintf(style, sizeof style, "fill=\"%s\"", colour(series));
        snprintf(text, sizeof text, "● %s%s%s%s", point->hardware.device,
                 point->is_reference ? "" : "; ", point->is_reference ? "" : point->hardware.driver,
                 point->is_split_each ? "; a sub-device per core" : "");
        svg_text(stream, MARGIN_LEFT, line + LEGEND_LINE * (double)series++, style, text);
    }
    svg_end(stream);
}
