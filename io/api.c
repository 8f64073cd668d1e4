/* The public functions that read and write files. */
#include "core/base/call.h"
#include "core/base/pending.h"
#include "io/inputs.h"
#include "io/merge.h"
#include "io/output.h"

#include <errno.h>

static bool check_paths(const char *const *paths, size_t n_paths, Error *error) {
    for (size_t i = 0; i < n_paths; i++)
        if (!paths || !paths[i])
            return FAIL_ARGUMENT(error, "path %zu is a null pointer", i);
    return n_paths > 0 || FAIL_ARGUMENT(error, "there is no path to read");
}

static bool take_reading(const ennring_reading *given, Reading *reading, Error *error) {
    static const unsigned WANTED[] = {[ENNRING_ANY_CONTENT] = EVENT_PARTS | RESULT_PARTS,
                                      [ENNRING_EVENTS] = EVENT_PARTS,
                                      [ENNRING_EVENTS_WITHOUT_TRUTH] = EVENT_PARTS & ~TRUTH_PARTS,
                                      [ENNRING_RESULTS] = RESULT_PARTS};
    if (given->content >= LENGTH_OF(WANTED))
        return FAIL_ARGUMENT(error, "the content is none of the ENNRING_ values");
    *reading = (Reading){.wanted = WANTED[given->content], .tracks = given->tracks};
    while (given->format && strcmp(given->format, FORMAT_NAMES[reading->format]) != 0)
        if (++reading->format == FORMAT_COUNT)
            return FAIL_CONFIG(
                error, "--format is '%s', but must be one of auto, hdf5, legacy, standalone, table",
                given->format);
    if (given->time_unit && (reading->units.time = time_unit_named(given->time_unit)) == 0)
        return FAIL_CONFIG(error, "the time unit is '%s', but must be ps, ns, us, ms or s",
                           given->time_unit);
    return (!given->columns || layout_parse(&reading->layout, given->columns, error)) &&
           (!given->length_unit || unit_parse(given->length_unit, &reading->units.length, error));
}

static bool open_reader(const char *const *paths, size_t n_paths, const ennring_reading *theirs,
                        Source **place, Error *error) {
    ennring_reading given = {0};
    Reading reading;
    if (!struct_adopt(&given, sizeof given, theirs, SIZE_UP_TO(ennring_reading, n_shards), error) ||
        !take_reading(&given, &reading, error))
        return false;
    const Selection selection = {given.first, given.has_end ? given.end : INT64_MAX, given.shard,
                                 given.n_shards ? given.n_shards : 1};
    if (selection.first < 0 || selection.end < selection.first || selection.shard < 0 ||
        selection.shard >= selection.n_shards || selection.n_shards > INT32_MAX)
        return FAIL_ARGUMENT(error, "the positions or the shard are out of range");
    Source *source = inputs_open(paths, n_paths, &reading, selection, error);
    char options[400];
    snprintf(options, sizeof options, "format=%s columns=%s%s%s", FORMAT_NAMES[reading.format],
             given.columns ? given.columns : "auto", given.time_unit ? " time_unit=" : "",
             given.time_unit ? given.time_unit : "");
    if (source &&
        (!(source->parts & PART_HITS) || text_copy(&source->provenance.options, options, error)))
        *place = source;
    else
        source_free(source);
    return *place;
}

int ennring_reader_open(const char *const *paths, size_t n_paths, const ennring_reading *reading,
                        ennring_reader **reader, ennring_error *error) {
    RETURN_CALL(CLEARED(reader, cause) && check_paths(paths, n_paths, cause) &&
                open_reader(paths, n_paths, reading, reader, cause));
}

int ennring_reader_merge(const char *const *paths, size_t n_paths, ennring_reader **reader,
                         ennring_error *error) {
    RETURN_CALL(CLEARED(reader, cause) && check_paths(paths, n_paths, cause) &&
                (*reader = merge_open(paths, n_paths, cause)));
}

int ennring_reader_uses(const ennring_reader *reader, const char *path) {
    return reader && path && reader->uses && reader->uses(reader, path);
}

uint64_t ennring_reader_stamp(const ennring_reader *reader) {
    return reader ? reader->stamp : 0;
}

int ennring_writer_open(const char *path, const ennring_writing *writing, ennring_writer **writer,
                        ennring_error *error) {
    ennring_writing given = {0};
    RETURN_CALL(
        CLEARED(writer, cause) && GIVEN(path, cause) &&
        struct_adopt(&given, sizeof given, writing, SIZE_UP_TO(ennring_writing, replace), cause) &&
        (*writer = output_open(path, given, cause)));
}

ennring_column ennring_table_column(const char *name, int is_of_tracks, double *factor) {
    const Name found = name_lookup(name ? name : "", is_of_tracks ? TRACKS : HITS);
    StatedUnits units = {0};
    Error ignored;
    if (found.column == COLUMN_COUNT ||
        !units_state(&units, COLUMNS[found.column].quantity, found.unit, name, &ignored))
        return (ennring_column){0};
    if (factor)
        *factor = units.time > 0 ? units.time / 1e3 : units.momentum > 0 ? units.momentum : 1;
    return (ennring_column){.name = COLUMNS[found.column].path,
                            .unit = units.length ? unit_symbol(units.length) : ""};
}

static bool fill(Pending *pending, const char *text, Error *error) {
    FILE *stream = fopen(pending->temporary, "we");
    const bool is_written = stream && fputs(text, stream) >= 0;
    const bool is_closed = stream && fclose(stream) == 0;
    return is_written && is_closed
               ? pending_commit(pending, error)
               : FAIL_FILE(error, "%s: cannot write: %s", pending->path, strerror(errno));
}

static bool save_text(const char *path, const char *text, bool may_replace, Error *error) {
    Pending pending;
    const bool ok =
        pending_open(&pending, path, may_replace, error) && (!text || fill(&pending, text, error));
    pending_discard(&pending);
    return ok;
}

int ennring_save_text(const char *path, const char *text, int replace, ennring_error *error) {
    RETURN_CALL(GIVEN(path, cause) && save_text(path, text, replace, cause));
}
