#include "core/analysis/evaluate.h"

#include "core/analysis/join.h"
#include "core/base/call.h"
#include "core/base/listener.h"

#include <ennring/analysis.h>
#include <stdlib.h>

/* In CBM, a smaller ring is not an electron's. */
#define DEFAULT_MIN_RADIUS_CM 3.0

static bool has_judged_tracks(const Source *sample, const Source *results) {
    return (sample->parts & PART_TRUE_PDG) && (results->parts & PART_PID);
}

static bool match_events(Join *join, Evaluation *evaluation, Error *error) {
    const Cursor *sample = &join->sample;
    const Cursor *results = &join->results;
    while (join_next_result(join, error)) {
        if (results->is_at_end)
            return evaluation->n_events > 0 ||
                   FAIL_FILE(error, "%s: it holds no event of %s", results->source->name,
                             sample->source->name);
        if (!join_seek_sample(join, error) ||
            (results->event == 0 &&
             !report_progress(results->source->progress, (int64_t)evaluation->n_events, error)))
            return false;
        evaluation->n_events += evaluation->lacks_true_rings;
        if ((!evaluation->lacks_true_rings &&
             !evaluation_add(evaluation, &sample->batch, sample->event, &results->batch,
                             results->event, error)) ||
            (has_judged_tracks(sample->source, results->source) &&
             !judge_tracks(&evaluation->tracks, cursor_event(sample), cursor_event(results),
                           error)))
            return FAIL_IN(error, "%s", sample->source->name);
    }
    return false;
}

static bool evaluate(Source *sample, Source *results, double min_radius, Evaluation **place,
                     Error *error) {
    const unsigned truth = PART_LABELS | PART_TRUTH;
    if ((sample->parts & truth) != truth && !has_judged_tracks(sample, results))
        return FAIL_FILE(
            error,
            "%s: it has no truth: neither /hits/truth and /truth, nor RefIds with "
            "legacy files of points and tracks, nor /tracks/true_pdg for identified tracks",
            sample->name);
    Evaluation *evaluation = memory_new(1, sizeof *evaluation, error);
    if (!evaluation)
        return false;
    Join join;
    bool ok = join_open(&join, sample, results, error);
    evaluation->lacks_true_rings = (sample->parts & truth) != truth;
    evaluation->unit = join_unit(&join, UNIT_CM);
    evaluation->min_radius = min_radius >= 0
                                 ? min_radius
                                 : unit_convert(DEFAULT_MIN_RADIUS_CM, UNIT_CM, evaluation->unit);
    ok = ok && texts_add(&evaluation->names, sample->name, error) &&
         texts_add(&evaluation->names, results->name, error) &&
         match_events(&join, evaluation, error);
    join_close(&join);
    if (ok)
        *place = evaluation;
    else
        ennring_evaluation_free(evaluation);
    return ok;
}

int ennring_evaluate(ennring_reader *sample, ennring_reader *results, double min_radius,
                     ennring_evaluation **evaluation, ennring_error *error) {
    RETURN_CALL(CLEARED(evaluation, cause) && GIVEN(sample, cause) && GIVEN(results, cause) &&
                evaluate(sample, results, min_radius, evaluation, cause));
}

#define FIGURE_ENTRY(name, title, kind) {#name, offsetof(Figures, name)},
static const struct {
    const char *name;
    size_t offset;
} ENTRIES[] = {FIGURES(FIGURE_ENTRY)};

const char *ennring_figure_name(size_t index) {
    return index < LENGTH_OF(ENTRIES) ? ENTRIES[index].name : NULL;
}

double ennring_evaluation_figure(const ennring_evaluation *evaluation, const char *name,
                                 double min_score) {
    if (!evaluation || !name)
        return NAN;
    Call call;
    call_begin(&call);
    const Figures figures = evaluation_figures(evaluation, min_score);
    call_end(&call, true, NULL);
    for (size_t i = 0; i < LENGTH_OF(ENTRIES); i++)
        if (strcmp(name, ENTRIES[i].name) == 0)
            return *(const double *)((const char *)&figures + ENTRIES[i].offset);
    return strcmp(name, "events") == 0 ? (double)evaluation->n_events : NAN;
}

static bool list_particles(const Evaluation *evaluation, FigureList **place, Error *error) {
    FigureList figures = {0};
    if (evaluation->tracks.count > 0)
        add_track_figures(&evaluation->tracks, &figures);
    return figures_hand_over(&figures, true, place, error);
}

int ennring_evaluation_particles(const ennring_evaluation *evaluation, ennring_figures **figures,
                                 ennring_error *error) {
    RETURN_CALL(CLEARED(figures, cause) && GIVEN(evaluation, cause) &&
                list_particles(evaluation, figures, cause));
}

const char *ennring_evaluation_unit(const ennring_evaluation *evaluation) {
    return evaluation ? unit_symbol(evaluation->unit) : NULL;
}

void ennring_evaluation_free(ennring_evaluation *evaluation) {
    if (evaluation)
        evaluation_free(evaluation);
    free(evaluation);
}
