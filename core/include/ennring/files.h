/* Files and pictures. docs/formats.md lays out the formats. A library that was built without
 * ENNRING_FILES lacks these functions. */
#ifndef ENNRING_PUBLIC_FILES_H
#define ENNRING_PUBLIC_FILES_H

#include <ennring/analysis.h>

ENNRING_BEGIN

enum {
    ENNRING_ANY_CONTENT, /* events, or else results */
    ENNRING_EVENTS,
    ENNRING_EVENTS_WITHOUT_TRUTH,
    ENNRING_RESULTS
};

typedef struct ennring_reading {
    size_t size;
    uint64_t content;
    const char *format;      /* of text: "auto" (the default), "legacy", "standalone" or "table" */
    const char *columns;     /* of a line of text, such as "x,y,-,ref_id" */
    const char *length_unit; /* of inputs that name none */
    const char *time_unit;   /* likewise: "ps", "ns" (the default), "us", "ms" or "s" */
    int64_t first, end;      /* only these positions of all the inputs together, the end excluded */
    int64_t has_end;         /* 0: to the last */
    int64_t shard, n_shards; /* only this part of those */
    const char *tracks;      /* a table of the one input's tracks */
} ennring_reading;

/* Several inputs of events, of any formats, or one of results. Nothing that you pass is kept. */
ENNRING_API ENNRING_MUST_USE int ennring_reader_open(const char *const *paths, size_t n_paths,
                                                     const ennring_reading *reading,
                                                     ennring_reader **reader, ennring_error *error);

/* The parts of a split job, in any order, as one result. One that is missing, doubled or foreign is
 * an error. */
ENNRING_API ENNRING_MUST_USE int ennring_reader_merge(const char *const *paths, size_t n_paths,
                                                      ennring_reader **reader,
                                                      ennring_error *error);

/* Whether it needs a file, by whatever path or link. */
ENNRING_API int ennring_reader_uses(const ennring_reader *reader, const char *path);

/* A number that changes whenever a file that it needs is changed or replaced. */
ENNRING_API uint64_t ennring_reader_stamp(const ennring_reader *reader);

typedef struct ennring_writing {
    size_t size;
    uint32_t content;     /* ENNRING_RESULTS refuses at once a format that has no place for rings */
    uint32_t compression; /* deflate's level, up to 9 */
    uint64_t replace; /* not 0: a file that exists may be replaced, unless the reader needs it */
} ennring_writing;

/* The ending of the path picks the format. Until the commit, an earlier file stays as it is. */
ENNRING_API ENNRING_MUST_USE int ennring_writer_open(const char *path,
                                                     const ennring_writing *writing,
                                                     ennring_writer **writer, ennring_error *error);

/* What a name in the header of a table of hits, or of tracks, stands for: the column's name, which
 * is NULL for none, and the unit of length that it states, or "". *factor brings its times to ns
 * and its momenta to GeV/c. */
ENNRING_API ennring_column ennring_table_column(const char *name, int is_of_tracks, double *factor);

/* Saves a text so that the file appears only when it is whole. With NULL it only tries whether it
 * could. */
ENNRING_API ENNRING_MUST_USE int ennring_save_text(const char *path, const char *text, int replace,
                                                   ennring_error *error);

/* An evaluation as one HTML page with plots, and as a plain table; for ennring_text_free. */
ENNRING_API ENNRING_MUST_USE int ennring_evaluation_page(const ennring_evaluation *evaluation,
                                                         char **html, ennring_error *error);
ENNRING_API ENNRING_MUST_USE int ennring_evaluation_table(const ennring_evaluation *evaluation,
                                                          char **text, ennring_error *error);

/* Judges a run and its rings without truth. `results` may be NULL: the finder then
 * finds them. *html is one page, for ennring_text_free. Either of `html` and `figures` may be NULL.
 */
ENNRING_API ENNRING_MUST_USE int ennring_qa(ennring_finder *finder, ennring_reader *events,
                                            ennring_reader *results, char **html,
                                            ennring_figures **figures, ennring_error *error);

/* Set `size`, and what you want of the rest. The library fills those that are `drawn_`. */
typedef struct ennring_view {
    size_t size;
    const int64_t *id;            /* of the event; default: the first */
    const double *region;         /* x from and to, y from and to; default: all */
    const char *length_unit;      /* if neither reader names one */
    int64_t drawn_id, drawn_hits; /* of the first event, and of all */
    const ennring_config
        *config;  /* for the camera's dead and masked areas, and the tracks' rings */
    size_t n_ids; /* that `id` points to, if more than one; they share a page */
    size_t count; /* so many events are drawn from each of them on; default 1 */
} ennring_view;

/* Draws events as SVG, for ennring_text_free. `results` may be NULL. */
ENNRING_API ENNRING_MUST_USE int ennring_draw(ennring_reader *sample, ennring_reader *results,
                                              ennring_view *view, char **svg, ennring_error *error);

ENNRING_END

#endif
