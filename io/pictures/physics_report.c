#include "io/pictures/physics_report.h"

#include "io/pictures/maps.h"
#include "io/pictures/particle_report.h"

#include <stdlib.h>

#include <math.h>

enum { EFFICIENCY_BINS = 24, CUTS = 13 };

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

#define TRUE_FIELD(field) FIELD_OF(evaluation->findable, TrueRing, field)

/*  Without a unit, the values are counts. */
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
            plot_share(&frame, range.low + (bin + 0.5) * (range.high - range.low) / EFFICIENCY_BINS,
                       found[bin][kind], all[bin][kind], colour(kind));
        }
    }
    end_plot(&frame, "");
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

static void write_head(FILE *stream, const Evaluation *evaluation, const char *sample_name,
                       const char *results_name) {

    begin_page(stream, "Ring finder evaluation");
    fputs("<p><code>", stream);
    print_escaped(stream, results_name);
    fprintf(stream, "</code> against the truth of %zu events of <code>", evaluation->n_events);
    print_escaped(stream, sample_name);
    fputs("</code>.</p>\n", stream);
}

/* The maps have one frame, so that they can be held against each other. */
static bool plot_failures(FILE *stream, const Evaluation *evaluation, const char *unit,
                          Error *error) {
    const size_t room = evaluation->findable.count + evaluation->found.count;
    float *x = memory_new(2 * room, sizeof *x, error);
    if (!x)
        return false;
    float *y = x + room;
    const Range x_range = range_padded(range_of(TRUE_FIELD(x)), 0.03);
    const Range y_range = range_padded(range_of(TRUE_FIELD(y)), 0.03);
    static const char *const KINDS[] = {"findable rings", "of them missed", "ghosts"};
    for (size_t kind = 0; kind < LENGTH_OF(KINDS) - evaluation->has_unknown_hits; kind++) {
        size_t count = 0;
        for (size_t i = 0; kind < 2 && i < evaluation->findable.count; i++)
            if (kind == 0 || !evaluation->findable.items[i].is_found)
                x[count] = evaluation->findable.items[i].x,
                y[count++] = evaluation->findable.items[i].y;
        for (size_t i = 0; kind == 2 && i < evaluation->found.count; i++)
            if (evaluation->found.items[i].verdict == RING_GHOST)
                x[count] = evaluation->found.items[i].x, y[count++] = evaluation->found.items[i].y;
        const Frame frame =
            begin_map(stream, FLOATS(x, count), FLOATS(y, count), x_range, y_range, 0, unit);
        char caption[64];
        snprintf(caption, sizeof caption, "%zu %s", count, KINDS[kind]);
        end_plot(&frame, caption);
    }
    free(x);
    return true;
}

static bool write_rings(FILE *stream, const Evaluation *evaluation, Error *error) {
    const Unit unit = evaluation->unit;
    const Figures figures = evaluation_figures(evaluation, -INFINITY);
    const char *length = unit_symbol(unit);
    const Range own = {0, 0};
    const Range pulls = {-5, 5};
    fputs("<table>\n", stream);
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
    plot_histogram(stream, TRUE_FIELD(dx), own, "x residual", length, "rings");
    plot_histogram(stream, TRUE_FIELD(dy), own, "y residual", length, "rings");
    plot_histogram(stream, TRUE_FIELD(dr), own, "radius residual", length, "rings");

    begin_section(
        stream, "Pulls and χ² probability",
        "From the GSL circle fit. If hit_sigma describes the hits, pulls have mean 0 and width "
        "1, and the probability is flat.");
    plot_histogram(stream, TRUE_FIELD(pull_x), pulls, "x pull", NULL, "rings");
    plot_histogram(stream, TRUE_FIELD(pull_y), pulls, "y pull", NULL, "rings");
    plot_histogram(stream, TRUE_FIELD(pull_r), pulls, "radius pull", NULL, "rings");
    plot_histogram(stream, FIELD_OF(evaluation->found, FoundRing, prob), (Range){0, 1},
                   "χ² probability", NULL, "rings");

    begin_section(stream, "Efficiency against ghosts", "As a cut on the ring score moves.");
    plot_cuts(stream, evaluation);
    begin_section(stream, "Over the camera",
                  "The centres of rings; darker is more, on each map's own scale.");
    return plot_failures(stream, evaluation, length, error);
}

bool write_physics_report(FILE *stream, const Evaluation *evaluation, Error *error) {
    write_head(stream, evaluation, evaluation->names.items[0], evaluation->names.items[1]);
    fputs("<div>", stream);
    const bool ok = evaluation->lacks_true_rings || write_rings(stream, evaluation, error);
    if (evaluation->tracks.count > 0)
        write_identification(stream, &evaluation->tracks);
    fputs("</div></html>\n", stream);
    return ok;
}
