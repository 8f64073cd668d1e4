#include "io/output.h"

#include "core/base/listener.h"
#include "core/base/pending.h"
#include "core/base/words.h"
#include "io/hdf5/format.h"
#include "io/names.h"
#include "io/text/formats.h"
#include "io/tracks.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *suffix;
    Writer *(*open)(Target target, Error *error);
    bool holds_results;
    enum { NEVER, IF_ASKED, ALWAYS } is_compressed;
} OutputFormat;

static const OutputFormat FORMATS[] = {{".h5", hdf5_writer_open, true, IF_ASKED},
                                       {".hdf5", hdf5_writer_open, true, IF_ASKED},
                                       {".csv", csv_writer_open, true, NEVER},
                                       {".csv.gz", csv_writer_open, true, ALWAYS},
                                       {".tsv", tsv_writer_open, true, NEVER},
                                       {".tsv.gz", tsv_writer_open, true, ALWAYS},
                                       {".txt", standalone_writer_open, false, NEVER},
                                       {".txt.gz", standalone_writer_open, false, ALWAYS},
                                       {"/", legacy_writer_open, false, NEVER}};

enum { DEFAULT_GZIP_LEVEL = 6 };

typedef struct {
    Sink sink;
    Pending pending; /* of a pipe, only the path */
    bool is_pipe;
    const OutputFormat *format;
    int compression;
    Writer *writer;
    Pending beside; /* text has its tracks in a table of their own */
    Writer *tracks;
} Output;

static bool fail_ending(const char *path, bool is_result, Error *error) {
    return FAIL_CONFIG(error, "%s: the name's ending picks the format: .h5, %s", path,
                       is_result ? "or .csv or .tsv, perhaps with .gz"
                                 : ".txt, .csv or .tsv, the last three perhaps with .gz, or a "
                                   "slash for a legacy folder");
}

static void warn_of_losses(const Output *output) {
    static const struct {
        unsigned parts;
        const char *name;
    } KINDS[] = {{PART_TRUTH | PART_LABELS, "the truth"}, {PART_TRACKS, "the tracks"}};
    const Unit unit = output->sink.provenance.unit;
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        if (column != COLUMN_id && is_table_column(column, HITS) &&
            (COLUMNS[column].part & output->sink.parts & ~output->writer->parts))
            warn("%s has no place for the hits' %s", output->pending.path,
                 column == COLUMN_t ? "times" : column_name(column));
    for (size_t i = 0; i < LENGTH_OF(KINDS); i++)
        if (KINDS[i].parts & output->sink.parts & ~output->writer->parts &
            (output->tracks ? ~(unsigned)PART_TRACKS : ~0U))
            warn("%s has no place for %s", output->pending.path, KINDS[i].name);
    if (unit != UNIT_UNKNOWN && unit != UNIT_CM && !output->writer->keeps_unit &&
        (output->sink.parts & PART_HITS))
        warn("%s cannot say that its lengths are in %s", output->pending.path, unit_symbol(unit));
}

static bool begin_tracks(Output *output, Error *error) {
    const Sink *sink = &output->sink;
    char path[PATH_MAX];
    if (output->is_pipe)
        return !(sink->parts & PART_PID) ||
               FAIL_CONFIG(error, "%s: a pipe has no place for the identified tracks; name a file",
                           sink->path);
    if (!tracks_companion(sink->path, path))
        return true;
    if (!(sink->parts & PART_TRACKS))
        return access(path, F_OK) != 0 || FAIL_FILE(error,
                                                    "%s would be taken for the tracks of %s, which "
                                                    "has none; remove it, or choose another name",
                                                    path, sink->path);
    return pending_open(&output->beside, path, output->pending.may_replace, error) &&
           ((output->tracks = track_writer_open(
                 (Target){output->beside.temporary, sink->parts, output->compression, false},
                 output->format->open == tsv_writer_open ? '\t' : ',', error)) ||
            FAIL_IN(error, "%s", path));
}

