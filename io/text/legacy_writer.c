/* Writes a legacy folder. The RefId is either the hit's own or the way to its truth, not both. */
#include "io/text/formats.h"
#include "io/text/printer.h"

#include <stdio.h>

typedef struct {
    Writer writer;
    const char *folder;
    int64_t last_id;
} LegacyWriter;

enum { ROW_NUMBER = COLUMN_COUNT, MOST_COLUMNS = 4 };

typedef struct {
    const char *prefix;
    size_t offsets, n_columns, columns[MOST_COLUMNS];
} FileLayout;

static bool write_file(const LegacyWriter *self, FileLayout layout, const Batch *batch,
                       size_t event, Error *error) {
    const int64_t *offsets = batch_values(batch, layout.offsets, event);
    char path[PATH_MAX + 64];
    Printer printer;
    snprintf(path, sizeof path, "%s/%s%" PRId64, self->folder, layout.prefix, batch->id[event]);
    if (printer_open(&printer, path, 0, error)) {
        print(&printer, "%" PRId64 "\n", offsets[1] - offsets[0]);
        for (int64_t row = offsets[0]; row < offsets[1]; row++) {
            for (size_t i = 0; i < layout.n_columns; i++) {
                const char after = i + 1 < layout.n_columns ? ' ' : '\n';
                if (layout.columns[i] == ROW_NUMBER)
                    print(&printer, "%" PRId64 "%c", row - offsets[0], after);
                else
                    print_value(&printer, batch, layout.columns[i], (size_t)row, after);
            }
        }
    }
    return printer_close(&printer, error);
}

static bool write_legacy(Writer *writer, const Batch *batch, Error *error) {
    LegacyWriter *self = (LegacyWriter *)writer;
    const bool has_truth = writer->parts & PART_TRUTH;
    const FileLayout hits = {LEGACY_HITS,
                             COLUMN_hit_offsets,
                             writer->parts & (PART_TRUTH | PART_REF_IDS) ? 3 : 2,
                             {COLUMN_x, COLUMN_y, has_truth ? ROW_NUMBER : COLUMN_ref_id}};
    const FileLayout points = {
        LEGACY_POINTS, COLUMN_hit_offsets, 3, {COLUMN_x, COLUMN_y, COLUMN_label}};
    const FileLayout tracks = {LEGACY_TRACKS,
                               COLUMN_truth_offsets,
                               4,
                               {COLUMN_true_x, COLUMN_true_y, COLUMN_true_r, COLUMN_primary}};
    for (size_t event = 0; event < batch->count[EVENTS]; event++) {
        if (batch->id[event] <= self->last_id)
            return FAIL_FILE(error,
                             "a legacy folder needs ids that rise from 0 or more, which event "
                             "%" PRId64 " breaks",
                             batch->id[event]);
        self->last_id = batch->id[event];
        if (!write_file(self, hits, batch, event, error) ||
            (has_truth && !(write_file(self, points, batch, event, error) &&
                            write_file(self, tracks, batch, event, error))))
            return false;
    }
    return true;
}

static bool finish_legacy(Writer *writer, const Provenance *provenance, Error *error) {
    (void)provenance;
    return ((LegacyWriter *)writer)->last_id >= 0 ||
           FAIL_FILE(error, "there is no event, and an empty folder could not be read");
}

Writer *legacy_writer_open(Target target, Error *error) {
    LegacyWriter *self = memory_new(1, sizeof *self, error);
    if (!self)
        return NULL;
    const unsigned truth = PART_LABELS | PART_TRUTH;
    const bool keeps_truth = (target.parts & (truth | PART_REF_IDS)) == truth;
    const unsigned kept = PART_ID | PART_HITS | (keeps_truth ? truth : PART_REF_IDS);
    *self = (LegacyWriter){
        {.write = write_legacy, .finish = finish_legacy, .parts = target.parts & kept},
        target.path,
        -1};
    return &self->writer;
}
