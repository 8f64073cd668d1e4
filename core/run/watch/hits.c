#include "core/run/watch/hits.h"

#include "core/run/watch/units.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

enum { STRETCH_HITS = 4000, FEWEST_HITS = 100, MOST_EVENT_HITS = 20000, PROBES = 16 };

/* With fewer searchable events, a lack of rings may be chance. */
enum { FEWEST_BARREN_EVENTS = 20 };

/* A stretch is poor if rings list less than the first share of its hits, and barren under the
 * second. */
#define POOR_SHARE 0.3
#define BARREN_SHARE 0.02

/* Events are crowded with so many times the hits of the tuning's. */
#define CROWDED 2.0

static double listed_share(HitCounts counts) {
    return (double)counts.listed / (double)GREATER(counts.hits, 1);
}

static void empty_stretch(HitWatch *watch) {
    watch->stretch.parts = 0;
    watch->counts = (HitCounts){0};
    watch->judged_hits = 0;
}

/* Good events of an earlier call must not hide the poor ones of this. */
void hits_begin(HitWatch *watch, bool is_new_input) {
    if (is_new_input || listed_share(watch->counts) >= POOR_SHARE)
        empty_stretch(watch);
    if (is_new_input) {
        watch->input = (HitCounts){0};
        watch->cleared_size = 0;
        watch->has_tried_times = false;
    }
}

/* Of a long time slice, the earliest hits. */
static bool copy_event(Batch *stretch, ENNInput hits, Error *error) {
    double latest = INFINITY;
    if (hits.t && hits.n_hits > STRETCH_HITS) {
        double *times = memory_new(hits.n_hits, sizeof *times, error);
        if (!times)
            return false;
        latest = gsl_stats_select(memcpy(times, hits.t, hits.n_hits * sizeof *times), 1,
                                  hits.n_hits, STRETCH_HITS);
        free(times);
    }
    size_t *count = &stretch->count[HITS];
    const size_t end = *count + LESSER(hits.n_hits, MOST_EVENT_HITS);
    if (!batch_reserve(stretch, HITS, end, error))
        return false;
    for (size_t hit = 0; hit < hits.n_hits && *count < end; hit++) {
        if (hits.t && hits.t[hit] > latest)
            continue;
        if (hits.t)
            stretch->t[*count] = hits.t[hit];
        stretch->x[*count] = hits.x[hit];
        stretch->y[(*count)++] = hits.y[hit];
    }
    return batch_close_event(stretch, 0, error);
}

static bool copy_run(HitWatch *watch, Run run, Error *error) {
    const Batch *batch = run.batch;
    const unsigned parts = PART_ID | PART_ORIGIN | PART_HITS | (batch->parts & PART_TIMES);
    bool ok = watch->stretch.parts == parts || batch_reset(&watch->stretch, parts, error);
    for (size_t event = run.first; ok && event < run.end; event++)
        if (batch->status[event] == ENNRING_EVENT_GOOD && batch_event_hits(batch, event).n_hits > 0)
            ok = copy_event(&watch->stretch, batch_event_hits(batch, event), error);
    return ok;
}

