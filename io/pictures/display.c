#include "io/pictures/display.h"

#include "io/pictures/overlays.h"

#include "core/base/memory.h"
#include "kernels/score.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_WIDTH = 1400,
    MOST_HEIGHT = 860,
    LEAST_WIDTH = 620,
    SHARED_WIDTH = 640,
    SHARED_HEIGHT = 560,
    HEADING = 68,
    BINS = 64
};
enum { MOST_COMPARED = 1000 };
/* A ring is drawn broken below this probability. */
#define DOUBTFUL 0.8

static const char NO_RING[] = "#9a9a9a";

/* Rows first to end - 1 of three columns. */
typedef struct {
    const float *x, *y, *r;
    int64_t first, end;
    const float *score; /* NULL for true rings */
} Circles;

typedef struct {
    const Display *display;
    ENNInput hits;
    Circles found, truth;
    int32_t *group; /* by hit: the ring that colours it, or less than 0 */
    uint8_t *hue;   /* by ring that colours hits */
    Region panels[2];
    size_t n_panels;
    double scale, dot; /* pixels per unit, and a hit's radius in pixels */
} Scene;

static void take_rings(Scene *scene) {
    const Batch *sample = scene->display->sample.batch;
    const Batch *results = scene->display->result.batch;
    const size_t event = scene->display->sample.event;
    if (sample->parts & PART_TRUTH)
        scene->truth = (Circles){sample->true_x,
                                 sample->true_y,
                                 sample->true_r,
                                 sample->truth_offsets[event],
                                 sample->truth_offsets[event + 1],
                                 NULL};
    for (size_t hit = 0; hit < scene->hits.n_hits; hit++)
        scene->group[hit] = !results && (sample->parts & PART_LABELS)
                                ? sample->label[(size_t)sample->hit_offsets[event] + hit]
                                : LABEL_NOISE;
    if (!results)
        return;
    const int64_t *offsets = results->ring_offsets + scene->display->result.event;
    scene->found = (Circles){results->ring_x, results->ring_y, results->ring_r,
                             offsets[0],      offsets[1],      results->score};
    for (int64_t ring = offsets[0]; ring < offsets[1]; ring++)
        for (int64_t i = results->member_offsets[ring]; i < results->member_offsets[ring + 1]; i++)
            scene->group[results->member[i]] = (int32_t)(ring - offsets[0]);
}

/* Each ring takes the colour that is least used by the earlier rings that touch it. */
static bool choose_hues(Scene *scene, Error *error) {
    const Circles *rings = scene->display->result.batch ? &scene->found : &scene->truth;
    const size_t count = (size_t)(rings->end - rings->first);
    scene->hue = memory_new(count, 1, error);
    for (size_t ring = 0; scene->hue && ring < count; ring++) {
        const int64_t i = rings->first + (int64_t)ring;
        size_t uses[N_COLOURS] = {0};
        for (int64_t j = i - 1; j >= rings->first && j > i - MOST_COMPARED; j--)
            uses[scene->hue[j - rings->first]] +=
                hypotf(rings->x[i] - rings->x[j], rings->y[i] - rings->y[j]) <
                1.2F * (rings->r[i] + rings->r[j]);
        size_t best = ring % N_COLOURS;
        for (size_t step = 1; step < N_COLOURS; step++)
            if (uses[(ring + step) % N_COLOURS] < uses[best])
                best = (ring + step) % N_COLOURS;
        scene->hue[ring] = (uint8_t)best;
    }
    for (size_t hit = 0; hit < scene->hits.n_hits; hit++)
        if ((size_t)scene->group[hit] >= count)
            scene->group[hit] = LABEL_NOISE;
    return scene->hue;
}

static double largest_radius(const Circles *circles) {
    double largest = 0;
    for (int64_t i = circles->first; i < circles->end; i++)
        largest = fmax(largest, isfinite(circles->r[i]) ? circles->r[i] : 0);
    return largest;
}

/* Around the hits and the found rings whose y is within a band. */
static Region bounds(const Scene *scene, Range band) {
    Region region = {NO_RANGE, NO_RANGE};
    for (size_t hit = 0; hit < scene->hits.n_hits; hit++) {
        if (scene->hits.y[hit] >= band.low && scene->hits.y[hit] < band.high) {
            range_widen(&region.x, scene->hits.x[hit]);
            range_widen(&region.y, scene->hits.y[hit]);
        }
    }
    const Circles *found = &scene->found;
    for (int64_t i = found->first; i < found->end; i++) {
        for (int side = -1; side <= 1 && found->y[i] >= band.low && found->y[i] < band.high;
             side += 2) {
            range_widen(&region.x, (double)found->x[i] + (double)side * found->r[i]);
            range_widen(&region.y, (double)found->y[i] + (double)side * found->r[i]);
        }
    }
    return (Region){range_padded(region.x, 0.015), range_padded(region.y, 0.03)};
}

