#include "core/run/watch/units.h"

#include "core/run/choice.h"
#include "core/run/pipeline.h"

#include <stdlib.h>

/* Another unit is the likely one if the rings' scores add up to so many times more there, and to so
 * much for each hit. It is sure from so many rings on. */
#define BETTER 2.0
#define LEAST_SCORE_PER_HIT 0.2
enum { SURE_RINGS = 5 };

/* Only rings with about the usual hits count. Too small a length shrinks a crowded event to a blob,
 * in which rings have far more, and too long a time cuts a ring into pieces. */
#define MOST_RING_HITS 4.0
#define LEAST_RING_HITS 0.4

/* Hits that spread over this share of the map, and lie on it, are in the right unit. */
#define WIDE_SPREAD 0.1

Spread spread_of(const Detector *detector, const float *x, const float *y, size_t count,
                 size_t most) {
    const CameraMap *map = &detector->map;
    const float per_sigma = 1 / detector->model.method.hit_sigma;
    double size = 0;
    double n_off = 0;
    double n_seen = DBL_MIN;
    for (size_t hit = 0; hit < count; hit += 1 + count / most) {
        const float away = fabsf(x[hit] - x[0]) + fabsf(y[hit] - y[0]);
        if (isfinite(away))
            n_seen++, size += away, n_off += is_dead(map, x[hit] * per_sigma, y[hit] * per_sigma);
    }
    return (Spread){size / n_seen, map->columns > 0 ? n_off / n_seen : NAN};
}

typedef struct {
    Unit length;
    double time; /* in ns */
    const char *time_name;
} Units;

typedef struct {
    double scores, rings;
} Yield;

static Spread spread_in(Finder *finder, const Batch *sample, Unit unit) {
    finder_prepare(finder, unit);
    return spread_of(&finder->detector, sample->x, sample->y, sample->count[HITS], SIZE_MAX);
}

static bool search_in(Finder *finder, const Batch *sample, Units units, Yield *yield,
                      Error *error) {
    Batch results = {0};
    const double window = finder->config.finder.time_window;
    finder->config.finder.time_window = window / units.time;
    const bool ok = pipeline_find(finder, sample, units.length, &results, error);
    finder->config.finder.time_window = window;
    const double usual = finder->detector.model.method.usual_photons;
    *yield = (Yield){0};
    for (size_t ring = 0; ok && ring < results.count[RINGS]; ring++)
        if (results.n_hits[ring] <= MOST_RING_HITS * usual &&
            results.n_hits[ring] >= LEAST_RING_HITS * usual)
            yield->scores += results.score[ring], yield->rings++;
    batch_free(&results);
    return ok;
}

static bool fills_map(const Detector *detector, Spread spread) {
    const CameraMap *map = &detector->map;
    return spread.off_map < MOST_OFF_MAP && spread.size > WIDE_SPREAD * (map->columns + map->rows) *
                                                              detector->model.method.hit_sigma /
                                                              map->per_cell;
}

/* Leaves `best` as it is if no other units are far better. */
static bool find_better(Finder *finder, const Batch *sample, bool is_poor, Units *best, Yield *most,
                        Error *error) {
    static const Units TRIALS[] = {{UNIT_UM, 1, NULL},         {UNIT_MM, 1, NULL},
                                   {UNIT_CM, 1, NULL},         {UNIT_M, 1, NULL},
                                   {UNIT_UNKNOWN, 1e-3, "ps"}, {UNIT_UNKNOWN, 1e3, "us"},
                                   {UNIT_UNKNOWN, 1e6, "ms"},  {UNIT_UNKNOWN, 1e9, "s"}};
    const Units own = *best;
    const bool is_length_open =
        is_poor && !fills_map(&finder->detector, spread_in(finder, sample, own.length));
    bool has_own = false;
    for (const Units *trial = TRIALS; trial < TRIALS + LENGTH_OF(TRIALS); trial++) {
        const Units units = {trial->length ? trial->length : own.length, trial->time,
                             trial->time_name};
        if (trial->length ? !is_length_open || units.length == own.length ||
                                spread_in(finder, sample, units.length).off_map > MOST_OFF_MAP
                          : !(sample->parts & PART_TIMES) || (!is_poor && units.time < 1))
            continue;
        Yield yield;
        if ((!has_own && !search_in(finder, sample, own, most, error)) ||
            !search_in(finder, sample, units, &yield, error))
            return false;
        if (!has_own)
            most->scores =
                fmax(BETTER * most->scores, LEAST_SCORE_PER_HIT * (double)sample->count[HITS]);
        has_own = true;
        if (yield.scores > most->scores)
            *most = yield, *best = units;
    }
    return true;
}

/* Far from zero, a float cannot tell apart the times within a window. */
static bool check_precision(Findings *findings, const Batch *sample, Span span, Error *error) {
    const double window = findings->config->finder.time_window;
    double largest = 0;
    bool is_single = true;
    for (size_t hit = 0; (sample->parts & PART_TIMES) && hit < sample->count[HITS]; hit++) {
        largest = fmax(largest, fabs(sample->t[hit]));
        is_single &= (float)sample->t[hit] == sample->t[hit];
    }
    const double step = largest * (is_single ? FLT_EPSILON : DBL_EPSILON) / 2;
    return step <= window / 4 ||
           note_finding(
               findings, CHECK_units, VERDICT_DOUBTFUL, span, MEND_NOTHING, error,
               "times near %.3g ns are held in %s precision only to %.2g ns, which is coarse "
               "beside time_window = %g ns; count them from a nearer start",
               largest, is_single ? "single" : "double", step, window);
}

/* The job's own back ends are busy, so a reference finder makes the trials. */
bool try_other_units(Findings *findings, const Batch *sample, Span span, bool is_poor,
                     Error *error) {
    const Unit unit = findings->detector->unit;
    Finder *finder = memory_new(1, sizeof *finder, error);
    if (!finder)
        return false;
    finder->config = *findings->config;
    finder->config.assumed_unit = UNIT_UNKNOWN; /* the job has passed that check in its own unit */
    finder->options.cores = 1;
    Units best = {unit, 1, NULL};
    Yield yield = {0};
    const bool ok = choose_devices(finder, "reference", error) &&
                    find_better(finder, sample, is_poor, &best, &yield, error);
    finder_close(finder);
    free(finder);
    const CheckVerdict verdict = yield.rings >= SURE_RINGS ? VERDICT_BAD : VERDICT_DOUBTFUL;
    if (ok && best.length != unit)
        return note_finding(
            findings, CHECK_units, verdict, span, MEND_NOTHING, error,
            "the hits are taken to be in %s, but give far better rings in %s. State that "
            "unit in the file, or give --length-unit %s",
            unit_symbol(unit), unit_symbol(best.length), unit_symbol(best.length));
    if (ok && best.time_name)
        return note_finding(
            findings, CHECK_units, verdict, span, MEND_NOTHING, error,
            "the times are taken to be in ns, but with time_window = %g ns give far better "
            "rings in %s. State that unit in the file, give --time-unit %s, or change the window",
            findings->config->finder.time_window, best.time_name, best.time_name);
    return ok && check_precision(findings, sample, span, error);
}
