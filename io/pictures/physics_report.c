#include "io/pictures/physics_report.h"

#include "io/pictures/svg.h"

#include <math.h>

enum { PLOT_WIDTH = 430, PLOT_HEIGHT = 290, EFFICIENCY_BINS = 24, HISTOGRAM_BINS = 50, CUTS = 13 };

typedef enum { FIGURE_SHARE, FIGURE_LENGTH, FIGURE_PLAIN } FigureKind;

static void print_figure(FILE *stream, const char *title, double value, FigureKind kind, Unit unit,
                         RowStyle style) {
    fprintf(stream, "%s%-*s%s", style.before, style.width, title, style.between);
    if (isnan(value))
        fputs("not known", stream);
    else if (kind == FIGURE_SHARE)
        fprintf(stream, "%.2f%%", 100 * value);
    else
        fprintf(stream, "%.4g%s%s", value, kind == FIGURE_LENGTH ? " " : "",
                kind == FIGURE_LENGTH ? unit_symbol(unit) : "");
    fputs(style.after, stream);
}

#define PRINT_FIGURE(name, title, kind)                                                            \
    print_figure(stream, title, figures->name, kind, unit, style);

void print_figure_rows(FILE *stream, const Figures *figures, Unit unit, RowStyle style) {
    FIGURES(PRINT_FIGURE)
}

/* One float field of an array of structs. */
typedef struct {
    const char *first;
    size_t stride, count;
} Values;

#define FIELD_OF(array, type, field)                                                               \
    ((Values){(array).count ? (const char *)(array).items + offsetof(type, field) : NULL,          \
              sizeof(type), (array).count})
#define TRUE_FIELD(field) FIELD_OF(evaluation->findable, TrueRing, field)

static double value_at(Values values, size_t index) {
    return *(const float *)(values.first + index * values.stride);
}

static Range range_of(Values values) {
    Range range = NO_RANGE;
    for (size_t i = 0; i < values.count; i++)
        range_widen(&range, value_at(values, i));
    return range;
}

/* Outside the range, or for NaN, -1. */
static int bin_of(double value, Range range, int n_bins) {
    const double place = (value - range.low) / (range.high - range.low) * n_bins;
    return place >= 0 && place <= n_bins ? (int)fmin(place, n_bins - 1) : -1;
}

