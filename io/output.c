#include "io/output.h"

#include "io/hdf5/format.h"
#include "io/text/formats.h"

#include <stdlib.h>
#include <strings.h>

bool has_suffix(const char *path, const char *suffix) {
    const size_t length = strlen(path);
    return length >= strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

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

bool output_open(Output *output, Target target, bool may_replace, Error *error) {
    const bool is_result = target.parts & PART_RINGS;
    const OutputFormat *format = NULL;
    for (size_t i = 0; i < LENGTH_OF(FORMATS); i++)
        if (has_suffix(target.path, FORMATS[i].suffix) && (FORMATS[i].holds_results || !is_result))
            format = &FORMATS[i];
    if (!format)
        return FAIL_CONFIG(error, "%s: the name's ending picks the format: .h5, %s", target.path,
                           is_result ? "or .csv or .tsv, perhaps with .gz"
                                     : ".txt, .csv or .tsv, the last three perhaps with .gz, or "
                                       "a slash for a legacy folder");
    if (target.compression > 0 && format->is_compressed == NEVER)
        return FAIL_CONFIG(error, "%s: --compress needs a name that ends in .h5 or .gz",
                           target.path);
    if (target.compression == 0 && format->is_compressed == ALWAYS)
        target.compression = DEFAULT_GZIP_LEVEL;
    if (!pending_open(&output->pending, target.path, may_replace, error))
        return false;
    target.path = output->pending.temporary;
    output->writer = format->open(target, error);
    return output->writer || FAIL_IN(error, "%s", output->pending.path);
}

static bool write_batch(void *context, const Batch *batch, Error *error) {
    Output *output = context;
    return output->writer->write(output->writer, batch, error) ||
           FAIL_IN(error, "%s", output->pending.path);
}

static bool drain(void *context, Error *error) {
    Output *output = context;
    return !output->writer->drain || output->writer->drain(output->writer, error) ||
           FAIL_IN(error, "%s", output->pending.path);
}

Sink output_sink(Output *output) {
    return (Sink){output, write_batch, drain};
}

bool output_write(Output *output, const Batch *batch, Error *error) {
    return write_batch(output, batch, error) && drain(output, error);
}

bool output_commit(Output *output, const Provenance *provenance, Error *error) {
    if (output->writer->finish && !output->writer->finish(output->writer, provenance, error))
        return FAIL_IN(error, "%s", output->pending.path);
    return pending_commit(&output->pending, error);
}

void output_close(Output *output) {
    if (output->writer && output->writer->close)
        output->writer->close(output->writer);
    free(output->writer);
    output->writer = NULL;
    pending_discard(&output->pending);
}
