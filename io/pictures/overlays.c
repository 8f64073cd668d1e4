#include "io/pictures/overlays.h"

#include <inttypes.h>

static double scale_of(const Frame *frame) {
    return frame->width / (frame->x.high - frame->x.low);
}

void place_ring(const Frame *frame, Disc disc, Shape shape) {
    const Point centre = {frame_x(frame, disc.centre.x), frame_y(frame, disc.centre.y)};
    fprintf(frame->stream, "cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"", centre.x, centre.y,
            disc.r * scale_of(frame));
    if (shape.stretch_1 == 0 && shape.stretch_2 == 0)
        return;
    /* A picture's y runs downward. */
    const Stretch stretch = stretch_of((Shape){1, shape.stretch_1, -shape.stretch_2});
    const Point moved = stretched(stretch, centre);
    fprintf(frame->stream, " transform=\"matrix(%.5f %.5f %.5f %.5f %.2f %.2f)\"", stretch.xx,
            stretch.xy, stretch.xy, stretch.yy, centre.x - moved.x, centre.y - moved.y);
}

static bool is_live(const Map *map, double x, double y) {
    const double column = floor((x - map->map_x) / map->map_cell);
    const double row = floor((y - map->map_y) / map->map_cell);
    return column >= 0 && column < (double)map->columns && row >= 0 &&
           row < (double)map->rows[LAYER_LIVE] &&
           map->cells[LAYER_LIVE][(size_t)row * map->columns + (size_t)column] > '0';
}

/* The finder, too, goes without a map that is another camera's. */
static bool has_map(const Display *display) {
    if (!display->config || display->config->map.rows[LAYER_LIVE] == 0)
        return false;
    const ENNInput hits = batch_event_hits(display->sample.batch, display->sample.event);
    uint32_t n_dead = 0;
    for (size_t hit = 0; hit < hits.n_hits; hit++)
        n_dead += !is_live(&display->config->map, hits.x[hit], hits.y[hit]);
    return fits_map(n_dead, (uint32_t)hits.n_hits);
}

static void draw_box(const Frame *frame, double x, double y, double width, double height,
                     const char *style) {
    if (x < frame->x.high && x + width > frame->x.low && y < frame->y.high &&
        y + height > frame->y.low)
        fprintf(frame->stream, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" %s/>\n",
                frame_x(frame, x), frame_y(frame, y + height), width * scale_of(frame) + 0.3,
                height * scale_of(frame) + 0.3, style);
}

void draw_camera(const Frame *frame, const Display *display) {
    const Config *config = display->config;
    if (has_map(display)) {
        const Map *map = &config->map;
        draw_box(frame, frame->x.low, frame->y.low, frame->x.high - frame->x.low,
                 frame->y.high - frame->y.low, "class=\"dead\" fill=\"#ececec\"");
        for (size_t row = 0; row < map->rows[LAYER_LIVE]; row++) {
            const char *cells = map->cells[LAYER_LIVE] + row * map->columns;
            for (size_t first = 0, end = 0; first < map->columns; first = ++end) {
                while (end < map->columns && cells[end] > '0' &&
                       !has_died(map, row * map->columns + end))
                    end++;
                if (end > first)
                    draw_box(frame, map->map_x + (double)first * map->map_cell,
                             map->map_y + (double)row * map->map_cell,
                             (double)(end - first) * map->map_cell, map->map_cell,
                             "fill=\"white\" shape-rendering=\"crispEdges\"");
            }
        }
    }
    for (size_t i = 0; config && i < config->n_masked; i++) {
        const double half = fmax(config->finder.mask_radius, 3.5 / scale_of(frame));
        draw_box(frame, config->mask[i].x - half, config->mask[i].y - half, 2 * half, 2 * half,
                 "class=\"masked\" fill=\"#ffd9de\" stroke=\"#e4003a\" stroke-width=\"0.7\"");
    }
}

void draw_ellipses(const Frame *frame, EventAt result, const uint8_t *hues) {
    const Batch *rings = result.batch;
    if (!rings || !(rings->parts & PART_ELLIPSE))
        return;
    const int64_t *offsets = rings->ring_offsets + result.event;
    for (int64_t i = offsets[0]; i < offsets[1]; i++)
        if (isfinite(rings->ellipse_x[i] + rings->ellipse_y[i] + rings->ellipse_a[i] +
                     rings->ellipse_b[i] + rings->ellipse_phi[i]))
            fprintf(frame->stream,
                    "<ellipse rx=\"%.1f\" ry=\"%.1f\" transform=\"translate(%.1f %.1f) "
                    "rotate(%.1f)\" fill=\"none\" stroke=\"%s\" stroke-dasharray=\"1.5 2\"/>\n",
                    rings->ellipse_a[i] * scale_of(frame), rings->ellipse_b[i] * scale_of(frame),
                    frame_x(frame, rings->ellipse_x[i]), frame_y(frame, rings->ellipse_y[i]),
                    -180 / M_PI * rings->ellipse_phi[i], colour(hues[i - offsets[0]]));
}

