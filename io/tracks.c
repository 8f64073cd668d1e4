#include "io/tracks.h"

#include "core/base/words.h"
#include "io/text/formats.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    Reader reader;
    Reader *hits, *table;
    const char *path;
    Batch waiting; /* events of the table; none at its end */
    size_t next;
} Joined;

bool tracks_companion(const char *path, char companion[PATH_MAX]) {
    static const char *const ENDINGS[][2] = {{".csv", ".csv"},       {".tsv", ".tsv"},
                                             {".txt", ".csv"},       {".csv.gz", ".csv.gz"},
                                             {".tsv.gz", ".tsv.gz"}, {".txt.gz", ".csv.gz"}};
    for (size_t i = 0; i < LENGTH_OF(ENDINGS); i++)
        if (has_suffix(path, ENDINGS[i][0]))
            return snprintf(companion, PATH_MAX, "%.*s.tracks%s",
                            (int)(strlen(path) - strlen(ENDINGS[i][0])), path,
                            ENDINGS[i][1]) < PATH_MAX;
    return false;
}

static bool fetch(Joined *self, Error *error) {
    if (self->next < self->waiting.count[EVENTS])
        return true;
    self->next = 0;
    return reader_read(self->table, &self->waiting, COPY_LIMIT, error);
}

static bool take_tracks(Joined *self, Batch *batch, Error *error) {
    const int64_t *offsets = self->waiting.track_offsets + self->next++;
    const size_t count = (size_t)(offsets[1] - offsets[0]);
    const size_t row = batch->count[TRACKS];
    if (!batch_resize(batch, TRACKS, row + count, error))
        return false;
    for (size_t i = 0; count > 0 && i < COLUMN_COUNT; i++)
        if (COLUMNS[i].level == TRACKS && (COLUMNS[i].part & batch->parts))
            memcpy(batch_values(batch, i, row), batch_values(&self->waiting, i, (size_t)offsets[0]),
                   count * COLUMNS[i].size);
    return fetch(self, error);
}

static bool read_joined(Reader *reader, Batch *batch, BatchLimit limit, Error *error) {
    Joined *self = (Joined *)reader;
    if (!reader_read(self->hits, batch, limit, error) ||
        !batch_add_parts(batch, reader->parts, error))
        return false;
    reader->entry = self->hits->entry;
    reader->progress = self->hits->progress;
    for (size_t event = 0; event < batch->count[EVENTS]; event++) {
        if (self->waiting.count[EVENTS] > 0 && self->waiting.id[self->next] == batch->id[event] &&
            !take_tracks(self, batch, error))
            return false;
        batch->track_offsets[event + 1] = (int64_t)batch->count[TRACKS];
    }
    return batch->count[EVENTS] > 0 || self->waiting.count[EVENTS] == 0 ||
           FAIL_FILE(error,
                     "%s: the tracks do not match the hits: event %" PRId64
                     " is none of theirs, or is out of their order",
                     self->path, self->waiting.id[self->next]);
}

static void close_joined(Reader *reader) {
    Joined *self = (Joined *)reader;
    reader_close(self->hits);
    reader_close(self->table);
    batch_free(&self->waiting);
}

static bool adopt(Joined *self, StatedUnits units, unsigned wanted, Error *error) {
    const Unit own = self->table->units.length;
    const Unit theirs = self->hits->units.length;
    if (self->hits->parts & PART_TRACKS)
        return FAIL_FILE(error, "%s: the input has tracks of its own already", self->path);
    if (own && theirs && own != theirs)
        return FAIL_FILE(error, "%s is in %s, but the hits are in %s; give both one unit",
                         self->path, unit_symbol(own), unit_symbol(theirs));
    self->reader.units.length = theirs ? theirs : own;
    self->reader.parts = self->hits->parts | (self->table->parts & wanted);
    self->table->units.time = self->table->units.time > 0 ? self->table->units.time : units.time;
    bool ok = true;
    for (const Reader *const *part = (const Reader *[]){self->hits, self->table, NULL}; *part;
         part++)
        for (size_t i = 0; ok && i < (*part)->unused.count; i++)
            ok = texts_add(&self->reader.unused, (*part)->unused.items[i], error);
    return ok && fetch(self, error);
}

Reader *tracks_join(Reader *hits, const char *path, StatedUnits units, unsigned wanted,
                    Error *error) {
    static const Layout OF_TRACKS = {.is_of_tracks = true};
    Joined *self = memory_new(1, sizeof *self, error);
    if (!self)
        return reader_close(hits), NULL;
    *self = (Joined){{.read = read_joined, .close = close_joined, .n_events = UNKNOWN_COUNT},
                     hits,
                     .path = path};
    if ((self->table = table_reader_open((TextFile){path, NULL}, &OF_TRACKS, error)) &&
        adopt(self, units, wanted, error))
        return &self->reader;
    reader_close(&self->reader);
    return NULL;
}
