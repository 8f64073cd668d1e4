/* The command line: every option of every command, and their values. */
#ifndef ENNRING_APP_OPTIONS_H
#define ENNRING_APP_OPTIONS_H

#include "core/base/texts.h"

#include <ennring/ennring.h>
#include <inttypes.h>

/* identifier, name, what its value is called or NULL, help */
#define OPTION_TABLE(X)                                                                            \
    X(OUTPUT, "output", "FILE", "where to write; the name's ending picks the format (also -o)")    \
    X(CONFIG, "config", "NAME|FILE", "a preset (" ENNRING_PRESETS ") or a file")                   \
    X(SET, "set", "KEY=VALUE", "override one key of the preset; may be repeated")                  \
    X(DEVICE, "device", "DEVICE", "auto (default), cpu, gpu, all, reference or an index")          \
    X(CORES, "cores", "N", "CPU compute units; with a GPU, host threads (default: all)")           \
    X(SUB_DEVICES, "sub-devices", "K", "split the cores into K sub-devices, a queue each")         \
    X(BATCH_SIZE, "batch-size", "N", "events per batch at most")                                   \
    X(EVENTS, "events", "A:B", "only positions A to B-1 of all the inputs together")               \
    X(SHARD, "shard", "I/N", "only the I-th of N parts of those, from 0")                          \
    X(FORMAT, "format", "FORM", "read text as legacy, standalone or table")                        \
    X(COLUMNS, "columns", "LIST", "a text line's columns: x, y, t, ref_id, event, or - to skip")   \
    X(TRACKS, "tracks", "FILE", "a table of the input's tracks: event, x, y, p, ...")              \
    X(VALIDATE, "validate", "all|none|N", "fit with GSL: every event, none, or every N-th")        \
    X(ELLIPSE, "ellipse", NULL, "fit an ellipse too")                                              \
    X(STRICT, "strict", NULL, "stop at a bad event instead of flagging it")                        \
    X(LENIENT, "lenient", NULL, "only warn of events that contradict the configuration")           \
    X(TOLERANCE, "tolerance", "LENGTH", "let centres and radii differ by this much")               \
    X(LENGTH_UNIT, "length-unit", "UNIT", "the unit of inputs that name none: um, mm, cm or m")    \
    X(TIME_UNIT, "time-unit", "UNIT", "that of their times: ps, ns (default), us, ms or s")        \
    X(DRY_RUN, "dry-run", NULL, "check the job, print what identifies it, and do nothing")         \
    X(COUNT, "count", "N", "the number of events")                                                 \
    X(SEED, "seed", "S", "the seed of the random numbers (default 1)")                             \
    X(MAX_GHOSTS, "max-ghosts", "SHARE",                                                           \
      "the share of the rings that may be ghosts (default 0.07)")                                  \
    X(SECONDS, "seconds", "N", "take about so long, instead of the fixed effort")                  \
    X(EFFORT, "effort", "FACTOR", "multiply the fixed effort by this")                             \
    X(FAST, "fast", NULL, "give up some rings for a faster search")                                \
    X(UPDATE, "update", NULL, "keep --config, and measure only what changes from run to run")      \
    X(SLICE, "slice", "N", "make each event a time slice of N collisions")                         \
    X(SPACING, "spacing", "NS", "the time between a slice's collisions (default 200)")             \
    X(START_TIME, "start-time", "NS", "the time of the first collision (default 0)")               \
    X(MIN_RADIUS, "min-radius", "LENGTH", "findable rings are larger than this (default 3 cm)")    \
    X(EVENT, "event", "ID", "the id of the event (default: the first); may be repeated")           \
    X(REGION, "region", "X0,X1,Y0,Y1", "zoom to this region")                                      \
    X(SCALING, "scaling", "strong|weak", "the same events at every point, or as many per core")    \
    X(SPLIT, "split", "one|each|both", "one sub-device of N units (default), or N of one unit")    \
    X(FILE_TO_FILE, "file-to-file", NULL, "time whole jobs, with their results in $TMPDIR")        \
    X(REPEATS, "repeats", "N", "timed runs of each point (default 5)")                             \
    X(COMPRESS, "compress", "LEVEL", "deflate, from 0 (default) to 9")                             \
    X(FORCE, "force", NULL, "replace an output that exists")                                       \
    X(JSON, "json", NULL, "print the summary as JSON")                                             \
    X(QUIET, "quiet", NULL, "print no summary and no progress")                                    \
    X(HELP, "help", NULL, "print this help (also -h)")

#define OPTION_ID(id, name, value, help) OPT_##id,
typedef enum { OPTION_TABLE(OPTION_ID) N_OPTIONS } OptionId;

typedef struct {
    const char *name, *value, *help;
} OptionInfo;

extern const OptionInfo OPTIONS[N_OPTIONS];

/* A set of options is the sum of their bits. */
#define TAKES(id) ((uint64_t)1 << OPT_##id)

typedef ARRAY(const char *) Words;

typedef struct {
    Words values[N_OPTIONS]; /* as typed, in order; a flag's value is "" */
    char **paths;
    size_t n_paths;
} Options;

/* argv[0] is the command. Zero `options` at first; after a failure too, end it by options_free. */
MUST_USE bool options_parse(Options *options, int argc, char **argv, uint64_t taken, Error *error);

void options_free(Options *options);

bool option_given(const Options *options, OptionId id);

/* The last value, or NULL. */
const char *option_text(const Options *options, OptionId id);

/* These leave *value alone if the option is absent. */
MUST_USE bool option_integer(const Options *options, OptionId id, int64_t low, int64_t high,
                             int64_t *value, Error *error);
MUST_USE bool option_number(const Options *options, OptionId id, double low, double *value,
                            Error *error);
MUST_USE bool option_choice(const Options *options, OptionId id, const char *const *names,
                            size_t n_names, size_t *value, Error *error);

/* Appends the parts between the separators. */
MUST_USE bool option_list(const Options *options, OptionId id, const char *separator, Texts *parts,
                          Error *error);

/* Says that the value is not what `expected` describes, and returns false. */
bool option_refuse(const Options *options, OptionId id, const char *expected, Error *error);

#endif
