/* Writes the text forms that are one file: standalone events, tables of hits, of rings and of
 * tracks. */
#include "io/text/formats.h"
#include "io/text/ids.h"
#include "io/text/printer.h"

#include <stdlib.h>
#include <string.h>

typedef struct TextWriter TextWriter;
struct TextWriter {
    Writer writer;
    Printer printer;
    char separator;
    bool (*write_event)(TextWriter *self, const Batch *batch, size_t event, Error *error);
    bool has_written, is_pipe;
    IdSet ids;
};

static bool is_written(const TextWriter *self, size_t column, Level level) {
    return COLUMNS[column].level == level && COLUMNS[column].into == VALUES &&
           (COLUMNS[column].part & self->writer.parts);
}

/* What follows a column's value in a row that ends with its level. */
static char after(const TextWriter *self, size_t column) {
    for (size_t next = column + 1; next < COLUMN_COUNT; next++)
        if (is_written(self, next, COLUMNS[column].level))
            return self->separator;
    return '\n';
}

/* A column is named as its dataset, without the first group: /rings/fit/x is fit_x. */
static void print_names(TextWriter *self, Level level, bool ends_row) {
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (!is_written(self, i, level))
            continue;
        for (const char *name = strchr(COLUMNS[i].path + 1, '/') + 1; *name; name++)
            print(&self->printer, "%c", *name == '/' ? '_' : *name);
        print(&self->printer, "%c", ends_row ? after(self, i) : self->separator);
    }
}

static void print_hit(TextWriter *self, const Batch *batch, int64_t hit) {
    for (size_t i = COLUMN_x; COLUMNS[i].level == HITS; i++)
        if (is_written(self, i, HITS))
            print_value(&self->printer, batch, i, (size_t)hit, after(self, i));
}

static bool write_standalone(TextWriter *self, const Batch *batch, size_t event, Error *error) {
    const int64_t *offsets = batch->hit_offsets + event;
    print(&self->printer, "%" PRId64 " %" PRId64 "\n", batch->id[event], offsets[1] - offsets[0]);
    for (int64_t hit = offsets[0]; hit < offsets[1]; hit++)
        print_hit(self, batch, hit);
    return printer_check(&self->printer, error);
}

/* A table tells its events apart by their ids alone. */
static bool check_id(TextWriter *self, int64_t id, Error *error) {
    bool is_repeat;
    return ids_add(&self->ids, id, &is_repeat, error) &&
           (!is_repeat ||
            FAIL_FILE(
                error,
                "two events have the id %" PRId64
                ", which a table could not tell apart; write .h5%s, or a table for each input",
                id, self->writer.parts & PART_TRACKS ? "" : " or .txt"));
}

static bool write_hit_rows(TextWriter *self, const Batch *batch, size_t event, Error *error) {
    const int64_t *offsets = batch->hit_offsets + event;
    if (!check_id(self, batch->id[event], error))
        return false;
    for (int64_t hit = offsets[0]; hit < offsets[1]; hit++) {
        print_value(&self->printer, batch, COLUMN_id, event, self->separator);
        print_hit(self, batch, hit);
    }
    if (offsets[0] == offsets[1]) {
        print_value(&self->printer, batch, COLUMN_id, event, self->separator);
        for (size_t i = 0; i < COLUMN_COUNT; i++)
            if (is_written(self, i, HITS))
                print(&self->printer, "%c", after(self, i));
    }
    return printer_check(&self->printer, error);
}

/* A list of hits is one cell, with spaces in it. */
static void print_lists(TextWriter *self, const Batch *batch, int64_t ring) {
    const size_t end = (size_t)batch->member_offsets[ring + 1];
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (is_written(self, i, MEMBERS))
            for (size_t row = (size_t)batch->member_offsets[ring]; row < end; row++)
                print_value(&self->printer, batch, i, row,
                            (char)(row + 1 < end ? ' ' : after(self, i)));
}

