#include "io/pictures/optics_report.h"

#include "core/base/memory.h"
#include "core/model/warp.h"
#include "io/pictures/maps.h"

#include <stdlib.h>

enum { DRAWN_BINS = 40, FEWEST_IN_BIN = 4 };

/* Rings from this share of the usual radius on are the fast particles'. */
#define FAST_SIZE 0.9

typedef struct {
    FILE *stream;
    const Batch *results;
    const Config *config;
    const char *unit;
    Range x, y;
    Bins bins[2]; /* without the maps, and with them */
} Report;

static void begin_bins(Report *report, double count) {
    for (size_t i = 0; i < LENGTH_OF(report->bins); i++)
        bins_begin(&report->bins[i], report->x, report->y, count, 0);
}

static double bins_for(size_t count) {
    return 4 + sqrt((double)count) / 8;
}

static void plot_bins(const Report *report, const Bins *bins, double fewest, double extreme,
                      bool is_length, const char *owner, const char *what, const char *when) {
    char caption[160];
    snprintf(caption, sizeof caption, "%s: %s%s", owner, what, when);
    const Frame frame = begin_mean_map(report->stream, bins, fewest, extreme, report->unit,
                                       is_length ? report->unit : "%");
    end_plot(&frame, caption);
}

/* Both have the same scale. */
static void plot_residuals(const Report *report, bool has_maps, bool is_length, const char *owner,
                           const char *what) {
    const double extreme = bins_extreme(report->bins, 2 * FEWEST_IN_BIN);
    for (int i = 0; i <= has_maps; i++)
        plot_bins(report, &report->bins[i], FEWEST_IN_BIN, extreme, is_length, owner, what,
                  !has_maps ? ""
                  : i       ? ", after"
                            : ", before");
}

static const char *const OPTIC_NAMES[N_OPTICS] = {"shift in x", "shift in y", "scale", "stretch 1",
                                                  "stretch 2",  "photons",    "width"};

/* The warp is shown by the shapes that it expects. */
static double value_of_map(const Report *report, const Chart *chart, Optic map, Point place) {
    if (chart == config_warp(report->config)) {
        const Shape shape = warp_shape(chart, (Disc){place, report->config->finder.nominal_radius});
        return map == OPTIC_SCALE       ? shape.scale - 1
               : map == OPTIC_STRETCH_1 ? shape.stretch_1
                                        : shape.stretch_2;
    }
    double values[N_OPTICS];
    chart_values(chart, place, values);
    return !chart_knows(chart, place)                    ? NAN
           : map == OPTIC_SCALE || map >= N_SHAPE_OPTICS ? expm1(values[map])
                                                         : values[map];
}

/* It is drawn where there are some of `places`. */
static void plot_map(Report *report, const Chart *chart, Optic map, const char *owner,
                     const float *x, const float *y, size_t count) {
    begin_bins(report, fmin(2 * bins_for(count), DRAWN_BINS));
    for (size_t i = 0; i < count; i += 1 + count / 20000)
        bins_add(report->bins, x[i], y[i],
                 (map < N_SHIFTS ? 1 : 100) *
                     value_of_map(report, chart, map, (Point){x[i], y[i]}));
    plot_bins(report, report->bins, 1, bins_extreme(report->bins, 1), map < N_SHIFTS, owner,
              OPTIC_NAMES[map], "");
}

static void write_warp(Report *report) {
    const Batch *results = report->results;
    const Chart *warp = config_warp(report->config);
    const bool has_warp = warp->n_patches > 0 && (results->parts & PART_CORRECTED);
    const float *corrected = has_warp ? results->corrected_r : results->ring_r;
    const double usual = config_class(report->config, 0).nominal_radius;
    for (Optic map = OPTIC_SCALE; has_warp && map < N_SHAPE_OPTICS; map++)
        plot_map(report, warp, map, "The warp", results->ring_x, results->ring_y,
                 results->count[RINGS]);
    begin_bins(report, bins_for(results->count[RINGS]));
    for (size_t ring = 0; ring < results->count[RINGS]; ring++) {
        if (corrected[ring] < FAST_SIZE * usual ||
            ((results->parts & PART_CLASS) && results->ring_class[ring] > 0))
            continue;
        for (size_t i = 0; i < 2; i++)
            bins_add(&report->bins[i], results->ring_x[ring], results->ring_y[ring],
                     100 * ((i ? corrected : results->ring_r)[ring] / usual - 1));
    }
    plot_residuals(report, has_warp, false, "Large rings", "radius over the usual");
}

