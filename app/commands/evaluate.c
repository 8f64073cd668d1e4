#include "app/commands/commands.h"
#include "app/console.h"
#include "app/document.h"
#include "io/pictures/physics_report.h"
#include "app/setup.h"
#include "io/join.h"

/* In CBM, a smaller ring is not an electron's. */
#define DEFAULT_MIN_RADIUS_CM 3.0

static bool open_files(const Options *options, Reading *reading, Join *join, Error *error) {
    const unsigned truth = PART_LABELS | PART_TRUTH;
    const size_t last = options->n_paths - 1;
    if (!setup_reading(options, EVENT_PARTS, reading, error) ||
        !cursor_open(&join->sample, options->paths, last, reading, error))
        return false;
    if ((join->sample.reader->parts & truth) != truth)
        return FAIL_FILE(
            error,
            "%s: it has no truth: neither /hits/truth and /truth, nor RefIds with " LEGACY_POINTS
            " and " LEGACY_TRACKS " files",
            options->paths[0]);
    return cursor_open_results(&join->results, options->paths[last], error) &&
           join_begin(join, error);
}

static bool match_events(Join *join, Evaluation *evaluation, Error *error) {
    const Cursor *sample = &join->sample;
    const Cursor *results = &join->results;
    while (join_next(join, error)) {
        if (results->is_at_end)
            return evaluation->n_events > 0 || FAIL_FILE(error, "%s: it holds no event of %s",
                                                         results->input.path, sample->input.path);
        if (!evaluation_add(evaluation, &sample->batch, sample->event, &results->batch,
                            results->event, error))
            return FAIL_IN(error, "%s against %s", results->input.path, sample->input.path);
    }
    return false;
}

#define FIGURE_FORMAT(name, title, kind) "so"
#define FIGURE_VALUE(name, title, kind) , #name, number_value(figures.name)

static bool print_figures(const Options *options, const Evaluation *evaluation, Unit unit,
                          Error *error) {
    const Figures figures = evaluation_figures(evaluation, -INFINITY);
    if (!wants_table(options))
        return print_summary(options,
                             json_pack("{sI ss " FIGURES(FIGURE_FORMAT) "}", "events",
                                       (json_int_t)evaluation->n_events, "length_unit",
                                       unit_symbol(unit) FIGURES(FIGURE_VALUE)),
                             error);
    printf("%-24s%zu\n", "Events", evaluation->n_events);
    print_figure_rows(stdout, &figures, unit, (RowStyle){"", "", "\n", 24});
    return true;
}

bool run_evaluate(const Options *options, Error *error) {
    const char *path = option_text(options, OPT_OUTPUT);
    Reading reading;
    Join join = {0};
    Evaluation evaluation = {0};
    Document report = {0};
    bool ok = open_files(options, &reading, &join, error) &&
              (!path || document_open(&report, options, path, ".html", error));
    const Unit unit = ok ? join_unit(&join, UNIT_CM) : UNIT_CM;
    evaluation.min_radius = unit_convert(DEFAULT_MIN_RADIUS_CM, UNIT_CM, unit);
    ok = ok && option_number(options, OPT_MIN_RADIUS, 0, &evaluation.min_radius, error) &&
         match_events(&join, &evaluation, error);
    if (ok && path) {
        write_physics_report(report.stream, &evaluation, unit, join.sample.input.path,
                             join.results.input.path);
        ok = document_commit(&report, error);
    }
    ok = ok && print_figures(options, &evaluation, unit, error);
    document_close(&report);
    evaluation_free(&evaluation);
    join_close(&join);
    return ok;
}
