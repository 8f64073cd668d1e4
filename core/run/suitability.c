#include "core/run/suitability.h"

#include "core/base/listener.h"
#include "core/run/pipeline.h"

/* Other units are tried if rings list less than this share of the hits. One of them is the likely
 * cause if the rings' scores add up to so many times more there, and to so much for each hit. */
#define POOR_SHARE 0.3
#define BETTER 2.0
#define LEAST_SCORE_PER_HIT 0.2

/* Rings with more than so many times the usual hits do not count there. */
#define MOST_RING_HITS 4.0

/* Failing that, the cause is occupancy if events have so many times the hits of the tuning's. */
#define CROWDED 2.0

/* The sum of the sample's scores, with its lengths in `unit` and its times in so many ns. Too small
 * a unit shrinks a crowded event to a blob, in which rings have more hits than any real one. */
static bool try_units(const Batch *sample, Finder *finder, Unit unit, double time_unit, double *sum,
                      Error *error) {
    Batch results = {0};
    const double window = finder->config.finder.time_window;
    const double most_hits = MOST_RING_HITS * finder->detector.model.method.usual_photons;
    finder->config.finder.time_window = window / time_unit;
    const bool ok = pipeline_find(finder, sample, unit, &results, error);
    finder->config.finder.time_window = window;
    *sum = 0;
    for (size_t ring = 0; ok && ring < results.count[RINGS]; ring++)
        if (results.n_hits[ring] <= most_hits)
            *sum += results.score[ring];
    batch_free(&results);
    return ok;
}

/* Far from zero, a float cannot tell apart the times within a window. */
static void check_precision(const Batch *sample, double window, const char *name) {
    double largest = 0;
    bool is_single = true;
    for (size_t hit = 0; hit < sample->count[HITS]; hit++) {
        largest = fmax(largest, fabs(sample->t[hit]));
        is_single &= (float)sample->t[hit] == sample->t[hit];
    }
    const double step = largest * (is_single ? FLT_EPSILON : DBL_EPSILON) / 2;
    if (step > window / 4)
        warn("%s: times near %.3g ns are held in %s precision only to %.2g ns, which is coarse "
             "beside time_window = %g ns; count them from a nearer start",
             name, largest, is_single ? "single" : "double", step, window);
}

bool suitability_judge(Finder *finder, const Job *job, Error *error) {
    static const struct {
        Unit length;
        double time;
        const char *time_name;
    } TRIALS[] = {{UNIT_UM, 1, ""},          {UNIT_MM, 1, ""},           {UNIT_CM, 1, ""},
                  {UNIT_M, 1, ""},           {UNIT_UNKNOWN, 1e-3, "ps"}, {UNIT_UNKNOWN, 1e3, "us"},
                  {UNIT_UNKNOWN, 1e6, "ms"}, {UNIT_UNKNOWN, 1e9, "s"}};
    const Batch *sample = &job->hits.sample;
    const Unit unit = finder_unit(finder, job->source->provenance.unit);
    const char *name = job->source->name;
    const bool has_times = sample->parts & PART_TIMES;
    const bool is_poor = (double)job->hits.n_listed < POOR_SHARE * (double)job->totals.hits;
    double own;
    if (sample->count[HITS] == 0 || !(is_poor || has_times))
        return true;
    if (has_times)
        check_precision(sample, finder->config.finder.time_window, name);
    if (!try_units(sample, finder, unit, 1, &own, error))
        return false;
    double best = fmax(BETTER * own, LEAST_SCORE_PER_HIT * (double)sample->count[HITS]);
    size_t cause = LENGTH_OF(TRIALS);
    for (size_t i = 0; i < LENGTH_OF(TRIALS); i++) {
        const Unit length = TRIALS[i].length;
        double sum = 0;
        const bool is_open =
            length ? is_poor && length != unit : has_times && (is_poor || TRIALS[i].time > 1);
        if (is_open &&
            !try_units(sample, finder, length ? length : unit, TRIALS[i].time, &sum, error))
            return false;
        if (sum > best)
            best = sum, cause = i;
    }
    const double event_hits = (double)job->totals.hits / (double)job->totals.events;
    const double usual_hits = finder->config.finder.learned_event_hits;
    if (cause < LENGTH_OF(TRIALS) && TRIALS[cause].length)
        warn("%s: the hits do not suit the configuration: they are taken to be in %s, but give far "
             "better rings in %s; state that unit in the file, or give --length-unit",
             name, unit_symbol(unit), unit_symbol(TRIALS[cause].length));
    else if (cause < LENGTH_OF(TRIALS))
        warn("%s: the times do not suit time_window = %g ns: they are taken to be in ns, but give "
             "far better rings in %s; state that unit in the file, give --time-unit, or change the "
             "window",
             name, finder->config.finder.time_window, TRIALS[cause].time_name);
    else if (!has_times && usual_hits > 0 && event_hits > CROWDED * usual_hits)
        warn("%s: the events have %.0f hits each, but the configuration was tuned on events of "
             "%.0f, and may miss most rings; `ennring tune` makes one for this occupancy",
             name, event_hits, usual_hits);
    else if (job->hits.n_searchable >= FEWEST_BARREN_EVENTS &&
             50 * job->hits.n_listed < job->totals.hits)
        warn("%s: hardly any ring was found; the configuration, for radii from %g to %g %s, may be "
             "another detector's, and `ennring tune` makes one for yours",
             name, finder->config.finder.min_radius, finder->config.finder.max_radius,
             unit_symbol(finder->config.length_unit));
    return true;
}
