#include "io/join.h"

/* A sample that was converted since has another fingerprint, so a lone input is taken on trust
 * here, and the events themselves must then fit. */
bool join_begin(Join *join, Error *error) {
    const Provenance *made = &join->results.reader->provenance;
    const Input *sample = &join->sample.input;
    const Unit unit = join->sample.reader->provenance.unit;
    if (unit && made->unit && unit != made->unit)
        return FAIL_FILE(error, "%s: results of other events: they are in %s, but %s is in %s",
                         join->results.input.path, unit_symbol(made->unit), sample->path,
                         unit_symbol(unit));
    if (made->inputs.count <= 1)
        return true;
    int64_t fingerprint;
    if (!input_fingerprint(sample, &fingerprint, error))
        return false;
    for (join->source = 0; (size_t)join->source < made->inputs.count; join->source++)
        if (made->fingerprints.items[join->source] == fingerprint)
            return true;
    return FAIL_FILE(error, "%s: results of other events: %s is none of their %zu inputs",
                     join->results.input.path, sample->path, made->inputs.count);
}

bool join_next_result(Join *join, Error *error) {
    Cursor *results = &join->results;
    do {
        if (!cursor_next(results, error))
            return false;
    } while (!results->is_at_end && results->batch.source[results->event] != join->source);
    return true;
}

bool join_seek_sample(Join *join, Error *error) {
    const Cursor *results = &join->results;
    const int64_t entry = results->batch.entry[results->event];
    if (!cursor_seek(&join->sample, entry, error))
        return false;
    return !join->sample.is_at_end ||
           FAIL_FILE(error, "%s: results of other events: %s has no entry %" PRId64,
                     results->input.path, join->sample.input.path, entry);
}

bool join_next(Join *join, Error *error) {
    return join_next_result(join, error) &&
           (join->results.is_at_end || join_seek_sample(join, error));
}

Unit join_unit(const Join *join, Unit default_unit) {
    const Reader *results = join->results.reader;
    if (join->sample.reader->provenance.unit)
        return join->sample.reader->provenance.unit;
    return results && results->provenance.unit ? results->provenance.unit : default_unit;
}

void join_close(Join *join) {
    cursor_close(&join->sample);
    cursor_close(&join->results);
}