/* The end of the first events that have so many hits, or of all. */
static size_t end_of_stretch(Run run, int64_t hits) {
    const int64_t *offsets = run.batch->hit_offsets;
    size_t low = run.first + 1;
    for (size_t high = run.end; low < high;) {
        const size_t middle = (low + high) / 2;
        if (offsets[middle] - offsets[run.first] < hits)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void count_run(HitCounts *counts, Run run, double min_hits) {
    const Batch *batch = run.batch;
    counts->events += (int64_t)(run.end - run.first);
    counts->hits += batch->hit_offsets[run.end] - batch->hit_offsets[run.first];
    counts->listed += batch->member_offsets[batch->ring_offsets[run.end]] -
                      batch->member_offsets[batch->ring_offsets[run.first]];
    for (size_t event = run.first; event < run.end && counts->searchable < FEWEST_BARREN_EVENTS;
         event++)
        counts->searchable += batch->status[event] == ENNRING_EVENT_GOOD &&
                              (double)batch_event_hits(batch, event).n_hits >= 2 * min_hits;
}

static Spread spread_of_run(const Detector *detector, Run run) {
    const int64_t *offsets = run.batch->hit_offsets;
    return spread_of(detector, run.batch->x + offsets[run.first], run.batch->y + offsets[run.first],
                     (size_t)(offsets[run.end] - offsets[run.first]), PROBES);
}

/* Other units cost far more to try than a stretch does to search. So they are tried again only if
 * things have got worse, or the hits have changed their scale. */
static bool is_suspect(const HitWatch *watch, Spread spread) {
    const double share = listed_share(watch->counts);
    const bool is_cleared = spread.size < 3 * watch->cleared_size &&
                            3 * spread.size > watch->cleared_size &&
                            share + BARREN_SHARE > watch->cleared_share / 2;
    return share < POOR_SHARE && !is_cleared;
}

static bool judge_stretch(HitWatch *watch, Findings *findings, Error *error) {
    const Batch *stretch = &watch->stretch;
    if (!stretch->parts || stretch->count[HITS] == 0)
        return true;
    const Spread spread =
        spread_of(findings->detector, stretch->x, stretch->y, stretch->count[HITS], SIZE_MAX);
    const bool is_poor = is_suspect(watch, spread);
    const bool has_new_times = (stretch->parts & PART_TIMES) && !watch->has_tried_times;
    if ((is_poor || has_new_times) && findings->told[CHECK_units] < VERDICT_BAD &&
        !try_other_units(findings, stretch, watch->span, is_poor, error))
        return false;
    watch->has_tried_times |= 2 * stretch->count[HITS] > STRETCH_HITS;
    if (is_poor && 2 * stretch->count[HITS] > STRETCH_HITS)
        watch->cleared_share = listed_share(watch->counts), watch->cleared_size = spread.size;
    return !(spread.off_map > MOST_OFF_MAP) || stretch->count[HITS] < FEWEST_HITS ||
           findings->told[CHECK_units] == VERDICT_BAD ||
           note_finding(findings, CHECK_map, VERDICT_DOUBTFUL, watch->span, MEND_BY_TUNING, error,
                        "%.0f%% of the hits lie off the camera's map, so the configuration may be "
                        "another detector's, or of another frame",
                        100 * spread.off_map);
}

/* The hits are copied only of a stretch that is not yet full, or that needs a closer look. */
bool hits_add(HitWatch *watch, Findings *findings, Run run, Error *error) {
    const double min_hits = findings->config->finder.min_hits;
    count_run(&watch->input, run, min_hits);
    watch->has_times = run.batch->parts & PART_TIMES;
    bool ok = true;
    for (Run part = {run.batch, run.first, run.first}; ok && part.end < run.end;) {
        part.first = part.end;
        part.end = end_of_stretch((Run){run.batch, part.first, run.end},
                                  STRETCH_HITS - watch->counts.hits);
        if (watch->counts.events == 0)
            watch->span.first = run.batch->entry[part.first];
        watch->span.last = run.batch->entry[part.end - 1];
        count_run(&watch->counts, part, min_hits);
        if (watch->counts.hits < STRETCH_HITS)
            return copy_run(watch, part, error);
        const Spread spread = spread_of_run(findings->detector, part);
        if (is_suspect(watch, spread) ||
            (spread.off_map > MOST_OFF_MAP && findings->told[CHECK_map] == VERDICT_NONE &&
             findings->told[CHECK_units] < VERDICT_BAD) ||
            ((run.batch->parts & PART_TIMES) && !watch->has_tried_times))
            ok = copy_run(watch, part, error) && judge_stretch(watch, findings, error);
        empty_stretch(watch);
    }
    return ok;
}

static bool judge_yield(const HitWatch *watch, Findings *findings, Error *error) {
    const FinderKeys *keys = &findings->config->finder;
    const HitCounts counts = watch->input;
    const double event_hits = (double)counts.hits / (double)counts.events;
    const Span span = {GREATER(watch->span.last + 1 - counts.events, 0), watch->span.last};
    if (listed_share(counts) >= POOR_SHARE || findings->told[CHECK_units] == VERDICT_BAD)
        return true;
    if (!watch->has_times && keys->learned_event_hits > 0 &&
        event_hits > CROWDED * keys->learned_event_hits)
        return note_finding(
            findings, CHECK_rings, VERDICT_DOUBTFUL, span, MEND_BY_TUNING, error,
            "they have %.0f hits each, but the configuration was tuned on events of "
            "%.0f, and may miss most rings",
            event_hits, keys->learned_event_hits);
    return counts.searchable < FEWEST_BARREN_EVENTS || listed_share(counts) >= BARREN_SHARE ||
           note_finding(
               findings, CHECK_rings, VERDICT_DOUBTFUL, span, MEND_BY_TUNING, error,
               "hardly any ring was found. If there are some, the configuration, for radii from %g "
               "to %g %s, is another detector's",
               keys->min_radius, keys->max_radius, unit_symbol(findings->config->length_unit));
}

/* A stretch that grows over many calls is judged again when it has doubled. */
bool hits_end(HitWatch *watch, Findings *findings, Error *error) {
    if (watch->input.hits == 0)
        return true;
    note_good(findings, CHECK_units);
    note_good(findings, CHECK_rings);
    if (findings->detector->map.columns > 0)
        note_good(findings, CHECK_map);
    const bool has_grown = watch->counts.hits > 2 * watch->judged_hits;
    watch->judged_hits = has_grown ? watch->counts.hits : watch->judged_hits;
    return (!has_grown || judge_stretch(watch, findings, error)) &&
           judge_yield(watch, findings, error);
}
