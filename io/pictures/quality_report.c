#include "io/pictures/quality_report.h"

#include "core/base/words.h"
#include "io/pictures/display.h"
#include "io/pictures/maps.h"
#include "io/pictures/optics_report.h"
#include "io/pictures/particle_report.h"
#include "io/pictures/run_report.h"

#include "kernels/score.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SHOWN_EVENTS = 4, SHOWN_PIXELS = 24 };

/* The verdicts have a table of their own, and an error stands beside its figure. */
static void write_figures(FILE *stream, const FigureList *figures) {
    begin_section(stream, "Figures", "Lengths are in the unit of the hits, and angles in rad.");
    fputs("<table>", stream);
    for (const NamedFigure *figure = figures->list.items;
         figure < figures->list.items + figures->list.count; figure++) {
        if (starts_with(figure->name, "verdict") || isnan(figure->value))
            continue;
        if (has_suffix(figure->name, "_error")) {
            fprintf(stream, " ± %.2g", figure->value);
            continue;
        }
        fputs("\n<tr><th>", stream);
        for (const char *letter = figure->name; *letter; letter++)
            fputc(*letter == '_' ? ' ' : *letter, stream);
        if (strstr(figure->name, "_rate") || strstr(figure->name, "efficiency") ||
            strstr(figure->name, "share"))
            fprintf(stream, "<td>%.1f%%", 100 * figure->value);
        else
            fprintf(stream, "<td>%.5g", figure->value);
    }
    fputs("\n</table>\n", stream);
}

static void draw_dead_cells(const Frame *frame, const Quality *quality) {
    const Map *map = &quality->config->map;
    const double side = frame_x(frame, map->map_cell) - frame_x(frame, 0);
    for (size_t row = 0, cell = 0; row < map->rows[LAYER_LIVE]; row++)
        for (size_t column = 0; column < map->columns; column++, cell++)
            if (quality->run.is_dead[cell] || has_died(map, cell))
                fprintf(frame->stream,
                        "<rect class=\"dead\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" "
                        "fill=\"%s\" opacity=\"0.5\"/>\n",
                        frame_x(frame, map->map_x + (double)column * map->map_cell),
                        frame_y(frame, map->map_y + (double)(row + 1) * map->map_cell), side, side,
                        has_died(map, cell) ? "#777" : "#e4003a");
}

static void write_dead_areas(FILE *stream, const RunQuality *run) {
    for (const DeadArea *area = run->dead_areas; area < run->dead_areas + run->n_dead_areas; area++)
        fprintf(stream, "%s<tr><td>%.4g to %.4g<td>%.4g to %.4g<td>%.1f%%<td>%" PRId64 "\n",
                area > run->dead_areas
                    ? ""
                    : "<table><tr><th>Dead area: x<th>y<th>Of the camera<th>From event\n",
                area->low[0], area->high[0], area->low[1], area->high[1], 100 * area->share,
                area->since);
    fputs(run->n_dead_areas > 0 ? "</table>\n" : "", stream);
}

/* The box of the hits, and of the areas that have lost theirs. */
static Range camera_range(const Quality *quality, size_t axis) {
    const ToyKeys *camera = &quality->camera->toy;
    Range range = axis ? (Range){camera->camera_min_y, camera->camera_max_y}
                       : (Range){camera->camera_min_x, camera->camera_max_x};
    for (size_t i = 0; i < quality->run.n_dead_areas; i++)
        range_widen(&range, quality->run.dead_areas[i].low[axis]),
            range_widen(&range, quality->run.dead_areas[i].high[axis]);
    return range;
}

