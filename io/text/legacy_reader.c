/* The legacy form: a file of hits for each event, and perhaps two files of truth beside it. */
#include "io/text/formats.h"

#include <stdlib.h>

typedef struct {
    Reader reader;
    const LegacyFiles *files;
    Layout layout;
    bool is_layout_given;
    Cells row;
    OpenEvent event;
    ARRAY(int32_t) track_of; /* by point */
} LegacyReader;

typedef bool TakeRow(LegacyReader *self, Error *error);

/* All three files are rows, after an optional line with their number. */
static bool read_rows(LegacyReader *self, Lines *lines, TakeRow *take, Error *error) {
    int64_t announced = 0;
    int64_t count_line = 0;
    if (!cells_next(&self->row, lines, error))
        return false;
    if (self->row.count == 1) {
        count_line = lines_number(lines);
        if (!cell_to_integer(self->row.items[0], "the count", &announced, error))
            return lines_blame(lines, error);
        if (!cells_next(&self->row, lines, error))
            return false;
    }
    const size_t width = self->row.count;
    int64_t count = 0;
    for (; self->row.count > 0; count++) {
        if (self->row.count != width)
            return FAIL_LINE(lines, error, "it has %zu values, but the lines before have %zu",
                             self->row.count, width);
        if (!take(self, error))
            return lines_blame(lines, error);
        if (!cells_next(&self->row, lines, error))
            return false;
    }
    if (count_line > 0 && count != announced)
        return FAIL_LINE(lines, error,
                         "the count on line %" PRId64 " is %" PRId64 ", but %" PRId64
                         " lines follow it",
                         count_line, announced, count);
    return true;
}

static bool read_file(LegacyReader *self, const char *path, TakeRow *take, Error *error) {
    Lines *lines = lines_open((TextFile){path, NULL}, error);
    const bool ok = lines && read_rows(self, lines, take, error);
    lines_close(lines);
    return ok;
}

static bool check_width(const LegacyReader *self, Error *error) {
    const size_t width = self->row.count;
    if (self->is_layout_given)
        return width >= self->layout.n_cells ||
               FAIL_FILE(error, "it has %zu values, but --columns names %zu", width,
                         self->layout.n_cells);
    if (width != 2 && width != 3 && width != 5)
        return FAIL_FILE(error,
                         "it has %zu values, but a hit is 'x y [RefId [quality localIndex]]'; "
                         "--columns names other layouts",
                         width);
    return self->layout.n_cells == 0 || (width > 2) == self->layout.has[COLUMN_ref_id] ||
           FAIL_FILE(error, "some files have a RefId and some have none; --columns x,y reads both");
}

static bool take_layout(LegacyReader *self, Error *error) {
    return self->layout.n_cells > 0 ||
           (check_width(self, error) &&
            layout_parse(&self->layout, self->row.count > 2 ? "x,y,ref_id" : "x,y", error));
}

static bool take_hit(LegacyReader *self, Error *error) {
    return check_width(self, error) &&
           event_add_hit(&self->event, &self->layout, self->row.items, error);
}

static bool take_track(LegacyReader *self, Error *error) {
    Batch *batch = self->event.batch;
    char *const *cells = self->row.items;
    const size_t ring = batch->count[TRUE_RINGS];
    int64_t primary = 1;
    if (self->row.count != 3 && self->row.count != 4)
        return FAIL_FILE(error, "it has %zu values, but a ring is 'x y r [primary]'",
                         self->row.count);
    if (!batch_resize(batch, TRUE_RINGS, ring + 1, error) ||
        (self->row.count == 4 && !cell_to_integer(cells[3], "primary", &primary, error)))
        return false;
    batch->primary[ring] = primary != 0;
    return cell_to_float(cells[0], "x", &batch->true_x[ring], error) &&
           cell_to_float(cells[1], "y", &batch->true_y[ring], error) &&
           cell_to_float(cells[2], "r", &batch->true_r[ring], error);
}