/* The widest band in y that has no hit. */
static Range widest_gap(const Scene *scene, Range all) {
    const double width = (all.high - all.low) / BINS;
    bool is_hit[BINS + 1] = {false};
    for (size_t hit = 0; hit < scene->hits.n_hits; hit++)
        if (isfinite(scene->hits.y[hit]))
            is_hit[(int)((scene->hits.y[hit] - all.low) / width)] = true;
    Range widest = {0, 0};
    for (int bin = 0, last = -1; bin <= BINS; last = is_hit[bin] ? bin : last, bin++)
        if (is_hit[bin] && last >= 0 && (bin - last - 1) * width > widest.high - widest.low)
            widest = (Range){all.low + (last + 1) * width, all.low + bin * width};
    return widest;
}

/* Two cameras, one above the other, get a panel each, which leaves out the space between them. */
static void lay_out(Scene *scene, bool is_shared) {
    const double radius = fmax(largest_radius(&scene->found), largest_radius(&scene->truth));
    const Region all = bounds(scene, (Range){-INFINITY, INFINITY});
    const Range gap = widest_gap(scene, all.y);
    scene->panels[0] = scene->display->has_region ? scene->display->region : all;
    scene->n_panels = 1;
    if (!scene->display->has_region && scene->hits.n_hits >= 50 &&
        gap.high - gap.low > fmax(0.4 * (all.y.high - all.y.low), 4 * radius)) {
        const double middle = (gap.low + gap.high) / 2;
        scene->panels[0] = (Region){all.x, bounds(scene, (Range){middle, INFINITY}).y};
        scene->panels[1] = (Region){all.x, bounds(scene, (Range){-INFINITY, middle}).y};
        scene->n_panels = 2;
    }
    double height = 0;
    for (size_t i = 0; i < scene->n_panels; i++)
        height += scene->panels[i].y.high - scene->panels[i].y.low;
    scene->scale = fmin((is_shared ? SHARED_WIDTH : MOST_WIDTH) /
                            (scene->panels[0].x.high - scene->panels[0].x.low),
                        (is_shared ? SHARED_HEIGHT : MOST_HEIGHT) / height);
    scene->dot = fmin(fmax(0.045 * radius * scene->scale, 1.9), 4);
}

static bool is_in_view(const Frame *frame, double x, double y, double r) {
    return r >= 0 && r < INFINITY && x + r >= frame->x.low && x - r <= frame->x.high &&
           y + r >= frame->y.low && y - r <= frame->y.high;
}

/* A browser shows a ring's title under the pointer. */
static void draw_circles(const Scene *scene, const Frame *frame, const Circles *circles) {
    const bool is_true = !circles->score;
    const Config *config = scene->display->config;
    for (int64_t i = circles->first; i < circles->end; i++) {
        const int64_t number = i - circles->first;
        if (!is_in_view(frame, circles->x[i], circles->y[i], circles->r[i]))
            continue;
        const Disc disc = {{circles->x[i], circles->y[i]}, circles->r[i]};
        fprintf(frame->stream, "<circle class=\"%s\" ", is_true ? "true" : "found");
        place_ring(frame, disc,
                   config && !is_true ? warp_shape(config_warp(config), disc) : ROUND_SHAPE);
        fputs(" fill=\"none\" ", frame->stream);
        if (is_true)
            fputs("stroke=\"#555\" stroke-width=\"0.7\" stroke-dasharray=\"3 3\">", frame->stream);
        else
            fprintf(
                frame->stream, "stroke=\"%s\" stroke-width=\"1.3\" stroke-opacity=\"%.2f\"%s>",
                colour(scene->hue[number]), fmax(pow(probability_of(circles->score[i]), 2), 0.4),
                probability_of(circles->score[i]) < DOUBTFUL ? " stroke-dasharray=\"9 5\"" : "");
        fprintf(frame->stream, "<title>%s ring %" PRId64 ": x %.6g, y %.6g, r %.4g",
                is_true ? "true" : "found", number, circles->x[i], circles->y[i], circles->r[i]);
        if (!is_true)
            fprintf(frame->stream, ", score %.1f", circles->score[i]);
        fputs("</title></circle>\n", frame->stream);
    }
}