static void write_camera(FILE *stream, const Quality *quality, const char *unit) {
    const Config *camera = quality->camera;
    const Range x = camera_range(quality, 0);
    const Range y = camera_range(quality, 1);
    const Batch *events = &quality->run.events;
    const Batch *results = &quality->run.results;
    begin_section(stream, "Camera",
                  "Circles are hot pixels, and shaded cells are dead. They are red if the "
                  "configuration does not know of them, and grey if it does.");
    Frame frame = begin_map(stream, FLOATS(events->x, events->count[HITS]),
                            FLOATS(events->y, events->count[HITS]), x, y, quality->pitch, unit);
    draw_dead_cells(&frame, quality);
    for (size_t i = 0; i < camera->n_masked; i++)
        fprintf(stream,
                "<circle class=\"hot\" cx=\"%.1f\" cy=\"%.1f\" r=\"6\" fill=\"none\" "
                "stroke-width=\"2\" stroke=\"%s\"/>\n",
                frame_x(&frame, camera->mask[i].x), frame_y(&frame, camera->mask[i].y),
                i < quality->config->n_masked ? "#777" : "#e4003a");
    end_plot(&frame, "Hits");
    frame = begin_map(stream, FLOATS(results->ring_x, results->count[RINGS]),
                      FLOATS(results->ring_y, results->count[RINGS]), x, y, 0, unit);
    end_plot(&frame, "Centres of rings");
    write_dead_areas(stream, &quality->run);
    for (size_t i = quality->config->n_masked, shown = 0;
         i < camera->n_masked && shown < SHOWN_PIXELS; i++)
        fprintf(stream, "%s<tr><td>%.6g<td>%.6g<td>%.1f%%\n",
                shown++ ? "" : "<table><tr><th>Hot pixel: x<th>y<th>Fires in\n", camera->mask[i].x,
                camera->mask[i].y, 100 * camera->mask[i].rate);
    fputs(camera->n_masked > quality->config->n_masked ? "</table>\n" : "", stream);
}

/* Whole numbers get whole bins. */
static Range range_of_counts(Values values) {
    const Range range = range_padded(range_of(values), 0);
    const double span = round(range.high) - round(range.low) + 1;
    return (Range){round(range.low) - 0.5,
                   round(range.low) - 0.5 + (span < 25 ? span : 50 * ceil(span / 50))};
}

static void write_rings(FILE *stream, const Quality *quality, const char *unit, float *scratch) {
    const Batch *results = &quality->run.results;
    const size_t count = results->count[RINGS];
    begin_section(stream, "Rings",
                  "A peak at an end of the radii means that their range is too narrow.");
    plot_histogram(stream, FLOATS(results->ring_r, count),
                   range_padded(range_of(FLOATS(results->ring_r, count)), 0.05), "radius", unit,
                   "rings");
    for (size_t ring = 0; ring < count; ring++)
        scratch[ring] = (float)results->n_hits[ring];
    plot_histogram(stream, FLOATS(scratch, count), range_of_counts(FLOATS(scratch, count)),
                   "hits of a ring", NULL, "rings");
    plot_histogram(stream, FLOATS(results->score, count),
                   range_padded(range_of(FLOATS(results->score, count)), 0.02), "score", NULL,
                   "rings");
    if (results->parts & PART_PROBABILITY)
        plot_histogram(stream, FLOATS(results->probability, count), (Range){0, 1},
                       "probability of being real", NULL, "rings");
    for (size_t event = 0; event < results->count[EVENTS]; event++)
        scratch[event] = (float)(results->ring_offsets[event + 1] - results->ring_offsets[event]);
    plot_histogram(stream, FLOATS(scratch, results->count[EVENTS]),
                   range_of_counts(FLOATS(scratch, results->count[EVENTS])), "rings of an event",
                   NULL, "events");
}

