#include "app/commands/commands.h"
#include "app/console.h"
#include "app/document.h"
#include "io/pictures/display.h"
#include "app/setup.h"
#include "core/analysis/evaluate.h"
#include "core/base/words.h"
#include "io/join.h"

static bool take_region(const Options *options, Display *display, Error *error) {
    Texts parts = {0};
    double *edges[] = {&display->region.x.low, &display->region.x.high, &display->region.y.low,
                       &display->region.y.high};
    const bool ok = option_list(options, OPT_REGION, ",", &parts, error);
    bool is_good = parts.count == LENGTH_OF(edges);
    for (size_t i = 0; ok && is_good && i < LENGTH_OF(edges); i++)
        is_good = parse_double(parts.items[i], edges[i]) && fabs(*edges[i]) < FLT_MAX &&
                  (i % 2 == 0 || *edges[i] > *edges[i - 1]);
    display->has_region = parts.count > 0;
    texts_free(&parts);
    return ok &&
           (is_good || !display->has_region ||
            option_refuse(options, OPT_REGION, "X0,X1,Y0,Y1, with X0 < X1 and Y0 < Y1", error));
}

/* Moves to the first event with the id, among the results if there are any. */
static bool find_event(const Options *options, Join *join, Error *error) {
    const bool has_results = join->results.reader;
    const Cursor *cursor = has_results ? &join->results : &join->sample;
    int64_t id = 0;
    if (!option_integer(options, OPT_EVENT, INT64_MIN, INT64_MAX, &id, error))
        return false;
    do {
        if (!(has_results ? join_next_result(join, error) : cursor_next(&join->sample, error)))
            return false;
        if (cursor->is_at_end)
            return FAIL_FILE(error, "%s: it has no event %" PRId64, cursor->input.path, id);
    } while (option_given(options, OPT_EVENT) && cursor->batch.id[cursor->event] != id);
    return !has_results || (join_seek_sample(join, error) &&
                            (check_result_fits(&join->sample.batch, join->sample.event,
                                               &cursor->batch, cursor->event, error) ||
                             FAIL_IN(error, "%s", cursor->input.path)));
}

bool run_show(const Options *options, Error *error) {
    Params params;
    Reading reading;
    Join join = {0};
    Document picture = {0};
    Display display = {.name = options->paths[0]};
    bool ok =
        setup_params(options, &params, error) && take_region(options, &display, error) &&
        setup_reading(options, EVENT_PARTS, &reading, error) &&
        cursor_open(&join.sample, options->paths, 1, &reading, error) &&
        (options->n_paths == 1 || (cursor_open_results(&join.results, options->paths[1], error) &&
                                   join_begin(&join, error))) &&
        document_open(&picture, options, option_text(options, OPT_OUTPUT), ".svg", error) &&
        find_event(options, &join, error);
    if (ok) {
        display.unit = join_unit(&join, params.length_unit);
        display.sample = (EventAt){&join.sample.batch, join.sample.event};
        display.result =
            (EventAt){join.results.reader ? &join.results.batch : NULL, join.results.event};
        ok = write_display(picture.stream, &display, error) && document_commit(&picture, error) &&
             print_summary(
                 options,
                 json_pack(
                     "{sI sI}", "event", join.sample.batch.id[join.sample.event], "hits",
                     (json_int_t)batch_event_hits(&join.sample.batch, join.sample.event).n_hits),
                 error);
    }
    document_close(&picture);
    join_close(&join);
    return ok;
}
