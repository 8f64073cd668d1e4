#include "core/analysis/join.h"

#include <inttypes.h>
#include <stdlib.h>

/* A sample that was converted since has another fingerprint, so a lone input is taken on trust
 * here, and the events themselves must then fit. */
static bool match_inputs(Join *join, Source *sample, const Source *results, Error *error) {
    const Provenance *made = &results->provenance;
    const Provenance *own = &sample->provenance;
    if (made->identities.count <= 1 || own->inputs.count == 0)
        return true;
    if (!source_describe(sample, error))
        return false;
    size_t next = 0;
    for (size_t i = 0; i < made->identities.count; i++) {
        const bool is_next =
            next < own->identities.count &&
            own->identities.items[next].fingerprint == made->identities.items[i].fingerprint;
        if (!ARRAY_PUSH(join->input_of, is_next ? (int32_t)next++ : -1, error))
            return false;
    }
    return next == own->identities.count ||
           FAIL_FILE(
               error,
               "%s: results of other events: %s is none of their %zu inputs, or out of their order",
               results->name, own->inputs.items[next], made->identities.count);
}

bool join_open(Join *join, Source *sample, Source *results, Error *error) {
    *join = (Join){.sample.source = sample, .results.source = results};
    if (!(sample->parts & PART_HITS))
        return FAIL_FILE(error, "%s: it holds no hits", sample->name);
    if (!results)
        return true;
    if (!(results->parts & PART_RINGS))
        return FAIL_FILE(error, "%s: it holds no rings", results->name);
    const Unit unit = sample->provenance.unit;
    const Unit theirs = results->provenance.unit;
    if (unit && theirs && unit != theirs)
        return FAIL_FILE(error, "%s: results of other events: they are in %s, but %s is in %s",
                         results->name, unit_symbol(theirs), sample->name, unit_symbol(unit));
    return match_inputs(join, sample, results, error);
}

static int32_t wanted_input(const Join *join) {
    const int32_t input = join->results.batch.source[join->results.event];
    if (join->input_of.count == 0)
        return input;
    return (size_t)input < join->input_of.count ? join->input_of.items[input] : -1;
}

bool join_next_result(Join *join, Error *error) {
    do {
        if (!cursor_next(&join->results, error))
            return false;
    } while (!join->results.is_at_end && wanted_input(join) < 0);
    return true;
}

/* The ids must agree, and each ring must list hits that the event has and that lie near it. */
static bool check_result_fits(const Batch *sample, size_t sample_event, const Batch *results,
                              size_t result_event, Error *error) {
    const int64_t id = sample->id[sample_event];
    if (results->id[result_event] != id)
        return FAIL_FILE(
            error, "results of other events: id %" PRId64 " stands where the sample has %" PRId64,
            results->id[result_event], id);
    const ENNInput hits = batch_event_hits(sample, sample_event);
    size_t n_far = 0;
    size_t n_listed = 0;
    const int64_t end = results->ring_offsets[result_event + 1];
    for (int64_t ring = results->ring_offsets[result_event]; ring < end; ring++) {
        for (int64_t i = results->member_offsets[ring]; i < results->member_offsets[ring + 1];
             i++) {
            const uint32_t hit = results->member[i];
            if (hit >= hits.n_hits)
                return FAIL_FILE(error,
                                 "results of other events: a ring lists hit %u of event %" PRId64
                                 ", which has %zu",
                                 hit, id, hits.n_hits);
            const float dx = hits.x[hit] - results->ring_x[ring];
            const float dy = hits.y[hit] - results->ring_y[ring];
            n_far += dx * dx + dy * dy > 9 * results->ring_r[ring] * results->ring_r[ring];
            n_listed++;
        }
    }
    if (2 * n_far > n_listed)
        return FAIL_FILE(error,
                         "results of other events: the rings of event %" PRId64
                         " lie far from the hits they list",
                         id);
    return true;
}

bool join_seek_sample(Join *join, Error *error) {
    Cursor *sample = &join->sample;
    const Cursor *results = &join->results;
    const int64_t entry = results->batch.entry[results->event];
    const int32_t input = wanted_input(join);
    if (sample->source->provenance.inputs.count == 1)
        sample->source->wanted_from = entry;
    do {
        if (!cursor_next(sample, error))
            return false;
        if (sample->is_at_end)
            return FAIL_FILE(
                error, "%s: results of other events, or out of order: %s has no entry %" PRId64,
                results->source->name, sample->source->name, entry);
    } while (sample->batch.source[sample->event] != input ||
             sample->batch.entry[sample->event] != entry);
    return check_result_fits(&sample->batch, sample->event, &results->batch, results->event,
                             error) ||
           FAIL_IN(error, "%s against %s", results->source->name, sample->source->name);
}

Unit join_unit(const Join *join, Unit default_unit) {
    const Source *results = join->results.source;
    if (join->sample.source->provenance.unit)
        return join->sample.source->provenance.unit;
    return results && results->provenance.unit ? results->provenance.unit : default_unit;
}

void join_close(Join *join) {
    batch_free(&join->sample.batch);
    batch_free(&join->results.batch);
    free(join->input_of.items);
}
