/* The public functions that make pictures and reports. */
#include "core/analysis/join.h"
#include "core/base/call.h"
#include "io/pictures/display.h"
#include "io/pictures/particle_report.h"
#include "io/pictures/physics_report.h"
#include "io/pictures/quality_report.h"

#include <ennring/files.h>
#include <inttypes.h>
#include <stdlib.h>

enum { MOST_DRAWN = 200 };

static bool report(const Evaluation *evaluation, bool is_page, char **text, Error *error) {
    TextStream printed;
    if (!text_begin(&printed, error))
        return false;
    if (is_page)
        return text_end(&printed, write_physics_report(printed.stream, evaluation, error), text,
                        error);
    const Figures figures = evaluation_figures(evaluation, -INFINITY);
    fprintf(printed.stream, "%-26s%zu\n", "Events", evaluation->n_events);
    if (!evaluation->lacks_true_rings)
        print_figure_rows(printed.stream, &figures, evaluation->unit, (RowStyle){"", "", "\n", 26});
    if (evaluation->tracks.count > 0)
        print_particle_table(printed.stream, &evaluation->tracks);
    return text_end(&printed, true, text, error);
}

int ennring_evaluation_page(const ennring_evaluation *evaluation, char **html,
                            ennring_error *error) {
    RETURN_CALL(CLEARED(html, cause) && GIVEN(evaluation, cause) &&
                report(evaluation, true, html, cause));
}

int ennring_evaluation_table(const ennring_evaluation *evaluation, char **text,
                             ennring_error *error) {
    RETURN_CALL(CLEARED(text, cause) && GIVEN(evaluation, cause) &&
                report(evaluation, false, text, cause));
}

static bool assess(Finder *finder, Source *events, Source *results, char **html,
                   FigureList **figures, Error *error) {
    Quality quality = {0};
    TextStream printed;
    char *page = NULL;
    bool ok = quality_assess(&quality, finder, events, results, error) &&
              (!html || (text_begin(&printed, error) &&
                         text_end(&printed, write_quality_report(printed.stream, &quality, error),
                                  &page, error)));
    ok = figures_hand_over(&quality.figures, ok, figures, error);
    if (ok && html)
        *html = page;
    else
        ennring_text_free(page);
    quality_free(&quality);
    return ok;
}

int ennring_qa(ennring_finder *finder, ennring_reader *events, ennring_reader *results, char **html,
               ennring_figures **figures, ennring_error *error) {
    RETURN_CALL((!html || CLEARED(html, cause)) && (!figures || CLEARED(figures, cause)) &&
                GIVEN(finder, cause) && GIVEN(events, cause) &&
                assess(finder, events, results, html, figures, cause));
}

static bool take_view(const ennring_view *view, Display *display, Error *error) {
    const double *edges = view->region;
    for (int i = 0; edges && i < 4; i++)
        if (!(fabs(edges[i]) < FLT_MAX) || (i % 2 && edges[i] <= edges[i - 1]))
            return FAIL_CONFIG(error, "--region must be X0,X1,Y0,Y1, with X0 < X1 and Y0 < Y1");
    display->has_region = edges;
    if (edges)
        display->region = (Region){{edges[0], edges[1]}, {edges[2], edges[3]}};
    return !view->length_unit || unit_parse(view->length_unit, &display->unit, error);
}

static bool is_asked_for(const ennring_view *view, int64_t id, bool *is_seen) {
    bool is = false;
    for (size_t i = 0; i < view->n_ids; i++) {
        is |= !is_seen[i] && (!view->id || view->id[i] == id);
        is_seen[i] |= !view->id || view->id[i] == id;
    }
    return is;
}

/* The events come in the order of the results if there are any, and otherwise of the sample. */
static bool draw_events(Join *join, ennring_view *view, Display display, Page *page, Error *error) {
    const bool has_results = join->results.source;
    const Cursor *cursor = has_results ? &join->results : &join->sample;
    bool is_seen[MOST_DRAWN] = {false};
    for (size_t to_follow = 0;;) {
        const bool *unseen = memchr(is_seen, false, view->n_ids);
        if (!unseen && to_follow == 0)
            return true;
        if (!(has_results ? join_next_result(join, error) : cursor_next(&join->sample, error)))
            return false;
        if (cursor->is_at_end)
            return !unseen || FAIL_FILE(error, "%s: it has no event %" PRId64, cursor->source->name,
                                        view->id ? view->id[unseen - is_seen] : 0);
        to_follow =
            is_asked_for(view, cursor->batch.id[cursor->event], is_seen) ? view->count : to_follow;
        if (to_follow == 0)
            continue;
        to_follow--;
        if (has_results && !join_seek_sample(join, error))
            return false;
        display.sample = cursor_event(&join->sample);
        display.result = has_results ? cursor_event(&join->results) : (EventAt){0};
        view->drawn_id = page->count == 0 ? cursor->batch.id[cursor->event] : view->drawn_id;
        view->drawn_hits +=
            (int64_t)batch_event_hits(&join->sample.batch, join->sample.event).n_hits;
        if (!page_add(page, &display, error))
            return false;
    }
}

static bool draw_page(Join *join, ennring_view view, ennring_view *given, Display display,
                      char **svg, Error *error) {
    view.n_ids = view.id ? GREATER(view.n_ids, 1) : 1;
    view.count = GREATER(view.count, 1);
    view.drawn_hits = 0;
    if (view.n_ids > MOST_DRAWN / view.count)
        return FAIL_CONFIG(error, "a page holds %d events at most", MOST_DRAWN);
    Page page = {.is_shared = view.n_ids * view.count > 1};
    TextStream printed;
    if (!text_begin(&page.body, error))
        return false;
    const bool is_begun =
        draw_events(join, &view, display, &page, error) && text_begin(&printed, error);
    const bool ok = page_end(&page, is_begun ? printed.stream : NULL, error);
    if (ok && given)
        given->drawn_id = view.drawn_id, given->drawn_hits = view.drawn_hits;
    return is_begun && text_end(&printed, ok, svg, error);
}

static bool draw(Source *sample, Source *results, ennring_view *given, char **svg, Error *error) {
    ennring_view view = {0};
    Display display = {.name = sample->name};
    Join join = {0};
    Config *config = NULL;
    bool ok =
        struct_adopt(&view, sizeof view, given, SIZE_UP_TO(ennring_view, drawn_hits), error) &&
        take_view(&view, &display, error) && join_open(&join, sample, results, error) &&
        (!view.config || (config = memory_new(1, sizeof *config, error)));
    if (ok)
        display.unit = join_unit(&join, display.unit);
    if (config) {
        *config = *view.config;
        config_convert(config, display.unit ? display.unit : config->length_unit);
        display.config = config;
    }
    ok = ok && draw_page(&join, view, given, display, svg, error);
    free(config);
    join_close(&join);
    return ok;
}

int ennring_draw(ennring_reader *sample, ennring_reader *results, ennring_view *view, char **svg,
                 ennring_error *error) {
    RETURN_CALL(CLEARED(svg, cause) && GIVEN(sample, cause) &&
                draw(sample, results, view, svg, cause));
}