static bool take_point(LegacyReader *self, Error *error) {
    const Batch *batch = self->event.batch;
    const int64_t n_tracks =
        (int64_t)batch->count[TRUE_RINGS] - batch->truth_offsets[batch->count[EVENTS]];
    int64_t track;
    if (self->row.count != 3)
        return FAIL_FILE(error, "it has %zu values, but a point is 'x y track'", self->row.count);
    if (!cell_to_integer(self->row.items[2], "the track", &track, error))
        return false;
    if (track >= n_tracks)
        return FAIL_FILE(error, "it names track %" PRId64 ", but the event has %" PRId64, track,
                         n_tracks);
    return ARRAY_PUSH(self->track_of, track < LABEL_UNKNOWN ? LABEL_NOISE : (int32_t)track, error);
}

static bool read_truth(LegacyReader *self, const LegacyFile *file, Error *error) {
    Batch *batch = self->event.batch;
    char tracks[PATH_MAX];
    char points[PATH_MAX];
    const bool has_tracks = legacy_companion(file, LEGACY_TRACKS, tracks);
    const bool has_points = legacy_companion(file, LEGACY_POINTS, points);
    if (!has_tracks && !has_points && self->event.n_hits == 0)
        return true;
    self->track_of.count = 0;
    if (!read_file(self, tracks, take_track, error) || !read_file(self, points, take_point, error))
        return false;
    for (size_t hit = self->event.first_hit; hit < batch->count[HITS]; hit++) {
        const int64_t point = batch->ref_id[hit];
        if (point >= (int64_t)self->track_of.count)
            return FAIL_FILE(error, "%s: a hit has the RefId %" PRId64 ", but %s has %zu rows",
                             file->path, point, points, self->track_of.count);
        batch->label[hit] = point < 0 ? LABEL_NOISE : self->track_of.items[point];
    }
    return true;
}

static bool read_legacy(Reader *reader, Batch *batch, BatchLimit limit, Error *error) {
    LegacyReader *self = (LegacyReader *)reader;
    while (reader->entry < reader->n_events && !batch_is_full(batch, limit)) {
        const LegacyFile *file = &self->files->items[reader->entry];
        event_begin(&self->event, batch);
        if (!read_file(self, file->path, take_hit, error) ||
            ((reader->parts & PART_TRUTH) && !read_truth(self, file, error)) ||
            !event_end(&self->event, reader, file->number, error))
            return false;
    }
    return true;
}

static void close_legacy(Reader *reader) {
    LegacyReader *self = (LegacyReader *)reader;
    free(self->row.items);
    free(self->track_of.items);
}

/* The first file with a hit shows whether hits have RefIds, and whether there is truth. */
static bool survey(LegacyReader *self, bool wants_truth, Error *error) {
    size_t count = 0;
    do {
        if (!read_file(self, self->files->items[count++].path, take_layout, error))
            return false;
    } while (self->layout.n_cells == 0 && count < self->files->count);
    const LegacyFile *file = &self->files->items[count - 1];
    char path[PATH_MAX];
    self->reader.parts = layout_parts(&self->layout);
    if (wants_truth && self->layout.has[COLUMN_ref_id] &&
        (legacy_companion(file, LEGACY_TRACKS, path) ||
         legacy_companion(file, LEGACY_POINTS, path)))
        self->reader.parts |= PART_LABELS | PART_TRUTH;
    return true;
}

Reader *legacy_reader_open(const LegacyFiles *files, const Layout *layout, bool wants_truth,
                           Error *error) {
    LegacyReader *self = memory_new(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->reader =
        (Reader){.read = read_legacy, .close = close_legacy, .n_events = (int64_t)files->count};
    self->files = files;
    self->layout = *layout;
    self->is_layout_given = layout->n_cells > 0;
    if (survey(self, wants_truth, error))
        return &self->reader;
    reader_close(&self->reader);
    return NULL;
}