static bool begin(Sink *sink, Error *error) {
    Output *output = (Output *)sink;
    if ((sink->parts & PART_RINGS) && !output->format->holds_results)
        return fail_ending(sink->path, true, error);
    if (!begin_tracks(output, error))
        return false;
    const char *path = output->is_pipe ? sink->path : output->pending.temporary;
    output->writer = output->format->open(
        (Target){path, sink->parts, output->compression, output->is_pipe}, error);
    if (!output->writer)
        return FAIL_IN(error, "%s", sink->path);
    warn_of_losses(output);
    return true;
}

static bool write_batch(Sink *sink, const Batch *batch, Error *error) {
    Writer *writer = ((Output *)sink)->writer;
    Writer *tracks = ((Output *)sink)->tracks;
    return (writer->write(writer, batch, error) &&
            (!tracks || tracks->write(tracks, batch, error))) ||
           FAIL_IN(error, "%s", sink->path);
}

static bool drain(Sink *sink, Error *error) {
    Writer *writer = ((Output *)sink)->writer;
    return !writer->drain || writer->drain(writer, error) || FAIL_IN(error, "%s", sink->path);
}

static bool commit(Sink *sink, Error *error) {
    Output *output = (Output *)sink;
    if (output->writer->finish && !output->writer->finish(output->writer, &sink->provenance, error))
        return FAIL_IN(error, "%s", sink->path);
    if (output->tracks && !output->tracks->finish(output->tracks, &sink->provenance, error))
        return FAIL_IN(error, "%s", output->beside.path);
    return (!output->tracks || pending_commit(&output->beside, error)) &&
           (output->is_pipe || pending_commit(&output->pending, error));
}

static void close_output(Sink *sink) {
    Output *output = (Output *)sink;
    if (output->writer && output->writer->close)
        output->writer->close(output->writer);
    free(output->writer);
    pending_discard(&output->pending);
    if (output->tracks)
        output->tracks->close(output->tracks);
    free(output->tracks);
    pending_discard(&output->beside);
}

static const OutputFormat *format_named(const char *name, bool is_result) {
    for (const OutputFormat *format = FORMATS; format < FORMATS + LENGTH_OF(FORMATS); format++)
        if (has_suffix(name, format->suffix) && (format->holds_results || !is_result))
            return format;
    return NULL;
}

/* A pipe gets CSV, unless its name says otherwise. */
static bool set_up(Output *output, const char *path, ennring_writing writing, Error *error) {
    const bool is_result = writing.content == ENNRING_RESULTS;
    struct stat status;
    path = is_standard_output(path) ? STANDARD_STREAM : path;
    output->is_pipe =
        is_standard_output(path) || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
    output->format = format_named(path, is_result);
    if (!output->format && output->is_pipe)
        output->format = format_named(".csv", is_result);
    if (!output->format)
        return fail_ending(path, is_result, error);
    if (output->is_pipe && output->format->open == hdf5_writer_open)
        return FAIL_FILE(error, "%s: HDF5 cannot be written to a pipe", path);
    if (writing.compression > 9)
        return FAIL_CONFIG(error, "the compression is %u, but must be from 0 to 9",
                           writing.compression);
    if (writing.compression > 0 && output->format->is_compressed == NEVER)
        return FAIL_CONFIG(error, "%s: --compress needs a name that ends in .h5 or .gz", path);
    output->compression = writing.compression == 0 && output->format->is_compressed == ALWAYS
                              ? DEFAULT_GZIP_LEVEL
                              : (int)writing.compression;
    if (output->is_pipe)
        snprintf(output->pending.path, PATH_MAX, "%s", path);
    return output->is_pipe || pending_open(&output->pending, path, writing.replace, error);
}

Sink *output_open(const char *path, ennring_writing writing, Error *error) {
    Output *output = memory_new(1, sizeof *output, error);
    if (!output)
        return NULL;
    output->sink = (Sink){begin,
                          write_batch,
                          drain,
                          commit,
                          close_output,
                          .path = output->pending.path,
                          .second_path = output->beside.path};
    if (set_up(output, path, writing, error))
        return &output->sink;
    ennring_writer_free(&output->sink);
    return NULL;
}