/* Of a track's ring from what its likeliest species gives, without the maps and with them. The
 * centre is known only of the ring that the track has matched. */
static void find_residuals(const Report *report, size_t index, const Radiator *radiator,
                           size_t event, size_t track, Optic map, double residuals[2]) {
    const Batch *results = report->results;
    const size_t species = species_of(results->best[track]);
    residuals[0] = residuals[1] = NAN;
    if (species == N_SPECIES)
        return;
    const Outline outline =
        outline_of_track(radiator, config_optics(report->config, index), results, track);
    const double r = cone_of(radiator, ALL_SPECIES[species].mass, results->momentum[track]).r;
    if (map == OPTIC_SCALE) {
        const double angle = batch_floats(results, radiator_column(COLUMN_angle_0, index))[track];
        const double ratio =
            r > cone_of(radiator, 0, 1).r / 2 ? radiator->focal_length * tan(angle) / r : NAN;
        residuals[0] = 100 * (ratio * outline.shape.scale - 1), residuals[1] = 100 * (ratio - 1);
        return;
    }
    const int64_t ring = results->ring_offsets[event] + results->matched_ring[track];
    if (results->matched_ring[track] < 0 || ring >= results->ring_offsets[event + 1] ||
        fabs(results->ring_r[ring] - outline.shape.scale * r) > r / 4)
        return;
    const double centre = (map == OPTIC_SHIFT_X ? results->ring_x : results->ring_y)[ring];
    residuals[0] = centre - (map == OPTIC_SHIFT_X ? results->track_x : results->track_y)[track];
    residuals[1] = centre - (map == OPTIC_SHIFT_X ? outline.centre.x : outline.centre.y);
}

static void write_radiator(Report *report, size_t index) {
    static const char *const RESIDUALS[] = {"centre less track, in x", "centre less track, in y",
                                            "radius over the expected"};
    const Batch *results = report->results;
    const Radiator radiator = config_radiator(report->config, index, report->config->length_unit);
    const Chart *chart = config_optics(report->config, index);
    for (Optic map = 0; chart->n_patches > 0 && map < N_OPTICS; map++)
        plot_map(report, chart, map, radiator.name, results->track_x, results->track_y,
                 results->count[TRACKS]);
    for (Optic map = 0; map <= OPTIC_SCALE; map++) {
        begin_bins(report, bins_for(results->count[TRACKS]));
        for (size_t event = 0, track = 0; track < results->count[TRACKS]; track++) {
            while (results->track_offsets[event + 1] <= (int64_t)track)
                event++;
            double residuals[2];
            find_residuals(report, index, &radiator, event, track, map, residuals);
            for (size_t i = 0; i < 2; i++)
                bins_add(&report->bins[i], results->track_x[track], results->track_y[track],
                         residuals[i]);
        }
        plot_residuals(report, chart->n_patches > 0 || (results->parts & PART_TRACK_SHAPES),
                       map < N_SHIFTS, radiator.name, RESIDUALS[map]);
    }
}

bool write_optics(FILE *stream, const Batch *results, const Config *config, Range x, Range y,
                  Error *error) {
    Report *report = memory_new(1, sizeof *report, error);
    if (!report)
        return false;
    *report = (Report){stream, results, config, unit_symbol(config->length_unit), x, .y = y};
    begin_section(
        stream, "Optics",
        "The configuration's maps, if it has any, and the rings' mean residuals across the "
        "camera before and after them. A pattern that remains is one that <code>tune</code> has "
        "not learned.");
    write_warp(report);
    for (size_t i = 0; i < config->n_radiators; i++)
        if (results->parts & COLUMNS[radiator_column(COLUMN_angle_0, i)].part)
            write_radiator(report, i);
    free(report);
    return true;
}
