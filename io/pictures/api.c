/* The public functions that make pictures and reports. */
#include "core/analysis/join.h"
#include "core/base/call.h"
#include "io/pictures/display.h"
#include "io/pictures/physics_report.h"
#include "io/pictures/quality_report.h"

#include <ennring/files.h>
#include <inttypes.h>

static bool report(const Evaluation *evaluation, bool is_page, char **text, Error *error) {
    TextStream printed;
    if (!text_begin(&printed, error))
        return false;
    if (is_page) {
        write_physics_report(printed.stream, evaluation, evaluation->unit,
                             evaluation->names.items[0], evaluation->names.items[1]);
    } else {
        const Figures figures = evaluation_figures(evaluation, -INFINITY);
        fprintf(printed.stream, "%-24s%zu\n", "Events", evaluation->n_events);
        print_figure_rows(printed.stream, &figures, evaluation->unit, (RowStyle){"", "", "\n", 24});
    }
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

/* Moves to the first event with the id, among the results if there are any. */
static bool find_event(Join *join, const int64_t *id, Error *error) {
    const bool has_results = join->results.source;
    const Cursor *cursor = has_results ? &join->results : &join->sample;
    do {
        if (!(has_results ? join_next_result(join, error) : cursor_next(&join->sample, error)))
            return false;
        if (cursor->is_at_end)
            return FAIL_FILE(error, "%s: it has no event %" PRId64, cursor->source->name,
                             id ? *id : 0);
    } while (id && cursor->batch.id[cursor->event] != *id);
    return !has_results || join_seek_sample(join, error);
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

static bool draw(Source *sample, Source *results, ennring_view *given, char **svg, Error *error) {
    ennring_view view = {0};
    Display display = {.name = sample->name};
    Join join = {0};
    TextStream printed;
    bool ok =
        struct_adopt(&view, sizeof view, given, SIZE_UP_TO(ennring_view, drawn_hits), error) &&
        take_view(&view, &display, error) && join_open(&join, sample, results, error) &&
        find_event(&join, view.id, error);
    if (ok) {
        display.unit = join_unit(&join, display.unit);
        display.sample = cursor_event(&join.sample);
        display.result = results ? cursor_event(&join.results) : (EventAt){0};
        view.drawn_id = join.sample.batch.id[join.sample.event];
        view.drawn_hits = (int64_t)batch_event_hits(&join.sample.batch, join.sample.event).n_hits;
    }
    ok = ok && struct_deliver(given, &view, sizeof view, error) && text_begin(&printed, error) &&
         text_end(&printed, write_display(printed.stream, &display, error), svg, error);
    join_close(&join);
    return ok;
}

int ennring_draw(ennring_reader *sample, ennring_reader *results, ennring_view *view, char **svg,
                 ennring_error *error) {
    RETURN_CALL(CLEARED(svg, cause) && GIVEN(sample, cause) &&
                draw(sample, results, view, svg, cause));
}