static Frame begin_plot(FILE *stream, Range x, Range y, const char *x_label, const char *unit,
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

static void end_plot(const Frame *frame, const char *caption) {
    frame_end(frame);
    svg_end(frame->stream);
    fprintf(frame->stream, "<figcaption>%s</figcaption></figure>\n", caption);
}

/* Error bars are Wilson's intervals of one sigma. Without a unit, the values are counts. */
static void plot_efficiency(FILE *stream, const Evaluation *evaluation, Values values,
                            const char *label, const char *unit) {
    Range range = range_padded(range_of(values), unit ? 0.01 : 0);
    if (!unit) {
        const double low = round(range.low) - 0.5;
        range = (Range){low, low + EFFICIENCY_BINS * ceil((range.high - low) / EFFICIENCY_BINS)};
    }
    double all[EFFICIENCY_BINS][2] = {{0}};
    double found[EFFICIENCY_BINS][2] = {{0}};
    for (size_t i = 0; i < values.count; i++) {
        const TrueRing *ring = &evaluation->findable.items[i];
        const int bin = bin_of(value_at(values, i), range, EFFICIENCY_BINS);
        for (int kind = 0; bin >= 0 && kind <= ring->is_reference; kind++) {
            all[bin][kind]++;
            found[bin][kind] += ring->is_found;
        }
    }
    const Frame frame = begin_plot(stream, range, (Range){0, 104}, label, unit, "efficiency (%)");
    for (int bin = 0; bin < EFFICIENCY_BINS; bin++) {
        for (size_t kind = 0; kind < 2; kind++) {
            const double n = all[bin][kind];
            const double share = found[bin][kind] / n;
            const double middle = 100 * (found[bin][kind] + 0.5) / (n + 1);
            const double error = 100 * sqrt(n * share * (1 - share) + 0.25) / (n + 1);
            frame_point(&frame,
                        range.low + (bin + 0.5) * (range.high - range.low) / EFFICIENCY_BINS,
                        100 * share, (Range){middle - error, middle + error}, colour(kind));
        }
    }
    end_plot(&frame, "");
}

/* An empty range stands for four times the RMS to each side. */
static void plot_histogram(FILE *stream, Values values, Range range, const char *label,
                           const char *unit) {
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
    const Frame frame = begin_plot(stream, range, (Range){0, 1.08 * tallest}, label, unit, "rings");
    frame_line(&frame, x, y, LENGTH_OF(x), colour(0), false);
    char caption[128];
    snprintf(caption, sizeof caption, "%.0f rings, mean %.3g, standard deviation %.3g", n, sum / n,
             sqrt(fmax(squares / n - sum * sum / n / n, 0)));
    end_plot(&frame, caption);
}

static void plot_cuts(FILE *stream, const Evaluation *evaluation) {
    const Range scores = range_of(FIELD_OF(evaluation->found, FoundRing, score));
    double cuts[CUTS];
    double ghosts[CUTS];
    double efficiency[2][CUTS];
    if (evaluation->has_unknown_hits || evaluation->found.count == 0) {
        fputs(
            "<p>Ghosts cannot be told here: there are no rings, or some hits have no truth.</p>\n",
            stream);
        return;
    }
    Range range = {0, 0};
    for (int i = 0; i < CUTS; i++) {
        cuts[i] = floor(scores.low) + 2 * i;
        const Figures figures = evaluation_figures(evaluation, cuts[i]);
        ghosts[i] = 100 * figures.ghost_rate;
        efficiency[0][i] = 100 * figures.findable_efficiency;
        efficiency[1][i] = 100 * figures.reference_efficiency;
        range_widen(&range, ghosts[i]);
    }
    const Frame frame = begin_plot(stream, range_padded(range, 0.04), (Range){0, 104}, "ghost rate",
                                   "%", "efficiency (%)");
    for (size_t kind = 0; kind < 2; kind++) {
        const double *y = efficiency[kind];
        frame_line(&frame, ghosts, y, CUTS, colour(kind), false);
        for (int i = 0; i < CUTS; i++)
            frame_point(&frame, ghosts[i], y[i], (Range){y[i], y[i]}, colour(kind));
    }
    end_plot(&frame, "");
    fputs("<table><tr><th>Score at least<th>Reference (%)<th>Findable (%)<th>Ghosts (%)\n", stream);
    for (int i = 0; i < CUTS; i++)
        fprintf(stream, "<tr><td>%g<td>%.2f<td>%.2f<td>%.2f\n", cuts[i], efficiency[1][i],
                efficiency[0][i], ghosts[i]);
    fputs("</table>\n", stream);
}

static void begin_section(FILE *stream, const char *title, const char *text) {
    fprintf(stream, "</div>\n<h2>%s</h2>\n<p>%s</p>\n<div>\n", title, text);
}

static void write_head(FILE *stream, const Evaluation *evaluation, const char *sample_name,
                       const char *results_name) {
    fprintf(stream,
            "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>Ring finder "
            "evaluation</title>\n"
            "<style>body{font:15px/1.45 sans-serif;max-width:1330px;margin:2em auto;padding:0 1em}"
            "div{display:flex;flex-wrap:wrap;gap:8px;align-items:start}figure{margin:0}"
            "figcaption{text-align:center;color:#555;font-size:13px}table{border-collapse:collapse}"
            "td,th{padding:0 12px;text-align:left;border-bottom:1px solid "
            "#ddd}code{overflow-wrap:anywhere}"
            ".findable{color:%s}.reference{color:%s}</style>\n<h1>Ring finder "
            "evaluation</h1>\n<p><code>",
            colour(0), colour(1));
    print_escaped(stream, results_name);
    fprintf(stream, "</code> against the truth of %zu events of <code>", evaluation->n_events);
    print_escaped(stream, sample_name);
    fputs("</code>.</p>\n", stream);
}

void write_physics_report(FILE *stream, const Evaluation *evaluation, Unit unit,
                          const char *sample_name, const char *results_name) {
    const Figures figures = evaluation_figures(evaluation, -INFINITY);
    const char *length = unit_symbol(unit);
    const Range own = {0, 0};
    const Range pulls = {-5, 5};
    write_head(stream, evaluation, sample_name, results_name);
    fputs("<div><table>\n", stream);
    print_figure_rows(stream, &figures, unit, (RowStyle){"<tr><th>", "<td>", "\n", 0});
    fputs("</table>\n", stream);

    char text[400];
    snprintf(
        text, sizeof text,
        "<b class=\"findable\">Findable</b> rings have 7 hits or more and a radius above %g %s. "
        "<b class=\"reference\">Reference</b> rings are also primary, with 15 or more. One is "
        "found if "
        "a ring holds half of its hits, and they are 70%% of that ring's.",
        evaluation->min_radius, length);
    begin_section(stream, "Efficiency", text);
    plot_efficiency(stream, evaluation, TRUE_FIELD(hits), "hits on the ring", NULL);
    plot_efficiency(stream, evaluation, TRUE_FIELD(r), "true radius", length);
    plot_efficiency(stream, evaluation, TRUE_FIELD(x), "true x", length);
    plot_efficiency(stream, evaluation, TRUE_FIELD(y), "true y", length);

    begin_section(stream, "Residuals", "Found minus true, for the findable rings that were found.");
    plot_histogram(stream, TRUE_FIELD(dx), own, "x residual", length);
    plot_histogram(stream, TRUE_FIELD(dy), own, "y residual", length);
    plot_histogram(stream, TRUE_FIELD(dr), own, "radius residual", length);

    begin_section(
        stream, "Pulls and χ² probability",
        "From the GSL circle fit. If hit_sigma describes the hits, pulls have mean 0 and width "
        "1, and the probability is flat.");
    plot_histogram(stream, TRUE_FIELD(pull_x), pulls, "x pull", NULL);
    plot_histogram(stream, TRUE_FIELD(pull_y), pulls, "y pull", NULL);
    plot_histogram(stream, TRUE_FIELD(pull_r), pulls, "radius pull", NULL);
    plot_histogram(stream, FIELD_OF(evaluation->found, FoundRing, prob), (Range){0, 1},
                   "χ² probability", NULL);

    begin_section(stream, "Efficiency against ghosts", "As a cut on the ring score moves.");
    plot_cuts(stream, evaluation);
    fputs("</div></html>\n", stream);
}