static void write_estimates(FILE *stream, const Quality *quality) {
    enum { BINS = 20, HITS_A_BIN = 2, FIRST = FINDABLE_HITS };
    begin_section(
        stream, "Ghosts and efficiency",
        "These come from a simulation that is corrected until the finder sees in it what it sees "
        "in "
        "these events. A ring is a <b>ghost</b> there unless 70% of its hits come from one. The "
        "<b>efficiency</b> is that of rings with 15 hits or more, and the <b>findable "
        "efficiency</b>, also plotted, that of those with 7 or more. The simulation lacks kinds of "
        "ring that are never found, so the <b>low</b> figures count each rejected candidate as a "
        "lost ring. The <b>high</b> one is of bright rings, without pairs. The <b>accidental "
        "rate</b> "
        "counts the rings of events mixed hit by hit, beside those of the real events.");
    double all[BINS] = {0};
    double found[BINS] = {0};
    for (size_t i = 0; i < quality->simulated.findable.count; i++) {
        const TrueRing *ring = &quality->simulated.findable.items[i];
        const size_t bin = (size_t)fminf((ring->hits - FIRST) / HITS_A_BIN, BINS - 1);
        all[bin]++;
        found[bin] += ring->is_found;
    }
    const Frame frame =
        begin_plot(stream, (Range){FIRST - 1, FIRST + BINS * HITS_A_BIN}, (Range){0, 104},
                   "hits of the simulated ring", NULL, "efficiency (%)");
    for (int bin = 0; bin < BINS; bin++)
        plot_share(&frame, FIRST + bin * HITS_A_BIN + 0.5, found[bin], all[bin], colour(0));
    end_plot(&frame, "");
}

/* The ghosts that its scores lead one to expect, beside its rings. */
static float doubt_of(const Batch *results, size_t event) {
    float ghosts = 0;
    for (int64_t ring = results->ring_offsets[event]; ring < results->ring_offsets[event + 1];
         ring++)
        ghosts += 1 - probability_of(results->score[ring]);
    return ghosts /
           sqrtf((float)(results->ring_offsets[event + 1] - results->ring_offsets[event]) + 1);
}

static bool write_events(FILE *stream, const Quality *quality, float *doubt, Error *error) {
    const size_t count = quality->run.results.count[EVENTS];
    begin_section(
        stream, "The most doubtful events",
        "Those with the most rings of low score, for their size. Paler rings are more doubtful.");
    for (size_t event = 0; event < count; event++)
        doubt[event] = doubt_of(&quality->run.results, event);
    for (size_t shown = 0; shown < LESSER(SHOWN_EVENTS, count); shown++) {
        size_t worst = 0;
        for (size_t event = 1; event < count; event++)
            worst = doubt[event] > doubt[worst] ? event : worst;
        doubt[worst] = -1;
        const Display display = {quality->name,
                                 quality->config->length_unit,
                                 {&quality->run.events, worst},
                                 {&quality->run.results, worst},
                                 .config = quality->config};
        fputs("<figure style=\"max-width:49%\">", stream);
        if (!write_display(stream, &display, error))
            return false;
        fputs("</figure>\n", stream);
    }
    return true;
}

bool write_quality_report(FILE *stream, const Quality *quality, Error *error) {
    const char *unit = unit_symbol(quality->config->length_unit);
    const size_t *count = quality->run.results.count;
    float *scratch = memory_new(count[EVENTS] + count[RINGS], sizeof *scratch, error);
    if (!scratch)
        return false;
    begin_page(stream, "Ring quality");
    fputs("<p><code>", stream);
    print_escaped(stream, quality->name);
    fputs("</code>, judged without truth.</p>\n", stream);
    write_verdicts(stream, quality);
    write_trends(stream, quality);
    write_camera(stream, quality, unit);
    write_resolution(stream, quality);
    write_figures(stream, &quality->figures);
    write_rings(stream, quality, unit, scratch);
    write_estimates(stream, quality);
    if (quality->run.results.parts & PART_PID)
        write_angles(stream, &quality->run.results, quality->config);
    const bool ok = write_optics(stream, &quality->run.results, quality->config,
                                 camera_range(quality, 0), camera_range(quality, 1), error) &&
                    write_events(stream, quality, scratch, error);
    fputs("</div></html>\n", stream);
    free(scratch);
    return ok;
}