static bool write_ring_rows(TextWriter *self, const Batch *batch, size_t event, Error *error) {
    const int64_t *offsets = batch->ring_offsets + event;
    for (int64_t ring = offsets[0]; ring < offsets[1]; ring++) {
        for (size_t i = COLUMN_id; i <= COLUMN_entry; i++)
            print_value(&self->printer, batch, i, event, self->separator);
        print(&self->printer, "%" PRId64 "%c", ring - offsets[0], self->separator);
        for (size_t i = 0; i < COLUMN_COUNT; i++)
            if (is_written(self, i, RINGS))
                print_value(&self->printer, batch, i, (size_t)ring, self->separator);
        print_lists(self, batch, ring);
    }
    return printer_check(&self->printer, error);
}

static bool write_track_rows(TextWriter *self, const Batch *batch, size_t event, Error *error) {
    const bool is_result = self->writer.parts & PART_RINGS;
    if (!is_result && !check_id(self, batch->id[event], error))
        return false;
    for (int64_t track = batch->track_offsets[event]; track < batch->track_offsets[event + 1];
         track++) {
        for (size_t i = COLUMN_id; i <= (is_result ? COLUMN_entry : COLUMN_id); i++)
            print_value(&self->printer, batch, i, event, self->separator);
        for (size_t i = 0; i < COLUMN_COUNT; i++)
            if (is_written(self, i, TRACKS))
                print_value(&self->printer, batch, i, (size_t)track, after(self, i));
    }
    return printer_check(&self->printer, error);
}

static bool write_text(Writer *writer, const Batch *batch, Error *error) {
    TextWriter *self = (TextWriter *)writer;
    self->has_written |= batch->count[EVENTS] > 0;
    for (size_t event = 0; event < batch->count[EVENTS]; event++)
        if (!self->write_event(self, batch, event, error))
            return false;
    return !self->is_pipe || printer_flush(&self->printer, error);
}

static bool finish_text(Writer *writer, const Provenance *provenance, Error *error) {
    (void)provenance;
    TextWriter *self = (TextWriter *)writer;
    if (!self->has_written && self->write_event == write_standalone)
        print(&self->printer, NO_EVENTS "\n");
    return printer_close(&self->printer, error);
}

static void close_text(Writer *writer) {
    Error ignored;
    printer_close(&((TextWriter *)writer)->printer, &ignored);
    ids_free(&((TextWriter *)writer)->ids);
}

static TextWriter *open_text(Target target, unsigned kept, char separator, Error *error) {
    TextWriter *self = memory_new(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->writer = (Writer){write_text, NULL, finish_text, close_text, target.parts & kept, false};
    self->separator = separator;
    self->is_pipe = target.is_pipe;
    if (printer_open(&self->printer, target.path, target.compression, error))
        return self;
    close_text(&self->writer);
    free(self);
    return NULL;
}

Writer *standalone_writer_open(Target target, Error *error) {
    TextWriter *self = open_text(target, PART_ID | PART_HITS, ' ', error);
    if (self)
        self->write_event = write_standalone;
    return (Writer *)self;
}

static Writer *open_table(Target target, char separator, Error *error) {
    TextWriter *self =
        open_text(target, ~(TRUTH_PARTS | TRACK_PARTS | PID_PARTS), separator, error);
    if (!self)
        return NULL;
    print(&self->printer, "event%c", separator);
    if (target.parts & PART_RINGS) {
        print(&self->printer, "source%centry%cring%c", separator, separator, separator);
        print_names(self, RINGS, false);
        print_names(self, MEMBERS, true);
        self->write_event = write_ring_rows;
    } else {
        print_names(self, HITS, true);
        self->write_event = write_hit_rows;
    }
    return &self->writer;
}

Writer *track_writer_open(Target target, char separator, Error *error) {
    TextWriter *self = open_text(target, ~0U, separator, error);
    if (!self)
        return NULL;
    print(&self->printer, "event%c", separator);
    if (target.parts & PART_RINGS)
        print(&self->printer, "source%centry%c", separator, separator);
    print_names(self, TRACKS, true);
    self->write_event = write_track_rows;
    return &self->writer;
}

Writer *csv_writer_open(Target target, Error *error) {
    return open_table(target, ',', error);
}

Writer *tsv_writer_open(Target target, Error *error) {
    return open_table(target, '\t', error);
}