static void draw_panel(const Scene *scene, const Frame *frame) {
    char labels[2][16];
    for (int axis = 0; axis < 2; axis++)
        snprintf(labels[axis], sizeof *labels, "%c (%s)", 'x' + axis,
                 unit_symbol(scene->display->unit));
    frame_begin(frame, labels[0], labels[1]);
    draw_camera(frame, scene->display);
    draw_circles(scene, frame, &scene->truth);
    draw_circles(scene, frame, &scene->found);
    draw_ellipses(frame, scene->display->result, scene->hue);
    for (size_t hit = 0; hit < scene->hits.n_hits; hit++)
        if (is_in_view(frame, scene->hits.x[hit], scene->hits.y[hit], 0))
            fprintf(frame->stream,
                    "<circle class=\"hit\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"%s\"/>\n",
                    frame_x(frame, scene->hits.x[hit]), frame_y(frame, scene->hits.y[hit]),
                    scene->dot,
                    scene->group[hit] < 0 ? NO_RING : colour(scene->hue[scene->group[hit]]));
    draw_tracks(frame, scene->display);
    frame_end(frame);
}

static void draw_heading(FILE *stream, const Scene *scene) {
    const Display *display = scene->display;
    char text[512];
    snprintf(text, sizeof text, "Event %" PRId64 " of %s",
             display->sample.batch->id[display->sample.event], display->name);
    svg_text(stream, MARGIN_LEFT, 22, "font-size=\"16\" font-weight=\"bold\"", text);
    int used = snprintf(text, sizeof text, "%zu hits%s", scene->hits.n_hits,
                        display->result.batch || scene->truth.x ? " (grey: in no ring)" : "");
    if (display->result.batch)
        used += snprintf(text + used, sizeof text - (size_t)used,
                         ", %" PRId64 " found rings (pale, broken: doubtful)",
                         scene->found.end - scene->found.first);
    if (scene->truth.x)
        snprintf(text + used, sizeof text - (size_t)used, ", %" PRId64 " true rings (grey dashes)",
                 scene->truth.end - scene->truth.first);
    svg_text(stream, MARGIN_LEFT, 43, "", text);
    explain_overlays(display, text, sizeof text);
    svg_text(stream, MARGIN_LEFT, 61, "", text);
}

bool page_add(Page *page, const Display *display, Error *error) {
    FILE *stream = page->body.stream;
    Scene scene = {.display = display,
                   .hits = batch_event_hits(display->sample.batch, display->sample.event)};
    scene.group = memory_new(scene.hits.n_hits, sizeof *scene.group, error);
    if (!scene.group)
        return false;
    take_rings(&scene);
    if (!choose_hues(&scene, error)) {
        free(scene.group);
        return false;
    }
    lay_out(&scene, page->is_shared);
    Frame frames[2] = {{0}};
    double bottom = HEADING;
    for (size_t i = 0; i < scene.n_panels; i++) {
        const Region *panel = &scene.panels[i];
        frames[i] = (Frame){stream,
                            MARGIN_LEFT,
                            bottom + MARGIN_TOP,
                            scene.scale * (panel->x.high - panel->x.low),
                            scene.scale * (panel->y.high - panel->y.low),
                            panel->x,
                            panel->y};
        bottom = frames[i].top + frames[i].height + MARGIN_BOTTOM;
    }
    const double left = page->count++ % 2 ? MARGIN_LEFT + SHARED_WIDTH + MARGIN_RIGHT : 0;
    page->row_top = left > 0 ? page->row_top : page->height;
    page->width =
        fmax(page->width, left + MARGIN_LEFT + fmax(frames[0].width, LEAST_WIDTH) + MARGIN_RIGHT);
    page->height = fmax(page->height, page->row_top + bottom);
    fprintf(stream, "<g class=\"event\" transform=\"translate(%.0f %.0f)\">\n", left,
            page->row_top);
    draw_heading(stream, &scene);
    for (size_t i = 0; i < scene.n_panels; i++)
        draw_panel(&scene, &frames[i]);
    fputs("</g>\n", stream);
    free(scene.hue);
    free(scene.group);
    return true;
}

bool page_end(Page *page, FILE *stream, Error *error) {
    char *body = NULL;
    if (!text_end(&page->body, stream != NULL, &body, error))
        return false;
    svg_begin(stream, page->width, page->height);
    fputs(body, stream);
    svg_end(stream);
    free(body);
    return true;
}

bool write_display(FILE *stream, const Display *display, Error *error) {
    Page page = {0};
    return text_begin(&page.body, error) &&
           page_end(&page, page_add(&page, display, error) ? stream : NULL, error);
}
