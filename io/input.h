/* One input: a file, or the files of a legacy folder. */
#ifndef ENNRING_IO_INPUT_H
#define ENNRING_IO_INPUT_H

#include "io/text/formats.h"

typedef enum {
    FORMAT_ANY,
    FORMAT_HDF5,
    FORMAT_LEGACY,
    FORMAT_STANDALONE,
    FORMAT_TABLE,
    FORMAT_COUNT
} Format;

extern const char *const FORMAT_NAMES[FORMAT_COUNT];

/* How inputs are read: --format, --columns, and the parts that the command has a use for. */
typedef struct {
    Format format;
    Layout layout;
    unsigned wanted;
    StatedUnits units;  /* of inputs that name none */
    const char *tracks; /* --tracks, or NULL */
} Reading;

typedef struct {
    const char *path; /* as the user gave it; the first, if there were several */
    Pipe *pipe;       /* if it is one */
    Format format;
    LegacyFiles files;
    int64_t n_events; /* or UNKNOWN_COUNT */
    Texts needed;     /* every file that its content comes from */
    char *tracks;     /* the table of its tracks, or NULL */
    Identity identity;
} Input;

/* Makes an input of the first paths, of which *n_taken gets the number: legacy files that stand
 * together and share a folder are one input. After a failure too, it is ended by input_free. */
MUST_USE bool input_identify(Input *input, char *const *paths, size_t n_paths,
                             const Reading *reading, size_t *n_taken, Error *error);

/* Notes the table of tracks that is given, or that lies beside a text file. */
MUST_USE bool input_find_tracks(Input *input, const Reading *reading, Error *error);

/* Without that table. */
MUST_USE Reader *input_open(const Input *input, const Reading *reading, Error *error);

/* Names the file and errno, and returns false. */
bool fail_reading(const char *path, Error *error);

void input_free(Input *input);

#endif
