#include "core/tune/run_quality.h"

#include "core/analysis/join.h"
#include "core/base/listener.h"
#include "core/host/identify/identify.h"
#include "core/tune/camera.h"

enum {
    FEWEST_EVENTS = 10,
    KEPT_PARTS = PART_ID | PART_ORIGIN | PART_HITS | PART_TIMES | TRACK_PARTS
};
#define KEPT ((BatchLimit){50000, 3000000, NULL})

/* A smaller share of the camera may die without a word, and a greater one than the second is bad.
 */
#define NOTABLE_DEAD_SHARE 0.002
#define BAD_DEAD_SHARE 0.05

static bool keep_first(RunQuality *run, const Batch *events, const Batch *results, Error *error) {
    bool ok = true;
    run->n_listed += (double)results->count[MEMBERS];
    for (size_t event = 0;
         ok && event < events->count[EVENTS] && !batch_is_full(&run->events, KEPT); event++)
        ok = batch_append(&run->events, events, event, 1, error) &&
             batch_append(&run->results, results, event, 1, error);
    return ok;
}

typedef struct {
    Observer observer;
    RunQuality *run;
} Keeper;

static bool keep(Observer *observer, const Batch *batch, Error *error) {
    RunQuality *run = ((Keeper *)observer)->run;
    return run->inspection->observer.take(&run->inspection->observer, batch, error) &&
           keep_first(run, batch, batch, error);
}

/* Results with the hits of their events. They have a verdict on their tracks only if the
 * configuration has as many radiators as they were made with. */
static Batch with_hits(const Batch *results, const Batch *events, const Config *config) {
    Batch both = *results;
    both.parts |= events->parts & (PART_HITS | PART_TIMES);
    if ((both.parts & PID_PARTS) != identification_parts(config, both.parts))
        both.parts &= ~(unsigned)PART_PID;
    both.count[HITS] = events->count[HITS];
    both.hit_offsets = events->hit_offsets, both.x = events->x, both.y = events->y,
    both.t = events->t;
    both.source = events->source, both.entry = events->entry;
    return both;
}

static bool read_joined(RunQuality *run, const Config *config, Source *events, Source *results,
                        Error *error) {
    Batch parts[2] = {0};
    Join join;
    bool ok = join_open(&join, events, results, error);
    while (ok && !join.results.is_at_end) {
        ok = batch_reset(&parts[0], run->events.parts, error) &&
             batch_reset(&parts[1], results->parts, error);
        while (ok && !batch_is_full(&parts[0], COPY_LIMIT) &&
               (ok = join_next_result(&join, error)) && !join.results.is_at_end)
            ok = join_seek_sample(&join, error) &&
                 batch_append(&parts[0], &join.sample.batch, join.sample.event, 1, error) &&
                 batch_append(&parts[1], &join.results.batch, join.results.event, 1, error);
        const Batch both = with_hits(&parts[1], &parts[0], config);
        ok = ok &&
             (both.count[EVENTS] == 0 ||
              run->inspection->observer.take(&run->inspection->observer, &both, error)) &&
             keep_first(run, &parts[0], &parts[1], error) &&
             report_progress(results->progress, run->inspection->trends.n_events, error);
    }
    join_close(&join);
    batch_free(&parts[0]);
    batch_free(&parts[1]);
    return ok;
}

static bool judge_dead_areas(RunQuality *run, const Map *map, Error *error) {
    const Inspection *inspection = run->inspection;
    Findings *findings = &inspection->watch->findings;
    if (findings->detector->map.columns == 0)
        return true;
    bool is_dead[MOST_MAP_CELLS];
    const double per_ninth = pow(map->map_cell, 2) / (FULLY_LIVE * live_area(map));
    mark_dead_cells(&inspection->activity, &inspection->watch->silence, map, run->is_dead);
    for (size_t cell = 0; cell < map->columns * map->rows[LAYER_LIVE]; cell++) {
        is_dead[cell] = run->is_dead[cell] = run->is_dead[cell] && !has_died(map, cell);
        run->dead_share += is_dead[cell] * (map->cells[LAYER_LIVE][cell] - '0') * per_ninth;
    }
    run->n_dead_areas =
        list_dead_areas(&inspection->activity, map, is_dead, run->dead_areas, MOST_DEAD_AREAS);
    note_good(findings, CHECK_dead_areas);
    const DeadArea *area = run->dead_areas;
    return run->dead_share < NOTABLE_DEAD_SHARE || findings->verdicts[CHECK_units] == VERDICT_BAD ||
           note_finding(findings, CHECK_dead_areas,
                        run->dead_share > BAD_DEAD_SHARE ? VERDICT_BAD : VERDICT_DOUBTFUL,
                        (Span){area->since, inspection->trends.n_events - 1}, MEND_BY_UPDATE, error,
                        "%.1f%% of the camera has no hits, and seems dead. The largest such area "
                        "has x from %.4g to %.4g and y from %.4g to %.4g",
                        100 * run->dead_share, area->low[0], area->high[0], area->low[1],
                        area->high[1]);
}

bool run_quality_read(RunQuality *run, Finder *finder, const Config *config, Source *events,
                      Source *results, Error *error) {
    Keeper keeper = {{.take = keep}, run};
    finder_prepare(finder, config->length_unit);
    const bool ok =
        (run->inspection = inspection_open(finder, events, error)) &&
        batch_reset(&run->events, events->parts & KEPT_PARTS, error) &&
        batch_reset(&run->results, results ? results->parts : result_parts(finder, events),
                    error) &&
        (results ? read_joined(run, config, events, results, error)
                 : pipeline_run(finder, &(Job){events, .observer = &keeper.observer}, error));
    if (ok && run->events.count[EVENTS] < FEWEST_EVENTS)
        return FAIL_FILE(error, "%s: too few events: at least %d are needed", events->name,
                         FEWEST_EVENTS);
    return ok && inspection_end(run->inspection, error) &&
           judge_dead_areas(run, &config->map, error);
}

static double number_of(CheckVerdict verdict) {
    return verdict == VERDICT_NONE ? NAN : (double)(verdict - VERDICT_GOOD);
}

#define CHECK_NAME(name, question) #name,

void report_verdicts(const Findings *findings, FigureList *figures) {
    static const char *const NAMES[N_CHECKS] = {CHECKS(CHECK_NAME)};
    CheckVerdict worst = VERDICT_NONE;
    for (Check check = 0; check < N_CHECKS; check++)
        worst = GREATER(worst, findings->verdicts[check]);
    figures_add(figures, number_of(worst), "verdict");
    for (Check check = 0; check < N_CHECKS; check++)
        figures_add(figures, number_of(findings->verdicts[check]), "verdict_%s", NAMES[check]);
}

void run_quality_free(RunQuality *run) {
    batch_free(&run->events);
    batch_free(&run->results);
    inspection_close(run->inspection);
}
