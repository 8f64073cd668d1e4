/* What the text forms share: a line of cells that is one hit, or one track. */
#ifndef ENNRING_IO_TEXT_HIT_LINE_H
#define ENNRING_IO_TEXT_HIT_LINE_H

#include "io/reader.h"
#include "io/text/cells.h"

/* Which cell gives which column of a batch. */
typedef struct {
    size_t n_cells; /* 0: there is no layout */
    bool is_of_tracks;
    bool has[COLUMN_COUNT];
    uint32_t cell[COLUMN_COUNT];
    uint16_t n_columns, columns[COLUMN_COUNT]; /* those that it has */
} Layout;

void layout_set(Layout *layout, size_t column, size_t cell);
void layout_drop(Layout *layout, size_t column);

/* Reads a list such as "x,y,-,ref_id". */
MUST_USE bool layout_parse(Layout *layout, const char *list, Error *error);

unsigned layout_parts(const Layout *layout);

static inline Level layout_level(const Layout *layout) {
    return layout->is_of_tracks ? TRACKS : HITS;
}

bool is_absent(const char *cell);

static inline size_t layout_x(const Layout *layout) {
    return layout->is_of_tracks ? COLUMN_track_x : COLUMN_x;
}

static inline size_t layout_y(const Layout *layout) {
    return layout->is_of_tracks ? COLUMN_track_y : COLUMN_y;
}

/* These leave it to the caller to name the line. */
MUST_USE bool cell_to_float(const char *cell, const char *name, float *value, Error *error);
MUST_USE bool cell_to_integer(const char *cell, const char *name, int64_t *value, Error *error);

/* Hits lie on a camera's pixels, so a file spells the same few coordinates again and again. To
 * remember them halves the time that reading takes. */
enum { SPELLING_BITS = 13 };
typedef struct {
    uint64_t head, tail; /* the text, if it has at most 16 bytes */
    float value;
} Spelling;

/* An event that is being appended to a batch. Zero it at first, and reuse it. */
typedef struct {
    Batch *batch;
    size_t first_hit, room;
    int64_t n_hits; /* seen; those past the limit are not kept */
    Spelling coordinates[1U << SPELLING_BITS];
} OpenEvent;

void event_begin(OpenEvent *event, Batch *batch);

/* `cells` has at least the layout's number. */
MUST_USE bool event_add_hit(OpenEvent *event, const Layout *layout, char *const *cells,
                            Error *error);

/* An empty cell, or NA, is a number that is not known, and flags the track. */
MUST_USE bool event_add_track(OpenEvent *event, const Layout *layout, char *const *cells,
                              Error *error);

/* An event past the limit is left with its status and no hits. */
MUST_USE bool event_end(OpenEvent *event, Reader *reader, int64_t id, Error *error);

#endif