/* The result's tracks come first, since they have their identification. */
static EventAt tracks_of(const Display *display) {
    return display->result.batch && (display->result.batch->parts & PART_TRACKS) ? display->result
           : display->sample.batch->parts & PART_TRACKS                          ? display->sample
                                                                                 : (EventAt){0};
}

/* The best species' ring is a pale band, and the others' are hairlines. */
static void draw_hypotheses(const Frame *frame, const Config *config, const Batch *tracks,
                            int64_t row, size_t best) {
    for (size_t i = 0; config && tracks->momentum[row] > 0 && i < config->n_radiators; i++) {
        const Radiator radiator = config_radiator(config, i, config->length_unit);
        const Outline outline =
            outline_of_track(&radiator, config_optics(config, i), tracks, (size_t)row);
        for (size_t species = 0; species < N_SPECIES; species++) {
            const ExpectedRing ring = expected_ring(&radiator, &outline, ALL_SPECIES[species].mass,
                                                    tracks->momentum[row]);
            if (!(ring.r > 0 && isfinite(ring.r + longer_axis(outline.shape))))
                continue;
            fputs("<circle class=\"hypothesis\" ", frame->stream);
            place_ring(frame, (Disc){outline.centre, ring.r}, outline.shape);
            fprintf(frame->stream,
                    " fill=\"none\" stroke=\"black\" stroke-width=\"%.1f\" "
                    "opacity=\"%.2f\"><title>as %s, in %s</title></circle>\n",
                    species == best ? fmax(3 * ring.width * scale_of(frame), 4) : 0.4,
                    species == best ? 0.08 : 0.3, ALL_SPECIES[species].name, radiator.name);
        }
    }
}

void draw_tracks(const Frame *frame, const Display *display) {
    static const char *const SYMBOLS[N_SPECIES + 1] = {"e", "μ", "π", "K", "p", ""};
    const EventAt at = tracks_of(display);
    const Batch *tracks = at.batch;
    if (!tracks)
        return;
    for (int64_t row = tracks->track_offsets[at.event]; row < tracks->track_offsets[at.event + 1];
         row++) {
        const double x = frame_x(frame, tracks->track_x[row]);
        const double y = frame_y(frame, tracks->track_y[row]);
        const size_t best = tracks->parts & PART_PID ? species_of(tracks->best[row]) : N_SPECIES;
        if (!(fabs(x) + fabs(y) < 1e6))
            continue;
        draw_hypotheses(frame, display->config, tracks, row, best);
        fprintf(frame->stream, "<g class=\"track\"><title>track %" PRId64 ": %.4g GeV/c",
                row - tracks->track_offsets[at.event], tracks->momentum[row]);
        for (size_t species = 0; best < N_SPECIES && species < N_SPECIES; species++)
            fprintf(frame->stream, ", %s %.1f", SYMBOLS[species],
                    batch_floats(tracks, COLUMN_electron + species)[row]);
        fprintf(frame->stream,
                "</title><path d=\"M%.1f %.1fh10m-5-5v10\" stroke=\"black\" stroke-width=\"1.4\"/>",
                x - 5, y);
        svg_text(frame->stream, x + 4, y - 4, "", SYMBOLS[best]);
        fputs("</g>\n", frame->stream);
    }
}

void explain_overlays(const Display *display, char *text, size_t size) {
    const Batch *tracks = tracks_of(display).batch;
    const bool has_bands =
        tracks && (tracks->parts & PART_PID) && display->config && display->config->n_radiators > 0;
    snprintf(text, size, "%s%s%s%s%s", tracks ? "Crosses: tracks. " : "",
             has_bands ? "Bands: their likeliest rings. " : "",
             display->result.batch && (display->result.batch->parts & PART_ELLIPSE)
                 ? "Dotted: ellipses. "
                 : "",
             has_map(display) ? "Shaded: no camera. " : "",
             display->config && display->config->n_masked > 0 ? "Red boxes: masked." : "");
}
